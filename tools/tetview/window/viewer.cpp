#include "tools/tetview/window/viewer.hpp"

#include "formats/os/asset_files.hpp"
#include "formats/os/ledger.hpp"
#include "runtime/render/renderer.hpp"
#include "runtime/render/window.hpp"
#include "tools/tetview/window/panels.hpp"

namespace tetrachord::view {
namespace {

struct Layout {
    render::Area controls;
    render::Area picture;
    render::Area scope;
    render::Area tabs;
};

/// In a small window the picture keeps its room, and the panels on the right and below give way.
Layout lay_out(render::Size size, bool panels) {
    const auto room = [&](float lines, int side, float needed) {
        return panels && side >= gui::em(needed) ? static_cast<int>(gui::em(lines)) : 0;
    };
    const int left = room(18.5F, size.x, 34);
    const int right = room(20.5F, size.x, 58);
    const int below = room(11.5F, size.y, 26);
    const int middle = size.x - left - right;
    return {{{0, 0}, {left, size.y}},
            {{left, 0}, {middle, size.y - below}},
            {{left, size.y - below}, {middle, below}},
            {{left + middle, 0}, {right, size.y}}};
}

class Viewer {
public:
    Viewer(const render::Screen& screen, render::Quality quality, std::vector<Path> files,
           const std::optional<device::Settings>& output)
        : bench(std::move(files), output), screen_(screen), renderer_(screen, quality), gui_(screen) {}

    /// A lone file must open, and be able to show what was asked for.
    Status start(const ViewerOptions& options) {
        bench.choices = options.choices;
        bench.set_gain_db(options.gain_db);
        facts_first_ = options.facts;
        const Status opened = bench.open(0);
        if (bench.files.size() > 1) return {};
        TETRACHORD_TRY(opened);
        const Status possible =
            check_show(bench.subject->asset(), options.choices.show, options.choices.mode);
        return possible ? possible : possible.error().in(options.asset.string());
    }

    /// Answers a frame's input and lays out the panels. False once the user has left.
    bool update(const render::Input& all_input) {
        const render::Input input = gui_.begin(all_input);
        bench.update(input.seconds);
        layout_ = lay_out(screen_.size(), bench.choices.panels);
        obey_file_keys(input);
        if (bench.subject) {
            obey_pointer(input);
            obey_keys(input);
        }
        show_panels();
        return !input.closed && !input.pressed("escape");
    }

    void draw() {
        const Camera view = camera();
        if (bench.drop) {
            Scene& scene = bench.drop->session().scene();
            scene.fly_to(view.pose);
            renderer_.draw(bench.drop->painter.paint(scene, view, layout_.picture.size), layout_.picture);
        } else if (bench.picture) {
            renderer_.draw(bench.picture->draw(bench.choices, view, bench.clock), layout_.picture);
        } else {
            renderer_.draw({}, layout_.picture);
        }
        show_annotations(bench, view, layout_.picture);
        gui_.end();
    }

    Workbench bench;

private:
    [[nodiscard]] Camera camera() const {
        if (bench.drop)
            return bench.orbit.camera(bench.drop->centre(), bench.drop->radius(), layout_.picture);
        return bench.picture ? bench.orbit.camera(bench.choices.stance() * bench.picture->centre(),
                                                  bench.picture->radius(), layout_.picture)
                             : Camera{};
    }

    void obey_file_keys(const render::Input& input) {
        const int step = static_cast<int>(input.pressed("right") || input.pressed("page_down")) -
                         static_cast<int>(input.pressed("left") || input.pressed("page_up"));
        if (step != 0 && bench.files.size() > 1) bench.step_file(step);
        if (input.pressed("h") || input.pressed("tab")) bench.choices.panels = !bench.choices.panels;
    }

    void obey_pointer(const render::Input& input) {
        const std::optional<Vec2> click = bench.orbit.steer(input, layout_.picture, screen_.scale());
        const Quat to_asset = conjugate(bench.choices.stance());
        const Pose eye{to_asset * camera().pose.position, to_asset * camera().pose.rotation};
        bench.audition.listen_from(eye);
        if (!click || bench.drop) return;
        const Vec3 ray = to_asset * render::Lens(camera(), layout_.picture).ray(*click);
        if (const std::optional<Vec3> point = bench.picture->pick(eye.position, ray, bench.choices.cut))
            bench.strike(*point);
    }

