// Peaks are picked from spectra of several lengths, since partials last from milliseconds to many seconds.
// Each peak's band is then brought down to 0 Hz and fitted with a few complex exponentials by Gauss-Newton,
// adding one for as long as it explains much more, which parts a beating pair. Plain least squares would
// weigh the loud start most, where a room is still answering the strike; we weigh the clean stretch after it.
#include "tools/springgen/match/partials.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <bit>
#include <complex>
#include <unsupported/Eigen/FFT>
#include <utility>

#include "formats/math.hpp"

namespace tetrachord::springgen {
namespace {

using Complex = std::complex<double>;

constexpr double shortest_spectrum_seconds = 0.01;
constexpr double peak_prominence =
    12;  // in power, over the median nearby: noise reaches it in one bin of 4,000
constexpr std::size_t most_peaks = 160;
constexpr std::size_t most_terms = 4;
constexpr int hops_per_window = 6;
constexpr double early_disturbance = 0.5;  // a room's, as a share of the amplitude
constexpr double slowest_room_rate = 6;    // 1/s, at which that dies: a T60 of over a second
constexpr double sideband_reach = 0.012;   // in frequency; a room scatters a strong partial this far
constexpr double sideband_db = 24;
constexpr double worst_misfit =
    0.25;  // of a band's weighted energy; speech and a room's own peaks leave more
constexpr double blurred_prominence = 25;  // which noise never reaches
constexpr double least_coherence = 0.5;
constexpr double least_clarity_db = 17;
constexpr double least_fall = 0.1;  // in nepers over the ring; hum falls less

double median_of(std::vector<double> values, double share = 0.5) {
    const auto middle = values.begin() + static_cast<std::ptrdiff_t>(share * values.size());
    std::ranges::nth_element(values, middle);
    return *middle;
}

double median_near(const std::vector<double>& values, std::size_t at, std::size_t reach) {
    const auto first = static_cast<std::ptrdiff_t>(at - std::min(at, reach));
    return median_of({values.begin() + first,
                      values.begin() + static_cast<std::ptrdiff_t>(std::min(at + reach, values.size()))});
}

/// The window rises over the first `rise` of its length and falls over the rest. Scaled so that white noise
/// gives its variance.
std::vector<double> power_spectrum(Eigen::FFT<double>& fft, std::span<const float> samples, double rise) {
    std::vector<double> padded(std::bit_ceil(samples.size()));
    double weight = 0;
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double share = (i + 0.5) / samples.size();
        const double window =
            square(std::sin(pi / 2 * (share < rise ? share / rise : (1 - share) / (1 - rise))));
        padded[i] = window * samples[i];
        weight += square(window);
    }
    std::vector<Complex> bins;
    fft.fwd(bins, padded);
    std::vector<double> power(padded.size() / 2);
    for (std::size_t i = 0; i < power.size(); ++i) power[i] = norm(bins[i]) / weight;
    return power;
}

struct Peak {
    double hz;
    double power;
    std::size_t length;  // of the spectrum that shows it
    double prominence;
};

/// Strongest first. A partial is strongest in the spectrum that is about as long as it lasts.
std::vector<Peak> pick_peaks(std::span<const float> ring, double rate) {
    Eigen::FFT<double> fft;
    std::vector<Peak> peaks;
    for (std::size_t length = ring.size(); length >= std::max(64.0, shortest_spectrum_seconds * rate);
         length = std::bit_ceil(length) / 2) {
        const std::vector<double> power = power_spectrum(fft, ring.first(length), 0.15);
        for (std::size_t bin = 4; bin + 4 < power.size(); ++bin) {
            const double hz = rate * bin / (2.0 * power.size());
            if (power[bin] < *std::max_element(&power[bin - 3], &power[bin + 4]) || hz < 20 || hz > 20000)
                continue;
            const double prominence = power[bin] / median_near(power, bin, 40);
            if (prominence > peak_prominence) peaks.push_back({hz, power[bin], length, prominence});
        }
    }
    std::ranges::stable_sort(peaks, std::greater(), &Peak::power);
    return peaks;
}

/// One band, brought down to 0 Hz. A filter leaves an exponential one, so the terms keep their poles.
struct Band {
    Band(std::span<const float> ring, double rate, const Peak& peak, double noise_variance) {
        const std::size_t hop = std::max<std::size_t>(peak.length / (4 * hops_per_window), 2);
        std::vector<Complex> taps(hop * hops_per_window);
        const double turn = -2 * pi * peak.hz / rate;
        for (std::size_t i = 0; i < taps.size(); ++i) {
            const double window =
                square(square(std::sin(pi * (i + 0.5) / taps.size()))) * 16 / (3.0 * taps.size());
            taps[i] = std::polar(window, turn * i);
            noise += noise_variance * square(window);
        }
        const std::size_t end = std::min(ring.size(), 4 * peak.length);
        values.resize(static_cast<Eigen::Index>((end - taps.size()) / hop + 1));
        for (Eigen::Index n = 0; n < values.size(); ++n) {
            Complex sum = 0;
            for (std::size_t i = 0; i < taps.size(); ++i)
                sum += taps[i] * static_cast<double>(ring[n * hop + i]);
            values[n] = sum * std::polar(1.0, turn * n * hop);
        }
        step_seconds = hop / rate;
    }

