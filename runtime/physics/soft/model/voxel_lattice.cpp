// A lattice for any mesh, quickly and with no tools. What is inside is found by the winding number along
// columns of samples, counted from both ends so that a hole in the mesh casts no shadow.
#include <algorithm>
#include <cmath>

#include "runtime/physics/soft/model/lattice.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr int samples = 4;            // along each side of a cube
constexpr float least_fill = 0.1F;    // so that no node is next to weightless
constexpr int most_cubes_along = 64;  // bounds the work for a mesh of scattered specks
constexpr double flattest_cube = 0.5;

// Off the middle, so that no column runs along an edge of a regular mesh.
constexpr glm::dvec2 column_offset{0.5013, 0.4979};

/// Four corner tets and one in the middle. Neighbouring cubes are mirrored, so that their faces agree.
constexpr std::array<Tet, Grid::tets_per_cube> cube_tets{
    {{0, 1, 2, 4}, {3, 2, 1, 7}, {5, 1, 4, 7}, {6, 4, 2, 7}, {1, 2, 4, 7}}};

glm::ivec3 corner_offset(int corner) {
    return {corner & 1, corner >> 1 & 1, corner >> 2};
}

double cross2(glm::dvec2 a, glm::dvec2 b) {
    return a.x * b.y - a.y * b.x;
}

/// Calls `cross(x, y, z, sign)` for each column along z that meets the triangle. Units are samples.
void pierce(const std::array<DVec3, 3>& p, glm::ivec2 columns, auto&& cross) {
    const double area = cross2(p[1] - p[0], p[2] - p[0]);
    if (area == 0) return;
    const glm::ivec2 first = max(glm::ivec2(ceil(glm::dvec2(min(p[0], min(p[1], p[2]))) - column_offset)), 0);
    const glm::ivec2 last = min(glm::ivec2(max(p[0], max(p[1], p[2]))), columns - 1);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const DVec3 at(glm::dvec2(x, y) + column_offset, 0);
            const double u = cross2(p[1] - at, p[2] - at) / area;
            const double v = cross2(p[2] - at, p[0] - at) / area;
            if (u < 0 || v < 0 || u + v > 1) continue;
            cross(x, y, u * p[0].z + v * p[1].z + (1 - u - v) * p[2].z, area > 0 ? -1 : 1);
        }
    }
}

}  // namespace

Embedded embed_in(const TetMesh& mesh, const Tet& tet, DVec3 point) {
    const std::array<DVec3, 4> p = mesh.corners(tet);
    const DVec3 w = inverse(DMat3(p[1] - p[0], p[2] - p[0], p[3] - p[0])) * (point - p[0]);
    return {tet, Vec4(1 - w.x - w.y - w.z, w)};
}

void Grid::lay_out(const SurfaceView& surface, double side) {
    DVec3 upper = lower_ = surface.positions[0];
    for (const Vec3 position : surface.positions) {
        lower_ = min(lower_, DVec3(position));
        upper = max(upper, DVec3(position));
    }
    const DVec3 size = max(upper - lower_, flattest_cube * side);
    lower_ = (lower_ + upper - size) / 2.0;
    counts_ = clamp(glm::ivec3(round(size / side)), 1, most_cubes_along);
    side_ = size / DVec3(counts_);
}

glm::ivec3 Grid::place_of(DVec3 point) const {
    return clamp(glm::ivec3((point - lower_) / side_), glm::ivec3(0), counts_ - 1);
}

