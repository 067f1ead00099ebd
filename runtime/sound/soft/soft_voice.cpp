#include "runtime/sound/soft/soft_voice.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tetrachord::sound {
namespace {

constexpr double slowest_step_rate = 1500;  // Hz as heard, so that the interpolator's delay stays under 3 ms
constexpr double step_angle = 2 * pi / SoftModel::oversampling;  // of the top frequency
constexpr double passband_share = 0.34;                          // of the step rate

constexpr int fade_steps = 96;               // from one tuning to the next, or from springs to modes
constexpr double fade_steps_per_neper = 64;  // more, for a wide change of pitch
constexpr double easing_span = 0.1;  // nepers of pitch over which radiation is taken to be a power of it
constexpr std::size_t most_tunings_waiting = 256;
constexpr double shortest_pulse_steps = 3;
constexpr float facing_seconds = 0.015F;  // the lag that smooths the ticks' steps in the listener's direction

constexpr float noise_peak = std::numbers::sqrt3_v<float>;  // of even noise whose rms is 1

constexpr float soft_silence = 1e-6F;  // -120 dBFS
constexpr double silence_seconds = 0.1;

/// The share of its impulse that an impact has given after the share `t` of its time. The force is
/// t^1.5 (1 - t)^3: it rises as Hertz's does and lets go more gently, as a lossy body does, so that its
/// spectrum has no notch for a partial to fall into.
double pulse_integral(double t) {
    const auto integral = [](double x) {
        return x * x * std::sqrt(x) * (1 / 2.5 - x * (3 / 3.5 - x * (3 / 4.5 - x / 5.5)));
    };
    return integral(std::clamp(t, 0.0, 1.0)) / integral(1);
}

/// That pulse is as wide as Hertz's when it lasts this much longer.
constexpr double pulse_stretch = 1.12;

/// The outline of its spectrum, for a mode that turns by `angle` during it.
double pulse_reach(double angle) {
    return std::pow(1 + std::pow(angle / 5.2, 4), -0.625);
}

/// From 0 to 1 as `left` steps run out, with two smooth derivatives: the radiation takes several.
float faded(int left, int length) {
    const float t = 1 - static_cast<float>(left) / static_cast<float>(length);
    return std::min(1.0F, t * t * t * (10 + t * (6 * t - 15)));
}

/// Moves `value` a little way towards `aim`, and says whether it is there.
bool approach(double& value, double aim) {
    const double ratio = aim / value - 1;
    value = std::abs(ratio) < 1e-5 ? aim : value * (1 + std::clamp(ratio / 48, -0.015, 0.015));
    return value == aim;
}

}  // namespace

SoftVoice::SoftVoice(const SoftDef& def, int sample_rate, std::uint64_t seed)
    : Voice(def.voice, std::max(0.02F, def.model->radius)),
      model_(def.model),
      choice_(def.sound),
      sample_rate_(sample_rate),
      longest_step_(def.voice.controls.pitch * std::sqrt(def.stiffness) / slowest_step_rate),
      from_{.tuning = &model_->resting, .stiffness = def.stiffness},
      to_(from_),
      latest_(from_),
      springs_(*model_),
      modes_(*model_),
      air_(*model_),
      random_(seed) {
    if (def.travel_delay) spatializer().delay_always();
    for (Pulse& pulse : pulses_) pulse.field.resize(model_->field_size());
    if (!can_step(*model_, def.voice.controls.pitch * std::sqrt(def.stiffness), sample_rate))
        path_ = SoftPath::too_stiff;
    if (choice_ == SoftSound::modes) path_ = SoftPath::modes;
}

