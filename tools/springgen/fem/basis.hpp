// The shape functions of a tet, and their integrals. The linear and quadratic ones are Lagrange's. The cubic
// ones are hierarchical: they add bubbles to the quadratic ones, so that tets of both orders fit together.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/math.hpp"

namespace tetrachord::springgen {

enum class Order { linear = 1, quadratic, cubic };

class Basis {
public:
    [[nodiscard]] static const Basis& of(Order order);

    /// Functions are numbered by the corners, then the middles of tet_edges, then each edge's bubble as seen
    /// from its first end and from its second, then the bubbles of tet_faces. Each peaks at 1.
    using Function = std::uint8_t;
    static constexpr Function first_middle = 4;
    static constexpr Function first_edge_bubble = 10;
    static constexpr Function first_face_bubble = 22;

    [[nodiscard]] std::size_t size() const { return factors_.size(); }

    /// The barycentric weights of the point at which each of Lagrange's functions is 1.
    std::vector<glm::dvec4> points;

    /// What two functions share, for each unit of the tet's volume.
    struct Pair {
        double mass = 0;
        /// The stiffness is the sum of factor times the block of the barycentric gradients p and q, at 4 p +
        /// q.
        std::vector<std::pair<int, double>> stiffness;
    };
    std::vector<Pair> pairs;  // at row size() + column

    /// A function's value at a point, and its derivative by each barycentric weight.
    struct Shape {
        double value = 1;
        glm::dvec4 slopes{0};
    };
    [[nodiscard]] Shape shape(std::size_t function, const glm::dvec4& weights) const;

private:
    explicit Basis(Order order);
    void add_functions(Order order);

    /// Each function is a product of linear forms in the barycentric weights.
    std::vector<std::vector<glm::dvec4>> factors_;
};

}  // namespace tetrachord::springgen
