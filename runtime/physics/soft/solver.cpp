#include "runtime/physics/soft/solver.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tetrachord::physics::soft {
namespace {

/// In flight the whole body's motion is kept exactly, so its shape need only be right to this share of its
/// size. Six times as much lets the error feed a vibration.
constexpr float unseen_strain = 5e-5F;
constexpr float unseen_travel = 0.01F;  // and to this share of how far it moves in a sub-step
constexpr float calm_wobble = 12;       // a wobble that moves by fewer such errors in a sub-step is let die

constexpr float contact_ratio = 2;  // a contact's stiffness over that of the nodes behind it

/// However stiff the body, its bounce is made to last this many of its shortest sub-steps, or it would be
/// lost.
constexpr float shortest_bounce = 10 * tick_seconds / 128;

/// Euler's equations for one implicit step, by one step of Newton's method.
Vec3 precessed(const Mat3& inertia, Vec3 spin, Vec3 torque, float seconds) {
    if (!(inertia[0][0] > 0)) return spin;
    const Vec3 momentum = inertia * spin;
    const Mat3 slope = inertia + seconds * (cross_matrix(spin) * inertia - cross_matrix(momentum));
    return spin + Vec3(inverse(DMat3(slope)) * DVec3(seconds * (torque - cross(spin, momentum))));
}

/// As SoftBody::change_step does for the whole of a soft body.
void change_step(Proxy& proxy, float seconds, Vec3 gravity) {
    RigidTrend& trend = proxy.trend;
    if (trend.step == seconds) return;
    if (seconds <= widest_step_change * trend.step) {
        trend.velocity = {trend.velocity.linear * (seconds / trend.step),
                          trend.velocity.angular * (seconds / trend.step)};
    } else if (!trend.supported) {
        trend.velocity.linear += gravity * (seconds - trend.step);
    }
    trend.pose = {(proxy.view.velocity.linear - trend.velocity.linear / 2.0F) * seconds,
                  (proxy.view.velocity.angular - trend.velocity.angular / 2.0F) * seconds};
    trend.step = seconds;
}

void predict_travel(Proxy& proxy, const Scheme& scheme, Vec3 gravity) {
    const BodyView& view = proxy.view;
    const bool remembers = proxy.anchored && proxy.dynamic();
    proxy.scheme =
        remembers || scheme.history == 0 ? scheme : Scheme(Integrator::implicit_euler, scheme.step);
    const float history = proxy.scheme.history;
    const float beta_h = proxy.scheme.beta_h;
    Velocity free = view.velocity;
    if (proxy.dynamic()) {
        change_step(proxy, scheme.step, gravity);
        proxy.inertia = proxy.inertia_at(turn_by(free.angular * (scheme.step / scheme.extrapolation)) *
                                         view.pose.rotation);
        free = {free.linear + history * proxy.trend.velocity.linear +
                    beta_h * (gravity + view.applied.force * view.inverse_mass),
                precessed(proxy.inertia, free.angular + history * proxy.trend.velocity.angular,
                          view.applied.torque, beta_h)};
    }
    proxy.travel = {history * proxy.trend.pose.linear + beta_h * free.linear,
                    history * proxy.trend.pose.angular + beta_h * free.angular};
}

}  // namespace

void Solver::begin(std::span<SoftBody* const> bodies, std::span<Proxy> proxies) {
    proxies_ = proxies;
    members_.clear();
    owners_.clear();
    const auto enrol = [&](std::size_t count, SoftBody* body, Proxy* proxy) {
        const Member member{static_cast<Index>(owners_.size()), static_cast<Index>(count + count % 2), body,
                            proxy};
        owners_.insert(owners_.end(), member.count, members_.size());
        return members_.emplace_back(member).first;
    };
    for (SoftBody* body : bodies) {
        firsts_.resize(std::max<std::size_t>(firsts_.size(), body->id.slot + 1));
        firsts_[body->id.slot] = enrol(body->size(), body, nullptr);
    }
    for (Proxy& proxy : proxies) {
        if (proxy.dynamic()) proxy.first = enrol(2, nullptr, &proxy);
    }
    diagonal_.assign(owners_.size(), 0);
    normal_gives_.assign(owners_.size(), 0);
    for (std::vector<Vec4>* values :
         {&inertias_, &inverse_inertias_, &travel_, &shift_, &trial_, &forces_, &residual_, &arms_, &normals_,
          &preconditioner_, &correction_, &change_, &direction_, &product_})
        values->assign(owners_.size(), Vec4(0));
}

