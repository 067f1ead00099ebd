#include "runtime/physics/water/walls.hpp"

#include <algorithm>

#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float wall_reach = 1.4F;    // a wall is felt from 1; the rest is for the motion between searches
constexpr float same_heading = 0.9F;  // the cosine above which two planes are one wall
constexpr float chord_margin = 0.1F;  // by which a chord errs on the side of taking energy away

// A mesh's normals stray from the gradient of its distance by a degree or so, which would ratchet the water
// along for ever. Dry friction of this coefficient takes away more than that can give.
constexpr float mesh_grip = 0.02F;

constexpr float splash_distance = 0.6F;
constexpr float fastest_escape = 0.02F;  // spacings a step, for a particle that has come too near

/// Whether `behind` is cut off from the particle by a nearer wall, as the table is by the foot of a glass.
bool is_hidden(const Wall& behind, const Wall& nearer) {
    const float cosine = dot(behind.normal, nearer.normal);
    return cosine > same_heading ||
           (nearer.distance > 0 && behind.distance * cosine > nearer.distance + 0.05F);
}

/// The normal of the chord along which a particle is about to slide. The tangent would lead it into a hollow
/// wall, to be squeezed at the next search; that gives it energy, and water in a glass would spin itself up.
Vec3 chord_normal(const Solid& solid, Vec3 point, const Nearest& near, Vec3 path) {
    const Vec3 half_way = (path - near.normal * dot(path, near.normal)) / 2.0F;
    if (solid.obstacle().flat || near.distance > 1 || dot(half_way, half_way) < 1e-8F) return near.normal;
    const Vec3 ahead = solid.nearest(point + half_way, support).normal;
    if (!(dot(ahead, near.normal) > same_heading)) return near.normal;
    const bool hollow = dot(ahead, half_way) < 0;
    return normalize(mix(near.normal, ahead, hollow ? 1 + chord_margin : 1 - chord_margin));
}

/// Whether the particle is caught between the two, and `wall` is the one to give way.
bool gives_way(const Wall& wall, const Wall& other, std::span<const Solid> solids) {
    if (wall.solid == other.solid || dot(wall.normal, other.normal) > -0.7F ||
        wall.distance + other.distance > narrowest_gap) {
        return false;
    }
    const auto firmness = [&](Index solid) {
        const Obstacle& obstacle = solids[solid].obstacle();
        const bool still = obstacle.from == obstacle.to;
        return std::tuple(obstacle.mass == 0 && still, obstacle.mass == 0, obstacle.held, obstacle.mass,
                          solid);
    };
    return firmness(wall.solid) < firmness(other.solid);
}

}  // namespace

/// The nearest face, and then any others that make a corner with it: a probe backs away from the faces that
/// are known, until only another could be within reach.
float Walls::find_on(Index particle, Vec3 point, Vec3 path, Index slot, const Solid& solid) {
    Vec3 probe = point;
    const std::size_t first = walls_.size();
    for (int face = 0; face < (solid.obstacle().convex ? 1 : 3); ++face) {
        const float reach = face == 0 ? wall_reach : wall_reach - 0.1F;
        const Nearest near = solid.nearest(probe, reach);
        const float distance = near.distance + dot(point - probe, near.normal);
        if (!(near.distance < reach) || distance > wall_reach) return face == 0 ? near.distance : 0;
        for (const Wall& known : std::span(walls_).subspan(first)) {
            if (dot(known.normal, near.normal) > same_heading || distance < known.distance - 0.1F) return 0;
        }
        const Vec3 normal = face == 0 ? chord_normal(solid, point, near, path) : near.normal;
        walls_.push_back({.particle = particle,
                          .solid = met_[slot].solid,
                          .slot = slot,
                          .feature = near.feature,
                          .normal_local = normal * solid.axes,
                          .offset = dot(point - solid.position, normal) - distance,
                          .swell = near.swell,
                          .weight = solid.bulk(),
                          .grips = !solid.obstacle().convex,
                          .normal = normal,
                          .distance = distance});
        if (distance < 0) break;
        probe += near.normal * (wall_reach - near.distance);
    }
    return 0;
}

void Walls::keep_those_that_count(std::size_t first, std::span<const Solid> solids) {
    const std::span own = std::span(walls_).subspan(first);
    std::ranges::sort(own, {}, [](const Wall& wall) { return std::pair(wall.distance, wall.solid); });
    for (Wall& wall : own) {
        if (std::ranges::any_of(own, [&](const Wall& other) { return gives_way(wall, other, solids); })) {
            wall.weight = 0;
            pinched_.push_back(wall.particle);
        }
        for (const Wall* nearer = own.data(); nearer != &wall; ++nearer) {
            if (nearer->weight == 0) continue;
            const float apart = (same_heading - dot(wall.normal, nearer->normal)) / 0.6F;
            wall.weight *= is_hidden(wall, *nearer) ? 0 : std::min(apart, 1.0F);
        }
    }
    walls_.resize(walls_.size() - std::ranges::remove(own, 0.0F, &Wall::weight).size());
}

