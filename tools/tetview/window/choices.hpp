// What the user has chosen to look at.
#pragma once

#include <array>
#include <string_view>

#include "formats/asset.hpp"

namespace tetrachord::view {

enum class Show { surface, solid, lattice, springs, particles, repairs, mode, radiation };
inline constexpr std::array<std::string_view, 8> show_names{"surface",   "solid",   "lattice", "springs",
                                                            "particles", "repairs", "mode",    "radiation"};

/// A plane across one axis, which hides the side towards the axis's positive end unless it is flipped.
struct Cut {
    bool on = false;
    int axis = 2;
    float share = 0.5F;  // of the way along the bounding box
    bool flipped = false;

    /// Points p with dot(plane, (p, 1)) >= 0 are kept.
    [[nodiscard]] Vec4 plane(const Facts& facts) const;

    bool operator==(const Cut&) const = default;
};

struct Choices {
    Show show = Show::surface;
    std::size_t mode = 0;  // from 0, though it is shown from 1
    Cut cut;
    bool by_quality = true;  // the colour of the tets
    float swing = 1;         // multiplies the size of a mode's motion
    bool z_up = false;       // as CAD programs and Blender have it
    bool panels = true;
    bool picking_parts = false;  // a click then names a part, and the surface is coloured by material

    // Of the folder's list.
    bool warned_only = false;
    std::array<char, 128> filter{};

    /// From --show: a name, or "mode:N" or "radiation:N".
    Status read_show(std::string_view text);

    /// From --cut: "z", "-x" or "y:0.25".
    Status read_cut(std::string_view text);

    /// From the asset's space to the picture's.
    [[nodiscard]] Quat stance() const {
        return z_up ? angleAxis(static_cast<float>(-pi / 2), Vec3(1, 0, 0)) : no_rotation;
    }

    [[nodiscard]] bool shows_mode() const { return show == Show::mode || show == Show::radiation; }
};

/// Why the asset cannot be shown in this way, if it cannot.
Status check_show(const Asset& asset, Show show, std::size_t mode);

}  // namespace tetrachord::view
