#include "runtime/scene/components/water_loading.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord {
namespace {

static_assert(ModeLoad::size == physics::water::WetSurface::batch);

// The water is sampled a little off the surface, where that on the far side of a thin wall is not felt.
constexpr float probe_standoff = 0.7F;       // spacings
constexpr float water_line_wetness = 0.45F;  // half of what is found there under water
constexpr std::size_t work_of_a_probe = 6;

constexpr float edge_losses = 3;  // the water line and surface ripples, with the shear, as a multiple of it
constexpr float sunken_power = 0.04F;  // of its sound that a body under water still gets into the air

constexpr float soaking_rate = 0.15F;       // in a tick; it hides the graininess of the particles
constexpr float least_change = 0.002F;      // in a pitch, for the voice to be told: 3 cents
constexpr float least_tail_change = 0.01F;  // the tail has no pitch to follow

bool differs(float told, float now, float share) {
    return now == 1 ? told != 1 : std::abs(now / told - 1) > share;
}

/// A step towards `goal`, or the rest of the way if that is within `close`.
float soak_towards(float value, float goal, float close) {
    return std::abs(goal - value) <= close ? goal : std::lerp(value, goal, soaking_rate);
}

}  // namespace

WaterLoading::WaterLoading(std::shared_ptr<const sound::Model> model, bool as_one)
    : model_(std::move(model)), as_one_(as_one) {
    const Asset& asset = model_->asset();
    for (Index i = 0; as_one && i < std::min(ModeLoad::size, asset.modes.count()); ++i)
        modes_.push_back(
            {i, static_cast<float>(asset.modes.frequencies_hz[i]), asset.acoustics.decay_rates[i]});
    solved_count_ = modes_.size();
    for (const sound::Model::Resonator& resonator : model_->resonators()) {
        if (as_one || resonator.kind > sound::Model::Kind::tail) break;
        modes_.push_back({resonator.number, resonator.frequency_hz, resonator.decay_rate});
        solved_count_ += resonator.kind == sound::Model::Kind::solved ? 1 : 0;
    }
    next_batch_ = batches();
}

/// A bending wave moves a layer of water 1 / k thick, over the share of the surface that is wet.
void WaterLoading::load_tail() {
    const Asset& asset = model_->asset();
    const auto wet_share = static_cast<float>(wet_.area() / asset.facts.area);
    for (Mode& mode : std::span(modes_).subspan(solved_count_)) {
        const TailResonator& resonator = asset.tail.resonators[mode.number];
        const float layer = 1 / std::max(length(resonator.wavevector), 1 / model_->radius());
        mode.measured = {wet_share * resonator.normal_square * layer, layer};
        if (!std::exchange(mode.known, true)) mode.volume = mode.measured.volume;
    }
}

std::size_t WaterLoading::survey(const physics::water::Water& water, const Pose& pose, Vec3 gravity) {
    const physics::water::Settings& liquid = water.settings();
    const float weight = length(gravity);
    std::size_t probes = 0;
    wet_ = physics::water::WetSurface(model_->asset().surface, [&](Vec3 point, Vec3 normal_local) {
        ++probes;
        const Vec3 normal = pose.rotation * normal_local;
        const float standoff = probe_standoff * liquid.spacing;
        const physics::water::Sample found = water.sample(pose.to_world(point) + normal * standoff);
        const float rise = weight > 0 ? std::max(-dot(normal, gravity) / weight, 0.0F) : 0;
        return physics::water::Immersion{
            found.wetness - water_line_wetness,
            rise > 0 ? rise / (standoff + found.pressure / (liquid.density * weight)) : 0};
    });
    load_tail();
    seen_at_rest_ = water.asleep();
    next_batch_ = 0;
    return work_of_a_probe * probes;
}

std::size_t WaterLoading::measure(const physics::water::Water& water, const Pose& pose, Vec3 gravity) {
    const std::size_t work = next_batch_ == batches() ? survey(water, pose, gravity) : 0;
    if (solved_count_ == 0) return work;
    const std::span rest = std::span(modes_).first(solved_count_).subspan(next_batch_++ * ModeLoad::size);
    std::vector<Index> numbers;
    for (const Mode& mode : rest.first(std::min(rest.size(), ModeLoad::size))) numbers.push_back(mode.number);
    const physics::water::WetSurface::AddedMasses loads = wet_.added_masses(model_->asset().modes, numbers);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        rest[i].measured = loads.of[i];
        if (!std::exchange(rest[i].known, true)) rest[i].volume = loads.of[i].volume;
    }
    return work + loads.work;
}

void WaterLoading::dry() {
    wet_ = {};
    next_batch_ = batches();
    seen_at_rest_ = false;
    for (Mode& mode : modes_) mode.measured.volume = 0;
}

ModeLoad::Factors WaterLoading::factors(const Mode& mode, const physics::water::Settings& liquid) const {
    const float added = liquid.density * mode.volume;
    const float pitch = std::max(1 / std::sqrt(1 + added), 1.0F / 64);
    const float rate = mode.decay_rate;
    if (!(added > 0 && mode.measured.layer > 0 && rate > 0)) return {pitch};
    const float omega = pitch * static_cast<float>(2 * pi * mode.hz);
    const float shear_depth = std::sqrt(2 * liquid.viscosity / (liquid.density * omega));
    const float loss = edge_losses * std::min(shear_depth / mode.measured.layer, 1.0F) * added / (1 + added);
    // The material loses the same share of its energy in each cycle, and the cycles are now longer.
    return {pitch, std::clamp(rate / (rate * pitch + loss * omega / 2), 0.001F, 1.0F)};
}

std::vector<ModeLoad> WaterLoading::ease(const physics::water::Settings& liquid) {
    const auto area = static_cast<float>(model_->asset().facts.area);
    covered_ = soak_towards(covered_, wet_.area() / area, least_change);
    dry_ = covered_ == 0;
    sound::Controls whole{.gain = std::sqrt(std::max(1 - covered_, sunken_power))};
    std::vector<ModeLoad> changed;
    for (Index first = 0; first < modes_.size(); first += ModeLoad::size) {
        const std::span run =
            std::span(modes_).subspan(first, std::min(modes_.size() - first, ModeLoad::size));
        ModeLoad load{.first = first};
        bool worth_telling = false;
        for (std::size_t i = 0; i < run.size(); ++i) {
            Mode& mode = run[i];
            mode.volume = soak_towards(mode.volume, mode.measured.volume, least_change / liquid.density);
            dry_ &= mode.volume == 0;
            load.factors[i] = factors(mode, liquid);
            const float noticed = first + i < solved_count_ ? least_change : least_tail_change;
            worth_telling |= differs(mode.told.pitch, load.factors[i].pitch, noticed);
            if (!as_one_) continue;
            whole.pitch *= std::pow(load.factors[i].pitch, 1 / static_cast<float>(run.size()));
            whole.decay *= std::pow(load.factors[i].decay, 1 / static_cast<float>(run.size()));
        }
        if (!worth_telling || as_one_) continue;
        for (std::size_t i = 0; i < run.size(); ++i) run[i].told = load.factors[i];
        changed.push_back(load);
    }
    if (differs(controls_.pitch, whole.pitch, least_change) ||
        differs(controls_.gain, whole.gain, 10 * least_change))
        controls_ = whole;
    return changed;
}

}  // namespace tetrachord