std::optional<SetSprings> SoftVoice::prepare(const Retune& retune) {
    const std::uint64_t oldest = oldest_in_use_.load(std::memory_order_acquire);
    while (!owned_.empty() && owned_.front().serial < oldest) owned_.pop_front();
    const auto within = [](float value, float low) { return value >= low && value <= 1e12F; };
    const bool usable =
        within(retune.stiffness, 1e-12F) && within(retune.damping, 0) && within(retune.contact_loss, 0) &&
        (retune.tensions.empty() || retune.tensions.size() == model_->network.springs.size()) &&
        std::ranges::all_of(retune.tensions, [&](float tension) { return within(tension, -1e12F); });
    if (!usable || owned_.size() == most_tunings_waiting) return std::nullopt;

    SetSprings command{&model_->resting, ++serials_, retune.stiffness, retune.damping, retune.contact_loss};
    if (retune.tensions.empty()) return command;
    std::vector<float> tensions(retune.tensions.begin(), retune.tensions.end());
    for (float& tension : tensions) tension /= retune.stiffness;
    owned_.push_back({command.serial, std::make_unique<const SoftTuning>(model_->tune(tensions))});
    command.tuning = owned_.back().tuning.get();
    return command;
}

void SoftVoice::apply(RenderContext& context, const Command& command) noexcept {
    if (const auto* springs = std::get_if<SetSprings>(&command.what)) retune(*springs);
    const auto* force = std::get_if<NodeForce>(&command.what);
    if (force != nullptr && !strike(*force, command.when)) ++context.statistics.blows_simplified;
}

void SoftVoice::retune(const SetSprings& command) noexcept {
    if (command.serial < latest_.serial) return;  // overtaken, so its tuning may be gone
    latest_ = command;
    settled_ = false;
    if (ringing_) return;
    from_ = to_ = command;
    oldest_in_use_.store(command.serial, std::memory_order_release);
}

bool SoftVoice::strike(const NodeForce& force, Frame when) noexcept {
    if (std::ranges::max(force.nodes) >= model_->places.size()) return true;
    const bool displaced = air_.strike(force, when);
    const bool room = pulse_count_ < pulses_.size();
    const auto weight = [](const Pulse& pulse) {
        return pulse.frames > 0 ? std::numeric_limits<float>::max() : pulse.force.energy;
    };
    Pulse& pulse = room ? pulses_[pulse_count_++] : *std::ranges::min_element(pulses_, {}, weight);
    if (!room && weight(pulse) >= force.energy) return false;
    pulse.force = force;
    pulse.force.start = when;
    pulse.frames = pulse.given = 0;
    return room && displaced;
}

double SoftVoice::root_at(float share) const noexcept {
    return std::sqrt(from_.stiffness * std::pow(double{to_.stiffness} / from_.stiffness, share));
}

SoftModes SoftVoice::omegas_at(float share) const noexcept {
    SoftModes omegas;
    for (std::size_t i = 0; i < soft_mode_count; ++i)
        omegas[i] =
            std::sqrt(glm::mix(square(from_.tuning->omegas[i]), square(to_.tuning->omegas[i]), share));
    return omegas;
}

/// The greatest eigenvalue of a blend of two matrices is at most that blend of theirs.
double SoftVoice::top_omega() const noexcept {
    return std::sqrt(
        glm::mix(square<double>(from_.tuning->top_omega), square<double>(to_.tuning->top_omega), share_));
}

double SoftVoice::step_for(double root, double pitch, double top_omega) const noexcept {
    const double stable = step_angle / top_omega;
    const double step = std::max(std::min(stable, longest_step_), root * pitch / sample_rate_);
    return on_springs() ? std::min(step, stable) : step;
}

