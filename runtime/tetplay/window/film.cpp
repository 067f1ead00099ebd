#include "runtime/tetplay/window/film.hpp"

#include "runtime/render/renderer.hpp"
#include "runtime/render/scene_painter.hpp"
#include "runtime/tetplay/window/overlay.hpp"
#include "runtime/tetplay/window/video.hpp"

namespace tetrachord {

struct Film::State {
    explicit State(std::unique_ptr<render::Offscreen> opened) : screen(std::move(opened)), gui(*screen) {}

    Result<render::Image> photograph(Session& session, render::Renderer& renderer) {
        const Scene& scene = session.scene();
        renderer.draw(painter.paint(scene, scene.camera(), screen->size()),
                      {render::Size(0), screen->size()});
        if (painter.problem()) return *painter.problem();
        // A card is measured in one frame and shown in the next.
        for (const bool shown : {false, true}) {
            gui.begin({});
            Overlay::show_messages(session, std::nullopt);
            shown ? gui.end() : ImGui::EndFrame();
        }
        return screen->read();
    }

    std::unique_ptr<render::Offscreen> screen;
    render::Gui gui;
    render::ScenePainter painter;

    Path screenshot;
    render::Image last_frame;

    std::optional<Video> video;
    std::optional<render::Renderer> video_renderer;
    std::int64_t ticks = 0;
};

Film::Film(std::unique_ptr<State> state) : state_(std::move(state)) {}
Film::~Film() = default;

Result<std::unique_ptr<Film>> Film::create(const PlayOptions& options) {
    if (!options.screenshot.empty()) TETRACHORD_TRY(render::check_png_name(options.screenshot));
    Result<std::unique_ptr<render::Offscreen>> screen =
        render::Offscreen::open({options.width, options.height});
    TETRACHORD_TRY(screen);
    auto state = std::make_unique<State>(*std::move(screen));
    state->screenshot = options.screenshot;
    if (!options.video.empty()) {
        Result<Video> video = Video::create(options.video);
        TETRACHORD_TRY(video);
        state->video.emplace(*std::move(video));
        state->video_renderer.emplace(*state->screen, state->screen->moving_quality());
    }
    return std::unique_ptr<Film>(new Film(std::move(state)));
}

Status Film::add_frame(Session& session, bool last) {
    State& state = *state_;
    if (state.video && state.ticks++ % (ticks_per_second / Video::frames_per_second) == 0) {
        const Result<render::Image> frame = state.photograph(session, *state.video_renderer);
        TETRACHORD_TRY(frame);
        TETRACHORD_TRY(state.video->add(*frame));
    }
    if (last && !state.screenshot.empty()) {
        render::Renderer renderer(*state.screen, render::Quality::fine);
        Result<render::Image> frame = state.photograph(session, renderer);
        TETRACHORD_TRY(frame);
        state.last_frame = *std::move(frame);
    }
    return {};
}

Path Film::soundtrack() const {
    return state_->video ? state_->video->soundtrack() : Path();
}

Status Film::finish() {
    if (!state_->screenshot.empty()) TETRACHORD_TRY(render::save_png(state_->screenshot, state_->last_frame));
    return state_->video ? state_->video->finish() : Status();
}

}  // namespace tetrachord
