#include "tools/tetview/window/picture.hpp"

#include <fmt/core.h>

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/intersect.hpp>

#include "formats/support/mode_edits.hpp"
#include "tools/tetview/facts.hpp"

namespace tetrachord::view {
namespace {

constexpr float swing_hz = 0.8F;
constexpr float swing_reach = 0.09F;  // of the radius

// Data is mostly self-lit, so that it keeps the legend's colours in the shade.
constexpr render::Finish data_finish{.shine = 0.35F, .glow = 0.4F};
constexpr render::Finish ghost_finish{.colour = {0.7F, 0.8F, 0.95F}, .opacity = 0.1F, .own_colours = false};

/// A logarithmic scale over all but the extremes of some values.
struct LogScale {
    explicit LogScale(std::vector<float> values) {
        std::erase_if(values, [](float value) { return value <= 0; });
        if (values.empty()) return;
        std::ranges::sort(values);
        low = values[values.size() / 50];
        high = std::max(values[values.size() - 1 - values.size() / 50], 1.01F * low);
    }
    [[nodiscard]] float share(float value) const { return std::log(value / low) / std::log(high / low); }

    float low = 1;
    float high = 10;
};

bool keeps(Vec4 plane, Vec3 point) {
    return dot(plane, Vec4(point, 1)) >= 0;
}

}  // namespace

Picture::Picture(std::shared_ptr<const Asset> asset)
    : asset_(std::move(asset)),
      centre_((asset_->facts.lower + asset_->facts.upper) / 2.0),
      surface_(asset_->appearance) {
    for (const Vec3& position : asset_->appearance.positions)
        radius_ = std::max(radius_, distance(position, centre_));
    if (radius_ == 0) radius_ = distance(Vec3(asset_->facts.upper), centre_);
}

render::Drawing& Picture::draw(const Choices& choices, const Camera& camera, float seconds) {
    const auto key = [](const Choices& c) {
        return std::tuple(c.show, c.mode, c.cut, c.by_quality, c.picking_parts);
    };
    if (!built_for_ || key(*built_for_) != key(choices)) build(choices);

    drawing_.clear();
    drawing_.camera = camera;
    drawing_.cut_plane = choices.cut.plane(asset_->facts);
    drawing_.sprites = sprites_;
    drawing_.lines = lines_;

    if (choices.shows_mode()) {
        add_mode(choices, seconds);
    } else if (choices.show == Show::solid || choices.show == Show::lattice) {
        drawing_.objects.push_back({.mesh = &*mesh_, .finish = data_finish, .edges = true});
    } else if (choices.show == Show::surface) {
        drawing_.objects.push_back({.mesh = mesh_ ? &*mesh_ : &surface_,
                                    .finish = mesh_ ? data_finish : render::finish_of(asset_->material),
                                    .cut = true});
        if (cap_) drawing_.objects.push_back({.mesh = &*cap_, .finish = data_finish});
    } else {
        drawing_.objects.push_back({.mesh = &surface_, .finish = ghost_finish, .cut = true});
    }
    if (choices.cut.on && choices.show != Show::radiation) add_cut_outline(choices.cut);
    stand_up(choices);
    return drawing_;
}

/// Turns all that has been drawn the chosen way up, and puts a floor under it.
void Picture::stand_up(const Choices& choices) {
    const Quat stance = choices.stance();
    for (render::Object& object : drawing_.objects) object.pose = {stance * object.pose.position, stance};
    for (render::Sprite& sprite : drawing_.sprites) sprite.centre = stance * sprite.centre;
    for (render::Line& line : drawing_.lines)
        line = {stance * line.from, stance * line.to, line.width, line.colour};
    drawing_.cut_plane = {stance * Vec3(drawing_.cut_plane), drawing_.cut_plane.w};

    const int up = choices.z_up ? 2 : 1;
    const float lowest =
        choices.show == Show::radiation ? centre_[up] - radius_ : static_cast<float>(asset_->facts.lower[up]);
    const float clearance = choices.show == Show::surface ? 0 : swing_reach * radius_;
    drawing_.ground = {lowest - clearance,
                       render::tile_for(3 * radius_),
                       {.colour = {0.23F, 0.25F, 0.29F}, .grain = render::Grain::stone}};
}

void Picture::build(const Choices& choices) {
    if (built_for_ && built_for_->show != choices.show) cutaway_.reset();
    built_for_ = choices;
    legend_ = {};
    sprites_.clear();
    lines_.clear();
    if (choices.show == Show::surface) build_surface(choices);
    if (choices.show == Show::solid || choices.show == Show::lattice) build_tets(choices);
    if (choices.show == Show::springs) build_springs(choices.cut.plane(asset_->facts));
    if (choices.show == Show::particles) build_particles(choices.cut.plane(asset_->facts));
    if (choices.show == Show::repairs) build_repairs();
    if (choices.shows_mode()) build_mode(choices);
}

void Picture::build_surface(const Choices& choices) {
    cap_.reset();
    mesh_.reset();
    if (const Appearance cap =
            choices.cut.on ? cap_of(*asset_, choices.cut.plane(asset_->facts)) : Appearance();
        !cap.empty())
        cap_.emplace(cap);
    const Surface& surface = asset_->surface;
    if (!choices.picking_parts || surface.empty()) return;
    Appearance parts{
        .positions = surface.positions, .normals = surface.normals, .triangles = surface.triangles};
    for (std::size_t vertex = 0; vertex < surface.positions.size(); ++vertex)
        parts.colours.push_back(render::to_rgba(material_at(*asset_, vertex).colour));
    mesh_.emplace(parts);
    legend_.title = "Coloured by material. Click a part.";
}

void Picture::build_tets(const Choices& choices) {
    if (!cutaway_) cutaway_.emplace(choices.show == Show::solid ? asset_->solid.mesh : asset_->lattice.mesh);
    mesh_.emplace(cutaway_->faces(choices.cut.plane(asset_->facts), choices.by_quality));
    if (choices.by_quality) {
        legend_ = {"Least dihedral angle", &quality_ramp, "0\u00B0",
                   fmt::format("{}\u00B0 or more", good_dihedral_deg)};
    }
}

void Picture::build_springs(Vec4 plane) {
    const Springs& springs = asset_->springs;
    const std::vector<DVec3>& nodes = asset_->lattice.mesh.nodes;
    const LogScale scale(springs.stiffnesses);
    const float width = springs.ends.size() < 1500 ? 4 : 2.5F;
    for (std::size_t i = 0; i < springs.ends.size(); ++i) {
        const Vec3 from = nodes[springs.ends[i][0]];
        const Vec3 to = nodes[springs.ends[i][1]];
        if (!keeps(plane, (from + to) / 2.0F)) continue;
        lines_.push_back({from, to, width, colour_at(amount_ramp, scale.share(springs.stiffnesses[i]))});
    }
    legend_ = {"Stiffness", &amount_ramp, with_unit(scale.low, "N/m"), with_unit(scale.high, "N/m")};
}

void Picture::build_particles(Vec4 plane) {
    const std::vector<DVec3>& nodes = asset_->lattice.mesh.nodes;
    std::vector<float> masses = asset_->springs.node_masses;
    if (masses.empty()) masses.assign(nodes.size(), asset_->mass() / nodes.size());
    const LogScale scale(masses);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto side = static_cast<float>(std::cbrt(masses[i] / asset_->material.density));
        if (!keeps(plane, nodes[i])) continue;
        sprites_.push_back({nodes[i], std::max(0.3F * side, 0.006F * radius_),
                            colour_at(amount_ramp, scale.share(masses[i]))});
    }
    if (!asset_->springs.empty()) {
        legend_ = {"Mass", &amount_ramp, with_unit(1000 * scale.low, "g"), with_unit(1000 * scale.high, "g")};
    }
}

