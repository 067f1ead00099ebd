#include "runtime/tetplay/window/window.hpp"

#include <chrono>

#include "runtime/render/renderer.hpp"
#include "runtime/render/window.hpp"
#include "runtime/tetplay/window/live_view.hpp"
#include "runtime/tetplay/window/menu.hpp"

namespace tetrachord {
namespace {

class PlayerWindow {
public:
    explicit PlayerWindow(render::Window& window)
        : window_(window), renderer_(window, window.moving_quality()), gui_(window) {
        warm_up();
    }

    /// The demo that was chosen; nothing if the user left.
    std::optional<std::string> choose(const std::optional<Error>& failure) {
        window_.set_title("tetplay");
        for (;;) {
            const render::Input input = gui_.begin(window_.poll());
            std::optional<std::string> choice = menu_.show(input, failure);
            show(backdrop());
            window_.present();
            if (choice || input.closed || input.pressed("escape")) return choice;
        }
    }

    Result<LiveView::Request> play(const PlayOptions& options) {
        Result<std::unique_ptr<Player>> player = Player::open(options);
        TETRACHORD_TRY(player);
        const std::string name = Path(options.scene).stem().string();
        window_.set_title(name + " - tetplay");
        LiveView view(**player, name);
        LiveView::Request request = LiveView::Request::stay;
        while (request == LiveView::Request::stay) {
            request = view.update(gui_.begin(window_.poll()), window_.size());
            const auto start = std::chrono::steady_clock::now();
            show(view.paint(window_.size()));
            const std::chrono::duration<float, std::milli> spent = std::chrono::steady_clock::now() - start;
            (*player)->record_render_time(spent.count());
            window_.present([&] { (*player)->advance(); });
        }
        TETRACHORD_TRY((*player)->close());
        return request;
    }

private:
    static render::Drawing backdrop() {
        render::Drawing drawing;
        drawing.camera.aim({0, 0.35F, 1}, {0.3F, 0.1F, 0});
        drawing.ground = {0, 0.2F, {.colour = Vec3(0.36F), .grain = render::Grain::stone}};
        return drawing;
    }

    void show(const render::Drawing& drawing) {
        renderer_.draw(drawing, {render::Size(0), window_.size()});
        gui_.end();
    }

    /// The driver compiles each shader when it is first used. This has it done before a scene's clock starts.
    void warm_up() {
        const render::Mesh speck(
            Appearance{.positions = {{0, 0, 0}, {1e-3F, 0, 0}, {0, 1e-3F, 0}}, .triangles = {{0, 1, 2}}});
        render::Drawing drawing = backdrop();
        drawing.objects = {{.mesh = &speck}, {.mesh = &speck, .finish = {.opacity = 0.5F}}};
        renderer_.draw(drawing, {render::Size(0), render::Size(16)});
    }

    render::Window& window_;
    render::Renderer renderer_;
    render::Gui gui_;
    Menu menu_;
};

}  // namespace

Status play_in_window(const PlayOptions& options) {
    const Result<std::unique_ptr<render::Window>> window = render::Window::open(
        "tetplay", {options.width, options.height},
        "Play offline instead, with --wav FILE.wav, --screenshot FILE.png or --video FILE.mp4");
    TETRACHORD_TRY(window);
    PlayerWindow player(**window);
    if (!options.scene.empty()) {
        const Result<LiveView::Request> request = player.play(options);
        TETRACHORD_TRY(request);
        if (*request != LiveView::Request::menu) return {};
    }

    PlayOptions chosen = options;
    std::optional<Error> failure;
    while (const std::optional<std::string> demo = player.choose(failure)) {
        chosen.scene = *demo;
        const Result<LiveView::Request> request = player.play(chosen);
        if (request && *request == LiveView::Request::quit) break;
        failure = request ? std::nullopt : std::optional(request.error());
    }
    return {};
}

}  // namespace tetrachord
