#include "runtime/sound/modal/contact_damping.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/sound/model.hpp"

namespace tetrachord::sound {
namespace {

// The decay that a body's own weight adds to a mode of average motion at the contact. A bowl on its side,
// whose rim moves about twice the average, then falls 60 dB in a third of a second.
constexpr float rate_under_own_weight = 6;  // 1/s
constexpr float heaviest_load = 4;  // in the body's weights; more presses no more damping out of a contact
constexpr float standard_gravity = 9.81F;

}  // namespace

void ContactDamping::touch(const VoiceTouch& touch, VoiceId other, float load, bool at_rest,
                           Frame until) noexcept {
    auto slot =
        std::ranges::find_if(supports_, [&](const Support& s) { return s.load > 0 && s.other == other; });
    if (slot == supports_.end()) {
        slot = std::ranges::min_element(supports_, {}, &Support::load);
        if (slot->load >= load) return;
        *slot = {.other = other};
    }
    const Vec3 shift = touch.point_local - slot->point;
    const bool moved = dot(shift, shift) > square(0.02F) * dot(slot->point, slot->point);
    if (moved) {
        slot->point = touch.point_local;
        slot->located.reset();
    }
    if (moved || std::abs(load - slot->load) > 0.2F * load) {
        slot->push = touch.push_local;
        slot->load = load;
        changed_ = true;
    }
    slot->until = until;
    slot->at_rest = at_rest;
}

void ContactDamping::rates(const Model& model, std::span<float> out) noexcept {
    changed_ = false;
    std::ranges::fill(out, 0.0F);
    const auto mass = static_cast<float>(model.asset().mass());
    std::array<float, Model::max_modes> motion;
    for (Support& support : supports_) {
        if (support.load == 0) continue;
        const float rate = rate_under_own_weight *
                           std::sqrt(std::min(support.load / (mass * standard_gravity), heaviest_load));
        if (!support.located) support.located = model.locate(support.point, support.push);
        model.excitation(*support.located, support.push, motion);
        for (std::size_t r = 0; r < out.size(); ++r)
            out[r] += rate * mass * square(motion[r]) / model.resonators()[r].modes;
    }
}

}  // namespace tetrachord::sound
