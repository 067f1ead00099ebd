#include "runtime/script/session.hpp"

#include "runtime/script/script.hpp"

namespace tetrachord {
namespace {

constexpr int beats_between_looks = 10;  // at the files

}  // namespace

struct Session::LoadedScene {
    explicit LoadedScene(Session& session)
        : scene(session.engine_, session.cache_,
                session.options_.stems ? sound::Tap::stereo : sound::Tap::none),
          script({session.options_.script, session.options_.mesh, session.options_.sound.seed,
                  session.options_.print, session.options_.stuck},
                 scene) {
        scene.host_gain_db = session.options_.sound.gain_db;
    }

    /// Runs some of the script's callbacks, unless one has failed before.
    Status call(const std::function<Status(lua_State*)>& callbacks) {
        if (failed) return {};
        Status status = script.interpreter.protect(callbacks);
        failed = !status;
        return status;
    }

    Scene scene;
    Script script;
    bool failed = false;
};

Session::Session(SessionOptions options)
    : options_(std::move(options)), engine_(options_.sound), cache_(options_.cache) {}

Session::~Session() = default;

Result<std::unique_ptr<Session>> Session::open(SessionOptions options) {
    TETRACHORD_TRY(sound::check(options.sound));
    std::unique_ptr<Session> session(new Session(std::move(options)));
    session->current_ = std::make_unique<LoadedScene>(*session);
    TETRACHORD_TRY(session->current_->script.interpreter.run());
    if (!session->options_.live) TETRACHORD_TRY(session->raise_curtain());
    return session;
}

Scene& Session::scene() {
    return current_->scene;
}

Frame Session::clock() const {
    return beats_ * options_.sound.sample_rate / ticks_per_second;
}

Status Session::tick(int slowness) {
    const Status begun = begin_beat(slowness);
    const Status stepped = running_ ? note(step_scene()) : Status{};
    ++beats_;
    return begun ? stepped : begun;
}

void Session::hold(bool sustain) {
    if (begin_beat(0) && running_) scene().hold(sustain);
    ++beats_;
}

/// A slowness of 0 leaves it as it was.
Status Session::begin_beat(int slowness) {
    if (slowness > 0) slowness_ = slowness;
    scene().set_clock(clock(), slowness_);
    if (!options_.live) return {};
    engine_.follow(clock());
    if (beats_ % beats_between_looks == 0) watch_files();

    if (next_ && next_->scene.cooked()) {
        collect_files(*next_);
        std::unique_ptr<LoadedScene> next = std::move(next_);
        TETRACHORD_TRY(note(next->scene.await_assets()));
        current_ = std::move(next);
        scene().set_clock(clock(), slowness_);
        running_ = false;
        problem_.reset();
        ++generation_;
    }
    return running_ || !scene().cooked() ? Status{} : note(raise_curtain());
}

Status Session::raise_curtain() {
    running_ = true;
    Status cooked = scene().await_assets();
    if (!cooked && !options_.live) return cooked;
    const Status admitted = scene().admit();
    return cooked ? admitted : cooked;
}

Status Session::step_scene() {
    Callbacks& callbacks = current_->script.callbacks;
    current_->script.interpreter.renew_allowance();
    Status first = current_->call([&](lua_State* lua) { return callbacks.before_tick(lua); });
    const auto then = [&](Status status) {
        if (first) first = std::move(status);
    };
    if (!options_.live) {
        TETRACHORD_TRY(first);
        TETRACHORD_TRY(scene().await_assets());
    }
    then(scene().admit());
    scene().step();
    then(current_->call([&](lua_State* lua) {
        callbacks.after_tick(lua);
        return Status{};
    }));
    return first;
}

bool Session::key(std::string_view name, bool down) {
    Callbacks& callbacks = current_->script.callbacks;
    if (!callbacks.binds(name)) return false;
    if (!running_) return true;
    current_->script.interpreter.renew_allowance();
    const Status pressed = current_->call([&](lua_State* lua) {
        callbacks.press(lua, name, down);
        return Status{};
    });
    if (!pressed) problem_ = pressed.error();
    return true;
}

std::vector<KeyHelp> Session::keys() const {
    return current_->script.callbacks.keys();
}

void Session::reload() {
    next_.reset();
    cache_.forget_stale();
    files_.refresh();
    next_ = std::make_unique<LoadedScene>(*this);
    const Status loaded = note(next_->script.interpreter.run());
    collect_files(*next_);
    if (!loaded) next_.reset();
}

void Session::collect_files(const LoadedScene& loaded) {
    files_.add(loaded.script.files);
    for (const std::shared_ptr<const Order>& order : loaded.scene.orders()) {
        if (order->done) files_.add(order->sources);
    }
}

/// An editor may save in several steps, so a reload waits for a look that finds nothing new.
void Session::watch_files() {
    collect_files(*current_);
    if (files_.changed()) {
        files_.refresh();
        saved_ = true;
    } else if (std::exchange(saved_, false)) {
        reload();
    }
}

Status Session::note(Status status) {
    if (!status) problem_ = status.error();
    return status;
}

}  // namespace tetrachord
