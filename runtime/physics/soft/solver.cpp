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
    for (std::vector<Vec4>* values : {&inertias_, &inverse_inertias_, &travel_, &shift_, &trial_, &forces_,
                                      &residual_, &preconditioner_, &change_, &direction_, &product_})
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

/// Conjugate gradients that stop early can only take energy out of a body, if they start from its shape as it
/// is. From the last sub-step's forces they carry that step's error on, and keep a tremble going. So a rigid
/// motion becomes the guess, if it lies `within` so many metres of that one.
void Solver::guess_rigidly(const SoftBody& body, std::size_t first, float within) {
    const std::vector<float>& masses = body.model->network.masses;
    const SoftBody::RigidMotion whole = body.rigid_motion();
    Vec4 moment(0);
    for (std::size_t i = 0; i < body.size(); ++i)
        moment += (travel_[first + i] + shift_[first + i]) * masses[i];
    const Mat3 turn =
        mat3_cast(normalize(Quat(1, whole.velocity.angular * (scheme_.step / scheme_.extrapolation / 2)))) -
        Mat3(1);
    const Vec4 mean = moment / body.model->mass;
    float departure = 0;
    for (std::size_t i = 0, at = first; i < body.size(); ++i, ++at) {
        const Vec4 travel =
            body.pin_count > 0 ? Vec4(0) : mean + lift(turn * (Vec3(body.x[i]) - whole.centre));
        trial_[at] = travel - travel_[at];
        departure += masses[i] * dot(trial_[at] - shift_[at], trial_[at] - shift_[at]);
    }
    if (departure < body.model->mass * square(within))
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
    const Mat3 turn =
        mat3_cast(normalize(Quat(1, body.motion.velocity.angular * (body.touched ? 0 : scheme_.step / 2))));
    const bool flying = !body.touched && model.first_omega > 0;
    body.touched = body.pin_count > 0 || !body.applied.empty();
    const float stiffness = body.parameters.stiffness + body.damper_factor() * model.damping_time / beta_h;
    float rounding = 0;
    for (std::size_t i = 0, at = member.first; i < body.size(); ++i, ++at) {
        const float mass = model.network.masses[i];
        const Vec4 push = body.applied.empty() ? lift(gravity_) : lift(gravity_) + body.applied[i] / mass;
        const float loose = body.pin_count > 0 && body.pinned[i] ? 0 : 1;
        const float inertia = mass / square(beta_h);
        travel_[at] = loose * (scheme_.history * (body.x_trend[i] + beta_h * body.v_trend[i]) +
                               beta_h * (body.v[i] + beta_h * push));
        shift_[at] = lift(turn * Vec3(body.pulls[i])) * (loose * square(beta_h));
        inertias_[at] = Vec4(inertia);
        inverse_inertias_[at] = Vec4(loose / inertia);
        diagonal_[at] = inertia + stiffness * model.node_stiffnesses[i];
        rounding += square(diagonal_[at]) * inverse_inertias_[at].x;
    }
    member.noise = rounding * square(1e-7F * (model.radius + body.speed * scheme_.step));
    const float unseen = std::min(unseen_strain * model.radius, unseen_travel * body.speed * scheme_.step);
    member.unseen =
        model.mass * square(unseen * square(model.first_omega) * body.parameters.stiffness * beta_h);
    if (body.stalled_ticks > 0 || flying)
        guess_rigidly(body, member.first, body.stalled_ticks > 0 ? max_size : calm_wobble * unseen);
}

void Solver::predict_proxy(const Member& member) {
    const Proxy& proxy = *member.proxy;
    const float per_lead = square(scheme_.extrapolation / scheme_.step);
    const float turning = (proxy.inertia[0][0] + proxy.inertia[1][1] + proxy.inertia[2][2]) / 3;
    for (const auto& [at, inertia] :
         {std::pair(proxy.first, proxy.view.mass * per_lead), {proxy.first + 1, turning * per_lead}}) {
        diagonal_[at] = inertia;
        inertias_[at] = Vec4(inertia);
        inverse_inertias_[at] = Vec4(inertia > 0 ? 1 / inertia : 0);
        shift_[at] = Vec4(0);
    }
}

void Solver::predict(const Scheme& scheme, Vec3 gravity) {
    scheme_ = scheme;
    gravity_ = gravity;
    rows_.clear();
    weights_.clear();
    for (Member& member : members_) member.body != nullptr ? predict_body(member) : predict_proxy(member);
}

