// The sums over neighbours, which are most of the solver's work.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/physics/water/symmetric.hpp"

namespace tetrachord::physics::water {

inline constexpr Index group_size = 8;    // particles whose sums are taken together
inline constexpr Index chunk_size = 256;  // particles in one job for a thread

/// The neighbours of one chunk's particles, each of which is its own neighbour too. A group's lists are
/// interleaved, and padded to one length with a particle that is out of all reach.
struct PairLists {
    Index first = 0;             // the chunk's first particle
    std::vector<Index> lengths;  // one for each group
    std::vector<Index> entries;  // each is a particle's number times `entry_scale`
};

/// The lists of much water do not fit in the cache, so they are fetched this far ahead, and padded to suit.
inline constexpr Index entries_ahead = 512;

inline constexpr Index entry_scale = 4;  // floats in a point, which saves the inner loops a shift

using Column = std::array<float, chunk_size>;

struct Columns {
    Column x, y, z;

    [[nodiscard]] Vec3 operator[](Index i) const noexcept { return {x[i], y[i], z[i]}; }
};

// Each force is an acceleration along the line between two particles.

/// Those that store energy, besides pressure. They act at every step: kicks at longer intervals would keep
/// the water trembling.
struct Bonds {
    float cohesion;  // draws with this times r (2 - r)^2
    float core;      // parts with this times the depth of overlap inside `core_radius`
};

/// Viscosity only takes energy away, and so can act at longer intervals. The same pass sums the virial.
struct SlowForces {
    float viscosity;            // kinematic
    float numerical_viscosity;  // the part of that which counts in the virial
    float core;                 // as in Bonds
};

/// What each of a chunk's particles brings to its own virial.
struct VirialTerms {
    Column pressure;
    Column cohesion;  // as in Bonds
};

inline constexpr float core_radius = 0.8F;
inline constexpr float viscous_factor = 10;  // 2 (dimensions + 2): Espanol and Revenga, 2003
inline constexpr float tiny_square = 1e-8F;  // keeps a particle's distance from itself above zero

/// Consecutive particles.
struct Run {
    Index begin;
    Index end;
};

/// Positions by axis, readable for `group_size` entries past any run.
struct Axes {
    std::vector<float> x, y, z;
};

struct SlowSums {
    Columns acceleration;
    Columns outward;  // minus the gradient of density: about 0.5 long at the surface, and 0 within
    Column response;  // how far the density follows a uniform squeeze: a little under 1
    Columns normal_virial;
    Columns shear_virial;

    /// The stress that a particle's own pressure, and half of each other force on it, amount to.
    [[nodiscard]] Stress virial(Index i) const noexcept {
        return {Vec4(normal_virial[i], 0), Vec4(shear_virial[i], 0)};
    }
};

struct PairSums {
    void (*density)(const PairLists& lists, const Vec4* points, Column& out) noexcept;

    /// The acceleration from the bonds and from pressure, which is in each point's w.
    void (*pressure)(const PairLists& lists, const Vec4* points, const Bonds& bonds, Columns& out) noexcept;

    void (*slow)(const PairLists& lists, const Vec4* points, const Vec4* velocities, const SlowForces& forces,
                 const VirialTerms& terms, SlowSums& out) noexcept;

    /// The acceleration from a stress on each particle.
    void (*divergence)(const PairLists& lists, const Vec4* points, const Stress* stresses,
                       Columns& out) noexcept;

    /// Lists the particles of the runs that are within `reach`, and returns how many. It stops once it has
    /// `room`, and may write `group_size` entries past that.
    Index (*select)(const Axes& axes, std::span<const Run> runs, Vec3 centre, float reach, Index room,
                    Index* out) noexcept;
};

/// The plain loops that define what the vector ones must do.
[[nodiscard]] PairSums reference_sums();

/// The best that this processor can run.
[[nodiscard]] PairSums vector_sums();

}  // namespace tetrachord::physics::water