void Picture::build_repairs() {
    const Facts& facts = asset_->facts;
    for (const Vec3& site : facts.repair_sites)
        sprites_.push_back({site, 0.012F * radius_, colour_at(quality_ramp, 0.05F)});
    legend_.title = facts.repairs.empty() ? "The source needed no repair." : "";
    for (const std::string& repair : facts.repairs)
        legend_.title += (legend_.title.empty() ? "" : "\n") + repair;
}

void Picture::build_mode(const Choices& choices) {
    mesh_.emplace(motion_.emplace(*asset_, choices.mode).at_rest());
    const std::string name = fmt::format(
        "Mode {}, {:.1f} Hz", choices.mode + 1,
        asset_->modes.frequencies_hz[choices.mode] * edit_of(asset_->match.edits, choices.mode).pitch);
    legend_ = {name, &amount_ramp, "still", "moves most"};
    if (choices.show != Show::radiation) return;
    const RadiationPattern pattern(*asset_, choices.mode);
    lobes_.emplace(pattern.audible() ? pattern.lobes() : Appearance{});
    legend_ = pattern.audible() ? Legend{name + ": pressure far away", &amount_ramp, "silent", "loudest"}
                                : Legend{name + ", cannot be heard"};
}

void Picture::add_mode(const Choices& choices, float seconds) {
    motion_->swing(swing_reach * choices.swing * radius_ * std::cos(2 * pi * swing_hz * seconds));
    render::Object body{
        .mesh = &*mesh_, .finish = data_finish, .positions = motion_->positions, .normals = motion_->normals};
    body.cut = choices.show == Show::mode;
    if (choices.show == Show::radiation) {
        render::Finish veil = data_finish;
        veil.opacity = 0.45F;
        drawing_.objects.push_back({.mesh = &*lobes_, .pose = {centre_}, .scale = radius_, .finish = veil});
        body.scale = 0.36F;
        body.pose.position = (1 - body.scale) * centre_;
        body.finish = {.colour = Vec3(0.9F), .own_colours = false};
    }
    drawing_.objects.push_back(body);
}

