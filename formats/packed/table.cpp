#include "formats/packed/table.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include "formats/os/pages.hpp"

namespace tetrachord {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr Fault short_table = "a table is longer than its bytes";
constexpr std::size_t block_size = PackedTable::block;

/// Spreads the eight fields of `width` bits that start at `from` over eight bytes.
void spread_fields(const std::uint8_t* from, unsigned width, std::uint8_t* to) noexcept {
    const auto ones = [](unsigned bits) { return (std::uint64_t{1} << bits) - 1; };
    const std::uint64_t fours = ones(4 * width);
    const std::uint64_t twos = ones(2 * width) * 0x0000'0001'0000'0001;
    const std::uint64_t each = ones(width) * 0x0001'0001'0001'0001;
    std::uint64_t x = 0;
    std::memcpy(&x, from, sizeof x);
    x = (x & fours) | (x >> 4 * width & fours) << 32;
    x = (x & twos) | (x >> 2 * width & twos) << 16;
    x = (x & each) | (x >> width & each) << 8;
    std::memcpy(to, &x, sizeof x);
}

/// A block's levels lie evenly about zero.
void dequantise(const std::uint8_t* codes, std::uint8_t header, std::int16_t* out) noexcept {
    const std::int16_t half_step = PackedTable::half_steps[header >> 3];
    const auto top = static_cast<std::int16_t>((1 << (header & 7)) - 1);
    std::array<std::int16_t, block_size> levels{};
    for (std::size_t i = 0; i < block_size; ++i)
        levels[i] = static_cast<std::int16_t>(static_cast<std::int16_t>(2 * codes[i] - top) * half_step);
    std::memcpy(out, levels.data(), sizeof levels);
}

Fault unpack_rows(const PackedTable& table, std::int16_t* values) {
    const std::size_t columns = table.columns;
    const std::size_t blocks = (columns + block_size - 1) / block_size;
    const std::vector<std::int16_t> zeros(columns);
    std::vector<std::uint8_t> headers(blocks);
    std::vector<std::uint8_t> codes(blocks * block_size);
    std::vector<std::int16_t> row(blocks * block_size);
    const std::uint8_t* at = table.bytes.data();
    const std::uint8_t* const last = at + table.bytes.size() - PackedTable::padding;
    for (std::size_t r = 0; r < table.rows; ++r) {
        if (at > last) return short_table;
        PackedTable::References from;
        from.fill({zeros.data()});
        for (std::size_t k = 0; k < table.references; ++k, at += 3) {
            const std::size_t back = at[0] | std::size_t{at[1]} << 8;
            if (back > r) return "a table refers to a row that does not exist";
            if (back > 0) from[k] = {values + (r - back) * columns, static_cast<std::int8_t>(at[2])};
        }
        for (std::size_t b = 0; b < blocks; ++b) {
            if (at > last) return short_table;
            const unsigned width = *at & 7U;
            headers[b] = *at;
            spread_fields(at + 1, width, &codes[b * block_size]);
            spread_fields(at + 1 + width, width, &codes[b * block_size + 8]);
            at += 1 + width * (columns - b * block_size > 8 ? 2 : 1);
        }
        for (std::size_t b = 0; b < blocks; ++b)
            dequantise(&codes[b * block_size], headers[b], &row[b * block_size]);
        PackedTable::predict(from, table.least, std::span(row).first(columns));
        std::copy_n(row.begin(), columns, values + r * columns);
    }
    return at == last ? nullptr : "a table does not end with its bytes";
}

template <class Word>
Fault unpack_words(const PackedTable& table, std::vector<Word>& values) {
    const std::uint64_t count = std::uint64_t{table.rows} * table.columns;
    if (count == 0) return nullptr;
    if (table.references > PackedTable::max_references || table.scales.empty() ||
        table.columns % table.scales.size() != 0) {
        return "a table has too many references, or the wrong scales";
    }
    if (table.bytes.size() < PackedTable::padding || count / block_size > table.bytes.size())
        return short_table;
    values.reserve(count);
    populate_pages(values.data(), count * sizeof(Word));
    values.resize(count);
    return unpack_rows(table, reinterpret_cast<std::int16_t*>(values.data()));
}

template <class Value>
Fault unpack_scaled(const PackedTable& table, std::vector<Value>& values, auto convert) {
    std::vector<std::int16_t> words;
    if (const Fault fault = unpack_words(table, words); fault != nullptr || words.empty()) return fault;
    constexpr float largest_scale = 1e30F;  // so that every product is finite
    if (std::ranges::any_of(table.scales, [](float scale) { return std::abs(scale) > largest_scale; }))
        return "a number is not finite";
    values.resize(words.size());
    const std::size_t period = table.scales.size();
    const float* const scales = table.scales.data();
    const std::int16_t* const in = words.data();
    Value* const out = values.data();
    for (std::size_t at = 0, count = words.size(); at < count; at += period) {
        for (std::size_t c = 0; c < period; ++c)
            out[at + c] = convert(scales[c] * static_cast<float>(in[at + c]));
    }
    return nullptr;
}

}  // namespace

void PackedTable::predict(const References& from, std::int16_t least, std::span<std::int16_t> row) noexcept {
    // The high halves of 16-bit products, which every vector unit has.
    const auto high = [](std::int16_t value, std::int16_t factor) {
        return static_cast<std::int16_t>(value * factor >> 16);
    };
    std::array<std::int16_t, max_references> factors{};
    for (std::size_t k = 0; k < max_references; ++k)
        factors[k] = static_cast<std::int16_t>(from[k].weight * 256);
    const auto [a, b, c, d] = from;
    for (std::size_t i = 0; i < row.size(); ++i) {
        const int sum = high(a.row[i], factors[0]) + high(b.row[i], factors[1]) + high(c.row[i], factors[2]) +
                        high(d.row[i], factors[3]);
        row[i] = std::max(static_cast<std::int16_t>(row[i] + 256 / weight_unit * sum), least);
    }
}

Fault PackedTable::unpack(std::vector<std::int16_t>& values) const {
    return unpack_words(*this, values);
}

Fault PackedTable::unpack(std::vector<std::uint16_t>& values) const {
    return unpack_words(*this, values);
}

Fault PackedTable::unpack(std::vector<float>& values) const {
    return unpack_scaled(*this, values, [](float value) { return value; });
}

Fault PackedTable::unpack(std::vector<std::uint8_t>& values) const {
    return unpack_scaled(*this, values, [](float value) {
        return static_cast<std::uint8_t>(std::min(std::max(value + 0.5F, 0.0F), 255.0F));
    });
}

}  // namespace tetrachord
