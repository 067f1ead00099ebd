// Free ringing of many modes at once, by the low-rank non-uniform FFT that carrier_plan.hpp describes. The
// lanes hold nodes, so the transform needs no shuffles. A target with fewer lanes than nodes takes them in
// turns.

inline constexpr hn::CappedTag<float, node_count> node_tag;
using NodeVector = hn::Vec<decltype(node_tag)>;
inline constexpr std::size_t node_lanes = hn::MaxLanes(node_tag);

struct Complex {
    NodeVector re, im;
};

HWY_INLINE Complex add(const Complex& a, const Complex& b) {
    return {a.re + b.re, a.im + b.im};
}

HWY_INLINE Complex subtract(const Complex& a, const Complex& b) {
    return {a.re - b.re, a.im - b.im};
}

/// a + i b
HWY_INLINE Complex add_i(const Complex& a, const Complex& b) {
    return {a.re - b.im, a.im + b.re};
}

/// a - i b
HWY_INLINE Complex subtract_i(const Complex& a, const Complex& b) {
    return {a.re + b.im, a.im - b.re};
}

HWY_INLINE Complex multiply(const Complex& a, float re, float im) {
    const NodeVector x = hn::Set(node_tag, re);
    const NodeVector y = hn::Set(node_tag, im);
    return {hn::NegMulAdd(a.im, y, a.re * x), hn::MulAdd(a.re, y, a.im * x)};
}

/// Turns `a` by `steps` parts of a circle in block_frames.
HWY_INLINE Complex turn(const Complex& a, const CarrierPlan& plan, std::size_t steps) {
    return multiply(a, plan.cosines[steps], plan.sines[steps]);
}

using Spectrum = std::array<Complex, carrier_count>;
using Carriers = std::array<Spectrum, node_count / node_lanes>;

/// Adds a mode to its carrier. `re` and `im` are its phasor at the start of the block, scaled to its size at
/// the middle, and `rate` is its growth in nepers a frame.
HWY_INLINE void spread(const ModeArrays& modes, std::size_t mode, float re, float im, float rate,
                       Carriers& carriers) {
    for (std::size_t node = 0; node < node_count; node += node_lanes) {
        const float* turns = modes.node_turns + 2 * node_count * mode + node;
        const Complex value =
            multiply({hn::Load(node_tag, turns), hn::Load(node_tag, turns + node_count)}, re, im);
        const NodeVector envelope =
            rough_exponential(hn::Set(node_tag, rate) * hn::Load(node_tag, &node_offsets[node]));
        Complex& carrier = carriers[node / node_lanes][modes.carrier[mode]];
        carrier = {hn::MulAdd(value.re, envelope, carrier.re), hn::MulAdd(value.im, envelope, carrier.im)};
    }
}

/// Rearranges the carriers so that their inverse transform has twice the even frames of the real signal in
/// its real part, and twice the odd frames in its imaginary part.
HWY_INLINE void pair_frames(const CarrierPlan& plan, Spectrum& bins) {
    bins[0] = {bins[0].re + bins[0].re, bins[0].re + bins[0].re};
    for (std::size_t low = 1; low <= carrier_count / 2; ++low) {
        const Complex& a = bins[low];
        const Complex& b = bins[carrier_count - low];
        const Complex even{a.re + b.re, a.im - b.im};
        const Complex odd = turn({a.re - b.re, a.im + b.im}, plan, low);
        bins[low] = add_i(even, odd);
        bins[carrier_count - low] = {even.re + odd.im, odd.re - even.im};
    }
}

/// Two stages of an inverse FFT, by decimation in frequency, on each run of `Length` bins.
template <std::size_t Length>
HWY_INLINE void two_stages(const CarrierPlan& plan, Spectrum& bins) {
    constexpr std::size_t quarter = Length / 4;
    for (std::size_t run = 0; run < carrier_count; run += Length) {
        for (std::size_t i = 0; i < quarter; ++i) {
            Complex* at = &bins[run + i];
            const Complex a = add(at[0], at[2 * quarter]);
            const Complex b = subtract(at[0], at[2 * quarter]);
            const Complex c = add(at[quarter], at[3 * quarter]);
            const Complex e = subtract(at[quarter], at[3 * quarter]);
            const std::size_t steps = i * (block_frames / Length);
            const auto turned = [&](const Complex& z, std::size_t times) HWY_ATTR {
                return Length <= 8 && i == 0 ? z : turn(z, plan, times * steps);
            };
            at[0] = add(a, c);
            at[quarter] = turned(subtract(a, c), 2);
            at[2 * quarter] = turned(add_i(b, e), 1);
            at[3 * quarter] = turned(subtract_i(b, e), 3);
        }
    }
}

/// The last context, which leaves the frames in bit-reversed order, and the interpolation between the nodes.
HWY_INLINE void interpolate(const CarrierPlan& plan, const Spectrum& bins, std::size_t node, Block& out) {
    const auto add_frames = [&](const Complex& first, const Complex& second, std::size_t frame) HWY_ATTR {
        const auto weight = [&](std::size_t i)
                                HWY_ATTR { return hn::Load(node_tag, &plan.weights[frame + i][node]); };
        add_lane_sums(first.re * weight(0), first.im * weight(1), second.re * weight(2),
                      second.im * weight(3), &out[frame]);
    };
    for (std::size_t frame = 0; frame < block_frames / 2; frame += 4) {
        const Complex* first = &bins[plan.reversed[frame / 2]];
        const Complex* second = first + carrier_count / 2;
        add_frames(add(first[0], first[1]), add(second[0], second[1]), frame);
        add_frames(subtract(first[0], first[1]), subtract(second[0], second[1]), frame + block_frames / 2);
    }
}

inline void add_carriers(Carriers& carriers, Block& out) {
    static_assert(carrier_count == 128, "the stages below make seven");
    const CarrierPlan& plan = carrier_plan();
    for (std::size_t node = 0; node < node_count; node += node_lanes) {
        Spectrum& bins = carriers[node / node_lanes];
        pair_frames(plan, bins);
        two_stages<128>(plan, bins);
        two_stages<32>(plan, bins);
        two_stages<8>(plan, bins);
        interpolate(plan, bins, node, out);
    }
}