/// A body that has passed to its modes stays on them until it has fallen silent.
void SoftVoice::choose_path(RenderContext& context) noexcept {
    if (!ringing_) on_modes_ = false;
    if (on_modes_) return;
    const double speed = std::sqrt(latest_.stiffness) * controls().pitch;
    const double step = step_for(std::sqrt(latest_.stiffness), controls().pitch, latest_.tuning->top_omega);
    const double work = speed / step * static_cast<double>(model_->pair_count);
    SoftPath path = SoftPath::springs;
    if (choice_ == SoftSound::automatic && work > context.spring_updates_left) path = SoftPath::over_budget;
    if (speed * latest_.tuning->top_omega / step_angle > sample_rate_) path = SoftPath::too_stiff;
    if (choice_ == SoftSound::modes) path = SoftPath::modes;
    path_.store(path, std::memory_order_relaxed);
    if (path == SoftPath::springs) {
        context.spring_updates_left -= work;
        return;
    }
    on_modes_ = true;
    settled_ = false;
    if (path != SoftPath::modes) ++context.statistics.soft_handovers;
    if (!ringing_) return;
    handover_steps_ = fade_steps;
    modes_.take_over(springs_, omegas_at(share_));

    // Under tension the modes are not the springs' own, and their energies need not sum to the springs'.
    const double had = glm::mix(springs_.energy(*from_.tuning), springs_.energy(*to_.tuning), share_);
    if (modes_.energy() > had) modes_.scale(static_cast<float>(std::sqrt(had / modes_.energy())));
}

void SoftVoice::wake(const RenderContext& context) noexcept {
    root_ = std::sqrt(latest_.stiffness);
    pitch_ = controls().pitch;
    step_ = step_for(root_, pitch_, top_omega());
    facing_.fill(solid_harmonics(listener_direction(context)));
    settled_ = false;
    phase_ = steps_per_frame();
    ringing_ = true;
}

void SoftVoice::begin_pulse(Pulse& pulse) noexcept {
    NodeForce& force = pulse.force;
    // Springs cannot be tilted one by one, so a brighter body takes its impacts quicker.
    const double seconds = pulse_stretch * force.duration * std::exp2(-controls().brightness / 12) * root_;
    const double own_seconds = std::max(seconds, shortest_pulse_steps * step_);
    pulse.frames = (force.grain > 0 ? force.duration : own_seconds / (root_ * pitch_)) * sample_rate_;

    std::ranges::fill(pulse.field, 0.0F);
    for (std::size_t i = 0; i < force.nodes.size(); ++i) {
        for (int axis = 0; axis < 3; ++axis)
            pulse.field[model_->field_index(force.nodes[i], axis)] +=
                force.shares[i] * model_->scales[force.nodes[i]] * force.impulse_local[axis];
    }
    kernels_.project(model_->modes.data(), pulse.field, pulse.kicks);
    if (!model_->drives.empty()) {
        const SoftModes own = pulse.kicks;
        kernels_.project(model_->drives.data(), pulse.field, pulse.kicks);
        for (std::size_t i = 0; i < soft_mode_count; ++i) {
            if (pulse.kicks[i] != own[i])
                add_scaled(pulse.field, pulse.kicks[i] - own[i], &model_->modes[i * pulse.field.size()]);
        }
    }
    model_->remove_rigid(pulse.field);
    pulse.size =
        std::sqrt(std::inner_product(pulse.field.begin(), pulse.field.end(), pulse.field.begin(), 0.0F));
    if (force.grain > 0) {
        pulse.noise = random_.uniform(-noise_peak, noise_peak);
        return;
    }

    // A floppy body gives way under an impact, and takes less of it than was foretold.
    double energy = 0;
    for (std::size_t i = 0; i < soft_mode_count; ++i)
        energy += square(pulse.kicks[i] * pulse_reach(to_.tuning->omegas[i] * own_seconds)) / 2;
    if (energy <= force.energy) return;
    const auto share = static_cast<float>(std::sqrt(force.energy / energy));
    for (float& value : pulse.field) value *= share;
    for (float& kick : pulse.kicks) kick *= share;
    pulse.size *= share;
    force.impulse_local *= share;
}

