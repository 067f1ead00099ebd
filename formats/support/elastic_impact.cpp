// The oscillators follow the implicit midpoint rule, and the spring its discrete gradient, so energy is kept
// exactly at any step. The step doubles as the contact goes on, which can be for a million of Hertz's times.
#include "formats/support/elastic_impact.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace tetrachord {
namespace {

// The units are the reduced mass, the speed of approach and Hertz's time of contact.
constexpr double hertz_depth = 1 / 2.9433;  // the greatest, between bodies that do not flex
constexpr double mean_of_pulse = 0.5564;    // of sin^1.5
constexpr int steps_before_doubling = 24;
constexpr int most_doublings = 16;
constexpr std::size_t most_oscillators = 2 * std::tuple_size_v<decltype(PointMobility::bands)>;

struct Oscillator {
    double inverse_mass;
    double omega_squared;
    int side;
    double stiffness;
    double give = 0;
    double rate = 0;

    // Its mean rate over a step, for each unit of its rate, its give and the force.
    double by_rate = 0;
    double by_give = 0;
    double by_force = 0;
    double coasting = 0;  // that mean in this step, were there no force

    [[nodiscard]] double strain_energy() const noexcept { return stiffness * square(give) / 2; }
    [[nodiscard]] double energy() const noexcept {
        return strain_energy() + square(rate) / (2 * inverse_mass);
    }
};

class HertzSpring {
public:
    [[nodiscard]] double energy() const noexcept { return energy_at(depth_); }
    [[nodiscard]] bool touches() const noexcept { return depth_ > 0; }

    /// Returns the mean force of a step that would end at the depth `free`, less `yield` for each unit of it.
    double advance(double free, double yield) noexcept {
        const double before = energy();
        double depth = free - yield * force_;
        // The mean force is convex in the depth, so Newton's method comes down on the root from any start.
        for (int iteration = 0; iteration < 30; ++iteration) {
            const double root = std::sqrt(std::max(depth, 0.0));
            const double change = depth - depth_;
            const double last = stiffness_ * root * depth;
            const bool close = std::abs(change) <= 1e-6 * std::abs(depth);
            const double per_change = close ? 0 : 1 / change;
            force_ = close ? last : (0.4 * last * depth - before) * per_change;
            const double slope = close ? 0.75 * stiffness_ * root : (last - force_) * per_change;
            const double excess = depth + yield * force_ - free;
            if (std::abs(excess) <= 1e-6 * yield * force_ + 1e-15 * std::abs(free)) break;
            depth -= excess / (1 + yield * slope);
        }
        depth_ = depth;
        return force_;
    }

private:
    [[nodiscard]] double energy_at(double depth) const noexcept {
        return depth > 0 ? 0.4 * stiffness_ * square(depth) * std::sqrt(depth) : 0;
    }

    double stiffness_ = 1.25 / std::pow(hertz_depth, 2.5);
    double depth_ = 0;
    double force_ = 0;  // of the last step
};

/// The first maximum of a force that is given step by step, from the parabola through the steps around it.
struct FirstPeak {
    double time = 0;  // 0 until it is past
    double force = 0;
    std::array<glm::dvec2, 2> earlier{glm::dvec2(-1, 0), glm::dvec2(0)};

    void add(double at, double value) noexcept {
        const auto [first, second] = earlier;
        earlier = {second, {at, value}};
        if (time > 0 || value >= second.y) return;
        const double rise = (second.y - first.y) / (second.x - first.x);
        const double bend = ((value - second.y) / (at - second.x) - rise) / (at - first.x);
        time = (first.x + second.x) / 2 - rise / (2 * bend);
        force = second.y - bend * square(second.x - time);
    }
};

/// The spectrum of a contact's force at some frequencies, over its impulse. A sharp pulse and a slow one are
/// fitted to it in decibels: a fit of amplitudes would drop a faint top octave at the least excuse.
class ForceSpectrum {
public:
    struct Fit {
        float share;  // the sharp pulse's
        float error;
    };

    explicit ForceSpectrum(double slow_time) noexcept : slow_time_(slow_time) {}

