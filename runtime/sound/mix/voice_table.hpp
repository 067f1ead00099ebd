#pragma once

#include <cassert>
#include <vector>

#include "runtime/sound/mix/voice.hpp"

namespace tetrachord::sound {

/// The audio thread's view of the live voices. It owns none of them.
class VoiceTable {
public:
    struct Entry {
        VoiceId id;
        Voice* voice = nullptr;
    };

    explicit VoiceTable(std::uint32_t capacity) : by_slot_(capacity) { in_order_.reserve(capacity); }

    void insert(const Entry& entry) noexcept {
        assert(by_slot_[entry.id.slot].voice == nullptr);  // a slot is reused only once it has been swept
        by_slot_[entry.id.slot] = entry;
        in_order_.push_back(entry);
    }

    /// Takes out the voices that have ended, and passes each one's id to `retire`.
    void sweep(auto&& retire) noexcept {
        std::erase_if(in_order_, [&](const Entry& entry) {
            if (!entry.voice->ended()) return false;
            by_slot_[entry.id.slot] = {};
            retire(entry.id);
            return true;
        });
    }

    [[nodiscard]] Voice* find(VoiceId id) const noexcept {
        return id.slot < by_slot_.size() && by_slot_[id.slot].id == id ? by_slot_[id.slot].voice : nullptr;
    }

    /// Null for a voice of another kind.
    template <class Kind>
    [[nodiscard]] Kind* find(VoiceId id) const noexcept {
        return dynamic_cast<Kind*>(find(id));
    }

    /// Oldest first.
    [[nodiscard]] std::span<const Entry> entries() const noexcept { return in_order_; }

private:
    std::vector<Entry> by_slot_;
    std::vector<Entry> in_order_;
};

}  // namespace tetrachord::sound
