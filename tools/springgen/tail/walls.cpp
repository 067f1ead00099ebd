// Thickness and the distances to edges come from rays within the solid. Curvature is the normal cycle's
// tensor (Cohen-Steiner and Morvan, 2003), from the folds that are no creases.
#include "tools/springgen/tail/walls.hpp"

#include <algorithm>

#include "formats/support/nearest_point.hpp"
#include "tools/geometry/facets.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

constexpr int rim_rays = 12;
constexpr double steepest_rim = 0.5;  // a cosine with the axis; a face nearer to it is the wall's own curve
constexpr double thinner_way = 1.3;   // a chord this many times shorter than the thickness takes its place
constexpr double joint_depth = 3;     // thicknesses; a wall that is this deep at an edge goes round it

/// A stripped asset may have only the Surface, on which the two sides of a thin, curved wall wander and
/// cross.
bool has_only_surface(const Asset& asset) {
    return asset.solid.empty() && (asset.collision.empty() || !asset.wall.empty());
}

TriangleMesh best_boundary(const Asset& asset) {
    if (!asset.solid.empty()) return boundary_mesh(asset.solid.mesh);
    const Skin& skin = asset.collision.skin;
    if (!has_only_surface(asset)) return {{skin.vertices.begin(), skin.vertices.end()}, skin.triangles};
    return {{asset.surface.positions.begin(), asset.surface.positions.end()}, asset.surface.triangles};
}

class WallGauge {
public:
    explicit WallGauge(const Asset& asset)
        : mesh_(best_boundary(asset)),
          tree_(mesh_),
          folds_(geometry::find_folds(mesh_)),
          facets_(geometry::find_facets(mesh_)),
          bends_(facets_.areas.size(), DMat3(0)),
          solids_(connected_parts(mesh_)),
          mean_wall_(2 * asset.facts.volume / asset.facts.area),
          spacing_(even_spacing(asset.facts.area, asset.surface.positions.size())) {
        for (const geometry::Fold& fold : folds_) {
            if (fold.is_crease()) continue;
            const DVec3 edge = along(fold);
            for (const Side side : fold.sides) {
                const Index facet = facets_.of_triangle[side / 3];
                if (facets_.areas[facet] > 0)
                    bends_[facet] +=
                        outerProduct(edge, unit_or_zero(edge)) * (fold.angle / 2 / facets_.areas[facet]);
            }
        }
    }

    /// Its `part` is a vertex of the boundary, until `gather_parts`.
    WallSample measure(const DVec3& point, const DVec3& normal) {
        const auto [face, start] = foothold(point, normal);
        WallSample sample{.axis = outward(face), .thickness = mean_wall_, .part = mesh_.triangles[face][0]};
        if (sample.axis == DVec3(0)) sample.axis = {0, 1, 0};
        const double step = 1e-3 * mean_wall_;
        if (const auto far = exit(start - step * sample.axis, -sample.axis)) {
            sample.thickness = far->distance + step;
            solids_.join(sample.part,
                         mesh_.triangles[far->triangle][0]);  // a cavity's wall joins the outside
            const double depth = std::min(sample.thickness / 2, 2 * mean_wall_);
            DVec3 inside = start - depth * sample.axis;
            const DVec3 to_edge = find_edges(inside, sample);
            if (thinner_way * sample.width < sample.thickness) {
                inside += to_edge - normalize(to_edge) * (sample.width / 2) +
                          std::max(depth - sample.width / 2, 0.0) * sample.axis;
                sample = {.axis = normalize(to_edge), .thickness = sample.width, .part = sample.part};
                find_edges(inside, sample);
            }
        }
        sample.facing = square(dot(sample.axis, outward(face)));
        measure_curvature(point, sample.facing > 0.5 ? outward(face) : sample.axis, sample);
        return sample;
    }

