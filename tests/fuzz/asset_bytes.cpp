#include "tests/fuzz/asset_bytes.hpp"

#include <cmath>
#include <functional>
#include <limits>

#include "formats/asset.hpp"
#include "formats/container.hpp"
#include "formats/os/files.hpp"
#include "runtime/base/random.hpp"

namespace tetrachord::fuzz {
namespace {

/// A number, or a fixed group of them.
template <class T>
concept Numbers =
    std::is_arithmetic_v<T> || (std::is_trivially_copyable_v<T> && requires { typename T::value_type; });

/// Finds every field of an asset's parts, and changes one of them at a time.
class Meddler {
public:
    explicit Meddler(std::uint64_t seed) : random_(seed) {}

    void operator()(auto&... fields) { (find(fields), ...); }

    void change_one() {
        changes_[below(changes_.size())]();
        changes_.clear();
    }

private:
    std::size_t below(std::size_t count) { return random_.next() % count; }

    template <class T>
    void find(T& field) {
        if constexpr (requires { T::fields(field, *this); }) {
            T::fields(field, *this);
        } else if constexpr (requires { field.resize(0); }) {
            changes_.emplace_back([this, &field] { change_length(field); });
            if constexpr (Numbers<typename T::value_type>) {
                for (int i = 0; i < 3; ++i) add_numbers(field.data(), field.size());
            } else {
                for (auto& item : field) find(item);
            }
        } else {
            add_numbers(&field, 1);
        }
    }

    void change_length(auto& items) {
        if (items.empty()) return items.resize(1 + below(3));
        const auto copy = items[below(items.size())];
        items.resize(std::array{std::size_t{0}, items.size() - 1, items.size() + 1}[below(3)], copy);
    }

    template <Numbers T>
    void add_numbers(T* items, std::size_t count) {
        if constexpr (!std::is_arithmetic_v<T>) {
            using Number = typename T::value_type;
            add_numbers(reinterpret_cast<Number*>(items), count * sizeof(T) / sizeof(Number));
        } else if (count > 0) {
            changes_.emplace_back([this, numbers = std::span(items, count)] { change_numbers(numbers); });
        }
    }

    template <class T>
    void change_numbers(std::span<T> numbers) {
        const T other = numbers[below(numbers.size())];
        if (below(2) == 0) numbers = numbers.subspan(below(numbers.size()), 1);
        if constexpr (std::is_floating_point_v<T>) {
            const int reach = below(2) == 0 ? 24 : std::numeric_limits<T>::max_exponent;
            const T power = std::ldexp(T{1}, static_cast<int>(below(2 * reach)) - reach);
            const std::size_t kind = below(6);
            for (T& x : numbers) x = std::array{T{0}, -x, other, power, x * power, x + power}[kind];
        } else {
            const auto value = std::array{T{0},
                                          T{1},
                                          other,
                                          static_cast<T>(below(40)),
                                          std::numeric_limits<T>::max(),
                                          std::numeric_limits<T>::min()}[below(6)];
            std::ranges::fill(numbers, value);
        }
    }

    Random random_;
    std::vector<std::function<void()>> changes_;
};

}  // namespace

// docs/file-format.md gives the offsets.
std::string resealed(std::string_view original) {
    constexpr std::size_t header = 32;
    constexpr std::size_t entry = 32;
    std::string file(original);
    if (file.size() < header) return file;
    const auto get = [&](std::size_t at, int width) {
        std::uint64_t value = 0;
        while (width-- > 0) value = value << 8 | static_cast<unsigned char>(file[at + width]);
        return value;
    };
    const auto put = [&](std::size_t at, std::uint64_t value) {
        for (int i = 0; i < 8; ++i) file[at + i] = static_cast<char>(value >> (8 * i));
    };
    const auto hash = [&](std::uint64_t at, std::uint64_t size, std::uint64_t seed = 0) {
        return hash_bytes(as_bytes(std::string_view(file).substr(std::min(at, file.size()), size)), seed);
    };
    const std::uint64_t count = std::min(get(12, 4), (file.size() - header) / entry);
    for (std::size_t at = header; at < header + std::min<std::uint64_t>(count, 64) * entry; at += entry)
        put(at + 24, hash(get(at + 8, 8), get(at + 16, 8)));
    put(16, file.size());
    put(24, hash(header, count * entry, hash(0, 24)));
    return file;
}

std::optional<std::string> with_fields_changed(std::string_view file, std::uint64_t seed) {
    Result<Asset> asset = decode_asset(as_bytes(resealed(file)));
    if (!asset) return std::nullopt;
    Meddler meddler(seed);
    for (std::uint64_t left = 1 + seed % 3; left > 0; --left) {
        meddler(asset->facts, asset->material, asset->appearance, asset->solid, asset->lattice,
                asset->springs, asset->surface, asset->modes, asset->acoustics, asset->collision,
                asset->imperfection, asset->coverage, asset->tail, asset->wall, asset->parts, asset->upright,
                asset->match, asset->air, asset->modes.blends, asset->efficiency_curves);
        meddler.change_one();
    }
    const Result<std::vector<std::byte>> bytes = encode_asset(*asset);
    if (!bytes) return std::nullopt;
    return std::string(reinterpret_cast<const char*>(bytes->data()), bytes->size());
}

}  // namespace tetrachord::fuzz