void Picture::add_cut_outline(const Cut& cut) {
    const Vec3 lower = Vec3(asset_->facts.lower) - 0.04F * radius_;
    const Vec3 upper = Vec3(asset_->facts.upper) + 0.04F * radius_;
    const auto corner = [&](int number) {
        Vec3 point = lower;
        point[cut.axis] = static_cast<float>(
            std::lerp(asset_->facts.lower[cut.axis], asset_->facts.upper[cut.axis], cut.share));
        for (const int turn : {1, 2}) {
            const int axis = (cut.axis + turn) % 3;
            if ((number + turn) % 4 >= 2) point[axis] = upper[axis];
        }
        return point;
    };
    for (int i = 0; i < 4; ++i)
        drawing_.lines.push_back({corner(i), corner(i + 1), 2, render::to_rgba({1, 0.69F, 0.28F}, 0.7F)});
}

std::optional<Vec3> Picture::pick(Vec3 origin, Vec3 direction, const Cut& cut) const {
    const std::vector<Vec3>& points = asset_->appearance.positions;
    const Vec4 plane = cut.plane(asset_->facts);
    std::optional<Vec3> nearest;
    double least = std::numeric_limits<double>::infinity();
    for (const Triangle& t : asset_->appearance.triangles) {
        glm::dvec2 weights(0);
        double along = 0;
        const bool crosses =
            glm::intersectRayTriangle(DVec3(origin), DVec3(direction), DVec3(points[t[0]]),
                                      DVec3(points[t[1]]), DVec3(points[t[2]]), weights, along);
        if (!crosses || along <= 0 || along >= least) continue;
        const Vec3 point = origin + static_cast<float>(along) * direction;
        if (!keeps(plane, point)) continue;
        least = along;
        nearest = point;
    }
    return nearest;
}

}  // namespace tetrachord::view
