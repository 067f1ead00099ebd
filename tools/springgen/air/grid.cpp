#include "tools/springgen/air/grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "tools/springgen/solver/algebra.hpp"

namespace tetrachord::springgen {
namespace {

/// Keeps the cells' centres off the planes, edges and diagonals that an artist's round numbers make.
constexpr DVec3 odd_offset{0.1372, 0.2918, 0.0743};

struct Crossing {
    Index line;     // the first cell of the line of links
    double along;   // in cells
    double facing;  // the outward normal's component along the line

    auto operator<=>(const Crossing&) const = default;
};

/// Where the lines along one axis meet the triangles, in order along each line.
std::vector<Crossing> crossings_along(int axis, const GridLayout& grid, std::span<const DVec3> points,
                                      std::span<const Triangle> triangles) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    const DVec3 last(grid.size - 1);
    std::vector<Crossing> crossings;
    for (const Triangle& t : triangles) {
        const DVec3 a = points[t[0]];
        const DVec3 b = points[t[1]];
        const DVec3 c = points[t[2]];
        const DVec3 normal = cross(b - a, c - a);
        if (normal[axis] == 0) continue;
        const glm::ivec3 from(clamp(ceil(min(a, min(b, c))), DVec3(0), last + 1.0));
        const glm::ivec3 to(clamp(floor(max(a, max(b, c))), DVec3(-1), last));
        for (int j = from[v]; j <= to[v]; ++j) {
            for (int i = from[u]; i <= to[u]; ++i) {
                const auto share = [&](const DVec3& p, const DVec3& q) {
                    return ((p[u] - i) * (q[v] - j) - (p[v] - j) * (q[u] - i)) / normal[axis];
                };
                const DVec3 weights(share(b, c), share(c, a), share(a, b));
                if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
                crossings.push_back({static_cast<Index>(i * grid.strides()[u] + j * grid.strides()[v]),
                                     dot(weights, DVec3(a[axis], b[axis], c[axis])),
                                     normal[axis] / length(normal)});
            }
        }
    }
    std::ranges::sort(crossings);
    return crossings;
}

/// By the winding number along the lines in x.
void mark_solid(AirGrid& grid, std::span<const Crossing> crossings) {
    const auto next_cell = [&](const Crossing& at) {
        return grid.solid.begin() + at.line +
               static_cast<int>(std::clamp<double>(std::floor(at.along) + 1, 0, grid.size.x));
    };
    int winding = 0;
    for (std::size_t i = 0; i + 1 < crossings.size(); ++i) {
        winding =
            crossings[i].line == crossings[i + 1].line ? winding + (crossings[i].facing < 0 ? 1 : -1) : 0;
        if (winding != 0) std::fill(next_cell(crossings[i]), next_cell(crossings[i + 1]), 1);
    }
}

void link_air(AirGrid& grid, int axis) {
    const Index stride = grid.strides()[axis];
    const Index slab = stride * grid.size[axis];
    for (Index first = 0; first < grid.count(); first += slab) {
        for (Index i = first; i < first + slab - stride; ++i)
            grid.links[i] |= ((grid.solid[i] | grid.solid[i + stride]) ^ 1) << axis;
    }
}

void add_walls(AirGrid& grid, int axis, std::span<const Crossing> crossings) {
    const Index stride = grid.strides()[axis];
    for (std::size_t i = 0; i < crossings.size(); ++i) {
        const auto [line, along, facing] = crossings[i];
        const double link = std::floor(along);
        if (link < 0 || link > grid.size[axis] - 2) continue;
        const auto is_elsewhere = [&, line = line](std::size_t other) {
            return other >= crossings.size() || crossings[other].line != line ||
                   std::floor(crossings[other].along) != link;
        };
        const Index below = line + static_cast<Index>(link) * stride;
        const auto distance = static_cast<float>(along - link);
        const auto cosine = static_cast<float>(std::abs(facing));
        grid.links[below] &= ~(1 << axis);
        if (is_elsewhere(i - 1) && grid.solid[below] == 0)
            grid.walls.push_back({below, axis, 1, distance, cosine});
        if (is_elsewhere(i + 1) && grid.solid[below + stride] == 0)
            grid.walls.push_back({below + stride, axis, -1, 1 - distance, cosine});
    }
}

/// The 27 steps to a neighbour or to nowhere are numbered by their components in base 3, and are bits of a
/// mask.
constexpr int step_count = 27;
constexpr int no_step = 13;
constexpr std::array step_units{1, 3, 9};
constexpr std::uint32_t every_step = (1U << step_count) - 1;

glm::ivec3 step_of(int bit) {
    return glm::ivec3(bit % 3, bit / 3 % 3, bit / 9) - 1;
}

/// Which steps air can take from each cell. A diagonal one needs some path of links.
std::vector<std::uint32_t> open_steps(const AirGrid& grid, int rim) {
    const auto count = static_cast<int>(grid.count());
    std::vector<std::uint32_t> steps(count, 1U << no_step);
    std::vector<std::uint32_t> longer = steps;
    for (int axes = 1; axes <= 3; ++axes, steps = longer) {
        for (int bit = 0; bit < step_count; ++bit) {
            const glm::ivec3 step = step_of(bit);
            if (std::abs(step.x) + std::abs(step.y) + std::abs(step.z) != axes) continue;
            for (int axis = 0; axis < 3; ++axis) {
                if (step[axis] == 0) continue;
                const int offset = step[axis] * grid.strides()[axis];
                const int rest = bit - step[axis] * step_units[axis];
                const std::uint8_t* __restrict link = grid.links.data() + rim + std::min(offset, 0);
                const std::uint32_t* __restrict onward = steps.data() + rim + offset;
                std::uint32_t* __restrict here = longer.data() + rim;
                for (int i = 0; i < count - 2 * rim; ++i)
                    here[i] |= (link[i] >> axis & onward[i] >> rest & 1) << bit;
            }
        }
    }
    return steps;
}

/// A cell has a way out in a direction if it can step to one that has. Each direction takes one sweep.
void measure_enclosure(AirGrid& grid) {
    const glm::ivec3 strides = grid.strides();
    const int rim = strides.x + strides.y + strides.z;
    const std::vector<std::uint32_t> steps = open_steps(grid, rim);
    std::vector<std::uint32_t> ways(grid.count(), every_step);
    const auto sweep_row = [&](int row, int first_bit) {
        const glm::ivec3 at = grid.coordinates(row * strides.y);
        if (at.y == 0 || at.z == 0 || at.y == grid.size.y - 1 || at.z == grid.size.z - 1) return;
        for (int bit = first_bit; bit < first_bit + no_step; ++bit) {
            const glm::ivec3 step = step_of(bit);
            const int offset = step.x + step.y * strides.y + step.z * strides.z;
            const auto carry = [&](int i) { ways[i] &= (ways[i + offset] & steps[i]) | ~(1U << bit); };
            const int first = row * strides.y + 1;
            const int end = first + grid.size.x - 2;
            if (offset == 1) {
                for (int i = end - 1; i >= first; --i) carry(i);
            } else {
                for (int i = first; i < end; ++i) carry(i);
            }
        }
    };
    const int rows = grid.size.y * grid.size.z;
    for (int row = 0; row < rows; ++row) sweep_row(row, 0);
    for (int row = rows - 1; row >= 0; --row) sweep_row(row, no_step + 1);
    for (Index i = 0; i < grid.count(); ++i)
        grid.enclosure[i] =
            grid.solid[i] != 0 || ways[i] == every_step ? 0 : step_count - std::popcount(ways[i]);
}

}  // namespace

