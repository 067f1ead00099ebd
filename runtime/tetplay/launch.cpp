#include "runtime/tetplay/launch.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "formats/os/ledger.hpp"
#include "runtime/cache/folders.hpp"
#include "runtime/tetplay/demos.hpp"

namespace tetrachord {
namespace {

constexpr unsigned max_cooks = 4;  // at once, as each may take a gigabyte

void print_line(const std::string& line) {
    std::fputs((line + "\n").c_str(), stderr);
}

}  // namespace

void tell_user(const std::string& line) {
    print_line("tetplay: " + line);
}

Result<device::Settings> device_settings(const PlayOptions& options) {
    const Result<device::Backend> backend = device::backend_named(options.backend);
    TETRACHORD_TRY(backend);
    device::Settings settings{*backend, options.rate};
    if (options.latency_ms) settings.latency_ms = static_cast<int>(std::lround(*options.latency_ms));
    return settings;
}

Result<std::unique_ptr<Session>> launch(const PlayOptions& options, bool live) {
    const Result<Path> script = find_scene(options.scene);
    TETRACHORD_TRY(script);
    std::error_code ignored;
    if (!options.mesh.empty() && !std::filesystem::is_regular_file(options.mesh, ignored)) {
        return Error{options.mesh.string(), "there is no such mesh", "Check the name and the folder"};
    }

    SessionOptions session{
        .script = *script, .mesh = options.mesh, .live = live, .stems = !options.stems.empty()};
    session.sound.sample_rate = options.rate;
    session.sound.seed = options.seed;
    session.sound.gain_db = static_cast<float>(options.gain_db);
    session.sound.mode_budget = options.mode_budget.value_or(session.sound.mode_budget);
    session.sound.max_voices = max_entities;

    session.cache.folder = options.cache.empty() ? user_cache_folder() : options.cache;
    session.cache.supplied = {cooked_assets_folder()};
    const unsigned cores = std::max(std::thread::hardware_concurrency(), 1U);
    session.cache.cooks = std::clamp(live ? cores - 1 : cores, 1U, max_cooks);
    if (!options.quiet) session.cache.report = tell_user;

    session.print = print_line;
    session.stuck = [](const Error& error) {
        tell_user(error.message());
        std::_Exit(EXIT_FAILURE);
    };
    Result<std::unique_ptr<Session>> opened = Session::open(std::move(session));
    if (opened) TETRACHORD_TRY(check_claims());
    return opened;
}

}  // namespace tetrachord
