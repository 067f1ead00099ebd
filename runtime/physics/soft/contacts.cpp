#include "runtime/physics/soft/contacts.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::physics::soft {
namespace {

constexpr float near_share = 0.05F;      // of the shell's spacing: a gap this small always gets a row
constexpr float near_edge_share = 0.7F;  // and an edge can touch only what is this near to one of its ends
constexpr float small_spacings = 4;      // a rigid body less wide than this could slip between the points
constexpr float parting_rate = 3;        // radii a second at which bodies that start within each other part
constexpr float same_normal = 0.9995F;   // the cosine within which a rigid surface counts as flat
constexpr float hysteresis = 0.03F;      // of the spacing, by which a new place must be the deeper
constexpr float facing = 0.3F;  // the cosine above which two shells face the same way, and cannot meet

Vec3 velocity_of(const SoftBody& body, const ShellPlace& place) {
    Vec4 velocity(0);
    for (int i = 0; i < 3; ++i) {
        if (place.weights[i] != 0)
            velocity += place.weights[i] * body.model->shell.points[place.points[i]].of(body.v);
    }
    return velocity;
}

/// A lower bound on the distance from a body's surface.
float clearance(const SoftBody& body, Vec3 point) {
    return std::max(std::sqrt(body.bounds.distance_squared(point)),
                    distance(point, Vec3(body.ball)) - body.ball.w);
}

/// How fast any two of a body's nodes can be closing.
float inner_speed(const SoftBody& body) {
    Vec4 lower(max_speed);
    Vec4 upper(-max_speed);
    for (const Vec4 velocity : body.v) {
        lower = min(lower, velocity);
        upper = max(upper, velocity);
    }
    return distance(lower, upper);
}

/// A sheet has no inside to tell which side a point is on, so the candidate remembers, for as long as it
/// stays by the same faces.
Distance distance_from(SoftBody& body, const Nearest& nearest, Vec3 point, bool within_body,
                       Candidate& candidate, Vec3 side) {
    const Sheet& sheet = body.model->sheet;
    const Triangle& last = body.model->shell.faces[std::exchange(candidate.face, nearest.face)];
    if (!sheet.open && (sheet.empty() || !within_body)) return distance_to_shell(body, nearest, point);
    const bool stayed = std::ranges::find_first_of(last, nearest.place.points) != last.end();
    const Distance found = distance_to_sheet(body, nearest, point, stayed ? side : Vec3(0));
    candidate.side = found.normal;
    return found;
}

/// Whether a shell runs on from one of its points straight into a face with this normal. The point then only
/// passes that face's edge, as a floor's does under a sliding box, and must not catch on it.
bool runs_into(const SoftBody& body, Index point, Vec3 normal) {
    constexpr float steep = 0.65F;  // a cosine; edges on a flat surface are at most a right angle apart
    const Shell& shell = body.model->shell;
    return std::ranges::any_of(shell.fan(point), [&](Index face) {
        return std::ranges::any_of(shell.faces[face], [&](Index next) {
            const Vec3 edge = body.points[next] - body.points[point];
            return -dot(edge, normal) > steep * length(edge);
        });
    });
}

/// Brings a rigid pair's list of anchored nodes up to date, and returns whether it changed.
bool follow_anchors(Pair& pair) {
    std::vector<Index> nodes;
    for (const Anchor& anchor : pair.a->anchors) {
        if (anchor.rigid == pair.rigid) nodes.push_back(anchor.node);
    }
    nodes.swap(pair.anchored);
    return nodes != pair.anchored;
}

class NarrowPhase {
public:
    NarrowPhase(Pair& pair, Solver& solver, std::vector<ContactPoint>& contacts)
        : pair_(pair), a_(*pair.a), solver_(solver), contact_points_(contacts), step_(solver.scheme().step) {
        const float other = pair.b != nullptr ? pair.b->speed : top_speed(pair.proxy->view);
        closing_ = (pair.b == pair.a ? inner_speed(a_) : a_.speed + other) * step_;
        near_ = near_share * a_.model->shell.spacing;
        friction_ = std::sqrt(a_.finish.friction *
                              (pair.b != nullptr ? pair.b->finish : pair.proxy->view.finish).friction);
        of_sheets_ = pair.b == pair.a
                         ? !a_.model->sheet.empty()
                         : pair.b != nullptr && a_.model->sheet.open && pair.b->model->sheet.open;
        pair.travel += 1.25F * closing_ + near_ / 2;
    }

