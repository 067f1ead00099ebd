// Scatters probes over the skin: on its corners, along its edges, and over its faces, closer where it curves.
#include <cmath>
#include <map>

#include "formats/field/distance.hpp"
#include "formats/field/probe_tree.hpp"
#include "tools/springgen/collision/stages.hpp"

namespace tetrachord::springgen::collision {
namespace {

constexpr std::size_t most_probes = 3000;
constexpr float widest_turn = 0.5F;  // radians through which a probe may slide; a parabola fits no further

/// How closely the probes follow the skin.
struct Fineness {
    float spacing = 0;    // m
    float radians = 0;    // between the normals of neighbours
    float tolerance = 0;  // m by which the skin may stand out beyond them
};

/// How far a probe's slides reach along a direction.
float furthest_reach(const Probe& probe, Vec3 direction) {
    float reach = dot(probe.point, direction);
    for (int axis = 0; axis < 2; ++axis) {
        const float slope = std::abs(dot(probe.along[axis], direction));
        const float curve = -dot(probe.bend[axis], direction);
        reach += slope < 2 * curve ? slope * slope / (4 * curve) : slope - curve;
    }
    return reach;
}

/// Dart throwing. A place is covered by a probe that is near it, faces the same way, and reaches as far out.
class Darts {
public:
    explicit Darts(const Fineness& fineness) : fineness_(fineness), cosine_(std::cos(fineness.radians)) {}

    [[nodiscard]] bool covers(const Probe& place) const {
        const float needed = dot(place.point, place.normal) - fineness_.tolerance;
        const glm::ivec3 low = cell_of(place.point - fineness_.spacing);
        for (int corner = 0; corner < 8; ++corner) {
            const auto cell =
                cells_.find({low.x + (corner & 1), low.y + (corner >> 1 & 1), low.z + (corner >> 2)});
            if (cell == cells_.end()) continue;
            for (const Probe& probe : cell->second) {
                if (dot(place.normal, probe.normal) > cosine_ &&
                    distance(place.point, probe.point) < fineness_.spacing &&
                    furthest_reach(probe, place.normal) >= needed)
                    return true;
            }
        }
        return false;
    }

    void add(const Probe& probe) {
        const glm::ivec3 home = cell_of(probe.point);
        cells_[{home.x, home.y, home.z}].push_back(probe);
    }

private:
    [[nodiscard]] glm::ivec3 cell_of(Vec3 point) const { return floor(point / (2 * fineness_.spacing)); }

    Fineness fineness_;
    float cosine_;
    std::map<std::array<int, 3>, std::vector<Probe>> cells_;
};

class Scatter {
public:
    Scatter(const FeatureMesh& features, const CurvedMesh& curved, const Fineness& fineness)
        : features_(features), skin_(curved.skin), spacing_(fineness.spacing), radians_(fineness.radians) {
        Darts corner_darts({spacing_ / 4, radians_, fineness.tolerance});
        on_corners(curved.corners, corner_darts);
        Darts edge_darts({spacing_ / 2, radians_ / 2, fineness.tolerance});
        for (Index side = 0; side < features.sides.size(); ++side) {
            const HalfEdge& info = features.sides[side];
            if (info.seam != Seam::smooth && info.convex && info.twin >= side) on_side(side, edge_darts);
        }
        Darts face_darts({0.8F * spacing_, radians_, fineness.tolerance});
        for (Index t = 0; t < skin_.triangles.size() && probes_.size() <= most_probes; ++t)
            on_face(t, face_darts);
        // What stands out furthest is usually a vertex.
        for (Index corner = 0; corner < features.sides.size() && probes_.size() <= most_probes; ++corner) {
            Vec3 weights(0);
            weights[corner % 3] = 1;
            if ((skin_.sharp[corner / 3] >> (3 + corner % 3) & 1) == 0)
                try_face_probe(corner / 3, weights, face_darts);
        }
    }

    [[nodiscard]] const std::vector<Probe>& probes() const { return probes_; }

private:
    void add(const Probe& probe, Darts& darts) {
        darts.add(probe);
        probes_.push_back(probe);
    }

    void on_corners(const std::vector<Index>& corners, Darts& darts) {
        std::vector<DVec3> normals(skin_.vertices.size(), DVec3(0));
        for (Index corner = 0; corner < features_.sides.size(); ++corner) {
            const DVec3& at = features_.position(corner);
            normals[features_.vertex(corner)] +=
                features_.normals[corner / 3] * angle_between(features_.position(next(corner)) - at,
                                                              features_.position(next(next(corner))) - at);
        }

        for (const Index vertex : corners) {
            const Vec3 normal = normals[vertex] / (length(normals[vertex]) + 1e-300);
            if (const Probe probe{skin_.vertices[vertex], normal}; !darts.covers(probe)) add(probe, darts);
        }
    }

    void on_side(Index side, Darts& darts) {
        const Vec3 from = features_.position(next(side));
        const Vec3 edge = Vec3(features_.position(next(next(side)))) - from;
        const Vec3 bulge = skin_.curves[side / 3].bulges[side % 3];
        const DVec3 both = features_.normals[side / 3] + features_.normals[features_.sides[side].twin / 3];
        if (length(both) < 1e-6 || length(edge) == 0) return;
        const Vec3 normal = normalize(both);
        const int count = 1 + static_cast<int>(1.5F * length(edge) / spacing_);
        for (int i = 0; i < count; ++i) {
            const float t = (i + 0.5F) / count;
            Probe probe{from + t * edge + 4 * t * (1 - t) * bulge, normal};
            if (darts.covers(probe)) continue;
            const Vec3 tangent = edge + 4 * (1 - 2 * t) * bulge;
            set_slide(probe, 0, normalize(tangent), bulge * (-8 / dot(tangent, tangent)), side / 3);
            add(probe, darts);
        }
    }

