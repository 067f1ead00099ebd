#include "runtime/physics/water/walls.hpp"

#include <algorithm>

#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float wall_reach = 1.4F;    // a wall is felt from 1; the rest is for the motion between searches
constexpr float same_heading = 0.9F;  // the cosine above which two planes are one wall

constexpr float probe_reach = 0.15F;
constexpr float largest_stray = 0.1F;   // radians
constexpr float sharpest_curve = 0.6F;  // a quadric is good only within about its radius
constexpr float curve_margin = 0.1F;    // by which a curvature errs on the side of taking energy away

// The mirror image of the first layer gives 0.5. With this, balls from a radius of 1.2 spacings up feel
// Archimedes' lift to a few percent.
constexpr float bulk_per_curvature = 0.65F;
constexpr float least_bulk = 0.3F;

constexpr float splash_distance = 0.6F;
constexpr float fastest_escape = 0.02F;  // spacings a step, for a particle that has come too near

/// Whether `behind` is cut off from the particle by a nearer wall, as the table is by the foot of a glass.
bool is_hidden(const Wall& behind, const Wall& nearer) {
    const float cosine = dot(behind.normal, nearer.normal);
    return cosine > same_heading ||
           (nearer.distance > 0 && behind.distance * cosine > nearer.distance + 0.05F);
}

/// The gradient and the Hessian of a solid's distance, in its own space.
struct Quadric {
    Vec3 normal;
    Symmetric curvature;
};

/// A particle that slid along the tangent would be led into a hollow wall, and squeezed at the next search.
/// And a mesh's normals stray by a degree or so from the gradient of its distance. Either would spin up the
/// water in a glass, so both terms are found from two more points.
Quadric fit_quadric(const Solid& solid, Vec3 point, const Nearest& near) {
    Quadric fit{near.normal * solid.axes};
    if (solid.obstacle().flat) return fit;
    for (const Vec3 tangent : square_to(near.normal)) {
        for (const float reach : {probe_reach, -probe_reach}) {
            const Nearest beside = solid.nearest(point + tangent * reach, support);
            const float cosine = dot(beside.normal, near.normal);
            if (!(cosine > same_heading)) continue;  // that is another face
            const Vec3 axis = tangent * solid.axes;
            Vec3 turn = (beside.normal - near.normal * cosine) * solid.axes / reach;
            const float stray = (beside.distance - near.distance) / reach - dot(turn, axis) * reach / 2;
            fit.normal += axis * std::clamp(stray, -largest_stray, largest_stray);
            turn *= sharpest_curve / std::max(length(turn), sharpest_curve);
            // The symmetric part of their outer product.
            fit.curvature.add_along(axis + turn, 0.25F);
            fit.curvature.add_along(axis - turn, -0.25F);
            fit.curvature.add_along(axis, -curve_margin * std::abs(dot(turn, axis)));
            break;
        }
    }
    return {normalize(fit.normal), fit.curvature};
}

/// The share of a half space that a solid fills, as a particle beside it sees it. Water curves round a small
/// one, and would stand off from it if it counted for the whole.
float bulk(const Solid& solid, const Quadric& fit) {
    if (solid.obstacle().flat) return solid.bulk();
    return std::clamp(1 - bulk_per_curvature * fit.curvature.trace(), least_bulk, 1.0F);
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

/// The laminar layer is Stokes's, for an oscillating flow, or the half spacing to the particle if that is
/// thinner. The turbulent one is Werner and Wengle's (1991): u+ = 8.3 y+^(1/7).
WallFriction WallFriction::of(float viscosity, float frequency) noexcept {
    constexpr float height = 0.5F;
    return {std::max(std::sqrt(viscosity * frequency / 2), viscosity / height),
            std::pow(8.3F, -1.75F) * std::pow(viscosity / height, 0.25F)};
}

float WallFriction::drag(float speed) const noexcept {
    return std::max(laminar, turbulent * std::sqrt(speed * std::sqrt(speed)));
}

/// The nearest face, and then any others that make a corner with it: a probe backs away from the faces that
/// are known, until only another could be within reach.
float Walls::find_on(Index particle, Vec3 point, Index slot, const Solid& solid) {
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
        const Quadric fit = fit_quadric(solid, probe, near);
        walls_.push_back({.particle = particle,
                          .solid = met_[slot].solid,
                          .slot = slot,
                          .feature = near.feature,
                          .anchor_local = (probe - solid.position) * solid.axes,
                          .normal_local = fit.normal,
                          .curvature_local = fit.curvature,
                          .height = near.distance,
                          .swell = near.swell,
                          .weight = bulk(solid, fit),
                          .normal = near.normal,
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

void Walls::find(std::span<const Vec4> points, Index first, std::span<const Solid> solids) {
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
            zone.centre = point;
            zone.radius = std::max(find_on(first + i, point, slot, solid) - wall_reach, 0.0F);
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
            const Vec3 moved = (point - solid.position) * solid.axes - wall.anchor_local;
            const Vec3 turn = wall.curvature_local * moved;
            wall.normal = solid.axes * (wall.normal_local + turn);
            if (turn != Vec3(0)) wall.normal = normalize(wall.normal);
            wall.distance = wall.height + dot(moved, wall.normal_local + turn / 2.0F);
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

void Walls::push_one(std::span<Wall> walls, Vec4 point, const Stress& stress, Vec3& velocity,
                     std::span<const Solid> solids, const Step& step) {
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
        const float pressure = point.w + dot(wall.normal, stress * wall.normal);
        wall.kick = wall.normal * (pressure * wall.fall * step.seconds);
        if (step.friction_seconds > 0) {
            const Vec3 relative = velocity - surface_velocity;
            const Vec3 slip = relative - wall.normal * dot(relative, wall.normal);
            wall.kick -=
                slip * std::min(step.friction.drag(length(slip)) * wall.fall * step.friction_seconds, 0.5F);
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
        wall.height -= wall.swell * step.seconds;
    }
}

void Walls::push(const Vec4* points, const Stress* stresses, Vec4* velocities, std::span<const Solid> solids,
                 const Step& step) {
    for (Met& each : met_) each = {each.solid};
    for (const Run run : touched_) {
        const Index particle = walls_[run.begin].particle;
        Vec3 velocity(velocities[particle]);
        push_one({&walls_[run.begin], run.end - run.begin}, points[particle], stresses[particle], velocity,
                 solids, step);
        velocities[particle] = Vec4(velocity, 0);
    }
}

}  // namespace tetrachord::physics::water
