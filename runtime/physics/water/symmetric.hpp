// A symmetric tensor, laid out as the sums over neighbours read it.
#pragma once

#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::physics::water {

struct Symmetric {
    Vec4 normal{0};  // xx, yy, zz, 0
    Vec4 shear{0};   // yz, zx, xy, 0

    /// Adds `amount` times the outer product of `axis` with itself.
    void add_along(Vec3 axis, float amount) noexcept {
        normal += Vec4(axis * axis, 0) * amount;
        shear += Vec4(axis.y * axis.z, axis.z * axis.x, axis.x * axis.y, 0) * amount;
    }

    [[nodiscard]] Vec3 operator*(Vec3 v) const noexcept {
        return {normal.x * v.x + shear.z * v.y + shear.y * v.z,
                normal.y * v.y + shear.z * v.x + shear.x * v.z,
                normal.z * v.z + shear.y * v.x + shear.x * v.y};
    }
    [[nodiscard]] Symmetric operator*(float factor) const noexcept {
        return {normal * factor, shear * factor};
    }

    [[nodiscard]] float trace() const noexcept { return normal.x + normal.y + normal.z; }
    [[nodiscard]] Symmetric deviator() const noexcept { return {Vec4(Vec3(normal) - trace() / 3, 0), shear}; }

    /// Frobenius's.
    [[nodiscard]] float norm() const noexcept {
        return std::sqrt(dot(normal, normal) + 2 * dot(shear, shear));
    }
};

/// Positive in compression, as a pressure is.
using Stress = Symmetric;

}  // namespace tetrachord::physics::water
