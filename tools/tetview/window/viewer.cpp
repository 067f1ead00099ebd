#include "tools/tetview/window/viewer.hpp"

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
           const ViewerOptions& options, bool live)
        : bench(std::move(files), options, live), screen_(screen), renderer_(screen, quality), gui_(screen) {}

    /// A lone file must open, and be able to show what was asked for.
    Status start(const ViewerOptions& options, bool wait) {
        facts_first_ = options.facts;
        match_first_ = !options.facts && !options.recording.empty();
        if (!options.recording.empty()) TETRACHORD_TRY(bench.read_recording(options.recording));
        Status opened = bench.open(0);
        if (opened && wait) opened = bench.wait();
        if (bench.shelf.files.size() > 1) return {};
        TETRACHORD_TRY(opened);
        if (!wait && bench.subject->is_mesh()) return {};
        const Status possible =
            check_show(bench.subject->asset(), options.choices.show, options.choices.mode);
        return possible ? possible : possible.error().in(options.asset.string());
    }

    /// Answers a frame's input and lays out the panels. False once the user has left.
    bool update(const render::Input& all_input) {
        const render::Input input = gui_.begin(all_input);
        bench.update(input.seconds);
        layout_ = lay_out(screen_.size(), bench.choices.panels);
        if (bench.picture) obey_pointer(input);
        // A slow frame may hold several presses, even of one key, so each is obeyed in its turn.
        bool stays = !input.closed || !bench.may_quit();
        for (const render::Input::Change& change : all_input.changes) {
            if (change.key == "control") control_ = change.down;
            if (!change.down || !input.pressed(change.key)) continue;
            if (change.key == "escape" && bench.may_quit()) stays = false;
            obey_file_key(change.key);
            if (bench.picture) control_ ? obey_control_key(change.key) : obey_key(change.key);
        }
        show_panels();
        return stays;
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

    void obey_file_key(const std::string& key) {
        const int step = static_cast<int>(key == "right" || key == "page_down") -
                         static_cast<int>(key == "left" || key == "page_up");
        if (step != 0 && bench.shelf.files.size() > 1) bench.step_file(step);
        if (key == "h" || key == "tab") bench.choices.panels = !bench.choices.panels;
    }

    void obey_pointer(const render::Input& input) {
        const std::optional<Vec2> click = bench.orbit.steer(input, layout_.picture, screen_.scale());
        const Quat to_asset = conjugate(bench.choices.stance());
        const Pose eye{to_asset * camera().pose.position, to_asset * camera().pose.rotation};
        bench.audition.listen_from(eye);
        if (!click || bench.drop) return;
        const Vec3 ray = to_asset * render::Lens(camera(), layout_.picture).ray(*click);
        if (const std::optional<Vec3> point = bench.picture->pick(eye.position, ray, bench.choices.cut))
            bench.choices.picking_parts ? bench.subject->pick_part(*point, bench.part_material)
                                        : bench.strike(*point);
    }

    void obey_key(const std::string& key) {
        Choices& choices = bench.choices;
        for (std::size_t i = 0; i < show_names.size(); ++i) {
            if (key == std::to_string(i + 1)) bench.show(static_cast<Show>(i));
        }
        if (key == "space") bench.strike_again();
        if (key == "f") bench.reset_camera();
        if (key == "c") choices.cut.on = !choices.cut.on;
        if (key == "z") choices.z_up = !choices.z_up;
        if (key == "d") bench.try_on_floor(Trial::Motion::soft_drop);
        if (key == "m") bench.toggle_mute();
        if (key == "r") bench.compare_in_turn();
        if (key == "enter") bench.pick_mode(choices.mode);
        if (key == "down") bench.pick_mode(choices.mode + (choices.shows_mode() ? 1 : 0));
        if (key == "up" && choices.mode > 0) bench.pick_mode(choices.mode - 1);
        if (key == "minus") bench.resize(0.5);
        if (key == "equals") bench.resize(2);
    }

    void obey_control_key(const std::string& key) {
        if (key == "z" || key == "y") bench.edit(&Subject::step, key == "z" ? -1 : 1);
        if (key == "s") bench.save();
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
        if (!bench.picture || !ImGui::BeginTabBar("tabs")) return;
        tab("Modes", false, [&] { show_modes(bench); });
        tab("Make", false, [&] { show_make(bench); });
        tab("Match", std::exchange(match_first_, false), [&] { show_match(bench); });
        tab("Facts", std::exchange(facts_first_, false), [&] { show_facts(bench.facts); });
        tab("Keys", false, show_keys);
        ImGui::EndTabBar();
    }

    const render::Screen& screen_;
    render::Renderer renderer_;
    render::Gui gui_;
    Layout layout_;
    bool facts_first_ = false;
    bool match_first_ = false;
    bool control_ = false;  // is held
};

}  // namespace

Status run_viewer(const ViewerOptions& options) {
    const Result<std::vector<Path>> files = viewable_files(options.asset);
    TETRACHORD_TRY(files);
    // What is wrong with the file matters more than what is wrong with the display.
    if (files->size() == 1) TETRACHORD_TRY(Subject::open(files->front(), options.materials));
    const Result<std::unique_ptr<render::Window>> opened = render::Window::open(
        "tetview", options.size, "Use --screenshot FILE.png, --info, --json or --export FILE instead");
    TETRACHORD_TRY(opened);
    render::Window& window = **opened;

    Viewer viewer(window, window.moving_quality(), *files, options, true);
    Workbench& bench = viewer.bench;
    TETRACHORD_TRY(viewer.start(options, false));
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
            window.set_title(bench.shelf.files[bench.file_index].filename().string() + " - tetview");
        }
    }
    return {};
}

Status save_screenshot(const ViewerOptions& options, const Path& file) {
    TETRACHORD_TRY(render::check_png_name(file));
    const Result<std::vector<Path>> files = viewable_files(options.asset);
    TETRACHORD_TRY(files);
    std::ranges::for_each(*files, note_input);
    TETRACHORD_TRY(check_claims());
    const Result<std::unique_ptr<render::Offscreen>> screen = render::Offscreen::open(options.size);
    TETRACHORD_TRY(screen);

    Viewer viewer(**screen, render::Quality::fine, *files, options, false);
    Workbench& bench = viewer.bench;
    TETRACHORD_TRY(viewer.start(options, true));
    // The panels settle over their first frames. No time passes, so a mode stays at the end of its swing.
    for (int frame = 0; frame < 3; ++frame) {
        viewer.update({.seconds = 0});
        ImGui::EndFrame();
        if (frame > 0 || !bench.picture) continue;
        bench.audition.strike(bench.struck_point());
        bench.speaker().render_offline(bench.scope.seconds());
    }
    viewer.update({.seconds = 0});
    viewer.draw();
    return render::save_png(file, (*screen)->read());
}

}  // namespace tetrachord::view
