#include "runtime/physics/collision/probes.hpp"

#include <cmath>

#include "formats/field/distance.hpp"
#include "formats/support/tree.hpp"

namespace tetrachord::physics {
namespace {

constexpr float level_slope = 0.015F;
constexpr float settled_slope = 0.15F;
constexpr float sure_slope = 0.002F;
constexpr float facing_away = 0.1F;  // a cosine; past it, another probe is nearer

/// The steepest descent that the probe's slides offer.
float slope_of(const Probe& probe, Vec3 normal, Vec2 slid = Vec2(0)) noexcept {
    float squared = 0;
    for (int axis = 0; axis < 2; ++axis) {
        const Vec3 tangent = probe.along[axis] + 2 * slid[axis] * probe.bend[axis];
        squared += square(dot(tangent, normal)) / (dot(tangent, tangent) + 1e-30F);
    }
    return std::sqrt(squared);
}

int freedoms_of(const Probe& probe) noexcept {
    return static_cast<int>(probe.along[0] != Vec3(0)) + static_cast<int>(probe.along[1] != Vec3(0));
}

/// Whether a probe's own piece of surface has a point nearest to a plane, or only lies on the flank of
/// another's.
bool has_minimum(const Probe& probe, Vec3 normal) noexcept {
    for (int axis = 0; axis < 2; ++axis) {
        const float excess =
            std::abs(dot(probe.along[axis], normal)) - std::max(2 * dot(probe.bend[axis], normal), 0.0F);
        if (excess > 0 && square(excess) > square(level_slope) * dot(probe.along[axis], probe.along[axis]))
            return false;
    }
    return true;
}

/// A probe on its way to the nearest point.
struct Slider {
    static constexpr float reach = 1;

    const Probe& probe;
    const Placed& field;
    Distance found;
    Vec3 point = probe.point;
    Vec2 slid{0};

    /// Where the slide would end if the other shape were flat.
    [[nodiscard]] float flat_minimum(int axis) const noexcept {
        const float slope = dot(probe.along[axis], found.normal);
        const float curve = 2 * dot(probe.bend[axis], found.normal);
        return curve * reach > std::abs(slope) ? -slope / curve : -std::copysign(reach, slope);
    }

    [[nodiscard]] Vec3 moved(int axis, float s) const noexcept {
        return point + (s - slid[axis]) * (probe.along[axis] + (s + slid[axis]) * probe.bend[axis]);
    }

    /// For a probe that is all but there: no look at the field is needed.
    void settle(int axis) noexcept {
        const float s = flat_minimum(axis);
        if (std::abs(s) >= reach) return;
        found.distance += dot(moved(axis, s) - point, found.normal);
        point = moved(axis, s);
        slid[axis] = s;
    }

    /// Whether it has found a minimum of its own, and is not on the flank of a neighbour's.
    [[nodiscard]] bool is_settled() const noexcept {
        const bool at_end = std::max(std::abs(slid.x), std::abs(slid.y)) >= reach;
        return slope_of(probe, found.normal, slid) < (at_end ? level_slope / 4 : settled_slope);
    }