/// BDF2 needs a sub-step before the first. Springs count in it only where a sub-step can follow them.
void Solver::invent_past(SoftBody& body) const {
    const Model& model = *body.model;
    const float step = body.step = scheme_.step;
    std::ranges::fill(body.v_trend, Vec4(0));
    body.add_forces(kernels_, std::numeric_limits<float>::max(), body.x.data(), body.v_trend.data());
    bool followed = true;
    for (std::size_t i = 0; i < body.size(); ++i)
        followed = followed && body.parameters.stiffness * model.node_stiffnesses[i] * square(step) <
                                   0.1F * model.network.masses[i];
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Vec4 pull = followed ? body.v_trend[i] / model.network.masses[i] : Vec4(0);
        body.v_trend[i] = body.pinned[i] ? Vec4(0) : (lift(gravity_) + pull) * step;
        body.x_trend[i] = (body.v[i] - body.v_trend[i] / 2.0F) * step;
    }
}

/// A body in flight that hardly wobbles is nearer to a rigid motion than to the last sub-step's forces, which
/// carry that step's error on. So that becomes the guess, if it lies `within` so many metres of the other.
void Solver::guess_rigidly(const SoftBody& body, std::size_t first, float within) {
    const std::vector<float>& masses = body.model->network.masses;
    const SoftBody::RigidMotion whole = body.rigid_motion();
    const NodeValues travels{&travel_[first]};
    const NodeValues shifts{&shift_[first]};
    Vec3A moment(0);
    for (std::size_t i = 0; i < body.size(); ++i) moment += (travels[i] + shifts[i]) * masses[i];
    const Mat3A turn =
        mat3_cast(normalize(Quat(1, whole.velocity.angular * (scheme_.step / scheme_.extrapolation / 2)))) -
        Mat3(1);
    const Vec3A mean = moment / body.model->mass;
    const Vec3A centre = whole.centre;
    Vec3A departure(0);
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Vec3A trial = mean + turn * (Vec3A::load(body.x[i]) - centre) - travels[i];
        departure += masses[i] * (trial - shifts[i]) * (trial - shifts[i]);
        trial_[first + i] = trial.padded();
    }
    if (sum(departure) < body.model->mass * square(within))
        std::copy_n(&trial_[first], body.size(), &shift_[first]);
}

