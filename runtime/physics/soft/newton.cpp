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
/// cut to this share for bodies in contact that are slower than this.
constexpr float resting_share = 0.15F;
constexpr float resting_rate = 0.7F;  // radii a second

/// Newton's method usually stops at the first count, and goes on to the second while it is far out.
constexpr int usual_newton_steps = 4;
constexpr int most_newton_steps = 24;
constexpr float far_out = 0.3F;  // of the forces
constexpr int most_iterations = 150;
constexpr int most_halvings = 8;
constexpr int wary_ticks = 30;  // after conjugate gradients have run out of iterations

float sum(Vec4 lanes) {
    return lanes.x + lanes.y + lanes.z;
}

/// Sets a row's stiffnesses for one round. Friction that slips is a spring just soft enough to give Coulomb's
/// force.
void linearise(Row& row, bool first) {
    if (row.max_force > 0) {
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
    for (const auto [node, weight] : std::span(weights_).subspan(row.first, row.count))
        total += weight * values[node];
    if (row.proxy == nullptr || !row.proxy->dynamic()) return total;
    return Vec3(total - values[row.proxy->first]) - cross(Vec3(values[row.proxy->first + 1]), row.arm);
}

void Solver::push(const Row& row, Vec3 force, std::vector<Vec4>& out) const {
    const Vec4 lifted = lift(force);
    for (const auto [node, weight] : std::span(weights_).subspan(row.first, row.count))
        out[node] += weight * lifted;
    if (row.proxy == nullptr || !row.proxy->dynamic()) return;
    out[row.proxy->first] -= lifted;
    out[row.proxy->first + 1] -= lift(cross(row.arm, force));
}

Vec4 Solver::turning_inertia(const Proxy& proxy, const std::vector<Vec4>& values) const {
    return lift(proxy.inertia * Vec3(values[proxy.first + 1])) * square(scheme_.extrapolation / scheme_.step);
}

CgVectors Solver::cg_vectors(const Member& member) {
    const Index at = member.first;
    return {member.count,   &inertias_[at], &inverse_inertias_[at], &preconditioner_[at],
            &residual_[at], &change_[at],   &direction_[at],        &product_[at]};
}

void Solver::for_each_unknown(auto&& use) const {
    for (const Member* member : group_) {
        for (std::size_t i = member->first, end = i + member->count; i < end; ++i) use(i);
    }
}

float Solver::weighed(const std::vector<Vec4>& values, const std::vector<Vec4>& weights) const {
    Vec4 total(0);
    for_each_unknown([&](std::size_t i) { total += values[i] * values[i] * weights[i]; });
    return sum(total);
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
        if (row->count > 0)
            changed += dot(resistance - before, resistance - before) *
                       inverse_inertias_[weights_[row->first].node].x;
        if (row->along == 0 && row->across == 0) continue;
        active_.push_back(row);
        push(*row, -resistance, residual_);
        const Vec4 diagonal(row->across + (row->along - row->across) * row->normal * row->normal, 0);
        for (const auto [node, weight] : std::span(weights_).subspan(row->first, row->count))
            preconditioner_[node] += diagonal * square(weight);
        if (row->proxy == nullptr || !row->proxy->dynamic()) continue;
        const Vec3 lever = cross(row->arm, row->normal);
        preconditioner_[row->proxy->first] += diagonal;
        preconditioner_[row->proxy->first + 1] +=
            lift(row->along * lever * lever + row->across * dot(row->arm, row->arm));
    }
    for_each_unknown([&](std::size_t i) {
        preconditioner_[i] = (inverse_inertias_[i].x > 0 ? 1.0F : 0.0F) / preconditioner_[i];
    });
    return changed;
}

/// Conjugate gradients for `change_`, until the residual's measure is under `tolerance`.
int Solver::solve_linear(float tolerance) {
    for_each_unknown([&](std::size_t i) { change_[i] = direction_[i] = Vec4(0); });
    float rho = weighed(residual_, preconditioner_);
    float beta = 0;
    for (int iteration = 1;; ++iteration) {
        for (const Member* member : group_) {
            const Index first = member->first;
            kernels_.update_direction(cg_vectors(*member), beta);
            if (member->body != nullptr)
                member->body->multiply(kernels_, &direction_[first], &product_[first]);
            if (member->proxy != nullptr) product_[first + 1] = turning_inertia(*member->proxy, direction_);
        }
        for (const Row* row : active_) push(*row, row->resist(motion_of(*row, direction_)), product_);
        float curvature = 0;
        for (const Member* member : group_)
            curvature +=
                kernels_.inner({&direction_[member->first], member->count}, &product_[member->first]);
        if (!(curvature > 0)) return iteration;
        Vec2 sums(0);
        for (const Member* member : group_)
            sums += kernels_.update_solution(cg_vectors(*member), rho / curvature);
        if (sums.y <= tolerance || iteration == most_iterations) return iteration;
        beta = sums.x / std::exchange(rho, sums.x);
    }
}

/// Takes as much of `change_` as lowers the energy, with the rows as they were set.
void Solver::search_line(double& energy, float noise) {
    const double before = energy + row_energy();
    const double slack = 1e-5 * std::abs(before) + noise;
    float share = 1;
    for (int halvings = 0;; ++halvings) {
        for_each_unknown([&](std::size_t i) { shift_[i] += share * change_[i]; });
        energy = find_forces();
        if (energy + row_energy() <= before + slack || halvings == most_halvings) return;
        share = -std::abs(share) / 2;
    }
}

int Solver::minimise() {
    float noise = 0;
    for (const Member* member : group_) noise += member->noise;
    const bool alone = group_.size() == 1 && group_[0]->body != nullptr && !group_[0]->body->touched;
    const bool slow = std::ranges::all_of(group_, [](const Member* member) {
        return member->body == nullptr || member->body->speed < resting_rate * member->body->model->radius;
    });
    const float care = slow && !group_rows_.empty() ? resting_share : 1;
    double energy = find_forces();
    float first_error = 0;
    int iterations = 0;
    for (int round = 0; round < most_newton_steps; ++round) {
        const double changed = set_rows(round == 0);
        const float error = weighed(residual_, inverse_inertias_);
        if (round == 0) first_error = error;
        const float size = weighed(shift_, inertias_);
        const float tolerance =
            std::clamp(square(care * change_tolerance) * first_error, square(finest_tolerance) * size,
                       square(care * force_tolerance) * size) +
            (alone && active_.empty() ? group_[0]->unseen : 0);
        // Rounding leaves a residual that is large in a stiff body, but has no net force.
        const bool only_noise = error <= noise && (round == 0 ? active_.empty() : changed <= tolerance);
        if (error <= tolerance || only_noise) break;
        if (round >= usual_newton_steps && error <= square(far_out) * size + noise) break;
        const int taken =
            solve_linear(std::max(0.7F * tolerance, (error > noise * 100 ? 1e-3F : 1e-8F) * error));
        iterations += taken;
        search_line(energy, noise);
        for (const Member* member : group_) {
            if (taken == most_iterations && member->body != nullptr) member->body->stalled_ticks = wary_ticks;
        }
    }
    return iterations;
}

}  // namespace tetrachord::physics::soft
