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

/// Rest is judged by how far a body has strayed and not by its speed, which a trembling heap never loses.
void count_rest(Body& body, Vec3A gravity) noexcept {
    const float radius = body.collider->radius();
    const float leeway = std::min(0.01F * radius, 4e-4F + 1e-4F * radius);
    const float strayed = distance_from(body, body.rest);
    const bool adrift = !body.supported && gravity == Vec3A(0) &&
                        (body.velocity.linear != Vec3A(0) || body.velocity.angular != Vec3A(0));
    if (strayed < leeway && !adrift &&
        length(body.velocity.angular) * radius + length(body.velocity.linear) < 2 * min_impact_speed) {
        ++body.rest.ticks;
        return;
    }
    body.rest = {body.position, body.rotation};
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
    reset(graph);
    for (const Index index : graph.awake_pairs) {
        const ContactPair& pair = graph.pairs[index];
        if (pair.linked && graph.awake(pair) && graph.bodies[pair.a].dynamic() &&
            graph.bodies[pair.b].dynamic())
            join(pair.a, pair.b);
    }
    number(graph);
    restless_.assign(count_, false);
    for (const Index slot : graph.moving) {
        Body& body = graph.bodies[slot];
        if (body.dynamic()) count_rest(body, graph.settings.gravity);
        if (body.rest.ticks < ticks_before_sleep) restless_[of_body(slot)] = true;
    }
    for (const Index index : graph.awake_pairs) {
        const ContactPair& pair = graph.pairs[index];
        if (pair.linked && graph.awake(pair) &&
            (graph.bodies[pair.a].driven() || graph.bodies[pair.b].driven())) {
            restless_[of_pair(graph, pair)] = true;
        }
    }
    std::erase_if(graph.moving, [&](Index slot) {
        if (restless_[of_body(slot)]) return false;
        Body& body = graph.bodies[slot];
        body.moving = false;
        body.velocity = body.drift = {};
        body.fall = body.spun = Vec3A(0);
        body.motion_bound = 0;
        body.refinement = 1;
        body.applied_at_sleep = body.applied;
        return true;
    });
}

}  // namespace tetrachord::physics