    void gather_parts(Walls& walls) {
        std::vector<Index> numbers(mesh_.vertices.size(), none);
        for (Index vertex = 0; vertex < walls.samples.size(); ++vertex) {
            Index& number = numbers[solids_.find(walls.samples[vertex].part)];
            if (number == none) number = static_cast<Index>(walls.parts.size());
            if (number == walls.parts.size()) walls.parts.emplace_back();
            walls.samples[vertex].part = number;
            walls.parts[number].vertices.push_back(vertex);
        }
        WallPart unsampled;
        const auto part_of = [&](Index face) -> WallPart& {
            const Index number = numbers[solids_.find(mesh_.triangles[face][0])];
            return number == none ? unsampled : walls.parts[number];
        };
        for (Index face = 0; face < mesh_.triangles.size(); ++face) {
            const DVec3 area = vector_area(mesh_.vertices, mesh_.triangles[face]);
            part_of(face).area += length(area);
            part_of(face).volume += dot(area, mesh_.vertices[mesh_.triangles[face][0]]) / 3;
        }
        // The folds of a wall's two sides cancel, and leave half a turn along each free edge, sharp or round.
        for (const geometry::Fold& fold : folds_) {
            WallPart& part = part_of(fold.sides[0] / 3);
            part.rims += fold.angle / pi * length(along(fold));
            if (fold.is_crease() && fold.angle < 0)
                part.joints += 2 * length(along(fold)) * square(std::sin(std::min(-fold.angle, pi / 2)));
        }
    }

private:
    [[nodiscard]] DVec3 along(const geometry::Fold& fold) const {
        const auto [from, to] = ends_of(mesh_.triangles, fold.sides[0]);
        return mesh_.vertices[to] - mesh_.vertices[from];
    }

    [[nodiscard]] DVec3 outward(Index face) const {
        return unit_or_zero(vector_area(mesh_.vertices, mesh_.triangles[face]));
    }

    /// Where a ray leaves the solid; nothing if it did not start inside.
    [[nodiscard]] std::optional<geometry::Hit> exit(const DVec3& from, const DVec3& direction) const {
        const auto hit = tree_.cast(from, direction);
        return hit && dot(outward(hit->triangle), direction) > 0 ? hit : std::nullopt;
    }

    /// Of the triangles that meet at a point, the one that faces most as `normal` does; and a point just
    /// within it.
    [[nodiscard]] std::pair<Index, DVec3> foothold(const DVec3& point, const DVec3& normal) const {
        geometry::Hit best = tree_.nearest(point);
        const double reach = best.distance + 0.05 * mean_wall_;
        tree_.for_each_near({point - reach, point + reach}, [&](Index face) {
            if (dot(outward(face), normal) <= dot(outward(best.triangle), normal)) return;
            const auto corner = [&](int i) { return mesh_.vertices[mesh_.triangles[face][i]]; };
            const DVec3 on = DMat3(corner(0), corner(1), corner(2)) *
                             nearest_weights(point, corner(0), corner(1), corner(2));
            if (distance(on, point) <= reach) best = {face, on};
        });
        const DVec3 inward = centroid(mesh_.vertices, mesh_.triangles[best.triangle]) - best.point;
        return {best.triangle,
                best.point + unit_or_zero(inward) * std::min(length(inward), 0.2 * mean_wall_)};
    }

    /// Fills in the distances to edges, and returns the way to the nearest.
    DVec3 find_edges(const DVec3& from, WallSample& sample) const {
        const DVec3& axis = sample.axis;
        const DVec3 u = normalize(cross(axis, std::abs(axis.x) < 0.7 ? DVec3(1, 0, 0) : DVec3(0, 1, 0)));
        std::vector<DVec3> edges;  // the way to each, square on to it
        for (int ray = 0; ray < rim_rays; ++ray) {
            const double angle = 2 * pi * (ray + 0.1) / rim_rays;
            const auto hit = exit(from, std::cos(angle) * u + std::sin(angle) * cross(axis, u));
            if (!hit || std::abs(dot(outward(hit->triangle), axis)) > steepest_rim) continue;
            const DVec3 normal = outward(hit->triangle);
            const double gap = std::max(dot(hit->point - from, normal), 1e-6 * sample.thickness);
            if (turns_at(hit->point - normal * (sample.thickness / 2), sample)) {
                sample.joint = std::min(sample.joint, std::max(gap - sample.thickness / 2, 0.0));
            } else {
                edges.push_back(gap * normal);
            }
        }
        DVec3 nearest(0);
        for (const DVec3& edge : edges) {
            if (length(edge) < sample.rim) sample.rim = length(nearest = edge);
        }
        for (const DVec3& edge : edges) {
            const double cosine = dot(normalize(edge), normalize(nearest));
            if (cosine < -0.7) sample.width = std::min(sample.width, sample.rim + length(edge));
            if (std::abs(cosine) <= 0.7) sample.end = std::min(sample.end, length(edge));
        }
        return nearest;
    }

    [[nodiscard]] bool turns_at(const DVec3& point, const WallSample& sample) const {
        const auto up = exit(point, sample.axis);
        const auto down = exit(point, -sample.axis);
        return up && down && up->distance + down->distance > joint_depth * sample.thickness;
    }

