#include "runtime/physics/soft/stepper.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "runtime/base/denormals.hpp"
#include "runtime/physics/soft/impacts.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr int fewest_sub_steps = 4;
constexpr float fewest_close_sub_steps = 6;
constexpr int most_sub_steps = 128;
constexpr float steps_in_a_bounce = 14;
constexpr int most_calm_sub_steps = 16;
constexpr float calm_speed = 0.15F;   // m/s; a slower approach does not call for more sub-steps
constexpr float widest_turn = 0.1F;   // radians in a sub-step
constexpr float still_speed = 0.03F;  // radii a second
constexpr int ticks_to_sleep = 30;
constexpr float tension_share = 0.25F;  // of the way to the springs' present tension, in each tick

constexpr float rubbing_loss = 0.6F;  // of a body that is gripped all over; chosen, not measured

// The hand is a spring on one point, and a damper on the whole body.
constexpr float drag_rate = 20;           // rad/s
constexpr float drag_acceleration = 100;  // m/s^2 at most
constexpr float drag_damping = 0.25F;     // of the velocity, in each tick

class Lap {
public:
    /// The time since the last call, or since it was made.
    float milliseconds() {
        const auto before = std::exchange(last_, std::chrono::steady_clock::now());
        return std::chrono::duration<float, std::milli>(last_ - before).count();
    }

private:
    std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// How many sub-steps in a tick follow an impact closely. A sheet gives long before sound has crossed it.
float close_sub_steps(const SoftBody& body) {
    const Model& model = *body.model;
    float rate = std::sqrt(body.parameters.stiffness) / model.step;
    if (!model.sheet.empty()) {
        const float omega = std::sqrt(wall_stiffness(body, 0) / model.mass);
        rate = std::min(rate, steps_in_a_bounce * omega / static_cast<float>(pi));
    }
    return std::max(fewest_close_sub_steps, tick_seconds * rate);
}

/// Whether the two sides could come together within the tick, quickly enough to bounce.
bool expects_impact(const Pair& pair) {
    const SoftBody& a = *pair.a;
    if (pair.b != nullptr) {
        const Vec3 apart = Vec3(a.ball) - Vec3(pair.b->ball);
        const Vec3 velocity = a.motion.velocity.linear - pair.b->motion.velocity.linear;
        const float approach = -dot(velocity, apart) / (length(apart) + 1e-9F);
        return approach > calm_speed &&
               length(apart) - a.ball.w - pair.b->ball.w < 1.5F * approach * tick_seconds;
    }
    const BodyView& view = pair.proxy->view;
    const Distance found = view.distance(a.ball);
    const float approach =
        dot(view.velocity_at(Vec3(a.ball) - found.normal * found.distance) - a.motion.velocity.linear,
            found.normal);
    return approach > calm_speed && found.distance - a.ball.w < 1.5F * approach * tick_seconds;
}

void follow_tensions(SoftBody& body, float share) {
    const SoftNetwork& network = body.model->network;
    const bool taut = body.gas.pressure != 0 || body.pin_count > 0 || !body.anchors.empty();
    if (!taut && body.gas.open_ticks == 0) return body.tensions.clear();
    if (body.impact_ticks > 0) return;
    body.tensions.resize(network.springs.size());
    for (std::size_t i = 0; i < network.springs.size(); ++i) {
        const float now =
            std::max(body.spring_states[i / pack_size].length.start[i % pack_size], shortest_length);
        const float tension = network.springs[i].stiffness * body.parameters.stiffness *
                              std::max(-1.0F, 1 - network.springs[i].rest_length / now);
        body.tensions[i] += share * (tension - body.tensions[i]);
    }
}

void notice_forces(SoftBody& body, float gravity) {
    const Vec4 sum = std::accumulate(body.applied.begin(), body.applied.end(), Vec4(0));
    if (body.asleep && distance(sum, body.resting_force) > waking_share * gravity * body.model->mass)
        body.wake();
    if (!body.asleep) body.resting_force = sum;
}

void sample_spring(SoftBody& body, float time) {
    const SoftNetwork::Spring& spring = body.model->network.springs[*body.traced];
    const auto [a, b] = spring.ends;
    const float now = distance(body.x[a], body.x[b]);
    const float stretch = now - spring.rest_length;
    const float rate = dot(body.v[b] - body.v[a], body.x[b] - body.x[a]) / std::max(now, shortest_length);
    body.samples.push_back({time, now, stretch, rate,
                            body.parameters.stiffness * spring.stiffness * stretch +
                                body.damper_factor() * spring.damper * rate});
}

/// Slows the body's turning by the torque with which its own flattening resists it. What was enough to stop
/// it acts throughout the next tick as a warm start, or it would creep on in every tick.
void resist_rolling(SoftBody& body) {
    const float most = body.finish.rolling_resistance * body.contact_impulse * body.model->radius;
    const Vec3 given = body.rolling_torque * tick_seconds;
    if (most == 0 && given == Vec3(0)) return;
    const Vec3 wanted = given - body.motion.angular_momentum;
    const bool stops = length(wanted) < most;
    const Vec3 impulse = stops ? wanted : wanted * (most / (length(wanted) + 1e-30F));
    body.add_velocity({.angular = body.motion.inverse_inertia * (impulse - given)}, Vec3(0));
    body.rolling_torque =
        stops && body.pin_count == 0 && body.anchors.empty() ? impulse / tick_seconds : Vec3(0);
}

/// Whatever forces were asked for, the numbers stay usable. Returns whether it had to act.
bool keep_in_range(SoftBody& body, DVec3 origin_before, const Kernels& kernels) {
    const bool finite =
        std::isfinite(body.speed + body.ball.w + length(body.motion.velocity.linear) + length(body.origin));
    if (finite && body.speed <= 2 * max_speed && all(lessThan(abs(body.origin), DVec3(max_distance))))
        return false;
    for (Vec4& velocity : body.v)
        velocity = finite ? velocity * std::min(1.0F, max_speed / (length(velocity) + 1)) : Vec4(0);
    body.origin = finite ? clamp(body.origin, -0.999 * max_distance, 0.999 * max_distance) : origin_before;
    if (!finite) {
        body.rotation = no_rotation;
        std::ranges::fill(body.corotation.rotations, no_rotation);
        for (std::size_t i = 0; i < body.size(); ++i) body.x[i] = Vec4(body.model->network.positions[i], 0);
        body.gas.held_volume = body.gas.rest_volume;
    }
    body.factor = {};
    body.measure_terms(kernels, true);
    body.refresh();
    return true;
}

}  // namespace

