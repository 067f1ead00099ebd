#include "tools/tetconvert/mesh/grid.hpp"

#include <algorithm>

#include "tools/geometry/topology.hpp"
#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::convert {
namespace {

constexpr double max_cubes_across = 160;
constexpr double flattest_cube = 0.5;  // cubes are squashed to fit the body, but no more than this

class CubeGrid {
public:
    CubeGrid(const DAabb& box, double side) {
        const double longest = std::max({box.size().x, box.size().y, box.size().z});
        side = std::clamp(side, longest / max_cubes_across, longest);
        counts_ = max(glm::ivec3(ceil(box.size() / side - 1e-9)), 1);
        step_ = max(box.size() / DVec3(counts_), flattest_cube * side);
        lower_ = (box.lower + box.upper - step_ * DVec3(counts_)) / 2.0;
        filled_.resize(number(counts_) + 1);
    }

    /// Halves the triangle until each piece is small, and fills the cubes that a piece's box meets.
    void fill_along(std::array<DVec3, 3> p) {
        for (int turn = 0;
             turn < 2 && distance(p[0], p[1]) < std::max(distance(p[1], p[2]), distance(p[2], p[0]));
             ++turn) {
            std::ranges::rotate(p, p.begin() + 1);
        }
        if (length((p[1] - p[0]) / step_) > 0.5) {
            const DVec3 middle = (p[0] + p[1]) / 2.0;
            fill_along({p[0], middle, p[2]});
            fill_along({middle, p[1], p[2]});
            return;
        }
        for_each_cube(cube_at(min(min(p[0], p[1]), p[2])), cube_at(max(max(p[0], p[1]), p[2])),
                      [&](const glm::ivec3& cube) { filled_[number(cube)] = true; });
    }

    TetMesh mesh(const std::function<bool(const DVec3&)>& inside) {
        TetMesh result;
        for_each_cube(glm::ivec3(0), counts_, [&](const glm::ivec3& corner) {
            result.nodes.push_back(lower_ + step_ * DVec3(corner));
        });
        for_each_cube(glm::ivec3(0), counts_ - 1, [&](const glm::ivec3& cube) {
            if (filled_[number(cube)] || inside(lower_ + step_ * (DVec3(cube) + 0.5))) add_cube(cube, result);
        });
        result.nodes = keep_used(result.nodes, result.tets);
        return without_hinges(result);
    }

private:
    static void for_each_cube(const glm::ivec3& first, const glm::ivec3& last, auto&& visit) {
        for (int z = first.z; z <= last.z; ++z) {
            for (int y = first.y; y <= last.y; ++y) {
                for (int x = first.x; x <= last.x; ++x) visit(glm::ivec3(x, y, z));
            }
        }
    }

    [[nodiscard]] glm::ivec3 cube_at(const DVec3& point) const {
        return clamp(glm::ivec3((point - lower_) / step_), glm::ivec3(0), counts_ - 1);
    }

    /// Of a cube, and of the node at its lowest corner.
    [[nodiscard]] Index number(const glm::ivec3& at) const {
        return (at.z * (counts_.y + 1) + at.y) * (counts_.x + 1) + at.x;
    }

    /// Six tets around the long diagonal, whose faces match those of every neighbour.
    void add_cube(const glm::ivec3& cube, TetMesh& mesh) const {
        constexpr std::array<int, tets_per_cube + 1> belt{1, 3, 2, 6, 4, 5, 1};
        const auto corner = [&](int bits) {
            return number(cube + glm::ivec3(bits & 1, bits >> 1 & 1, bits >> 2));
        };
        for (std::size_t i = 0; i < tets_per_cube; ++i)
            mesh.tets.push_back({corner(0), corner(belt[i]), corner(belt[i + 1]), corner(7)});
    }

    glm::ivec3 counts_;
    DVec3 step_;
    DVec3 lower_;
    std::vector<bool> filled_;
};

}  // namespace

TetMesh cover_with_cubes(const TriangleMesh& surface, const std::function<bool(const DVec3&)>& inside,
                         double side) {
    const DAabb box = DAabb::around(surface.vertices);
    CubeGrid grid(box, side);
    for (const auto& [a, b, c] : surface.triangles)
        grid.fill_along({surface.vertices[a], surface.vertices[b], surface.vertices[c]});
    return grid.mesh(inside);
}

}  // namespace tetrachord::convert
