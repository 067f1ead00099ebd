// The inverse FFT that spectrum_plan.hpp describes. The lanes hold columns of its square, so the only
// shuffles between its ends are those of one transposition.

inline constexpr std::size_t side = SpectrumPlan::side;
static_assert(side * side == bin_count && side % lanes == 0);

using Columns = std::array<Complex, side>;  // a vector from each row

HWY_INLINE Complex load_bins(const ComplexBins& bins, std::size_t at) {
    return {hn::Load(d, &bins.re[at]), hn::Load(d, &bins.im[at])};
}

/// Turns `z` by so many sixteenths of a circle.
HWY_INLINE Complex turn(const Complex& z, std::size_t sixteenths) {
    constexpr std::array<float, 10> cosines{1,  0.92387953F,  0.70710678F,  0.38268343F,
                                            0,  -0.38268343F, -0.70710678F, -0.92387953F,
                                            -1, -0.92387953F};
    if (sixteenths == 0) return z;
    if (sixteenths == 4) return {hn::Neg(z.im), z.re};
    const float sine = cosines[sixteenths < 4 ? 4 - sixteenths : sixteenths - 4];
    return multiply(z, {all(cosines[sixteenths]), all(sine)});
}

HWY_INLINE std::array<Complex, 4> transform_four(const Complex& first, const Complex& second,
                                                 const Complex& third, const Complex& fourth) {
    const Complex a = add(first, third);
    const Complex b = subtract(first, third);
    const Complex c = add(second, fourth);
    const Complex e = subtract(second, fourth);
    return {add(a, c), {b.re - e.im, b.im + e.re}, subtract(a, c), {b.re + e.im, b.im - e.re}};
}

/// The inverse transform down the columns, whose rows come from `row`.
template <class Row>
HWY_INLINE Columns transform_columns(const Row& row) {
    std::array<std::array<Complex, 4>, 4> quarters;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i)
        quarters[i] = transform_four(row(i), row(i + 4), row(i + 8), row(i + 12));
    Columns result;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < 4; ++i) {
        const std::array<Complex, 4> four =
            transform_four(quarters[0][i], turn(quarters[1][i], i), turn(quarters[2][i], 2 * i),
                           turn(quarters[3][i], 3 * i));
        for (std::size_t j = 0; j < 4; ++j) result[i + 4 * j] = four[j];
    }
    return result;
}

/// Stores one part of some columns as the rows that begin at `rows`.
HWY_INLINE void store_transposed(const Columns& columns, V Complex::*part, float* rows) {
    HWY_UNROLL(4)
    for (std::size_t first = 0; first < side; first += lanes) {
        std::array<V, lanes> tile;
        for (std::size_t i = 0; i < lanes; ++i) tile[i] = columns[first + i].*part;
        HWY_UNROLL(4)
        for (std::size_t width = 1; width < lanes; width *= 2) {
            std::array<V, lanes> dealt;
            HWY_UNROLL(8)
            for (std::size_t i = 0; i < lanes / 2; ++i) {
                dealt[i] = hn::ConcatEven(d, tile[2 * i + 1], tile[2 * i]);
                dealt[lanes / 2 + i] = hn::ConcatOdd(d, tile[2 * i + 1], tile[2 * i]);
            }
            tile = dealt;
        }
        for (std::size_t i = 0; i < lanes; ++i) hn::Store(tile[i], d, rows + side * i + first);
    }
}

/// The bins from 0 Hz to the Nyquist frequency, inclusive.
struct alignas(64) HalfSpectrum {
    std::array<float, bin_count + 16> re, im;
};

/// Sums the spectrum's two copies, and folds over what lies below 0 Hz.
HWY_INLINE void collect_bins(const Spectrum& spectrum, HalfSpectrum& bins) {
    const float* straight = &spectrum.parts[Spectrum::place(0, false)];
    const float* askew = &spectrum.parts[Spectrum::place(0, true)];
    for (std::size_t bin = 0; bin < bin_count; bin += lanes) {
        const V low = hn::Load(d, straight + 2 * bin) + hn::LoadU(d, askew + 2 * bin);
        const V high = hn::Load(d, straight + 2 * bin + lanes) + hn::LoadU(d, askew + 2 * bin + lanes);
        hn::Store(hn::ConcatEven(d, high, low), d, &bins.re[bin]);
        hn::Store(hn::ConcatOdd(d, high, low), d, &bins.im[bin]);
    }
    for (std::ptrdiff_t bin = 0; bin < std::ptrdiff_t{spread_bins / 2}; ++bin) {
        bins.re[bin] += straight[-2 * bin] + askew[-2 * bin];
        bins.im[bin] -= straight[1 - 2 * bin] + askew[1 - 2 * bin];
    }
    bins.re[bin_count] = bins.im[bin_count] = 0;
}

inline void add_spectrum(const Spectrum& spectrum, Block& out) {
    const SpectrumPlan& plan = spectrum_plan();
    HalfSpectrum bins;
    collect_bins(spectrum, bins);

    ComplexBins transposed;
    for (std::size_t column = 0; column < side; column += lanes) {
        Columns columns = transform_columns([&](std::size_t row) HWY_ATTR {
            const std::size_t bin = side * row + column;
            const std::size_t opposite = bin_count - bin - (lanes - 1);
            const Complex own{hn::Load(d, &bins.re[bin]), hn::Load(d, &bins.im[bin])};
            const V re = hn::Reverse(d, hn::LoadU(d, &bins.re[opposite]));
            const V im = hn::Reverse(d, hn::LoadU(d, &bins.im[opposite]));
            const Complex factor = load_bins(plan.mirrored, bin);
            const Complex sum = multiply(own, load_bins(plan.own, bin));
            return Complex{hn::MulAdd(factor.re, re, hn::MulAdd(factor.im, im, sum.re)),
                           hn::MulAdd(factor.im, re, hn::NegMulAdd(factor.re, im, sum.im))};
        });
        HWY_UNROLL(16)
        for (std::size_t row = 1; row < side; ++row)
            columns[row] = multiply(columns[row], load_bins(plan.twiddles, side * row + column));
        store_transposed(columns, &Complex::re, &transposed.re[side * column]);
        store_transposed(columns, &Complex::im, &transposed.im[side * column]);
    }

    Block windowed;  // the first half of the transform; the rest is the oversampling's
    for (std::size_t column = 0; column < side; column += lanes) {
        const Columns pairs = transform_columns(
            [&](std::size_t row) HWY_ATTR { return load_bins(transposed, side * row + column); });
        HWY_UNROLL(8)
        for (std::size_t row = 0; row < side / 2; ++row)
            hn::StoreInterleaved2(pairs[row].re, pairs[row].im, d, &windowed[2 * (side * row + column)]);
    }
    for (std::size_t frame = 0; frame < block_frames; frame += lanes) {
        hn::Store(hn::MulAdd(hn::Load(d, &windowed[frame]), hn::Load(d, &plan.inverse_window[frame]),
                             hn::Load(d, &out[frame])),
                  d, &out[frame]);
    }
}