    /// Brackets the place where the slope changes sign, and closes in on it.
    void search(int axis) noexcept {
        constexpr int most_looks = 3;
        struct End {
            float s;
            Distance found;
            float slope;
        };
        const auto end_at = [&](float s, const Distance& there) {
            return End{s, there, dot(probe.along[axis] + 2 * s * probe.bend[axis], there.normal)};
        };
        const auto look = [&](float s) { return end_at(s, field.distance(moved(axis, s), field::anywhere)); };
        const float flat = level_slope * length(probe.along[axis]);
        End near = end_at(0, found);
        // A level probe on a straight line stays, so that a line of contact keeps both its ends.

        if (std::abs(near.slope) <= flat) return settle(axis);

        End far = look(flat_minimum(axis));
        End best = far.found.distance < near.found.distance ? far : near;
        for (int looks = 0; looks < most_looks && near.slope * far.slope < 0 && std::abs(best.slope) > flat;
             ++looks) {
            // The secant suits a smooth minimum, and the crossing of the tangents a sharp one.
            const float secant = near.slope / (near.slope - far.slope);
            const float crossing =
                ((far.found.distance - near.found.distance) / (far.s - near.s) - far.slope) /
                (near.slope - far.slope);
            const float share =
                std::abs(crossing - 0.5F) < 0.05F ? secant : std::clamp(crossing, 0.02F, 0.98F);
            const End middle = look(std::lerp(near.s, far.s, share));
            (middle.slope * near.slope > 0 ? near : far) = middle;
            if (middle.found.distance < best.found.distance) best = middle;
        }
        if (near.slope * far.slope < 0 && std::abs(best.slope) > flat) {  // edge across edge: square to both
            const Vec3 blend =
                mix(near.found.normal, far.found.normal, near.slope / (near.slope - far.slope));
            best.found.normal = unit_or(blend, best.found.normal);
        }
        point = moved(axis, best.s);
        slid[axis] = best.s;
        found = best.found;
        if (std::abs(best.slope) <= flat) settle(axis);
    }
};

}  // namespace

bool Prober::has_deeper_neighbour(std::size_t index, float radius) const noexcept {
    constexpr float same_surface_cosine = 0.7F;
    const Candidate& own = candidates_[index];
    const auto shadows = [&](const Candidate& other) {
        const float fall = own.found.distance - other.found.distance;
        if (fall <= 0 || other.freedoms > own.freedoms) return false;
        const Vec3 apart = other.probe->point - own.probe->point;
        return dot(apart, apart) < square(std::min(radius, fall / level_slope)) &&
               dot(own.found.normal, other.found.normal) > same_surface_cosine;
    };
    // Neighbours in the tree are neighbours in space, so the search works outward.
    for (std::size_t step = 1; step <= index || index + step < candidates_.size(); ++step) {
        if (step <= index && shadows(candidates_[index - step])) return true;
        if (index + step < candidates_.size() && shadows(candidates_[index + step])) return true;
    }
    return false;
}

void Prober::add_candidate(const Probe& probe, const Distance& found) {
    candidates_.push_back({&probe, found, freedoms_of(probe), slope_of(probe, found.normal) <= level_slope});
}

float Prober::gather(const ProbeTree& tree, const Placed& other, float limit) {
    float beyond = field::anywhere;
    walk_tree(
        tree.links,
        [&](Index node) {
            const float bound =
                other.collider->distance_bound(other.to_local(tree.balls[node])) - tree.balls[node].w;
            if (bound > limit) beyond = std::min(beyond, bound);
            return bound <= limit;
        },
        [&](Index item) {
            const Probe& probe = tree.probes[item];
            const Distance found = other.distance(probe.point, limit);
            beyond = std::min(beyond, std::max(found.distance, limit));
            if (found.distance <= limit && dot(found.normal, probe.normal) <= facing_away)
                add_candidate(probe, found);
        });
    return beyond;
}

float Prober::gather_on_plane(const ProbeTree& tree, const Placed& plane, float limit) {
    const Vec3 normal = plane.axes[1];
    const float level = dot(normal, plane.origin);
    float beyond = field::anywhere;
    float least = field::anywhere;
    const Probe* deepest = nullptr;  // it counts even on a flank
    walk_tree(
        tree.links,
        [&](Index node) {
            const float bound = dot(normal, Vec3(tree.balls[node])) - level - tree.balls[node].w;
            if (bound > limit) beyond = std::min(beyond, bound);
            return bound <= limit;
        },
        [&](Index item) {
            const Probe& probe = tree.probes[item];
            const float height = dot(normal, probe.point) - level;
            beyond = std::min(beyond, std::max(height, limit));
            if (height > limit || dot(normal, probe.normal) > facing_away) return;
            const bool counts = has_minimum(probe, normal);
            if (counts) add_candidate(probe, {height, normal});
            if (height >= least) return;
            least = height;
            deepest = counts ? nullptr : &probe;
        });
    if (deepest != nullptr) add_candidate(*deepest, {least, normal});
    return beyond;
}

float Prober::collide(const Placed& a, const Placed& b, float window, std::vector<ManifoldPoint>& points) {
    const ProbeTree& tree = a.collider->probes();
    const Placed other{b.collider, a.to_local(b.origin), transpose(a.axes) * b.axes};
    const float swell = a.collider->kind() == ShapeKind::capsule ? a.collider->rounding() : 0;
    // Between probes, the surface can be nearer to a plane by its sag, and to anything else by more.
    const float slack = swell + tree.sag / 2 +
                        (b.collider->kind() == ShapeKind::plane
                             ? 0
                             : tree.spacing / (a.collider->kind() == ShapeKind::mesh ? 4 : 2));
    const float limit = window + slack;

    candidates_.clear();
    const float beyond = b.collider->kind() == ShapeKind::plane ? gather_on_plane(tree, other, limit)
                                                                : gather(tree, other, limit);

    const bool second_look = !points.empty();
    float least_settled = field::anywhere;
    ManifoldPoint stray{
        .gap = field::anywhere};  // the deepest that found no minimum; it counts if none other is as deep
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
        const Candidate& candidate = candidates_[i];
        if (!candidate.level && has_deeper_neighbour(i, 1.6F * tree.spacing)) continue;
        Slider slider{*candidate.probe, other, candidate.found};
        for (int axis = 0; axis < candidate.freedoms; ++axis) slider.search(axis);
        const Vec3 normal = slider.found.normal;
        const float gap = slider.found.distance - swell;
        // A probe that is level with a side of the other shape, as on a flush stack, does not press on it.
        const bool presses =
            swell > 0 || dot(normal, candidate.probe->normal) < (candidate.freedoms == 2 ? -0.5F : -0.1F);
        if (gap > window || !presses) continue;
        if (second_look && candidate.freedoms == 2 &&
            slope_of(*candidate.probe, normal, slider.slid) > sure_slope)
            continue;
        const ManifoldPoint point{a.to_shared(slider.point - swell * normal), a.axes * normal, gap};
        if (slider.is_settled()) {
            points.push_back(point);
            least_settled = std::min(least_settled, gap);
        } else if (gap < stray.gap) {
            stray = point;
        }
    }
    if (stray.gap < least_settled - 0.01F * tree.spacing) points.push_back(stray);
    return std::min({beyond - slack, least_settled, stray.gap});
}