/// The share of a scrape's impulse that this step gives.
float SoftVoice::scrape(Pulse& pulse, double progress) noexcept {
    const double seconds = step_ / root_;
    const double kept = std::exp(-seconds / pulse.force.grain);
    pulse.noise = static_cast<float>(kept * pulse.noise +
                                     std::sqrt(1 - square(kept)) * random_.uniform(-noise_peak, noise_peak));
    pulse.given = std::min(progress, 1.0);
    // What changes faster than the steps is beyond the springs, and must not be folded down to them.
    const double within_reach = std::sqrt(std::min(1.0, 2 * pulse.force.grain / seconds));
    return static_cast<float>(pulse.noise * within_reach * std::sin(pi * pulse.given) * seconds /
                              pulse.force.duration);
}

void SoftVoice::drive(double frame) noexcept {
    for (std::size_t i = 0; i < pulse_count_;) {
        Pulse& pulse = pulses_[i];
        const double since = frame - static_cast<double>(pulse.force.start);
        if (since > 0) {
            if (pulse.frames == 0) begin_pulse(pulse);
            const bool scraping = pulse.force.grain > 0;
            const double given = pulse_integral(since / pulse.frames);
            const float share = scraping ? scrape(pulse, since / pulse.frames)
                                         : static_cast<float>(given - std::exchange(pulse.given, given));
            if (on_modes_) modes_.kick(share, pulse.kicks);
            if (on_springs()) springs_.kick(share, pulse.field);
            guard_.allow(share * pulse.size);
            if (!scraping && !model_->rigid.empty())
                drift_ += pulse.force.impulse_local * (share / model_->mass);
        }
        if (pulse.given < 1) {
            ++i;
        } else {
            std::swap(pulse, pulses_[--pulse_count_]);
        }
    }
}

/// Rayleigh's two terms give the loss factor at two frequencies, an octave and a half apart, at the low end
/// of what is heard. Between them they would give 13% less, so they are raised by half of that.
void SoftVoice::set_dampers() noexcept {
    const SoftNetwork& network = model_->network;
    const SoftModes omegas = omegas_at(share_);
    const double top = top_omega();
    const double low =
        std::max<double>(omegas[0], std::min(top / 3, 2 * pi * lowest_audible_hz / (root_ * pitch_)));
    // Pitch leaves the ring time alone.
    const double shortening = 1 / (controls().decay * pitch_);
    const double factor = glm::mix(from_.damping, to_.damping, share_) * shortening;
    const double loss =
        1.07 * (factor * network.loss + shortening * glm::mix(from_.contact_loss, to_.contact_loss, share_));
    const double wanted = factor * network.beta + loss / (4 * low);
    const bool stepped = top * step_ < 2;
    const double beta =
        stepped ? std::min(wanted, 0.4 * (4 - square(top * step_)) / (square(top) * step_)) : wanted;
    const double alpha = factor * network.alpha + 0.75 * loss * low + (wanted - beta) * square(low);
    springs_.set_step(step_, alpha, beta);
    if (on_modes_) modes_.set_step(omegas, step_, alpha, beta);
}

void SoftVoice::glide() noexcept {
    if (retune_steps_ == 0) {
        from_ = std::exchange(to_, latest_);
        oldest_in_use_.store(from_.serial, std::memory_order_release);
        if (to_.serial != from_.serial) {
            const double nepers = std::abs(std::log(root_at(1) / root_at(0)));
            retune_steps_ = retune_length_ = fade_steps + static_cast<int>(fade_steps_per_neper * nepers);
            share_ = eased_until_ = 0;
        }
    }
    const bool retuning = retune_steps_ > 0;
    if (retuning) share_ = faded(--retune_steps_, retune_length_);
    root_ = root_at(share_);
    const bool pitched = approach(pitch_, controls().pitch);
    const double wanted = step_for(root_, pitch_, top_omega());
    step_ = std::min(step_, wanted);
    settled_ = approach(step_, wanted) && pitched && !retuning && handover_steps_ == 0;
    set_dampers();
}

