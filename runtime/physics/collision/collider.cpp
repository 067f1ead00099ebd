#include "runtime/physics/collision/collider.hpp"

#include <cmath>

#include "formats/asset.hpp"
#include "formats/field/probe_tree.hpp"
#include "runtime/physics/world.hpp"

namespace tetrachord::physics {
namespace {

// Of the least half side. It gives edges a curvature to sound by, and lets GJK see shallow overlaps.
constexpr float edge_rounding = 0.05F;

Status check_sizes(std::initializer_list<float> sizes) {
    for (const float size : sizes) {
        if (std::isnan(size) || size < min_size || size > max_size) {
            return Error::of("a body cannot measure " + std::to_string(size) + " m",
                             "Give it sides from 0.1 mm to 10 km");
        }
    }
    return {};
}

Mat3 diagonal(float x, float y, float z) {
    return {x, 0, 0, 0, y, 0, 0, 0, z};
}

Distance box_distance(Vec3 half, Vec3 point) noexcept {
    const Vec3 beyond = abs(point) - half;
    const Vec3 signs(std::copysign(1.0F, point.x), std::copysign(1.0F, point.y),
                     std::copysign(1.0F, point.z));
    const Vec3 outside = max(beyond, Vec3(0));
    if (const float span = length(outside); span > 0) return {span, signs * outside / span};
    const int axis = largest_axis(beyond);
    Vec3 normal(0);
    normal[axis] = signs[axis];
    return {beyond[axis], normal};
}

Distance cylinder_distance(Vec3 half, Vec3 point) noexcept {
    const Vec3 outward = unit_or({point.x, 0, point.z}, {1, 0, 0});
    const Distance flat = box_distance({half.x, half.y, 2 * max_size}, {dot(point, outward), point.y, 0});
    return {flat.distance, outward * flat.normal.x + Vec3(0, flat.normal.y, 0)};
}

float least_radius(const ProbeTree& tree) {
    float most_curved = 1 / max_size;
    for (const Probe& probe : tree.probes) {
        if (probe.along[1] == Vec3(0)) return 0;
        most_curved = std::max(most_curved,
                               -2 * dot(probe.bend[0], probe.normal) / dot(probe.along[0], probe.along[0]));
    }
    return 1 / most_curved;
}

/// Probes that slide along a straight line, between its ends.
void add_line(std::vector<Probe>& probes, Probe middle, Vec3 half, float spacing) {
    const int count = 1 + static_cast<int>(2 * length(half) / spacing);
    middle.along[middle.along[0] == Vec3(0) ? 0 : 1] = half / static_cast<float>(count);
    for (int i = 0; i < count; ++i) {
        probes.emplace_back(middle).point += half * ((2.0F * i + 1) / count - 1);
    }
}

void add_box_probes(std::vector<Probe>& probes, Vec3 half, float spacing) {
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 signs = 2.0F * Vec3(corner & 1, corner >> 1 & 1, corner >> 2) - 1.0F;
        probes.push_back({signs * half, normalize(signs)});
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 across = signs;
            across[axis] = 0;
            if (signs[axis] > 0)
                add_line(probes, {across * half, normalize(across)}, (signs - across) * half, spacing);
        }
    }
}

void add_cylinder_probes(std::vector<Probe>& probes, Vec3 half, float spacing) {
    constexpr int around = 20;
    constexpr float step = 2 * pi / around;
    constexpr float slide = 0.7F * step;
    for (int i = 0; i < around; ++i) {
        const Vec3 outward(std::cos(i * step), 0, std::sin(i * step));
        Probe side{outward * half.x, outward};
        side.along[0] = Vec3(-outward.z, 0, outward.x) * (half.x * slide);
        side.bend[0] = outward * (-half.x * slide * slide / 2);
        add_line(probes, side, {0, half.y, 0}, spacing);
        for (const float end : {-1.0F, 1.0F}) {
            Probe& rim = probes.emplace_back(side);
            rim.point.y = end * half.y;
            rim.normal = normalize(outward + Vec3(0, end, 0));
        }
    }
}

}  // namespace

Result<Collider> Collider::create(const Shape& shape) {
    Collider collider;
    TETRACHORD_TRY(std::visit([&](const auto& held) { return collider.describe(held); }, shape));
    const Vec3 half = collider.half_;
    if (!collider.cooked_) collider.depth_ = std::min({half.x, half.y, half.z});
    return collider;
}

