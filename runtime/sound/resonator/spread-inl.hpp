// Modes into the spectrum that spectrum_plan.hpp describes. The lanes hold modes.

/// Adds two neighbouring bins of each mode in a vector, at its place after `parts`.
HWY_INLINE void add_bins(const Complex& low, const Complex& high, const std::uint16_t* places, float* parts) {
    const V re_front = hn::InterleaveLower(d, low.re, high.re);
    const V im_front = hn::InterleaveLower(d, low.im, high.im);
    const V re_back = hn::InterleaveUpper(d, low.re, high.re);
    const V im_back = hn::InterleaveUpper(d, low.im, high.im);
    // Row r holds the four parts of mode r, then those of mode r + 4, and so on.
    alignas(64) std::array<std::array<float, lanes>, 4> rows;
    hn::Store(hn::InterleaveLower(d, re_front, im_front), d, rows[0].data());
    hn::Store(hn::InterleaveUpper(d, re_front, im_front), d, rows[1].data());
    hn::Store(hn::InterleaveLower(d, re_back, im_back), d, rows[2].data());
    hn::Store(hn::InterleaveUpper(d, re_back, im_back), d, rows[3].data());
    const hn::FixedTag<float, 4> four;
    HWY_UNROLL(16)
    for (std::size_t mode = 0; mode < lanes; ++mode) {
        float* own = parts + places[mode];
        hn::Store(hn::Load(four, own) + hn::Load(four, &rows[mode % 4][mode / 4 * 4]), four, own);
    }
}

/// `phasor` is weighted, and is that of the middle of the block. `rate` is its growth in nepers a frame.
HWY_INLINE void spread(const ModeArrays& modes, std::size_t at, const Complex& phasor, V rate,
                       Spectrum& spectrum) {
    const Complex x{hn::Load(d, modes.bin_offset + at), rate * all(static_cast<float>(-1 / bin_spacing))};
    const Complex x_squared = multiply(x, x);
    std::array<Complex, 8> powers;  // of x, times the phasor
    powers[0] = phasor;
    powers[1] = multiply(phasor, x);
    for (std::size_t i = 2; i < powers.size(); ++i) powers[i] = multiply(powers[i - 2], x_squared);

    const auto evaluate = [&](const std::array<float, 4>& terms, std::size_t lowest) HWY_ATTR {
        Complex sum = scaled(powers[lowest], all(terms[0]));
        for (std::size_t i = 1; i < terms.size(); ++i) {
            const Complex& power = powers[lowest + 2 * i];
            sum = {hn::MulAdd(power.re, all(terms[i]), sum.re), hn::MulAdd(power.im, all(terms[i]), sum.im)};
        }
        return sum;
    };
    std::array<Complex, spread_bins> bins;
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < spread_bins / 2; ++i) {
        const Complex even = evaluate(spread_polynomials[i].even, 0);
        const Complex odd = evaluate(spread_polynomials[i].odd, 1);
        bins[spread_bins / 2 + i] = add(even, odd);
        bins[spread_bins / 2 - 1 - i] = subtract(even, odd);
    }
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < spread_bins; i += 2)
        add_bins(bins[i], bins[i + 1], modes.bin_place + at, &spectrum.parts[2 * i]);
}
