#include "runtime/physics/water/shell.hpp"

#include <algorithm>

#include "formats/support/nearest_point.hpp"
#include "runtime/physics/water/solid.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr Index faces_in_a_leaf = 4;
constexpr float shell_guess_rate = 0.3F;  // lower than a rigid body's, since only the whole is corrected

Vec3 blend_corners(const std::vector<Vec3>& values, const Triangle& face, Vec3 weights) {
    return values[face[0]] * weights[0] + values[face[1]] * weights[1] + values[face[2]] * weights[2];
}

}  // namespace

void Shell::fit_surface(const Shape& shape) {
    const bool fresh = points_.size() != shape.points.size();
    for (std::vector<Vec3>* values : {&points_, &shifts_, &forces_})
        values->resize(shape.points.size(), Vec3(0));
    for (std::size_t i = 0; i < points_.size(); ++i) {
        const Vec3 local = shape.pose.to_local(shape.points[i]);
        shifts_[i] = fresh ? Vec3(0) : local - points_[i];
        points_[i] = local;
    }
    if (fresh) {
        faces_.assign(shape.faces.begin(), shape.faces.end());
        std::vector<Vec3> centres;
        centres.reserve(faces_.size());
        for (const Triangle& face : faces_) centres.push_back(blend_corners(points_, face, Vec3(1.0F / 3)));
        tree_ = split_at_medians(centres, faces_in_a_leaf);
    }
    normals_.assign(points_.size(), Vec3(0));
    for (const Triangle& face : faces_) {
        const Vec3 normal = cross(points_[face[1]] - points_[face[0]], points_[face[2]] - points_[face[0]]);
        for (const Index corner : face) normals_[corner] += normal;
    }
    boxes_ = fit_boxes(tree_.links, [&](Index place) {
        const auto [a, b, c] = faces_[tree_.order[place]];
        return Aabb::around(std::array{points_[a], points_[b], points_[c]});
    });
    radius_ = shape.radius;
    extent_ = 0;
    for (const Vec3 point : points_) extent_ = std::max(extent_, length(point));
}

Nearest Shell::nearest(Vec3 point, float within) const {
    const Vec3 local = pose_.to_local(point);
    if (boxes_.empty()) return {max_size};
    const float clear = std::max(std::sqrt(boxes_[0].distance_squared(local)), length(local) - extent_);
    if (clear - radius_ > within) return {clear - radius_};
    float least = std::numeric_limits<float>::max();
    Index nearest_face = 0;
    Vec3 weights(0);
    Vec3 offset(0);
    const auto try_face = [&](Index place) {
        const Triangle& face = faces_[tree_.order[place]];
        // On a convex part, the other faces lie behind the plane through the nearest place.
        const auto behind = [&](int corner) { return dot(local - points_[face[corner]], offset); };
        if (std::min({behind(0), behind(1), behind(2)}) >= least) return;
        const Vec3 at = nearest_weights(local, points_[face[0]], points_[face[1]], points_[face[2]]);
        const Vec3 apart = local - blend_corners(points_, face, at);
        if (dot(apart, apart) >= least) return;
        offset = apart;
        least = dot(apart, apart);
        nearest_face = tree_.order[place];
        weights = at;
    };
    // The leaf that looks nearest gives a bound that prunes most of the others.
    Index node = 0;
    while (tree_.links[node][1] == 0) {
        const Index second = tree_.links[node][0];
        node = boxes_[node + 1].distance_squared(local) < boxes_[second].distance_squared(local) ? node + 1
                                                                                                 : second;
    }
    try_face(tree_.links[node][0]);
    walk_tree(
        tree_.links, [&](Index at) { return boxes_[at].distance_squared(local) < least; }, try_face);

    const Triangle& face = faces_[nearest_face];
    const Vec3 smooth = blend_corners(normals_, face, weights);
    // A surface that stands out from its faces is a sheet or a particle, and has no inside.
    const float side = radius_ == 0 && dot(offset, smooth) < 0 ? -1 : 1;
    const Vec3 away = least > 1e-14F ? offset * side : smooth;
    const Vec3 normal = dot(away, away) > 1e-30F ? normalize(away) : Vec3(0, 1, 0);
    const auto corner = std::max_element(&weights.x, &weights.x + 3) - &weights.x;
    return {side * std::sqrt(least) - radius_, pose_.rotation * normal,
            dot(blend_corners(shifts_, face, weights), normal), face[corner]};
}

/// A surface that stands out from its faces encloses nothing.
float Shell::volume() const noexcept {
    if (radius_ > 0) return 0;
    float sum = 0;
    for (const auto [a, b, c] : faces_) sum += dot(points_[a], cross(points_[b], points_[c]));
    return sum / 6;
}

Wrench Shell::resultant(std::span<const Vec3> forces) const noexcept {
    Wrench sum;
    for (std::size_t i = 0; i < forces.size(); ++i)
        sum = {sum.force + forces[i], sum.torque + cross(pose_.rotation * points_[i], forces[i])};
    return sum;
}

Obstacle Shell::follow(const Shape& shape) {
    const float could_move =
        2 * (length(velocity_.linear) + length(shape.velocity.linear) + 1) * tick_seconds;
    const bool arrived = points_.empty() || distance(shape.pose.position, pose_.position) > could_move;
    if (arrived) {
        pose_ = {shape.pose.position - shape.velocity.linear * tick_seconds, shape.pose.rotation};
        velocity_ = shape.velocity;
    }
    Obstacle obstacle{.from = std::exchange(pose_, shape.pose),
                      .to = shape.pose,
                      .acceleration = {(shape.velocity.linear - velocity_.linear) / tick_seconds,
                                       (shape.velocity.angular - velocity_.angular) / tick_seconds},
                      .bounds = {shape.pose.position, shape.pose.position},
                      .flat = true,  // a curve fitted to facets would flicker, and stir the water for ever
                      .arrived = arrived,
                      .mass = shape.mass,
                      .film = film_,
                      .nearest = [this](Vec3 point, float within) { return nearest(point, within); }};
    velocity_ = shape.velocity;
    fit_surface(shape);
    for (std::size_t i = 0; i < points_.size(); ++i) {
        obstacle.bounds = {min(obstacle.bounds.lower, shape.points[i] - radius_),
                           max(obstacle.bounds.upper, shape.points[i] + radius_)};
    }
    obstacle.volume = volume();
    // That of the ball round it, which is too much and so errs on the side of calm.
    if (shape.mass > 0)
        obstacle.inverse_inertia = Mat3(1 / (0.4F * shape.mass * square(std::max(radius_, extent_))));
    const Wrench guess = resultant(forces_);
    obstacle.guessed_force = guess.force;
    obstacle.guessed_torque = guess.torque;
    return obstacle;
}

void Shell::react(const Reaction& reaction) {
    // The patches give the pattern of the force. Its sum is better known, and the rest is spread evenly.
    std::vector<Vec3> felt(points_.size(), Vec3(0));
    for (const Wetting& patch : reaction.wetted) felt[patch.feature] += patch.force;
    const Vec3 rest = (reaction.force - resultant(felt).force) / static_cast<float>(felt.size());
    const float rate = reaction.force == Vec3(0) ? 1 : shell_guess_rate * reaction.share;
    for (std::size_t i = 0; i < felt.size(); ++i) forces_[i] += (felt[i] + rest - forces_[i]) * rate;
    film_ = reaction.film;
    pose_ = reaction.pose;
    velocity_ = {velocity_.linear + reaction.gain.linear, velocity_.angular + reaction.gain.angular};
}

}  // namespace tetrachord::physics::water
