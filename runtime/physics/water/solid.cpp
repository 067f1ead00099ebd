#include "runtime/physics/water/solid.hpp"

#include <algorithm>

namespace tetrachord::physics::water {
namespace {

constexpr float widest_turning = 100;  // spacings; stands for the radius of a plane

// Water curves round the edges of a small block, and would stand off from it if it counted as a half space.
constexpr float half_bulk_radius = 1.5F;

// In a tick. The film takes over slowly, so that water still cushions a solid that drops flat on the bottom.
constexpr float film_rate = 0.08F;
// It lets go quickly as particles come back under a solid, or the two together would throw it up.
constexpr float film_release = 0.5F;

// Against a solid lighter than this share of the particles that touch it, explicit steps are unstable.
constexpr float lightest_share = 1;

}  // namespace

Velocity mean_velocity(const Pose& from, const Pose& to) noexcept {
    Quat turn = to.rotation * conjugate(from.rotation);
    if (turn.w < 0) turn = -turn;
    const Vec3 axis(turn.x, turn.y, turn.z);
    const float sine = from.rotation == to.rotation ? 0 : length(axis);
    return {(to.position - from.position) / tick_seconds,
            sine > 0 ? axis * (2 * std::atan2(sine, turn.w) / (sine * tick_seconds)) : Vec3(0)};
}

Quat turned(Quat rotation, Vec3 turn) noexcept {
    const float angle = length(turn);
    return angle > 1e-12F ? normalize(angleAxis(angle, turn / angle) * rotation) : rotation;
}

Solid::Solid(const Obstacle& obstacle, const Scale& scale)
    : obstacle_(&obstacle),
      scale_(scale),
      path_(mean_velocity(obstacle.from, obstacle.to)),
      end_axes_(mat3_cast(obstacle.to.rotation)) {
    const Vec3 far =
        max(obstacle.bounds.upper - obstacle.to.position, obstacle.to.position - obstacle.bounds.lower);
    radius_ = std::min(length(far), max_size) / scale.spacing;
    follow_path();
    still = (obstacle.mass == 0 || obstacle.held) && obstacle.from == obstacle.to && speed() == 0;
}

Quat Solid::rotation() const noexcept {
    const float bend = time_ * (time_ - tick_seconds) / 2;
    return turned(obstacle_->from.rotation,
                  path_.angular * time_ + obstacle_->acceleration.angular * bend + strayed_.angular);
}

void Solid::follow_path() noexcept {
    const Velocity& acceleration = obstacle_->acceleration;
    const float bend = time_ * (time_ - tick_seconds) / 2;
    const float past_middle = time_ - tick_seconds / 2;
    position = scale_.to_solver(obstacle_->from.position) +
               (path_.linear * time_ + acceleration.linear * bend + strayed_.linear) / scale_.spacing;
    axes = mat3_cast(rotation());
    velocity = {(path_.linear + acceleration.linear * past_middle + gained_.linear) / scale_.spacing,
                path_.angular + acceleration.angular * past_middle + gained_.angular};
}

float Solid::speed() const noexcept {
    return length(velocity.linear) + length(velocity.angular) * std::min(radius_, widest_turning);
}

float Solid::bulk() const noexcept {
    return obstacle_->convex ? radius_ / (radius_ + half_bulk_radius) : 1;
}

float Solid::volume() const noexcept {
    return obstacle_->volume / std::pow(scale_.spacing, 3.0F);
}

Bounds Solid::bounds() const noexcept {
    const Vec3 shift = position - scale_.to_solver(obstacle_->to.position);
    const Mat3 turn = axes - end_axes_;
    const float swing =
        radius_ * std::min(1.0F, length(Vec3(length(turn[0]), length(turn[1]), length(turn[2]))));
    return {scale_.to_solver(obstacle_->bounds.lower) + shift - swing,
            scale_.to_solver(obstacle_->bounds.upper) + shift + swing};
}

Nearest Solid::nearest(Vec3 point, float within) const {
    const Vec3 arm = end_axes_ * ((point - position) * axes);
    Nearest found =
        obstacle_->nearest(obstacle_->to.position + arm * scale_.spacing, within * scale_.spacing);
    found.swell /= scale_.spacing * tick_seconds;
    found.distance = found.distance / scale_.spacing + found.swell * (tick_seconds - time_);
    found.normal = axes * (found.normal * end_axes_);
    return found;
}

void Solid::advance(const FluidForce& load, const FluidForce& in_gap, float seconds) noexcept {
    const Obstacle& obstacle = *obstacle_;
    const float momentum = scale_.mass * scale_.spacing;
    const Vec3 impulse = load.impulse * momentum + (obstacle.film.force + obstacle.creep) * seconds;
    const Vec3 moment = load.moment * (momentum * scale_.spacing) + obstacle.film.torque * seconds;
    total_.add({impulse, moment});
    const Vec3 missing = seepage.buoyancy > 0
                             ? seepage.up * (seepage.buoyancy * seconds - dot(load.impulse, seepage.up))
                             : seepage.lift.impulse * seconds - in_gap.impulse;
    film_error_.add(
        {missing * momentum, (seepage.lift.moment * seconds - in_gap.moment) * (momentum * scale_.spacing)});
    if (seepage.up != Vec3(0)) film_seconds_ += seconds;
    time_ += seconds;

    if (obstacle.mass > 0)
        share_ = std::min(share_, obstacle.mass / (lightest_share * scale_.mass * load.touching + 1e-30F));
    if (obstacle.mass > 0 && !obstacle.held) {
        gained_.linear += (impulse - obstacle.guessed_force * seconds) * (share_ / obstacle.mass);
        gained_.angular += obstacle.inverse_inertia * (moment - obstacle.guessed_torque * seconds) * share_;
        for (const Vec3& up : obstacle.supports) {
            const float sunk = dot(strayed_.linear, up) / seconds + dot(gained_.linear, up);
            gained_.linear -= up * std::min(sunk, 0.0F);
        }
        strayed_.linear += gained_.linear * seconds;
        strayed_.angular += gained_.angular * seconds;
    }
    if (!still) follow_path();
}

Reaction Solid::reaction() const {
    const Film& film = obstacle_->film;
    const bool fading = seepage.up == Vec3(0);
    const bool faded = fading && length(film.force) < 1e-4F * obstacle_->mass;
    const Film wanted = film_seconds_ > 0
                            ? Film{film_error_.impulse / film_seconds_, film_error_.moment / film_seconds_}
                            : Film{};
    const float lift = dot(film.force, seepage.up);
    const bool spare = obstacle_->supports.empty() && !obstacle_->held &&
                       lift > std::max(dot(wanted.force, seepage.up), 0.0F);
    const float rate = faded ? 1 : (fading || spare ? film_release : film_rate);
    return {
        .force = total_.impulse / tick_seconds,
        .torque = total_.moment / tick_seconds,
        .pose = {obstacle_->to.position + strayed_.linear, turned(obstacle_->to.rotation, strayed_.angular)},
        .gain = gained_,
        .share = share_,
        .film = {mix(film.force, wanted.force, rate), mix(film.torque, wanted.torque, rate)}};
}

}  // namespace tetrachord::physics::water
