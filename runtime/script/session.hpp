// A scene together with the script that sets it up and answers its events, and the engine that sounds it.
#pragma once

#include <string_view>

#include "runtime/cache/asset_cache.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/script/keys.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {

struct SessionOptions {
    Path script;
    Path mesh;  // for the script's `options.mesh`

    /// A live session never waits for a cook: a body appears when it is ready. It reloads what is saved, and
    /// outlives its script's faults. Otherwise every tick waits for its assets, so that a run can be
    /// repeated.
    bool live = false;
    bool stems = false;  // whether each voice can be read alone
    sound::Settings sound;
    CacheOptions cache;

    std::function<void(const std::string&)> print;  // the script's own output
    std::function<void(const Error&)> stuck;        // see Interpreter
};

/// Time passes in beats, sixty to a second of sound. Each call of `tick` or `hold` is one beat.
class Session {
public:
    /// Runs the script. A session that is not live also waits for its assets, and starts its entities.
    static Result<std::unique_ptr<Session>> open(SessionOptions options);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    /// The same scene only until the next beat, which may bring a reload.
    [[nodiscard]] Scene& scene();
    [[nodiscard]] sound::Engine& engine() { return engine_; }

    /// Runs the script's callbacks and steps the scene, unless it is still being cooked. In slow motion the
    /// tick lasts `slowness` beats, and the caller holds for the rest.
    Status tick(int slowness = 1);

    /// A beat with no tick. With `sustain`, what was rolling or sliding goes on sounding.
    void hold(bool sustain);

    /// The frame at which the next beat begins.
    [[nodiscard]] Frame clock() const;

    /// Whether the scene's first assets are ready, so that its time runs.
    [[nodiscard]] bool running() const { return running_; }

    /// Counts the loads, so that a host knows when the scene, and its camera, are new.
    [[nodiscard]] int generation() const { return generation_; }

    /// A key or mouse button, one of `key_names`, goes down or up. True if the script binds it.
    bool key(std::string_view name, bool down);

    /// The keys that the script has bound.
    [[nodiscard]] std::vector<KeyHelp> keys() const;

    /// Starts again from the script as it now is on disk. The old scene runs on until the new one is cooked,
    /// and for good if the new one has a fault.
    void reload();

    /// What is being cooked, as a line for the user; empty when nothing is.
    [[nodiscard]] std::string progress() const { return cache_.progress(); }

    /// The last fault of the script, until a reload mends it. A live scene runs on without its callbacks.
    [[nodiscard]] const std::optional<Error>& problem() const { return problem_; }

private:
    struct LoadedScene;
    explicit Session(SessionOptions options);

    Status begin_beat(int slowness);
    Status step_scene();
    Status raise_curtain();
    void watch_files();
    void collect_files(const LoadedScene& loaded);
    Status note(Status status);

    SessionOptions options_;
    sound::Engine engine_;
    AssetCache cache_;
    std::unique_ptr<LoadedScene> current_;
    std::unique_ptr<LoadedScene> next_;  // loaded, and waiting for its assets

    std::int64_t beats_ = 0;
    int slowness_ = 1;
    int generation_ = 0;
    bool running_ = false;
    FileWatch files_;
    bool saved_ = false;  // a change was seen at the last look, and may not be whole yet
    std::optional<Error> problem_;
};

}  // namespace tetrachord
