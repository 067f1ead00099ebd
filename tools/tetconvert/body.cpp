#include "tools/tetconvert/body.hpp"

#include <fmt/core.h>

#include <cmath>

#include "tools/tetconvert/repair/repair.hpp"
#include "tools/tetconvert/wall/wall.hpp"

namespace tetrachord::convert {
namespace {

constexpr double thinnest_wall = 1e-4;  // of the longest side: a drink can has 8e-4
constexpr double mass_tolerance = 0.004;
constexpr double worst_mass_error = 0.03;
constexpr int max_mass_steps = 6;

struct MadeBody {
    Asset asset;
    RepairLog log;
    double mass = 0;  // kg
};

class BodyMaker {
public:
    BodyMaker(const Soup& soup, double metres, const Options& options, const PartMap& parts,
              const Context& context, const RepairLog& log)
        : soup_(soup), metres_(metres), options_(options), parts_(parts), context_(context), log_(log) {}

    Result<MadeBody> as_drawn() {
        TETRACHORD_TRY(draw(std::nullopt));
        if (options_.interior == Interior::automatic) {
            warn_if_too_heavy(drawn_->asset.solid.mesh, metres_, drawn_->mass, drawn_->log);
        } else if (options_.interior != Interior::solid) {
            drawn_->log.warnings.emplace_back(
                "The interior is left as drawn: give --wall or --mass with it.");
        }
        return *std::move(drawn_);
    }

    /// `wall` is in metres.
    Result<MadeBody> with_wall(double wall) {
        if (wall < thinnest_wall * metres_) {
            return Error::of(
                fmt::format("a wall of {:.3g} m is too thin for an object {:.3g} m long", wall, metres_),
                "Give the wall in metres and the mass in kilograms, and check --units or --size");
        }
        if (!drawn_ || sheets_follow_wall()) TETRACHORD_TRY(draw(wall));
        MadeBody body = *drawn_;
        Solid& solid = body.asset.solid;
        TriangleMesh envelope = boundary_mesh(solid.mesh);
        const double volume = moments(solid.mesh).volume * std::pow(metres_, 3);
        body.asset.wall = {wall, volume, area(envelope) * square(metres_)};
        if (only_sheets_ && sheets_follow_wall()) return body;

        context_.progress("making the wall", 0.4);
        Result<TetMesh> thinned =
            hollower().wall(wall / metres_, metres_, parts_.finder(), context_, body.log);
        TETRACHORD_TRY(thinned);
        if (thinned->tets.empty()) {
            body.asset.wall = {};
            return body;
        }
        solid.mesh = *std::move(thinned);
        body.asset.wall.envelope = std::move(envelope);
        assign_materials(body);
        return body;
    }

    /// By the secant method, in logarithms.
    Result<MadeBody> with_mass(double mass) {
        TETRACHORD_TRY(draw(default_thickness_share * metres_));
        if (!sheets_follow_wall() && mass > drawn_->mass * (1 + mass_tolerance)) {
            return Error::of(fmt::format("it cannot weigh {:.4g} kg, as it weighs {:.4g} kg when solid", mass,
                                         drawn_->mass),
                             "Check --units or --size, and the material");
        }
        if (!sheets_follow_wall() && mass > drawn_->mass * (1 - mass_tolerance)) return *drawn_;
        const double depth = moments(drawn_->asset.solid.mesh).volume / hollower().kept_area();
        double wall = metres_ * depth * mass / drawn_->mass;
        double step = 0;
        double last_error = 0;
        for (int tries = 1;; ++tries) {
            Result<MadeBody> body = with_wall(wall);
            TETRACHORD_TRY(body);
            const double error = std::log(body->mass / mass);
            if (std::abs(error) < (tries < max_mass_steps ? mass_tolerance : worst_mass_error)) return body;
            if (tries == max_mass_steps) {
                return Error::of(fmt::format("no wall gives it {:.4g} kg: one of {:.3g} m gives {:.4g} kg",
                                             mass, wall, body->mass),
                                 "Check the size and the material, or give --wall instead");
            }
            // Mass grows as the wall, and more slowly once thin parts have filled.
            const double power = step == 0 ? 1 : std::clamp((error - last_error) / step, 0.1, 1.2);
            step = -error / power;
            last_error = error;
            wall *= std::exp(step);
        }
    }

private:
    [[nodiscard]] bool sheets_follow_wall() const {
        return !options_.thickness && !drawn_->asset.solid.sheet.triangles.empty();
    }

    const Hollower& hollower() {
        return hollower_ ? *hollower_ : hollower_.emplace(drawn_->asset.solid.mesh, options_.interior);
    }

    /// Makes the solid as it was drawn, with this wall for sheets that have no thickness of their own.
    Status draw(std::optional<double> wall) {
        MadeBody body{.log = log_};
        Options options = options_;
        options.wall = wall;
        context_.progress("repairing", 0.05);
        Result<Repaired> repaired = repair(soup_, metres_, options, body.log);
        TETRACHORD_TRY(repaired);
        only_sheets_ = std::ranges::all_of(
            repaired->shells.facings, [](Shells::Facing facing) { return facing == Shells::Facing::wall; });
        context_.progress("meshing the solid", 0.2);
        const Region region(std::move(repaired->shells));
        Result<TetMesh> tets = make_solid(region, parts_.finder(), context_, body.log);
        TETRACHORD_TRY(tets);
        if (tets->tets.empty())
            return Error::of("the surface encloses no volume", "Check the mesh in a modelling program");
        body.log.count("Turned", region.inside_out(), "part", " the right way out");
        body.log.count("Kept", region.cavities(), "cavity", "", "cavities");
        body.asset.solid = {*std::move(tets), std::move(repaired->sheet),
                            repaired->sheet_thickness * metres_};
        assign_materials(body);
        drawn_ = std::move(body);
        hollower_.reset();
        return {};
    }

    void assign_materials(MadeBody& body) const {
        Asset& asset = body.asset;
        const double cubic_metres = std::pow(metres_, 3);
        asset.material = options_.material;
        asset.parts = parts_.divide(asset.solid.mesh);
        body.mass = asset.parts.empty()
                        ? moments(asset.solid.mesh).volume * asset.material.density * cubic_metres
                        : 0;
        for (const Parts::Part& part : asset.parts.list) body.mass += part.mass() * cubic_metres;
    }

    const Soup& soup_;
    double metres_;
    const Options& options_;
    const PartMap& parts_;
    const Context& context_;
    const RepairLog& log_;

    std::optional<MadeBody> drawn_;
    bool only_sheets_ = false;
    std::optional<Hollower> hollower_;  // of that body
};

}  // namespace

Result<Asset> make_body(const Soup& soup, double metres, const Options& options, const PartMap& parts,
                        const Context& context, RepairLog& log) {
    if (options.interior == Interior::solid && (options.wall || options.mass))
        return Error::of("a solid interior has no wall", "Leave out --interior solid, or --wall and --mass");
    BodyMaker maker(soup, metres, options, parts, context, log);
    Result<MadeBody> body = options.mass   ? maker.with_mass(*options.mass)
                            : options.wall ? maker.with_wall(*options.wall)
                                           : maker.as_drawn();
    TETRACHORD_TRY(body);
    log = std::move(body->log);
    parts.report(body->asset.parts, log);
    return std::move(body->asset);
}

}  // namespace tetrachord::convert
