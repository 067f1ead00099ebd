// Elastic contact by Hertz's theory (Johnson, "Contact Mechanics", 1985, chapters 4 and 11).
#pragma once

namespace tetrachord {

/// In 1/m. Two flat faces never meet quite flat, and are taken to be as round as a ball of 0.2 m radius.
inline constexpr double least_contact_curvature = 5;

/// Two surfaces at their point of contact.
struct HertzPair {
    double compliance;  // 1/E*, the sum of both sides' Material::contact_compliance
    double curvature;   // 1/R, the sum of both mean curvatures; positive

    /// How long an impact lasts, in s. `mass` is the pair's reduced mass at the point.
    [[nodiscard]] double contact_seconds(double mass, double speed) const noexcept;

    /// The radius of the patch that a steady load flattens, in m.
    [[nodiscard]] double patch_radius(double load) const noexcept;
};

}  // namespace tetrachord
