// When a soft body has changed enough for its voice to be told. Each telling costs a new matrix.
#pragma once

#include <cmath>

#include "runtime/base/soft_events.hpp"

namespace tetrachord {

[[nodiscard]] inline bool is_noticeable(const SoftNetwork& network, const Retune& before, const Retune& now) {
    constexpr float tension_share = 0.01F;  // a few cents at most
    constexpr float slack_strain = 1e-4F;   // less than this is no tension
    constexpr float loss_share = 0.25F;
    if (now.stiffness != before.stiffness || now.damping != before.damping ||
        std::abs(now.contact_loss - before.contact_loss) >
            loss_share * (network.loss + before.contact_loss) ||
        now.tensions.size() != before.tensions.size()) {
        return true;
    }
    float change = 0;
    float size = 0;
    for (std::size_t i = 0; i < now.tensions.size(); ++i) {
        change += std::abs(now.tensions[i] - before.tensions[i]);
        size += std::abs(now.tensions[i]) + slack_strain * network.springs[i].stiffness;
    }
    return change > tension_share * size;
}

/// Of the modulus that sets how long a bounce lasts, which half an octave changes by an eighth.
[[nodiscard]] inline bool is_noticeable_young(double before, double now) {
    return std::abs(std::log2(now / before)) > 0.5;
}

}  // namespace tetrachord
