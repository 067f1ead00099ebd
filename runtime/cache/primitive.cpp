#include "runtime/cache/primitive.hpp"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

namespace tetrachord {
namespace {

constexpr int equator_segments = 40;  // the outline is then within 0.3% of a circle
constexpr int quarter_segments = equator_segments / 4;
constexpr int cap_rings = 6;  // about equator_segments / 2 pi, for even triangles
constexpr int max_side_rings = 24;

/// One circle of a surface of revolution about y. Lengths are in units of the widest radius.
struct Circle {
    double radius = 0;
    double height = 0;
    glm::dvec2 normal{0};  // outward and upward
};

void add_side(std::vector<Circle>& profile, double half_length) {
    const int rings = std::clamp(int(std::lround(half_length * equator_segments / pi)), 1, max_side_rings);
    for (int i = 0; i <= rings; ++i) profile.push_back({1, half_length * (2.0 * i / rings - 1), {1, 0}});
}

/// A sphere is a capsule with no side.
std::vector<Circle> capsule_profile(double half_length) {
    std::vector<Circle> profile;
    const auto add_latitude = [&](int step, double centre) {
        const double angle = step * pi / 2 / quarter_segments;
        const glm::dvec2 normal{std::abs(step) == quarter_segments ? 0 : std::cos(angle), std::sin(angle)};
        profile.push_back({normal.x, centre + normal.y, normal});
    };
    for (int step = -quarter_segments; step < 0; ++step) add_latitude(step, -half_length);
    if (half_length > 0) {
        add_side(profile, half_length);
    } else {
        add_latitude(0, 0);
    }
    for (int step = 1; step <= quarter_segments; ++step) add_latitude(step, half_length);
    return profile;
}

std::vector<Circle> cylinder_profile(double half_length) {
    std::vector<Circle> profile;
    for (int i = 0; i <= cap_rings; ++i) profile.push_back({1.0 * i / cap_rings, -half_length, {0, -1}});
    add_side(profile, half_length);
    for (int i = cap_rings; i >= 0; --i) profile.push_back({1.0 * i / cap_rings, half_length, {0, 1}});
    return profile;
}

/// Adds a circle's vertices, the first again at the end for the texture's seam. Returns its segments.
Index add_circle(Appearance& surface, const Circle& circle, double half_height) {
    const auto count = static_cast<Index>(4 * std::lround(circle.radius * quarter_segments));
    for (Index i = 0; i <= count; ++i) {
        const double turn = count == 0 ? 0.5 : 1.0 * i / count;
        const double angle = i == count ? 0 : 2 * pi * turn;
        const DVec3 outward{std::cos(angle), 0, -std::sin(angle)};
        const DVec3 position = outward * circle.radius + DVec3(0, circle.height, 0);
        const bool flat = circle.normal.x == 0 && circle.radius > 0;
        surface.positions.emplace_back(position);
        surface.normals.emplace_back(outward * circle.normal.x + DVec3(0, circle.normal.y, 0));
        surface.uvs.emplace_back(turn, flat ? circle.radius : 0.5 + circle.height / (2 * half_height));
    }
    return count;
}

/// Fills the band between two circles, always advancing along the one that lags.
void zip_circles(Appearance& surface, Index lower, Index lower_count, Index upper, Index upper_count) {
    for (Index i = 0, j = 0; i < lower_count || j < upper_count;) {
        if (j == upper_count || (i < lower_count && (2 * i + 1) * upper_count <= (2 * j + 1) * lower_count)) {
            surface.triangles.push_back({lower + i, lower + i + 1, upper + j});
            ++i;
        } else {
            surface.triangles.push_back({lower + i, upper + j + 1, upper + j});
            ++j;
        }
    }
}

Appearance revolve(const std::vector<Circle>& profile) {
    Appearance surface;
    Index below = 0;
    Index below_count = 0;
    for (std::size_t i = 0; i < profile.size(); ++i) {
        const auto first = static_cast<Index>(surface.positions.size());
        const Index count = add_circle(surface, profile[i], profile.back().height);
        const bool joined = i > 0 && (profile[i].radius != profile[i - 1].radius ||
                                      profile[i].height != profile[i - 1].height);
        if (joined) zip_circles(surface, below, below_count, first, count);
        below = first;
        below_count = count;
    }
    return surface;
}

/// Two on a side.
Appearance cube_surface() {
    Appearance surface;
    for (int face = 0; face < 6; ++face) {
        Vec3 normal{0};
        Vec3 across{0};
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        across[face / 2 == 0 ? 2 : 0] = 1;
        const Vec3 along = cross(normal, across);
        const auto first = static_cast<Index>(surface.positions.size());
        for (const Vec2 corner : {Vec2(0, 0), Vec2(1, 0), Vec2(1, 1), Vec2(0, 1)}) {
            surface.positions.push_back(normal + across * (2 * corner.x - 1) + along * (2 * corner.y - 1));
            surface.normals.push_back(normal);
            surface.uvs.push_back(corner);
        }
        surface.triangles.push_back({first, first + 1, first + 2});
        surface.triangles.push_back({first, first + 2, first + 3});
    }
    return surface;
}

double enclosed_volume(const Appearance& surface) {
    double volume = 0;
    for (const auto& [a, b, c] : surface.triangles) {
        volume += signed_volume({DVec3(0), surface.positions[a], surface.positions[b], surface.positions[c]});
    }
    return volume;
}

void stretch(Appearance& surface, Vec3 factors) {
    for (Vec3& position : surface.positions) position *= factors;
    for (Vec3& normal : surface.normals) normal = normalize(normal / factors);
}

void add_cavity(Appearance& surface, const Appearance& cavity) {
    const auto first = static_cast<Index>(surface.positions.size());
    surface.positions.insert(surface.positions.end(), cavity.positions.begin(), cavity.positions.end());
    surface.uvs.insert(surface.uvs.end(), cavity.uvs.begin(), cavity.uvs.end());
    for (const Vec3 normal : cavity.normals) surface.normals.push_back(-normal);
    for (const auto& [a, b, c] : cavity.triangles)
        surface.triangles.push_back({first + a, first + c, first + b});
}

/// Half the straight part of a capsule, in radii.
double capsule_half_length(Vec3 sides) {
    const double half_length = sides.y / std::max(sides.x, sides.z) - 1;
    return half_length < 1e-3 ? 0 : half_length;
}

}  // namespace

bool Primitive::regular() const {
    if (form == Form::box) return true;
    return sides.x == sides.z && (form != Form::sphere || sides.y == sides.x) &&
           (form != Form::capsule || sides.y >= sides.x);
}

double Primitive::volume() const {
    const double box = double{sides.x} * sides.y * sides.z;
    if (form == Form::box) return box;
    if (form == Form::cylinder) return box * pi / 4;
    const double half_length = form == Form::capsule ? capsule_half_length(sides) : 0;
    return box * pi * (half_length / 4 + 1.0 / 6) / (half_length + 1);
}

std::string Primitive::description() const {
    const std::string_view name = form_names.at(static_cast<std::size_t>(form));
    if (wall > 0) return fmt::format("{} with wall {}", Primitive{form, sides}.description(), wall);
    if (sides == Vec3(sides.x)) return fmt::format("{} {}", name, sides.x);
    return fmt::format("{} {} x {} x {}", name, sides.x, sides.y, sides.z);
}

Appearance primitive_surface(const Primitive& primitive) {
    using enum Primitive::Form;
    const Vec3 sides = primitive.sides;
    Appearance surface = primitive.form == box        ? cube_surface()
                         : primitive.form == cylinder ? revolve(cylinder_profile(sides.y / sides.x))
                         : primitive.form == capsule  ? revolve(capsule_profile(capsule_half_length(sides)))
                                                      : revolve(capsule_profile(0));
    stretch(surface, sides / Vec3(2, 2 * std::abs(surface.positions.back().y), 2));

    // Facets cut the corners off a round shape, which would make it light and sharp.
    const auto shortfall = static_cast<float>(primitive.volume() / enclosed_volume(surface));
    if (primitive.form == sphere) stretch(surface, Vec3(std::cbrt(shortfall)));
    if (primitive.form == cylinder || primitive.form == capsule) {
        stretch(surface, {std::sqrt(shortfall), 1, std::sqrt(shortfall)});
    }
    if (primitive.wall > 0)
        add_cavity(surface, primitive_surface({primitive.form, sides - 2 * primitive.wall}));
    surface.patches.push_back({static_cast<Index>(surface.triangles.size())});
    return surface;
}

std::string obj_text(const Appearance& surface) {
    std::string text;
    const auto out = std::back_inserter(text);
    for (const Vec3 p : surface.positions) fmt::format_to(out, "v {} {} {}\n", p.x, p.y, p.z);
    for (const Vec3 n : surface.normals) fmt::format_to(out, "vn {} {} {}\n", n.x, n.y, n.z);
    for (const Vec2 uv : surface.uvs) fmt::format_to(out, "vt {} {}\n", uv.x, uv.y);
    for (const auto& [a, b, c] : surface.triangles) {
        fmt::format_to(out, "f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", a + 1, b + 1, c + 1);
    }
    return text;
}

Asset silent_asset(const Primitive& primitive, const Material& material) {
    Asset asset;
    asset.material = material;
    asset.appearance = primitive_surface(primitive);
    asset.facts.source_name = primitive.description();
    asset.facts.volume = primitive.volume();
    for (const auto& [a, b, c] : asset.appearance.triangles) {
        const std::vector<Vec3>& at = asset.appearance.positions;
        asset.facts.area += length(cross(at[b] - at[a], at[c] - at[a])) / 2;
    }
    asset.facts.upper = primitive.sides / 2.0F;
    asset.facts.lower = -asset.facts.upper;
    return asset;
}

}  // namespace tetrachord
