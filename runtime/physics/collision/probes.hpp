// Contact with cooked shapes: one shape's probes in the other's distance field. Each probe that is a local
// minimum then slides over its own surface to the true one, so that a rim rolls on a curve and not on a
// polygon. The idea of optimising over the surface is from Macklin et al., "Local Optimization for Robust
// Signed Distance Field Collision" (2020).
#pragma once

#include <vector>

#include "runtime/physics/collision/collider.hpp"
#include "runtime/physics/collision/manifold.hpp"

namespace tetrachord::physics {

/// Holds nothing between calls but room to work in.
class Prober {
public:
    /// Adds the points where `a`'s probes are within the window of `b`, and returns a lower bound of their
    /// distance. If there are points already, which `b`'s probes found, a face adds to them only where it is
    /// sure.
    float collide(const Placed& a, const Placed& b, float window, std::vector<ManifoldPoint>& points);

    /// The same for a mesh on a plane, where each probe's lowest point has a closed form. `feet` are
    /// those of the last test, and become this one's.
    float collide_with_plane(const Placed& mesh, const Placed& plane, const Tolerances& tolerances,
                             Feet& feet, std::vector<ManifoldPoint>& points);

    struct Candidate {
        const Probe* probe = nullptr;
        Distance found;     // in A's space
        float error = 0;    // m by which that may be out, while it is only an estimate
        int freedoms = 0;   // 0 on a corner, 1 on an edge, 2 on a face
        bool level = true;  // whether sliding would, or might, gain next to nothing
        bool dropped = false;
    };

private:
    struct Low {
        Vec3 point{0};  // in the mesh's space
        float gap = 0;
        const Probe* probe = nullptr;
    };

    struct Shortlist {
        std::span<const Index> probes;
        float beyond = 0;  // no higher than any probe over the ceiling
    };

    /// The probes that are no higher along `up` than `ceiling`, less those on a flank.
    Shortlist shortlist(const ProbeTree& tree, Vec3 up, float ceiling);
    [[nodiscard]] bool fits_best(std::size_t index, Vec3 up, float spacing) const noexcept;

    /// Lists the probes within `limit` of a shape placed in their space, and returns the least distance
    /// of all that it passes over.
    float gather(const ProbeTree& tree, const Placed& other, float limit);
    /// Drops the candidates that are surely on a neighbour's flank, and measures the rest exactly.
    void refine(const Placed& other, float limit, float radius);

    [[nodiscard]] bool is_on_flank(std::size_t index, float radius) const noexcept;

    std::vector<Candidate> candidates_;
    std::vector<Low> lows_;
    std::vector<Index> shortlist_;
};

/// The same for a sphere, whose centre is its one probe. In a corner of a mesh it finds up to three faces.
float collide_sphere(const Placed& sphere, const Placed& b, float window, std::vector<ManifoldPoint>& points);

}  // namespace tetrachord::physics
