#include "runtime/physics/collision/probes.hpp"

#include <cmath>
#include <utility>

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

bool is_candidate(const Probe& probe, const field::Estimate& at, float limit) noexcept {
    return at.found.distance - at.error <= limit &&
           dot(at.found.normal, probe.normal) - at.spread <= facing_away;
}

Prober::Candidate make_candidate(const Probe& probe, const field::Estimate& at) noexcept {
    return {&probe, at.found, at.error, freedoms_of(probe),
            slope_of(probe, at.found.normal) - at.spread <= level_slope};
}

/// Positive if the surface falls on, along `up`, beyond the end of the probe's own piece.
float fall_past_end(const Probe& probe, Vec3 up) noexcept {
    const auto fall = [&](int axis) {
        const Vec3 along = probe.along[axis];
        const float half_curve = dot(probe.bend[axis], up);  // it stops the fall only if positive
        const float excess = std::abs(dot(along, up)) - (half_curve + std::abs(half_curve));
        return excess * std::abs(excess) - square(level_slope) * dot(along, along);
    };
    return std::max(fall(0), fall(1));
}

/// Where that piece is lowest.
Vec3 lowest_point(const Probe& probe, Vec3 up) noexcept {
    Vec3 lowest = probe.point;
    for (int axis = 0; axis < 2; ++axis) {
        const float slope = dot(probe.along[axis], up);
        const float curve = 2 * dot(probe.bend[axis], up);
        // Past its end, the piece is not to be trusted, and the point draws back to the probe without a jump.
        const float wanted = curve > 0 ? std::abs(slope) / curve : 2;
        const float slid = -std::copysign(std::max(1 - std::abs(wanted - 1), 0.0F), slope);
        lowest += slid * (probe.along[axis] + slid * probe.bend[axis]);
    }
    return lowest;
}

/// Whether any other item passes the test. Neighbours in the tree are neighbours in space, so the search
/// works outward.
bool any_near(const auto& items, std::size_t index, auto&& test) noexcept {
    for (std::size_t step = 1; step <= index || index + step < items.size(); ++step) {
        if (step <= index && test(items[index - step])) return true;
        if (index + step < items.size() && test(items[index + step])) return true;
    }
    return false;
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

bool Prober::is_on_flank(std::size_t index, float radius) const noexcept {
    constexpr float same_surface_cosine = 0.7F;
    const Candidate& own = candidates_[index];
    const auto shadows = [&](const Candidate& other) {
        const float fall = own.found.distance - other.found.distance - own.error - other.error;
        if (fall <= 0 || other.freedoms > own.freedoms) return false;
        const Vec3 apart = other.probe->point - own.probe->point;
        return dot(apart, apart) < square(std::min(radius, fall / level_slope)) &&
               dot(own.found.normal, other.found.normal) > same_surface_cosine;
    };
    return !own.level && any_near(candidates_, index, shadows);
}

void Prober::refine(const Placed& other, float limit, float radius) {
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
        Candidate& candidate = candidates_[i];
        if (candidate.error == 0) continue;
        candidate.dropped = is_on_flank(i, radius);
        if (candidate.dropped) continue;
        const field::Estimate exact{other.distance(candidate.probe->point, field::anywhere)};
        candidate = make_candidate(*candidate.probe, exact);
        candidate.dropped = !is_candidate(*candidate.probe, exact, limit);
    }
}

float Prober::gather(const ProbeTree& tree, const Placed& other, float limit) {
    float beyond = field::anywhere;
    walk_tree(
        tree.links,
        [&](Index node) {
            const float bound =
                other.collider->distance_bound(other.to_local(Vec3(tree.balls[node]))) - tree.balls[node].w;
            if (bound > limit) beyond = std::min(beyond, bound);
            return bound <= limit;
        },
        [&](Index item) {
            const Probe& probe = tree.probes[item];
            field::Estimate estimate = other.collider->estimate_distance(other.to_local(probe.point), limit);
            beyond = std::min(beyond, std::max(estimate.found.distance - estimate.error, limit));
            if (estimate.found.distance - estimate.error > limit) return;
            estimate.found.normal = other.axes * estimate.found.normal;
            if (is_candidate(probe, estimate, limit)) candidates_.push_back(make_candidate(probe, estimate));
        });
    return beyond;
}

