// Lagrange's shape functions on a tet, and their integrals.
#pragma once

#include <vector>

#include "formats/math.hpp"

namespace tetrachord::springgen {

enum class Order { linear = 1, quadratic, cubic };

class Lagrange {
public:
    [[nodiscard]] static const Lagrange& of(Order order);

    /// The barycentric weights of each node, times the order: the corners, then those along each of tet_edges
    /// from its first end, then the middle of each of tet_faces.
    std::vector<glm::ivec4> nodes;

    /// What two nodes share, for each unit of the tet's volume.
    struct Pair {
        double mass = 0;
        /// The stiffness is the sum of factor times the block of the barycentric gradients p and q, at 4 p +
        /// q.
        std::vector<std::pair<int, double>> stiffness;
    };
    std::vector<Pair> pairs;  // at row nodes.size() + column

    /// A node's shape function at a point, and its derivative by each barycentric weight.
    struct Shape {
        double value = 1;
        glm::dvec4 slopes{1};
    };
    [[nodiscard]] Shape shape(std::size_t node, const glm::dvec4& weights) const;

private:
    explicit Lagrange(int order);

    int order_;
};

}  // namespace tetrachord::springgen
