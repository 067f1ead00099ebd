#include "runtime/sound/modal/impact_filter.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/base/random.hpp"

namespace tetrachord::sound {
namespace {

constexpr std::size_t bucket_size = 8;
constexpr float load_memory_seconds = 0.3F;
constexpr float load_memory_ticks = 30;
constexpr float load_margin = 2.5F;  // a solver may pay one tick's load with the next's
constexpr float jitter_acceleration =
    22;  // m/s^2: a body may fall for two ticks before its contact is found again
constexpr float least_impact_speed = 0.04F;  // m/s

}  // namespace

ImpactFilter::ImpactFilter(std::size_t pairs) : histories_((pairs / 2 + 1) * bucket_size) {}

void ImpactFilter::begin_tick(double seconds) noexcept {
    now_ += seconds;
    tick_ = static_cast<float>(seconds);
}

/// The pair's own place, or else the one that it would take.
std::size_t ImpactFilter::place_of(std::uint64_t pair) const noexcept {
    const History* bucket =
        &histories_[Random(pair).next() % (histories_.size() / bucket_size) * bucket_size];
    const History* end = bucket + bucket_size;
    const History* own = std::ranges::find(bucket, end, pair, &History::pair);
    return (own != end ? own : std::ranges::min_element(bucket, end, {}, &History::time)) - histories_.data();
}

ImpactFilter::History ImpactFilter::brought_forward(const History& history) const noexcept {
    if (history.time == now_) return history;
    const auto gap = static_cast<float>(now_ - history.time);
    const float memory = std::max(load_memory_seconds, load_memory_ticks * tick_);
    const float carried = history.sounded > 0 ? 0 : history.impulse / tick_;
    return {.pair = history.pair,
            .time = now_,
            .load = std::max(history.load, carried) * std::exp(-gap / memory),
            .echo = history.sounded > 0 && gap < 1.5F * tick_ ? history.impulse : 0};
}

ImpactFilter::Verdict ImpactFilter::judge(std::uint64_t pair, Report report) const noexcept {
    Verdict verdict{.history = {.pair = pair}, .place = place_of(pair)};
    History& history = verdict.history;
    if (histories_[verdict.place].pair == pair) history = histories_[verdict.place];

    const float impulse_per_speed = (1 + report.restitution) * report.mass;
    const bool speed_known = report.speed > 0;
    if (report.impulse == 0) report.impulse = impulse_per_speed * report.speed;
    if (tick_ > 0) {
        history = brought_forward(history);
        history.impulse += report.impulse;
        const float jitter =
            gentlest_ > 0 ? gentlest_ : std::max(least_impact_speed, jitter_acceleration * tick_);
        const float carried = history.load * tick_;
        const float fresh = history.impulse - history.sounded;
        const float expected = speed_known ? 0 : load_margin * std::max(carried, history.echo);
        if (speed_known ? report.speed <= jitter : fresh - expected <= jitter * report.mass) return verdict;
        report.impulse = std::max(fresh - carried, report.impulse / 2);
        report.repeat = history.sounded > 0;
        history.sounded += report.impulse;
    }
    if (!speed_known) report.speed = report.impulse / impulse_per_speed;
    if (report.impulse > 0) verdict.impact = report;
    return verdict;
}

}  // namespace tetrachord::sound
