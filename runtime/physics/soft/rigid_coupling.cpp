// The rigid bodies that an island meets: taken from their world, and handed back with what they were given.
#include <algorithm>
#include <cassert>
#include <cmath>

#include "runtime/physics/soft/stepper.hpp"

namespace tetrachord::physics::soft {
namespace {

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

}  // namespace

Proxy* Stepper::proxy_of(BodyId rigid) {
    const auto found =
        std::ranges::lower_bound(proxies_, rigid, {}, [](const Proxy& proxy) { return proxy.view.id; });
    assert(found != proxies_.end() && found->view.id == rigid);
    return &*found;
}

void Stepper::make_proxies(const Island& island, const physics::World& rigid) {
    near_.clear();
    for (const Pair* pair : island.pairs) {
        if (pair->b == nullptr) near_.push_back(pair->rigid);
    }
    for (const SoftBody* body : island.bodies) {
        for (const Anchor& anchor : body->anchors) near_.push_back(anchor.rigid);
    }
    std::ranges::sort(near_);
    near_.erase(std::unique(near_.begin(), near_.end()), near_.end());
    proxies_.clear();
    supports_.clear();
    for (const BodyId id : near_) proxies_.push_back({*rigid.view(id)});
    for (Proxy& proxy : proxies_) {
        if (!proxy.dynamic()) continue;
        if (proxy.view.inverse_inertia[0][0] > 0) proxy.inertia = inverse(DMat3(proxy.view.inverse_inertia));
        find_supports(rigid, proxy, supports_);
    }
    for (Pair* pair : island.pairs) {
        pair->proxy = pair->b == nullptr ? proxy_of(pair->rigid) : nullptr;
        pair->pushed = pair->dragged = pair->pushed_at = Vec3(0);
        pair->weight = pair->slip = 0;
        ++pair->clock;
        // A rigid body may have been put anywhere since the last tick, so every point is looked at afresh.
        pair->travel = pair->due = 0;
        for (Candidate& candidate : pair->candidates) candidate.due = 0;
    }
}

/// A gentle push goes over as a force, so that the rigid world takes it for no impact. A hard one goes as two
/// impulses, either side of that world's step, which leave the body where the sub-steps did.
void Stepper::hand_back(const Proxy& proxy, physics::World& rigid) {
    constexpr float gentle_speed = 0.4F;  // m/s gained in a tick
    if (!proxy.dynamic() || (proxy.impulse.linear == Vec3(0) && proxy.impulse.angular == Vec3(0))) return;
    const bool absorbed = dot(proxy.impulse.linear, proxy.support) < -0.7F * length(proxy.impulse.linear);
    if (absorbed || length(proxy.impulse.linear) * proxy.view.inverse_mass < gentle_speed) {
        std::ignore = rigid.apply_force(proxy.view.id, proxy.impulse.linear / tick_seconds,
                                        proxy.impulse.angular / tick_seconds);
        return;
    }
    give_impulse(rigid, proxy.view.id, proxy.early_impulse);
    owed_.push_back({proxy.view.id,
                     {proxy.impulse.linear - proxy.early_impulse.linear,
                      proxy.impulse.angular - proxy.early_impulse.angular}});
}

void Stepper::end_step(physics::World& rigid) {
    for (const auto& [id, impulse] : std::exchange(owed_, {})) give_impulse(rigid, id, impulse);
}

}  // namespace tetrachord::physics::soft