void Walls::find(std::span<const Vec4> points, const Vec4* velocities, Index first,
                 std::span<const Solid> solids, float seconds) {
    first_ = first;
    walls_.clear();
    starts_.assign(1, 0);
    touched_.clear();
    pinched_.clear();
    met_.clear();
    Bounds chunk{Vec3(points[0]), Vec3(points[0])};
    for (const Vec4& point : points) chunk = {min(chunk.lower, Vec3(point)), max(chunk.upper, Vec3(point))};
    struct Zone {
        Bounds box;      // beyond which the solid is out of reach
        Vec3 centre{0};  // of a ball in which it is, too
        float radius = 0;
    };
    std::vector<Zone> zones;
    for (Index solid = 0; solid < solids.size(); ++solid) {
        const Bounds tight = solids[solid].bounds();
        const Bounds box{tight.lower - wall_reach, tight.upper + wall_reach};
        if (!box.overlaps(chunk)) continue;
        met_.push_back({solid});
        zones.push_back({box});
    }
    for (Index i = 0; i < points.size(); ++i) {
        const Vec3 point(points[i]);
        for (Index slot = 0; slot < zones.size(); ++slot) {
            Zone& zone = zones[slot];
            const Vec3 offset = point - zone.centre;
            if (!zone.box.overlaps({point, point}) || dot(offset, offset) < square(zone.radius)) continue;
            const Solid& solid = solids[met_[slot].solid];
            const Vec3 path = (Vec3(velocities[i]) - solid.velocity_at(point - solid.position)) * seconds;
            zone.centre = point;
            zone.radius = std::max(find_on(first + i, point, path, slot, solid) - wall_reach, 0.0F);
        }
        if (walls_.size() > starts_.back() + 1) keep_those_that_count(starts_.back(), solids);
        const auto end = static_cast<Index>(walls_.size());
        if (end > starts_.back()) touched_.push_back({starts_.back(), end});
        starts_.push_back(end);
    }
}

void Walls::add_density(const Vec4* points, std::span<const Solid> solids,
                        std::span<float> densities) noexcept {
    for (const Run run : touched_) {
        const std::span own(&walls_[run.begin], run.end - run.begin);
        const Vec3 point(points[own[0].particle]);
        // Each wall takes its share of the space that the others leave, which is exact for a square corner.
        float open = 1;
        for (Wall& wall : own) {
            const Solid& solid = solids[wall.solid];
            if (!solid.still) wall.normal = solid.axes * wall.normal_local;
            wall.distance = dot(point - solid.position, wall.normal) - wall.offset;
            const WallShare share = wall_share(std::max(wall.distance, wall_clearance));
            const float left = 1 - wall.weight * share.density;
            for (Wall* nearer = own.data(); nearer != &wall; ++nearer) nearer->fall *= left;
            wall.fall = wall.weight * share.fall * open;
            open *= left;
        }
        densities[own[0].particle - first_] += 1 - open;
    }
}

/// Gives the solid the opposite of what its wall gave the particle.
void Walls::pass_on(const Wall& wall, Vec3 point, const Solid& solid) noexcept {
    FluidForce& load = met_[wall.slot].load;
    if (solid.obstacle().mass == 0) {
        load.impulse -= wall.kick;
        return;
    }
    const Vec3 up = solid.seepage.up;
    load.add(-wall.kick, point - solid.position);
    load.touching += wall.fall;
    if (dot(wall.normal, up) >= 0) return;
    const Vec3 touched = point - wall.normal * wall.distance;
    met_[wall.slot].in_gap.add(up * (-dot(wall.kick, up) * solid.seepage.share_at(touched)),
                               touched - solid.position);
}

void Walls::push_one(std::span<Wall> walls, Vec4 point, Vec3& velocity, std::span<const Solid> solids,
                     const Step& step) {
    for (Wall& wall : walls) {
        const Solid& solid = solids[wall.solid];
        const Vec3 arm = Vec3(point) - solid.position;
        const Vec3 surface_velocity = solid.velocity_at(arm);
        wall.recoil = wall.swell + dot(surface_velocity, wall.normal);
        const float approach = wall.recoil - dot(velocity, wall.normal);
        if (approach > step.splash_speed && wall.distance >= splash_distance &&
            wall.distance - approach * step.seconds < splash_distance) {
            hits.push_back(
                {wall.solid,
                 {step.time, (arm - wall.normal * wall.distance) * solid.axes, wall.normal_local, approach}});
        }
        const float exposure = wall.fall * step.seconds;
        wall.kick = wall.normal * (point.w * exposure);
        if (step.friction.turbulent > 0 || wall.grips) {
            const Vec3 relative = velocity - surface_velocity;
            const Vec3 slip = relative - wall.normal * dot(relative, wall.normal);
            const float speed = length(slip) + 1e-9F;
            const float drag =
                std::min((step.friction.viscous + step.friction.turbulent * speed) * exposure, 0.5F);
            wall.kick -=
                slip * std::min(drag + (wall.grips ? mesh_grip * point.w * exposure / speed : 0), 1.0F);
        }
        velocity += wall.kick;
    }
    // In a corner that is not square, one wall's push can undo another's; the nearest has the last word.
    for (int round = walls.size() > 1 ? 2 : 1; round > 0; --round) {
        for (std::size_t i = walls.size(); i-- > 0;) {
            Wall& wall = walls[i];
            const float room = wall.distance - wall_clearance;
            const float excess = (wall.recoil - dot(velocity, wall.normal)) * step.seconds -
                                 (room > 0 ? room : std::max(room / 8, -fastest_escape));
            if (excess <= 0) continue;
            wall.kick += wall.normal * (excess / step.seconds);
            velocity += wall.normal * (excess / step.seconds);
        }
    }
    for (Wall& wall : walls) {
        pass_on(wall, Vec3(point), solids[wall.solid]);
        wall.offset += wall.swell * step.seconds;
    }
}

void Walls::push(const Vec4* points, Vec4* velocities, std::span<const Solid> solids, const Step& step) {
    for (Met& each : met_) each = {each.solid};
    for (const Run run : touched_) {
        const Index particle = walls_[run.begin].particle;
        Vec3 velocity(velocities[particle]);
        push_one({&walls_[run.begin], run.end - run.begin}, points[particle], velocity, solids, step);
        velocities[particle] = Vec4(velocity, 0);
    }
}

}  // namespace tetrachord::physics::water