    Eigen::VectorXcd values;
    double step_seconds;
    double noise = 0;  // each value's variance
};

/// amplitude exp(pole n), for the band's value number n.
struct Term {
    Complex amplitude;
    Complex pole;
};

class BandFit {
public:
    explicit BandFit(const Band& band) : band_(band), weights_(band.values.size()) {
        const Eigen::ArrayXd levels = band.values.array().abs();
        const double top = top_ = levels.maxCoeff();
        const double floor = std::max(std::sqrt(band.noise), 1e-3 * top);
        Eigen::Index last = levels.size() - 1;
        while (last > 1 && levels[last] < std::max(3 * floor, 0.03 * top)) --last;
        const Eigen::Index late = last * 7 / 8;
        decay_ = std::log(top / levels.tail(levels.size() - late).maxCoeff()) / static_cast<double>(late + 1);
        const double settling = std::max(1.5 * decay_, slowest_room_rate * band.step_seconds);
        for (Eigen::Index n = 0; n < levels.size(); ++n)
            weights_[n] = 1 / std::hypot(floor, early_disturbance * top * std::exp(-settling * n));
        energy_ = residual({}).squaredNorm();
        // What noise alone would leave is no fault of the fit.
        expected_ = band.noise * weights_.squaredNorm();
    }

    /// None if the band is not a few exponentials.
    [[nodiscard]] std::vector<Term> terms() const {
        std::vector<Term> best;
        double misfit = energy_;
        std::vector<Term> more;
        while (more.size() < most_terms && std::cmp_less(6 * more.size() + 6, weights_.size())) {
            more.push_back(strongest_in(residual(more)));
            const double left = refine(more);
            // Large terms that all but cancel can draw any smooth envelope.
            if (std::ranges::any_of(more, [&](const Term& term) { return abs(term.amplitude) > 2.5 * top_; }))
                continue;
            if (!best.empty() && left > misfit / std::pow(4.0, more.size() - best.size())) continue;
            best = more;
            misfit = left;
            if (misfit < 2 * expected_ + 1e-4 * energy_) break;
        }
        return misfit - expected_ < worst_misfit * (energy_ - expected_) ? best : std::vector<Term>();
    }

private:
    [[nodiscard]] Eigen::VectorXcd column(Complex pole) const {
        Eigen::VectorXcd powers(weights_.size());
        const Complex step = exp(pole);
        Complex power = 1;
        for (Eigen::Index n = 0; n < powers.size(); ++n, power *= step) powers[n] = weights_[n] * power;
        return powers;
    }

    [[nodiscard]] Eigen::VectorXcd residual(const std::vector<Term>& terms) const {
        Eigen::VectorXcd left = band_.values.cwiseProduct(weights_);
        for (const Term& term : terms) left -= term.amplitude * column(term.pole);
        return left;
    }

    [[nodiscard]] Term strongest_in(const Eigen::VectorXcd& left) const {
        const Eigen::Index steps = 2 * left.size();
        Term best{0, -decay_};
        for (Eigen::Index i = -steps; i < steps; ++i) {
            const Complex pole(-decay_, pi * i / steps);
            const Eigen::VectorXcd shape = column(pole);
            const Complex amplitude = shape.dot(left) / shape.squaredNorm();
            if (abs(amplitude) > abs(best.amplitude)) best = {amplitude, pole};
        }
        return best;
    }

