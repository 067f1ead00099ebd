#include "runtime/sound/modal/modal_voice.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <utility>

#include "runtime/sound/dsp/sinc.hpp"
#include "runtime/sound/mix/budget.hpp"
#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/contact_pulse.hpp"

namespace tetrachord::sound {
namespace {

constexpr float noticeable_turn = 0.02F;              // radians of the listener's direction
constexpr Frame contact_interval = 4 * block_frames;  // between two readings of the contacts
constexpr double shortest_gap_frames = 8;             // quicker bounces have merged into resting
constexpr float lowest_playable_hz = 1;

/// One for each part of the asset, or just one.
std::vector<ModalVoice::ContactSurface> contact_surfaces(const BodyDef& def) {
    std::vector<ModalVoice::ContactSurface> surfaces;
    const auto add = [&](const Material& material) {
        surfaces.push_back(
            {.compliance = material.contact_compliance(),
             .roughness = static_cast<float>(material.roughness),
             .profile = def.roughness ? def.roughness : Profile::fractal(material.roughness_slope),
             .recorded = def.roughness != nullptr});
    };
    if (def.model) {
        for (const Parts::Part& part : def.model->asset().parts.list) add(part.material);
    }
    if (surfaces.empty()) add(def.model ? def.model->asset().material : def.material);
    return surfaces;
}

/// The nearest that a listener counts as being.
float near_radius(const Model* model) {
    if (model == nullptr) return 1;
    const DVec3 size = model->asset().facts.upper - model->asset().facts.lower;
    return static_cast<float>(std::max(0.02, (size.x + size.y + size.z) / 6));
}

/// From its start to its end, in frames.
double span_of(const ContactPulse& pulse) {
    return std::max(pulse.duration, pulse.slow_duration);
}

/// Moves an impact on to its next bounce, or ends it.
void bounce(ContactPulse& pulse) {
    const bool goes_on = pulse.gap > std::max(shortest_gap_frames, span_of(pulse)) && pulse.restitution > 0;
    pulse.start += pulse.gap;
    pulse.gap *= pulse.restitution;
    pulse.impulse = goes_on ? pulse.impulse * pulse.restitution : 0;
    if (goes_on) pulse.duration /= std::pow(pulse.restitution, 0.2F);  // Hertz: a slower impact lasts longer
}

}  // namespace

ModalVoice::ModalVoice(const BodyDef& def)
    : Voice(def.voice, near_radius(def.model.get())),
      click_(def.model && !def.fixed ? Click(def.model->asset()) : Click()),
      thud_(def.model && def.suspended ? std::make_unique<Thud>(def.model->asset()) : nullptr),
      model_(def.model),
      bank_(model_ ? model_->resonators().size() + 1 : 0),
      cycles_(bank_.size()),
      tilts_(bank_.padded_size()),
      bands_(bank_.size()),
      loadings_(bank_.size()),
      inputs_(bank_.padded_size()),
      friction_inputs_(bank_.padded_size()),
      surfaces_(contact_surfaces(def)),
      mobility_(model_ ? std::optional(Mobility(model_->asset())) : std::nullopt) {}

void ModalVoice::apply(RenderContext& context, const Command& command) noexcept {
    if (const auto* loading = std::get_if<FluidLoading>(&command.what)) set_loading(*loading);
    if (const auto* fill = std::get_if<VesselFill>(&command.what)) set_fill(*fill);
    if (const auto* solo = std::get_if<Audition>(&command.what)) audition(context, solo->mode, solo->level);
}

void ModalVoice::enlist(Budget& budget) noexcept {
    budget.enlist(*this);
}

SurfacePoint ModalVoice::locate(const VoiceTouch& touch) const noexcept {
    if (!model_) return {};
    if (const std::array asked{touch.point_local, touch.push_local}; !located_ || located_->first != asked)
        located_.emplace(asked, model_->locate(touch.point_local, touch.push_local));
    return located_->second;
}

const ModalVoice::ContactSurface& ModalVoice::surface(const VoiceTouch& touch) const noexcept {
    if (surfaces_.size() == 1) return surfaces_.front();
    return surfaces_[model_->asset().parts.of_vertices[locate(touch).nearest_corner()]];
}

float ModalVoice::curvature(const VoiceTouch& touch) const noexcept {
    if (touch.curvature >= 0) return touch.curvature;
    return model_ ? model_->curvature(locate(touch)) : 0;
}

PointMobility ModalVoice::mobility(const VoiceTouch& touch) const noexcept {
    if (!mobility_) return {};
    return mobility_->at(locate(touch).nearest_corner(), touch.push_local);
}

bool ModalVoice::strike(const ContactPulse& pulse) noexcept {
    assert(pulse.impulse > 0 && pulse.duration > 0);
    if (!model_) return true;
    if (pulse_count_ < std::ssize(pulses_)) {
        pulses_[pulse_count_++] = pulse;
        return true;
    }
    ContactPulse& weakest = *std::ranges::min_element(pulses_, {}, &ContactPulse::impulse);
    if (weakest.impulse < pulse.impulse) weakest = pulse;
    return false;
}

void ModalVoice::add_friction(const RenderContext& context, const Block& impulses, float rms,
                              const VoiceTouch& touch) noexcept {
    if (!model_ || !(square(rms) > 0)) return;
    const Vec3 force_local = touch.push_local + touch.drag_local;
    // However many things scrape or roll on a body, their forces are summed and drive it once, through their
    // mean inputs.
    if (friction_power_ == 0 && context.start >= friction_due_) {
        finding_friction_ = true;
        std::ranges::fill(friction_inputs_, 0.0F);
    }
    if (finding_friction_) {
        model_->excitation(locate(touch), force_local, inputs_);
        for (std::size_t r = 0; r < model_->resonators().size(); ++r)
            friction_inputs_[r] += square(rms * inputs_[r]);
    }
    friction_power_ += square(rms);
    const float coupling = click_.coupling(force_local, listener_direction(context));
    context.kernels.add_ramped(impulses, 1, 1, friction_.data());
    if (thud_) thud_->push(impulses, force_local);
    if (coupling == 0) return;
    context.kernels.add_ramped(impulses, coupling, coupling, click_impulses_.data());
    clicked_ = true;
}

void ModalVoice::set_loading(const FluidLoading& loading) noexcept {
    if (!model_) return;
    const std::span resonators = model_->resonators();
    for (std::size_t r = loading.first; r < resonators.size() && r - loading.first < FluidLoading::size;
         ++r) {
        if (resonators[r].kind != Model::Kind::air) loadings_[r] = loading.factors[r - loading.first];
    }
    tuned_.pitch = 0;
}

void ModalVoice::set_fill(const VesselFill& fill) noexcept {
    if (!model_) return;
    const Air& air = model_->asset().air;
    const std::span resonators = model_->resonators();
    for (std::size_t r = 0; r < resonators.size(); ++r) {
        const Index number = resonators[r].number;
        if (resonators[r].kind != Model::Kind::air || air.modes[number].hollow != fill.hollow) continue;
        const auto [pitch, rate] = air.filled(number, fill.liquid);
        loadings_[r] = {pitch, 1 / rate};
    }
    tuned_.pitch = 0;
}

void ModalVoice::audition(const RenderContext& context, std::size_t mode, float level) noexcept {
    if (!model_) return;
    const Asset& asset = model_->asset();
    if (mode >= asset.modes.count() + asset.air.count()) return;
    const AirMode* air = mode < asset.modes.count() ? nullptr : &asset.air.modes[mode - asset.modes.count()];
    const double hz =
        (air != nullptr ? air->frequency_hz : asset.modes.frequencies_hz[mode]) * controls().pitch;
    const float rate = air != nullptr ? air->decay_rate() : asset.acoustics.decay_rates[mode];
    const double omega = 2 * pi * hz / context.sample_rate;
    if (omega > highest_omega || !(loudness(context) > 0)) return;
    catch_up(context);
    const std::size_t spare = bank_.size() - 1;
    const ModeArrays& modes = bank_.modes();
    bank_.tune(spare, omega);
    bands_[spare] = band_of(static_cast<float>(hz));
    modes.decay[spare] = std::min(max_decay, rate / (controls().decay * context.sample_rate));
    modes.re[spare] = 0;
    modes.im[spare] = -1;
    modes.weight[spare] = modes.gain[spare] = level / loudness(context);
    modes.wanted[spare] = 1;
    ringing_ = true;
    virtual_ = false;
}

void ModalVoice::retune(const RenderContext& context) noexcept {
    const std::span resonators = model_->resonators();
    for (std::size_t r = 0; r < resonators.size(); ++r) {
        const float hz = resonators[r].frequency_hz * loadings_[r].pitch * controls().pitch;
        const double omega = 2 * pi * hz / context.sample_rate;
        cycles_[r] = hz / context.sample_rate;
        const bool playable = omega < highest_omega && hz > lowest_playable_hz;
        if (playable) bank_.tune(r, omega);
        const float tilt_db = controls().brightness * std::log2(hz / 1000);
        tilts_[r] = !playable ? 0 : (tilt_db == 0 ? 1 : std::pow(10.0F, tilt_db / 20)) / full_scale_pa;
        // A wet mode is heavier. A filled vessel's air has the same flow at its mouth, at a higher pitch.
        tilts_[r] *= loadings_[r].pitch * std::min(loadings_[r].pitch, 1.0F);
        bands_[r] = band_of(hz);
    }
}

void ModalVoice::follow_controls(const RenderContext& context) noexcept {
    const ModeArrays& modes = bank_.modes();
    const std::span resonators = model_->resonators();
    if (std::exchange(tuned_rate_, context.sample_rate) != context.sample_rate) tuned_.pitch = 0;
    const bool retuned = controls().pitch != tuned_.pitch || controls().brightness != tuned_.brightness;
    if (retuned) retune(context);

    const Vec3 direction = listener_direction(context);
    if (retuned || distance(direction, heard_from_) > noticeable_turn) {
        heard_from_ = direction;
        model_->radiation(direction, {modes.gain, resonators.size()});
        for (std::size_t r = 0; r < resonators.size(); ++r) modes.gain[r] *= tilts_[r];
    }
    if (retuned || controls().decay != tuned_.decay ||
        (damping_.changed() && (context.start >= damping_due_ || !ringing_))) {
        damping_due_ = context.start + contact_interval;
        damping_.rates(*model_, {modes.decay, resonators.size()});
        const float scale = 1 / (controls().decay * context.sample_rate);
        for (std::size_t r = 0; r < resonators.size(); ++r) {
            const float rate = modes.decay[r] + resonators[r].decay_rate / loadings_[r].decay;
            modes.decay[r] = std::min(max_decay, rate * scale);
        }
    }
    tuned_ = controls();
}

void ModalVoice::start_ringing() noexcept {
    bank_.wake();
    ringing_ = just_struck_ = true;
}

void ModalVoice::stop_ringing() noexcept {
    bank_.silence();
    ringing_ = virtual_ = false;
    blocks_skipped_ = 0;
}

void ModalVoice::catch_up(const RenderContext& context) noexcept {
    if (blocks_skipped_ == 0) return;
    bank_.skip(std::exchange(blocks_skipped_, 0));
    expire_contacts(context);
    if (damping_.changed() || controls() != tuned_) follow_controls(context);
}

void ModalVoice::make_virtual() noexcept {
    if (!virtual_) std::fill_n(bank_.modes().wanted, bank_.size(), 0.0F);
}

/// The velocity that a pulse gives each resonator, by an outline of its spectrum. `inputs_` are the pulse's.
std::span<float> ModalVoice::find_kicks(const ContactPulse& pulse, std::span<float> room) const noexcept {
    const std::span kicks = room.first(model_->resonators().size());
    std::ranges::fill(kicks, 0.0F);
    const auto add = [&](float impulse, float frames) {
        for (std::size_t r = 0; r < kicks.size(); ++r)
            kicks[r] += impulse * inputs_[r] * pulse_outline(cycles_[r] * frames);
    };
    const float slow = pulse.slow_share * pulse.impulse;
    add(pulse.impulse - slow, static_cast<float>(pulse.duration));
    if (slow > 0) add(slow, static_cast<float>(pulse.slow_duration));
    return kicks;
}

/// A stated restitution, or a host's impulse, takes no account of how a thin body gives way, and could put
/// more energy into the modes than there is. A merged resonator radiates for all its members.
float ModalVoice::share_for_modes(const ContactPulse& pulse, std::span<const float> kicks) const noexcept {
    const std::vector<Index>& starts = model_->asset().acoustics.member_starts;
    float energy = 0;
    for (std::size_t r = 0; r < kicks.size(); ++r)
        energy += (r + 1 < starts.size() ? starts[r + 1] - starts[r] : 1) * square(kicks[r]) / 2;
    return energy > pulse.energy ? std::max(1e-9F, std::sqrt(pulse.energy / energy)) : 1;
}

/// For a body whose modes all rest. An impact that would not earn it a place only adds to their energy.
void ModalVoice::absorb_faint_pulses(const RenderContext& context) noexcept {
    std::array<float, Model::max_modes> room;
    for (ContactPulse& pulse : std::span(pulses_).first(pulse_count_)) {
        if (pulse.share != 0 || pulse.start >= static_cast<double>(context.start + block_frames)) continue;
        catch_up(context);
        follow_controls(context);
        model_->excitation(pulse.point, pulse.force_local, inputs_);
        const std::span kicks = find_kicks(pulse, room);
        const float share = share_for_modes(pulse, kicks);
        for (float& kick : kicks) kick *= share;
        if (context.budget->earns_place(context, *this, kicks)) break;

        for (std::size_t r = 0; r < kicks.size(); ++r) bank_.modes().re[r] += kicks[r];
        ringing_ = virtual_ = just_struck_ = true;
        pulse.share = share;
        pulse.absorbed = true;
        if (click_.coupling(pulse.force_local, heard_from_) == 0 && !thud_) pulse.impulse = 0;
    }
    drop_ended_pulses();
}

void ModalVoice::drop_ended_pulses() noexcept {
    const std::span pulses = std::span(pulses_).first(pulse_count_);
    pulse_count_ -= static_cast<int>(std::ranges::remove(pulses, 0.0F, &ContactPulse::impulse).size());
}

void ModalVoice::drive_modes(RenderContext& context, ContactPulse& pulse, const Block& impulses, int first,
                             Block& out) noexcept {
    const bool begins = pulse.share == 0;
    const bool in_full = context.pulse_passes_left-- > 0;
    if (begins && !in_full) ++context.statistics.blows_simplified;
    if (!in_full && (!begins || context.kicks_left-- <= 0)) return;

    const std::span resonators = model_->resonators();
    model_->excitation(pulse.point, pulse.force_local, inputs_);
    std::array<float, Model::max_modes> room;
    const std::span kicks = begins ? find_kicks(pulse, room) : std::span<float>();
    if (begins) {
        pulse.share = share_for_modes(pulse, kicks);
        start_ringing();
    }
    ringing_ = true;
    virtual_ = false;
    if (in_full) {
        for (std::size_t r = 0; r < resonators.size(); ++r) inputs_[r] *= pulse.share;
        bank_.add_drive({impulses, inputs_}, first, out);
    } else {  // in a flood of impacts, this one starts with the next block, and has no bounces
        for (std::size_t r = 0; r < kicks.size(); ++r) bank_.modes().re[r] += pulse.share * kicks[r];
        pulse.impulse = 0;
    }
}

void ModalVoice::render_pulse(RenderContext& context, ContactPulse& pulse, Block& out) noexcept {
    const auto now = static_cast<double>(context.start);
    if (pulse.start >= now + block_frames) return;

    Block impulses{};
    int first = block_frames;
    ContactPulse next = pulse;  // the first bounce that is not over by the end of the block
    for (ContactPulse part = pulse; part.impulse > 0 && part.start < now + block_frames;) {
        const float slow = part.slow_share * part.impulse;
        first = std::min(first, add_pulse(part.start - now, part.duration, part.impulse - slow, impulses));
        if (slow > 0)
            first = std::min(first, add_pulse(part.start - now, part.slow_duration, slow, impulses));
        const bool over = part.start + span_of(part) + 2 * Sinc::reach < now + block_frames;
        bounce(part);
        if (over) next = part;
    }
    if (const float coupling = click_.coupling(pulse.force_local, heard_from_); coupling != 0) {
        for (int i = first; i < block_frames; ++i) click_impulses_[i] += coupling * impulses[i];
        clicked_ = true;
    }
    if (thud_) thud_->push(impulses, pulse.force_local);
    if (!model_->resonators().empty() && !pulse.absorbed) drive_modes(context, pulse, impulses, first, out);
    being_struck_ = being_struck_ || next.start == pulse.start;
    next.share = pulse.share;
    if (pulse.impulse > 0) pulse = next;
}

void ModalVoice::render_friction(const RenderContext& context, Block& out) noexcept {
    if (!ringing_) start_ringing();
    if (std::exchange(finding_friction_, false)) {
        friction_due_ = context.start + contact_interval;
        for (float& input : friction_inputs_) input = std::sqrt(input / friction_power_);
    }
    bank_.drive({friction_, friction_inputs_}, out);
    friction_.fill(0);
    friction_power_ = 0;
}

void ModalVoice::expire_contacts(const RenderContext& context) noexcept {
    damping_.expire(context.start, id(), [&](VoiceId voice) { return context.voices->motion(voice); });
}

Channels ModalVoice::render(RenderContext& context, StereoBlock& out) noexcept {
    const bool resting = !ringing_ || virtual_;
    if (!resting) expire_contacts(context);
    if (resting && pulse_count_ > 0 && !model_->resonators().empty() && context.budget->full())
        absorb_faint_pulses(context);
    being_struck_ = false;
    if (idle()) {
        skip(1);
        return Channels::silent;
    }
    catch_up(context);
    follow_controls(context);
    virtual_ = false;
    out.left.fill(0);

    if (friction_power_ > 0) {
        render_friction(context, out.left);
    } else if (ringing_) {
        const std::size_t rendered = bank_.ring(out.left, context.upcoming);
        context.statistics.modes_rendered += rendered;
        virtual_ = rendered == 0;
    }

    for (ContactPulse& pulse : std::span(pulses_).first(pulse_count_)) render_pulse(context, pulse, out.left);
    drop_ended_pulses();

    if (std::exchange(clicked_, false) || click_.ringing()) {
        for (float& impulse : click_impulses_) impulse /= full_scale_pa;
        click_.render(click_impulses_, context.sample_rate, controls().pitch, out.left);
        click_impulses_.fill(0);
    }
    if (!thud_) return Channels::mono;
    thud_->render(context.sample_rate, controls().pitch, out.right);
    return Channels::mono_and_half_space;
}

void ModalVoice::reset() noexcept {
    stop_ringing();
    click_.reset();
    if (thud_) thud_->reset();
    pulse_count_ = 0;
    friction_due_ = 0;
}

HertzPair hertz_pair(const VoiceTouch& a, const ModalVoice* voice_a, const VoiceTouch& b,
                     const ModalVoice* voice_b) noexcept {
    HertzPair pair{};
    for (const auto& [touch, voice] : {std::pair(&a, voice_a), std::pair(&b, voice_b)}) {
        pair.compliance += voice != nullptr ? voice->surface(*touch).compliance : 0;
        pair.curvature += voice != nullptr ? voice->curvature(*touch) : std::max(0.0F, touch->curvature);
    }
    pair.curvature = std::max(pair.curvature, least_contact_curvature);
    return pair;
}

}  // namespace tetrachord::sound