    void add(double omega_squared, double amplitude) noexcept {
        lines_[count_++] = {static_cast<float>(omega_squared), static_cast<float>(amplitude),
                            main_lobe(omega_squared, slow_time_)};
        floor_ = std::max(floor_, side_lobes * static_cast<float>(amplitude));
    }

    /// Gauss and Newton's method, on the logarithm of a share that starts at `most`.
    [[nodiscard]] Fit fit(double sharp_time, double most) const noexcept {
        constexpr int steps = 2;
        std::array<float, most_oscillators> gains;
        for (std::size_t i = 0; i < count_; ++i)
            gains[i] = main_lobe(lines_[i].omega_squared, sharp_time) - lines_[i].slow;
        Fit found{static_cast<float>(most), 0};
        for (int step = 0;; ++step) {
            float along = 0;
            float norm = 0;
            found.error = 0;
            for (std::size_t i = 0; i < count_; ++i) {
                const float per_amplitude = 1 / (lines_[i].slow + found.share * gains[i] + floor_);
                const float shortfall = std::log((lines_[i].amplitude + floor_) * per_amplitude);
                const float slope = found.share * gains[i] * per_amplitude;
                along += slope * shortfall;
                norm += square(slope);
                found.error += square(shortfall);
            }
            if (step == steps || along >= 0 || !std::isnormal(norm)) return found;
            found.share *= std::exp(along / norm);
        }
    }

private:
    static constexpr float side_lobes = 0.03F;  // the first one's height, beside the main lobe's

    struct Line {
        float omega_squared;
        float amplitude;
        float slow;  // the slow pulse's
    };

    /// Of sin^1.5.
    static float main_lobe(double omega_squared, double lasting) noexcept {
        return std::exp(static_cast<float>(std::max(-0.021 * omega_squared * square(lasting), -20.0)));
    }

    double slow_time_;
    std::array<Line, most_oscillators> lines_;
    std::size_t count_ = 0;
    float floor_ = 1e-6F;  // the amplitude under which a main lobe says nothing
};

class ImpactMotion {
public:
    explicit ImpactMotion(std::span<Oscillator> oscillators) noexcept : oscillators_(oscillators) {}

    void set_step(double step) noexcept {
        step_ = step;
        double inverse_mass = 1;
        for (Oscillator& each : oscillators_) {
            each.by_rate = 1 / (1 + each.omega_squared * square(step / 2));
            each.by_give = -each.by_rate * each.omega_squared * step / 2;
            each.by_force = each.by_rate * each.inverse_mass * step / 2;
            inverse_mass += each.by_rate * each.inverse_mass;
        }
        yield_ = inverse_mass * square(step) / 2;
    }

    /// Returns whether the bodies have parted for good.
    bool advance() noexcept {
        double free = approach_ + speed_ * step_;
        for (Oscillator& each : oscillators_) {
            each.coasting = each.by_rate * each.rate + each.by_give * each.give;
            free -= each.give + each.coasting * step_;
        }
        const double force = spring_.advance(free, yield_);
        approach_ += (speed_ - force * step_ / 2) * step_;
        speed_ -= force * step_;
        for (Oscillator& each : oscillators_) {
            const double mean = each.coasting + each.by_force * force;
            each.give += mean * step_;
            each.rate = 2 * mean - each.rate;
        }
        peak_.add(time_ + step_ / 2, force);
        time_ += step_;
        if (force > greatest_force_) share_strain(force);
        // A plate that carries the energy away never lets go, and the force only fades. A floppy body's
        // is faint too, beside its first tick, but lasts long enough to matter.
        const bool faded = force < 1e-3 * greatest_force_ && force * time_ < 0.02;
        return speed_ < 0.02 && faded && (speed_ < 0 || spring_.touches());
    }