    /// Levenberg-Marquardt. The model is analytic in its parameters, so they stay complex. Returns the
    /// misfit.
    double refine(std::vector<Term>& terms) const {
        const Eigen::Index count = std::ssize(terms);
        const Eigen::VectorXd times = Eigen::VectorXd::LinSpaced(weights_.size(), 0, weights_.size() - 1.0);
        Eigen::VectorXcd left = residual(terms);
        double caution = 1e-3;
        for (int step = 0; step < 30; ++step) {
            Eigen::MatrixXcd slopes(weights_.size(), 2 * count);
            for (Eigen::Index k = 0; k < count; ++k) {
                slopes.col(k) = column(terms[k].pole);
                slopes.col(count + k) = terms[k].amplitude * slopes.col(k).cwiseProduct(times);
            }
            Eigen::MatrixXcd normal = slopes.adjoint().lazyProduct(slopes);
            normal.diagonal() *= 1 + caution;
            const Eigen::VectorXcd change = normal.ldlt().solve(slopes.adjoint().lazyProduct(left).eval());
            std::vector<Term> tried = terms;
            for (Eigen::Index k = 0; k < count; ++k)
                tried[k] = {terms[k].amplitude + change[k], terms[k].pole + change[count + k]};
            const Eigen::VectorXcd after = residual(tried);
            const bool better = after.squaredNorm() < left.squaredNorm();
            caution *= better ? 0.2 : 8;
            if (better) std::tie(terms, left) = std::pair(tried, after);
        }
        return left.squaredNorm();
    }

    const Band& band_;
    Eigen::VectorXd weights_;
    double top_;
    double decay_;  // a first guess, in each step
    double energy_;
    double expected_;
};

/// Those of a band's terms that are the object's. A twin decays much as its fellow does; a term that is much
/// quicker or weaker than the band's best is the room's answer to that one.
std::vector<RecordedPartial> partials_in(const Band& band, double centre_hz, double ring_seconds) {
    std::vector<RecordedPartial> found;
    for (const Term& term : BandFit(band).terms()) {
        const double fall = -term.pole.real();
        const double turn = std::remainder(term.pole.imag(), 2 * pi);
        // Further out, the filter has taken over 6 dB.
        if (!(fall / band.step_seconds * ring_seconds > least_fall) ||
            std::abs(turn) > 2 * pi * 1.3 / hops_per_window)
            continue;
        const double steps = -std::expm1(-2 * fall * band.values.size()) / (2 * fall);
        found.push_back({centre_hz + turn / (2 * pi * band.step_seconds), fall / band.step_seconds,
                         abs(term.amplitude) * std::exp(fall * hops_per_window / 2),
                         10 * std::log10(norm(term.amplitude) * steps / (2 * band.noise))});
    }
    const std::vector<RecordedPartial> all = found;
    std::erase_if(found, [&](const RecordedPartial& each) {
        return !(each.clarity_db > least_clarity_db) || each.decay_rate > each.hz / 2 ||
               std::ranges::any_of(all, [&](const RecordedPartial& other) {
                   return other.clarity_db > each.clarity_db + 30 ||
                          (other.clarity_db > each.clarity_db - 10 && each.decay_rate > 2 * other.decay_rate);
               });
    });
    return found;
}

/// A partial that dies no later than the room's echo is heard as a narrow band of noise, which no few
/// exponentials describe. Its pitch is then the band's mean turn, and its decay that of the mean time of its
/// energy.
std::vector<RecordedPartial> blurred_partial_in(const Band& band, double centre_hz) {
    const Eigen::VectorXcd& values = band.values;
    const Eigen::Index count = values.size();
    if (count < 3 * hops_per_window) return {};
    const Eigen::ArrayXd powers = values.array().abs2() - band.noise;
    const double energy = powers.sum();
    const double mean_step = (powers * Eigen::ArrayXd::LinSpaced(count, 0.5, count - 0.5)).sum() / energy;
    // Values that lie a window apart share no noise.
    const auto early = values.head(count - hops_per_window);
    const auto late = values.tail(count - hops_per_window);
    const Complex lagged = early.dot(late);
    const bool narrow = abs(lagged) > least_coherence * early.norm() * late.norm();
    if (!(energy > 0 && mean_step > 0 && mean_step < 0.2 * count && narrow)) return {};
    const double fall = 1 / (2 * mean_step);
    return {{centre_hz + arg(lagged) / (2 * pi * hops_per_window * band.step_seconds),
             fall / band.step_seconds, std::sqrt(2 * fall * energy) * std::exp(fall * hops_per_window / 2),
             10 * std::log10(energy / (2 * band.noise)), true}};
}

/// A room's loud answer makes a weak partial look short. So the band is narrowed while the partial outlasts
/// it.
std::vector<RecordedPartial> partials_at(std::span<const float> ring, double rate, Peak peak, double noise) {
    std::vector<RecordedPartial> found;
    for (; peak.length <= ring.size(); peak.length *= 2) {
        const Band band(ring, rate, peak, noise);
        std::vector<RecordedPartial> closer = partials_in(band, peak.hz, ring.size() / rate);
        if (closer.empty()) {
            // Whatever a shorter band showed was only a stretch of the room's echo.
            for (RecordedPartial& each : found) each.blurred = true;
            if (peak.prominence > blurred_prominence) closer = blurred_partial_in(band, peak.hz);
            return !closer.empty() && closer[0].clarity_db > least_clarity_db ? closer : found;
        }
        if (closer.size() < found.size()) break;
        found = std::move(closer);
        if (std::ranges::min(found, {}, &RecordedPartial::decay_rate).decay_rate * peak.length / rate > 1.5)
            break;
    }
    return found;
}

}  // namespace

