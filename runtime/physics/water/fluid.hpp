// Weakly compressible smoothed-particle hydrodynamics (Monaghan, "Simulating Free Surface Flows with SPH",
// 1994). We depart from it in these ways. Density is summed afresh at each step, so volume cannot drift.
// Pressure is never negative, and has a term in the rate of compression that damps sound waves but not flow.
// The speed of sound follows the pressure and speed that the water has, so that a puddle is cheap. Surface
// tension is a force between pairs (Tartakovsky and Meakin, 2005). Shear is freed by stress_correction.hpp.
#pragma once

#include "runtime/physics/water/neighbours.hpp"
#include "runtime/physics/water/stress_correction.hpp"
#include "runtime/physics/water/walls.hpp"
#include "runtime/physics/water/workers.hpp"

namespace tetrachord::physics::water {

inline constexpr int slow_interval = 4;  // steps between the slow forces

/// What a particle carries besides its position and velocity.
struct ParticleState {
    float density = -1;    // at the last step; negative before the first
    float slack = 0;       // density that it was born with, and that gives no pressure; it soon goes
    float response = 1;    // see SlowSums
    float firmness = 1;    // a factor on its stiffness
    float inwardness = 0;  // 0 at the free surface, and 1 from a spacing below it
    Vec3 correction{0};  // the acceleration from the corrective stresses, held from one slow step to the next
    Index source = 0;
    Index serial = 0;       // in order of birth
    bool pinched = false;   // it is letting a solid through
    bool forgiven = false;  // it was, and may now find itself far too near that solid
};

/// The liquid, in the solver's units.
struct Liquid {
    float viscosity = 0;  // kinematic
    float tension = 0;
};

class Fluid {
public:
    Fluid(const Liquid& liquid, int threads) : liquid_(liquid), workers_(threads) {}

    // The particles, in an order that changes with each search.
    [[nodiscard]] Index count() const noexcept { return static_cast<Index>(states_.size()); }
    [[nodiscard]] std::span<const Vec4> points() const noexcept { return {points_.data(), count()}; }
    [[nodiscard]] std::span<const Vec4> velocities() const noexcept { return {velocities_.data(), count()}; }
    [[nodiscard]] std::span<const ParticleState> states() const noexcept { return states_; }

    void add(Vec3 point, Vec3 velocity, Index source);

    void place(Index particle, Vec3 point) noexcept {
        points_[particle] = Vec4(point, 0);
        searched_ = false;
    }

    /// Removes the particles whose number satisfies `doomed`.
    void remove_if(const std::function<bool(Index)>& doomed);

    /// Makes ready for water that is about to lie this deep, whose pressure has yet to show.
    void expect_depth(float depth) noexcept { expected_depth_ = std::max(expected_depth_, depth); }

    /// Takes any squeeze that the next step finds as a mistake of placement, to be undone gently.
    void forgive() noexcept { forgiving_ = true; }

    /// Returns the number of steps in the coming tick. `speed` is that of the fastest solid or tap.
    int begin_tick(Vec3 gravity, float speed);

    /// Takes one of them, and moves the solids with it.
    void step(std::span<Solid> solids);

    [[nodiscard]] float pressure(Index particle) const noexcept;

    /// What cohesion adds to that between the particles. Solids, which do not cohere, feel the sum.
    [[nodiscard]] float cohesive_pressure() const noexcept;

    // These hold from a step until particles are next added or removed.
    [[nodiscard]] Vec3 outward(Index particle) const noexcept;
    [[nodiscard]] std::span<const Wall> walls_of(Index particle) const noexcept {
        return chunks_[particle / chunk_size].walls.of(particle);
    }
    void for_each_chunk_of_walls(auto&& visit) {
        for (Chunk& chunk : chunks_) visit(chunk.walls);
    }
    [[nodiscard]] const Neighbours& neighbours() const noexcept { return neighbours_; }

    /// Whether the above hold.
    [[nodiscard]] bool searched() const noexcept { return searched_; }

    /// Whether the last step brought `outward` up to date.
    [[nodiscard]] bool knows_surface() const noexcept { return knows_surface_; }

    /// That of the fastest particle, and that of the fastest particle or solid.
    [[nodiscard]] float fastest() const noexcept { return fastest_; }
    [[nodiscard]] float top_speed() const noexcept { return top_speed_; }
    [[nodiscard]] Workers& workers() noexcept { return workers_; }

private:
    struct alignas(64) Chunk {
        PairLists lists;
        Walls walls;
        SlowSums slow;
        float top_square_speed = 0;
    };

    [[nodiscard]] Index end_of(const Chunk& chunk) const noexcept {
        return std::min(count(), chunk.lists.first + chunk_size);
    }
    [[nodiscard]] float deepest_pressure() const noexcept;
    void keep_in_order(std::span<const Index> order);
    void search(std::span<const Solid> solids);
    void choose_steps(float gravity, float speed);
    void choose_viscosity(float gravity, float bearing, float sound_speed);
    void find_slow_forces(Chunk& chunk) noexcept;
    void find_pressures(Chunk& chunk, std::span<const Solid> solids) noexcept;
    void move_particles(Chunk& chunk, std::span<const Solid> solids);
    void move_solids(std::span<Solid> solids);

    Liquid liquid_;
    PairSums sums_ = vector_sums();
    Workers workers_;
    Neighbours neighbours_;
    StressCorrection correction_;

    // A search pads these with particles that are out of all reach.
    std::vector<Vec4> points_;
    std::vector<Vec4> velocities_;
    std::vector<Vec4> loaded_;      // the points as the step found them, with pressure in w
    std::vector<Stress> stresses_;  // corrective
    std::vector<Stress> spare_stresses_;
    std::vector<ParticleState> states_;
    std::vector<ParticleState> spare_states_;
    std::vector<Chunk> chunks_;
    std::vector<Walls::Met> loads_;  // by solid
    Index births_ = 0;

    float expected_depth_ = 0;
    float bearing_ = 0;  // the pressure that the speed of sound is chosen for
    float top_speed_ = 0;
    float fastest_ = 0;
    float travel_ = 0;  // of the fastest thing, since the last search
    int phase_ = 0;     // steps since the slow forces
    bool searched_ = false;
    bool forgiving_ = false;
    bool knows_surface_ = false;

    // For the present tick.
    Vec3 gravity_{0};
    int steps_ = 0;
    int steps_taken_ = 0;
    float seconds_ = 0;  // in a step
    float sound_speed_ = 0;
    Bonds bonds_{};
    SlowForces slow_{};
    WallFriction friction_{};
};

}  // namespace tetrachord::physics::water
