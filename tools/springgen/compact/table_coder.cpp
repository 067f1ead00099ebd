// Closed-loop predictive coding. Each row's references come from matching pursuit over all earlier rows,
// which finds its neighbours, the far side of a thin wall and its mirror images alike. Each block then takes
// the width and step with the least Lagrangian cost.
#include "tools/springgen/compact/table_coder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace tetrachord::springgen {
namespace {

constexpr float peak_count = 24000;   // of 32767, so that an error does not wrap round
constexpr double most_shrinking = 4;  // of a column that matters little, beside those in its block
constexpr std::size_t farthest_row = 2048;
constexpr std::size_t shortlist = 40;  // rows, the most alike, among which references are chosen
constexpr double least_gain = 0.03;    // the share of the remainder that one more reference must remove

void remove_component(std::span<float> row, std::span<const float> along) {
    add_row(-row_dot(row, along) / row_dot(along, along), along, row);
}

/// Weighted least squares on the rows as they will be unpacked, in units of PackedTable::weight_unit. It is
/// solved by coordinates, which keeps each weight within its byte, and each is then rounded in turn.
void fit_weights(std::span<const float> row, std::span<const float> weights,
                 std::span<PackedTable::Reference> from) {
    constexpr std::size_t most = PackedTable::max_references;
    std::array<std::array<double, most>, most> gram{};
    std::array<double, most> wanted{};
    for (std::size_t c = 0; c < row.size(); ++c) {
        for (std::size_t j = 0; j < from.size(); ++j) {
            const double weighted = double{weights[c]} * from[j].row[c];
            wanted[j] += weighted * row[c] * PackedTable::weight_unit;
            for (std::size_t k = 0; k < from.size(); ++k) gram[j][k] += weighted * from[k].row[c];
        }
    }
    std::array<double, most> found{};
    for (std::size_t first = 0; first < from.size(); ++first) {
        for (int sweep = 0; sweep < 60; ++sweep) {
            for (std::size_t j = first; j < from.size(); ++j) {
                if (!(gram[j][j] > 0)) continue;
                const double left =
                    wanted[j] - std::inner_product(found.begin(), found.end(), gram[j].begin(), 0.0);
                found[j] = std::clamp<double>(found[j] + left / gram[j][j], INT8_MIN, INT8_MAX);
            }
        }
        found[first] = std::round(found[first]);
        from[first].weight = static_cast<std::int8_t>(found[first]);
    }
}

/// One way to code a block.
struct BlockCode {
    int width = 0;
    std::size_t step = 0;
    double cost = std::numeric_limits<double>::infinity();
    std::array<std::uint8_t, PackedTable::block> codes{};
    std::array<std::int16_t, PackedTable::block> values{};  // as they will be unpacked
};

struct Block {
    std::span<const float> wanted;
    std::span<const float> weights;
    std::span<const std::int16_t> predicted;
    std::int16_t least;

    [[nodiscard]] int halves() const { return wanted.size() > 8 ? 2 : 1; }

    [[nodiscard]] BlockCode coded(int width, std::size_t step, double price) const {
        BlockCode code{width, step, price * width * halves()};
        const int half_step = PackedTable::half_steps[step];
        const int top = (1 << width) - 1;
        const auto limit = static_cast<float>(top);
        const float per_level = 0.5F / static_cast<float>(half_step);
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            const float level = (wanted[i] - static_cast<float>(predicted[i])) * per_level + (limit + 1) / 2;
            code.codes[i] = static_cast<std::uint8_t>(std::clamp(level, 0.0F, limit));
            code.values[i] = std::max(
                static_cast<std::int16_t>(predicted[i] + (2 * code.codes[i] - top) * half_step), least);
            code.cost += weights[i] * square(wanted[i] - static_cast<float>(code.values[i]));
        }
        return code;
    }

    [[nodiscard]] BlockCode cheapest(double price) const {
        constexpr std::size_t steps_tried = 4;  // the one that just reaches the largest remainder, and finer
        float largest = 0;
        for (std::size_t i = 0; i < wanted.size(); ++i)
            largest = std::max(largest, std::abs(wanted[i] - static_cast<float>(predicted[i])));
        BlockCode best = coded(0, 0, price);
        const auto& steps = PackedTable::half_steps;
        for (int width = 1; width <= PackedTable::max_width && price * width * halves() < best.cost;
             ++width) {
            const auto reaching = static_cast<std::size_t>(
                std::lower_bound(steps.begin(), steps.end() - 1, std::ldexp(largest, -width)) -
                steps.begin());
            for (std::size_t finer = 0; finer < std::min(steps_tried, reaching + 1); ++finer) {
                if (const BlockCode code = coded(width, reaching - finer, price); code.cost < best.cost)
                    best = code;
            }
        }
        return best;
    }
};

void append_block(const BlockCode& code, int halves, std::vector<std::uint8_t>& bytes) {
    bytes.push_back(static_cast<std::uint8_t>(code.step << 3 | code.width));
    for (int half = 0; half < halves; ++half) {
        std::uint64_t bits = 0;
        for (int i = 0; i < 8; ++i) bits |= std::uint64_t{code.codes[8 * half + i]} << i * code.width;
        for (int i = 0; i < code.width; ++i) bytes.push_back(static_cast<std::uint8_t>(bits >> 8 * i));
    }
}

}  // namespace