int Stepper::choose_sub_steps(const Island& island) const {
    if (settings_.sub_steps > 0) return settings_.sub_steps;
    float wanted = fewest_sub_steps;
    for (const SoftBody* body : island.bodies) {
        const bool lively = body->impact_ticks > 0 || body->model->is_explicit();
        wanted = std::max(
            {wanted,
             lively ? close_sub_steps(*body)
                    : std::min<float>(close_sub_steps(*body) / 4, body->touched ? most_calm_sub_steps : 0),
             length(body->motion.velocity.angular) * tick_seconds / widest_turn});
    }
    for (const Pair* pair : island.pairs) {
        if (!expects_impact(*pair)) continue;
        wanted = std::max(wanted, pair->b != nullptr
                                      ? std::min(close_sub_steps(*pair->a), close_sub_steps(*pair->b))
                                      : close_sub_steps(*pair->a));
    }
    return std::lround(std::min<float>(wanted, most_sub_steps));
}

void Stepper::add_drag_joint(SoftBody& body) {
    if (!body.drag_joint) return;
    const Model& model = *body.model;
    const Embedded& point = model.shell.points[body.drag_joint->point];
    // It never pulls hard enough to draw the point far out of the body.
    const float tearing = point.of(model.node_stiffnesses) * body.parameters.stiffness * model.radius;
    solver_.weigh(solver_.add_row({.offset = body.points[body.drag_joint->point] - body.drag_joint->target,
                                   .stiffness = model.mass * square(drag_rate),
                                   .max_force = std::clamp(tearing, 0.2F * drag_acceleration * model.mass,
                                                           drag_acceleration * model.mass)}),
                  body, point, 1);
}

void Stepper::review_contacts(float time, float step) {
    const std::span<const Row> rows = solver_.rows();
    for (auto first = contact_points_.begin(); first != contact_points_.end();) {
        Pair& pair = *first->pair;
        const auto end = std::find_if(first, contact_points_.end(),
                                      [&](const ContactPoint& each) { return each.pair != &pair; });
        if (const std::optional<SoftImpact> impact =
                pair.a != pair.b ? find_impact({first, end}, rows, time, step) : std::nullopt)
            impacts.push_back(*impact);
        pair.bearing = false;
        for (; first != end; ++first) {
            const Row& row = rows[first->row];
            const float impulse = row.cache->force * step;
            pair.bearing = pair.bearing || impulse > 0;
            pair.pushed += impulse * row.normal;
            pair.pushed_at += impulse * first->point;
            pair.weight += impulse;
            if (row.across >= row.stiffness || pair.busy_seconds > 0)
                continue;  // an impact sounds its own slip
            pair.slip += impulse * length(cross(first->velocity, row.normal));
            pair.dragged -= row.cache->shear * (row.stiffness * step);
        }
    }
}

