#pragma once

#include <atomic>
#include <bit>
#include <cassert>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace tetrachord {

/// A queue from one thread to one other that never locks, and allocates only when it is made.
template <class T>
class Ring {
    static_assert(std::is_trivially_copyable_v<T>, "popping an item must not free anything");

public:
    explicit Ring(std::size_t min_capacity) : items_(std::bit_ceil(min_capacity)) {}

    /// Producer. False if the ring is full.
    [[nodiscard]] bool push(const T& item) noexcept {
        if (room() == 0) return false;
        const std::size_t written = written_.load(std::memory_order_relaxed);
        items_[written & (items_.size() - 1)] = item;
        written_.store(written + 1, std::memory_order_release);
        return true;
    }

    /// Producer. At least this many pushes will succeed.
    [[nodiscard]] std::size_t room() const noexcept {
        return items_.size() -
               (written_.load(std::memory_order_relaxed) - read_.load(std::memory_order_acquire));
    }

    /// Consumer. The oldest item, valid until `pop`; null if there is none.
    [[nodiscard]] const T* front() const noexcept {
        const std::size_t read = read_.load(std::memory_order_relaxed);
        return read == written_.load(std::memory_order_acquire) ? nullptr
                                                                : &items_[read & (items_.size() - 1)];
    }

    /// Consumer. Only after `front` has returned an item.
    void pop() noexcept {
        assert(front() != nullptr);
        read_.store(read_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    }

private:
    std::vector<T> items_;
    alignas(64) std::atomic<std::size_t> written_{0};  // on cache lines of their own
    alignas(64) std::atomic<std::size_t> read_{0};
};

}  // namespace tetrachord
