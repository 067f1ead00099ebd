#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "runtime/sound/mix/voice.hpp"

namespace tetrachord::sound {

/// The audio thread's view of the live voices. It owns none of them.
///
/// Thousands of voices do not fit the cache, so one that has nothing to do is put to sleep. It is then not
/// visited, and the table takes its poses for it, until something else wakes it.
class VoiceTable {
public:
    explicit VoiceTable(std::uint32_t capacity);

    void insert(Voice& voice) noexcept;

    /// Takes out the voices that have ended in this block, and passes each one's id to `retire`.
    void sweep(auto&& retire) noexcept {
        bool any = false;
        for (const Voice* voice : awake_) {
            if (!voice->ended()) continue;
            const VoiceId id = voice->id();
            slots_[id.slot] = {};
            retire(id);
            any = true;
        }
        if (any) std::erase_if(in_order_, [&](std::uint32_t slot) { return !slots_[slot].id; });
    }

    /// To read what sleep does not make stale. Null for an id that is not live, as for the rest.
    [[nodiscard]] const Voice* find(VoiceId id) const noexcept {
        return contains(id) ? slots_[id.slot].voice : nullptr;
    }

    Voice* wake(VoiceId id) noexcept;
    void wake_all() noexcept;

    /// Null for a voice of another kind.
    template <class Kind>
    [[nodiscard]] Kind* wake(VoiceId id) noexcept {
        return dynamic_cast<Kind*>(wake(id));
    }

    /// After a block, for a voice that would give only silence until it is woken.
    void put_to_sleep(const Voice& voice) noexcept;
    [[nodiscard]] bool asleep(VoiceId id) const noexcept { return contains(id) && asleep_[id.slot] != 0; }

    // These two wake no one.
    void move(const RenderContext& context, VoiceId id, const Pose& pose, Frame when) noexcept;
    [[nodiscard]] std::optional<VoiceMotion> motion(VoiceId id) const noexcept;

    /// Once a block: the voices that are awake to be mixed, oldest first.
    [[nodiscard]] std::span<Voice* const> begin_block() noexcept;

private:
    struct Slot {
        VoiceId id;
        Voice* voice = nullptr;
        // While it sleeps.
        VoiceMotion motion;
        std::int64_t since = 0;  // blocks
    };

    [[nodiscard]] bool contains(VoiceId id) const noexcept {
        return id && id.slot < slots_.size() && slots_[id.slot].id == id;
    }

    std::vector<Slot> slots_;
    std::vector<std::uint8_t> asleep_;  // by slot
    std::vector<std::uint32_t> in_order_;
    std::vector<Voice*> awake_;  // as the block began
    std::int64_t blocks_ = 0;
};

}  // namespace tetrachord::sound