void Stepper::sub_step(const Island& island, const Scheme& scheme, float time) {
    Lap lap;
    solver_.predict(scheme, settings_.gravity);
    counts.motion_ms += lap.milliseconds();
    contact_points_.clear();
    for (SoftBody* body : island.bodies) {
        if (body->traced) sample_spring(*body, time);
        if (time > 0 && !island.pairs.empty()) body->measure_speed();
        if (body->drag_joint) body->follow_nodes();
    }
    for (Pair* pair : island.pairs) {
        const std::size_t before = contact_points_.size();
        collide(*pair, solver_, contact_points_);
        pair->bearing = pair->bearing && contact_points_.size() > before;
        pair->busy_seconds -= scheme.step;
    }
    for (SoftBody* body : island.bodies) {
        coupling_.add_anchors(*body, solver_);
        add_drag_joint(*body);
    }
    coupling_.add_supports(solver_);
    counts.collision_ms += lap.milliseconds();
    counts.iterations += solver_.advance(1 - time / tick_seconds);
    counts.motion_ms += lap.milliseconds();
    review_contacts(time, scheme.step);
    coupling_.review_supports(scheme.step);
    counts.collision_ms += lap.milliseconds();
}

void Stepper::report_contact(const Pair& pair) {
    if (!(pair.weight > 0) || pair.a == pair.b) return;
    // A body does not roll on what it is anchored to.
    for (SoftBody* body : {pair.a, pair.b}) {
        if (body != nullptr && pair.anchored.empty()) body->contact_impulse += pair.weight;
    }
    if (!(length(pair.pushed) > 0)) return;
    for (SoftBody* body : {pair.a, pair.b}) {
        if (body == nullptr || pair.b == nullptr) continue;
        if (const NodeForce scrape = scrape_of(pair, *body); scrape.energy > 0)
            rubs.push_back({body->id, scrape});
    }
    if (pair.proxy == nullptr || !pair.bearing || pair.busy_seconds > 0) return;
    contacts.push_back({pair.a->id,
                        pair.proxy->view.touch(pair.pushed_at / pair.weight, -normalize(pair.pushed)),
                        pair.weight / tick_seconds, pair.slip / pair.weight, scrape_of(pair, *pair.a)});
}

/// An island sleeps as one, once the rigid bodies that it holds up do. It goes on holding them.
void Stepper::update_sleep(const Island& island, std::vector<std::pair<BodyId, Wrench>> loads) {
    bool still = settings_.sleeping && std::ranges::all_of(loads, [&](const auto& load) {
                     return coupling_.proxy(load.first).view.asleep;
                 });
    for (SoftBody* body : island.bodies) {
        const bool driven = body->drag_joint || body->traced || body->gas.open_ticks > 0;
        const bool held = body->supported || settings_.gravity == Vec3(0);
        const float slowest = body->supported ? still_speed * body->model->radius : 1e-6F;
        body->still_ticks = !driven && held && body->speed < slowest ? body->still_ticks + 1 : 0;
        still = still && body->still_ticks >= ticks_to_sleep;
        body->drag_joint.reset();
    }
    for (SoftBody* body : island.bodies) {
        body->asleep = still;
        if (!still) continue;
        std::ranges::fill(body->v, Vec4(0));
        std::ranges::fill(body->v_trend, Vec4(0));
        std::ranges::fill(body->x_trend, Vec4(0));
        body->refresh();
    }
    if (still) island.bodies.front()->resting_loads = std::move(loads);
}

/// A vibration rubs the patch on what it lies on, and strains that too if it is soft. The loss grows as the
/// patch's width over the body's. An impact is over too soon to count.
void Stepper::measure_contact_losses(const Island& island) {
    for (SoftBody* body : island.bodies) {
        if (body->impact_ticks == 0) body->contact_loss = 0;
    }
    for (const ContactPoint& contact : contact_points_) {
        const Row& row = solver_.rows()[contact.row];
        for (const auto& [own, other] :
             {std::pair(contact.pair->a, contact.pair->b), {contact.pair->b, contact.pair->a}}) {
            if (own == nullptr || own->impact_ticks > 0 || !(row.cache->force > 0)) continue;
            const float loss = rubbing_loss * std::min(row.friction, 1.0F) +
                               (other != nullptr ? other->model->network.loss : 0);
            own->contact_loss =
                std::sqrt(square(own->contact_loss) + square(loss) / static_cast<float>(own->points.size()));
        }
    }
}

