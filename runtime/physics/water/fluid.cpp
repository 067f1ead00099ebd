#include "runtime/physics/water/fluid.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

// The step. Sound crosses `courant` spacings in one; it is unstable from about 1.6.
constexpr float courant = 1.25F;
constexpr float sound_damping = 0.3F;  // steps for which the rate of compression is extrapolated
// At the surface, and most of all in a film on a wall, a particle's density changes so steeply with its own
// position that it would ring too fast for the step, and simmer for ever. It bears little, so it is made
// softer.
constexpr float surface_softening = 6;  // times the square of `outward`
constexpr int fewest_steps = 8;
constexpr int most_steps = 160;
constexpr float longest_stride =
    0.5F;  // spacings a step; under the width of the band in which a wall stops one
constexpr float travel_between_searches = 0.7F;

// The speed of sound.
constexpr float squeeze = 0.0065F;        // of the deepest water, at rest
constexpr float lively_squeeze = 0.013F;  // in a flow whose own impacts squeeze it by more than that
constexpr float lively_share = 0.1F;      // its mean square speed, over the pressure at its bottom
constexpr float least_mach_ratio = 3.5F;  // to brisk water, and to any solid or tap
constexpr float spray_mach_ratio = 2.7F;  // to the fastest particle; it keeps that within the longest stride
constexpr float hardest_squeeze = 0.25F;
constexpr float bearing_rise = 0.03F;  // of the way to the present pressure, in a tick
constexpr float bearing_fall = 0.06F;

// Times the speed of sound and the spacing. It is Monaghan's artificial viscosity with alpha = 0.05.
constexpr float jitter_viscosity = 0.005F;
constexpr float stable_diffusion = 0.15F;  // square spacings between two slow steps

// At the free surface the cohesion's virial is the tension, and is not corrected. These are lengths of
// `outward`.
constexpr float inner_slope = 0.15F;
constexpr float outer_slope = 0.4F;

constexpr float core_stiffness = 0.01F;  // times the square of the speed of sound

constexpr float slack_release = 1;  // of density, a second

// From the virial of the cohesion over a half space: its surface tension, and the pressure that it adds.
constexpr float cohesion_per_tension = 1.671F;
constexpr float pressure_per_tension = 4.267F;

constexpr Vec4 out_of_reach{1e9F, 1e9F, 1e9F, 0};

template <class T>
void reorder(std::vector<T>& values, std::span<const Index> order, std::vector<T>& spare) {
    spare.resize(order.size());
    for (std::size_t i = 0; i < order.size(); ++i) spare[i] = values[order[i]];
    std::swap(values, spare);
}

struct Speeds {
    float mean_square;
    float brisk;  // a mean that leans far towards the fastest; unlike the top speed, it does not grow with
                  // the count
};

Speeds speeds_of(std::span<const Vec4> velocities) {
    double squares = 0;
    double weights = 1e-20;
    double weighted = 0;
    for (const Vec4& velocity : velocities) {
        const double square_speed = dot(velocity, velocity);
        const double weight = square_speed * square(square_speed);
        squares += square_speed;
        weights += weight;
        weighted += weight * square_speed;
    }
    return {static_cast<float>(squares / (static_cast<double>(velocities.size()) + 1e-20)),
            static_cast<float>(std::sqrt(weighted / weights))};
}

}  // namespace

void Fluid::add(Vec3 point, Vec3 velocity, Index source) {
    points_.resize(count());
    velocities_.resize(count());
    stresses_.resize(count());
    stresses_.emplace_back();
    points_.emplace_back(point, 0);
    velocities_.emplace_back(velocity, 0);
    states_.push_back({.source = source, .serial = births_++});
    top_speed_ = std::max(top_speed_, length(velocity));
    searched_ = false;
}

void Fluid::keep_in_order(std::span<const Index> order) {
    reorder(points_, order, loaded_);
    reorder(velocities_, order, loaded_);
    reorder(stresses_, order, spare_stresses_);
    reorder(states_, order, spare_states_);
}

void Fluid::remove_if(const std::function<bool(Index)>& doomed) {
    std::vector<Index> kept;
    for (Index i = 0; i < count(); ++i) {
        if (!doomed(i)) kept.push_back(i);
    }
    if (kept.size() == count()) return;
    keep_in_order(kept);
    searched_ = false;
}

/// The virial of the forces on the particle, which is what the water round it bears.
float Fluid::pressure(Index particle) const noexcept {
    const ParticleState& own = states_[particle];
    const float pressed =
        square(sound_speed_) * own.firmness * own.density * own.response * (own.density - 1 - own.slack);
    return std::max(pressed - cohesive_pressure(), 0.0F);
}

float Fluid::cohesive_pressure() const noexcept {
    return pressure_per_tension * liquid_.tension;
}