/// The quieter frames hold noise alone, except at long partials, which the median over frequency then drops.
PartialFinder::PartialFinder(std::span<const float> recording, double sample_rate) : rate_(sample_rate) {
    constexpr std::size_t most_frames = 200;
    constexpr double quiet_share = 0.25;
    const std::size_t length =
        std::bit_floor(std::min(recording.size(), static_cast<std::size_t>(0.1 * rate_)));
    Eigen::FFT<double> fft;
    std::vector<std::vector<double>> by_bin(length / 2);
    for (std::size_t at = 0; at + length <= recording.size();
         at += std::max(length / 2, recording.size() / most_frames)) {
        const std::span<const float> frame = recording.subspan(at, length);
        if (std::cmp_greater(std::ranges::count(frame, 0.0F), length / 2) && !by_bin[0].empty())
            continue;  // edited in
        const std::vector<double> power = power_spectrum(fft, frame, 0.5);
        for (std::size_t bin = 0; bin < power.size(); ++bin) by_bin[bin].push_back(power[bin]);
    }
    std::vector<double> quiet;
    quiet.reserve(by_bin.size());
    for (const std::vector<double>& powers : by_bin)
        quiet.push_back(median_of(powers, quiet_share) / -std::log(1 - quiet_share));
    for (std::size_t bin = 0; bin < quiet.size(); ++bin)
        noise_.push_back(median_near(quiet, bin, 16) + 1e-20);
}

std::vector<RecordedPartial> PartialFinder::find(std::span<const float> ring) const {
    std::vector<RecordedPartial> partials;
    std::vector<Peak> tried;
    for (const Peak& peak : pick_peaks(ring, rate_)) {
        const auto near = [&](const Peak& other) {
            return std::abs(other.hz - peak.hz) < 2 * rate_ / std::min(other.length, peak.length);
        };
        if (tried.size() == most_peaks || std::ranges::any_of(tried, near)) continue;
        tried.push_back(peak);
        const std::vector<RecordedPartial> known = partials;
        for (const RecordedPartial& found : partials_at(
                 ring, rate_, peak, noise_[static_cast<std::size_t>(2 * peak.hz / rate_ * noise_.size())])) {
            const auto same = [&](const RecordedPartial& other) {
                return std::abs(other.hz - found.hz) <
                       std::max(other.decay_rate, found.decay_rate) / pi + 0.5 * rate_ / ring.size();
            };
            if (std::ranges::none_of(known, same)) partials.push_back(found);
        }
    }
    std::erase_if(partials, [all = partials](const RecordedPartial& each) {
        return std::ranges::any_of(all, [&](const RecordedPartial& other) {
            return std::abs(each.hz / other.hz - 1) < sideband_reach &&
                   other.clarity_db > each.clarity_db + sideband_db;
        });
    });
    std::ranges::sort(partials, {}, &RecordedPartial::hz);
    return partials;
}

}  // namespace tetrachord::springgen
