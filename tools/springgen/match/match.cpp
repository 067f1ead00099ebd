#include "tools/springgen/match/match.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "formats/similarity.hpp"
#include "tools/springgen/match/damping_fit.hpp"
#include "tools/springgen/match/poisson.hpp"

namespace tetrachord::springgen {
namespace {

// How far a partial may lie from its mode, in log frequency.
constexpr double exact_reach = 0.015;
constexpr double true_reach = 0.06;
constexpr double likeness_reach = 0.35;
constexpr double exact_share = 0.6;  // of the strongest partials; a mesh that meets fewer is a likeness
constexpr std::size_t strongest_count = 8;
constexpr double deepest_clarity_db = 90;  // a render has no noise to hide what nobody hears
constexpr double twin_reach = 0.002;
constexpr double room_scatter = 0.35;  // a room's echo of one partial is noise, and may seem this much slower
constexpr double own_decay_spread = 0.2;  // of a real partial's log decay rate about its material's law
constexpr std::string_view likeness_warning = "The mesh is only a likeness";
constexpr std::string_view name_suffix = "_matched";

std::vector<SpectralLine> lines_of(std::span<const RecordedPartial> partials) {
    const double clearest =
        std::min(60.0, std::ranges::max(partials, {}, &RecordedPartial::clarity_db).clarity_db);
    std::vector<SpectralLine> lines;
    for (const RecordedPartial& partial : partials)
        lines.push_back(
            {partial.hz, square(std::min(1.0, partial.clarity_db / clearest)) / (partial.blurred ? 3 : 1)});
    return lines;
}

std::vector<RecordedPartial> heard_of(std::vector<RecordedPartial> partials) {
    double excess = 0;
    for (const RecordedPartial& partial : partials)
        excess = std::max(excess, partial.clarity_db - deepest_clarity_db);
    for (RecordedPartial& partial : partials) partial.clarity_db -= excess;
    std::erase_if(partials, [](const RecordedPartial& partial) { return partial.clarity_db <= 0; });
    return partials;
}

void change_materials(Asset& asset, const auto& change) {
    change(asset.material);
    for (Parts::Part& part : asset.parts.list) change(part.material);
}

/// Whether each partial is among the strongest, of those that a solved mode could answer.
std::vector<bool> strongest_of(std::span<const RecordedPartial> partials, double top_hz) {
    std::vector<bool> chosen(partials.size());
    for (std::size_t i = 0; i < partials.size(); ++i) {
        const auto stronger = [&](const RecordedPartial& other) {
            return other.hz < top_hz && other.clarity_db > partials[i].clarity_db;
        };
        chosen[i] = partials[i].hz < top_hz &&
                    std::cmp_less(std::ranges::count_if(partials, stronger), strongest_count);
    }
    return chosen;
}

bool is_near(double hz, double other) {
    return std::abs(other / hz - 1) < 2 * exact_reach;
}

/// Whether a partial lies at one of the lowest modes of the air inside.
bool may_be_of_the_air(const Asset& asset, double hz) {
    const std::span air = std::span(asset.air.modes).first(std::min<std::size_t>(asset.air.count(), 3));
    return std::ranges::any_of(air, [&](const AirMode& mode) { return is_near(hz, mode.frequency_hz); });
}

/// And at none of the walls'.
bool is_of_the_air(const Asset& asset, double hz) {
    return may_be_of_the_air(asset, hz) &&
           std::ranges::none_of(asset.modes.frequencies_hz, [&](double other) { return is_near(hz, other); });
}

Error nothing_paired() {
    return Error::of("no partial of the recording lies near a mode", "Check the object's size and its wall");
}

std::vector<std::string> as_toml(const Material& m) {
    std::vector<std::string> lines{
        "[matched]",
        fmt::format("density = {:.6g}", m.density),
        fmt::format("young = {:.5e}", m.young),
        fmt::format("poisson = {:.4g}", m.poisson),
        fmt::format("loss = {:.3e}", m.loss),
        fmt::format("alpha = {:.3g}", m.alpha),
        fmt::format("beta = {:.3e}", m.beta),
        fmt::format("friction = {:g}", m.friction),
        fmt::format("restitution = {:g}", m.restitution),
        fmt::format("rolling_resistance = {:g}", m.rolling_resistance),
        fmt::format("roughness = {:.3e}", m.roughness),
        fmt::format("roughness_slope = {:g}", m.roughness_slope),
        fmt::format("colour = [{:g}, {:g}, {:g}]", m.colour.x, m.colour.y, m.colour.z),
        fmt::format("shine = {:g}", m.shine),
        fmt::format("metallic = {:g}", m.metallic)};
    if (m.contact_loss) lines.push_back(fmt::format("contact_loss = {:g}", *m.contact_loss));
    if (m.can_have_grain()) {
        lines.push_back(fmt::format("cross_young_ratio = {:g}", m.cross_young_ratio));
        lines.push_back(fmt::format("shear_ratio = {:g}", m.shear_ratio));
    }
    return lines;
}

/// `measured` is whether any partial's decay was.
std::vector<std::string> caveats(const DampingLaw& law, bool measured) {
    std::vector<std::string> lines;
    if (!measured) {
        lines.emplace_back(
            "No partial outlasts the room, so the damping is a guess. Record it closer, or in a drier "
            "place.");
    } else if (std::isfinite(law.room)) {
        lines.push_back(
            fmt::format("A room's T60 of about {:.2f} s hides shorter decays, which follow the material.",
                        t60_times_decay / law.room));
    }
    if (std::abs(std::log(law.radiation_factor)) > std::log(1.5)) {
        lines.push_back(fmt::format(
            "It loses {:.2g} times as much to the air as its density predicts. If its size and wall are "
            "right, match it again from a material of about {:.0f} kg/m^3.",
            law.radiation_factor, 100 * std::round(law.material.density / law.radiation_factor / 100)));
    }
    return lines;
}

double median_error(std::vector<double> ratios) {
    for (double& ratio : ratios) ratio = std::abs(ratio - 1);
    std::ranges::sort(ratios);
    return 100 * ratios[ratios.size() / 2];
}

}  // namespace

Matcher::Matcher(Asset& asset, const std::optional<RecordedStrike>& strike) : asset_(asset) {
    std::vector<double>& hz = asset.modes.frequencies_hz;
    const std::vector<double> factors = std::exchange(asset.match.tunings, {});
    for (std::size_t i = 0; i < std::min(hz.size(), factors.size()); ++i)
        hz[i] = std::max(hz[i] / factors[i], i > 0 ? hz[i - 1] : 0);
    if (!strike) return;
    asset.match = {};
    std::erase_if(asset.modes.warnings,
                  [](const std::string& each) { return each.starts_with(likeness_warning); });
    recorded_ = heard_of(strike->partials);
    strike_seconds_ = strike->seconds;
}

/// A mode that only slides along the surface, as a rod's twist does, is seldom recorded.
std::vector<SpectralLine> Matcher::mode_lines() const {
    std::vector<SpectralLine> all;
    for (std::size_t mode = 0; mode < asset_.modes.count(); ++mode) {
        double normal = 0;
        double whole = 1e-300;
        for (std::size_t vertex = 0; vertex < asset_.surface.normals.size(); ++vertex) {
            const Vec3 shape = asset_.modes.shape(mode, vertex);
            normal += square(dot(shape, asset_.surface.normals[vertex]));
            whole += dot(shape, shape);
        }
        all.push_back({asset_.modes.frequencies_hz[mode], std::clamp(2 * normal / whole, 0.1, 1.0)});
    }
    return all;
}

double Matcher::pitch_scale() const {
    return std::sqrt(asset_.material.young / asset_.material.density) / longest_side(asset_.facts);
}

std::vector<SpectralLine> Matcher::kept_lines() const {
    std::vector<SpectralLine> all;
    all.reserve(asset_.match.partials.size());
    for (const Match::Partial& partial : asset_.match.partials)
        all.push_back({partial.pitch * pitch_scale(), partial.weight});
    return all;
}

Status Matcher::fit_stiffness() {
    if (recorded_.empty()) return {};
    if (asset_.modes.count() == 0)
        return Error::of("the object has no audible mode to match", "Check its size and its wall");
    // The slopes are those of one isotropic solid.
    const bool plain = asset_.parts.empty() && asset_.modes.grain == DVec3(0) && asset_.modes.model == "fem";
    const std::vector<double> slopes = plain ? poisson_slopes(asset_) : std::vector<double>();
    // The air's notes say nothing of the material, and would draw the walls' lowest modes down to them.
    std::vector<RecordedPartial> of_walls = recorded_;
    std::erase_if(of_walls, [&](const RecordedPartial& each) { return may_be_of_the_air(asset_, each.hz); });
    const Elastics fit = fit_elastics(lines_of(of_walls.empty() ? recorded_ : of_walls), mode_lines(), slopes,
                                      asset_.material.poisson, poisson_moved_);
    if (fit.poisson_change != 0) change_poisson(asset_, slopes, fit.poisson_change);
    poisson_moved_ = fit.poisson_change != 0;
    pitch_factor_ *= fit.pitch;
    change_materials(asset_, [&](Material& material) {
        material.young *= square(fit.pitch);
        if (!material.name.ends_with(name_suffix)) material.name += name_suffix;
    });
    return {};
}

Status Matcher::pair_new_strike(std::span<const SpectralLine> modes) {
    std::erase_if(recorded_,
                  [&](const RecordedPartial& partial) { return is_of_the_air(asset_, partial.hz); });
    if (recorded_.empty() || modes.empty()) return nothing_paired();
    const std::vector<SpectralLine> partials = lines_of(recorded_);
    const std::vector<bool> strong = strongest_of(recorded_, modes.back().hz * (1 + true_reach));
    const auto is_strong = [&](const Pair& pair) { return strong[pair.partial]; };
    const auto met = std::ranges::count_if(pair_lines(partials, modes, exact_reach), is_strong);
    const auto wanted = std::ranges::count(strong, true);
    const bool likeness = met < exact_share * wanted;
    if (likeness) {
        asset_.modes.warnings.push_back(
            fmt::format("{} of the recorded object: {} of its {} strongest partials lie within 1.5% of a "
                        "mode. They are carried over, but the fitted material is a guess.",
                        likeness_warning, met, wanted));
    }
    // The truer the mesh, the less far a partial can be from its mode.
    const double near_reach =
        std::clamp(8 * typical_distance(partials, modes, pair_lines(partials, modes, true_reach)),
                   exact_reach / 3, true_reach);
    const double solved_to = std::max(modes.back().hz, asset_.modes.solved.complete_to_hz);
    std::vector<RecordedPartial> paired;
    for (const auto& [partial, mode] : pair_lines(partials, modes, likeness ? likeness_reach : true_reach)) {
        // One that lies far from its mode is more likely the room's if it is faint, or else an unsolved
        // mode's.
        const double hz = partials[partial].hz;
        const bool doubtful = !strong[partial] || (hz > solved_to && !likeness);
        if (doubtful && std::abs(std::log(hz / modes[mode].hz)) > near_reach) continue;
        pairs_.push_back({paired.size(), mode});
        paired.push_back(recorded_[partial]);
        asset_.match.partials.push_back({partials[partial].hz / pitch_scale(), 1, partials[partial].weight});
    }
    lines.push_back(
        fmt::format("Matched the strike at {:.2f} s: {} of its {} partials are paired with modes.",
                    strike_seconds_, paired.size(), recorded_.size()));
    recorded_ = std::move(paired);
    if (recorded_.empty()) return nothing_paired();
    return {};
}

Status Matcher::tune_frequencies() {
    if (recorded_.empty() && asset_.match.partials.empty()) return {};
    const std::vector<SpectralLine> modes = mode_lines();
    if (!recorded_.empty()) {
        TETRACHORD_TRY(pair_new_strike(modes));
    } else {
        pairs_ = pair_lines(kept_lines(), modes, likeness_reach * 1.1);
    }
    asset_.match.tunings = tunings(kept_lines(), modes, pairs_);
    std::vector<double>& hz = asset_.modes.frequencies_hz;
    for (std::size_t i = 0; i < hz.size(); ++i)
        hz[i] = std::max(hz[i] * asset_.match.tunings[i], i > 0 ? hz[i - 1] : 0);
    return {};
}

/// One material gets the fitted law. Several keep their proportions, as a recording cannot tell them apart.
void Matcher::fit_decays(std::span<Partial> modes) {
    std::vector<double> radiation;
    radiation.reserve(modes.size());
    for (std::size_t i = 0; i < modes.size(); ++i)
        radiation.push_back(modes[i].decay_rate - material_decay_rate(asset_, i));
    std::vector<MeasuredDecay> decays;
    std::vector<double> shares;
    std::array<std::vector<double>, 4> errors;  // of pitch and of decay, before and after
    for (const auto& [partial, mode] : pairs_) {
        const double rate = recorded_[partial].decay_rate;
        decays.push_back({recorded_[partial].hz, rate, radiation[mode], asset_.match.partials[partial].weight,
                          recorded_[partial].decay_error(), recorded_[partial].blurred});
        shares.push_back(std::max(rate - radiation[mode], 0.1 * rate) /
                         std::max(material_decay_rate(asset_, mode), 1e-9));
        errors[0].push_back(1 / (pitch_factor_ * asset_.match.tunings[mode]));
        errors[1].push_back(1 / asset_.match.tunings[mode]);
        errors[2].push_back(rate / modes[mode].decay_rate);
    }
    const DampingLaw law = fit_damping(decays, base_material(asset_));
    std::ranges::sort(shares);
    const double share = shares[shares.size() / 2];
    change_materials(asset_, [&, several = asset_.parts.list.size() > 1](Material& material) {
        for (double Material::*term : {&Material::loss, &Material::alpha, &Material::beta})
            material.*term = several ? material.*term * share : law.material.*term;
    });
    for (std::size_t i = 0; i < modes.size(); ++i)
        modes[i].decay_rate = material_decay_rate(asset_, i) + radiation[i];
    for (const auto& [partial, mode] : pairs_) {
        const RecordedPartial& recorded = recorded_[partial];
        const double expected = material_decay_rate(asset_, mode) + law.radiation_factor * radiation[mode];
        const bool hidden = expected > 1.2 * law.room && recorded.decay_rate > room_scatter * law.room;
        // The fainter a partial, the more its decay follows the law.
        const double trust =
            hidden || recorded.blurred ? 0 : 1 / (1 + square(recorded.decay_error() / own_decay_spread));
        asset_.match.partials[partial].decay_factor =
            expected * std::pow(recorded.decay_rate / expected, trust) / modes[mode].decay_rate;
        if (trust > 0) errors[3].push_back(recorded.decay_rate / modes[mode].decay_rate);
    }
    const bool measured = !errors[3].empty();
    lines.push_back(fmt::format("Median error in pitch: {:.2f}% before, {:.2f}% with the fitted material.",
                                median_error(errors[0]), median_error(errors[1])));
    if (measured)
        lines.back() +=
            fmt::format(" In T60: {:.0f}% and {:.0f}%.", median_error(errors[2]), median_error(errors[3]));
    std::ranges::copy(caveats(law, measured), std::back_inserter(lines));
    const Material& fitted = base_material(asset_);
    lines.push_back(
        fmt::format("The speed of sound is {:.0f} m/s, Poisson's ratio {:.2f} and the loss factor {:.2g}.",
                    std::sqrt(fitted.young / fitted.density), fitted.poisson, fitted.loss));
    lines.emplace_back("For --materials:");
    std::ranges::copy(as_toml(fitted), std::back_inserter(lines));
}

/// A paired mode rings as it was recorded, with no imperfection on top. So does a twin that the recording
/// does not tell from it.
void Matcher::tune_decays(std::span<Partial> modes) {
    if (!recorded_.empty()) fit_decays(modes);
    const std::vector<double>& hz = asset_.modes.frequencies_hz;
    for (std::size_t mode = 0; mode < modes.size() && !pairs_.empty(); ++mode) {
        const Pair nearest = std::ranges::min(pairs_, {}, [&](const Pair& pair) {
            return pair.mode == mode ? -1 : std::abs(hz[pair.mode] - hz[mode]);
        });
        if (std::abs(hz[nearest.mode] / hz[mode] - 1) > twin_reach) continue;
        modes[mode].hz = hz[mode];
        modes[mode].decay_rate *= asset_.match.partials[nearest.partial].decay_factor;
        if (mode < asset_.imperfection.detunings.size()) asset_.imperfection.detunings[mode] = 1;
    }
}

}  // namespace tetrachord::springgen