void Solver::predict_body(Member& member) {
    SoftBody& body = *member.body;
    const Model& model = *body.model;
    const float beta_h = scheme_.beta_h;
    if (body.step == 0) invent_past(body);
    body.change_step(scheme_.step, gravity_);
    body.open_terms(scheme_);
    // The forces within a body that flies free turn with it.
    const Mat3A turn =
        mat3_cast(normalize(Quat(1, body.motion.velocity.angular * (body.touched ? 0 : scheme_.step / 2))));
    const bool flying = !body.touched && model.first_omega > 0;
    body.touched = body.pin_count > 0 || !body.applied.empty();
    const float stiffness = body.parameters.stiffness + body.damper_factor() * model.damping_time / beta_h;
    const Vec3A holding = body.motion.inverse_inertia * body.rolling_torque;
    const Vec3A centre = holding == Vec3A(0) ? Vec3(0) : body.rigid_motion().centre;
    const Vec3A gravity = gravity_;
    const float history = scheme_.history;
    float rounding = 0;
    float diagonal_sum = 0;
    for (std::size_t i = 0, at = member.first; i < body.size(); ++i, ++at) {
        const float mass = model.network.masses[i];
        const Vec3A push = gravity + cross(holding, Vec3A::load(body.x[i]) - centre) +
                           (body.applied.empty() ? Vec3A(0) : Vec3A::load(body.applied[i]) / mass);
        const float loose = body.pin_count > 0 && body.pinned[i] ? 0 : 1;
        const float inertia = mass / square(beta_h);
        const Vec3A trend = Vec3A::load(body.x_trend[i]) + beta_h * Vec3A::load(body.v_trend[i]);
        travel_[at] =
            (loose * (history * trend + beta_h * (Vec3A::load(body.v[i]) + beta_h * push))).padded();
        shift_[at] = (turn * Vec3A::load(body.pulls[i]) * (loose * square(beta_h))).padded();
        inertias_[at] = Vec4(inertia);
        inverse_inertias_[at] = Vec4(loose / inertia);
        diagonal_[at] = inertia + stiffness * model.node_stiffnesses[i];
        rounding += square(diagonal_[at]) * inverse_inertias_[at].x;
        diagonal_sum += diagonal_[at];
    }
    member.factored = needs_factor(body, beta_h, diagonal_sum);
    member.noise = (member.factored ? diagonal_sum : rounding) *
                   square(1e-7F * (model.radius + body.speed * scheme_.step));
    member.slack = member.noise + 1e-6F * std::abs(body.gas.pressure * body.gas.volume);
    const float unseen = std::min(unseen_strain * model.radius, unseen_travel * body.speed * scheme_.step);
    member.unseen =
        model.mass * square(unseen * square(model.first_omega) * body.parameters.stiffness * beta_h);
    if (flying && !body.touched) guess_rigidly(body, member.first, calm_wobble * unseen);
}

void Solver::predict_proxy(const Member& member) {
    const Proxy& proxy = *member.proxy;
    const float turning = (proxy.inertia[0][0] + proxy.inertia[1][1] + proxy.inertia[2][2]) / 3;
    for (const auto& [at, mass] : {std::pair(proxy.first, proxy.view.mass), {proxy.first + 1, turning}}) {
        inertias_[at] = Vec4(mass / square(proxy.scheme.beta_h));
        inverse_inertias_[at] = Vec4(mass > 0 ? 1 / inertias_[at].x : 0);
        shift_[at] = Vec4(0);
    }
}

void Solver::predict(const Scheme& scheme, Vec3 gravity) {
    scheme_ = scheme;
    gravity_ = gravity;
    rows_.clear();
    weights_.clear();
    for (Proxy& proxy : proxies_) predict_travel(proxy, scheme, gravity);
    for (Member& member : members_) member.body != nullptr ? predict_body(member) : predict_proxy(member);
}

Row& Solver::add_row(const Row& row) {
    Row& added = rows_.emplace_back(row);
    added.first = weights_.size();
    if (const Proxy* proxy = row.proxy) {
        // A joint's point turns with the rigid body. A contact's stays where the two touch.
        if (row.is_joint()) added.arm = turn_by(proxy->travel.angular) * row.arm;
        added.offset -= proxy->travel.linear +
                        (row.is_joint() ? added.arm - row.arm : cross(proxy->travel.angular, row.arm));
    }
    return added;
}

void Solver::weigh(Row& row, const SoftBody& body, const Embedded& point, float factor) {
    assert(&row == &rows_.back());  // a row's weights lie together
    for (int i = 0; i < 4; ++i) {
        const Weight added{firsts_[body.id.slot] + point.nodes[i], point.weights[i] * factor};
        if (added.weight == 0) continue;
        row.offset += added.weight * Vec3(travel_[added.node]);
        const auto known = std::find_if(weights_.begin() + row.first, weights_.end(),
                                        [&](const Weight& each) { return each.node == added.node; });
        if (known != weights_.end()) {
            known->weight += added.weight;
        } else {
            weights_.push_back(added);
            ++row.count;
        }
    }
}

