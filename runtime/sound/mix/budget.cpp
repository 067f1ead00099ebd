#include "runtime/sound/mix/budget.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "runtime/sound/mix/voice_table.hpp"
#include "runtime/sound/modal/modal_voice.hpp"
#include "runtime/sound/sources/bubble_voice.hpp"

namespace tetrachord::sound {
namespace {

constexpr float died_away_level = 1e-6F;  // -120 dBFS, so that thousands together stay below -90
constexpr int review_interval = 16;       // blocks
constexpr int urgent_interval = 4;        // when far over the budget; a fade takes three
constexpr std::size_t most_roused = 8;    // sleeping bodies that are surveyed afresh in a block
constexpr float incumbent_bonus = 1.6F;   // what is playing counts 2 dB louder, so that nothing flutters
constexpr float masked_share = 1e-7F;     // a band 70 dB under the whole has no claim of its own
constexpr float most_make_up = 8;         // of power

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
    surveys_.reserve(settings.max_voices);
    placed_.reserve(settings.max_voices);
    claims_.reserve(settings.max_voices);
    thresholds_.fill(floor_);
}

Budget::Survey& Budget::survey_of(VoiceId body) noexcept {
    if (body.slot >= surveys_.size()) surveys_.resize(body.slot + 1);  // within its capacity
    return surveys_[body.slot];
}

/// Stops a body that has died away.
const Budget::Survey& Budget::survey(const RenderContext& context, ModalVoice& body) noexcept {
    const VoiceId id = body.id();
    body.catch_up(context);
    const float loudness = body.loudness(context);
    Survey& taken = survey_of(id) = {id, context.start, body.attenuation(), square(loudness)};
    Levels levels;
    measure_levels(body.bank(), 1, levels);

    // A body rings on for as long as it could be heard from 1 m, in case the listener comes closer.
    const float to_near = square(std::max({loudness, context.gain, 1e-6F}));
    const std::span bands = body.bands();
    std::uint32_t alive = 0;
    std::uint32_t audible = 0;
    for (std::size_t i = 0; i < bands.size(); ++i) {
        alive += static_cast<std::uint32_t>(levels[i] * to_near > floor_);
        audible += static_cast<std::uint32_t>(levels[i] * taken.to_listener > floor_);
    }
    taken.audible = audible;
    // Neighbours share a band, so they are taken out of turn, and no sum waits for the last.
    constexpr std::size_t stride = 8;
    const float* decays = body.bank().modes().decay;
    for (std::size_t first = 0; first < stride; ++first) {
        for (std::size_t i = first; i < bands.size(); i += stride) {
            taken.powers[bands[i]] += levels[i];
            taken.decays[bands[i]] += levels[i] * decays[i];
        }
    }
    for (std::size_t band = 0; band < band_count; ++band)
        taken.decays[band] *= 2 / (taken.powers[band] + std::numeric_limits<float>::min());
    if (alive == 0) {
        body.stop_ringing();
        taken = {};
    }
    return taken;
}

/// Brings an old survey up to date.
void Budget::extrapolate(const RenderContext& context, Survey& survey) noexcept {
    const auto frames = static_cast<float>(context.start - std::exchange(survey.when, context.start));
    for (std::size_t band = 0; band < band_count; ++band)
        survey.powers[band] *= left_after(survey.decays[band] * frames);
    survey.to_listener =
        square(survey.attenuation.loudness(context, context.voices->motion(survey.body)->pose.position));
}

float Budget::score(const Survey& survey) const noexcept {
    return survey.to_listener *
           std::transform_reduce(survey.powers.begin(), survey.powers.end(), per_power_.begin(), 0.0F);
}

bool Budget::earns_place(const RenderContext& context, ModalVoice& body,
                         std::span<const float> kicks) const noexcept {
    const ModeArrays& modes = body.bank().modes();
    const std::span bands = body.bands();
    float sum = 0;
    for (std::size_t i = 0; i < kicks.size(); ++i) {
        const float level = square(modes.gain[i]) * (square(modes.re[i] + kicks[i]) + square(modes.im[i]));
        sum += level * per_power_[bands[i]];
    }
    return square(body.loudness(context)) * sum >= least_score_;
}

/// Surveys the sleeping bodies in turn, about as often as they are reviewed while they are few.
void Budget::rouse_some(const RenderContext& context) noexcept {
    const std::size_t count =
        std::min(most_roused, (surveys_.size() + review_interval - 1) / review_interval);
    for (std::size_t i = 0; i < count; ++i) {
        next_roused_ = (next_roused_ + 1) % std::max<std::size_t>(surveys_.size(), review_interval);
        if (next_roused_ >= surveys_.size() || !context.voices->asleep(surveys_[next_roused_].body)) continue;
        ModalVoice& body = *context.voices->wake<ModalVoice>(surveys_[next_roused_].body);
        survey(context, body);
        context.voices->put_to_sleep(body);
    }
}

void Budget::choose_bodies(const RenderContext& context) noexcept {
    for (Claim& claim : claims_) {
        const float earned = claim.score * score(surveys_[claim.body.slot]);
        claim.score = std::isfinite(earned) ? earned : 0;
    }
    least_score_ = 0;
    const std::size_t places = std::max(fewest_bodies, budget_ / modes_per_body);
    if (budget_ != 0 && claims_.size() > places) {
        std::ranges::nth_element(claims_, claims_.begin() + static_cast<std::ptrdiff_t>(places),
                                 std::greater(),
                                 [](const Claim& claim) { return std::pair(claim.score, claim.body.slot); });
        least_score_ = claims_[places].score;
        for (const Claim& claim : std::span(claims_).subspan(places)) {
            if (!context.voices->asleep(claim.body))
                context.voices->wake<ModalVoice>(claim.body)->make_virtual();
        }
        claims_.resize(places);
    }
    placed_.clear();
    for (const Claim& claim : claims_) {
        const bool slept = context.voices->asleep(claim.body);
        ModalVoice* body = placed_.emplace_back(context.voices->wake<ModalVoice>(claim.body));
        body->catch_up(context);
        if (slept) bodies_.push_back(body);
    }
}

/// Returns the power that will play in each band.
Budget::Bands Budget::set_thresholds(const RenderContext& context) noexcept {
    const auto for_each_contender = [&](auto&& visit) {
        for (ModalVoice* body : placed_) for_each_level(context, *body, body->bank(), visit);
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
    claims_.clear();
    unheard_ = {};
    const auto count_in = [&](const Survey& counted, float bonus) {
        if (!counted.body) return;
        for (std::size_t band = 0; band < band_count; ++band)
            powers[band] += counted.to_listener * counted.powers[band];
        audible += counted.audible;
        claims_.push_back({bonus, counted.body});
    };
    for (ModalVoice* body : bodies_) {
        if (body->ringing() && !body->being_struck())
            count_in(survey(context, *body), body->is_virtual() ? 1 : incumbent_bonus);
    }
    for (Survey& old : surveys_) {
        if (!context.voices->asleep(old.body)) continue;
        extrapolate(context, old);
        count_in(old, 1);
    }
    std::uint32_t bubbles = 0;
    for_each_bubble(context, waters_, [&](float level, float /*claim*/, std::size_t band) {
        powers[band] += level;
        bubbles += level > floor_ ? 1 : 0;
    });
    const float masked = masked_share * std::reduce(powers.begin(), powers.end(), 1e-20F);
    std::ranges::transform(powers, per_power_.begin(), [&](float power) { return 1 / (power + masked); });

    choose_bodies(context);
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
    for (ModalVoice* body : placed_) chosen += choose_modes(context, *body, make_up);
    resting_ = audible - std::min(audible, chosen);
}

/// Between reviews, for a body that an impact has just reached. Its modes that play make up for those that
/// rest, and for the bodies before it that had no place.
void Budget::judge_onset(const RenderContext& context, ModalVoice& body) noexcept {
    Bands make_up;
    make_up.fill(1);
    if (full()) {
        Survey before = survey_of(body.id());
        if (before.body != body.id()) before = {body.id()};
        extrapolate(context, before);
        const Survey& now = survey(context, body);
        const bool plays = score(now) >= least_score_;
        Bands playing{};
        if (plays) {
            for_each_level(context, body, body.bank(), [&](float level, float claim, std::size_t band) {
                playing[band] += claim > thresholds_[band] ? level : 0;
            });
        }
        for (std::size_t band = 0; band < band_count; ++band) {
            unheard_[band] +=
                now.to_listener * (now.powers[band] - (plays ? 0 : before.powers[band])) - playing[band];
            if (playing[band] > 0 && unheard_[band] > 0) {
                const float carried = std::min(unheard_[band], (most_make_up - 1) * playing[band]);
                unheard_[band] -= carried;
                make_up[band] = std::sqrt(1 + carried / playing[band]);
            }
        }
        if (!plays) return body.make_virtual();
    }
    choose_modes(context, body, make_up);
}

void Budget::update(RenderContext& context) noexcept {
    const bool far_over = budget_ != 0 && context.statistics.modes_rendered > 3 * budget_;
    const bool reviewing = ++blocks_since_review_ >= (far_over ? urgent_interval : review_interval);
    if (reviewing) {
        blocks_since_review_ = 0;
        review(context);
    }
    rouse_some(context);
    for (ModalVoice* body : bodies_) {
        // While a force builds up, its modes are still quiet, and must not be judged by that.
        if (!body->being_struck() && body->take_onset() && !reviewing) judge_onset(context, *body);
        if (!body->idle() || !body->can_sleep()) continue;
        Survey& last = survey_of(body->id());
        if (!body->ringing()) last = {};
        // One that rings waits for a survey, since whatever woke it may have changed its level.
        if (!body->ringing() || (last.body == body->id() && last.when == context.start))
            context.voices->put_to_sleep(*body);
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