    /// What lies within the rigid body when it is pinned there, or next to a pin, must be let stay.
    void mark_held() {
        const Shell& shell = a_.model->shell;
        const BodyView& view = pair_.proxy->view;
        a_.follow_nodes();
        for (Candidate& candidate : pair_.candidates) candidate = {};
        if (pair_.anchored.empty()) return;
        pair_.candidates.back().held = true;
        for (Index point = 0; point < a_.points.size(); ++point) {
            ContactPoint contact;
            Distance found = view.distance(a_.points[point]);
            if (found.distance < shell.spacing) look_around(point, contact, found);
            if (found.distance < shell.radius - near_) {
                for (const Index face : shell.fan(point)) {
                    for (const Index corner : shell.faces[face]) pair_.candidates[corner].held = true;
                }
            }
            pair_.candidates[point].held |= std::ranges::any_of(pair_.anchored, [&](Index node) {
                return distance(a_.world(a_.x[node]), a_.points[point]) < shell.spacing / 2;
            });
        }
    }

    void meet_edges() {
        if (!of_sheets_) return;
        const EdgeSet own = near_edges(a_, 0);
        const float reach = a_.model->shell.radius + pair_.b->model->shell.radius + near_;
        if (pair_.b == &a_) {
            find_edge_pairs(own, own, reach, step_, pair_.edge_pairs);
        } else {
            find_edge_pairs(own, near_edges(*pair_.b, a_.points.size()), reach, step_, pair_.edge_pairs);
        }
        for (EdgePair& each : pair_.edge_pairs) edge_and_edge(each);
    }

    void meet_points() {
        if (pair_.travel + near_ < pair_.due) return;
        a_.follow_nodes();
        if (pair_.b != nullptr) pair_.b->follow_nodes();
        if (const float gap = pair_.bearing || pair_.b == pair_.a ? 0 : gap_of_balls();
            gap > 1.5F * (near_ + closing_)) {
            pair_.due = pair_.travel + gap - 1.25F * closing_ - near_ / 2;
            return;
        }

        pair_.due = std::numeric_limits<float>::max();
        for (Index i = 0; i < pair_.candidates.size(); ++i) {
            Candidate& candidate = pair_.candidates[i];
            if (candidate.due <= pair_.travel + near_) {
                const float gap = look_at(i, candidate);
                const float leeway = of_sheets_ ? leeway_of_edges(i, gap) : gap;
                candidate.due = pair_.travel + leeway - 1.25F * closing_ - near_ / 2;
                if (gap > near_ + 1.5F * closing_) candidate.side = Vec3(0);
            }
            pair_.due = std::min(pair_.due, candidate.due);
        }
    }

private:
    /// Returns a lower bound on the gap, as do the four that it calls.
    float look_at(Index i, Candidate& candidate) {
        const ContactCache before = std::exchange(candidate.cache, {});
        const Vec3 side = std::exchange(candidate.side, Vec3(0));
        const std::size_t own = a_.points.size();
        if (candidate.held) return max_size;
        if (pair_.b == pair_.a) return point_and_itself(i, candidate, before, side);
        if (pair_.b == nullptr)
            return i < own ? point_and_rigid(i, candidate, before)
                           : centre_and_shell(candidate, before, side);
        return i < own ? point_and_shell(a_, i, *pair_.b, candidate, before, side)
                       : point_and_shell(*pair_.b, i - own, a_, candidate, before, side);
    }

    [[nodiscard]] float gap_of_balls() const {
        if (pair_.b == nullptr) return pair_.proxy->view.distance(a_.ball).distance - a_.ball.w;
        return distance(Vec3(a_.ball), Vec3(pair_.b->ball)) - a_.ball.w - pair_.b->ball.w;
    }