Status Collider::describe(const Sphere& sphere) {
    radius_ = rounding_ = sphere.radius;
    half_ = Vec3(radius_);
    volume_ = 4 * pi / 3 * std::pow(radius_, 3);
    inertia_per_kg_ = Mat3(0.4F * square(radius_));
    return check_sizes({2 * radius_});
}

Status Collider::describe(const Particle& particle) {
    turns_ = false;
    return describe(Sphere{particle.radius});
}

Status Collider::describe(const Box& box) {
    kind_ = ShapeKind::box;
    half_ = box.size / 2.0F;
    radius_ = length(half_);
    rounding_ = edge_rounding * std::min({half_.x, half_.y, half_.z});
    volume_ = double{box.size.x} * box.size.y * box.size.z;
    const Vec3 spread = half_ * half_ / 3.0F;
    inertia_per_kg_ = diagonal(spread.y + spread.z, spread.x + spread.z, spread.x + spread.y);
    return check_sizes({box.size.x, box.size.y, box.size.z});
}

Status Collider::describe(const Cylinder& cylinder) {
    kind_ = ShapeKind::cylinder;
    half_ = {cylinder.radius, cylinder.length / 2, cylinder.radius};
    radius_ = std::hypot(half_.x, half_.y);
    rounding_ = edge_rounding * std::min(half_.x, half_.y);
    volume_ = pi * square(cylinder.radius) * cylinder.length;
    const float across = square(half_.x) / 4 + square(half_.y) / 3;
    inertia_per_kg_ = diagonal(across, square(half_.x) / 2, across);
    return check_sizes({2 * cylinder.radius, cylinder.length});
}

Status Collider::describe(const Capsule& capsule) {
    TETRACHORD_TRY(check_sizes({2 * capsule.radius, capsule.length}));
    const float r = capsule.radius;
    if (capsule.length < 1.9999F * r) {
        return Error::of("the capsule is shorter than it is wide",
                         "Make its length at least twice its radius");
    }
    const float straight = capsule.length - 2 * r;
    if (straight < 1e-4F * r) return describe(Sphere{r});
    kind_ = ShapeKind::capsule;
    half_ = {r, capsule.length / 2, r};
    radius_ = half_.y;
    rounding_ = r;
    volume_ = pi * r * r * (straight + 4 * r / 3);
    const float tube = straight / (straight + 4 * r / 3);  // its share of the mass
    const float across = tube * (r * r / 4 + straight * straight / 12) +
                         (1 - tube) * (0.4F * r * r + straight * straight / 4 + 3 * straight * r / 8);
    inertia_per_kg_ = diagonal(across, (0.5F * tube + 0.4F * (1 - tube)) * r * r, across);
    return {};
}

Status Collider::describe(const Plane& /*plane*/) {
    kind_ = ShapeKind::plane;
    radius_ = 4 * max_distance;
    half_ = Vec3(radius_);
    return {};
}

Status Collider::describe(const Mesh& mesh) {
    if (!mesh.asset || mesh.asset->collision.empty()) {
        return Error{mesh.asset ? mesh.asset->facts.source_name : "", "the asset has no collision data",
                     mesh.asset && mesh.asset->can_sound()
                         ? "Cook it --for rigid, or --for all"
                         : "Run springgen on it, or cook it without --mesh-only"};
    }
    kind_ = ShapeKind::mesh;
    cooked_ = {mesh.asset, &mesh.asset->collision};
    const Aabb& box = cooked_->skin.boxes[0];
    middle_ = (box.lower + box.upper) / 2.0F;
    half_ = (box.upper - box.lower) / 2.0F;
    for (const Vec3& vertex : cooked_->skin.vertices) radius_ = std::max(radius_, dot(vertex, vertex));
    radius_ = std::sqrt(radius_) + cooked_->probes.sag;
    volume_ = mesh.asset->facts.volume;
    const Wall& wall = mesh.asset->wall;
    hollow_volume_ = wall.empty() ? 0 : wall.envelope_volume - volume_;
    const double area = wall.empty() ? mesh.asset->facts.area : wall.envelope_area;
    depth_ = std::min(static_cast<float>(displacement() / area), radius_);
    bluntness_ = least_radius(cooked_->probes);
    const DMat3 inertia = mesh.asset->facts.inertia / volume_;
    inertia_per_kg_ = inertia;
    const double least = 1e-12 * std::pow(inertia[0][0] + inertia[1][1] + inertia[2][2], 3);
    const bool possible =
        inertia[0][0] > 0 && determinant(glm::dmat2(inertia)) > 0 && determinant(inertia) > least;
    if (!possible) {
        return Error{mesh.asset->facts.source_name, "the asset's inertia is impossible", "Cook it again"};
    }
    return check_sizes({2 * radius_});
}