void Stepper::finish_bodies(const Island& island) {
    for (SoftBody* body : island.bodies) {
        const DVec3 before = body->origin;
        body->refresh();
        if (keep_in_range(*body, before, kernels())) ++counts.resets;
        follow_tensions(*body, tension_share);

        body->impact_ticks = std::max(0, body->impact_ticks - 1);
    }
    measure_contact_losses(island);
    for (const Pair* pair : island.pairs) report_contact(*pair);
    for (SoftBody* body : island.bodies) {
        resist_rolling(*body);
        if (body->untangle(kernels(), std::exchange(body->contact_impulse, 0.0F) / tick_seconds))
            ++counts.resets;
    }
}

void Stepper::run_island(const Island& island, physics::World& rigid) {
    Lap lap;
    open_pairs(island, rigid);
    const int count = choose_sub_steps(island);
    counts.collision_ms += lap.milliseconds();
    const Scheme scheme(settings_.integrator, tick_seconds / static_cast<float>(count));
    solver_.begin(island.bodies, coupling_.proxies());
    for (SoftBody* body : island.bodies) {
        if (!body->drag_joint) continue;
        const Velocity& velocity = body->motion.velocity;
        body->add_velocity({-drag_damping * velocity.linear, -drag_damping * velocity.angular}, Vec3(0));
    }
    for (int i = 0; i < count; ++i) sub_step(island, scheme, static_cast<float>(i) * scheme.step);

    lap = {};
    finish_bodies(island);
    for (const Proxy& proxy : coupling_.proxies()) {
        if (proxy.impulse.linear == Vec3(0) && proxy.impulse.angular == Vec3(0)) continue;
        island.bodies.front()->reactions.push_back(
            {proxy.view.id, {proxy.impulse.linear / tick_seconds, proxy.impulse.angular / tick_seconds}});
    }
    update_sleep(island, coupling_.hand_back(island.bodies, rigid));
    counts.awake += island.bodies.size();
    counts.sub_steps += count * island.bodies.size();
    counts.motion_ms += lap.milliseconds();
}

void Stepper::begin_step(std::span<SoftBody* const> bodies, const Settings& settings, physics::World& rigid) {
    const FlushDenormals flush;
    Lap lap;
    settings_ = settings;
    impacts.clear();
    contacts.clear();
    rubs.clear();
    counts = {};
    for (auto& entry : pairs_) entry.second.wanted = false;
    for (SoftBody* body : bodies) {
        body->pump();
        body->samples.clear();
        notice_forces(*body, length(settings.gravity));
        body->travel_m = (1.25F * body->speed + length(settings.gravity) * tick_seconds) * tick_seconds;
        body->reach_m = body->travel_m + 0.1F * body->model->radius;
        find_rigid_pairs(*body, rigid);
    }
    find_soft_pairs(bodies);
    std::erase_if(pairs_, [](const auto& entry) { return !entry.second.wanted; });
    const std::vector<Island> islands = make_islands(bodies, rigid);
    counts.collision_ms += lap.milliseconds();
    for (const Island& island : islands) {
        for (SoftBody* body : island.bodies) {
            body->resting_loads.clear();
            body->reactions.clear();
        }
    }
    for (const SoftBody* body : bodies) {
        for (const auto& [id, wrench] : body->resting_loads)
            std::ignore = rigid.apply_force(id, wrench.force, wrench.torque);  // the body may be gone
    }
    for (const Island& island : islands) run_island(island, rigid);
    reactions.clear();
    for (SoftBody* body : bodies) {
        body->applied.clear();
        reactions.insert(reactions.end(), body->reactions.begin(), body->reactions.end());
    }
    std::ranges::stable_sort(impacts, {}, &SoftImpact::time);
}

void Stepper::inflate(SoftBody& body, bool shaped) {
    constexpr int most_rounds = 100;
    const std::array<SoftBody*, 1> alone{&body};
    const Scheme scheme(Integrator::implicit_euler,
                        20 * body.model->step / std::sqrt(body.parameters.stiffness));
    solver_.begin(alone, {});
    body.gas.open_ticks = 1;
    for (int round = 0; round < most_rounds && !shaped; ++round) {
        const float before = body.gas.volume;
        solver_.predict(scheme, Vec3(0));
        solver_.advance(1);
        std::ranges::fill(body.v, Vec4(0));
        std::ranges::fill(body.pulls, Vec4(0));
        if (std::abs(body.gas.volume - before) < 1e-5F * before) break;
    }
    body.open_terms(scheme);
    body.gas.open_ticks = 0;
    body.measure_terms(kernels(), true);
    follow_tensions(body, 1);
}

}  // namespace tetrachord::physics::soft