std::vector<float> Grid::fills(const SurfaceView& surface) const {
    const glm::ivec3 fine = counts_ * samples;
    const auto column = [&](int x, int y) { return (std::size_t{1} * y * fine.x + x) * (fine.z + 1); };
    std::vector<std::int16_t> crossings(column(0, fine.y));
    std::vector<float> touched(slot(counts_ - 1) + 1);
    for (const Triangle& triangle : surface.triangles) {
        std::array<DVec3, 3> p{};
        for (int i = 0; i < 3; ++i)
            p[i] = (DVec3(surface.positions[triangle[i]]) - lower_) / side_ * (1.0 * samples);
        pierce(p, fine, [&](int x, int y, double z, int sign) {
            crossings[column(x, y) + std::clamp<long>(std::lround(z), 0, fine.z)] += sign;
        });
        const int steps = 1 + static_cast<int>(std::max(distance(p[0], p[1]), distance(p[0], p[2])) / 2);
        for (int i = 0; i <= steps; ++i) {
            for (int j = 0; i + j <= steps; ++j) {
                const DVec3 at =
                    p[0] + ((p[1] - p[0]) * (1.0 * i) + (p[2] - p[0]) * (1.0 * j)) / (1.0 * steps);
                touched[slot(place_of(lower_ + at * side_ / (1.0 * samples)))] = least_fill;
            }
        }
    }
    for (const Vec3 position : surface.positions) touched[slot(place_of(position))] = least_fill;

    std::vector<float> inside(touched.size());
    for (int y = 0; y < fine.y; ++y) {
        for (int x = 0; x < fine.x; ++x) {
            const std::span line(&crossings[column(x, y)], fine.z + 1);
            int total = 0;
            for (const int sign : line) total += sign;
            for (int z = 0, below = 0; z < fine.z; ++z) {
                below += line[z];
                if (below != 0 && below != total) inside[slot(glm::ivec3(x, y, z) / samples)] += 1;
            }
        }
    }
    for (std::size_t i = 0; i < inside.size(); ++i)
        inside[i] = std::max(touched[i], inside[i] / (samples * samples * samples));
    return inside;
}

void Grid::add_cube(glm::ivec3 place, float fill, std::vector<Index>& numbers) {
    Cube cube{.volume = static_cast<float>(fill * side_.x * side_.y * side_.z)};
    for (int corner = 0; corner < 8; ++corner) {
        const glm::ivec3 at = place + corner_offset(corner);
        Index& number = numbers[(std::size_t{1} * at.z * (counts_.y + 1) + at.y) * (counts_.x + 1) + at.x];
        if (number == no_index) {
            number = mesh.nodes.size();
            mesh.nodes.push_back(lower_ + DVec3(at) * side_);
        }
        cube.nodes[corner] = number;
    }
    const Index mirror = (place.x + place.y + place.z) % 2;
    for (Tet tet : cube_tets) {
        for (Index& corner : tet) corner = cube.nodes[corner ^ mirror];
        if (signed_volume(mesh.corners(tet)) < 0) std::swap(tet[0], tet[1]);
        mesh.tets.push_back(tet);
        solid_volumes.push_back(fill * signed_volume(mesh.corners(tet)));
    }
    cube_at_[slot(place)] = cubes.size();
    cubes.push_back(cube);
}

Grid::Grid(const SurfaceView& surface, int wanted) {
    float longest = 0;
    for (const Vec3 position : surface.positions)
        longest = std::max(longest, distance(position, surface.positions[0]));

    // The finest grid that has no more cubes than were wanted.
    double side = 2 * longest;
    lay_out(surface, side);
    std::vector<float> filled = fills(surface);
    for (constexpr double refinement = 0.88; side * most_cubes_along > 2 * longest; side *= refinement) {
        lay_out(surface, side * refinement);
        std::vector<float> finer = fills(surface);
        if (std::ranges::count_if(finer, [](float fill) { return fill > 0; }) > wanted) break;
        filled = std::move(finer);
    }
    lay_out(surface, side);

    cube_at_.assign(filled.size(), no_index);
    std::vector<Index> numbers(std::size_t{1} * (counts_.x + 1) * (counts_.y + 1) * (counts_.z + 1),
                               no_index);
    for (int z = 0; z < counts_.z; ++z) {
        for (int y = 0; y < counts_.y; ++y) {
            for (int x = 0; x < counts_.x; ++x) {
                if (const float fill = filled[slot({x, y, z})]; fill > 0) add_cube({x, y, z}, fill, numbers);
            }
        }
    }
}

Embedded Grid::embed(Vec3 point) const {
    const std::size_t first = cube_at_[slot(place_of(point))] * tets_per_cube;
    Embedded best{.weights = Vec4(-1e30F)};
    for (std::size_t tet = first; tet < first + tets_per_cube; ++tet) {
        const Embedded trial = embed_in(mesh, mesh.tets[tet], point);
        if (depth(trial) > depth(best)) best = trial;
    }
    return best;
}

}  // namespace tetrachord::physics::soft
