#include "runtime/physics/soft/contacts.hpp"

#include <cmath>

#include "formats/support/nearest_point.hpp"
#include "runtime/physics/soft/model/lattice.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float near_share = 0.05F;   // of the shell's spacing: a gap this small always gets a row
constexpr float small_spacings = 4;   // a rigid body less wide than this could slip between the points
constexpr float parting_rate = 3;     // radii a second at which bodies that start within each other part
constexpr float same_normal = 0.98F;  // the cosine within which a rigid surface counts as flat
constexpr float facing = 0.3F;        // the cosine above which two shells face the same way, and cannot meet

template <class Values>
Vec3 blend(const ShellPlace& place, const Values& values) {
    return values[place.points[0]] * place.weights[0] + values[place.points[1]] * place.weights[1] +
           values[place.points[2]] * place.weights[2];
}

Vec3 velocity_of(const SoftBody& body, const ShellPlace& place) {
    Vec4 velocity(0);
    for (int i = 0; i < 3; ++i) {
        if (place.weights[i] != 0)
            velocity += place.weights[i] * body.model->shell.points[place.points[i]].of(body.v);
    }
    return velocity;
}

void try_face(const SoftBody& body, Index face, Vec3 point, Nearest& best) {
    const Triangle& corners = body.model->shell.faces[face];
    const ShellPlace place{corners, nearest_weights(point, body.points[corners[0]], body.points[corners[1]],
                                                    body.points[corners[2]])};
    const Vec3 found = blend(place, body.points);
    if (const float squared = dot(found - point, found - point); squared < best.squared)
        best = {place, face, found, squared};
}

void try_fan(const SoftBody& body, Index corner, Vec3 point, Nearest& best) {
    const Shell& shell = body.model->shell;
    for (Index i = shell.fan_starts[corner]; i < shell.fan_starts[corner + 1]; ++i)
        try_face(body, shell.fans[i], point, best);
}

/// Slides from a face to the nearest place, and so never jumps to the far side of a thin wall.
Nearest walk(const SoftBody& body, Index face, Vec3 point) {
    Nearest best;
    try_face(body, face, point, best);
    for (Index last = no_index; best.face != last;) {
        last = best.face;
        const Vec3 w = best.place.weights;
        if (std::min({w.x, w.y, w.z}) > 0) break;
        try_fan(body, best.place.points[w.x >= w.y && w.x >= w.z ? 0 : (w.y >= w.z ? 1 : 2)], point, best);
    }
    return best;
}

const std::vector<Vec3>& normals_of(SoftBody& body) {
    if (body.normals.empty()) vector_areas(body.points, body.model->shell.faces, body.normals);
    return body.normals;
}

/// The signed distance from the faces to the point that `nearest` was found for.
Distance distance_to(SoftBody& body, const Nearest& nearest, Vec3 point) {
    const Triangle& face = nearest.place.points;
    const Vec3 flat =
        cross(body.points[face[1]] - body.points[face[0]], body.points[face[2]] - body.points[face[0]]);
    const Vec3 offset = point - nearest.point;
    const float range = std::sqrt(nearest.squared);
    const Vec3 w = nearest.place.weights;
    const bool on_face = std::min({w.x, w.y, w.z}) > 0 || range < 1e-3F * body.model->shell.spacing;
    if (on_face && dot(flat, flat) > 1e-8F * square(square(body.model->shell.spacing))) {
        const Vec3 normal = normalize(flat);
        return {dot(normal, offset), normal};
    }
    if (!(range > 0)) return {};
    const float sign = dot(offset, blend(nearest.place, normals_of(body))) < 0 ? -1 : 1;
    return {sign * range, offset * (sign / range)};
}

/// A lower bound on the distance from a body's surface.
float clearance(const SoftBody& body, Vec3 point) {
    return std::max(std::sqrt(body.bounds.distance_squared(point)),
                    distance(point, Vec3(body.ball)) - body.ball.w);
}

