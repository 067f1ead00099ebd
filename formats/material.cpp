#include "formats/material.hpp"

namespace tetrachord {

Fault Material::fault() const {
    if (density <= 0 || young <= 0) return "a density or stiffness is not positive";
    if (poisson <= -1 || poisson >= 0.5) return "Poisson's ratio is outside -1 to 0.5";
    if (cross_young_ratio < 0 || shear_ratio < 0) return "a modulus across the grain is negative";
    if (loss < 0 || alpha < 0 || beta < 0) return "the damping is negative";
    if (friction < 0 || rolling_resistance < 0 || roughness < 0) return "a surface property is negative";
    if (restitution < 0 || restitution > 1) return "the restitution is outside 0 to 1";
    if (contact_loss && !(*contact_loss >= 0 && *contact_loss <= 1))
        return "the contact loss is outside 0 to 1";
    return nullptr;
}

}  // namespace tetrachord
