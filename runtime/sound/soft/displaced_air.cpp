#include "runtime/sound/soft/displaced_air.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

#include "runtime/sound/mix/voice.hpp"

namespace tetrachord::sound {
namespace {

constexpr double sea_level_pa = 101325;
constexpr double least_restitution = 0.02;
constexpr double highest_turn = 0.9 * pi;  // of a cavity mode in one frame

}  // namespace

// A body that is squashed flat can lose no more than its half.
double DisplacedAir::Flattening::volume(double depth) const noexcept {
    const double radius = patch.radius;
    const double cap = depth * radius / std::sqrt(square(radius) + square(depth));
    return patch.flattening * (pi / 6) * square(cap) * (3 * radius - cap);
}

bool DisplacedAir::strike(const NodeForce& force, Frame when) noexcept {
    if (force.grain > 0 || !(force.patch.radius > 0 && force.patch.speed > 0 && force.duration > 0))
        return true;
    const bool room = patch_count_ < patches_.size();
    const auto strength = [](const Flattening& each) {
        return each.frames > 0 ? std::numeric_limits<float>::max() : each.patch.speed;
    };
    Flattening& taken = room ? patches_[patch_count_++] : *std::ranges::min_element(patches_, {}, strength);
    if (!room && strength(taken) >= force.patch.speed) return false;
    taken = {force.patch, when, force.duration, 0,
             -std::log(std::max<double>(force.patch.restitution, least_restitution))};
    const float with_release = std::hypot(1.0F, square(force.patch.restitution));
    for (std::size_t mode = 0; mode < model_.cavity_modes.size(); ++mode) {
        for (std::size_t i = 0; i < force.nodes.size(); ++i)
            taken.shapes[mode] +=
                with_release * force.shares[i] * model_.cavity_modes[mode].shapes[force.nodes[i]];
    }
    return room;
}

/// The wall yields to the pressure at each place by its own impedance, in series with the open air's. What
/// that takes damps the mode, and the air's share of it is spread evenly over the half space. The modes
/// start in step at the patch, but not where they are heard: on the far side, their signs alternate.
void DisplacedAir::tune(const Controls& controls) noexcept {
    constexpr double air_impedance = air_density * sound_speed;
    const SoftNetwork& network = model_.network;
    const double size = std::cbrt(double{latest_.swelling});
    const double bulk_modulus =
        air_impedance * sound_speed * std::max(0.0, 1 + latest_.pressure / sea_level_pa);
    const double wall_density = network.cavity.wall_density / square(size);
    for (std::size_t i = 0; i < model_.cavity_modes.size(); ++i) {
        const CavityMode& mode = model_.cavity_modes[i];
        const double omega = mode.omega / size;
        const double loss = network.loss + network.alpha / omega + network.beta * omega;
        const double elastic = wall_density * square(network.cavity.breathing_omega) / omega;
        const std::complex<double> admittance =
            1.0 / std::complex(air_impedance + loss * elastic, wall_density * omega - elastic);
        const double integral = mode.wall_integral / size;
        const double rate = mode.boundary_rate + bulk_modulus * integral * admittance.real() / 2;
        const double turn = omega * controls.pitch / sample_rate_;
        const double kept =
            turn < highest_turn ? std::exp(-rate / (controls.decay * sample_rate_)) * (1 - 1.2e-7) : 0;
        cosines_[i] = static_cast<float>(kept * std::cos(turn));
        sines_[i] = static_cast<float>(kept * std::sin(turn));
        const double sign = i % 2 == 0 ? -1 : 1;
        gains_[i] = kept > 0
                        ? static_cast<float>(sign / (2 * std::sin(turn / 2)) * air_impedance *
                                             std::abs(admittance) * std::sqrt(integral / (2 * pi)) *
                                             bulk_modulus / (std::sqrt(latest_.swelling) * full_scale_pa))
                        : 0;
    }
    tuned_for_ = controls;
}

/// Advances phasors through a block in which the cavity loses the `flows`, in m^3 a frame. What is heard is
/// their change in each frame, since a mode that is squeezed slowly does not radiate.
void DisplacedAir::ring(std::span<const float> flows, const Modes& shapes, Modes& real, Modes& imaginary,
                        std::span<float> out) const noexcept {
    Modes x = real;
    Modes y = imaginary;
    const auto pressure = [&] {
        std::array<float, 4> sums{};
        for (std::size_t i = 0; i < max_cavity_modes; i += sums.size()) {
            for (std::size_t k = 0; k < sums.size(); ++k) sums[k] += gains_[i + k] * x[i + k];
        }
        return sums[0] + sums[1] + sums[2] + sums[3];
    };
    float before = pressure();
    for (std::size_t frame = 0; frame < out.size(); ++frame) {
        const float flow = flows.empty() ? 0 : flows[frame];
        for (std::size_t i = 0; i < max_cavity_modes; ++i) {
            const float half = shapes[i] * flow / 2;  // the trapezoidal rule
            const float was = x[i] + half;
            x[i] = cosines_[i] * was - sines_[i] * y[i] + half;
            y[i] = sines_[i] * was + cosines_[i] * y[i];
        }
        const float now = pressure();
        out[frame] += now - std::exchange(before, now);
    }
    real = x;
    imaginary = y;
}

/// The second difference of the volume is its second derivative under a triangle two frames wide.
void DisplacedAir::add_patch(Flattening& each, Frame start, const Controls& controls,
                             std::span<float> out) noexcept {
    if (each.frames == 0) {
        each.seconds *= std::exp2(-controls.brightness / 12);
        each.frames = each.seconds * sample_rate_ / controls.pitch;
        if (each.patch.pressure != latest_.pressure || each.patch.swelling != latest_.swelling) {
            latest_ = each.patch;
            tune(controls);
        }
    }
    // The frames from `first` to `last` lie within the impact. They count from two before the block.
    const auto since = static_cast<double>(start - 2 - each.start);
    std::array<double, block_frames + 2> volumes{};
    const auto frame_at = [&](double place) {
        return static_cast<int>(std::clamp<double>(std::ceil(place), 0, volumes.size()));
    };
    const int first = frame_at(-since);
    const int last = frame_at(each.frames - since);
    const std::complex<double> exponent = std::complex(-each.decay, pi) / each.frames;
    const std::complex<double> turn = std::exp(exponent);
    std::complex<double> depth = each.patch.speed * each.seconds / pi * std::exp(exponent * (since + first));
    for (int i = first; i < last; ++i, depth *= turn) volumes[i] = depth.imag();
    for (int i = first; i < last; ++i) volumes[i] = each.volume(volumes[i]);

    const double gain = air_density / (2 * pi * full_scale_pa) * square(each.frames / each.seconds);
    for (int frame = 0; frame < block_frames; ++frame)
        out[frame] +=
            static_cast<float>(gain * (volumes[frame + 2] - 2 * volumes[frame + 1] + volumes[frame]));
    if (model_.cavity_modes.empty()) return;

    // The flattened cavity is out of tune, so the release has no set phase against the ring. It is faded out,
    // and its power is added to the first touch's.
    for (int i = first; i < last; ++i) volumes[i] *= 1 - square(square(square((since + i) / each.frames)));
    std::array<float, block_frames> flows;
    for (int frame = 0; frame < block_frames; ++frame)
        flows[frame] = static_cast<float>(volumes[frame + 2] - volumes[frame + 1]);
    Modes real{};
    Modes imaginary{};
    ring(flows, each.shapes, real, imaginary, out);
    for (std::size_t i = 0; i < max_cavity_modes; ++i) {
        real_[i] += real[i];
        imaginary_[i] += imaginary[i];
    }
}

void DisplacedAir::render(Frame start, double sample_rate, const Controls& controls,
                          std::span<float> out) noexcept {
    std::ranges::fill(out, 0.0F);
    if (std::exchange(sample_rate_, sample_rate) != sample_rate || tuned_for_ != controls) tune(controls);
    if (!model_.cavity_modes.empty()) ring({}, {}, real_, imaginary_, out);
    for (std::size_t i = 0; i < patch_count_;) {
        Flattening& each = patches_[i];
        if (each.frames == 0) each.start = std::max(each.start, start);  // one that came late is heard whole
        if (each.start < start + block_frames) add_patch(each, start, controls, out);
        if (each.frames > 0 && static_cast<double>(start + block_frames - each.start) > each.frames + 2) {
            each = patches_[--patch_count_];
        } else {
            ++i;
        }
    }
}

void DisplacedAir::clear() noexcept {
    patch_count_ = 0;
    real_ = imaginary_ = {};
}

}  // namespace tetrachord::sound
