// What the resonator kernels share. Like them, it is read by kernels.cpp once for each instruction
// set.

inline constexpr hn::CappedTag<float, 16> d;
using V = hn::Vec<decltype(d)>;
inline constexpr std::size_t lanes = hn::MaxLanes(d);

inline constexpr std::size_t batch = 128;  // modes made ready before any is rendered

HWY_INLINE V all(float x) {
    return hn::Set(d, x);
}

struct Complex {
    V re, im;
};

HWY_INLINE Complex add(const Complex& a, const Complex& b) {
    return {a.re + b.re, a.im + b.im};
}

HWY_INLINE Complex subtract(const Complex& a, const Complex& b) {
    return {a.re - b.re, a.im - b.im};
}

HWY_INLINE Complex multiply(const Complex& a, const Complex& b) {
    return {hn::NegMulAdd(a.im, b.im, a.re * b.re), hn::MulAdd(a.re, b.im, a.im * b.re)};
}

HWY_INLINE Complex scaled(const Complex& a, V factor) {
    return {a.re * factor, a.im * factor};
}

/// exp(x) - 1 by its series, for |x| under 0.75.
HWY_INLINE V exp_minus_one(V x) {
    V sum = all(1.0F / 720);
    for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F})
        sum = hn::MulAdd(sum, x, all(term));
    return sum * x;
}

/// exp(x) raised to a power of two.
template <std::size_t Power = 1>
HWY_INLINE V exponential(V x) {
    V grown = exp_minus_one(x);
    for (std::size_t i = 1; i < Power; i *= 2) grown = hn::MulAdd(grown, grown, grown + grown);
    return grown + all(1);
}

struct Glide {
    V weight;       // at the start of the block
    V nepers;       // its growth over the block
    V half_growth;  // over half the block, as a factor
};

HWY_INLINE Glide glide_weights(const ModeArrays& modes, std::size_t at) {
    const V gain = hn::Load(d, modes.gain + at);
    const V target = gain * hn::Load(d, modes.wanted + at);
    V weight = hn::Load(d, modes.weight + at);
    if (hn::AllTrue(d, hn::Abs(target - weight) <= weight * all(1e-6F))) return {weight, all(0), all(1)};
    weight = hn::IfThenElse(weight == all(0), target * all(glide_floor), weight);
    const V nepers = all(glide_rate) * (target - weight) / hn::Max(target + weight, all(1e-36F));
    const V half_growth = exponential<2>(nepers * all(0.25F));
    const V next = weight * half_growth * half_growth;
    hn::Store(hn::IfThenZeroElse(hn::And(target == all(0), next < gain * all(glide_floor)), next), d,
              modes.weight + at);
    return {weight, nepers, half_growth};
}

/// Adds together the groups of four lanes in a vector.
template <class Vector>
HWY_INLINE auto fold_to_four(Vector v) {
    constexpr hn::DFromV<Vector> tag;
    if constexpr (hn::MaxLanes(tag) == 4) {
        return v;
    } else {
        const hn::Half<hn::DFromV<Vector>> half;
        return fold_to_four(hn::LowerHalf(half, v) + hn::UpperHalf(half, v));
    }
}

/// Adds the sum of each vector's lanes to one of four frames.
template <class Vector>
HWY_INLINE void add_lane_sums(Vector first, Vector second, Vector third, Vector fourth, float* frames) {
    const auto pair = [](Vector a, Vector b) HWY_ATTR {
        const hn::DFromV<Vector> tag;
        return hn::InterleaveLower(tag, a, b) + hn::InterleaveUpper(tag, a, b);
    };
    const auto sums = fold_to_four(pair(pair(first, third), pair(second, fourth)));
    const hn::FixedTag<float, 4> four;
    hn::Store(hn::Load(four, frames) + sums, four, frames);
}
