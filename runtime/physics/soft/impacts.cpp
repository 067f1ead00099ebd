#include "runtime/physics/soft/impacts.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "formats/support/hertz.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr float slowest_impact = 0.05F;  // m/s of approach
constexpr float slowest_slap = 0.15F;    // the same, for a body that already bears on the other

/// As a body rolls, each new point comes down at a small share of its rim's speed. A face that slaps down
/// after its edge has landed comes at nearly all of it.
constexpr float slap_share = 0.45F;

constexpr float liveliest = 0.9F;        // the restitution with no loss; the rest goes into vibration
constexpr float longest_impact = 0.25F;  // s

/// The nodes behind some places, with the share of each.
class Shares {
public:
    void add(const SoftBody& body, const ShellPlace& place, float weight) {
        for (int i = 0; i < 3; ++i) {
            const Embedded& point = body.model->shell.points[place.points[i]];
            for (int k = 0; k < 4; ++k) {
                const float share = weight * place.weights[i] * point.weights[k];
                if (share != 0) by_node_[point.nodes[k]] += share;
            }
        }
    }

    /// Keeps the greatest.
    void fill(NodeForce& force) const {
        std::vector<std::pair<float, Index>> ranked;
        ranked.reserve(by_node_.size());
        for (const auto& [node, share] : by_node_) ranked.emplace_back(std::max(share, 0.0F), node);
        std::ranges::sort(ranked, std::greater());
        ranked.resize(NodeForce::max_nodes);
        float total = 1e-30F;
        for (const auto& entry : ranked) total += entry.first;
        for (std::size_t i = 0; i < ranked.size(); ++i) {
            force.shares[i] = ranked[i].first / total;
            force.nodes[i] = ranked[i].second;
        }
    }

private:
    std::map<Index, float> by_node_;
};

/// The points that have just come to bear, taken together.
struct Onset {
    Vec3 point{0};
    Vec3 normal{0};
    Vec3 drag{0};
    float speed = 0;
    float delay = 1e9F;      // s into the sub-step
    float patch_radius = 0;  // m, the radius of those that came down flat together
    std::array<Shares, 2> shares;
};

float approach_of(const ContactPoint& contact, const Row& row) {
    return -dot(contact.velocity, row.normal);
}

bool arrives(const ContactPoint& contact, const Row& row) {
    return contact.fresh && row.cache->force > 0 && approach_of(contact, row) > slowest_impact;
}

Onset gather_onset(std::span<const ContactPoint> contacts, std::span<const Row> rows) {
    Onset onset;
    float total = 0;
    float least_gap = 1e9F;
    for (const ContactPoint& contact : contacts) {
        const Row& row = rows[contact.row];
        if (!arrives(contact, row)) continue;
        const float weight = row.cache->force;
        total += weight;
        onset.point += weight * contact.point;
        onset.normal += weight * row.normal;
        onset.speed += weight * approach_of(contact, row);
        onset.drag += weight * (contact.velocity + row.normal * approach_of(contact, row));
        onset.delay = std::min(onset.delay, std::max(0.0F, contact.gap) / approach_of(contact, row));
        least_gap = std::min(least_gap, contact.gap);
    }
    onset.point /= total;
    onset.speed /= total;
    onset.normal =
        length(onset.normal) > 1e-3F * total ? normalize(onset.normal) : rows[contacts.front().row].normal;
    // Friction stops the slip of a ball with two sevenths of its momentum.
    onset.drag *= -2 / (7 * total * onset.speed * (1 + liveliest));
    onset.drag *= std::min(1.0F, rows[contacts.front().row].friction / (length(onset.drag) + 1e-9F));

    const Pair& pair = *contacts.front().pair;
    for (const ContactPoint& contact : contacts) {
        if (!arrives(contact, rows[contact.row])) continue;
        onset.shares[0].add(*pair.a, contact.on_a, rows[contact.row].cache->force);
        if (pair.b != nullptr) onset.shares[1].add(*pair.b, contact.on_b, rows[contact.row].cache->force);
        const Vec3 offset = contact.point - onset.point;
        const float aside = length(offset - onset.normal * dot(onset.normal, offset));
        if (contact.gap - least_gap < 0.02F * aside) onset.patch_radius = std::max(onset.patch_radius, aside);
    }
    return onset;
}

/// One side of an impact, as if it were rigid.
struct ImpactBody {
    Vec3 velocity{0};  // of the point
    float rim_speed = 0;
    float inverse_mass = 0;
    float compliance = 0;
    float curvature = 0;
    float restitution = 1;
    const SoftBody* body = nullptr;  // null if it is rigid
};

ImpactBody soft_impact_body(const SoftBody& body, const SoftBody::RigidMotion& whole, Vec3 point,
                            Vec3 normal) {
    const Model& model = *body.model;
    const Vec3 arm = point - body.world(whole.centre);
    const Vec3 lever = cross(arm, normal);
    return {.velocity = whole.velocity.linear + cross(whole.velocity.angular, arm),
            .rim_speed = length(whole.velocity.angular) * model.radius,
            .inverse_mass = 1 / model.mass + dot(lever, whole.inverse_inertia * lever),
            .compliance = model.compliance / body.parameters.stiffness,
            .curvature = model.curvature,
            .restitution = liveliest * std::exp(-model.network.loss * body.parameters.damping),
            .body = &body};
}

