// A table of 16-bit numbers, coded so that it unpacks at about the speed of memory. Each row is a weighted
// sum of up to four earlier rows, plus a remainder in block floating point. docs/file-format.md gives the
// bytes.
#pragma once

#include <span>
#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

struct PackedTable {
    static constexpr std::size_t max_references = 4;
    static constexpr int weight_unit = 64;  // stands for 1
    static constexpr std::size_t block = 16;
    static constexpr int max_width = 7;  // bits
    static constexpr std::size_t padding = 16;

    /// Half the distance between a block's levels, by the high five bits of its first byte.
    static constexpr std::array<std::int16_t, 32> half_steps{
        1,   2,   3,   4,   5,   7,   9,   12,  15,   20,   26,   34,   44,   57,   74,   96,
        125, 162, 210, 273, 355, 461, 600, 780, 1014, 1318, 1713, 2227, 2895, 4050, 6000, 9000};

    struct Reference {
        const std::int16_t* row = nullptr;
        std::int8_t weight = 0;
    };
    using References = std::array<Reference, max_references>;

    Index rows = 0;
    Index columns = 0;
    std::uint8_t references = 0;     // of each row
    std::int16_t least = INT16_MIN;  // lower values are raised to this
    std::vector<float> scales;       // the unit of column c is scales[c % scales.size()]
    std::vector<std::uint8_t> bytes;

    /// Adds the references' weighted sum to `row`, modulo 2^16, and raises it to `least`. Every reference
    /// must have a row.
    static void predict(const References& from, std::int16_t least, std::span<std::int16_t> row) noexcept;

    /// Row by row. It is at most 32 bytes for each of the table's own. An empty table leaves `values` alone.
    [[nodiscard]] Fault unpack(std::vector<std::int16_t>& values) const;
    [[nodiscard]] Fault unpack(std::vector<std::uint16_t>& values) const;

    /// The same, in the units of `scales`.
    [[nodiscard]] Fault unpack(std::vector<float>& values) const;
    [[nodiscard]] Fault unpack(std::vector<std::uint8_t>& values) const;

    static void fields(auto& self, auto& visit) {
        visit(self.rows, self.columns, self.references, self.least, self.scales, self.bytes);
    }
};

}  // namespace tetrachord