    /// A rigid corner may be nearer to a face beside the point than to the point itself, and a rim to an
    /// edge. Returns whether one is.
    bool look_around(Index point, ContactPoint& contact, Distance& found) const {
        const BodyView& view = pair_.proxy->view;
        const Shell& shell = a_.model->shell;
        const Distance own = found;
        const Vec3 from = a_.points[point];
        const auto consider = [&](const ShellPlace& place, const Distance& there) {
            if (there.distance >= found.distance || dot(there.normal, own.normal) >= same_normal) return;
            found = there;
            contact = {.on_a = place, .point = blend(place, a_.points)};
        };
        const Nearest nearest = walk(a_, shell.fan(point).front(), from - own.normal * own.distance);
        consider(nearest.place, view.distance(nearest.point));
        for (const Index each : shell.fan(point)) {
            const Triangle& face = shell.faces[each];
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
        return found.distance < own.distance;
    }

    /// The point and the faces beside it have a row each, or whichever had none would sink until they
    /// swapped.
    float point_and_rigid(Index point, Candidate& candidate, const ContactCache& before) {
        const BodyView& view = pair_.proxy->view;
        const Shell& shell = a_.model->shell;
        const bool plane = view.mass == 0;
        ContactPoint contact{.on_a = {{point, point, point}}, .point = a_.points[point]};
        Distance found = view.distance(contact.point, shell.spacing + shell.radius + 2 * closing_);
        const float bound = found.distance - shell.radius - (plane ? 0 : shell.spacing);
        const auto add_if_near = [&](ContactCache& cache, const ContactCache& old) {
            contact.gap = found.distance - shell.radius;
            contact.point -= found.normal * shell.radius;
            if (contact.gap < near_ + 1.5F * closing_ || old.force > 0)
                add(contact, found.normal, cache, old);
        };
        add_if_near(candidate.cache, before);
        const ContactCache beside = std::exchange(candidate.beside, {});
        if (plane || bound >= 0) return bound;
        const float own_distance = found.distance;
        bool protrudes = look_around(point, contact, found);
        if (beside.force > 0) {
            // A place that wandered with the search would do work, and keep the body trembling.
            const Vec3 kept = blend(candidate.place, a_.points);
            const Distance there = view.distance(kept);
            if (!protrudes || there.distance < found.distance + hysteresis * shell.spacing) {
                contact = {.on_a = candidate.place, .point = kept};
                found = there;
                protrudes = true;
            }
        }
        candidate.place = contact.on_a;
        if (protrudes) add_if_near(candidate.beside, beside);
        // The search may have missed a nearer place, so it is repeated well before this gap can close.
        return std::max(bound, (std::min(own_distance, found.distance) - shell.radius) / 2);
    }

    float centre_and_shell(Candidate& candidate, const ContactCache& before, Vec3 side) {
        const BodyView& view = pair_.proxy->view;
        const Vec3 centre = view.pose.position;
        const Vec3 size = view.bounds.upper - view.bounds.lower;
        if (std::max({size.x, size.y, size.z}) > small_spacings * a_.model->shell.spacing) return max_size;
        const float bound = clearance(a_, centre) - length(size) / 2;
        if (bound > near_ + 1.5F * closing_) return bound;
        const Nearest nearest =
            before.force > 0 ? walk(a_, candidate.face, centre) : nearest_on_shell(a_, centre);
        const Distance found = distance_from(a_, nearest, centre, false, candidate, side);
        const float gap = found.distance > 0
                              ? view.distance(nearest.point).distance
                              : found.distance + std::min(0.0F, view.distance(centre).distance);
        const ContactPoint contact{.on_a = nearest.place,
                                   .point = centre - found.normal * (found.distance - gap),
                                   .gap = gap - a_.model->shell.radius};
        add(contact, -found.normal, candidate.cache, before);
        return 0;
    }

    float point_and_shell(SoftBody& own, Index point, SoftBody& other, Candidate& candidate,
                          const ContactCache& before, Vec3 side) {
        const Vec3 at = own.points[point];
        const float radii = own.model->shell.radius + other.model->shell.radius;
        const float bound = clearance(other, at) - own.model->shell.radius;
        if (bound > near_ + 1.25F * closing_) return bound;
        const bool tracked = pair_.clock - candidate.seen <= 1 && !other.model->is_explicit() &&
                             (!other.model->sheet.open || before.force > 0);
        const Nearest nearest = tracked ? walk(other, candidate.face, at) : nearest_on_shell(other, at);
        candidate.seen = pair_.clock;
        const Distance found = distance_from(other, nearest, at, false, candidate, side);
        const float gap = found.distance - radii;
        const Vec3 outward = own.model->sheet.open ? Vec3(0) : normals_of(own)[point];
        if (gap >= near_ + 1.25F * closing_ || dot(outward, found.normal) > facing * length(outward) ||
            runs_into(own, point, found.normal))
            return gap;
        // A long walk may have ended behind a fold.
        if (tracked && gap < -before.depth - closing_ - near_ &&
            nearest_on_shell(other, at).face != nearest.face) {
            candidate.seen -= 2;
            return 0;
        }
        ContactPoint contact{.on_a = {{point, point, point}}, .on_b = nearest.place, .point = at, .gap = gap};
        if (&own != &a_) std::swap(contact.on_a, contact.on_b);
        add(contact, &own == &a_ ? found.normal : -found.normal, candidate.cache, before);
        return gap;
    }

    float point_and_itself(Index point, Candidate& candidate, const ContactCache& before, Vec3 side) {
        const Shell& shell = a_.model->shell;
        const Vec3 at = a_.points[point];
        const float margin = near_ + 1.25F * closing_;
        Nearest nearest = before.force > 0 ? walk(a_, candidate.face, at) : Nearest{};
        if (before.force == 0 || !is_distant(shell, point, nearest.place.points))
            nearest = nearest_distant(a_, point, 2 * shell.radius + margin);
        if (nearest.face == no_face) return std::sqrt(nearest.squared) - 2 * shell.radius;
        const Distance found = distance_from(a_, nearest, at, true, candidate, side);
        const float gap = found.distance - 2 * shell.radius;
        if (gap >= margin) return gap;
        if (a_.model->sheet.empty()) {
            // What lies well behind a face is the far side of the same wall.
            if (gap < -before.depth - near_) return 0;
            const Vec3 outward = normals_of(a_)[point];
            if (dot(outward, found.normal) > facing * length(outward)) return gap;
        }
        add({.on_a = {{point, point, point}}, .on_b = nearest.place, .point = at, .gap = gap}, found.normal,
            candidate.cache, before);
        return gap;
    }

    /// Notes whether a point's edges are near. Returns how far it can close before it needs another look.
    float leeway_of_edges(Index i, float gap) {
        const float spacing = (i < a_.points.size() ? a_ : *pair_.b).model->shell.spacing;
        const bool near = pair_.candidates[i].edges_near = gap < near_edge_share * spacing;
        return near ? gap : gap - spacing / 2;
    }

    /// `first` is the body's first candidate.
    [[nodiscard]] EdgeSet near_edges(SoftBody& body, std::size_t first) const {
        const Candidate* points = &pair_.candidates[first];
        EdgeSet set{body};
        for (Index i = 0; i < body.model->network.springs.size(); ++i) {
            const auto [from, to] = edge_of(body, i);
            if (points[from].edges_near || points[to].edges_near) set.edges.push_back(i);
        }
        if (!set.edges.empty()) body.follow_nodes();
        return set;
    }

    void edge_and_edge(EdgePair& each) {
        const SoftBody& b = *pair_.b;
        const Edge& first = edge_of(a_, each.edges[0]);
        const Edge& second = edge_of(b, each.edges[1]);
        const ContactCache before = std::exchange(each.cache, {});
        const EdgeGap found = edge_gap(a_, first, b, second);
        const float range = length(found.offset);
        const Vec3 side = each.side == Vec3(0) ? found.offset : each.side;
        // Where an end of either is nearest, that point and its face have a row already.
        if (found.across == Vec3(0)) {
            each.side =
                dot(side, found.offset) > 0 || range > 2 * near_ ? found.offset / (range + 1e-30F) : side;
            return;
        }
        each.side = dot(found.across, side) < 0 ? -found.across : found.across;
        const auto place = [](const Edge& edge, float along) {
            return ShellPlace{{edge[0], edge[1], edge[1]}, {1 - along, along, 0}};
        };
        ContactPoint contact{
            .on_a = place(first, found.along.x),
            .on_b = place(second, found.along.y),
            .gap = dot(each.side, found.offset) - a_.model->shell.radius - b.model->shell.radius};
        contact.point = blend(contact.on_a, a_.points);
        add(contact, each.side, each.cache, before, 0);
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

    /// `doubt` is the share of the pair's closing that may come on top of the contact's own approach.
    void add(ContactPoint contact, Vec3 normal, ContactCache& cache, const ContactCache& before,
             float doubt = 0.25F) {
        contact.velocity = velocity_of(a_, contact.on_a) -
                           (pair_.b != nullptr ? velocity_of(*pair_.b, contact.on_b)
                                               : pair_.proxy->view.velocity_at(contact.point));
        const float approach = std::max(0.0F, -dot(contact.velocity, normal));
        // A point that was pressed and is suddenly let go springs out faster than any speed foretells.
        const bool apart = contact.gap > near_ + 1.25F * approach * step_ + doubt * closing_;
        const bool let_go = apart && before.force > 0 && pair_.b == nullptr;
        if (apart && !let_go) return;
        cache = let_go ? ContactCache{} : before;
        const float deepest = before.depth + std::max(parting_rate * a_.model->radius, approach) * step_;
        Row& row = solver_.add_row(
            {.proxy = pair_.proxy,
             .arm = pair_.proxy != nullptr ? contact.point - pair_.proxy->view.pose.position : Vec3(0),
             .normal = normal,
             .offset = normal * (std::max(contact.gap, -deepest) - dot(normal, cache.shear)) + cache.shear,
             .friction = friction_,
             .cache = &cache,
             .within_body = pair_.b == pair_.a});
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
    bool of_sheets_ = false;
};

}  // namespace

void collide(Pair& pair, Solver& solver, std::vector<ContactPoint>& contacts) {
    NarrowPhase phase(pair, solver, contacts);
    if (pair.b == nullptr && follow_anchors(pair)) phase.mark_held();
    phase.meet_points();
    phase.meet_edges();
}

float top_speed(const BodyView& view) {
    const float spin = length(view.velocity.angular);
    return length(view.velocity.linear) +
           (spin > 0 ? spin * distance(view.bounds.lower, view.bounds.upper) / 2 : 0);
}

}  // namespace tetrachord::physics::soft
