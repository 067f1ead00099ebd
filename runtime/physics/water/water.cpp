#include "runtime/physics/water/water.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/physics/water/air.hpp"
#include "runtime/physics/water/filling.hpp"
#include "runtime/physics/water/reactions.hpp"
#include "runtime/physics/water/seepage.hpp"
#include "runtime/physics/water/sleep.hpp"
#include "runtime/physics/water/smoothing.hpp"
#include "runtime/physics/water/taps.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float air_stride = 0.7F;  // spacings that the fastest thing moves between two looks at the air

bool is_between(double value, double low, double high) {
    return value >= low && value <= high;
}

int thread_count(const Settings& settings) {
    return settings.threads > 0 ? settings.threads
                                : std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, 8);
}

}  // namespace

struct Water::State {
    explicit State(const Settings& chosen)
        : settings(chosen),
          scale{.spacing = chosen.spacing, .mass = chosen.density * std::pow(chosen.spacing, 3.0F)},
          fluid({chosen.viscosity / (chosen.density * square(chosen.spacing)),
                 chosen.surface_tension / scale.mass},
                thread_count(chosen)),
          air(scale, chosen.seed),
          taps(chosen.capacity, ~chosen.seed),
          sleep_timer(chosen.spacing) {}

    Status check_place(Vec3 point, Vec3 velocity);
    void advance(std::span<const Obstacle> obstacles);

    Settings settings;
    Scale scale;
    Fluid fluid;
    Air air;
    Taps taps;
    SleepTimer sleep_timer;

    Vec3 gravity{0};  // in the solver's units
    std::vector<Reaction> reactions;
    std::vector<Trapped> bubbles;
    bool filled = false;  // with a block, since the last step
    int steps = 0;
    float air_age = 0;  // s since the air was last moved
};

/// The first water sets the solver's origin.
Status Water::State::check_place(Vec3 point, Vec3 velocity) {
    if (!(length(velocity) <= max_water_speed))
        return Error::of("the water's speed is too high, or is not a number", "Keep it within 50 m/s");
    if (!all(lessThanEqual(abs(point), Vec3(max_distance))))
        return Error::of("the water's position is too far out, or is not a number", "Keep it within 1000 km");
    if (fluid.count() == 0 && taps.empty()) scale.origin = point;
    if (length(scale.to_solver(point)) > max_reach) {
        return Error::of("the water is more than 20000 spacings from the rest",
                         "Bring it nearer, or use a wider spacing");
    }
    return {};
}

void Water::State::advance(std::span<const Obstacle> obstacles) {
    std::vector<Solid> solids;
    solids.reserve(obstacles.size());
    float speed = taps.top_speed();
    for (const Obstacle& obstacle : obstacles) {
        const Solid& solid = solids.emplace_back(obstacle, scale);
        if (obstacle.arrived || filled) make_way(fluid, solid);
        speed = std::max(speed, solid.speed());
    }
    filled = false;

    steps = fluid.begin_tick(gravity, speed);
    const float seconds = tick_seconds / static_cast<float>(steps);
    for (int step = 0; step < steps; ++step) {
        taps.pour(fluid, seconds);
        fluid.step(solids);
        if (step == 0) find_seepage(fluid, solids, gravity);
        air_age += seconds;
        if (fluid.knows_surface() &&
            (air_age * fluid.fastest() > air_stride || step + slow_interval >= steps))
            air.follow(fluid, std::exchange(air_age, 0.0F));
    }
    reactions = gather_reactions(fluid, solids, scale);
    for (std::size_t i = 0; i < solids.size(); ++i) {
        for (const Splash& splash : reactions[i].splashes) {
            const Vec3 above = splash.point_local / scale.spacing + splash.normal_local;
            air.land(fluid, solids[i].position + solids[i].axes * above, splash.speed);
        }
    }
    if (settings.sleeping && taps.empty()) sleep_timer.count(fluid, length(gravity), obstacles);
}

Water::Water(std::unique_ptr<State> state) : state_(std::move(state)) {}
Water::Water(Water&&) noexcept = default;
Water& Water::operator=(Water&&) noexcept = default;
Water::~Water() = default;

Result<Water> Water::create(const Settings& settings) {
    if (!is_between(settings.spacing, min_spacing, max_spacing))
        return Error::of("the water's spacing is out of range", "Give from 0.001 to 1 m");
    if (!is_between(settings.density, 10, 30000) || !is_between(settings.viscosity, 0, 100) ||
        !is_between(settings.surface_tension, 0, 1)) {
        return Error::of("the liquid is out of range",
                         "Give a density of 10 to 30000 kg/m^3, a viscosity of 0 to 100 Pa s and a surface "
                         "tension of 0 to 1 N/m");
    }
    if (!is_between(settings.capacity, 1, max_particles) || !is_between(settings.threads, 0, max_threads))
        return Error::of("the water's capacity or threads are out of range",
                         "Give 1 to 250000 particles and 0 to 64 threads");
    return Water(std::make_unique<State>(settings));
}

const Settings& Water::settings() const noexcept {
    return state_->settings;
}