TableCoder::TableCoder(Rows values, Rows weights, Layout layout)
    : values_(std::move(values)), weights_(std::move(weights)) {
    if (values_.values.empty()) return;
    blank_ = {.rows = static_cast<Index>(values_.count),
              .columns = static_cast<Index>(values_.columns),
              .references = static_cast<std::uint8_t>(
                  std::min<std::size_t>(layout.references, 1 + values_.columns / 8)),
              .least = static_cast<std::int16_t>(std::ranges::min(values_.values) < 0 ? INT16_MIN : 0)};
    choose_scales(layout.scales > 0 ? layout.scales : values_.columns);
    choose_references();
}

/// A block has one step, so a count should be worth about as much in each of its columns.
void TableCoder::choose_scales(std::size_t count) {
    std::vector<double> finest(count, std::numeric_limits<float>::min());
    std::vector<double> worths(count);  // the logarithm of the root of a typical weight
    const auto each = static_cast<double>(values_.values.size()) / static_cast<double>(count);
    for (std::size_t i = 0; i < values_.values.size(); ++i) {
        finest[i % count] = std::max<double>(finest[i % count], std::abs(values_.values[i]) / peak_count);
        worths[i % count] += std::log(weights_.values[i] + 1e-300) / (2 * each);
    }
    double dearest = 0;
    for (std::size_t c = 0; c < count; ++c) dearest = std::max(dearest, finest[c] * std::exp(worths[c]));
    for (std::size_t c = 0; c < count; ++c) {
        blank_.scales.push_back(static_cast<float>(
            std::clamp(dearest / std::exp(worths[c]), finest[c], most_shrinking * finest[c])));
    }
    for (std::size_t i = 0; i < values_.values.size(); ++i) {
        values_.values[i] /= blank_.scales[i % count];
        weights_.values[i] *= square(blank_.scales[i % count]);
    }
}

void TableCoder::choose_references() {
    std::vector<float> sizes;
    for (Index row = 0; row < values_.count; ++row) {
        sizes.push_back(row_dot(values_[row], values_[row]));
        std::vector<Index>& chosen = references_.emplace_back();
        std::vector<std::pair<float, Index>> alike;
        for (Index other = row - std::min<Index>(row, farthest_row); other < row && blank_.references > 0;
             ++other) {
            // A weight cannot pass 2, so a much smaller row is of no use.
            if (sizes[other] > std::max(sizes[row] / 16, 1.0F))
                alike.emplace_back(-square(row_dot(values_[row], values_[other])) / sizes[other], other);
        }
        std::ranges::sort(alike);
        alike.resize(std::min(alike.size(), shortlist));

        // The row and the candidates, less their parts along those already chosen.
        std::vector<float> left(values_[row].begin(), values_[row].end());
        Rows candidates{alike.size(), values_.columns};
        for (std::size_t i = 0; i < alike.size(); ++i)
            std::ranges::copy(values_[alike[i].second], candidates[i].begin());
        while (chosen.size() < blank_.references) {
            std::size_t best = alike.size();
            double best_gain = least_gain * row_dot(left, left);
            for (std::size_t i = 0; i < alike.size(); ++i) {
                const double size = row_dot(candidates[i], candidates[i]);
                if (size < 1e-3 * sizes[alike[i].second]) continue;
                const double gain = square<double>(row_dot(left, candidates[i])) / size;
                if (gain > best_gain) std::tie(best, best_gain) = std::pair(i, gain);
            }
            if (best == alike.size()) break;
            chosen.push_back(alike[best].second);
            const std::vector<float> along(candidates[best].begin(), candidates[best].end());
            remove_component(left, along);
            for (std::size_t i = 0; i < alike.size(); ++i) remove_component(candidates[i], along);
        }
    }
}

PackedTable TableCoder::pack(double price) const {
    if (values_.values.empty()) return {};
    PackedTable table = blank_;
    const std::size_t columns = values_.columns;
    const std::vector<std::int16_t> zeros(columns);
    std::vector<std::int16_t> unpacked(values_.values.size());
    for (std::size_t row = 0; row < values_.count; ++row) {
        const std::vector<Index>& chosen = references_[row];
        PackedTable::References from;
        from.fill({zeros.data()});
        for (std::size_t k = 0; k < chosen.size(); ++k) from[k].row = &unpacked[chosen[k] * columns];
        fit_weights(values_[row], weights_[row], std::span(from).first(chosen.size()));
        for (std::size_t k = 0; k < table.references; ++k) {
            const std::size_t back = k < chosen.size() ? row - chosen[k] : 0;
            table.bytes.insert(table.bytes.end(),
                               {static_cast<std::uint8_t>(back), static_cast<std::uint8_t>(back >> 8),
                                static_cast<std::uint8_t>(from[k].weight)});
        }
        const std::span own(&unpacked[row * columns], columns);
        PackedTable::predict(from, INT16_MIN, own);
        for (std::size_t first = 0; first < columns; first += PackedTable::block) {
            const std::size_t size = std::min(PackedTable::block, columns - first);
            const Block block{values_[row].subspan(first, size), weights_[row].subspan(first, size),
                              own.subspan(first, size), table.least};
            const BlockCode code = block.cheapest(price);
            append_block(code, block.halves(), table.bytes);
            std::copy_n(code.values.begin(), size, &own[first]);
        }
    }
    table.bytes.resize(table.bytes.size() + PackedTable::padding);
    return table;
}

}  // namespace tetrachord::springgen
