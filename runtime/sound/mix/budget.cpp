#include "runtime/sound/mix/budget.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "runtime/sound/modal/modal_voice.hpp"
#include "runtime/sound/sources/bubble_voice.hpp"

namespace tetrachord::sound {
namespace {

constexpr float died_away_level = 1e-6F;  // -120 dBFS, so that thousands together stay below -90
constexpr int review_interval = 16;       // blocks
constexpr int urgent_interval = 4;        // when far over the budget; a fade takes three
constexpr float incumbent_bonus = 1.6F;   // what is playing counts 2 dB louder, so that nothing flutters
constexpr float masked_share = 1e-7F;     // a band 70 dB under the whole has no claim of its own
constexpr float most_make_up = 2;         // of power

// Placing and mixing a body costs as much as this many modes. So the bodies that play are capped too.
constexpr std::uint32_t modes_per_body = 40;
constexpr std::uint32_t fewest_bodies = 32;

// A rank is the top of a positive float's bits: eight steps to each doubling of power.
constexpr int rank_shift = 20;
constexpr std::size_t rank_count = 1 << (31 - rank_shift);

using Levels = std::array<float, Model::max_modes + 1>;
static_assert(BubbleVoice::capacity <= Model::max_modes);

/// Each mode's squared amplitude after `gain`.
void measure_levels(ResonatorBank& bank, float gain, Levels& levels) {
    const ModeArrays& modes = bank.modes();
    for (std::size_t i = 0; i < bank.size(); ++i) {
        const float scale = gain * modes.gain[i];
        levels[i] = square(scale * modes.re[i]) + square(scale * modes.im[i]);
    }
}

float with_bonus(float level, float wanted) {
    return wanted > 0 ? level * incumbent_bonus : level;
}

/// Calls visit(level, level with its bonus, band) for each mode of a voice's bank.
void for_each_level(const RenderContext& context, auto& voice, ResonatorBank& bank, auto&& visit) {
    Levels levels;
    measure_levels(bank, voice.loudness(context), levels);
    const std::span bands = voice.bands();
    const float* wanted = bank.modes().wanted;
    for (std::size_t i = 0; i < bands.size(); ++i)
        visit(levels[i], with_bonus(levels[i], wanted[i]), bands[i]);
}

void for_each_bubble(const RenderContext& context, std::span<BubbleVoice* const> waters, auto&& visit) {
    for (BubbleVoice* water : waters) {
        for (ResonatorBank& bank : water->banks()) for_each_level(context, *water, bank, visit);
    }
}

}  // namespace

std::uint8_t band_of(float hz) noexcept {
    constexpr float band_at_1_khz = 17.5F;
    return static_cast<std::uint8_t>(
        std::clamp(band_at_1_khz + 3 * std::log2(hz / 1000), 0.0F, band_count - 1.0F));
}

Budget::Budget(const Settings& settings)
    : budget_(settings.mode_budget), floor_(settings.truncation ? square(died_away_level) : 0) {
    bodies_.reserve(settings.max_voices);
    waters_.reserve(settings.max_voices + 1);
    candidates_.reserve(settings.max_voices);
    claims_.reserve(settings.max_voices);
    thresholds_.fill(floor_);
}

/// Its `body` is null if it has died away.
Budget::Candidate Budget::survey(const RenderContext& context, ModalVoice& body) const noexcept {
    // A body rings on for as long as it could be heard from 1 m, in case the listener comes closer.
    const float loudness = body.loudness(context);
    const float near_loudness = std::max({loudness, context.gain, 1e-6F});
    const float to_listener = square(loudness / near_loudness);
    Levels levels;
    measure_levels(body.bank(), near_loudness, levels);

    Candidate candidate;
    const std::span bands = body.bands();
    std::uint32_t alive = 0;
    for (std::size_t i = 0; i < bands.size(); ++i) {
        alive += static_cast<std::uint32_t>(levels[i] > floor_);
        levels[i] *= to_listener;
        candidate.audible += static_cast<std::uint32_t>(levels[i] > floor_);
    }
    // Neighbours share a band, so they are taken out of turn, and no sum waits for the last.
    constexpr std::size_t stride = 8;
    for (std::size_t first = 0; first < stride; ++first) {
        for (std::size_t i = first; i < bands.size(); i += stride) candidate.powers[bands[i]] += levels[i];
    }
    if (alive > 0) candidate.body = &body;
    return candidate;
}

float Budget::score(const Bands& powers) const noexcept {
    return std::transform_reduce(powers.begin(), powers.end(), per_power_.begin(), 0.0F);
}

void Budget::choose_bodies() noexcept {
    claims_.clear();
    for (std::uint32_t i = 0; i < candidates_.size(); ++i) {
        const float claim =
            score(candidates_[i].powers) * (candidates_[i].body->is_virtual() ? 1 : incumbent_bonus);
        claims_.push_back({std::isfinite(claim) ? claim : 0, i});
    }
    least_score_ = 0;
    const std::size_t places = std::max(fewest_bodies, budget_ / modes_per_body);
    if (budget_ == 0 || claims_.size() <= places) return;
    std::ranges::nth_element(claims_, claims_.begin() + static_cast<std::ptrdiff_t>(places), std::greater(),
                             [](const Claim& claim) { return std::pair(claim.score, claim.candidate); });
    least_score_ = claims_[places].score;
    for (const Claim& claim : std::span(claims_).subspan(places)) {
        candidates_[claim.candidate].body->make_virtual();
    }
    claims_.resize(places);
}

/// Returns the power that will play in each band.
Budget::Bands Budget::set_thresholds(const RenderContext& context) noexcept {
    const auto for_each_contender = [&](auto&& visit) {
        for (const Claim& claim : claims_) {
            ModalVoice& body = *candidates_[claim.candidate].body;
            for_each_level(context, body, body.bank(), visit);
        }
        for_each_bubble(context, waters_, visit);
    };
    std::array<std::uint32_t, rank_count> ranked{};
    for_each_contender([&](float /*level*/, float claim, std::size_t band) {
        if (claim > floor_)
            ++ranked[(std::bit_cast<std::uint32_t>(claim * per_power_[band]) >> rank_shift) % rank_count];
    });
    // Identical modes tie, and a tie cannot be split. The best rank stays whatever its size, or nothing would
    // play.
    std::uint32_t rank = rank_count;
    for (std::uint32_t kept = 0; rank > 0 && (kept == 0 || kept + ranked[rank - 1] <= budget_);)
        kept += ranked[--rank];
    const auto share = std::bit_cast<float>(rank << rank_shift);
    for (std::size_t band = 0; band < band_count; ++band)
        thresholds_[band] = std::max(floor_, share / per_power_[band]);

    Bands playing{};
    for_each_contender([&](float level, float claim, std::size_t band) {
        playing[band] += claim > thresholds_[band] ? level : 0;
    });
    return playing;
}

/// Returns how many play.
std::uint32_t Budget::choose_modes(const RenderContext& context, ModalVoice& body,
                                   const Bands& make_up) const noexcept {
    float* wanted = body.bank().modes().wanted;
    std::uint32_t count = 0;
    for_each_level(context, body, body.bank(), [&](float /*level*/, float claim, std::size_t band) {
        const bool chosen = claim > thresholds_[band];
        *wanted++ = static_cast<float>(chosen) * make_up[band];
        count += static_cast<std::uint32_t>(chosen);
    });
    if (count > 0) body.make_real();
    return count;
}

void Budget::review(const RenderContext& context) noexcept {
    Bands powers{};
    std::uint32_t audible = 0;
    candidates_.clear();
    for (ModalVoice* body : bodies_) {
        if (body->being_struck()) continue;
        body->catch_up(context);
        const Candidate candidate = survey(context, *body);
        if (candidate.body == nullptr) {
            body->stop_ringing();
            continue;
        }
        std::ranges::transform(powers, candidate.powers, powers.begin(), std::plus());
        audible += candidate.audible;
        candidates_.push_back(candidate);
    }
    std::uint32_t bubbles = 0;
    for_each_bubble(context, waters_, [&](float level, float /*claim*/, std::size_t band) {
        powers[band] += level;
        bubbles += level > floor_ ? 1 : 0;
    });
    const float masked = masked_share * std::reduce(powers.begin(), powers.end(), 1e-20F);
    std::ranges::transform(powers, per_power_.begin(), [&](float power) { return 1 / (power + masked); });

    choose_bodies();
    Bands make_up;
    make_up.fill(1);
    thresholds_.fill(floor_);
    if (budget_ != 0 && (audible + bubbles > budget_ || least_score_ > 0)) {
        const Bands playing = set_thresholds(context);
        for (std::size_t band = 0; band < band_count; ++band) {
            make_up[band] =
                std::sqrt(std::min(most_make_up, (powers[band] + masked) / (playing[band] + masked)));
        }
    }
    std::uint32_t chosen = 0;
    for (const Claim& claim : claims_)
        chosen += choose_modes(context, *candidates_[claim.candidate].body, make_up);
    resting_ = audible - std::min(audible, chosen);
}

void Budget::update(RenderContext& context) noexcept {
    const bool far_over = budget_ != 0 && context.statistics.modes_rendered > 3 * budget_;
    const bool reviewing = ++blocks_since_review_ >= (far_over ? urgent_interval : review_interval);
    if (reviewing) {
        blocks_since_review_ = 0;
        review(context);
    }
    Bands as_they_are;
    as_they_are.fill(1);
    for (ModalVoice* body : bodies_) {
        // While a force builds up, its modes are still quiet, and must not be judged by that.
        if (body->being_struck() || !body->take_onset() || reviewing) continue;
        if (least_score_ > 0 && score(survey(context, *body).powers) < least_score_) {
            body->make_virtual();
        } else {
            choose_modes(context, *body, as_they_are);
        }
    }
    for (BubbleVoice* water : waters_) {
        const std::uint32_t resting = water->choose(context, thresholds_);
        if (reviewing) resting_ += resting;
    }
    context.statistics.modes_resting = resting_;
    bodies_.clear();
    waters_.clear();
}

}  // namespace tetrachord::sound
