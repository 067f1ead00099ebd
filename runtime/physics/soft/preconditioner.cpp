// The preconditioner of one group: each body's own, plus a coarse solve for all their rigid motions.
//
// With its rigid motions taken out (Nicolaides, "Deflation of Conjugate Gradients", 1987; we add the two
// parts rather than project), a stout body's diagonal serves at any stiffness. A slender or thin one has soft
// modes besides, and a narrow band, so it gets a Cholesky factor. That is turned with the body, and made
// afresh when the iterations that it has let slip have cost as much as doing so. A sheet that keeps its
// diagonal is far softer across than along, so each node's normal is scaled apart.
#include <algorithm>
#include <cmath>

#include "runtime/physics/soft/solver.hpp"

namespace tetrachord::physics::soft {
namespace {

constexpr int factored_iterations = 3;  // that a fresh factor takes
constexpr float lagged_iterations = 7;  // and a lagged one, among contacts
constexpr float factor_lifetime = 6;    // solves
constexpr float stale_ratio = 1.5F;     // of the sub-step's length to that which a factor was made for

/// In about nanoseconds. Only the ratios matter, and they are fixed so that runs repeat.
struct SolveCosts {
    explicit SolveCosts(const Model& model) {
        const auto count = [](const auto& items) { return static_cast<float>(items.size()); };
        const float nodes = count(model.network.masses);
        const float width = model.band.width;
        const float springs = count(model.network.springs);
        const float others = count(model.network.cells) + 2 * count(model.sheet.hinges);
        iteration = 4 * nodes + 1.2F * springs + 3.5F * others;
        solve = nodes * (30 + 0.7F * width);
        factor = nodes * width * (7 + 0.3F * width) + 25 * springs + 60 * others;
    }
    float iteration;
    float solve;
    float factor;
};

/// The motion of a row's point on one member: its weight times the shift, plus the turn across its arm.
struct RigidSide {
    Index slot = 0;
    float weight = 0;
    Vec3 arm{0};
};

void add_coupling(const RigidSide& a, const RigidSide& b, const Mat3& stiffness, BandMatrix& matrix) {
    const Mat3 turned = cross_matrix(a.arm) * stiffness;
    matrix.add(2 * a.slot, 2 * b.slot, a.weight * b.weight * stiffness);
    matrix.add(2 * a.slot + 1, 2 * b.slot, b.weight * turned);
    matrix.add(2 * a.slot + 1, 2 * b.slot + 1, turned * cross_matrix(-b.arm));
    if (a.slot != b.slot) matrix.add(2 * a.slot, 2 * b.slot + 1, a.weight * stiffness * cross_matrix(-b.arm));
}

}  // namespace

/// Conjugate gradients take about twice the root of the condition number, which the lowest mode sets.
bool Solver::needs_factor(const SoftBody& body, float beta_h, float diagonal_sum) {
    const Model& model = *body.model;
    const float lowest = body.pin_count > 0 ? 0 : body.parameters.stiffness * square(model.first_omega);
    const float iterations = 2 * std::sqrt(2 * diagonal_sum / (model.mass * (lowest + 1 / square(beta_h))));
    const SolveCosts costs(model);
    return iterations * costs.iteration >
           lagged_iterations * (costs.iteration + costs.solve) + costs.factor / factor_lifetime;
}

/// At the first guess of a sub-step.
void Solver::find_rigid_motions() {
    // Along one axis, so that the coarse matrix has a band too.
    std::ranges::sort(group_, {}, [](const Member* member) {
        return std::pair(
            member->body != nullptr ? member->body->origin.x : member->proxy->view.pose.position.x,
            member->first);
    });
    for (Index slot = 0; slot < group_.size(); ++slot) {
        Member& member = *group_[slot];
        member.slot = slot;
        if (member.proxy != nullptr) {
            member.mass = inertias_[member.first].x;
            member.inertia = member.proxy->inertia / square(member.proxy->scheme.beta_h);
            continue;
        }
        const Model& model = *member.body->model;
        const std::vector<float>& masses = model.network.masses;
        const NodeValues places{&trial_[member.first]};
        Vec3A moment(0);
        for (std::size_t i = 0; i < masses.size(); ++i) moment += masses[i] * places[i];
        const Vec3A centre = Vec3A::load(Vec4(Vec3(moment) / model.mass, -1));
        Mat3A spread(0);
        for (std::size_t i = 0; i < masses.size(); ++i) {
            const Vec3A arm = places[i] - centre;
            arms_[member.first + i] = arm.padded();
            spread = spread + outer_product(arm, masses[i] * arm);
        }
        member.mass = member.body->pin_count > 0 ? 0 : model.mass / square(scheme_.beta_h);
        member.inertia = inertia_of(spread, model) / square(scheme_.beta_h);
    }
}

/// Where the forces were last found.
void Solver::find_normals(const Member& member) {
    const SoftBody& body = *member.body;
    const Model& model = *body.model;
    const Vec4* x = &trial_[member.first];
    const std::span normals(&normals_[member.first], body.size());
    std::ranges::fill(normals, Vec4(0));
    for (const auto& [a, b, c] : model.shell.faces) {
        const Vec4 area = lift(cross(Vec3(x[b] - x[a]), Vec3(x[c] - x[a])));
        for (const Index node : {a, b, c}) normals[node] += area;
    }
    const float bending = body.sheet_state.gains.stiffness + body.sheet_state.gains.bending_damper;
    for (std::size_t i = 0; i < body.size(); ++i) {
        normals[i] /= length(normals[i]) + 1e-30F;
        normals[i].w = inertias_[member.first + i].x + bending * model.sheet.bending_stiffnesses[i];
    }
    for (std::size_t i = 0; i < model.network.springs.size(); ++i) {
        const SpringState& state = body.spring_states[i / pack_size];
        const std::size_t lane = i % pack_size;
        const Vec3 direction(state.direction[0][lane], state.direction[1][lane], state.direction[2][lane]);
        for (const Index node : model.network.springs[i].ends)
            normals[node].w +=
                state.across[lane] + state.along[lane] * square(dot(direction, Vec3(normals[node])));
    }
}

/// With the rows as they are set.
void Solver::weigh_normals() {
    if (std::ranges::none_of(group_, &Member::uses_normals)) return;
    for_each_unknown([&](std::size_t i) { normal_gives_[i] = 0; });  // first, the rows' stiffness
    for (const Row* row : active_) {
        for (const auto [node, weight] : weights_of(*row))
            normal_gives_[node] += square(weight) * dot(Vec3(normals_[node]), row->resist(normals_[node]));
    }
    for (const Member* member : group_) {
        if (!member->uses_normals()) continue;
        for (std::size_t i = member->first, end = i + member->body->size(); i < end; ++i) {
            const float has = dot(Vec3(normals_[i] * normals_[i]), Vec3(preconditioner_[i]));
            normal_gives_[i] = has > 0 ? std::max(1 / (normals_[i].w + normal_gives_[i]) - has, 0.0F) : 0;
        }
    }
}

/// Sets the member's correction from its residual, and returns their product.
float Solver::correct_normals(const Member& member) {
    float product = 0;
    for (std::size_t i = member.first, end = i + member.body->size(); i < end; ++i) {
        const Vec4 normal = normals_[i] * Vec4(1, 1, 1, 0);
        const float force = dot(normal, residual_[i]);
        correction_[i] = normal * (normal_gives_[i] * force);
        product += normal_gives_[i] * square(force);
    }
    return product;
}

void Solver::factorise_coarse() {
    coarse_lasts_.resize(2 * group_.size());
    for (Index i = 0; i < coarse_lasts_.size(); ++i) coarse_lasts_[i] = i | 1;
    for (const Row* row : active_) {
        const auto [low, high] = std::minmax(members_[row->members[0]].slot, members_[row->members[1]].slot);
        coarse_lasts_[2 * low] = std::max(coarse_lasts_[2 * low], 2 * high + 1);
    }
    coarse_.clear(coarse_lasts_);
    for (const Member* member : group_) {
        coarse_.add(2 * member->slot, 2 * member->slot, Mat3(member->mass > 0 ? member->mass : 1));
        // What cannot turn is too heavy to.
        coarse_.add(2 * member->slot + 1, 2 * member->slot + 1,
                    member->inertia[0][0] > 0 ? member->inertia : Mat3(1e25F));
    }
    for (const Row* row : active_) {
        const std::array members{&members_[row->members[0]], &members_[row->members[1]]};
        std::array sides{RigidSide{members[0]->slot}, RigidSide{members[1]->slot}};
        for (const auto [node, weight] : weights_of(*row)) {
            RigidSide& side = sides[owners_[node] == row->members[1] ? 1 : 0];
            side.weight += weight;
            side.arm += weight * Vec3(arms_[node]);
        }
        if (row->moves_proxy()) sides[1] = {sides[1].slot, -1, -row->arm};
        const bool first_moves = members[0] != members[1] && members[0]->mass > 0;
        const Mat3 stiffness = row->matrix();
        if (first_moves) add_coupling(sides[0], sides[0], stiffness, coarse_);
        if (members[1]->mass > 0) add_coupling(sides[1], sides[1], stiffness, coarse_);
        if (first_moves && members[1]->mass > 0) add_coupling(sides[0], sides[1], stiffness, coarse_);
    }
    coarse_.factorise(kernels_);
}

/// Adds the rigid motions that would balance the forces, and returns the work that those do along them.
float Solver::add_coarse(const std::vector<Vec4>& forces, std::vector<Vec4>& out) {
    for (Member* member : group_) {
        const Index first = member->first;
        member->net = member->proxy != nullptr ? Wrench{forces[first], forces[first + 1]} : Wrench{};
        if (member->body != nullptr && member->mass > 0) {
            const Mat4 sums = kernels_.outer({&forces[first], member->count}, &arms_[first]);
            member->net = {sums[3], {sums[1].z - sums[2].y, sums[2].x - sums[0].z, sums[0].y - sums[1].x}};
        }
        coarse_.set(2 * member->slot, member->net.force);
        coarse_.set(2 * member->slot + 1, member->net.torque);
    }
    coarse_.solve(kernels_);
    float work = 0;
    for (const Member* member : group_) {
        const Vec3 shift = coarse_.get(2 * member->slot);
        const Vec3 turn = coarse_.get(2 * member->slot + 1);
        work += dot(shift, member->net.force) + dot(turn, member->net.torque);
        if (member->proxy != nullptr) {
            out[member->first] += lift(shift);
            out[member->first + 1] += lift(turn);
        } else if (member->mass > 0) {
            Mat4 motion(cross_matrix(turn));
            motion[3] = lift(shift);
            kernels_.add_transformed(motion, {&arms_[member->first], member->count}, &out[member->first]);
        }
    }
    return work;
}

/// A row whose nodes lie too far apart for the band adds only to the diagonal.
void Solver::factorise(Member& member) {
    SoftBody& body = *member.body;
    const Band& band = body.model->band;
    BandMatrix& matrix = body.factor.matrix;
    matrix.clear(band.lasts);
    for (std::size_t i = 0; i < body.size(); ++i)
        matrix.add(band.places[i], band.places[i], Mat3(inertias_[member.first + i].x));
    body.add_stiffness(matrix);
    std::vector<Weight> own;
    for (const Row* row : active_) {
        own.clear();
        for (const auto [node, weight] : weights_of(*row)) {
            if (&members_[owners_[node]] == &member && inverse_inertias_[node].x > 0)
                own.push_back({band.places[node - member.first], weight});
        }
        if (own.empty()) continue;
        std::ranges::sort(own, {}, &Weight::node);
        const bool fits = matrix.holds(own.front().node, own.back().node);
        const Mat3 stiffness = row->matrix();
        for (std::size_t i = 0; i < own.size(); ++i) {
            for (std::size_t j = fits ? 0 : i; j <= i; ++j)
                matrix.add(own[i].node, own[j].node, own[i].weight * own[j].weight * stiffness);
        }
    }
    matrix.factorise(kernels_);
    body.factor.arms.assign(&arms_[member.first], &arms_[member.first] + body.size());
    body.factor.turn = no_rotation;
    body.factor.scale = scheme_.beta_h * std::sqrt(body.parameters.stiffness);
    body.factor.waste = 0;
    member.fresh = true;
}

void Solver::prepare_factors() {
    for (Member* member : group_) {
        if (!member->factored) continue;
        LaggedFactor& factor = member->body->factor;
        const float scale = scheme_.beta_h * std::sqrt(member->body->parameters.stiffness);
        if (factor.arms.empty() || scale > stale_ratio * factor.scale || factor.scale > stale_ratio * scale) {
            factorise(*member);
            continue;
        }
        member->fresh = false;
        Mat3 covariance(0);
        for (std::size_t i = 0; i < factor.arms.size(); ++i)
            covariance += outerProduct(Vec3(arms_[member->first + i]), Vec3(factor.arms[i]));
        fit_rotation(covariance, factor.turn, 4);
    }
}

/// After an iteration that did not converge. Returns whether any factor was made afresh.
bool Solver::renew_factors(int iteration) {
    bool renewed = false;
    for (Member* member : group_) {
        if (!member->factored || member->fresh || iteration < factored_iterations) continue;
        const SolveCosts costs(*member->body->model);
        member->body->factor.waste += costs.iteration + costs.solve;
        if (member->body->factor.waste < costs.factor) continue;
        factorise(*member);
        renewed = true;
    }
    return renewed;
}

/// Sets the member's correction from its residual, and returns their product.
float Solver::solve_factor(const Member& member) {
    SoftBody& body = *member.body;
    const std::vector<Index>& places = body.model->band.places;
    const Mat3 turn = mat3_cast(body.factor.turn);
    for (std::size_t i = 0, at = member.first; i < body.size(); ++i, ++at)
        body.factor.matrix.set(places[i], inverse_inertias_[at].x > 0 ? Vec3(residual_[at]) * turn : Vec3(0));
    body.factor.matrix.solve(kernels_);
    for (std::size_t i = 0; i < body.size(); ++i)
        correction_[member.first + i] = lift(turn * body.factor.matrix.get(places[i]));
    return kernels_.inner({&residual_[member.first], member.count}, &correction_[member.first]);
}

/// Sets the correction to all of the preconditioner but its diagonal part, times the residual. Returns its
/// product with the residual.
float Solver::precondition(bool coarse) {
    float product = 0;
    for (const Member* member : group_) {
        if (member->factored) {
            product += solve_factor(*member);
        } else if (member->uses_normals()) {
            product += correct_normals(*member);
        } else if (coarse) {
            std::fill_n(&correction_[member->first], member->count, Vec4(0));
        }
    }
    return product + (coarse ? add_coarse(residual_, correction_) : 0);
}

}  // namespace tetrachord::physics::soft