float collide_sphere(const Placed& sphere, const Placed& b, float window,
                     std::vector<ManifoldPoint>& points) {
    constexpr float distinct_cosine = 0.95F;
    const float radius = sphere.collider->radius();
    const Distance first = b.distance(sphere.origin, radius + window);
    if (first.distance > radius + window) return first.distance - radius;
    const std::size_t start = points.size();
    points.push_back({sphere.origin - radius * first.normal, first.normal, first.distance - radius});
    if (b.collider->kind() != ShapeKind::mesh || first.distance < 0) return first.distance - radius;

    // A step away from the faces already found brings the next one nearest.
    Vec3 away = first.normal;
    for (int more = 0; more < 2; ++more) {
        const Vec3 step = unit_or(away, Vec3(0)) * (0.25F * radius + window);
        const Distance next = b.distance(sphere.origin + step, field::anywhere);
        const float gap = next.distance - dot(step, next.normal) - radius;
        const bool known = std::any_of(points.begin() + start, points.end(), [&](const ManifoldPoint& point) {
            return dot(point.normal, next.normal) > distinct_cosine;
        });
        if (known || gap > window) break;
        points.push_back(
            {sphere.origin - radius * next.normal, next.normal, std::max(gap, first.distance - radius)});
        away += next.normal;
    }
    return first.distance - radius;
}

}  // namespace tetrachord::physics