/// A small body radiates as a high power of its frequency, so the same energy in a stiffer one would be a
/// bang. Returns the factor on the state that keeps the level from rising as the retune goes on from
/// `before`.
float SoftVoice::ease_radiation(float before) noexcept {
    if (share_ > eased_until_) {
        if (!on_modes_) modes_.take_over(springs_, omegas_at(before));
        const double lowest_rise = (to_.tuning->omegas[0] + 1.0) / (from_.tuning->omegas[0] + 1.0);
        const double nepers = std::abs(std::log(root_at(1) / root_at(0))) + std::abs(std::log(lowest_rise));
        eased_until_ = std::clamp(before + static_cast<float>(easing_span / (nepers + 1e-9)), share_, 1.0F);
        const auto power = [&](float share) {
            return modes_.audible_power(omegas_at(share), root_at(share), pitch_) + 1e-300;
        };
        const double rise = std::log(power(eased_until_) / power(before)) / 2;
        easing_ = static_cast<float>(std::max(0.0, rise) / (eased_until_ - before));
    }
    return std::exp(-easing_ * (share_ - before));
}

/// Returns the factor on the state that leaves it no more energy than it was given.
float SoftVoice::step_springs(float before) noexcept {
    float factor = 1;
    if (from_.tuning == to_.tuning) {
        springs_.step(*to_.tuning);
    } else {
        factor = springs_.step(*from_.tuning, *to_.tuning, before, share_);
    }
    if (guard_.wants_energy()) {
        const double energy = springs_.energy(*to_.tuning);
        guard_.note_energy(from_.tuning == to_.tuning ? energy
                                                      : std::max(energy, springs_.energy(*from_.tuning)));
    }
    return factor * guard_.restrain(square(factor) * springs_.kinetic_energy());
}

void SoftVoice::rescale(float factor) noexcept {
    if (on_springs()) springs_.scale(factor);
    modes_.scale(factor);
    drift_ *= factor;
}

void SoftVoice::step(double frame, Step& taken) noexcept {
    const float before = retune_steps_ > 0 ? share_ : 0;
    if (!settled_) glide();
    const bool retuning = from_.serial != to_.serial && share_ > before;
    taken.length = step_ * sound_speed / (root_ * model_->radius);
    taken.factor = retuning ? ease_radiation(before) : 1;
    drive(frame);
    if (on_modes_) modes_.step();
    if (on_springs()) taken.factor *= step_springs(before);
    if (taken.factor < 1) rescale(taken.factor);

    taken.springs_share = on_modes_ ? 0 : 1;
    if (handover_steps_ > 0) taken.springs_share = 1 - faded(--handover_steps_, fade_steps);
    if (taken.springs_share > 0) springs_.record();
    if (on_modes_) {
        taken.velocities = modes_.multipoles();
        for (float& velocity : taken.velocities) velocity *= 1 - taken.springs_share;
    }
    const Vec3 dipoles = model_->dipoles * drift_;
    for (int i = 0; i < 3; ++i) taken.velocities[1 + i] += dipoles[i];
}

/// Fills the steps' frames with pressure times distance, in units of full scale.
void SoftVoice::radiate(std::span<Step> steps) noexcept {
    SpringOscillator::Batch batch;
    springs_.take_multipoles(batch);
    const float* recorded = batch.data();
    const float gain = model_->radius * static_cast<float>(air_density * sound_speed / full_scale_pa);
    for (Step& each : steps) {
        if (each.springs_share > 0)
            add_scaled(each.velocities, each.springs_share,
                       std::exchange(recorded, recorded + multipole_count));
        // The radiation's memory is scaled with the rest, so that this is heard as a change of gain alone.
        if (each.factor < 1) radiation_.scale(each.factor);
        for (std::size_t i = 0; i < multipole_count; ++i) {
            facing_[1][i] += facing_share_ * (facing_[0][i] - facing_[1][i]);
            facing_[2][i] += facing_share_ * (facing_[1][i] - facing_[2][i]);
        }
        upsampler_.push(
            band_.above_lowest(gain * radiation_.process(each.velocities, facing_[2], each.length)));
        upsampler_.fill(each.out, each.phase, each.stride);
    }
}

