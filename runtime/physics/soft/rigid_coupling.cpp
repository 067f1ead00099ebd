#include "runtime/physics/soft/rigid_coupling.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "runtime/physics/soft/contacts.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float resting_speed = 0.05F;   // m/s; a quicker rigid body supports nothing
constexpr float landing_speed = 0.15F;   // m/s of approach, from which the rigid world is left to sound it
constexpr float gentle_speed = 0.4F;     // m/s gained in a tick
constexpr float support_margin = 0.02F;  // of the body's diagonal
constexpr float fastest_rise = 2e-4F;    // m in a tick, out of a support that an anchored body has sunk into
constexpr float slack_seconds = 0.15F;   // in which an anchor takes up most of its slack
constexpr float joint_ratio = 5;         // a joint's stiffness over a contact's
constexpr float most_pressing = 3;       // an anchored body's own weights, that its supports are shown
constexpr float slight_support = 0.3F;   // of what the soft bodies gave

/// A rigid world takes an angular impulse as two opposite ones.
void give_impulse(physics::World& rigid, BodyId id, const Velocity& impulse) {
    const Vec3 centre = rigid.pose(id).position;
    std::ignore = rigid.apply_impulse(id, impulse.linear, centre);
    if (!(length(impulse.angular) > 0)) return;
    const Vec3 axis = normalize(impulse.angular);
    const Vec3 arm = normalize(cross(axis, std::abs(axis.x) < 0.7F ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
    std::ignore = rigid.apply_impulse(id, cross(impulse.angular, arm), centre + arm);
    std::ignore = rigid.apply_impulse(id, -cross(impulse.angular, arm), centre);
}

float diagonal_of(const BodyView& view) {
    return length(view.bounds.size());
}

/// The place on a body that is nearest to a point. A distance field is only near the truth far from it.
Vec3 onto_surface(const BodyView& view, Vec3 point) {
    for (int pass = 0; pass < 2; ++pass) {
        const Distance found = view.distance(point);
        point -= found.normal * found.distance;
    }
    return point;
}

}  // namespace

Proxy& RigidCoupling::proxy(BodyId id) {
    const auto found =
        std::ranges::lower_bound(proxies_, id, {}, [](const Proxy& each) { return each.view.id; });
    assert(found != proxies_.end() && found->view.id == id);
    return *found;
}

/// The candidates are the body's eight corners, its place nearest to the other, and wherever the rigid world
/// last found the two touching. An anchored body looks a whole tick ahead, since the soft body behind it may
/// be far the heavier.
void RigidCoupling::find_supports(Proxy& proxy, Record& record, const physics::World& rigid) const {
    const BodyView& own = proxy.view;
    const float margin = support_margin * diagonal_of(own);
    const float reach = margin + (proxy.anchored ? (1.5F * top_speed(own) + gentle_speed) * tick_seconds : 0);
    std::vector<BodyId> near;
    rigid.overlapping(own.bounds.widened(reach), near);
    for (const BodyId id : near) {
        const std::optional<BodyView> other = rigid.view(id);
        if (id == own.id || top_speed(*other) > resting_speed) continue;
        const Distance middle = other->distance(own.pose.position);
        if (other->inverse_mass > 0 && dot(middle.normal, rigid.settings().gravity) >= 0) continue;
        const auto consider = [&](int feature, Vec3 point) {
            const Distance gap = other->distance(point, reach);
            if (gap.distance >= reach) return;
            const float rise = proxy.anchored ? std::min(-0.2F * gap.distance, fastest_rise) : 0;
            record.supports.push_back({id, feature, own.pose.to_local(point), gap.normal,
                                       dot(gap.normal, point) + (gap.distance > 0 ? -gap.distance : rise),
                                       std::sqrt(own.finish.friction * other->finish.friction)});
            if (gap.distance < margin) proxy.support = gap.normal;
        };
        for (int corner = 0; corner < 8; ++corner) {
            const Vec3 side = Vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 0.5F;
            consider(corner, onto_surface(own, own.pose.to_world(side * diagonal_of(own))));
        }
        consider(8, onto_surface(own, own.pose.position - middle.normal * middle.distance));
        const auto last = last_records_.find(own.id);
        if (last == last_records_.end()) continue;
        for (const auto& [partner, point_local] : last->second.touches) {
            if (partner == id) consider(9, own.pose.to_world(point_local));
        }
    }
}

void RigidCoupling::recall(Proxy& proxy, Record& record) const {
    const auto found = last_records_.find(proxy.view.id);
    if (found == last_records_.end()) return;
    const Record& last = found->second;
    for (Support& support : record.supports) {
        for (const Support& old : last.supports) {
            if (old.other == support.other && old.feature == support.feature) support.cache = old.cache;
        }
    }
    if (!proxy.anchored) return;
    RigidTrend& trend = proxy.trend = last.end.trend;
    trend.pose.linear += (proxy.view.velocity.linear - last.end.view.velocity.linear) * trend.step;
    trend.pose.angular += (proxy.view.velocity.angular - last.end.view.velocity.angular) * trend.step;
}

void RigidCoupling::gather(std::vector<BodyId> touched, std::span<SoftBody* const> bodies,
                           const physics::World& rigid) {
    for (const SoftBody* body : bodies) {
        for (const Anchor& anchor : body->anchors) touched.push_back(anchor.rigid);
    }
    std::ranges::sort(touched);
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    proxies_.clear();
    for (const BodyId id : touched) {
        BodyView& view = proxies_.emplace_back(Proxy{*rigid.view(id)}).view;
        if (view.arrived) view.velocity = {};
    }
    for (SoftBody* body : bodies) {
        for (Anchor& anchor : body->anchors) {
            Proxy& holder = proxy(anchor.rigid);
            holder.anchored = true;
            if (anchor.left_at && holder.dynamic())
                anchor.slack +=
                    holder.view.pose.to_local(body->world(body->x[anchor.node])) - *anchor.left_at;
        }
    }
    for (Proxy& each : proxies_) {
        if (!each.dynamic()) continue;
        const BodyView& view = each.view;
        const DMat3 turn = mat3_cast(view.pose.rotation);
        if (view.inverse_inertia[0][0] > 0)
            each.inertia_local = transpose(turn) * inverse(DMat3(view.inverse_inertia)) * turn;
        Record& record =
            records_[view.id] = {view.velocity, each.inertia_at(view.pose.rotation) * view.velocity.angular};
        find_supports(each, record, rigid);
        recall(each, record);
    }
}

void RigidCoupling::add_anchors(SoftBody& body, Solver& solver) {
    const float kept = std::exp(-solver.scheme().step / slack_seconds);
    for (Anchor& anchor : body.anchors) {
        Proxy& holder = proxy(anchor.rigid);
        const Vec3 arm = holder.view.pose.rotation * (anchor.point_local + (anchor.slack *= kept));
        const Embedded point{{anchor.node, anchor.node, anchor.node, anchor.node}};
        const float stiffness = joint_ratio * solver.contact_stiffness(body, point);
        const Vec3 stretch =
            Vec3(body.origin - DVec3(holder.view.pose.position)) + Vec3(body.x[anchor.node]) - arm;
        solver.weigh(solver.add_row({.proxy = &holder,
                                     .arm = arm,
                                     .offset = stretch,
                                     .stiffness = stiffness,
                                     .max_force = stiffness * body.model->radius}),
                     body, point, 1);
    }
}

void RigidCoupling::add_supports(Solver& solver) {
    float stiffest = 0;
    for (const Row& row : solver.rows()) stiffest = std::max(stiffest, row.stiffness);
    for (Proxy& each : proxies_) {
        if (!each.dynamic()) continue;
        const BodyView& view = each.view;
        for (Support& support : records_.at(view.id).supports) {
            const Vec3 point = view.pose.to_world(support.point_local);
            support.approach = -dot(support.normal, view.velocity_at(point));
            solver.add_row({.proxy = &each,
                            .arm = point - view.pose.position,
                            .normal = -support.normal,
                            .offset = support.normal * (support.height -
                                                        dot(support.normal, point + support.cache.shear)) +
                                      support.cache.shear,
                            .stiffness = 10 * (stiffest + view.mass / square(solver.scheme().step)),
                            .friction = support.friction,
                            .cache = &support.cache});
        }
    }
}

void RigidCoupling::review_supports(float step) {
    for (const Proxy& each : proxies_) {
        if (!each.dynamic()) continue;
        Record& record = records_.at(each.view.id);
        for (Support& support : record.supports) {
            support.impulse += support.cache.force * step;
            record.landed = record.landed || (support.cache.force > 0 && support.approach > landing_speed);
        }
    }
}

/// The force under which an anchored body follows the sub-steps. A heavy soft body's whole push would throw a
/// light one about, so it only presses on its supports enough for the rigid world to know of them.
Wrench RigidCoupling::steer(const Proxy& proxy, const Record& record, Vec3 gravity) {
    const BodyView& view = proxy.view;
    Wrench wrench{view.mass * ((view.velocity.linear - record.start.linear) / tick_seconds - gravity) -
                      view.applied.force,
                  (proxy.inertia_at(view.pose.rotation) * view.velocity.angular - record.angular_momentum) /
                          tick_seconds -
                      view.applied.torque};
    float load = 1e-30F;
    for (const Support& support : record.supports) load += support.impulse / tick_seconds;
    const float share = std::min(1.0F, most_pressing * view.mass * length(gravity) / load);
    for (const Support& support : record.supports) {
        const Vec3 force = support.normal * (share * support.impulse / tick_seconds);
        wrench.force -= force;
        wrench.torque -= cross(view.pose.rotation * support.point_local, force);
    }
    return wrench;
}

/// A gentle push goes over as a force, so that the rigid world takes it for no impact. A hard one goes as two
/// impulses, either side of that world's step, which take the body along the chord of its path.
std::vector<std::pair<BodyId, Wrench>> RigidCoupling::hand_back(std::span<SoftBody* const> bodies,
                                                                physics::World& rigid) {
    for (SoftBody* body : bodies) {
        for (Anchor& anchor : body->anchors)
            anchor.left_at = proxy(anchor.rigid).view.pose.to_local(body->world(body->x[anchor.node]));
    }
    const Vec3 gravity = rigid.settings().gravity;
    std::vector<std::pair<BodyId, Wrench>> loads;
    for (const Proxy& each : proxies_) {
        const BodyView& view = each.view;
        const Velocity& impulse = each.impulse;
        if (!each.anchored && impulse.linear == Vec3(0) && impulse.angular == Vec3(0))
            records_.erase(view.id);
        if (!records_.contains(view.id)) continue;
        Record& record = records_.at(view.id);
        record.end = each;
        Wrench wrench;
        if (each.anchored) {
            if (!record.landed) wrench = steer(each, record, gravity);
        } else if (dot(impulse.linear, each.support) < -0.7F * length(impulse.linear) ||
                   length(impulse.linear) * view.inverse_mass < gentle_speed) {
            wrench = {impulse.linear / tick_seconds, impulse.angular / tick_seconds};
        } else {
            give_impulse(rigid, view.id, each.early_impulse);
            record.owed = {impulse.linear - each.early_impulse.linear,
                           impulse.angular - each.early_impulse.angular};
        }
        float borne = 0;
        for (const Support& support : record.supports) borne += support.impulse;
        record.leads = each.anchored || borne <= slight_support * length(impulse.linear);
        record.expected = rigid.velocity(view.id).linear +
                          (gravity + (wrench.force + view.applied.force) * view.inverse_mass) * tick_seconds;
        std::ignore = rigid.apply_force(view.id, wrench.force, wrench.torque);  // it is finite
        loads.emplace_back(view.id, wrench);
    }
    return loads;
}

void RigidCoupling::note_touch(const Touch& own, BodyId other, bool impact, const physics::World& rigid) {
    const auto found = records_.find(own.body);
    if (found == records_.end()) return;
    Record& record = found->second;
    const BodyView& end = record.end.view;
    if (std::ranges::count(record.touches, other, &std::pair<BodyId, Vec3>::first) == 0)
        record.touches.emplace_back(other, own.point_local);
    const std::optional<BodyView> partner = rigid.view(other);
    const bool known =
        partner && std::ranges::count(record.supports, other, &Support::other) > 0 &&
        partner->distance(end.pose.to_world(own.point_local)).distance > -support_margin * diagonal_of(end);
    record.leads = record.leads && known && (record.end.anchored || !impact);
}

void RigidCoupling::reconcile(physics::World& rigid) {
    const auto note_all = [&](const auto& events, bool impact) {
        for (const auto& event : events) {
            note_touch(event.a, event.b.body, impact, rigid);
            note_touch(event.b, event.a.body, impact, rigid);
        }
    };
    if (!records_.empty()) {
        note_all(rigid.contacts(), false);
        note_all(rigid.impacts(), true);
    }
    for (const auto& [id, record] : records_) {
        const Velocity now = rigid.velocity(id);
        // A push that came after the sub-steps shows as a velocity that nothing explains.
        const bool pushed = record.touches.empty() && record.supports.empty() &&
                            distance(now.linear, record.expected) > 1e-4F * (1 + length(now.linear));
        const BodyView& end = record.end.view;
        if (record.leads && !pushed) {
            std::ignore = rigid.nudge(id, end.pose,
                                      {end.velocity.linear - now.linear, end.velocity.angular - now.angular});
        } else {
            give_impulse(rigid, id, record.owed);
        }
    }
    last_records_ = std::exchange(records_, {});
}

}  // namespace tetrachord::physics::soft
