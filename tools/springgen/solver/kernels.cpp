// Each loop keeps three strips in nine registers. With narrower registers it does a part of each strip at a
// time.
#include "tools/springgen/solver/kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tools/springgen/solver/kernels.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tetrachord::springgen::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 4> d;
constexpr std::size_t lanes = hn::MaxLanes(d);
constexpr std::size_t part_width = 3 * lanes;

/// How many doubles ahead to fetch what streams from memory, into the second cache.
constexpr std::size_t lookahead = 1024;

/// Of one strip.
struct Part {
    hn::Vec<decltype(d)> a, b, c;
};

/// Of three strips in a row.
struct Parts {
    Part x, y, z;
};

HWY_INLINE Parts zeros() {
    const Part zero{hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    return {zero, zero, zero};
}

HWY_INLINE Part load(const Strip& strip, std::size_t at) {
    return {hn::Load(d, &strip[at]), hn::Load(d, &strip[at + lanes]), hn::Load(d, &strip[at + 2 * lanes])};
}

HWY_INLINE Parts load(const Strip* strips, std::size_t at) {
    return {load(strips[0], at), load(strips[1], at), load(strips[2], at)};
}

HWY_INLINE void store(const Part& part, Strip& strip, std::size_t at) {
    hn::Store(part.a, d, &strip[at]);
    hn::Store(part.b, d, &strip[at + lanes]);
    hn::Store(part.c, d, &strip[at + 2 * lanes]);
}

HWY_INLINE void store(const Parts& parts, Strip* strips, std::size_t at) {
    store(parts.x, strips[0], at);
    store(parts.y, strips[1], at);
    store(parts.z, strips[2], at);
}

HWY_INLINE void add(Part& sum, double scale, const Part& part) {
    const auto s = hn::Set(d, scale);
    sum = {hn::MulAdd(s, part.a, sum.a), hn::MulAdd(s, part.b, sum.b), hn::MulAdd(s, part.c, sum.c)};
}

HWY_INLINE void subtract(Part& sum, double scale, const Part& part) {
    const auto s = hn::Set(d, scale);
    sum = {hn::NegMulAdd(s, part.a, sum.a), hn::NegMulAdd(s, part.b, sum.b), hn::NegMulAdd(s, part.c, sum.c)};
}

HWY_INLINE void add(Parts& sums, double x, double y, double z, const Part& part) {
    add(sums.x, x, part);
    add(sums.y, y, part);
    add(sums.z, z, part);
}

HWY_INLINE void fetch_ahead(const double* stream) {
    __builtin_prefetch(stream + lookahead, 0, 2);
}

HWY_INLINE void fetch_behind(const double* stream) {
    __builtin_prefetch(stream - lookahead, 0, 2);
}

void multiply(const NodeMatrix& matrix, const Strip* x, std::size_t first, std::size_t end, Strip* y) {
    for (std::size_t row = first; row < end; ++row) {
        for (std::size_t at = 0; at < block_width; at += part_width) {
            Parts sums = zeros();
            for (Index entry = matrix.starts[row]; entry < matrix.starts[row + 1]; ++entry) {
                const Strip* node = x + 3 * std::size_t{matrix.columns[entry]};
                add(sums.x, matrix.values[entry], load(node[0], at));
                add(sums.y, matrix.values[entry], load(node[1], at));
                add(sums.z, matrix.values[entry], load(node[2], at));
            }
            store(sums, y + 3 * row, at);
        }
    }
}

void add_overlaps(const Strip* a, const Strip* b, std::size_t count, Square& sum) {
    constexpr std::size_t run = 32;  // strips that are read four times over, while the next are fetched
    for (std::size_t first = 0; first < count; first += run) {
        const std::size_t end = std::min(first + run, count);
        for (std::size_t row = 0; row < block_width; row += 3) {
            for (std::size_t at = 0; at < block_width; at += part_width) {
                Parts sums = load(&sum[row], at);
                for (std::size_t i = first; i < end; ++i) {
                    fetch_ahead(a[first].data() + row * run + 3 * (i - first));
                    add(sums, a[i][row], a[i][row + 1], a[i][row + 2], load(b[i], at));
                }
                store(sums, &sum[row], at);
            }
        }
    }
}

void add_square_product(const Strip* a, const Square& b, std::size_t count, Strip* sum) {
    for (std::size_t i = 0; i < count; i += 3) {
        for (std::size_t line = 0; line < 3 * block_width; line += 8) fetch_ahead(a[i].data() + line);
        for (std::size_t at = 0; at < block_width; at += part_width) {
            Parts sums = load(sum + i, at);
            for (std::size_t k = 0; k < block_width; ++k)
                add(sums, a[i][k], a[i + 1][k], a[i + 2][k], load(b[k], at));
            store(sums, sum + i, at);
        }
    }
}

void set_square_product(const Strip* a, const Square& b, std::size_t count, Strip* result) {
    for (std::size_t i = 0; i < count; i += 3) {
        std::array<Strip, 3> node{};
        add_square_product(a + i, b, 3, node.data());
        std::ranges::copy(node, result + i);
    }
}

/// node -= row known
HWY_INLINE void subtract_row(const double* row, std::span<const Strip> known, Strip* node) {
    for (std::size_t at = 0; at < block_width; at += part_width) {
        Parts sums = load(node, at);
        for (std::size_t k = 0; k < known.size(); ++k) {
            fetch_ahead(row + 3 * k);
            const Part part = load(known[k], at);
            subtract(sums.x, row[3 * k], part);
            subtract(sums.y, row[3 * k + 1], part);
            subtract(sums.z, row[3 * k + 2], part);
        }
        store(sums, node, at);
    }
}

/// unknown -= row' node
HWY_INLINE void subtract_column(const double* row, const Strip* node, std::span<Strip> unknown) {
    for (std::size_t at = 0; at < block_width; at += part_width) {
        const Parts known = load(node, at);
        for (std::size_t k = unknown.size(); k-- > 0;) {
            fetch_behind(row + 3 * k);
            Part sum = load(unknown[k], at);
            subtract(sum, row[3 * k], known.x);
            subtract(sum, row[3 * k + 1], known.y);
            subtract(sum, row[3 * k + 2], known.z);
            store(sum, unknown[k], at);
        }
    }
}

/// Multiplies a node by a 3 x 3 matrix, whose entries are this far apart down a column and along a row.
HWY_INLINE void transform(const double* matrix, std::size_t down, std::size_t along, Strip* node) {
    for (std::size_t at = 0; at < block_width; at += part_width) {
        Parts sums = zeros();
        for (std::size_t k = 0; k < 3; ++k) {
            const double* column = matrix + k * along;
            add(sums, column[0], column[down], column[2 * down], load(node[k], at));
        }
        store(sums, node, at);
    }
}

void forward(const Substitution& step) {
    const double* row = step.entries;
    for (std::size_t done = 0; done < step.own.size(); done += 3) {
        subtract_row(row, step.own.first(done), &step.own[done]);
        transform(row + 3 * done, 1, 3, &step.own[done]);
        row += 3 * done + 9;
    }
    for (Strip* node : step.below) {
        subtract_row(row, step.own, node);
        row += 3 * step.own.size();
    }
}

/// It reads the entries from last to first, as it does the supernodes.
void backward(const Substitution& step) {
    const std::size_t width = step.own.size();
    const double* const panel = step.entries + width * (width + 3) / 2;
    for (std::size_t i = step.below.size(); i-- > 0;)
        subtract_column(panel + 3 * width * i, step.below[i], step.own);
    const double* row = panel;
    for (std::size_t left = width; left > 0;) {
        left -= 3;
        row -= 3 * left + 9;
        transform(row + 3 * left, 3, 1, &step.own[left]);
        subtract_column(row, &step.own[left], step.own.first(left));
    }
}

}  // namespace

void find_kernels(SolverKernels* kernels) {
    *kernels = {multiply, add_overlaps, add_square_product, set_square_product, forward, backward};
}

}  // namespace tetrachord::springgen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tetrachord::springgen {

HWY_EXPORT(find_kernels);  // NOLINT(readability-identifier-naming): Highway names its own table

const SolverKernels& solver_kernels() {
    static const SolverKernels best = [] {
        SolverKernels kernels{};
        HWY_DYNAMIC_DISPATCH(find_kernels)(&kernels);
        return kernels;
    }();
    return best;
}

}  // namespace tetrachord::springgen
#endif