Row& Solver::add_row(const Row& row) {
    Row& added = rows_.emplace_back(row);
    added.first = weights_.size();
    if (const Proxy* proxy = row.proxy) {
        const float lead = scheme_.step / scheme_.extrapolation;
        const Vec3 fall = proxy->dynamic() ? gravity_ * lead : Vec3(0);
        added.offset -=
            lead * (proxy->view.velocity.linear + cross(proxy->view.velocity.angular, row.arm) + fall);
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
    const float ratio = body.model->network.cells.empty() ? 10 * contact_ratio : contact_ratio;
    return std::min(ratio * nodes, body.model->mass * static_cast<float>(square(pi / shortest_bounce)));
}

void Solver::join_members() {
    groups_.reset(members_.size());
    for (Row& row : rows_) {
        const bool turning = row.proxy != nullptr && row.proxy->dynamic();
        const Index last = turning ? row.proxy->first : weights_[row.first + row.count - 1].node;
        const Index first = row.count > 0 ? weights_[row.first].node : last;
        row.members = {owners_[first], owners_[last]};
        groups_.join(row.members[0], row.members[1]);
    }
}

/// What the solver left undone must not move a group that nothing outside it holds.
void Solver::conserve_momentum() {
    const auto holds = [](const Row* row) { return row->members[0] == row->members[1]; };
    const auto held = [](const Member* member) {
        return member->body != nullptr && member->body->pin_count > 0;
    };
    if (std::ranges::any_of(active_, holds) || std::ranges::any_of(group_, held)) return;
    const auto for_each_shift = [&](auto&& use) {
        for (const Member* member : group_) {
            const std::size_t count = member->body != nullptr ? member->body->size() : 1;
            for (std::size_t i = member->first; i < member->first + count; ++i) use(i);
        }
    };
    Vec4 force(0);
    Vec4 inertia(0);
    for_each_shift([&](std::size_t i) {
        force += shift_[i] * inertias_[i];
        inertia += inertias_[i];
    });
    const Vec4 mean = force / inertia;
    for_each_shift([&](std::size_t i) { shift_[i] -= mean; });
}

void Solver::move_body(SoftBody& body, std::size_t first) {
    const std::span shift = std::span(shift_).subspan(first, body.size());
    Vec3 kept_momentum(0);
    if (!body.touched)
        kept_momentum = body.spin_known ? body.motion.angular_momentum : body.rigid_motion().angular_momentum;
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
    body.spin_known = !body.touched;
    if (body.touched) return;
    const SoftBody::RigidMotion whole = body.rigid_motion();
    body.add_velocity({.angular = whole.inverse_inertia * (kept_momentum - whole.angular_momentum)},
                      whole.centre);
    body.motion.angular_momentum = kept_momentum;
}

void Solver::move_proxies(float left) {
    const float step = scheme_.step;
    const auto give = [&](Proxy& proxy, Vec3 impulse, Vec3 moment) {
        proxy.impulse = {proxy.impulse.linear + impulse, proxy.impulse.angular + moment};
        proxy.early_impulse = {proxy.early_impulse.linear + left * impulse,
                               proxy.early_impulse.angular + left * moment};
    };
    for (const Row& row : rows_) {
        const Vec3 impulse = row.resist(row.stretch) * step;
        if (row.count > 0 && row.proxy != nullptr && row.proxy->supported)
            give(*row.proxy, impulse, cross(row.arm, impulse));
    }
    for (Proxy& proxy : proxies_) {
        Velocity& velocity = proxy.view.velocity;
        if (proxy.dynamic()) {
            const float rate = square(scheme_.extrapolation) / step;
            const Velocity change{Vec3(shift_[proxy.first]) * rate, Vec3(shift_[proxy.first + 1]) * rate};
            if (!proxy.supported)
                give(proxy, change.linear * proxy.view.mass, proxy.inertia * change.angular);
            velocity = {velocity.linear + change.linear + gravity_ * step, velocity.angular + change.angular};
        }
        Pose& pose = proxy.view.pose;
        pose.position += velocity.linear * step;
        if (velocity.angular != Vec3(0))
            pose.rotation = normalize(Quat(1, velocity.angular * (step / 2)) * pose.rotation);
    }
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
        conserve_momentum();
        for (const Row* row : active_) {
            for (const Index member : row->members) {
                if (members_[member].body != nullptr) members_[member].body->touched = true;
            }
        }
    }
    for (Row& row : rows_) {
        if (row.cache == nullptr) continue;
        const float gap = dot(row.normal, row.stretch);
        const float force = std::max(0.0F, -gap) * row.stiffness;
        *row.cache = {force, std::max(0.0F, -gap),
                      force > 0 ? (row.stretch - gap * row.normal) * (row.across / row.stiffness) : Vec3(0)};
    }
    for (const Member& member : members_) {
        if (member.body != nullptr) move_body(*member.body, member.first);
    }
    move_proxies(left);
    return iterations;
}

}  // namespace tetrachord::physics::soft
