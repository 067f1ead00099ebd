// The elastic medium: one substance, or one for each of an asset's parts.
#pragma once

#include <optional>

#include "formats/asset.hpp"
#include "tools/springgen/elasticity.hpp"
#include "tools/springgen/stencil.hpp"

namespace tetrachord::springgen {

struct Substance {
    Elasticity elasticity;
    double density = 0;  // kg/m^3
};

class Medium {
public:
    /// `grain` is a unit vector, or zero. It acts in each material that can have one.
    Medium(const Asset& asset, const DVec3& grain);

    /// In the order of the asset's parts.
    [[nodiscard]] std::span<const Substance> substances() const { return substances_; }

    /// The part at a point, or nearest to it.
    [[nodiscard]] Parts::Number part_at(const DVec3& point) const;

    /// The same, at the middle of each tet.
    [[nodiscard]] std::vector<Parts::Number> parts_of(const TetMesh& mesh) const;

private:
    std::vector<Substance> substances_;
    std::vector<Parts::Number> of_tets_;
    std::optional<TetFinder> finder_;  // of the solid, if it has several parts
};

}  // namespace tetrachord::springgen