Vec3 Fluid::outward(Index particle) const noexcept {
    Vec3 sum = chunks_[particle / chunk_size].slow.outward[particle % chunk_size];
    for (const Wall& wall : walls_of(particle)) sum += wall.normal * (wall.fall / 2);
    return sum;
}

/// That at the foot of a column with the same moments of pressure. Spray and puddles do not dilute it.
float Fluid::deepest_pressure() const noexcept {
    double sum = 1e-20;
    double squares = 0;
    for (const ParticleState& own : states_) {
        const float excess = own.firmness * std::max(own.density - 1 - own.slack, 0.0F);
        sum += excess;
        squares += square(excess);
    }
    return square(sound_speed_) * static_cast<float>(1.5 * squares / sum);
}

void Fluid::choose_steps(float gravity, float speed) {
    const float pressure = deepest_pressure();
    bearing_ += (pressure - bearing_) * (pressure > bearing_ ? bearing_rise : bearing_fall);
    bearing_ = std::max(bearing_, gravity * std::exchange(expected_depth_, 0.0F));
    const float bearing = std::max(bearing_, 2 * gravity + cohesive_pressure() + 1e-9F);
    const Speeds speeds = speeds_of(velocities());
    correction_.begin_tick(std::max(std::sqrt(speeds.mean_square), speed), gravity, liquid_.tension);
    const float allowed =
        std::lerp(squeeze, lively_squeeze, std::min(speeds.mean_square / (lively_share * bearing), 1.0F));
    const float wanted_speed =
        std::max({std::sqrt(bearing / allowed), least_mach_ratio * std::max(speed, speeds.brisk),
                  spray_mach_ratio * top_speed_});
    const float wanted =
        tick_seconds * std::max(wanted_speed / courant, slow_interval * liquid_.viscosity / stable_diffusion);
    const auto needed = static_cast<int>(std::ceil(std::clamp<float>(wanted, fewest_steps, most_steps)));
    // Each change stirs the water a little, so the count comes down gently, and does not hunt.
    if (needed > steps_) steps_ = needed;
    if (needed < steps_ - 1 - steps_ / 20) steps_ -= 1 + steps_ / 20;
    seconds_ = tick_seconds / static_cast<float>(steps_);
    sound_speed_ = courant / seconds_;
    bonds_ = {.cohesion = std::min(cohesion_per_tension * liquid_.tension, squeeze * square(sound_speed_)),
              .core = core_stiffness * square(sound_speed_)};
    choose_viscosity(gravity, bearing, std::min(wanted_speed, sound_speed_));
}

void Fluid::choose_viscosity(float gravity, float bearing, float sound_speed) {
    const float most = stable_diffusion / (slow_interval * seconds_);
    const float own = std::min(liquid_.viscosity, most);
    const float numerical = std::clamp(jitter_viscosity * sound_speed - own, 0.0F, most - own);
    slow_ = {.viscosity = own + numerical, .numerical_viscosity = numerical, .core = bonds_.core};
    friction_ = WallFriction::of(own, gravity / std::sqrt(bearing));
}

int Fluid::begin_tick(Vec3 gravity, float speed) {
    gravity_ = gravity;
    choose_steps(length(gravity), speed);
    steps_taken_ = 0;
    searched_ = false;
    return steps_;
}

void Fluid::search(std::span<const Solid> solids) {
    keep_in_order(neighbours_.sort(points()));
    stresses_.resize(count() + group_size);
    points_.resize(count() + group_size, out_of_reach);
    velocities_.resize(count() + group_size, Vec4(0));
    loaded_.resize(count());
    loaded_.resize(count() + group_size, out_of_reach);
    chunks_.resize((count() + chunk_size - 1) / chunk_size);
    workers_.run(chunks_.size(), [&](std::size_t number) {
        Chunk& chunk = chunks_[number];
        const auto first = static_cast<Index>(number * chunk_size);
        neighbours_.list(first, chunk.lists);
        chunk.walls.find(points().subspan(first, end_of(chunk) - first), first, solids);
        for (Index i = first; i < end_of(chunk); ++i)
            states_[i].forgiven = std::exchange(states_[i].pinched, false);
        for (const Index i : chunk.walls.pinched()) states_[i].pinched = true;
    });
    searched_ = true;
    travel_ = 0;
}