/// The mean curvature of a rigid body about a point, as a soft one of that radius feels it.
float curvature_near(const BodyView& view, Vec3 point, float radius) {
    const Distance own = view.distance(point);
    const Vec3 first =
        normalize(cross(own.normal, std::abs(own.normal.x) < 0.7F ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
    const float aside = radius / 4;
    float sum = 0;
    for (const Vec3 way : {first, -first, cross(own.normal, first), cross(first, own.normal)}) {
        const float fall = std::clamp(view.distance(point - own.normal * own.distance + aside * way).distance,
                                      0.0F, 0.99F * aside);
        sum += 2 * fall / (square(aside) - square(fall));  // exact for a ball
    }
    return sum / 4;
}

/// Half a swing of the mass on the walls of whichever bodies are hollow.
float wall_seconds(std::initializer_list<const SoftBody*> bodies, float mass, float speed) {
    float give = 0;  // m/N
    for (int round = 0; round < 3; ++round) {
        const float depth = speed * std::sqrt(mass * std::exchange(give, 0.0F));
        for (const SoftBody* body : bodies) {
            if (const float stiffness = body != nullptr ? wall_stiffness(*body, depth) : 0; stiffness > 0)
                give += 1 / stiffness;
        }
    }
    return static_cast<float>(pi) * std::sqrt(mass * give);
}

float contact_seconds(float mass, float speed, float compliance, float curvature, float patch) {
    const double hertz = HertzPair{compliance, curvature}.contact_seconds(mass, speed);
    const double punch = pi * std::sqrt(mass * compliance / (2 * patch + 1e-9));
    return std::min<float>(std::min(hertz, punch), longest_impact);
}

SoftImpact::Side soft_side(const SoftBody& body, const Shares& shares, const NodeForce& force,
                           const Onset& onset, float sign) {
    const Pose pose{body.world(Vec3(0)), body.rotation};
    const Quat back = conjugate(body.rotation);
    SoftImpact::Side side{body.id,
                          force,
                          {{},
                           pose.to_local(onset.point),
                           back * (sign * onset.normal),
                           back * (sign * onset.drag),
                           body.model->curvature}};
    side.force.impulse_local = back * (sign * force.impulse_local);
    if (body.model->hollow) {
        side.force.patch.pressure = body.gas.pressure;
        side.force.patch.swelling = body.gas.held_volume / body.gas.rest_volume;
    }
    shares.fill(side.force);
    return side;
}

/// A small rigid body is in and out within a sub-step or two, which would leave it no bounce. It gets the
/// rest of its impulse here.
void rebound(const Pair& pair, const SoftImpact& impact, Vec3 normal, float left) {
    SoftBody& body = *pair.a;
    Proxy& proxy = *pair.proxy;
    const SoftBody::RigidMotion whole = body.rigid_motion();
    const ImpactBody own = soft_impact_body(body, whole, impact.point, normal);
    const float parting = dot(own.velocity - proxy.view.velocity.linear, normal);
    const float restitution = std::sqrt(body.finish.restitution * proxy.view.finish.restitution);
    const Vec3 impulse = normal * (std::max(0.0F, restitution * impact.speed - parting) /
                                   (proxy.view.inverse_mass + own.inverse_mass));
    body.add_velocity({impulse / body.model->mass,
                       whole.inverse_inertia * cross(impact.point - body.world(whole.centre), impulse)},
                      whole.centre);

    proxy.view.velocity.linear -= impulse * proxy.view.inverse_mass;
    proxy.impulse.linear -= impulse;
    proxy.early_impulse.linear -= impulse * left;
}

}  // namespace

std::optional<SoftImpact> find_impact(std::span<const ContactPoint> contacts, std::span<const Row> rows,
                                      float time, float step) {
    assert(contacts.front().pair == contacts.back().pair);
    Pair& pair = *contacts.front().pair;
    const auto first = std::ranges::find_if(
        contacts, [&](const ContactPoint& each) { return arrives(each, rows[each.row]); });
    if (first == contacts.end() || pair.busy_seconds > 0) return std::nullopt;
    const Onset onset = gather_onset(contacts, rows);
    const ImpactBody a = soft_impact_body(*pair.a, pair.a->rigid_motion(true), onset.point, onset.normal);
    ImpactBody b;
    if (pair.b != nullptr) {
        b = soft_impact_body(*pair.b, pair.b->rigid_motion(true), onset.point, onset.normal);
    } else {
        const BodyView& view = pair.proxy->view;
        Vec4 own(0);  // the rigid body has by now been slowed, so its velocity is taken from the contact's
        for (int i = 0; i < 3; ++i) {
            const Embedded& point = pair.a->model->shell.points[first->on_a.points[i]];
            own += first->on_a.weights[i] * (point.of(pair.a->v) - point.of(pair.a->v_trend));
        }
        b = {.velocity = Vec3(own) - first->velocity,
             .rim_speed = top_speed(view) - length(view.velocity.linear),
             .inverse_mass = dot(onset.normal, pair.proxy->support) > 0.7F
                                 ? 0
                                 : view.inverse_mass_at(onset.point, onset.normal),
             .curvature = curvature_near(view, onset.point, 1 / a.curvature)};
    }
    // A point that only wobbles into the other body has little mass behind it.
    const float together = dot(b.velocity - a.velocity, onset.normal);
    if (pair.bearing && together < std::max(slowest_slap, slap_share * (a.rim_speed + b.rim_speed)))
        return std::nullopt;
    const float speed = together > onset.speed / 2 ? together : onset.speed;
    const float mass = std::clamp(together / speed, 0.03F, 1.0F) / (a.inverse_mass + b.inverse_mass);

    SoftImpact impact{
        .time = time + std::min(onset.delay, step),
        .point = onset.point,
        .speed = speed,
        .restitution = pair.b != nullptr ? std::sqrt(a.restitution * b.restitution) : a.restitution};
    impact.impulse = (1 + impact.restitution) * mass * speed;
    const float curvature = a.curvature + b.curvature;
    const float solid =
        contact_seconds(mass, speed, a.compliance + b.compliance, curvature, onset.patch_radius);
    const float walls = wall_seconds({a.body, b.body}, mass, speed);
    const float flattening = 1 + square(walls) / (square(walls) + square(solid));
    const NodeForce force{
        .duration = std::min(std::hypot(solid, walls), longest_impact),
        .energy = mass * square(speed) / 2,
        .impulse_local = (onset.normal + onset.drag) * impact.impulse,
        .patch = {1 / curvature, flattening / (pair.b != nullptr ? 2.0F : 1.0F), speed, impact.restitution}};
    impact.a = soft_side(*pair.a, onset.shares[0], force, onset, 1);
    if (pair.b != nullptr) {
        impact.b = soft_side(*pair.b, onset.shares[1], force, onset, -1);
    } else {
        impact.b.touch = pair.proxy->view.touch(onset.point, -onset.normal, -onset.drag);
        if (pair.proxy->dynamic() && !pair.proxy->anchored &&
            pair.proxy->view.mass < pair.a->model->mass / 10 && force.duration < 4 * step)
            rebound(pair, impact, onset.normal, 1 - (time + step) / tick_seconds);
    }
    pair.busy_seconds = force.duration;
    for (SoftBody* body : {pair.a, pair.b}) {
        if (body != nullptr)
            body->impact_ticks =
                std::max(body->impact_ticks,
                         1 + static_cast<int>((impact.time + 1.3F * force.duration) / tick_seconds));
    }
    return impact;
}

// The gas presses on the flattened patch. The wall's own resistance grows only as the root of the depth once
// that exceeds its thickness (Pogorelov's mirror buckling).
float wall_stiffness(const SoftBody& body, float depth) {
    const Model& model = *body.model;
    if (!(model.wall_thickness > 0)) return 0;
    return 2 * static_cast<float>(pi) * std::max(body.gas.pressure, 0.0F) / model.curvature +
           body.parameters.stiffness * model.wall_stiffness / std::sqrt(1 + depth / model.wall_thickness);
}

NodeForce scrape_of(const Pair& pair, const SoftBody& body) {
    // Friction is taken to waver by this share of itself, over this length. Both are chosen, not measured.
    constexpr float wavering = 0.25F;
    constexpr float grain = 0.5e-3F;      // m
    constexpr float creep_speed = 0.02F;  // m/s; a rolling or settling body slips by less
    const float slip = pair.slip / pair.weight - creep_speed;
    if (!(slip > 0) || !(length(pair.dragged) > 0)) return {};
    // It rubs along the surface, and rides over the roughness as hard.
    const Vec3 impulse = pair.dragged + normalize(pair.pushed) * length(pair.dragged);
    NodeForce force{.duration = 2 * tick_seconds,
                    .energy = length(pair.dragged) * slip,
                    .impulse_local = conjugate(body.rotation) * impulse * (2 * wavering),
                    .grain = grain / slip};
    Shares shares;
    shares.add(body, nearest_on_shell(body, pair.pushed_at / pair.weight).place, 1);
    shares.fill(force);
    return force;
}

NodeForce outside_impact(const SoftBody& body, const ShellPlace& place, Vec3 impulse, float speed) {
    const Model& model = *body.model;
    const float mass = std::min(model.mass, length(impulse) / speed);
    NodeForce force{.duration = std::min(
                        std::hypot(contact_seconds(mass, speed, model.compliance / body.parameters.stiffness,
                                                   model.curvature, 0),
                                   wall_seconds({&body}, mass, speed)),
                        longest_impact),
                    .energy = length(impulse) * speed / 2,
                    .impulse_local = conjugate(body.rotation) * impulse};
    Shares shares;
    shares.add(body, place, 1);
    shares.fill(force);
    return force;
}

}  // namespace tetrachord::physics::soft
