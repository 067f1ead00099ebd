#include "runtime/physics/soft/body.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tetrachord::physics::soft {

Scheme::Scheme(Integrator integrator, float seconds) : step(seconds), beta_h(seconds) {
    if (integrator == Integrator::bdf2) {
        beta_h = 2 * seconds / 3;
        history = 1.0F / 3;
    } else if (integrator == Integrator::implicit_midpoint) {
        beta_h = seconds / 2;
        extrapolation = 2;
    }
}

// Newton's method on the trace, with the step of Mueller, Bender, Chentanez and Macklin, "A Robust Method to
// Extract the Rotational Part of Deformations" (2016), where the curvature is of no use.
void fit_rotation(const Mat3& covariance, Quat& rotation, int iterations) {
    const float scale = length(covariance[0]) + length(covariance[1]) + length(covariance[2]);
    if (!(scale > 0)) return;
    for (int i = 0; i < iterations; ++i) {
        const Mat3 b = covariance / scale * transpose(mat3_cast(rotation));
        const Vec3 torque(b[1][2] - b[2][1], b[2][0] - b[0][2], b[0][1] - b[1][0]);
        const float trace = b[0][0] + b[1][1] + b[2][2];
        const Mat3 curvature = Mat3(trace) - (b + transpose(b)) * 0.5F;
        const bool convex = trace > 0.5F && determinant(curvature) > 1e-3F;
        Vec3 turn = convex ? inverse(curvature) * torque : torque / (std::abs(trace) + 0.1F);
        turn /= std::max(1.0F, length(turn));
        rotation = normalize(Quat(1, turn / 2.0F) * rotation);
        if (dot(turn, turn) < 1e-6F) return;
    }
}

Mat3 inertia_of(const Mat3& spread, const Model& model) {
    return Mat3(spread[0][0] + spread[1][1] + spread[2][2] + 1e-6F * model.mass * square(model.radius)) -
           spread;
}

SoftBody::SoftBody(SoftId given, const BodyDef& def)
    : id(given),
      model(def.model),
      parameters(def.tone),
      finish(def.finish),
      origin(def.pose.position),
      spring_states(model->spring_packs.size()),
      cell_states(model->cell_packs.size()),
      sheet_state(model->sheet),
      rotation(normalize(def.pose.rotation)) {
    for (const Vec3 position : model->network.positions) x.emplace_back(rotation * position, 0);
    v = x_trend = v_trend = pulls = std::vector(size(), Vec4(0));
    pinned.resize(size());
    if (model->network.bonded) corotation.rotations.assign(size(), rotation);

    for (const auto& [a, b, c] : model->walls) gas.rest_volume += determinant(Mat3(x[a], x[b], x[c])) / 6;
    for (std::size_t i = 0; i < def.shape.size(); ++i) x[i] = Vec4(rotation * def.shape[i], 0);
    gas.volume = gas.held_volume = gas.rest_volume;
    gas.pressure = parameters.pressure;
    if (!model->hollow && !model->solid_volumes.empty()) {
        gas.share = 0;
        for (const float volume : model->solid_volumes) gas.share += volume / gas.rest_volume;
    }
}

SoftBody::RigidMotion SoftBody::rigid_motion(bool before) const {
    const std::vector<float>& masses = model->network.masses;
    Vec3A moment(0);
    Vec3A momentum(0);
    Vec3A angular(0);
    Mat3A spread(0);
    for (std::size_t i = 0; i < size(); ++i) {
        const Vec3A at = Vec3A::load(x[i]) - (before ? Vec3A::load(x_trend[i]) : Vec3A(0));
        const Vec3A velocity = Vec3A::load(v[i]) - (before ? Vec3A::load(v_trend[i]) : Vec3A(0));
        moment += masses[i] * at;
        momentum += masses[i] * velocity;
        angular += cross(masses[i] * at, velocity);
        spread = spread + outer_product(masses[i] * at, at);
    }
    RigidMotion whole{.centre = moment / model->mass};
    whole.angular_momentum = angular - cross(Vec3A(whole.centre), momentum);
    whole.inertia = inertia_of(spread - outer_product(moment, whole.centre), *model);
    whole.inverse_inertia = inverse(DMat3(whole.inertia));
    whole.velocity = {momentum / model->mass, whole.inverse_inertia * whole.angular_momentum};
    return whole;
}

void SoftBody::add_velocity(const Velocity& change, Vec3 centre) {
    const Vec3A linear = change.linear;
    const Vec3A angular = change.angular;
    const Vec3A pivot = centre;
    for (std::size_t i = 0; i < size(); ++i) {
        if (pinned[i]) continue;
        const Vec3A added = linear + cross(angular, Vec3A::load(x[i]) - pivot);
        v[i] = (Vec3A::load(v[i]) + added).padded();
        x_trend[i] = (Vec3A::load(x_trend[i]) + added * step).padded();
    }
}