void Fluid::find_slow_forces(Chunk& chunk) noexcept {
    const Index first = chunk.lists.first;
    VirialTerms terms{};
    for (Index i = first; i < end_of(chunk); ++i) {
        terms.pressure[i - first] = loaded_[i].w;
        terms.cohesion[i - first] = bonds_.cohesion * states_[i].inwardness;
    }
    sums_.slow(chunk.lists, points_.data(), velocities_.data(), slow_, terms, chunk.slow);
    for (Index i = first; i < end_of(chunk); ++i) {
        ParticleState& own = states_[i];
        own.response = chunk.slow.response[i - first];
        const std::span walls = chunk.walls.of(i);
        for (const Wall& wall : walls) own.response += wall.fall * wall.distance / 3;
        stresses_[i] = correction_.of(chunk.slow.virial(i - first), loaded_[i].w, walls);
        const float slope = length(outward(i));
        own.firmness = 1 / (1 + surface_softening * square(slope));
        own.inwardness = 1 - glm::smoothstep(inner_slope, outer_slope, slope);
    }
}

void Fluid::find_pressures(Chunk& chunk, std::span<const Solid> solids) noexcept {
    Column densities;
    sums_.density(chunk.lists, points_.data(), densities);
    chunk.walls.add_density(points_.data(), solids, densities);
    const float stiffness = square(sound_speed_);
    const float released = slack_release * seconds_;
    for (Index i = chunk.lists.first, end = end_of(chunk); i < end; ++i) {
        const float density = densities[i - chunk.lists.first];
        ParticleState& own = states_[i];
        if (forgiving_ || own.forgiven || own.density < 0) {
            own.forgiven = false;
            own.slack += std::max(density - std::max(own.density, 1.0F), 0.0F);
            own.density = density;
        }
        if (own.slack > 0) own.slack = std::max(std::min(own.slack - released, density - 1), 0.0F);
        const float excess = density - 1 - own.slack + sound_damping * (density - own.density);
        own.density = density;
        loaded_[i] = Vec4(Vec3(points_[i]),
                          stiffness * own.firmness * std::min(std::max(excess, 0.0F), hardest_squeeze));
    }
    if (knows_surface_) find_slow_forces(chunk);
}

void Fluid::move_particles(Chunk& chunk, std::span<const Solid> solids) {
    const Index first = chunk.lists.first;
    const Index end = end_of(chunk);
    Columns pushed;
    if (knows_surface_) {
        sums_.divergence(chunk.lists, loaded_.data(), stresses_.data(), pushed);
        for (Index i = first; i < end; ++i) states_[i].correction = pushed[i - first];
    }
    sums_.pressure(chunk.lists, loaded_.data(), bonds_, pushed);
    const float seconds = seconds_;
    const float fastest = longest_stride / seconds;
    for (Index i = first; i < end; ++i) {
        Vec3 acceleration = gravity_ + pushed[i - first] + states_[i].correction;
        if (knows_surface_) acceleration += chunk.slow.acceleration[i - first] * float{slow_interval};
        Vec4 velocity = velocities_[i] + Vec4(acceleration * seconds, 0);
        if (dot(velocity, velocity) > square(fastest)) velocity *= fastest / length(velocity);
        velocities_[i] = velocity;
    }
    chunk.walls.push(loaded_.data(), stresses_.data(), velocities_.data(), solids,
                     {.time = static_cast<float>(steps_taken_) * seconds,
                      .seconds = seconds,
                      .friction = friction_,
                      .friction_seconds = knows_surface_ ? slow_interval * seconds : 0,
                      .splash_speed = std::sqrt(length(gravity_)) + 1});
    float top = 0;
    for (Index i = first; i < end; ++i) {
        const Vec4 velocity = velocities_[i];
        points_[i] += velocity * seconds;
        top = std::max(top, dot(velocity, velocity));
    }
    chunk.top_square_speed = top;
}

/// The chunks are summed in order, so the result does not depend on which thread did which.
void Fluid::move_solids(std::span<Solid> solids) {
    loads_.assign(solids.size(), {});
    float top = 0;
    for (const Chunk& chunk : chunks_) {
        top = std::max(top, chunk.top_square_speed);
        for (const Walls::Met& met : chunk.walls.met()) {
            loads_[met.solid].load.add(met.load);
            loads_[met.solid].in_gap.add(met.in_gap);
        }
    }
    fastest_ = top_speed_ = std::sqrt(top);
    for (std::size_t i = 0; i < solids.size(); ++i) {
        solids[i].advance(loads_[i].load, loads_[i].in_gap, seconds_);
        fastest_ = std::max(fastest_, solids[i].speed());
    }
    travel_ += fastest_ * seconds_;
}

void Fluid::step(std::span<Solid> solids) {
    if (!searched_ || travel_ > travel_between_searches) search(solids);
    phase_ = (phase_ + 1) % slow_interval;
    knows_surface_ = phase_ == 0;
    workers_.run(chunks_.size(), [&](std::size_t chunk) { find_pressures(chunks_[chunk], solids); });
    workers_.run(chunks_.size(), [&](std::size_t chunk) { move_particles(chunks_[chunk], solids); });
    move_solids(solids);
    forgiving_ = false;
    ++steps_taken_;
}

}  // namespace tetrachord::physics::water
