// The solver's minimum for one group of bodies: Newton's method, conjugate gradients and a line search.
#include <algorithm>
#include <cmath>

#include "runtime/physics/soft/solver.hpp"

namespace tetrachord::physics::soft {
namespace {

/// The forces are solved for to this share of their own size. Where they change slowly, that would leave them
/// lagging, which feeds a vibration; so they are also solved for to a share of their change, down to a floor.
constexpr float force_tolerance = 0.08F;
constexpr float change_tolerance = 0.3F;
constexpr float finest_tolerance = 1e-4F;

/// Errors of that size would keep a resting body trembling, and creeping down a slope. So the first two are
/// cut to this share for bodies in contact that are slower than this, and for a pinned body.
constexpr float resting_share = 0.15F;
constexpr float resting_rate = 0.7F;  // radii a second

/// Newton's method usually stops at the first count, and goes on to the second while it is far out.
constexpr int usual_newton_steps = 4;
constexpr int most_newton_steps = 24;
constexpr float far_out = 0.3F;  // of the forces
constexpr int most_iterations = 150;
constexpr int most_halvings = 8;

/// Sets a row's stiffnesses for one round. Friction that slips is a spring just soft enough to give Coulomb's
/// force.
void linearise(Row& row, bool first) {
    if (row.is_joint()) {
        row.along = row.across = std::min(row.stiffness, row.max_force / (length(row.stretch) + 1e-12F));
        return;
    }
    // The guess says little about the load, so the first round takes the last sub-step's.
    const float gap = dot(row.normal, row.stretch);
    const float force = first ? row.cache->force : std::max(0.0F, -gap) * row.stiffness;
    row.along = gap < 0 || force > 0 ? row.stiffness : 0;
    row.across =
        std::min(row.stiffness, row.friction * force / (length(row.stretch - gap * row.normal) + 1e-12F));
}

}  // namespace

Vec3 Solver::motion_of(const Row& row, const std::vector<Vec4>& values) const {
    Vec4 total(0);
    for (const auto [node, weight] : weights_of(row)) total += weight * values[node];
    if (!row.moves_proxy()) return total;
    return Vec3(total - values[row.proxy->first]) - cross(Vec3(values[row.proxy->first + 1]), row.arm);
}

void Solver::push(const Row& row, Vec3 force, std::vector<Vec4>& out) const {
    const Vec4 lifted = lift(force);
    for (const auto [node, weight] : weights_of(row)) out[node] += weight * lifted;
    if (!row.moves_proxy()) return;
    out[row.proxy->first] -= lifted;
    out[row.proxy->first + 1] -= lift(cross(row.arm, force));
}

Vec4 Solver::turning_inertia(const Proxy& proxy, const std::vector<Vec4>& values) {
    return lift(proxy.inertia * Vec3(values[proxy.first + 1])) / square(proxy.scheme.beta_h);
}

CgVectors Solver::cg_vectors(const Member& member) {
    const Index at = member.first;
    return {member.count,   &inertias_[at], &inverse_inertias_[at], &preconditioner_[at], &correction_[at],
            &residual_[at], &change_[at],   &direction_[at],        &product_[at]};
}

void Solver::for_each_unknown(auto&& use) const {
    for (const Member* member : group_) {
        for (std::size_t i = member->first, end = i + member->count; i < end; ++i) use(i);
    }
}

float Solver::weighed(const Member& member, const std::vector<Vec4>& values,
                      const std::vector<Vec4>& weights) {
    const NodeValues each{&values[member.first]};
    const NodeValues by{&weights[member.first]};
    Vec3A even(0);
    Vec3A odd(0);
    for (std::size_t i = 0; i < member.count; i += 2) {
        even += each[i] * each[i] * by[i];
        odd += each[i + 1] * each[i + 1] * by[i + 1];
    }
    return sum(even + odd);
}

float Solver::weighed(const std::vector<Vec4>& values, const std::vector<Vec4>& weights) const {
    float total = 0;
    for (const Member* member : group_) total += weighed(*member, values, weights);
    return total;
}

/// Returns the energy of all but the rows.
double Solver::find_forces() {
    for_each_unknown([&](std::size_t i) { forces_[i] = -shift_[i] * inertias_[i]; });
    double energy = 0;
    for (const Member* member : group_) {
        const std::size_t first = member->first;
        if (member->proxy != nullptr) forces_[first + 1] = -turning_inertia(*member->proxy, shift_);
        energy -= kernels_.inner({&shift_[first], member->count}, &forces_[first]) / 2;
        if (member->body == nullptr) continue;
        SoftBody& body = *member->body;
        for (std::size_t i = 0; i < body.size(); ++i)
            trial_[first + i] = body.x[i] + (travel_[first + i] + shift_[first + i]);
        energy += body.add_forces(kernels_, scheme_.beta_h, &trial_[first], &forces_[first]);
    }
    for (Row* row : group_rows_) row->stretch = row->offset + motion_of(*row, shift_);
    return energy;
}

double Solver::row_energy() const {
    double energy = 0;
    for (const Row* row : active_) energy += dot(row->stretch, row->resist(row->stretch)) / 2;
    return energy;
}

/// Decides which rows push and which slip, and finds the residual. Returns the measure of the rows' change in
/// force.
double Solver::set_rows(bool first) {
    active_.clear();
    for_each_unknown([&](std::size_t i) {
        residual_[i] = forces_[i];
        preconditioner_[i] = Vec4(diagonal_[i] + 1e-30F);
    });
    double changed = 0;
    for (Row* row : group_rows_) {
        const Vec3 before = row->resist(row->stretch);
        linearise(*row, first);
        const Vec3 resistance = row->resist(row->stretch);
        if (row->count > 0) {
            const Index node = weights_[row->first].node;
            changed += dot(resistance - before, resistance - before) *
                       (members_[row->members[0]].factored ? 1 / diagonal_[node] : inverse_inertias_[node].x);
        }
        if (row->along == 0 && row->across == 0) continue;
        active_.push_back(row);
        push(*row, -resistance, residual_);
        const Vec4 diagonal(row->across + (row->along - row->across) * row->normal * row->normal, 0);
        for (const auto [node, weight] : weights_of(*row)) preconditioner_[node] += diagonal * square(weight);
    }
    for (const Member* member : group_) {
        const bool diagonal = member->body != nullptr && !member->factored;
        for (std::size_t i = member->first; i < member->first + member->count; ++i)
            preconditioner_[i] = (diagonal && inverse_inertias_[i].x > 0 ? 1.0F : 0.0F) / preconditioner_[i];
    }
    return changed;
}

/// The residual over the inertia bounds the energy that is left to gain. But a step that turns a stiff body
/// leaves a stretch of second order, which is large by that measure and holds next to none; a factor knows.
/// That of a body of bonds does not, since it holds every neighbourhood from turning.
float Solver::residual_error(bool after_a_step) {
    float error = 0;
    for (const Member* member : group_) {
        const bool by_factor = member->factored && after_a_step && !member->body->model->network.bonded;
        error += by_factor ? solve_factor(*member) : weighed(*member, residual_, inverse_inertias_);
    }
    return error;
}

/// Completes `product_`, which holds the inertia times `direction_`, to the whole matrix times it.
float Solver::curvature_along_direction() {
    for (const Member* member : group_) {
        const Index first = member->first;
        if (member->body != nullptr) member->body->multiply(kernels_, &direction_[first], &product_[first]);
        if (member->proxy != nullptr) product_[first + 1] = turning_inertia(*member->proxy, direction_);
    }
    for (const Row* row : active_) push(*row, row->resist(motion_of(*row, direction_)), product_);
    float curvature = 0;
    for (const Member* member : group_)
        curvature += kernels_.inner({&direction_[member->first], member->count}, &product_[member->first]);
    return curvature;
}

/// Conjugate gradients for `change_`, until the residual over the inertia is under `tolerance`.
int Solver::solve_linear(float tolerance) {
    for_each_unknown([&](std::size_t i) { change_[i] = direction_[i] = correction_[i] = Vec4(0); });
    const bool coarse = group_.size() > 1 || group_[0]->proxy != nullptr ||
                        (!active_.empty() && !group_[0]->factored && group_[0]->mass > 0);
    if (coarse) factorise_coarse();
    prepare_factors();
    weigh_normals();
    float rho = weighed(residual_, preconditioner_) + precondition(coarse);
    float beta = 0;
    for (int iteration = 1;; ++iteration) {
        for (const Member* member : group_) kernels_.update_direction(cg_vectors(*member), beta);
        const float curvature = curvature_along_direction();
        if (!(curvature > 0)) return iteration;
        Vec2 sums(0);
        for (const Member* member : group_)
            sums += kernels_.update_solution(cg_vectors(*member), rho / curvature);
        if (sums.y <= tolerance || iteration == most_iterations) return iteration;
        const bool restart = renew_factors(iteration);
        const float next = sums.x + precondition(coarse);
        beta = restart ? 0 : next / rho;
        rho = next;
    }
}

/// Takes as much of `change_` as lowers the energy, with the rows as they were set.
void Solver::search_line(double& energy) {
    const double before = energy + row_energy();
    double slack = 1e-5 * std::abs(before);
    for (const Member* member : group_)
        slack += member->slack + 0.1 * std::sqrt(std::abs(before) * member->noise);
    float share = 1;
    for (int halvings = 0;; ++halvings) {
        for_each_unknown([&](std::size_t i) { shift_[i] += share * change_[i]; });
        energy = find_forces();
        if (energy + row_energy() <= before + slack || halvings == most_halvings) return;
        share = -std::abs(share) / 2;
    }
}

/// Moves each member rigidly until its inertia balances its rows. So whatever the iterations left undone has
/// no net force or torque on any of them. A body's own forces have none either, and only their rounding
/// would count, so they are left out.
void Solver::balance() {
    for_each_unknown([&](std::size_t i) { product_[i] = -shift_[i] * inertias_[i]; });
    for (const Member* member : group_) {
        if (member->proxy != nullptr) product_[member->first + 1] = -turning_inertia(*member->proxy, shift_);
    }
    for (const Row* row : active_) push(*row, -row->resist(row->stretch), product_);
    factorise_coarse();
    add_coarse(product_, shift_);
    for (Row* row : active_) row->stretch = row->offset + motion_of(*row, shift_);
}

/// A pinned body's swing is no rigid motion that `balance` could put right, and a residual that lags would
/// pump it up. So the minimum is found exactly along the group's own velocity, and what is left does no work.
void Solver::cancel_residual_work() {
    for (const Member* member : group_) {
        const Index first = member->first;
        if (const SoftBody* body = member->body) {
            for (std::size_t i = 0, at = first; i < body->size(); ++i, ++at)
                direction_[at] = travel_[at] + shift_[at] - scheme_.history * body->x_trend[i];
            continue;
        }
        const Proxy& proxy = *member->proxy;
        const float history = proxy.scheme.history;
        direction_[first] = shift_[first] + lift(proxy.travel.linear - history * proxy.trend.pose.linear);
        direction_[first + 1] =
            shift_[first + 1] + lift(proxy.travel.angular - history * proxy.trend.pose.angular);
    }
    float work = 0;
    for_each_unknown([&](std::size_t i) {
        if (!(inverse_inertias_[i].x > 0)) direction_[i] = Vec4(0);
        product_[i] = inertias_[i] * direction_[i];
        work += dot(direction_[i], residual_[i]);
    });
    const float curvature = curvature_along_direction();
    if (!(curvature > 0)) return;
    for_each_unknown([&](std::size_t i) { shift_[i] += work / curvature * direction_[i]; });
    for (Row* row : group_rows_) row->stretch = row->offset + motion_of(*row, shift_);
}

int Solver::minimise() {
    float noise = 0;
    for (const Member* member : group_) noise += member->noise;
    const bool alone = group_.size() == 1 && group_[0]->body != nullptr && !group_[0]->body->touched;
    const bool slow = std::ranges::all_of(group_, [](const Member* member) {
        return member->body == nullptr || member->body->speed < resting_rate * member->body->model->radius;
    });
    const bool pinned = std::ranges::any_of(
        group_, [](const Member* member) { return member->body != nullptr && member->body->pin_count > 0; });
    const float care = pinned || (slow && !group_rows_.empty()) ? resting_share : 1;
    const bool factored = std::ranges::any_of(group_, &Member::factored);
    double energy = find_forces();
    find_rigid_motions();
    float first_error = 0;
    int iterations = 0;
    for (int round = 0;; ++round) {
        const double changed = set_rows(round == 0);
        const float error = residual_error(round > 0);
        if (round == 0) first_error = error;
        const float size = weighed(shift_, inertias_);
        const float tolerance =
            std::clamp(square(care * change_tolerance) * first_error, square(finest_tolerance) * size,
                       square(care * force_tolerance) * size) +
            (alone && active_.empty() ? group_[0]->unseen : 0);
        // Rounding leaves a residual that is large in a stiff body, but has no net force.
        const bool rows_settled = round == 0 ? alone && active_.empty() : changed <= tolerance;
        if (error <= noise && rows_settled) break;
        if (error <= tolerance && (!factored || round == 0 || rows_settled)) break;
        if (round == most_newton_steps) break;
        if (round >= usual_newton_steps && error <= square(far_out) * size + noise) break;
        // Far from the minimum, a diagonal preconditioner is better spent on the next round.
        const float reduction = factored ? 1e-9F : (error > noise * 100 ? 1e-3F : 1e-8F);
        for (const Member* member : group_) {
            if (iterations == 0 && member->uses_normals()) find_normals(*member);
        }
        iterations += solve_linear(std::max(0.7F * tolerance, reduction * error));
        search_line(energy);
    }
    if (pinned) cancel_residual_work();
    balance();
    return iterations;
}

}  // namespace tetrachord::physics::soft
