// Where particles meet solids. Each keeps a plane, or a quadric, for each surface near it, which moves with
// its solid. That adds to the density as a half space would, after Winchenbach, Akhunov and Kolb,
// "Semi-Analytic Boundary Handling Below Particle Resolution for Smoothed Particle Hydrodynamics" (2020), so
// a wall holds however thin it is. We add a limit on the particle's motion, so that spray cannot cross it
// either.
#pragma once

#include <span>

#include "runtime/physics/water/pair_sums.hpp"
#include "runtime/physics/water/solid.hpp"

namespace tetrachord::physics::water {

inline constexpr float wall_clearance = 0.3F;  // no particle comes nearer

/// In a narrower gap between two solids, a particle lets the lighter one through. Otherwise one layer of
/// particles would keep a stone off the bottom.
inline constexpr float narrowest_gap = 0.8F;

struct Wall {
    Index particle = 0;
    Index solid = 0;
    Index slot = 0;  // of the solid, among those that this chunk meets
    Index feature = 0;

    // The solid's distance to second order, about where the last search found the particle.
    Vec3 anchor_local{0};
    Vec3 normal_local{0};
    Symmetric curvature_local;
    float height = 0;  // of the anchor above the surface
    float swell = 0;   // the rate at which that falls
    float weight = 1;  // under 1 where a nearer wall already stands for much the same space

    // At the present step.
    Vec3 normal{0};
    float distance = 0;
    float recoil = 0;  // the speed at which the surface comes towards the particle
    float fall = 0;    // of the particle's density, as it leaves the wall
    Vec3 kick{0};      // given to the particle
};

/// The drag of a boundary layer that is thinner than a particle.
struct WallFriction {
    float laminar = 0;
    float turbulent = 0;

    /// `frequency` is that of the water's waves, in radians a second.
    [[nodiscard]] static WallFriction of(float viscosity, float frequency) noexcept;

    /// The shear stress, over the speed at which a particle slips.
    [[nodiscard]] float drag(float speed) const noexcept;
};

/// The walls of one chunk of particles, in the particles' order.
class Walls {
public:
    struct Met {
        Index solid;
        FluidForce load;    // in the present step
        FluidForce in_gap;  // the part of that lift which should be a film's
    };
    struct Hit {
        Index solid;
        Splash splash;  // in the solver's units
    };

    /// `points` are the chunk's own, which begin at particle `first`.
    void find(std::span<const Vec4> points, Index first, std::span<const Solid> solids);

    /// Brings the walls up to date, and adds their share to `densities`, which are the chunk's own.
    void add_density(const Vec4* points, std::span<const Solid> solids, std::span<float> densities) noexcept;

    struct Step {
        float time;  // s into the tick
        float seconds;
        WallFriction friction;
        float friction_seconds;  // 0 but in the slow steps
        float splash_speed;      // a slower approach is not reported
    };

    /// Applies the walls' pressure and friction, and keeps each particle from crossing one in the coming
    /// step. The pressure is in each point's w, and `stresses` add to it.
    void push(const Vec4* points, const Stress* stresses, Vec4* velocities, std::span<const Solid> solids,
              const Step& step);

    [[nodiscard]] std::span<const Wall> all() const noexcept { return walls_; }

    /// One particle's, nearest first.
    [[nodiscard]] std::span<const Wall> of(Index particle) const noexcept {
        return std::span(walls_).subspan(starts_[particle - first_],
                                         starts_[particle - first_ + 1] - starts_[particle - first_]);
    }
    [[nodiscard]] std::span<const Met> met() const noexcept { return met_; }

    /// The particles that are letting a solid through.
    [[nodiscard]] std::span<const Index> pinched() const noexcept { return pinched_; }

    std::vector<Hit> hits;  // until the owner clears them

private:
    /// Returns a lower bound on the solid's distance.
    float find_on(Index particle, Vec3 point, Index slot, const Solid& solid);
    void keep_those_that_count(std::size_t first, std::span<const Solid> solids);
    void pass_on(const Wall& wall, Vec3 point, const Solid& solid) noexcept;
    void push_one(std::span<Wall> walls, Vec4 point, const Stress& stress, Vec3& velocity,
                  std::span<const Solid> solids, const Step& step);

    Index first_ = 0;
    std::vector<Wall> walls_;
    std::vector<Index> starts_;
    std::vector<Run> touched_;  // of walls_, for each particle that has any
    std::vector<Index> pinched_;
    std::vector<Met> met_;
};

}  // namespace tetrachord::physics::water
