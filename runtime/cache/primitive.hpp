// Spheres, boxes, cylinders and capsules as meshes, so that they are cooked and drawn like any other.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "formats/asset.hpp"

namespace tetrachord {

/// Centred on the origin. Cylinders and capsules stand along y.
struct Primitive {
    enum class Form { sphere, box, cylinder, capsule };
    static constexpr std::array<std::string_view, 4> form_names{"sphere", "box", "cylinder", "capsule"};

    Form form = Form::sphere;
    Vec3 sides{0.1F};  // m, of the box around it
    float wall = 0;    // m; if positive, it is hollow

    /// False for one that is stretched out of round, which only its cooked mesh describes.
    [[nodiscard]] bool regular() const;
    [[nodiscard]] double volume() const;

    /// "box 0.1 x 0.02 x 0.3", with digits enough to tell any two apart.
    [[nodiscard]] std::string description() const;
};

/// A closed surface of well-shaped triangles that holds the primitive's exact volume.
[[nodiscard]] Appearance primitive_surface(const Primitive& primitive);

[[nodiscard]] std::string obj_text(const Appearance& surface);

/// Enough to draw and to weigh, with no cooking: for a body that makes no sound.
[[nodiscard]] Asset silent_asset(const Primitive& primitive, const Material& material);

}  // namespace tetrachord