/// Most probes are turned away, with no branch, since the processor could not predict one.
Prober::Shortlist Prober::shortlist(const ProbeTree& tree, Vec3 up, float ceiling) {
    float beyond = field::anywhere;
    float least = field::anywhere;
    shortlist_.resize(std::max(shortlist_.size(), tree.probes.size()));
    std::size_t count = 0;
    walk_tree(
        tree.links,
        [&](Index node) {
            const float bound = dot(up, Vec3(tree.balls[node])) - tree.balls[node].w;
            if (bound > ceiling) beyond = std::min(beyond, bound);
            return bound <= ceiling;
        },
        [&](Index item) {
            const float height = dot(up, tree.probes[item].point);
            least = std::min(least, height);
            shortlist_[count] = item;
            count += static_cast<std::size_t>(height <= ceiling);
        });
    std::size_t kept = 0;
    for (const Index item : std::span(shortlist_).first(count)) {
        const Probe& probe = tree.probes[item];
        shortlist_[kept] = item;
        // It may hold a minimum of its own, or the lowest point of all.
        const float margin = std::min(fall_past_end(probe, up), dot(up, probe.point) - tree.sag - least);
        kept += static_cast<std::size_t>(margin <= 0);
    }
    return {std::span(shortlist_).first(kept), std::min(beyond, std::max(least, ceiling))};
}

float Prober::collide_with_plane(const Placed& mesh, const Placed& plane, const Tolerances& tolerances,
                                 Feet& feet, std::vector<ManifoldPoint>& points) {
    const ProbeTree& tree = mesh.collider->probes();
    const Vec3 normal = plane.axes[1];
    const Vec3 up = normal * mesh.axes;
    const float level = dot(normal, plane.origin - mesh.origin);
    const float slack = tree.sag;  // by which a piece can lie below its probe
    const auto [near, beyond] = shortlist(tree, up, level + slack + tolerances.window);
    const auto low_of = [&](Index item) {
        const Probe& probe = tree.probes[item];
        const Vec3 point = lowest_point(probe, up);
        return Low{point, dot(up, point) - level, &probe};
    };
    Low lowest{.gap = field::anywhere};
    lows_.clear();
    for (const Index item : near) {
        const Low low = low_of(item);
        if (low.gap < lowest.gap) lowest = low;
        if (low.gap <= tolerances.window && fall_past_end(*low.probe, up) <= 0) lows_.push_back(low);
    }

    float least_kept = field::anywhere;
    const auto keep = [&](const Low& low) {
        points.push_back({mesh.to_shared(low.point), normal, low.gap});
        least_kept = std::min(least_kept, low.gap);
    };
    for (std::size_t i = 0; i < lows_.size(); ++i) {
        if (fits_best(i, up, tree.spacing)) keep(lows_[i]);
    }

    // On a rough scan those may miss the lowest point. It becomes a foot once it is clearly the lowest, and
    // stays one until it has clearly lifted: under one threshold for both, it would sink and be lifted and
    // lost for ever. Other probes must not count, as a rolling body would knock on each.
    constexpr float lifted_slops = 3;  // the points that bear a load lie within a slop of the plane
    const auto stand_on = [&](const Low& low, float ceiling) {
        if (low.gap >= std::min(ceiling, tolerances.window)) return;
        keep(low);
        feet.add(static_cast<Index>(low.probe - tree.probes.data()));
    };
    const Feet before = std::exchange(feet, {});
    for (const Index foot : before.all()) stand_on(low_of(foot), lowest.gap + lifted_slops * tolerances.slop);
    stand_on(lowest, least_kept - tolerances.slop);
    return std::min(lowest.gap, beyond - level - slack);
}

/// Of the probes that find one minimum, the nearest to it fits the surface best.
bool Prober::fits_best(std::size_t index, Vec3 up, float spacing) const noexcept {
    const Low& own = lows_[index];
    const float radius = std::min(1.6F * spacing, 4 * length(own.probe->along[0] + own.probe->along[1]));
    const auto fits_better = [&](const Low& other) {
        const Vec3 apart = other.point - own.point;
        return dot(up, other.probe->point - own.probe->point) < 0 && dot(apart, apart) < square(radius);
    };
    return slope_of(*own.probe, up) <= level_slope || !any_near(lows_, index, fits_better);
}

float Prober::collide(const Placed& a, const Placed& b, float window, std::vector<ManifoldPoint>& points) {
    const ProbeTree& tree = a.collider->probes();
    const Placed other{b.collider, a.to_local(b.origin), transpose(a.axes) * b.axes};
    const float swell = a.collider->kind() == ShapeKind::capsule ? a.collider->rounding() : 0;
    // Between probes, the surface can be nearer by its sag, and by more where the other shape is not flat.
    const float slack = swell + tree.sag / 2 + tree.spacing / (a.collider->kind() == ShapeKind::mesh ? 4 : 2);
    const float limit = window + slack;

    candidates_.clear();
    const float beyond = gather(tree, other, limit);
    const float neighbourhood = 1.6F * tree.spacing;
    refine(other, limit, neighbourhood);

    const bool second_look = !points.empty();
    float least_settled = field::anywhere;
    ManifoldPoint stray{
        .gap = field::anywhere};  // the deepest that found no minimum; it counts if none other is as deep
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
        const Candidate& candidate = candidates_[i];
        if (candidate.dropped || is_on_flank(i, neighbourhood)) continue;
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
