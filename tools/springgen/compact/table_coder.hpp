#pragma once

#include "formats/packed/table.hpp"
#include "tools/springgen/compact/rows.hpp"

namespace tetrachord::springgen {

/// Packs one table, at any price of a byte.
class TableCoder {
public:
    struct Layout {
        std::size_t scales = 0;  // how many, if columns share them; 0 for one each
        std::uint8_t references = PackedTable::max_references;
    };

    /// The loss is the sum of each value's squared error times its weight.
    TableCoder(Rows values, Rows weights, Layout layout);

    /// The table that has the least loss + price * bytes, as nearly as a greedy choice finds it.
    [[nodiscard]] PackedTable pack(double price) const;

private:
    void choose_scales(std::size_t count);
    void choose_references();

    Rows values_;  // in units of the scales
    Rows weights_;
    PackedTable blank_;
    std::vector<std::vector<Index>> references_;
};

}  // namespace tetrachord::springgen