float Solver::contact_stiffness(const SoftBody& body, const Embedded& point) const {
    float nodes = 0;
    for (int i = 0; i < 4; ++i)
        nodes += std::max(point.weights[i], 0.0F) * diagonal_[firsts_[body.id.slot] + point.nodes[i]];
    // A lone particle has nothing behind it, and needs all the stiffness that its mass can take.
    const float ratio = body.model->is_explicit() ? 10 * contact_ratio : contact_ratio;
    return std::min(ratio * nodes, body.model->mass * static_cast<float>(square(pi / shortest_bounce)));
}

void Solver::join_members() {
    groups_.reset(members_.size());
    for (Row& row : rows_) {
        const Index last = row.moves_proxy() ? row.proxy->first : weights_[row.first + row.count - 1].node;
        const Index first = row.count > 0 ? weights_[row.first].node : last;
        row.members = {owners_[first], owners_[last]};
        groups_.join(row.members[0], row.members[1]);
    }
}

Solver::GroupMotion Solver::group_motion() const {
    const DVec3 base =
        group_[0]->body != nullptr ? group_[0]->body->origin : DVec3(group_[0]->proxy->view.pose.position);
    double mass = 0;
    DVec3 moment(0);
    DVec3 momentum(0);
    DVec3 angular(0);
    DMat3 inertia(0);
    const auto about_point = [](DVec3 arm) { return DMat3(dot(arm, arm)) - outerProduct(arm, arm); };
    const auto add = [&](double own_mass, DVec3 arm, const Velocity& velocity, const Mat3& own_inertia) {
        mass += own_mass;
        moment += own_mass * arm;
        momentum += own_mass * DVec3(velocity.linear);
        angular += DVec3(own_inertia * velocity.angular) + own_mass * cross(arm, DVec3(velocity.linear));
        inertia += DMat3(own_inertia) + own_mass * about_point(arm);
    };
    for (const Member* member : group_) {
        if (const SoftBody* body = member->body) {
            const SoftBody::RigidMotion own = body->rigid_motion();
            add(body->model->mass, body->origin - base + DVec3(own.centre), own.velocity, own.inertia);
        } else {
            const BodyView& view = member->proxy->view;
            add(view.mass, DVec3(view.pose.position) - base, view.velocity,
                member->proxy->inertia_at(view.pose.rotation));
        }
    }
    const DVec3 centre = moment / mass;
    return {base + centre, angular - cross(centre, momentum), inertia - mass * about_point(centre)};
}

/// None of the integrators keeps angular momentum through a turn, so it is put back.
void Solver::spin_group(Vec3 angular_momentum) {
    const GroupMotion now = group_motion();
    const Vec3 spin = inverse(now.inertia) * DVec3(angular_momentum - now.angular_momentum);
    for (const Member* member : group_) {
        if (member->body != nullptr) {
            member->body->add_velocity({.angular = spin}, now.centre - member->body->origin);
            continue;
        }
        Proxy& proxy = *member->proxy;
        const Vec3 gain = cross(spin, Vec3(DVec3(proxy.view.pose.position) - now.centre));
        proxy.view.velocity = {proxy.view.velocity.linear + gain, proxy.view.velocity.angular + spin};
        proxy.trend.pose = {proxy.trend.pose.linear + gain * scheme_.step,
                            proxy.trend.pose.angular + spin * scheme_.step};
    }
}

void Solver::move_group() {
    bool supported = false;
    bool one_body = true;  // or several that are joined
    for (const Row* row : active_) {
        if (row->within_body) continue;
        supported = supported || row->members[0] == row->members[1];
        one_body = one_body && (row->is_joint() || row->moves_proxy());
        for (const Index member : row->members) {
            if (members_[member].body != nullptr) members_[member].body->touched = true;
        }
    }
    for (const Member* member : group_) {
        if (const SoftBody* body = member->body) {
            supported =
                supported || body->pin_count > 0 || !body->applied.empty() || body->rolling_torque != Vec3(0);
        } else {
            const Wrench& applied = member->proxy->view.applied;
            one_body =
                one_body && member->proxy->anchored && applied.force == Vec3(0) && applied.torque == Vec3(0);
        }
    }
    const bool free = one_body && !supported && (group_.size() > 1 || group_[0]->body != nullptr);
    const Vec3 angular_momentum = free ? group_motion().angular_momentum : Vec3(0);
    for (const Member* member : group_) {
        if (member->body != nullptr) {
            member->body->supported = supported;
            move_body(*member->body, member->first);
        } else {
            member->proxy->trend.supported = supported;
            move_proxy(*member->proxy, {shift_[member->first], shift_[member->first + 1]});
        }
    }
    if (free) spin_group(angular_momentum);
}

