// Packed tables, there and back.
#include "runtime/base/random.hpp"
#include "tests/support/catch.hpp"
#include "tools/springgen/compact/table_coder.hpp"

namespace tetrachord::test {
namespace {

using springgen::Rows;
using springgen::TableCoder;

Rows noise_rows(std::size_t count, std::size_t columns) {
    Random random(columns);
    Rows rows{count, columns};
    for (float& value : rows.values) value = random.uniform(-1, 1);
    return rows;
}

PackedTable packed(const Rows& rows, double price) {
    return TableCoder(rows, {rows.count, rows.columns, std::vector(rows.values.size(), 1.0F)}, {})
        .pack(price);
}

double rms_error(const Rows& rows, const PackedTable& table) {
    std::vector<float> back;
    REQUIRE(table.unpack(back) == nullptr);
    REQUIRE(back.size() == rows.values.size());
    double sum = 0;
    for (std::size_t i = 0; i < back.size(); ++i) sum += square(back[i] - rows.values[i]);
    return std::sqrt(sum / static_cast<double>(back.size()));
}

TEST_CASE("a table of any width comes back as finely as 7 bits allow") {
    const Rows rows = noise_rows(50, GENERATE(1, 7, 8, 9, 16, 17, 24, 25, 100));
    CHECK(rms_error(rows, packed(rows, 1e-12)) < 2 * (2.0 / 128) / std::sqrt(12));
}

TEST_CASE("each bit of a number halves its error, as in a uniform quantiser") {
    const Rows rows = noise_rows(100, 320);
    for (const double price : {3e-3, 3e-2, 0.3}) {
        const PackedTable table = packed(rows, price);
        const double bits =
            8.0 * static_cast<double>(table.bytes.size()) / static_cast<double>(rows.values.size());
        const double overhead = 0.5 + 8.0 * 12 / 320;  // the blocks' first bytes, and the references
        CHECK(rms_error(rows, table) == Approx(2 / std::exp2(bits - overhead) / std::sqrt(12)).epsilon(0.25));
    }
}

TEST_CASE("a row that mirrors an earlier one costs next to nothing") {
    const Rows half = noise_rows(40, 320);
    Rows mirrored{2 * half.count, half.columns, half.values};
    for (const float value : half.values) mirrored.values.push_back(-value);
    const PackedTable table = packed(mirrored, 1e-3);
    CHECK(table.bytes.size() < 1.25 * packed(half, 1e-3).bytes.size());
    CHECK(rms_error(mirrored, table) < 1.1 * rms_error(half, packed(half, 1e-3)));
}

TEST_CASE("a table that is cut short, overlong or vast is refused, and a damaged one keeps its size") {
    const PackedTable table = packed(noise_rows(6, 20), 1e-3);
    std::vector<std::int16_t> values;
    for (std::size_t size = 0; size < table.bytes.size() + 3; ++size) {
        PackedTable cut = table;
        cut.bytes.resize(size);
        cut.bytes.shrink_to_fit();
        CHECK((cut.unpack(values) == nullptr) == (size == table.bytes.size()));
    }
    PackedTable vast = table;
    vast.rows = vast.columns = 4'000'000'000;
    CHECK(vast.unpack(values) != nullptr);
    Random random(1);
    for (std::size_t at = 0; at < table.bytes.size(); ++at) {
        PackedTable damaged = table;
        damaged.bytes[at] = static_cast<std::uint8_t>(random.next());
        if (damaged.unpack(values) == nullptr) CHECK(values.size() == 120);
    }
}

}  // namespace
}  // namespace tetrachord::test