    /// Over the sample's cell, on the side of the wall that faces `normal`.
    void measure_curvature(const DVec3& point, const DVec3& normal, WallSample& sample) const {
        const double reach = std::max(spacing_ / 2, sample.facing > 0.5 ? 0 : sample.thickness);
        DMat3 sum(0);
        double weights = 0;
        tree_.for_each_near({point - reach, point + reach}, [&](Index face) {
            const double facing = dot(vector_area(mesh_.vertices, mesh_.triangles[face]), normal);
            const double weight = std::clamp(facing, 0.0, square(reach));
            sum += bends_[facets_.of_triangle[face]] * weight;
            weights += weight;
        });
        if (weights == 0) return;
        const DMat3 bend = sum / weights;
        const double size2 = dot(bend[0], bend[0]) + dot(bend[1], bend[1]) + dot(bend[2], bend[2]);
        sample.mean_curvature = std::abs(bend[0][0] + bend[1][1] + bend[2][2]) / 2;
        sample.curvature_spread = std::sqrt(std::max(size2 / 2 - square(sample.mean_curvature), 0.0));
    }

    TriangleMesh mesh_;
    geometry::TriangleTree tree_;
    std::vector<geometry::Fold> folds_;
    geometry::Facets facets_;
    std::vector<DMat3> bends_;  // of each facet
    DisjointSets solids_;       // of the vertices
    double mean_wall_;
    double spacing_;
};

/// Gives each sample the median thickness around it, as a ray that starts in a corner may graze the next
/// face.
void take_median_thicknesses(const Surface& surface, std::vector<WallSample>& samples) {
    std::vector<std::vector<double>> around(samples.size());
    for (Index vertex = 0; vertex < samples.size(); ++vertex) around[vertex] = {samples[vertex].thickness};
    for (const Triangle& t : surface.triangles) {
        for (std::size_t i = 0; i < 3; ++i) around[t[i]].push_back(samples[t[(i + 1) % 3]].thickness);
    }
    for (Index vertex = 0; vertex < samples.size(); ++vertex) {
        std::ranges::sort(around[vertex]);
        samples[vertex].thickness = around[vertex][around[vertex].size() / 2];
    }
}

/// Shares each part's area and volume among its samples.
void share_out(const Surface& surface, Walls& walls) {
    const std::vector<DVec3> points(surface.positions.begin(), surface.positions.end());
    for (const Triangle& t : surface.triangles) {
        for (const Index vertex : t) walls.samples[vertex].area += length(vector_area(points, t));
    }
    for (WallPart& part : walls.parts) {
        double area = std::numeric_limits<float>::min();
        double volume = area;
        for (const Index vertex : part.vertices) {
            area += walls.samples[vertex].area;
            volume += walls.samples[vertex].area * walls.samples[vertex].thickness;
        }
        part.rims = std::max(part.rims, 0.0);
        part.volume = std::abs(part.volume);
        for (const Index vertex : part.vertices) {
            WallSample& sample = walls.samples[vertex];
            sample.volume = sample.area * sample.thickness / volume * part.volume;
            sample.area *= part.area / area;
        }
    }
}

}  // namespace

Walls measure_walls(const Asset& asset) {
    const Surface& surface = asset.surface;
    WallGauge gauge(asset);
    Walls walls;
    for (std::size_t vertex = 0; vertex < surface.positions.size(); ++vertex)
        walls.samples.push_back(gauge.measure(surface.positions[vertex], surface.normals[vertex]));
    gauge.gather_parts(walls);
    take_median_thicknesses(surface, walls.samples);
    const double mean_wall = 2 * asset.facts.volume / asset.facts.area;
    for (WallSample& sample : walls.samples) {
        if (has_only_surface(asset) && sample.thickness < joint_depth * mean_wall)
            sample.thickness = mean_wall;
    }
    share_out(surface, walls);
    return walls;
}

void assume_shell(Walls& walls, const Surface& surface, double thickness, bool sheets) {
    for (std::size_t vertex = 0; vertex < walls.samples.size(); ++vertex) {
        WallSample& sample = walls.samples[vertex];
        sample.thickness = thickness;
        sample.volume = sample.area * thickness / (sheets ? 2 : 1);
        if (sheets) continue;
        sample.axis = normalize(DVec3(surface.normals[vertex]));
        sample.facing = 1;
        sample.width = sample.rim = sample.end = HUGE_VAL;
    }
    for (WallPart& part : walls.parts) {
        if (!sheets) part.rims = 0;
    }
}

}  // namespace tetrachord::springgen
