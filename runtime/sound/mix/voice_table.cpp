#include "runtime/sound/mix/voice_table.hpp"

#include <cassert>

namespace tetrachord::sound {

VoiceTable::VoiceTable(std::uint32_t capacity) : slots_(capacity), asleep_(capacity) {
    in_order_.reserve(capacity);
    awake_.reserve(capacity);
}

void VoiceTable::insert(Voice& voice) noexcept {
    const VoiceId id = voice.id();
    assert(!slots_[id.slot].id);  // a slot is reused only once it has been swept
    slots_[id.slot] = {.id = id, .voice = &voice};
    in_order_.push_back(id.slot);
}

Voice* VoiceTable::wake(VoiceId id) noexcept {
    if (!contains(id)) return nullptr;
    const Slot& slot = slots_[id.slot];
    if (std::exchange(asleep_[id.slot], 0) != 0) slot.voice->wake(slot.motion, blocks_ - slot.since);
    return slot.voice;
}

void VoiceTable::wake_all() noexcept {
    for (const std::uint32_t slot : in_order_) wake(slots_[slot].id);
}

void VoiceTable::put_to_sleep(const Voice& voice) noexcept {
    const VoiceId id = voice.id();
    assert(contains(id) && !asleep(id) && voice.can_sleep());
    slots_[id.slot].motion = voice.motion();
    slots_[id.slot].since = blocks_;
    asleep_[id.slot] = 1;
}

void VoiceTable::move(const RenderContext& context, VoiceId id, const Pose& pose, Frame when) noexcept {
    if (!contains(id)) return;
    Slot& slot = slots_[id.slot];
    if (asleep_[id.slot] != 0) {
        slot.motion.move_to(context, pose, when);
    } else {
        slot.voice->move_to(context, pose, when);
    }
}

std::optional<VoiceMotion> VoiceTable::motion(VoiceId id) const noexcept {
    if (!contains(id)) return std::nullopt;
    return asleep_[id.slot] != 0 ? slots_[id.slot].motion : slots_[id.slot].voice->motion();
}

std::span<Voice* const> VoiceTable::begin_block() noexcept {
    ++blocks_;
    awake_.clear();
    for (const std::uint32_t slot : in_order_) {
        if (asleep_[slot] == 0) awake_.push_back(slots_[slot].voice);
    }
    return awake_;
}

}  // namespace tetrachord::sound