    [[nodiscard]] ElasticImpact result(double unit_seconds) const noexcept {
        const double sharp_time = peak_.time > 0 ? std::min(2 * peak_.time, time_) : time_;
        const double sharp_share = mean_of_pulse * peak_.force * sharp_time / (1 - speed_);
        ElasticImpact impact{.restitution = std::clamp(-speed_, 0.0, 1.0),
                             .seconds = time_ * unit_seconds,
                             .sharp_seconds = sharp_time * unit_seconds,
                             // Half a sine, which a linear spring gives, comes out at 0.87.
                             .sharp_share = peak_.time > 0 && sharp_share < 0.85 ? sharp_share : 1,
                             .flexing = flexing_};
        for (const Oscillator& each : oscillators_) impact.ringing[each.side] += 2 * each.energy();
        if (impact.sharp_share < 1) fit_sharp_pulse(unit_seconds, impact);
        return impact;
    }

private:
    /// A clatter has later peaks as sharp as the first, and a shell's first is a mere tick. So the sharp
    /// pulse takes the length, in half octaves from the first peak's, and the share that leave the audible
    /// bands ringing most nearly as they are. It is never stronger than the force was.
    void fit_sharp_pulse(double unit_seconds, ElasticImpact& impact) const noexcept {
        const double highest = square(2 * pi * highest_audible_hz * unit_seconds);
        ForceSpectrum spectrum(time_);
        for (const Oscillator& each : oscillators_) {
            if (each.omega_squared > highest) continue;
            spectrum.add(each.omega_squared, std::sqrt(2 * each.energy() / each.inverse_mass) / (1 - speed_));
        }
        const double first = impact.sharp_seconds / unit_seconds;
        double least = spectrum.fit(time_, 0).error;
        for (double time = std::ldexp(first, -std::max(std::ilogb(8 * first), 0)); time < 0.8 * time_;
             time *= std::numbers::sqrt2) {
            const double most = std::min(mean_of_pulse * greatest_force_ * time / (1 - speed_), 1.0);
            if (const auto [share, error] = spectrum.fit(time, most); share > 0 && error < least) {
                least = error;
                impact.sharp_seconds = time * unit_seconds;
                impact.sharp_share = share;
            }
        }
    }

    void share_strain(double force) noexcept {
        greatest_force_ = force;
        double first = 0;
        double second = 0;
        for (const Oscillator& each : oscillators_) (each.side == 0 ? first : second) += each.strain_energy();
        flexing_ = {first, second};
        const double all = flexing_[0] + flexing_[1] + spring_.energy();
        for (double& share : flexing_) share /= all;
    }

    std::span<Oscillator> oscillators_;
    HertzSpring spring_;
    FirstPeak peak_;
    double step_ = 0;
    double yield_ = 0;  // of the depth in one step, for each unit of force
    double time_ = 0;
    double approach_ = 0;
    double speed_ = 1;
    double greatest_force_ = 0;
    std::array<double, 2> flexing_{};
};

}  // namespace

ElasticImpact follow_impact(const HertzPair& hertz, const PointMobility& a, const PointMobility& b,
                            double mass, double speed) noexcept {
    constexpr double negligible = 1e-5;  // a compliance; Hertz's own is about 0.1
    const double seconds = hertz.contact_seconds(mass, speed);
    std::array<Oscillator, most_oscillators> oscillators;
    std::size_t count = 0;
    for (const int side : {0, 1}) {
        for (const auto& [inverse_mass, compliance] : (side == 0 ? a : b).bands) {
            if (std::min(inverse_mass, compliance / square(seconds)) * mass > negligible)
                oscillators[count++] = {inverse_mass * mass, inverse_mass / compliance * square(seconds),
                                        side, square(seconds) / (compliance * mass)};
        }
    }
    if (count == 0 || !std::isnormal(seconds)) return {.seconds = seconds, .sharp_seconds = seconds};

    ImpactMotion collision({oscillators.data(), count});
    double step = 1.0 / steps_before_doubling;
    for (int doubling = 0; doubling <= most_doublings; ++doubling, step *= 2) {
        collision.set_step(step);
        for (int i = 0; i < (doubling == 0 ? 2 : 1) * steps_before_doubling; ++i) {
            if (collision.advance()) return collision.result(seconds);
        }
    }
    return collision.result(seconds);
}

}  // namespace tetrachord
