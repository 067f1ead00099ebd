#include "runtime/physics/rigid/islands.hpp"

namespace tetrachord::physics {
namespace {

constexpr int ticks_before_sleep = 30;

/// The farthest that any point of the body can be from where it was.
float distance_from(const Body& body, const SleepTimer& timer) noexcept {
    const Quat turn = body.rotation * conjugate(timer.rotation);
    return length(Vec3(body.position - timer.position)) +
           2 * body.collider->radius() * length(Vec3(turn.x, turn.y, turn.z));
}

/// Whether it moves slowly, and of its own accord. Its own small impacts do not count against that.
bool is_rocking(const Body& body, Vec3 gravity) noexcept {
    constexpr float lively_speed = 0.5F;  // m/s
    return gravity != Vec3(0) && body.applied.force == Vec3(0) && body.rest.ticks < ticks_before_sleep &&
           length(body.velocity.angular) * body.collider->radius() + length(body.velocity.linear) <
               lively_speed;
}

/// A coarse shape can regain a little height at each change of support, and so tick and creep for ever. One
/// that has rocked on the spot for seconds is calmed, and in the end counts as at rest, which this returns.
bool has_rocked_for_long(Body& body, Vec3 gravity) noexcept {
    struct SleepThreshold {
        float leeway;  // of the radius
        int calm_seconds;
        int rest_seconds;
    };
    constexpr std::array<SleepThreshold, 2> thresholds{{{0.1F, 2, 4}, {0.6F, 7, 10}}};
    constexpr float kept_each_tick = 0.9F;
    bool lingered = false;
    for (std::size_t i = 0; i < thresholds.size(); ++i) {
        SleepTimer& timer = body.rocking_timers[i];
        if (!is_rocking(body, gravity) ||
            distance_from(body, timer) > thresholds[i].leeway * body.collider->radius()) {
            timer = {body.position, body.rotation};
        } else if (++timer.ticks > thresholds[i].calm_seconds * ticks_per_second) {
            body.velocity.angular *= kept_each_tick;
        }
        lingered = lingered || timer.ticks >= thresholds[i].rest_seconds * ticks_per_second;
    }
    return lingered;
}

/// Rest is judged by how far a body has strayed and not by its speed, which a trembling heap never loses.
void count_rest(Body& body, Vec3 gravity) noexcept {
    const float radius = body.collider->radius();
    const float leeway = std::min(0.01F * radius, 4e-4F + 1e-4F * radius);
    const float strayed = distance_from(body, body.rest);
    const bool adrift = !body.supported && gravity == Vec3(0) &&
                        (body.velocity.linear != Vec3(0) || body.velocity.angular != Vec3(0));
    if (strayed < leeway && !adrift &&
        length(body.velocity.angular) * radius + length(body.velocity.linear) < 2 * min_impact_speed) {
        ++body.rest.ticks;
        return;
    }
    body.rest = {body.position, body.rotation};
}

bool is_driven(const Body& body) noexcept {
    return body.motion == Motion::kinematic &&
           (body.velocity.linear != Vec3(0) || body.velocity.angular != Vec3(0));
}

}  // namespace

void Islands::reset(const ContactGraph& graph) {
    sets_.reset(graph.bodies.size());
    numbers_.resize(graph.bodies.size());
}

void Islands::number(const ContactGraph& graph) noexcept {
    count_ = 0;
    for (const Index slot : graph.moving) {
        if (sets_.find(slot) == slot) numbers_[slot] = count_++;
    }
    for (const Index slot : graph.moving) numbers_[slot] = numbers_[sets_.find(slot)];
}

void Islands::put_to_sleep(ContactGraph& graph) {
    restless_.assign(count_, false);
    for (const Index slot : graph.moving) {
        Body& body = graph.bodies[slot];
        if (body.dynamic()) count_rest(body, graph.settings.gravity);
        const bool lingered = body.dynamic() && has_rocked_for_long(body, graph.settings.gravity);
        if (body.rest.ticks < ticks_before_sleep && !lingered) restless_[of_body(slot)] = true;
    }
    for (const Index index : graph.active_pairs) {
        const ContactPair& pair = graph.pairs[index];
        if (pair.linked && graph.awake(pair) &&
            (is_driven(graph.bodies[pair.a]) || is_driven(graph.bodies[pair.b]))) {
            restless_[of_pair(graph, pair)] = true;
        }
    }
    std::erase_if(graph.moving, [&](Index slot) {
        if (restless_[of_body(slot)]) return false;
        Body& body = graph.bodies[slot];
        body.moving = false;
        body.velocity = body.drift = {};
        body.fall = body.spun = Vec3(0);
        body.motion_bound = 0;
        body.applied_at_sleep = body.applied;
        return true;
    });
}

}  // namespace tetrachord::physics