class NarrowPhase {
public:
    NarrowPhase(Pair& pair, Solver& solver, std::vector<ContactPoint>& contacts)
        : pair_(pair), a_(*pair.a), solver_(solver), contact_points_(contacts), step_(solver.scheme().step) {
        const float other = pair.b != nullptr ? pair.b->speed : top_speed(pair.proxy->view);
        closing_ = (a_.speed + other) * step_;
        near_ = near_share * a_.model->shell.spacing;
        friction_ = std::sqrt(a_.finish.friction *
                              (pair.b != nullptr ? pair.b->finish : pair.proxy->view.finish).friction);
        pair.travel += 1.25F * closing_ + near_ / 2;
    }

    void run() {
        if (pair_.travel + near_ < pair_.due) return;
        a_.follow_nodes();
        if (pair_.b != nullptr) pair_.b->follow_nodes();
        if (const float gap = pair_.bearing ? 0 : gap_of_balls(); gap > 1.5F * (near_ + closing_)) {
            pair_.due = pair_.travel + gap - 1.25F * closing_ - near_ / 2;
            return;
        }
        const std::size_t own = a_.points.size();
        pair_.due = std::numeric_limits<float>::max();
        for (Index i = 0; i < pair_.candidates.size(); ++i) {
            Candidate& candidate = pair_.candidates[i];
            if (candidate.due <= pair_.travel + near_) {
                const ContactCache before = std::exchange(candidate.cache, {});
                float gap = 0;
                if (pair_.b != nullptr) {
                    gap = i < own ? point_and_shell(a_, i, *pair_.b, candidate, before)
                                  : point_and_shell(*pair_.b, i - own, a_, candidate, before);
                } else {
                    gap =
                        i < own ? point_and_rigid(i, candidate, before) : centre_and_shell(candidate, before);
                }
                candidate.due = pair_.travel + gap - 1.25F * closing_ - near_ / 2;
            }
            pair_.due = std::min(pair_.due, candidate.due);
        }
    }

private:
    [[nodiscard]] float gap_of_balls() const {
        if (pair_.b == nullptr) return pair_.proxy->view.distance(a_.ball).distance - a_.ball.w;
        return distance(Vec3(a_.ball), Vec3(pair_.b->ball)) - a_.ball.w - pair_.b->ball.w;
    }

    /// A rigid corner may be nearer to a face beside the point than to the point itself, and a rim to an
    /// edge.
    void look_around(Index point, ContactPoint& contact, Distance& found) const {
        const BodyView& view = pair_.proxy->view;
        const Shell& shell = a_.model->shell;
        const Distance own = found;
        const Vec3 from = a_.points[point];
        const auto consider = [&](const ShellPlace& place, const Distance& there) {
            if (there.distance >= found.distance || dot(there.normal, own.normal) >= same_normal) return;
            found = there;
            contact = {.on_a = place, .point = blend(place, a_.points)};
        };
        const Nearest nearest =
            walk(a_, shell.fans[shell.fan_starts[point]], from - own.normal * own.distance);
        consider(nearest.place, view.distance(nearest.point));
        for (Index i = shell.fan_starts[point]; i < shell.fan_starts[point + 1]; ++i) {
            const Triangle& face = shell.faces[shell.fans[i]];
            const Index next = face[face[0] == point ? 1 : (face[1] == point ? 2 : 0)];
            const Vec3 edge = a_.points[next] - from;
            if (dot(own.normal, edge) >= -facing * length(edge) ||
                dot(view.distance(from + edge).normal, edge) <= 0)
                continue;
            float along = 0.5F;
            for (int halving = 2; halving < 7; ++halving) {
                const Distance there = view.distance(from + along * edge);
                consider({{point, next, next}, {1 - along, along, 0}}, there);
                along -= std::copysign(std::ldexp(1.0F, -halving), dot(there.normal, edge));
            }
        }
    }

    /// These three return a lower bound on the gap.
    float point_and_rigid(Index point, Candidate& candidate, const ContactCache& before) {
        const BodyView& view = pair_.proxy->view;
        const Shell& shell = a_.model->shell;
        const bool plane = view.mass == 0;
        ContactPoint contact{.on_a = {{point, point, point}}, .point = a_.points[point]};
        Distance found = view.distance(contact.point, shell.spacing + shell.radius + 2 * closing_);
        const float bound = found.distance - shell.radius - (plane ? 0 : shell.spacing);
        if (!plane && bound < 0 && found.distance > 0) look_around(point, contact, found);
        contact.gap = found.distance - shell.radius;
        contact.point -= found.normal * shell.radius;
        if (contact.gap < near_ + 1.5F * closing_) add(contact, found.normal, candidate, before);
        return bound;
    }

