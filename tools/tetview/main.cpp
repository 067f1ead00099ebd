#include "formats/os/asset_files.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/output_file.hpp"
#include "formats/os/program.hpp"
#include "tools/tetview/export.hpp"
#include "tools/tetview/facts.hpp"
#include "tools/tetview/window/viewer.hpp"

namespace tetrachord::view {
namespace {

constexpr const char* examples = R"(Examples:
  tetview bell.tetc                                look at it, and click it to hear it
  tetview art/pot.obj --recording pot.wav          author it, and save its settings
  tetview cooked/                                  step through a folder
  tetview bell.tetc --info
  tetview bell.tetc --screenshot hum.png --show mode:1
  tetview bell.tetc --screenshot inside.png --show solid --cut z --no-panels
  tetview bell.tetc --export bell.inp              for CalculiX)";

struct Request {
    std::string asset;
    bool json = false;
    bool info = false;
    std::string export_file;
    std::string mesh = "solid";
    std::vector<std::string> materials;
    std::string recording;
    std::string source;
    std::string screenshot;
    std::optional<std::string> show;
    std::optional<std::string> cut;
    std::string backend = "auto";
    ViewerOptions viewer;

    [[nodiscard]] bool inspects() const { return json || info || !export_file.empty(); }
};

void add_flags(CLI::App& app, Request& request) {
    const auto add = [&](const char* group, const char* flag, auto& value, const char* type,
                         const char* help) {
        const auto given = [](const std::string& text) { return text.empty() ? "the value is empty" : ""; };
        return app.add_option(flag, value, help)->type_name(type)->group(group)->check(given);
    };
    app.add_option("ASSET", request.asset, "A .tetc file or a source mesh, or a folder of them")
        ->type_name("")
        ->required();
    CLI::Option* json = app.add_flag("--json", request.json, "Print its facts as JSON")->group("Facts");
    app.add_flag("--info", request.info, "Print its facts for a person")->group("Facts")->excludes(json);
    CLI::Option* exported =
        add("Facts", "--export", request.export_file, "FILE", "Write a mesh as .msh, .vtu, .inp or .obj");
    add("Facts", "--mesh", request.mesh, "NAME", "The mesh to export: solid (default) or lattice")
        ->check(CLI::IsMember({"solid", "lattice"}).description(""))
        ->needs(exported);

    ViewerOptions& viewer = request.viewer;
    add("Authoring", "--materials", request.materials, "FILE.toml", "Materials of your own")
        ->allow_extra_args(false);
    add("Authoring", "--recording", request.recording, "FILE.wav",
        "A hit of the real object, to compare and match");
    add("Authoring", "--source", request.source, "DIR", "The folder that the assets were cooked from");
    add("Picture", "--screenshot", request.screenshot, "FILE.png", "Write what the window would show");
    add("Picture", "--show", request.show, "VIEW",
        "surface, solid, lattice, springs, particles, repairs, mode:N or radiation:N");
    add("Picture", "--cut", request.cut, "AXIS[:SHARE]",
        "Cut it open: z, x:0.25, or --cut=-y for the other side");
    app.add_flag("--z-up", viewer.choices.z_up, "Stand it with its Z axis up, not its Y")->group("Picture");
    app.add_flag("--facts", viewer.facts, "Put the facts in front of the mode list")->group("Picture");
    app.add_flag_callback(
           "--no-panels", [&viewer] { viewer.choices.panels = false; }, "Show the object alone")
        ->group("Picture");
    add("Picture", "--width", viewer.size.x, "PIXELS", "Default 1280")->check(between(16, 8192));
    add("Picture", "--height", viewer.size.y, "PIXELS", "Default 720")->check(between(16, 8192));

    add("Sound", "--gain", viewer.gain_db, "DB", "The volume at first")->check(between(-30, 50));
    add("Sound", "--backend", request.backend, "NAME", "auto, dsound, sfml or none");
    add("Sound", "--latency", viewer.output.latency_ms, "MS", "Sound queued for the device (default 60)")
        ->check(between(10, 1000));
}

/// Reads the words that the parser left as text.
Status check_usage(Request& request) {
    if (request.show) TETRACHORD_TRY(request.viewer.choices.read_show(*request.show));
    if (request.cut) TETRACHORD_TRY(request.viewer.choices.read_cut(*request.cut));
    const Result<device::Backend> backend = device::backend_named(request.backend);
    if (!backend) return backend.error().in("--backend");
    request.viewer.output.backend = *backend;
    request.viewer.asset = request.asset;
    request.viewer.materials.assign(request.materials.begin(), request.materials.end());
    request.viewer.recording = request.recording;
    request.viewer.source = request.source;
    return request.export_file.empty() ? Status() : check_export_format(request.export_file);
}

/// A damaged asset fails alone. The JSON is a list.
Status inspect_folder(const Request& request) {
    if (!request.export_file.empty())
        return Error{request.asset, "a folder cannot be exported", "Name one asset in it"};
    const Result<std::vector<Path>> paths = asset_files(request.asset);
    TETRACHORD_TRY(paths);
    std::ranges::for_each(*paths, note_input);
    TETRACHORD_TRY(check_claims());
    std::size_t shown = 0;
    if (request.json) fmt::print("[\n");
    for (const Path& path : *paths) {
        const Result<AssetFile> file = open_asset_file(path);
        if (!file) {
            fmt::print(stderr, "tetview: {}\n", file.error().message());
            continue;
        }
        if (shown++ > 0) fmt::print("{}\n", request.json ? "," : "");
        fmt::print("{}", request.json ? facts_json(*file) : facts_text(*file));
    }
    if (request.json) fmt::print("]\n");
    if (shown == paths->size()) return {};
    return Error{request.asset,
                 fmt::format("{} of its {} assets cannot be read", paths->size() - shown, paths->size()),
                 "Cook them again"};
}

Status inspect(const Request& request) {
    if (std::error_code ignored; std::filesystem::is_directory(request.asset, ignored))
        return inspect_folder(request);
    const Result<AssetFile> file = open_asset_file(request.asset);
    TETRACHORD_TRY(file);
    if (!request.export_file.empty()) {
        const WhichMesh which = request.mesh == "solid" ? WhichMesh::solid : WhichMesh::lattice;
        const Status exported = export_mesh(file->asset, which, request.export_file);
        if (!exported) return exported.error().in(request.asset);
    }
    if (request.json) fmt::print("{}", facts_json(*file));
    if (request.info) fmt::print("{}", facts_text(*file));
    return {};
}

Status prepare_outputs(const Request& request) {
    note_input(request.asset);
    if (request.json || request.info) TETRACHORD_TRY(claim_standard_output());
    for (const std::string& file : {request.export_file, request.screenshot}) {
        if (!file.empty()) TETRACHORD_TRY(prepare_output(file));
    }
    return {};
}

Status obey(const Request& request) {
    TETRACHORD_TRY(prepare_outputs(request));
    if (request.inspects()) TETRACHORD_TRY(inspect(request));
    if (!request.screenshot.empty()) return save_screenshot(request.viewer, request.screenshot);
    return request.inspects() ? Status() : run_viewer(request.viewer);
}

int run_tetview(int argc, char** argv) {
    CLI::App app("Inspects, auditions and authors assets.", "tetview");
    app.footer(examples);
    Request request;
    add_flags(app, request);
    return run_program(app, argc, argv, [&] {
        if (const Status usage = check_usage(request); !usage) return report(app, usage.error(), exit_usage);
        const Status status = obey(request);
        return status ? 0 : report(app, status.error());
    });
}

}  // namespace
}  // namespace tetrachord::view

int main(int argc, char** argv) {
    return tetrachord::view::run_tetview(argc, argv);
}
