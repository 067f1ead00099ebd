// What the real object is made of, where the source's surface cannot say: its wall, and its parts' materials.
#pragma once

#include "formats/material.hpp"
#include "formats/modes.hpp"
#include "formats/shape.hpp"

namespace tetrachord {

/// The solid is a wall under the drawn surface. The envelope is the shape before it was hollowed or thinned,
/// which is what collides and what displaces water.
struct Wall {
    double thickness = 0;        // m
    double envelope_volume = 0;  // m^3
    double envelope_area = 0;    // m^2
    TriangleMesh envelope;       // stripped with the solid

    [[nodiscard]] bool empty() const { return thickness == 0; }
    [[nodiscard]] Fault fault() const;

    static void fields(auto& self, auto& visit) {
        visit(self.thickness, self.envelope_volume, self.envelope_area, self.envelope);
    }
};

/// Several materials in one solid. The asset's own material is then their mixture.
struct Parts {
    using Number = std::uint8_t;
    static constexpr std::size_t most = 64;

    struct Part {
        std::string name;  // the pattern that chose it; empty for the rest of the solid
        Material material;
        double volume = 0;  // m^3

        [[nodiscard]] double mass() const { return volume * material.density; }
        static void fields(auto& self, auto& visit) { visit(self.name, self.material, self.volume); }
    };

    std::vector<Part> list;
    std::vector<Number> of_tets;       // for each tet of the solid, and stripped with it
    std::vector<Number> of_vertices;   // for each vertex of the Surface
    std::vector<float> strain_shares;  // of each mode's strain energy, as [mode list.size() + part]

    /// The heaviest part's material, at the mean density.
    [[nodiscard]] Material mixture() const;

    [[nodiscard]] bool empty() const { return list.empty(); }
    [[nodiscard]] Fault fault(const Solid& solid, const Surface& surface, const Modes& modes) const;

    static void fields(auto& self, auto& visit) {
        visit(self.list, self.of_tets, self.of_vertices, self.strain_shares);
    }
};

struct Asset;

/// Measures the solid, the envelope and the parts into the facts and the material, and moves the meshes and
/// clamps so that the centre of mass is the origin. For an asset with no springgen's results in it.
void weigh(Asset& asset);

/// The material that a cook's flags name: that of the rest of the solid, beside any named parts.
[[nodiscard]] const Material& base_material(const Asset& asset);

/// The material at a vertex of the Surface.
[[nodiscard]] const Material& material_at(const Asset& asset, std::size_t vertex) noexcept;

/// The rate at which the materials alone damp a solved mode, in 1/s: each by its share of the strain energy.
[[nodiscard]] double material_decay_rate(const Asset& asset, std::size_t mode);

}  // namespace tetrachord