    float centre_and_shell(Candidate& candidate, const ContactCache& before) {
        const BodyView& view = pair_.proxy->view;
        const Vec3 centre = view.pose.position;
        const Vec3 size = view.bounds.upper - view.bounds.lower;
        if (std::max({size.x, size.y, size.z}) > small_spacings * a_.model->shell.spacing) return max_size;
        const float bound = clearance(a_, centre) - length(size) / 2;
        if (bound > near_ + 1.5F * closing_) return bound;
        const Nearest nearest =
            before.force > 0 ? walk(a_, candidate.face, centre) : nearest_on_shell(a_, centre);
        candidate.face = nearest.face;
        const Distance found = distance_to(a_, nearest, centre);
        const float gap = found.distance > 0
                              ? view.distance(nearest.point).distance
                              : found.distance + std::min(0.0F, view.distance(centre).distance);
        const ContactPoint contact{.on_a = nearest.place,
                                   .point = centre - found.normal * (found.distance - gap),
                                   .gap = gap - a_.model->shell.radius};
        add(contact, -found.normal, candidate, before);
        return 0;
    }

    float point_and_shell(SoftBody& own, Index point, SoftBody& other, Candidate& candidate,
                          const ContactCache& before) {
        const Vec3 at = own.points[point];
        const float radii = own.model->shell.radius + other.model->shell.radius;
        const float bound = clearance(other, at) - own.model->shell.radius;
        if (bound > near_ + 1.25F * closing_) return bound;
        const bool tracked = pair_.clock - candidate.seen <= 1 && !other.model->network.cells.empty();
        const Nearest nearest = tracked ? walk(other, candidate.face, at) : nearest_on_shell(other, at);
        candidate.face = nearest.face;
        candidate.seen = pair_.clock;
        const Distance found = distance_to(other, nearest, at);
        const float gap = found.distance - radii;
        const Vec3 outward = normals_of(own)[point];
        if (gap >= near_ + 1.25F * closing_ || dot(outward, found.normal) > facing * length(outward))
            return gap;
        // A long walk may have ended behind a fold.
        if (tracked && gap < -before.depth - closing_ - near_ &&
            nearest_on_shell(other, at).face != nearest.face) {
            candidate.seen -= 2;
            return 0;
        }
        ContactPoint contact{.on_a = {{point, point, point}}, .on_b = nearest.place, .point = at, .gap = gap};
        if (&own != &a_) std::swap(contact.on_a, contact.on_b);
        add(contact, &own == &a_ ? found.normal : -found.normal, candidate, before);
        return gap;
    }

    /// Returns the stiffness that the side can take.
    float weigh(Row& row, const SoftBody& body, const ShellPlace& place, float sign) {
        float stiffness = 0;
        for (int i = 0; i < 3; ++i) {
            if (place.weights[i] == 0) continue;
            const Embedded& point = body.model->shell.points[place.points[i]];
            solver_.weigh(row, body, point, sign * place.weights[i]);
            stiffness += place.weights[i] * solver_.contact_stiffness(body, point);
        }
        return stiffness;
    }

    void add(ContactPoint contact, Vec3 normal, Candidate& candidate, const ContactCache& before) {
        contact.velocity = velocity_of(a_, contact.on_a) -
                           (pair_.b != nullptr ? velocity_of(*pair_.b, contact.on_b)
                                               : pair_.proxy->view.velocity_at(contact.point));
        const float approach = std::max(0.0F, -dot(contact.velocity, normal));
        if (contact.gap > near_ + 1.25F * approach * step_ + closing_ / 4) return;
        candidate.cache = before;
        const float deepest = before.depth + std::max(parting_rate * a_.model->radius, approach) * step_;
        Row& row = solver_.add_row(
            {.proxy = pair_.proxy,
             .arm = pair_.proxy != nullptr ? contact.point - pair_.proxy->view.pose.position : Vec3(0),
             .normal = normal,
             .offset = normal * (std::max(contact.gap, -deepest) - dot(normal, before.shear)) + before.shear,
             .friction = friction_,
             .cache = &candidate.cache});
        row.stiffness = weigh(row, a_, contact.on_a, 1);
        // Each shell's points meet the other's faces, so each row bears half.
        if (pair_.b != nullptr)
            row.stiffness = std::min(row.stiffness, weigh(row, *pair_.b, contact.on_b, -1)) / 2;
        contact.pair = &pair_;
        contact.row = solver_.rows().size() - 1;
        contact.fresh = before.force == 0;
        contact_points_.push_back(contact);
    }

