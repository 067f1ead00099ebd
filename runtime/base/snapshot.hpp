#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace tetrachord {

/// A struct of counters that one thread stores and any may load, with no lock. Each field is whole, though
/// two fields may come from successive stores.
template <class Counters>
class Snapshot {
public:
    void store(const Counters& counters) noexcept {
        Words words{};
        std::memcpy(words.data(), &counters, sizeof counters);
        for (std::size_t i = 0; i < words.size(); ++i) words_[i].store(words[i], std::memory_order_relaxed);
    }

    [[nodiscard]] Counters load() const noexcept {
        Words words;
        for (std::size_t i = 0; i < words.size(); ++i) words[i] = words_[i].load(std::memory_order_relaxed);
        Counters counters;
        std::memcpy(static_cast<void*>(&counters), words.data(), sizeof counters);
        return counters;
    }

private:
    static_assert(std::is_trivially_copyable_v<Counters>);
    using Words = std::array<std::uint64_t, (sizeof(Counters) + 7) / 8>;
    std::array<std::atomic<std::uint64_t>, std::tuple_size_v<Words>> words_{};
};

}  // namespace tetrachord
