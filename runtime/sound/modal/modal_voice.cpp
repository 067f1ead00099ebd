#include "runtime/sound/modal/modal_voice.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/sound/dsp/sinc.hpp"
#include "runtime/sound/mix/budget.hpp"

namespace tetrachord::sound {
namespace {

constexpr float noticeable_turn = 0.02F;              // radians of the listener's direction
constexpr Frame damping_interval = 4 * block_frames;  // between two readings of the contacts
constexpr double shortest_gap_frames = 8;             // quicker bounces have merged into resting
constexpr float lowest_playable_hz = 1;

/// The nearest that a listener counts as being.
float near_radius(const Model* model) {
    if (model == nullptr) return 1;
    const DVec3 size = model->asset().facts.upper - model->asset().facts.lower;
    return static_cast<float>(std::max(0.02, (size.x + size.y + size.z) / 6));
}

/// Moves a blow on to its next bounce, or ends it.
void bounce(Blow& blow) {
    const bool goes_on = blow.gap > std::max(shortest_gap_frames, blow.duration) && blow.restitution > 0;
    blow.start += blow.gap;
    blow.gap *= blow.restitution;
    blow.impulse = goes_on ? blow.impulse * blow.restitution : 0;
    if (goes_on) blow.duration /= std::pow(blow.restitution, 0.2F);  // Hertz: a slower blow lasts longer
}

}  // namespace

BodyVoice::BodyVoice(const BodyDef& def, Skin skin)
    : Voice(def.voice, near_radius(def.model.get())),
      click_(def.model && !def.fixed ? Click(def.model->asset()) : Click()),
      model_(def.model),
      skin_(std::move(skin)),
      bank_(model_ ? model_->resonators().size() + 1 : 0),
      tilts_(bank_.padded_size()),
      bands_(bank_.size()),
      loads_(bank_.size()),
      inputs_(bank_.padded_size()),
      rub_powers_(bank_.padded_size()) {}

float BodyVoice::curvature(const Touch& touch) const noexcept {
    if (touch.curvature >= 0) return touch.curvature;
    return model_ ? model_->curvature(model_->locate(touch.point_local)) : 0;
}

bool BodyVoice::strike(const Blow& blow) noexcept {
    if (!model_) return true;
    if (blow_count_ < std::ssize(blows_)) {
        blows_[blow_count_++] = blow;
        return true;
    }
    Blow& weakest = *std::ranges::min_element(blows_, {}, &Blow::impulse);
    if (weakest.impulse < blow.impulse) weakest = blow;
    return false;
}

void BodyVoice::rub(const Stage& stage, const Block& impulses, float rms, Vec3 point_local,
                    Vec3 force_local) noexcept {
    if (!model_ || !(square(rms) > 0)) return;
    // However many things rub on a body, their forces are summed and drive it once, through their mean
    // inputs.
    model_->excitation(model_->locate(point_local), force_local, inputs_);
    for (std::size_t r = 0; r < model_->resonators().size(); ++r) rub_powers_[r] += square(rms * inputs_[r]);
    rub_power_ += square(rms);
    const float coupling = click_.coupling(force_local, listener_direction(stage));
    for (int i = 0; i < block_frames; ++i) {
        rub_[i] += impulses[i];
        jolts_[i] += coupling * impulses[i];
    }
    jolted_ = jolted_ || coupling != 0;
}

void BodyVoice::load(const ModeLoad& load) noexcept {
    for (std::size_t r = load.first; r < loads_.size() && r - load.first < ModeLoad::size; ++r)
        loads_[r] = load.factors[r - load.first];
    tuned_.pitch = 0;
}

void BodyVoice::audition(const Stage& stage, std::size_t mode, float level) noexcept {
    if (!model_ || mode >= model_->asset().modes.count()) return;
    const double hz = model_->asset().modes.frequencies_hz[mode] * controls().pitch;
    const double omega = 2 * pi * hz / stage.sample_rate;
    if (omega > highest_omega || !(loudness(stage) > 0)) return;
    catch_up(stage);
    const std::size_t spare = bank_.size() - 1;
    const ModeArrays& modes = bank_.modes();
    bank_.tune(spare, omega);
    bands_[spare] = band_of(static_cast<float>(hz));
    modes.decay[spare] = std::min(
        max_decay, model_->asset().acoustics.decay_rates[mode] / (controls().decay * stage.sample_rate));
    modes.re[spare] = 0;
    modes.im[spare] = -1;
    modes.weight[spare] = modes.gain[spare] = level / loudness(stage);
    modes.wanted[spare] = 1;
    ringing_ = true;
    dozing_ = false;
}

void BodyVoice::retune(const Stage& stage) noexcept {
    const std::span resonators = model_->resonators();
    for (std::size_t r = 0; r < resonators.size(); ++r) {
        const float hz = resonators[r].frequency_hz * loads_[r].pitch * controls().pitch;
        const double omega = 2 * pi * hz / stage.sample_rate;
        const bool playable = omega < highest_omega && hz > lowest_playable_hz;
        if (playable) bank_.tune(r, omega);
        const float tilt_db = controls().brightness * std::log2(hz / 1000);
        tilts_[r] = !playable ? 0 : (tilt_db == 0 ? 1 : std::pow(10.0F, tilt_db / 20)) / full_scale_pa;
        tilts_[r] *= square(loads_[r].pitch);
        bands_[r] = band_of(hz);
    }
}

void BodyVoice::follow_controls(const Stage& stage) noexcept {
    const ModeArrays& modes = bank_.modes();
    const std::span resonators = model_->resonators();
    const bool retuned = controls().pitch != tuned_.pitch || controls().brightness != tuned_.brightness;
    if (retuned) retune(stage);

    const Vec3 direction = listener_direction(stage);
    if (retuned || distance(direction, heard_from_) > noticeable_turn) {
        heard_from_ = direction;
        model_->radiation(direction, {modes.gain, resonators.size()});
        for (std::size_t r = 0; r < resonators.size(); ++r) modes.gain[r] *= tilts_[r];
    }
    if (retuned || controls().decay != tuned_.decay ||
        (damping_.changed() && (stage.start >= damping_due_ || !ringing_))) {
        damping_due_ = stage.start + damping_interval;
        damping_.rates(*model_, {modes.decay, resonators.size()});
        const float scale = 1 / (controls().decay * stage.sample_rate);
        for (std::size_t r = 0; r < resonators.size(); ++r) {
            const float rate = modes.decay[r] + resonators[r].decay_rate / loads_[r].decay;
            modes.decay[r] = std::min(max_decay, rate * scale);
        }
    }
    tuned_ = controls();
}

void BodyVoice::start_ringing() noexcept {
    bank_.wake();
    ringing_ = just_struck_ = true;
}

void BodyVoice::stop_ringing() noexcept {
    bank_.silence();
    ringing_ = dozing_ = false;
    blocks_dozed_ = 0;
}

void BodyVoice::catch_up(const Stage& stage) noexcept {
    if (blocks_dozed_ == 0) return;
    bank_.skip(std::exchange(blocks_dozed_, 0));
    if (damping_.changed() || controls() != tuned_) follow_controls(stage);
}

void BodyVoice::rest() noexcept {
    if (!dozing_) std::fill_n(bank_.modes().wanted, bank_.size(), 0.0F);
}

void BodyVoice::drive_modes(Stage& stage, Blow& blow, const Block& impulses, int first, Block& out) noexcept {
    const bool begins = blow.share == 0;
    const bool in_full = stage.pulse_passes_left-- > 0;
    if (begins && !in_full) ++stage.blows_simplified;
    if (!in_full && (!begins || stage.kicks_left-- <= 0)) return;

    const std::span resonators = model_->resonators();
    model_->excitation(model_->locate(blow.point_local), blow.force_local, inputs_);
    const float cycles_per_hz = static_cast<float>(blow.duration) * controls().pitch / stage.sample_rate;
    const auto kick = [&](std::size_t r) {
        return blow.impulse * inputs_[r] *
               pulse_outline(resonators[r].frequency_hz * loads_[r].pitch * cycles_per_hz);
    };
    if (begins) {
        // A thin body gives way under a blow, so the impulse of a rigid collision would put more energy into
        // its modes than the collision has. The modes take no more than there is.
        float energy = 0;
        for (std::size_t r = 0; r < resonators.size(); ++r) energy += square(kick(r)) / 2;
        blow.share = energy > blow.energy ? std::max(1e-9F, std::sqrt(blow.energy / energy)) : 1;
        start_ringing();
    }
    ringing_ = true;
    dozing_ = false;
    if (in_full) {
        for (std::size_t r = 0; r < resonators.size(); ++r) inputs_[r] *= blow.share;
        bank_.add_drive({impulses, inputs_}, first, out);
    } else {  // in a flood of blows, this one starts with the next block, and has no bounces
        for (std::size_t r = 0; r < resonators.size(); ++r) bank_.modes().re[r] += blow.share * kick(r);
        blow.impulse = 0;
    }
}

void BodyVoice::render_blow(Stage& stage, Blow& blow, Block& out) noexcept {
    const auto now = static_cast<double>(stage.start);
    if (blow.start >= now + block_frames) return;

    Block impulses{};
    int first = block_frames;
    Blow next = blow;  // the first bounce that is not over by the end of the block
    for (Blow part = blow; part.impulse > 0 && part.start < now + block_frames;) {
        first = std::min(first, add_pulse(part.start - now, part.duration, part.impulse, impulses));
        const bool over = part.start + part.duration + 2 * Sinc::reach < now + block_frames;
        bounce(part);
        if (over) next = part;
    }
    if (const float coupling = click_.coupling(blow.force_local, heard_from_); coupling != 0) {
        for (int i = first; i < block_frames; ++i) jolts_[i] += coupling * impulses[i];
        jolted_ = true;
    }
    if (!model_->resonators().empty()) drive_modes(stage, blow, impulses, first, out);
    being_struck_ = being_struck_ || next.start == blow.start;
    next.share = blow.share;
    if (blow.impulse > 0) blow = next;
}

Channels BodyVoice::render(Stage& stage, StereoBlock& out) noexcept {
    being_struck_ = false;
    if ((!ringing_ || dozing_) && blow_count_ == 0 && rub_power_ == 0 && !click_.ringing()) {
        blocks_dozed_ += dozing_ ? 1 : 0;
        return Channels::silent;
    }
    catch_up(stage);
    follow_controls(stage);
    dozing_ = false;
    out.left.fill(0);

    if (rub_power_ > 0) {
        if (!ringing_) start_ringing();
        for (std::size_t r = 0; r < model_->resonators().size(); ++r) {
            inputs_[r] = std::sqrt(std::exchange(rub_powers_[r], 0.0F) / rub_power_);
        }
        bank_.drive({rub_, inputs_}, out.left);
        rub_.fill(0);
        rub_power_ = 0;
    } else if (ringing_) {
        const std::size_t rendered = bank_.ring(out.left);
        stage.modes_rendered += rendered;
        dozing_ = rendered == 0;
    }

    const std::span blows = std::span(blows_).first(blow_count_);
    for (Blow& blow : blows) render_blow(stage, blow, out.left);
    blow_count_ -= static_cast<int>(std::ranges::remove(blows, 0.0F, &Blow::impulse).size());

    if (std::exchange(jolted_, false) || click_.ringing()) {
        for (float& jolt : jolts_) jolt /= full_scale_pa;
        click_.render(jolts_, stage.sample_rate, controls().pitch, out.left);
        jolts_.fill(0);
    }
    return Channels::mono;
}

void BodyVoice::reset() noexcept {
    stop_ringing();
    click_.reset();
    blow_count_ = 0;
}

HertzPair hertz_pair(const Touch& a, const BodyVoice* voice_a, const Touch& b,
                     const BodyVoice* voice_b) noexcept {
    HertzPair pair{};
    for (const auto& [touch, voice] : {std::pair(&a, voice_a), std::pair(&b, voice_b)}) {
        pair.compliance += voice != nullptr ? voice->skin().compliance : 0;
        pair.curvature += voice != nullptr ? voice->curvature(*touch) : std::max(0.0F, touch->curvature);
    }
    return pair;
}

}  // namespace tetrachord::sound
