// The handles that a host holds. Each is a slot and a serial number that no other handle of the process has
// had, so one of another kind, of another engine or of a dead engine matches nothing.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace tetrachord::c_api {

inline constexpr int slot_bits = 20;
inline constexpr std::uint32_t most_slots = 1U << slot_bits;

std::uint64_t next_serial() noexcept;

template <class Id>
class HandleTable {
public:
    explicit HandleTable(std::uint32_t slots) : entries_(slots) {}

    /// Control thread.
    [[nodiscard]] std::uint64_t issue(Id id) noexcept {
        const std::uint64_t handle = next_serial() << slot_bits | id.slot;
        entries_[id.slot].generation.store(id.generation, std::memory_order_relaxed);
        entries_[id.slot].handle.store(handle, std::memory_order_release);
        return handle;
    }

    /// Either thread. The id that the handle was issued for, whose object may have gone since; otherwise
    /// null.
    [[nodiscard]] Id find(std::uint64_t handle) const noexcept {
        const auto slot = static_cast<std::uint32_t>(handle % most_slots);
        if (slot >= entries_.size() || handle == 0) return {};
        if (entries_[slot].handle.load(std::memory_order_acquire) != handle) return {};
        return {slot, entries_[slot].generation.load(std::memory_order_relaxed)};
    }

private:
    struct Entry {
        std::atomic<std::uint64_t> handle = 0;
        std::atomic<std::uint32_t> generation = 0;
    };
    std::vector<Entry> entries_;
};

}  // namespace tetrachord::c_api