    /// In rows parallel to the longest side, so that a sliver gets few.
    void on_face(Index t, Darts& darts) {
        const auto side_length = [&](Index side) {
            return distance(features_.position(next(side)), features_.position(next(next(side))));
        };
        const Index apex = std::ranges::max({3 * t, 3 * t + 1, 3 * t + 2}, {}, side_length);
        const std::array<Vec3, 3>& normals = skin_.curves[t].normals;
        const auto steps = [&](double span, Index a, Index b) {
            const double turn = distance(normals[a % 3], normals[b % 3]);
            return 1 + static_cast<int>(3 * std::max(span / spacing_, turn / radians_));
        };
        const int rows =
            steps(std::min(side_length(next(apex)), side_length(next(next(apex)))), apex, next(apex));
        const int columns = steps(side_length(apex), next(apex), next(next(apex)));
        for (int row = 0; row < rows; ++row) {
            const float down = (row + 0.67F) / rows;
            const int count = 1 + static_cast<int>(down * (columns - 1));
            for (int column = 0; column < count; ++column) {
                Vec3 weights(0);
                weights[apex % 3] = 1 - down;
                weights[next(apex) % 3] = down * (column + 0.5F) / count;
                weights[next(next(apex)) % 3] = down - weights[next(apex) % 3];
                try_face_probe(t, weights, darts);
            }
        }
    }

    /// The curved triangle's own normal is the more exact on a regular mesh; on a rough one it shows the
    /// facets.
    [[nodiscard]] Vec3 best_normal(Index t, Vec3 weights) const {
        constexpr float agreement = 0.9995F;  // the cosine of 2 degrees
        const auto tangent = [&](Vec3 way) {
            return field::skin_point(skin_, t, weights + way) - field::skin_point(skin_, t, weights - way);
        };
        const Vec3 own = normalize(cross(tangent({-1, 1, 0}), tangent({-1, 0, 1})));
        const Vec3 blended = normalize(field::skin_normal(skin_, t, weights));
        return std::ranges::max({weights.x, weights.y, weights.z}) < 1 && dot(own, blended) > agreement
                   ? own
                   : blended;
    }

    /// Its slides follow the principal curvatures, which come from how the normal changes over the triangle.
    void try_face_probe(Index t, Vec3 weights, Darts& darts) {
        Probe probe{field::skin_point(skin_, t, weights), best_normal(t, weights)};
        if (darts.covers(probe)) return;
        const std::array<Vec3, 3>& normals = skin_.curves[t].normals;
        const DVec3 normal = probe.normal;
        const DVec3 u = features_.position(3 * t + 1) - features_.position(3 * t);
        const DVec3 v = features_.position(3 * t + 2) - features_.position(3 * t);
        const DVec3 x = normalize(u - normal * dot(u, normal));
        const DVec3 y = cross(normal, x);
        const auto flatten = [&](const DVec3& a, const DVec3& b) {
            return glm::dmat2(dot(a, x), dot(a, y), dot(b, x), dot(b, y));
        };
        const glm::dmat2 shape =
            flatten(normals[1] - normals[0], normals[2] - normals[0]) * inverse(flatten(u, v));
        const double twist = (shape[0][1] + shape[1][0]) / 2;
        const double mean = (shape[0][0] + shape[1][1]) / 2;
        const double spread = std::hypot(shape[0][0] - mean, twist);
        if (!std::isfinite(mean + spread)) return;
        // A hollow is never the first to touch: whatever lies in it finds it with its own probes.
        if ((mean + spread) * features_.diagonal < -1 && !probes_.empty()) return;
        const double angle = std::atan2(twist, shape[0][0] - mean) / 2;
        const DVec3 most_curved = std::cos(angle) * x + std::sin(angle) * y;
        set_slide(probe, 0, most_curved, normal * -(mean + spread), t);
        set_slide(probe, 1, cross(normal, most_curved), normal * -(mean - spread), t);
        add(probe, darts);
    }

    /// Gives the probe the longest slide whose ends do not stand out of the skin.
    void set_slide(Probe& probe, int axis, Vec3 direction, Vec3 curvature, Index near) const {
        constexpr int most_tries = 8;
        float reach = spacing_ * widest_turn / std::max(widest_turn, spacing_ * length(curvature));
        for (int tries = 0; tries < most_tries; ++tries, reach *= 0.65F) {
            probe.along[axis] = reach * direction;
            probe.bend[axis] = reach * reach / 2 * curvature;
            const auto stands_out = [&](float sign) {
                const Vec3 end = probe.point + sign * probe.along[axis] + probe.bend[axis];
                return field::skin_distance(skin_, end, near).distance > 0.01F * spacing_;
            };
            if (!stands_out(1) && !stands_out(-1)) return;
        }
    }

    const FeatureMesh& features_;
    const Skin& skin_;
    float spacing_;
    float radians_;
    std::vector<Probe> probes_;
};

}  // namespace

ProbeTree place_probes(const FeatureMesh& features, const CurvedMesh& curved) {
    const auto spacing = static_cast<float>(
        std::clamp(std::sqrt(area(features.mesh) / 400), features.diagonal / 300, features.diagonal / 12));
    for (Fineness fineness{spacing, 0.5F, static_cast<float>(4e-4 * features.diagonal)};;) {
        const Scatter scatter(features, curved, fineness);
        if (scatter.probes().size() <= most_probes)
            return field::make_probe_tree(scatter.probes(), fineness.spacing);
        fineness = {1.2F * fineness.spacing, std::min(1.2F * fineness.radians, 1.2F),
                    1.6F * fineness.tolerance};
    }
}

}  // namespace tetrachord::springgen::collision
