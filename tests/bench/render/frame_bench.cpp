// The processor time that handing a frame to OpenGL takes: input, overlay, culling, batching and uploads.
#include <fmt/core.h>

#include <thread>

#include "runtime/render/gl.hpp"
#include "runtime/render/renderer.hpp"
#include "runtime/tetplay/window/live_view.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/scenes.hpp"
#include "tests/support/workspace.hpp"

using namespace tetrachord;

namespace {

struct Frames {
    std::vector<double> milliseconds = std::vector<double>(200);
    std::size_t objects = 0;
    std::size_t batches = 0;
    double megabytes = 0;
};

Frames measure(const render::Screen& screen, const std::string& demo, double scene_seconds, int shots = 0) {
    const std::unique_ptr<Player> player = test::must(Player::open({.scene = demo, .backend = "none"}));
    Session& session = player->session();
    while (session.scene().time() < scene_seconds) {
        test::must(session.tick());
        if (!session.running()) std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    bench::fire_shots(session, shots, [&] { test::must(session.tick()); });
    player->paused = true;

    const double heap_before = bench::heap_megabytes();
    render::Renderer renderer(screen, render::Quality::fine);
    render::Gui gui(screen);
    LiveView view(*player, demo);
    Frames frames;
    const auto frame = [&] {
        view.update(gui.begin({}), screen.size());
        const render::Drawing& drawing = view.paint(screen.size());
        frames.objects = drawing.objects.size();
        renderer.draw(drawing, {render::Size(0), screen.size()});
        gui.end();
    };
    for (int i = 0; i < 5; ++i) frame();
    for (double& sample : frames.milliseconds) sample = 1000 * bench::cpu_seconds(frame);
    frames.batches = renderer.batch_count();
    frames.megabytes = bench::heap_megabytes() - heap_before;
    return frames;
}

void print(const std::string& scene, const Frames& frames) {
    bench::print_row(fmt::format("Drawing {}: {} objects", scene, frames.objects),
                     fmt::format("{:.2f} ms, p99 {:.2f}", bench::percentile(frames.milliseconds, 0.5),
                                 bench::percentile(frames.milliseconds, 0.99)),
                     "budget 2 ms", fmt::format("{} batches", frames.batches));
}

}  // namespace

int main() {
    const std::unique_ptr<render::Offscreen> screen = test::must(render::Offscreen::open({1280, 720}));
    // A software driver would do a graphics card's work on this thread, so the calls that fill the scene's
    // pixels are left out. Every other call, and all of the overlay's, goes to the driver.
    render::gl.Clear = [](GLbitfield) {};
    render::gl.DrawArraysInstanced = [](GLenum, GLint, GLsizei, GLsizei) {};
    render::gl.DrawElementsInstanced = [](GLenum, GLsizei, GLenum, const void*, GLsizei) {};
    render::gl.BlitFramebuffer = [](GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLint, GLbitfield,
                                    GLenum) {};
    print("playground after 200 shots", measure(*screen, "playground", 1, 200));
    print("rain", measure(*screen, "rain", 4));
    bench::report_scaling("Drawing 200 balls", [&](int times) {
        const test::Workspace folder;
        folder.write("balls.lua", bench::balls_script(200 * times));
        const Frames frames = measure(*screen, (folder / "balls.lua").string(), 0.1);
        return bench::Cost{bench::percentile(frames.milliseconds, 0.5), frames.megabytes};
    });
}