double SoftVoice::steps_per_frame() const noexcept {
    return std::min(1.0, root_ * pitch_ / (step_ * sample_rate_));
}

void SoftVoice::oscillate(Frame start, std::span<float> out) noexcept {
    std::size_t frame = 0;
    double stride = steps_per_frame();
    const auto until_next_step = [&] {
        const auto left = static_cast<double>(out.size() - frame);
        const double count = std::clamp(std::ceil((1 - phase_) / stride), 0.0, left);
        phase_ += count * stride;
        return out.subspan(std::exchange(frame, frame + static_cast<std::size_t>(count)),
                           static_cast<std::size_t>(count));
    };
    const auto first_phase = static_cast<float>(phase_);
    upsampler_.fill(until_next_step(), first_phase, static_cast<float>(stride));
    while (frame < out.size()) {
        std::array<Step, SpringOscillator::batch_steps> steps;
        std::size_t count = 0;
        for (; count < steps.size() && frame < out.size(); ++count) {
            phase_ -= 1;
            Step& taken = steps[count];
            step(static_cast<double>(start + static_cast<Frame>(frame)) - phase_ / stride, taken);
            stride = steps_per_frame();
            taken.phase = static_cast<float>(phase_);
            taken.stride = static_cast<float>(stride);
            taken.out = until_next_step();
        }
        radiate(std::span(steps).first(count));
    }
}

Channels SoftVoice::render(RenderContext& context, StereoBlock& out) noexcept {
    if (!ringing_ && pulse_count_ == 0 && !air_.flattening()) return Channels::silent;
    if (std::exchange(sample_rate_, context.sample_rate) != context.sample_rate) settled_ = false;
    const bool fresh = !ringing_;
    choose_path(context);
    if (fresh) wake(context);
    if (std::exchange(heard_, controls()) != controls()) settled_ = false;
    ++(on_modes_ ? context.statistics.soft_on_modes : context.statistics.soft_on_springs);

    const double stride = steps_per_frame();
    facing_[0] = solid_harmonics(listener_direction(context));
    facing_share_ = static_cast<float>(1 / (1 + facing_seconds * stride * sample_rate_));
    band_.tune(lowest_audible_hz / (stride * sample_rate_), passband_share * stride);
    oscillate(context.start, out.left);
    band_.below_highest(out.left);
    air_.render(context.start, sample_rate_, controls(), out.right);

    // It rings on for as long as it could be heard from 1 m, in case the listener comes closer.
    const float audible = soft_silence / std::max({loudness(context), context.gain, 1e-6F});
    const auto unheard = [&](float sample) { return std::abs(sample) < audible; };
    const bool quiet = pulse_count_ == 0 && !air_.flattening() && std::ranges::all_of(out.left, unheard) &&
                       std::ranges::all_of(out.right, unheard);
    quiet_frames_ = quiet ? quiet_frames_ + block_frames : 0;
    if (guard_.faded()) ++context.statistics.voices_reset;
    if (guard_.faded() || quiet_frames_ > silence_seconds * sample_rate_) reset();
    return Channels::mono_and_half_space;
}

void SoftVoice::reset() noexcept {
    springs_.clear();
    modes_.clear();
    air_.clear();
    guard_ = {};
    share_ = 1;
    drift_ = Vec3(0);
    radiation_.reset();
    upsampler_ = {};
    band_ = {};
    pulse_count_ = 0;
    quiet_frames_ = retune_steps_ = handover_steps_ = 0;
    ringing_ = false;
    retune(latest_);
}

}  // namespace tetrachord::sound