void SoftBody::carry_to(const Pose& pose) {
    const Quat turn = normalize(pose.rotation) * conjugate(rotation);
    for (Vec4& position : x) position = Vec4(turn * Vec3(position), 0);
    for (Quat& each : corotation.rotations) each = turn * each;
    origin = pose.position;
    rotation = normalize(pose.rotation);
}

void SoftBody::change_step(float seconds, Vec3 gravity) {
    if (seconds == step) return;
    // A longer step must not carry on a vibration that it cannot follow.
    const float ratio = step > 0 ? seconds / step : 0;
    const float kept = std::min(ratio, 1 / std::max(ratio, 1e-9F));
    const float kept_pull = std::min(1.0F, square(1 / std::max(ratio, 1e-9F)));
    Vec4 mean(0);
    Vec4 mean_pull(0);
    for (std::size_t i = 0; i < size(); ++i) {
        mean += v_trend[i] * (model->network.masses[i] / model->mass);
        mean_pull += pulls[i] * (model->network.masses[i] / model->mass);
    }
    const Vec4 fall(supported ? Vec3(0) : gravity * (seconds - step), 0);
    const Vec4 new_mean = ratio <= widest_step_change ? mean * ratio : mean + fall;
    for (std::size_t i = 0; i < size(); ++i) {
        v_trend[i] = pinned[i] ? Vec4(0) : new_mean + (v_trend[i] - mean) * kept;
        x_trend[i] = (v[i] - v_trend[i] / 2.0F) * seconds;
        pulls[i] = mean_pull + (pulls[i] - mean_pull) * kept_pull;
    }
    for (SpringState& state : spring_states) {
        for (float& trend : state.length.trend) trend *= kept;
    }
    for (CellState& state : cell_states) {
        for (float& trend : state.volume.trend) trend *= kept;
    }
    for (HingeState& state : sheet_state.hinges) {
        for (float& trend : state.size.trend) trend *= kept;
    }
    for (FacetState& state : sheet_state.facets) {
        for (float& trend : state.size.trend) trend *= kept;
    }
    step = seconds;
}

void SoftBody::follow_nodes() {
    if (!std::exchange(shell_lags, false)) return;
    const Shell& shell = model->shell;
    points.resize(shell.points.size());
    Vec3A lower(max_distance);
    Vec3A upper(-max_distance);
    const Vec3A base = Vec3(origin);
    const NodeValues nodes{x.data()};
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Vec3A point = shell.points[i].of(nodes) + base;
        points[i] = point;
        lower = min(lower, point);
        upper = max(upper, point);
    }
    bounds = {Vec3(lower) - shell.radius, Vec3(upper) + shell.radius};
    const Vec3 middle = (lower + upper) / 2.0F;
    const float farthest = std::transform_reduce(
        points.begin(), points.end(), 0.0F, [](float a, float b) { return std::max(a, b); },
        [&](const Vec3& point) { return dot(point - middle, point - middle); });
    ball = Vec4(middle, std::sqrt(farthest) + shell.radius);
}

void SoftBody::measure_speed() {
    float fastest = 0;
    for (const Vec4 velocity : v) fastest = std::max(fastest, dot(velocity, velocity));
    speed = std::sqrt(fastest);
}

void SoftBody::refresh() {
    motion = rigid_motion();
    const Vec4 shift(std::exchange(motion.centre, Vec3(0)), 0);
    origin += DVec3(shift);
    Mat3A covariance(0);
    for (std::size_t i = 0; i < size(); ++i) {
        x[i] -= shift;
        covariance = covariance +
                     outer_product(Vec3A::load(x[i]) * model->network.masses[i], model->network.positions[i]);
    }
    fit_rotation(Mat3(covariance) / (model->mass * square(model->radius)), rotation, 8);
    const Mat3 turn = mat3_cast(rotation);
    float farthest = 0;
    for (std::size_t i = 0; i < size(); ++i) {
        const Vec3 offset = Vec3(x[i]) - turn * model->network.positions[i];
        farthest = std::max(farthest, dot(offset, offset));
    }
    distortion = std::sqrt(farthest);
    shell_lags = true;
    follow_nodes();
    measure_speed();
    point_velocities.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
        point_velocities[i] = model->shell.points[i].of(NodeValues{v.data()});
    normals.clear();
}

}  // namespace tetrachord::physics::soft