Distance Collider::distance(Vec3 point, float within) const noexcept {
    switch (kind_) {
        case ShapeKind::capsule:
            point.y -= std::clamp(point.y, half_.x - half_.y, half_.y - half_.x);
            [[fallthrough]];
        case ShapeKind::sphere:
            return {length(point) - half_.x,
                    unit_or(point, kind_ == ShapeKind::sphere ? Vec3(0, 1, 0) : Vec3(1, 0, 0))};
        case ShapeKind::box:
            return box_distance(half_, point);
        case ShapeKind::cylinder:
            return cylinder_distance(half_, point);
        case ShapeKind::mesh:
            return field::signed_distance(*cooked_, point, within);
        case ShapeKind::plane:
            break;
    }
    return {point.y};
}

field::Estimate Collider::estimate_distance(Vec3 point, float within) const noexcept {
    return cooked_ ? field::estimate_distance(*cooked_, point, within)
                   : field::Estimate{distance(point, within)};
}

float Collider::distance_bound(Vec3 point) const noexcept {
    return cooked_ ? field::distance_bound(cooked_->grid, point) : distance(point, 0).distance;
}

float Collider::curvature(Vec3 normal) const noexcept {
    constexpr float aligned = 0.02F;  // radians within which a push counts as square on
    const auto leans = [](float part) { return std::abs(part) > aligned ? 1.0F : 0.0F; };
    const Vec3 leaning(leans(normal.x), leans(normal.y), leans(normal.z));
    const bool sideways = leaning.x + leaning.z > 0;
    switch (kind_) {
        case ShapeKind::sphere:
            return 1 / half_.x;
        case ShapeKind::capsule:
            return (1 + leaning.y) / (2 * half_.x);
        case ShapeKind::box:
            return std::max(leaning.x + leaning.y + leaning.z - 1, 0.0F) / (2 * rounding_);
        case ShapeKind::cylinder:
            return sideways ? (1 / half_.x + leaning.y / rounding_) / 2 : 0;
        case ShapeKind::mesh:
            return -1;
        case ShapeKind::plane:
            break;
    }
    return 0;
}

std::optional<Distance> Collider::cast_ray(Vec3 from, Vec3 direction, float reach) const noexcept {
    if (kind_ == ShapeKind::plane) {
        if (from.y < 0 || direction.y >= 0 || from.y > -direction.y * reach) return {};
        return Distance{-from.y / direction.y};
    }
    // Sphere tracing (Hart, 1996), from where the ray nears the bounding sphere.
    constexpr int most_steps = 1000;
    const float tolerance = 2e-5F * radius_;
    const float skipped = std::max(-dot(from, direction) - 1.01F * radius_, 0.0F);
    from += skipped * direction;
    float travelled = 0;
    for (int steps = 0; steps < most_steps && travelled < std::min(reach - skipped, 2.1F * radius_);
         ++steps) {
        const Distance near = distance(from + travelled * direction, field::anywhere);
        if (near.distance < -tolerance && steps == 0) return {};
        if (near.distance < tolerance && dot(near.normal, direction) < 0)
            return Distance{skipped + travelled, near.normal};
        travelled += std::max(near.distance, tolerance);
    }
    return {};
}

void Collider::make_probes() {
    if (kind_ == ShapeKind::sphere || kind_ == ShapeKind::plane || !probes().probes.empty()) return;
    const float spacing = radius_ / 3;
    std::vector<Probe> probes;
    if (kind_ == ShapeKind::box) add_box_probes(probes, half_, spacing);
    if (kind_ == ShapeKind::cylinder) add_cylinder_probes(probes, half_, spacing);
    if (kind_ == ShapeKind::capsule) {
        const Vec3 end(0, half_.y - half_.x, 0);
        probes = {{end, Vec3(0)}, {-end, Vec3(0)}};
        add_line(probes, {Vec3(0), Vec3(0)}, end, spacing);
    }
    probes_ = field::make_probe_tree(probes, spacing);
}

}  // namespace tetrachord::physics