    Pair& pair_;
    SoftBody& a_;
    Solver& solver_;
    std::vector<ContactPoint>& contact_points_;
    float step_;
    float closing_ = 0;  // m in this sub-step, at the speeds with which it starts
    float near_ = 0;
    float friction_ = 0;
};

}  // namespace

Nearest nearest_on_shell(const SoftBody& body, Vec3 point) {
    const auto squared = [&](Index i) { return dot(body.points[i] - point, body.points[i] - point); };
    float least = std::numeric_limits<float>::max();
    for (Index i = 0; i < body.points.size(); ++i) least = std::min(least, squared(i));
    const float reach = least + square(body.model->shell.spacing);
    Nearest best;
    for (Index i = 0; i < body.points.size(); ++i) {
        if (squared(i) <= reach) try_fan(body, i, point, best);
    }
    return best;
}

void collide(Pair& pair, Solver& solver, std::vector<ContactPoint>& contacts) {
    NarrowPhase(pair, solver, contacts).run();
}

float top_speed(const BodyView& view) {
    const float spin = length(view.velocity.angular);
    return length(view.velocity.linear) +
           (spin > 0 ? spin * distance(view.bounds.lower, view.bounds.upper) / 2 : 0);
}

void find_supports(const physics::World& rigid, Proxy& proxy, std::vector<Support>& supports) {
    constexpr float resting_speed = 0.05F;  // m/s
    const BodyView& own = proxy.view;
    const float margin = 0.02F * distance(own.bounds.lower, own.bounds.upper);
    std::vector<BodyId> near;
    rigid.overlapping(own.bounds.widened(margin), near);
    for (const BodyId id : near) {
        const std::optional<BodyView> other = rigid.view(id);
        if (id == own.id || top_speed(*other) > resting_speed) continue;
        const Distance middle = other->distance(own.pose.position);
        if (other->inverse_mass > 0 && dot(middle.normal, rigid.settings().gravity) >= 0) continue;
        // The places of the body that lie nearest to its box's corners, and to the other body.
        for (int corner = 0; corner <= 8; ++corner) {
            const Vec3 side(corner & 1, corner >> 1 & 1, corner >> 2 & 1);
            const Vec3 from = corner < 8 ? mix(own.bounds.lower, own.bounds.upper, side)
                                         : own.pose.position - middle.normal * middle.distance;
            const Distance to_own = own.distance(from);
            const Vec3 point = from - to_own.normal * to_own.distance;
            const Distance gap = other->distance(point, margin);
            if (gap.distance >= margin) continue;
            supports.push_back({&proxy, own.pose.to_local(point), gap.normal,
                                dot(gap.normal, point) - std::max(gap.distance, 0.0F),
                                std::sqrt(own.finish.friction * other->finish.friction)});
            proxy.supported = true;
            proxy.support = gap.normal;
        }
    }
}

void add_support(Support& support, float stiffness, Solver& solver) {
    const BodyView& view = support.proxy->view;
    const Vec3 point = view.pose.to_world(support.point_local);
    solver.add_row(
        {.proxy = support.proxy,
         .arm = point - view.pose.position,
         .normal = -support.normal,
         .offset = support.normal * (support.height - dot(support.normal, point)) + support.cache.shear,
         .stiffness = 10 * (stiffness + view.mass / square(solver.scheme().step)),
         .friction = support.friction,
         .cache = &support.cache});
}

}  // namespace tetrachord::physics::soft
