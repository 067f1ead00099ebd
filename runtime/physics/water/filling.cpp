#include "runtime/physics/water/filling.hpp"

#include <cmath>

#include "runtime/physics/water/smoothing.hpp"

namespace tetrachord::physics::water {
namespace {

constexpr float elbow_room = 0.85F;     // spacings from any other particle
constexpr double most_sites_tried = 8;  // for each that there is room for, when the block admits only some

constexpr float touching_share = 1e-3F;  // of a vessel's size: a ray that comes so near has met it

/// Sphere tracing, with strides that are never so short that a ray along a wall takes long.
bool meets_wall(const BodyView& vessel, Vec3 from, Vec3 direction) {
    const float size = distance(vessel.bounds.lower, vessel.bounds.upper);
    const float touching = touching_share * size;
    for (float along = 0; along < size;) {
        const float gap = vessel.distance(from + direction * along).distance;
        if (gap < touching) return true;
        along += gap;
    }
    return false;
}

Error too_much_water(double count, std::size_t room) {
    return Error::of(
        "the water needs " + (count < 1e15 ? std::to_string(std::llround(count)) : "too many") +
            " particles, and there is room for " + std::to_string(room),
        "Use less water or a wider spacing, or raise the capacity, up to " + std::to_string(max_particles));
}

}  // namespace

Result<std::vector<Vec3>> free_sites(const Block& block, const Scale& scale, const Fluid& fluid,
                                     std::size_t room) {
    const Vec3 lower = scale.to_solver(block.bounds.lower);
    const Vec3 size = (block.bounds.upper - block.bounds.lower) / scale.spacing;
    const Vec3 counts = round(size);
    if (!all(greaterThan(counts, Vec3(0))))
        return Error::of("the block of water is thinner than half a spacing",
                         "Make it larger, or the spacing finer");
    const double total = 1.0 * counts.x * counts.y * counts.z;
    if (total > (block.admits ? most_sites_tried * max_particles : static_cast<double>(room)))
        return too_much_water(total, room);

    Neighbours others;
    others.sort(fluid.points());
    Nearby found;
    // It stands on the floor of its box, and is centred between the sides.
    const Vec3 corner = lower + 0.5F + Vec3(0.5F, 0, 0.5F) * (size - counts);
    const glm::ivec3 whole(counts);
    std::vector<Vec3> sites;
    for (int site = 0; site < whole.x * whole.y * whole.z; ++site) {
        const Vec3 point =
            corner + Vec3(site % whole.x, site / (whole.x * whole.z), site / whole.x % whole.z);
        if (others.near(point, elbow_room, found).empty() &&
            (!block.admits || block.admits(scale.to_world(point))))
            sites.push_back(point);
    }
    if (sites.size() > room) return too_much_water(static_cast<double>(sites.size()), room);
    return sites;
}

void make_way(Fluid& fluid, const Solid& solid) {
    const Bounds box = solid.bounds();
    fluid.remove_if([&](Index i) {
        const Vec3 point(fluid.points()[i]);
        const bool fresh = fluid.states()[i].density < 0;
        if (!(fresh || solid.obstacle().arrived) || !box.overlaps({point - 1.0F, point + 1.0F})) return false;
        const Nearest near = solid.nearest(point, 1);
        if (near.distance <= 0) return true;
        if (!fresh || near.distance >= wall_clearance) return false;
        const Vec3 moved = point + near.normal * (wall_clearance - near.distance);
        fluid.place(i, moved);
        return solid.nearest(moved, 1).distance < wall_clearance / 2;  // a crack has no room for it
    });
    fluid.forgive();
}

bool is_within(const BodyView& vessel, Vec3 point, Vec3 down) {
    const auto [across, along] = square_to(down);
    return vessel.distance(point).distance >
               touching_share * distance(vessel.bounds.lower, vessel.bounds.upper) &&
           std::ranges::all_of(std::array{down, across, -across, along, -along},
                               [&](Vec3 direction) { return meets_wall(vessel, point, direction); });
}

}  // namespace tetrachord::physics::water
