#include "runtime/physics/rigid/islands.hpp"

namespace tetrachord::physics {
namespace {

constexpr int ticks_before_sleep = 30;

/// The farthest that any point of the body can be from where it was.
float distance_from(const Body& body, const Stay& stay) noexcept {
    const Quat turn = body.rotation * conjugate(stay.rotation);
    return length(Vec3(body.position - stay.position)) +
           2 * body.collider->radius() * length(Vec3(turn.x, turn.y, turn.z));
}

/// Whether it moves slowly, and of its own accord. Its own small blows do not count against that.
bool is_fidgeting(const Body& body, Vec3 gravity) noexcept {
    constexpr float lively_speed = 0.5F;  // m/s
    return gravity != Vec3(0) && body.pushed.linear == Vec3(0) && body.rest.ticks < ticks_before_sleep &&
           length(body.velocity.angular) * body.collider->radius() + length(body.velocity.linear) <
               lively_speed;
}

/// A coarse shape can regain a little height at each change of support, and so tick and creep for ever. One
/// that has fidgeted on the spot for seconds is calmed, and in the end counts as at rest, which this returns.
bool has_lingered(Body& body, Vec3 gravity) noexcept {
    struct Patience {
        float leeway;  // of the radius
        int calm_seconds;
        int rest_seconds;
    };
    constexpr std::array<Patience, 2> patiences{{{0.1F, 2, 4}, {0.6F, 7, 10}}};
    constexpr float kept_each_tick = 0.9F;
    bool lingered = false;
    for (std::size_t i = 0; i < patiences.size(); ++i) {
        Stay& stay = body.lingerings[i];
        if (!is_fidgeting(body, gravity) ||
            distance_from(body, stay) > patiences[i].leeway * body.collider->radius()) {
            stay = {body.position, body.rotation};
        } else if (++stay.ticks > patiences[i].calm_seconds * ticks_per_second) {
            body.velocity.angular *= kept_each_tick;
        }
        lingered = lingered || stay.ticks >= patiences[i].rest_seconds * ticks_per_second;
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
        length(body.velocity.angular) * radius + length(body.velocity.linear) < 2 * softest_blow) {
        ++body.rest.ticks;
        return;
    }
    body.rest = {body.position, body.rotation};
}

bool is_driven(const Body& body) noexcept {
    return body.motion == Motion::scripted &&
           (body.velocity.linear != Vec3(0) || body.velocity.angular != Vec3(0));
}

}  // namespace

void Islands::reset(const Space& space) {
    sets_.reset(space.bodies.size());
    numbers_.resize(space.bodies.size());
}

void Islands::number(const Space& space) noexcept {
    count_ = 0;
    for (const Index slot : space.moving) {
        if (sets_.find(slot) == slot) numbers_[slot] = count_++;
    }
    for (const Index slot : space.moving) numbers_[slot] = numbers_[sets_.find(slot)];
}

void Islands::put_to_sleep(Space& space) {
    restless_.assign(count_, false);
    for (const Index slot : space.moving) {
        Body& body = space.bodies[slot];
        if (body.dynamic()) count_rest(body, space.settings.gravity);
        const bool lingered = body.dynamic() && has_lingered(body, space.settings.gravity);
        if (body.rest.ticks < ticks_before_sleep && !lingered) restless_[of_body(slot)] = true;
    }
    for (const Index index : space.engaged) {
        const Pair& pair = space.pairs[index];
        if (pair.linked && space.awake(pair) &&
            (is_driven(space.bodies[pair.a]) || is_driven(space.bodies[pair.b]))) {
            restless_[of_pair(space, pair)] = true;
        }
    }
    std::erase_if(space.moving, [&](Index slot) {
        if (restless_[of_body(slot)]) return false;
        Body& body = space.bodies[slot];
        body.moving = false;
        body.velocity = body.drift = {};
        body.fall = body.spun = Vec3(0);
        body.stride = 0;
        body.slept_under = body.pushed;
        return true;
    });
}

}  // namespace tetrachord::physics