    void obey_keys(const render::Input& input) {
        Choices& choices = bench.choices;
        for (std::size_t i = 0; i < show_names.size(); ++i) {
            if (input.pressed(std::to_string(i + 1))) bench.show(static_cast<Show>(i));
        }
        if (input.pressed("space")) bench.strike_again();
        if (input.pressed("f")) bench.reset_camera();
        if (input.pressed("c")) choices.cut.on = !choices.cut.on;
        if (input.pressed("z")) choices.z_up = !choices.z_up;
        if (input.pressed("d")) bench.drop_soft();
        if (input.pressed("enter")) bench.pick_mode(choices.mode);
        if (input.pressed("down")) bench.pick_mode(choices.mode + (choices.shows_mode() ? 1 : 0));
        if (input.pressed("up") && choices.mode > 0) bench.pick_mode(choices.mode - 1);
        if (input.pressed("minus")) bench.resize(0.5);
        if (input.pressed("equals")) bench.resize(2);
    }

    void show_panels() {
        const auto panel = [](const char* id, render::Area area, auto&& show) {
            if (area.size.x == 0 || area.size.y == 0) return;
            gui::begin_panel(id, area);
            show();
            ImGui::End();
        };
        panel("controls", layout_.controls, [&] { show_controls(bench); });
        panel("scope", layout_.scope, [&] { bench.scope.show(); });
        panel("tabs", layout_.tabs, [&] { show_tabs(); });
    }

    void show_tabs() {
        const auto tab = [](const char* name, bool in_front, auto&& show) {
            if (!ImGui::BeginTabItem(name, nullptr, in_front ? ImGuiTabItemFlags_SetSelected : 0)) return;
            show();
            ImGui::EndTabItem();
        };
        if (!bench.subject || !ImGui::BeginTabBar("tabs")) return;
        tab("Modes", false, [&] { show_modes(bench); });
        tab("Facts", std::exchange(facts_first_, false), [&] { show_facts(bench.facts); });
        tab("Keys", false, show_keys);
        ImGui::EndTabBar();
    }

    const render::Screen& screen_;
    render::Renderer renderer_;
    render::Gui gui_;
    Layout layout_;
    bool facts_first_ = false;
};

}  // namespace

Status run_viewer(const ViewerOptions& options) {
    const Result<std::vector<Path>> files = asset_files(options.asset);
    TETRACHORD_TRY(files);
    // What is wrong with the file matters more than what is wrong with the display.
    if (files->size() == 1) TETRACHORD_TRY(open_asset_file(files->front()));
    const Result<std::unique_ptr<render::Window>> opened = render::Window::open(
        "tetview", options.size, "Use --screenshot FILE.png, --info, --json or --export FILE instead");
    TETRACHORD_TRY(opened);
    render::Window& window = **opened;

    Viewer viewer(window, window.moving_quality(), *files, options.output);
    Workbench& bench = viewer.bench;
    TETRACHORD_TRY(viewer.start(options));
    TETRACHORD_TRY(bench.speaker().open(options.output));
    bool audible = bench.speaker().audible();
    if (!audible && options.output.backend != device::Backend::none) {
        bench.report(Error::of("there is no sound device, so the sound is only drawn"));
    }
    for (std::optional<std::size_t> titled; viewer.update(window.poll());) {
        if (const bool now = bench.speaker().audible(); std::exchange(audible, now) != now)
            bench.report(Error::of(device::describe_change(now)));
        viewer.draw();
        window.present();
        if (std::exchange(titled, bench.file_index) != bench.file_index) {
            window.set_title(bench.files[bench.file_index].filename().string() + " - tetview");
        }
    }
    return {};
}

Status save_screenshot(const ViewerOptions& options, const Path& file) {
    TETRACHORD_TRY(render::check_png_name(file));
    const Result<std::vector<Path>> files = asset_files(options.asset);
    TETRACHORD_TRY(files);
    std::ranges::for_each(*files, note_input);
    TETRACHORD_TRY(check_claims());
    const Result<std::unique_ptr<render::Offscreen>> screen = render::Offscreen::open(options.size);
    TETRACHORD_TRY(screen);

    Viewer viewer(**screen, render::Quality::fine, *files, std::nullopt);
    Workbench& bench = viewer.bench;
    TETRACHORD_TRY(viewer.start(options));
    // The panels settle over their first frames. No time passes, so a mode stays at the end of its swing.
    for (int frame = 0; frame < 3; ++frame) {
        viewer.update({.seconds = 0});
        ImGui::EndFrame();
        if (frame > 0 || !bench.subject) continue;
        bench.audition.strike(bench.struck_point());
        bench.speaker().render_offline(bench.scope.seconds());
    }
    viewer.update({.seconds = 0});
    viewer.draw();
    return render::save_png(file, (*screen)->read());
}

}  // namespace tetrachord::view