GridLayout GridLayout::covering(const DMat3& axes, const DAabb& box, double cell, double most) {
    const auto cells = [&] { return ceil(box.size() / cell) + 5.0; };
    while (cells().x * cells().y * cells().z > most) cell *= 1.03;
    return {axes, box.lower - (2.0 + odd_offset) * cell, cell, glm::ivec3(cells())};
}

AirGrid::AirGrid(const TriangleMesh& boundary, const GridLayout& layout)
    : GridLayout(layout), solid(count()), links(count()), enclosure(count()) {
    std::vector<DVec3> points;
    points.reserve(boundary.vertices.size());
    for (const DVec3& vertex : boundary.vertices) points.push_back(to_grid(vertex));
    for (int axis = 0; axis < 3; ++axis) {
        const std::vector<Crossing> crossings = crossings_along(axis, *this, points, boundary.triangles);
        if (axis == 0) mark_solid(*this, crossings);
        link_air(*this, axis);
        add_walls(*this, axis, crossings);
    }
    measure_enclosure(*this);
}

std::vector<Index> AirGrid::flood(Index seed, int least_enclosure, std::vector<std::uint8_t>& marks) const {
    std::vector<Index> cells{seed};
    marks[seed] = 1;
    for (std::size_t next = 0; next < cells.size(); ++next) {
        for_each_neighbour(cells[next], [&](Index other) {
            if (marks[other] != 0 || enclosure[other] < least_enclosure) return;
            marks[other] = 1;
            cells.push_back(other);
        });
    }
    return cells;
}

DMat3 principal_axes(std::span<const DVec3> points, std::span<const double> weights) {
    DVec3 sum(0);
    double total = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        sum += weights[i] * points[i];
        total += weights[i];
    }
    Matrix spread(3, 3);
    for (std::size_t i = 0; i < points.size(); ++i) {
        const DVec3 arm = points[i] - sum / total;
        for (int entry = 0; entry < 9; ++entry)
            spread.values[entry] += weights[i] * arm[entry % 3] * arm[entry / 3];
    }
    static_cast<void>(diagonalise(spread));
    const DVec3 x(spread(0, 2), spread(1, 2), spread(2, 2));  // the longest, along which cells lie together
    const DVec3 y(spread(0, 1), spread(1, 1), spread(2, 1));
    return {x, y, cross(x, y)};
}

}  // namespace tetrachord::springgen
