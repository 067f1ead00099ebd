// Where a vertex goes when the faces round it are each moved along their normals.
#pragma once

#include <algorithm>
#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::convert {

class Mitre {
public:
    /// A face that moves by 1, given by its two edges that leave the vertex, in the order of its winding.
    void add_face(const DVec3& u, const DVec3& v) {
        const double sine = length(cross(u, v));
        if (sine <= 1e-9 * length(u) * length(v)) return;
        const DVec3 normal = cross(u, v) / sine;
        const double angle = std::atan2(sine, dot(u, v));
        sum_ += angle * normal;
        add_fence(normal, angle);
    }

    /// A plane that the vertex stays in, which counts as much as a face with this angle at the vertex.
    void add_fence(const DVec3& normal, double angle) {
        spread_ += angle * outerProduct(normal, normal);
        angles_ += angle;
    }

    /// The offset that suits them all as nearly as one can, cut short at `longest`.
    [[nodiscard]] DVec3 offset(double longest) const {
        constexpr double damping = 0.01;  // keeps a gently curved surface's offsets along its normals
        if (length(sum_) == 0) return sum_;
        const DVec3 mean = normalize(sum_);
        const DVec3 best = mean + inverse(spread_ + DMat3(damping * angles_)) * (sum_ - spread_ * mean);
        return best * std::min(1.0, longest / length(best));
    }

private:
    DVec3 sum_{0};
    DMat3 spread_{0};
    double angles_ = 0;
};

}  // namespace tetrachord::convert
