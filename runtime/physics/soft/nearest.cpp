#include "runtime/physics/soft/nearest.hpp"

#include <algorithm>
#include <cmath>

#include "formats/support/nearest_point.hpp"
#include "runtime/physics/soft/model/lattice.hpp"

namespace tetrachord::physics::soft {
namespace {

// In spacings of the shell.
constexpr float neighbourhood = 1.9F;  // points that rest so close do not collide, unless across a slot
constexpr float face_reach = 0.8F;     // no place on a face is farther from its nearest corner

constexpr float behind = 0.25F;  // a point that touches a face lies no farther behind its corners
constexpr float slot_cosine = 0.7F;

void try_face(const SoftBody& body, Index face, Vec3 point, Nearest& best) {
    const Triangle& corners = body.model->shell.faces[face];
    const ShellPlace place{corners, nearest_weights(point, body.points[corners[0]], body.points[corners[1]],
                                                    body.points[corners[2]])};
    const Vec3 found = blend(place, body.points);
    if (const float squared = dot(found - point, found - point); squared < best.squared)
        best = {place, face, found, squared};
}

bool are_distant(const Shell& shell, Index a, Index b) {
    const Vec3 offset = shell.rest_points[b] - shell.rest_points[a];
    const float squared = dot(offset, offset);
    if (squared > square(neighbourhood * shell.spacing)) return true;
    Vec2 fronts(dot(offset, shell.rest_normals[a]), -dot(offset, shell.rest_normals[b]));
    if (shell.radius > 0) fronts = abs(fronts);
    const float least = std::min(fronts.x, fronts.y);
    return least > 0 && square(least) > square(slot_cosine) * squared;
}

/// The face's unit normal, if the nearest place lies within it or the point all but touches it.
std::optional<Vec3> flat_normal(const SoftBody& body, const Nearest& nearest) {
    const auto [a, b, c] = nearest.place.points;
    const Vec3 flat = cross(body.points[b] - body.points[a], body.points[c] - body.points[a]);
    const Vec3 w = nearest.place.weights;
    const float spacing = body.model->shell.spacing;
    const bool on_face = std::min({w.x, w.y, w.z}) > 0 || nearest.squared < square(1e-3F * spacing);
    if (on_face && dot(flat, flat) > 1e-8F * square(square(spacing))) return normalize(flat);
    return std::nullopt;
}

}  // namespace

Nearest nearest_on_shell(const SoftBody& body, Vec3 point) {
    const auto squared = [&](Index i) { return dot(body.points[i] - point, body.points[i] - point); };
    std::pair closest(std::numeric_limits<float>::max(), Index{0});
    for (Index i = 0; i < body.points.size(); ++i) closest = std::min(closest, {squared(i), i});
    Nearest best;
    const Shell& shell = body.model->shell;
    for (const Index face : shell.fan(closest.second)) try_face(body, face, point, best);
    // Any nearer face is tried once, from its own nearest corner.
    const float reach = std::min(closest.first, best.squared) + square(shell.spacing);
    for (Index i = 0; i < body.points.size(); ++i) {
        const float own = squared(i);
        if (own > reach || i == closest.second) continue;
        for (const Index face : shell.fan(i)) {
            if (std::ranges::none_of(shell.faces[face], [&](Index corner) { return squared(corner) < own; }))
                try_face(body, face, point, best);
        }
    }
    return best;
}

Nearest walk(const SoftBody& body, Index face, Vec3 point) {
    Nearest best;
    try_face(body, face, point, best);
    for (Index last = no_face; best.face != last;) {
        last = best.face;
        const Vec3 w = best.place.weights;
        if (std::min({w.x, w.y, w.z}) > 0) break;
        const Index corner = best.place.points[w.x >= w.y && w.x >= w.z ? 0 : (w.y >= w.z ? 1 : 2)];
        for (const Index next : body.model->shell.fan(corner)) try_face(body, next, point, best);
    }
    return best;
}

bool is_distant(const Shell& shell, Index point, const Triangle& face) {
    return std::ranges::count(face, point) == 0 &&
           std::ranges::any_of(face, [&](Index corner) { return are_distant(shell, point, corner); });
}

Nearest nearest_distant(SoftBody& body, Index point, float within) {
    const Shell& shell = body.model->shell;
    const Vec3 at = body.points[point];
    const float reach = face_reach * shell.spacing;
    const float near = square(within + reach);
    float least = square(2 * body.ball.w + within + reach);
    // A solid's surface can meet only what faces it. All else nearby is its own wall, from within.
    const std::vector<Vec3>* normals = body.model->sheet.empty() ? &normals_of(body) : nullptr;
    const auto faces_it = [&](Index i) {
        const Vec3 normal = (*normals)[i];
        return dot(normal, (*normals)[point]) < 0 &&
               dot(normal, at - body.points[i]) > -behind * shell.spacing * length(normal);
    };
    Nearest best{.face = no_face};
    for (Index i = 0; i < body.points.size(); ++i) {
        const float squared = dot(body.points[i] - at, body.points[i] - at);
        if (squared > std::min(least + square(reach), std::max(least, near)) ||
            !are_distant(shell, point, i) || (normals != nullptr && !faces_it(i)))
            continue;
        least = std::min(least, squared);
        if (squared > near) continue;
        for (const Index face : shell.fan(i)) {
            if (std::ranges::count(shell.faces[face], point) == 0) try_face(body, face, at, best);
        }
    }
    if (best.face == no_face) best.squared = square(std::max(0.0F, std::sqrt(least) - reach));
    return best;
}

const std::vector<Vec3>& normals_of(SoftBody& body) {
    if (body.normals.empty()) vector_areas(body.points, body.model->shell.faces, body.normals);
    return body.normals;
}

Distance distance_to_shell(SoftBody& body, const Nearest& nearest, Vec3 point) {
    const Vec3 offset = point - nearest.point;
    if (const std::optional<Vec3> normal = flat_normal(body, nearest)) return {dot(*normal, offset), *normal};
    const float range = std::sqrt(nearest.squared);
    if (!(range > 0)) return {};
    const float sign = dot(offset, blend(nearest.place, normals_of(body))) < 0 ? -1 : 1;
    return {sign * range, offset * (sign / range)};
}

Distance distance_to_sheet(const SoftBody& body, const Nearest& nearest, Vec3 point, Vec3 side) {
    const Vec3 offset = point - nearest.point;
    if (const std::optional<Vec3> flat = flat_normal(body, nearest)) {
        const Vec3 normal = dot(*flat, side == Vec3(0) ? offset : side) < 0 ? -*flat : *flat;
        return {dot(normal, offset), normal};
    }
    const float range = std::sqrt(nearest.squared);
    if (!(range > 0)) return {};
    const float sign = dot(offset, side) < -range / 2 ? -1 : 1;
    return {sign * range, offset * (sign / range)};
}

}  // namespace tetrachord::physics::soft