void Solver::move_body(SoftBody& body, std::size_t first) {
    const std::span shift = std::span(shift_).subspan(first, body.size());
    const float per_beta_h = 1 / scheme_.beta_h;
    for (std::size_t i = 0; i < body.size(); ++i) {
        const Vec4 travel = travel_[first + i] + shift[i];
        const Vec4 velocity = (travel - scheme_.history * body.x_trend[i]) * per_beta_h;
        body.x_trend[i] = scheme_.extrapolation * travel;
        body.v_trend[i] = scheme_.extrapolation * (velocity - body.v[i]);
        body.pulls[i] = shift[i] * square(per_beta_h);
        body.x[i] += body.x_trend[i];
        body.v[i] += body.v_trend[i];
    }
    if (scheme_.extrapolation != 1) body.measure_terms(kernels_, false);
    body.close_terms();
    body.shell_lags = true;
}

void Solver::move_proxy(Proxy& proxy, const Displacement& shift) {
    const Scheme& scheme = proxy.scheme;
    const auto move = [&](Vec3 travel, Vec3& velocity, Vec3& pose_trend, Vec3& velocity_trend) {
        velocity_trend =
            scheme.extrapolation * ((travel - scheme.history * pose_trend) / scheme.beta_h - velocity);
        velocity += velocity_trend;
        pose_trend = scheme.extrapolation * travel;
    };
    BodyView& view = proxy.view;
    RigidTrend& trend = proxy.trend;
    move(proxy.travel.linear + shift.linear, view.velocity.linear, trend.pose.linear, trend.velocity.linear);
    move(proxy.travel.angular + shift.angular, view.velocity.angular, trend.pose.angular,
         trend.velocity.angular);
    view.pose.position += trend.pose.linear;
    if (trend.pose.angular != Vec3(0))
        view.pose.rotation = normalize(turn_by(trend.pose.angular) * view.pose.rotation);
}

int Solver::advance(float left) {
    join_members();
    int iterations = 0;
    for (Index first = 0; first < members_.size(); ++first) {
        if (groups_.find(first) != first) continue;
        group_.clear();
        group_rows_.clear();
        for (Index member = first; member < members_.size(); ++member) {
            if (groups_.find(member) == first) group_.push_back(&members_[member]);
        }
        for (Row& row : rows_) {
            if (groups_.find(row.members[0]) == first) group_rows_.push_back(&row);
        }
        iterations += minimise() * static_cast<int>(group_.size());
        move_group();
    }
    for (Proxy& proxy : proxies_) {
        if (!proxy.dynamic()) move_proxy(proxy, {});
    }
    for (Row& row : rows_) {
        if (row.count > 0 && row.proxy != nullptr) {
            const Vec3 impulse = row.resist(row.stretch) * scheme_.step;
            for (const auto& [sum, share] :
                 {std::pair(&row.proxy->impulse, 1.0F), {&row.proxy->early_impulse, left}})
                *sum = {sum->linear + share * impulse, sum->angular + share * cross(row.arm, impulse)};
        }
        if (row.cache == nullptr) continue;
        const float gap = dot(row.normal, row.stretch);
        const float force = std::max(0.0F, -gap) * row.stiffness;
        *row.cache = {force, std::max(0.0F, -gap),
                      force > 0 ? (row.stretch - gap * row.normal) * (row.across / row.stiffness) : Vec3(0)};
    }
    return iterations;
}

}  // namespace tetrachord::physics::soft