Result<std::size_t> Water::add(Source source, const Block& block) {
    State& state = *state_;
    if (!all(lessThan(block.bounds.lower, block.bounds.upper)))
        return Error::of("the block of water has no volume", "Make max greater than min along each axis");
    TETRACHORD_TRY(state.check_place((block.bounds.lower + block.bounds.upper) / 2.0F, block.velocity));
    const Result<std::vector<Vec3>> sites =
        free_sites(block, state.scale, state.fluid, state.settings.capacity - count());
    TETRACHORD_TRY(sites);
    if (sites->empty()) return std::size_t{0};
    for (const Vec3& site : *sites) state.fluid.add(site, block.velocity / state.scale.spacing, source);
    state.fluid.expect_depth(sites->back().y - sites->front().y + 1);
    state.filled = true;
    wake();
    return sites->size();
}

Status Water::set_tap(Source source, const Tap& tap) {
    State& state = *state_;
    if (tap.flow == 0) {
        state.taps.shut(source);
        return {};
    }
    TETRACHORD_TRY(state.check_place(tap.position, abs(tap.velocity) + abs(tap.carried)));
    TETRACHORD_TRY(state.taps.open(source, tap, state.scale));
    wake();
    return {};
}

void Water::remove(Source source) {
    state_->taps.shut(source);
    state_->fluid.remove_if([&](Index i) { return state_->fluid.states()[i].source == source; });
    wake();
}

void Water::drain(Vec3 point, Vec3 outward) {
    const Vec3 from = state_->scale.to_solver(point);
    state_->fluid.remove_if(
        [&](Index i) { return dot(Vec3(state_->fluid.points()[i]) - from, outward) > 0; });
    wake();
}

void Water::trap_air(Vec3 point, float area, float speed) {
    const Scale& scale = state_->scale;
    // The velocities of two streams that meet are spread by half their difference.
    state_->air.trap({scale.to_solver(point), speed / 2, sample(point).source, area / square(scale.spacing)});
}

std::span<const Reaction> Water::step(const Tick& tick, std::span<const Obstacle> obstacles) {
    State& state = *state_;
    const Vec3 gravity = tick.gravity / state.scale.spacing;
    if (std::exchange(state.gravity, gravity) != gravity ||
        (asleep() && state.sleep_timer.disturbed(obstacles)))
        wake();
    if (asleep()) {
        state.steps = 0;
        for (Reaction& reaction : state.reactions) reaction.splashes.clear();
    } else {
        state.advance(obstacles);
    }
    state.air.release(state.scale, tick.start, std::max(tick.end, tick.start + 1), state.bubbles);
    return state.reactions;
}

std::span<const Trapped> Water::bubbles() const noexcept {
    return state_->bubbles;
}

void Water::wake() noexcept {
    state_->sleep_timer.wake();
}

bool Water::asleep() const noexcept {
    return state_->sleep_timer.asleep();
}

std::size_t Water::count() const noexcept {
    return state_->fluid.count();
}

Drop Water::drop(std::size_t index) const noexcept {
    const Fluid& fluid = state_->fluid;
    const Scale& scale = state_->scale;
    const ParticleState& own = fluid.states()[index];
    const bool born = own.density >= 0;
    const float density = state_->settings.density;
    return {scale.to_world(Vec3(fluid.points()[index])),
            asleep() ? Vec3(0) : Vec3(fluid.velocities()[index]) * scale.spacing,
            born ? own.density * density : density,
            born ? fluid.pressure(static_cast<Index>(index)) * density * square(scale.spacing) : 0,
            own.source};
}

std::vector<Vec3> Water::air() const {
    std::vector<Vec3> points;
    for (const Air::Parcel& parcel : state_->air.parcels())
        points.push_back(state_->scale.to_world(parcel.point));
    return points;
}

Sample Water::sample(Vec3 point) const noexcept {
    const Fluid& fluid = state_->fluid;
    Sample sum;
    if (!fluid.searched()) return sum;
    const Vec3 at = state_->scale.to_solver(point);
    Nearby found;
    for (const Index i : fluid.neighbours().near(at, list_reach, found)) {
        const float weight = spline(distance(at, Vec3(fluid.points()[i])));
        const Drop near = drop(i);
        sum = {sum.wetness + weight, sum.velocity + weight * near.velocity,
               sum.pressure + weight * near.pressure, near.source};
    }
    if (sum.wetness == 0) return sum;
    return {std::min(sum.wetness, 1.0F), sum.velocity / sum.wetness, sum.pressure / sum.wetness, sum.source};
}

bool Water::can_be_sampled() const noexcept {
    return state_->fluid.searched();
}

std::optional<Bounds> Water::reach() const noexcept {
    const State& state = *state_;
    if (count() == 0 && state.taps.empty()) return std::nullopt;
    Aabb box;
    const auto include = [&](Vec3 point, float margin) { box.include({point - margin, point + margin}); };
    // An impact can send water off at twice the speed that it had.
    const float margin =
        3 + (2 * state.fluid.top_speed() + length(state.gravity) * tick_seconds) * tick_seconds;
    for (const Vec4& point : state.fluid.points()) include(Vec3(point), margin);
    for (const Vec4& ball : state.taps.reaches()) include(Vec3(ball), margin + ball.w);
    return Bounds{state.scale.to_world(box.lower), state.scale.to_world(box.upper)};
}

int Water::steps() const noexcept {
    return state_->steps;
}

}  // namespace tetrachord::physics::water
