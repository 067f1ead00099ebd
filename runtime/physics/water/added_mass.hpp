// The water that moves with a body's modes. A wall that moves with u drives a potential flow, whose kinetic
// energy is that of the mass  density * integral(u phi)  (Lamb, 1920; for a wine glass, French, 1983).
//
// A wave of wavenumber k along a wall dies away as exp(-k n) into the water, so phi = u / k. For any pattern,
// k^2 is the Laplacian along the wet surface, with phi = 0 at the water line, and so the flow needs no mesh
// of its own. That is exact for a flat wall and for a ring, and within a fifth for a ball. The inverse root
// is taken by Lanczos quadrature (Golub and Meurant, 2010).
#pragma once

#include <array>
#include <functional>
#include <span>

#include "formats/modes.hpp"

namespace tetrachord::physics::water {

/// The water at a place on a surface.
struct Immersion {
    float wetness = 0;    // the place is wet above 0, and the water line is where this passes through 0
    float per_cover = 0;  // 1/m: one over the distance along the normal to the air; 0 if that is far
};

/// The part of a surface that lies under water.
class WetSurface {
public:
    static constexpr std::size_t batch = 8;  // modes that are solved together

    WetSurface() = default;

    /// `probe` is given local points of the surface, and the normals there.
    WetSurface(const Surface& surface, const std::function<Immersion(Vec3, Vec3)>& probe);

    [[nodiscard]] float area() const noexcept { return area_; }  // m^2

    struct AddedMass {
        float volume = 0;  // m^3/kg: times the water's density, the added mass as a share of the mode's own
        float layer = 0;   // m: the mean thickness of the water that moves
    };
    struct AddedMasses {
        std::array<AddedMass, batch> of;
        std::size_t work = 0;  // vertices times iterations
    };

    /// For up to `batch` modes, whose shapes are on the same surface.
    [[nodiscard]] AddedMasses added_masses(const Modes& modes, std::span<const Index> numbers) const;

private:
    /// Between two wet vertices.
    struct Link {
        Index from;
        Index to;
        float weight;
    };

    /// A face with a wet corner.
    struct WetFace {
        Triangle corners;
        Triangle places;  // among the wet vertices
        Vec3 wet;         // how far each corner's share of the face reaches before it is dry, from 0 to 1
        Vec3 third;       // of its area, along its normal
    };

    using Lanes = std::array<float, batch>;
    void add_face(const Surface& surface, WetFace wet_face, const Mat3& reaches);
    [[nodiscard]] std::vector<Lanes> fluxes(const Modes& modes, std::span<const Index> numbers) const;
    void apply(std::span<const Lanes> in, std::span<Lanes> out) const noexcept;

    // By wet vertex.
    std::vector<float> areas_;
    std::vector<float> diagonal_;

    std::vector<Link> links_;
    std::vector<WetFace> wet_faces_;
    float area_ = 0;
    float least_wavenumber_ = 0;  // 1/m
};

}  // namespace tetrachord::physics::water
