// One chunk's payload: a struct's `fields`, in order, in cereal's portable binary form.
// cereal resizes a vector before it reads it, so arrays are read here, each count checked against the bytes
// left.
#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cmath>
#include <limits>
#include <span>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "formats/checks.hpp"
#include "formats/chunk_reader.hpp"
#include "formats/os/pages.hpp"

namespace tetrachord::payload {

/// The number type of a number, or of a fixed-size group of them such as Vec3 or Triangle.
template <class T>
struct Scalar {
    using type = T;
};
template <class T>
    requires std::is_trivially_copyable_v<T> && requires { typename T::value_type; }
struct Scalar<T> {
    using type = typename T::value_type;
};

template <class T>
concept Flat = std::is_arithmetic_v<typename Scalar<T>::type> && !std::is_same_v<T, bool>;

template <class T>
concept Sequence = requires(T sequence) { sequence.resize(0); };

class Writer {
public:
    explicit Writer(std::ostream& out) : archive_(out, Archive::Options::LittleEndian()) {}

    void operator()(const auto&... fields) { (write(fields), ...); }

private:
    using Archive = cereal::PortableBinaryOutputArchive;

    template <class T>
    void write(const T& field) {
        if constexpr (Flat<T>) {
            write_flat(&field, 1);
        } else if constexpr (Sequence<T>) {
            write(std::uint64_t{field.size()});
            if constexpr (Flat<typename T::value_type>) {
                write_flat(field.data(), field.size());
            } else {
                for (const auto& item : field) write(item);
            }
        } else {
            T::fields(field, *this);
        }
    }

    template <class T>
    void write_flat(const T* items, std::size_t count) {
        archive_.saveBinary<sizeof(typename Scalar<T>::type)>(items, count * sizeof(T));
    }

    Archive archive_;
};

/// After the first fault it reads nothing more.
class Reader {
public:
    /// `source` holds `size` bytes, and at least one: cereal starts by reading its byte order.
    Reader(std::streambuf& source, std::uint64_t size)
        : order_(source), stream_(&order_), archive_(stream_), bytes_left_(size - 1) {
        stream_.rdbuf(&source);
        if (order_.byte != 1) fault_ = "it is not little-endian";
    }

    void operator()(auto&... fields) { (read(fields), ...); }
    [[nodiscard]] Fault fault() const { return fault_; }
    [[nodiscard]] std::uint64_t bytes_left() const { return bytes_left_; }

private:
    /// The first byte, which cereal would accept whatever it was.
    struct ByteOrder : std::streambuf {
        explicit ByteOrder(std::streambuf& source) {
            source.sgetn(&byte, 1);
            setg(&byte, &byte, &byte + 1);
        }
        char byte = 0;
    };

    template <class T>
    void read(T& field) {
        if constexpr (Flat<T>) {
            if (has_room(1, sizeof(T))) read_flat(&field, 1);
        } else if constexpr (Sequence<T>) {
            using Item = typename T::value_type;
            std::uint64_t count = 0;
            read(count);
            if constexpr (Flat<Item>) {
                if (!has_room(count, sizeof(Item))) return;
                field.reserve(count);
                populate_pages(field.data(), count * sizeof(Item));
                field.resize(count);
                read_flat(field.data(), count);
            } else {
                while (field.size() < count && has_room(1, 1)) read(field.emplace_back());
            }
        } else {
            T::fields(field, *this);
        }
    }

    template <class T>
    void read_flat(T* items, std::size_t count) {
        using Number = typename Scalar<T>::type;
        if (count == 0) return;
        archive_.loadBinary<sizeof(Number)>(items, count * sizeof(T));
        bytes_left_ -= count * sizeof(T);
        if constexpr (std::is_floating_point_v<Number>) {
            int non_finite = 0;
            for (const Number x :
                 std::span(reinterpret_cast<const Number*>(items), count * sizeof(T) / sizeof(Number))) {
                non_finite |= !(std::abs(x) <= std::numeric_limits<Number>::max());
            }
            if (non_finite != 0) fault_ = "a number is not finite";
        }
    }

    bool has_room(std::uint64_t count, std::size_t item_bytes) {
        if (fault_ == nullptr && count > bytes_left_ / item_bytes)
            fault_ = "an array is longer than its chunk";
        return fault_ == nullptr;
    }

    ByteOrder order_;
    std::istream stream_;
    cereal::PortableBinaryInputArchive archive_;
    std::uint64_t bytes_left_;
    Fault fault_ = nullptr;
};

template <class Part>
[[nodiscard]] std::string encode(const Part& part) {
    std::ostringstream out(std::ios::binary);
    Writer writer(out);
    writer(part);
    return std::move(out).str();
}

template <class Part>
[[nodiscard]] Fault decode(std::streambuf& source, std::uint64_t size, Part& part) {
    if (size == 0) return "it is not little-endian";
    Reader reader(source, size);
    reader(part);
    if (reader.fault() == nullptr && reader.bytes_left() != 0) return "bytes are left over";
    return reader.fault();
}

template <class Part>
[[nodiscard]] Fault decode(std::span<const std::byte> bytes, Part& part) {
    MemoryStream source(bytes);
    return decode(source, bytes.size(), part);
}

}  // namespace tetrachord::payload
