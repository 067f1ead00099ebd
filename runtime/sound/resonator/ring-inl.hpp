// Free ringing. A few modes go one by one, with consecutive frames in the lanes: frames one vector apart
// apply y' = a y + b y_before, which costs two multiplies a sample and no sum across lanes. The recurrence is
// seeded afresh from the phasor in every block, so its rounding never builds up. Many modes go through the
// spectrum instead.

/// Modes at once: enough to hide a multiply-add's latency in 16 registers.
inline constexpr std::size_t ring_width = 5;

/// The spectrum's transform costs about as much as this many modes save by it.
inline constexpr std::size_t fewest_for_spectrum = 20;

/// What is rendered of a batch of modes. The entry after the last stays zero, to fill out a pass.
struct Seeds {
    using Row = std::array<float, batch + 16>;
    alignas(64) Row re, im;            // the weighted phasor
    alignas(64) Row next_re, next_im;  // one vector of frames on
    alignas(64) Row a, b;
    alignas(64) Row middle_re, middle_im;  // for the spectrum: half a block on
    alignas(64) Row rate;                  // nepers a frame, glide included
};

HWY_INLINE void ring_pass(const Seeds& seeds, const std::uint8_t* chosen, const float* turns, Block& out) {
    std::array<V, ring_width> even;
    std::array<V, ring_width> odd;
    std::array<V, ring_width> a;
    std::array<V, ring_width> b;
    const V frames = hn::Iota(d, 1);
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < ring_width; ++i) {
        const std::size_t mode = chosen[i];
        const V x = all(seeds.rate[mode]) * frames;
        const V envelope =
            hn::MulAdd(hn::MulAdd(hn::MulAdd(x, all(1.0F / 6), all(0.5F)), x, all(1)), x, all(1));
        const V cosine = hn::Load(d, turns + 2 * lanes * (mode % batch));
        const V sine = hn::Load(d, turns + 2 * lanes * (mode % batch) + lanes);
        even[i] = envelope * hn::NegMulAdd(all(seeds.im[mode]), sine, all(seeds.re[mode]) * cosine);
        odd[i] = envelope * hn::NegMulAdd(all(seeds.next_im[mode]), sine, all(seeds.next_re[mode]) * cosine);
        a[i] = all(seeds.a[mode]);
        b[i] = all(seeds.b[mode]);
    }
    for (std::size_t frame = 0; frame < block_frames; frame += 2 * lanes) {
        float* at = &out[frame];
        V sum = hn::Load(d, at);
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < ring_width; ++i) {
            sum = sum + even[i];
            even[i] = hn::MulAdd(a[i], odd[i], b[i] * even[i]);
        }
        hn::Store(sum, d, at);
        sum = hn::Load(d, at + lanes);
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < ring_width; ++i) {
            sum = sum + odd[i];
            odd[i] = hn::MulAdd(a[i], even[i], b[i] * odd[i]);
        }
        hn::Store(sum, d, at + lanes);
    }
}

/// One bit for each lane.
HWY_INLINE unsigned bits_of(hn::Mask<decltype(d)> mask) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(d, mask, bits.data());
    return bits[0] | bits[1] << 8;
}

HWY_INLINE auto resting(const ModeArrays& modes, std::size_t at) {
    return hn::Load(d, modes.weight + at) + hn::Load(d, modes.wanted + at) == all(0);
}

/// One vector of modes over one block.
struct Heard {
    Complex start, middle;  // the weighted phasor
    V rate;                 // nepers a frame, glide included
    unsigned bits;          // the modes that are rendered
};

/// Advances the state of one vector of modes to the end of the block.
HWY_INLINE Heard advance(const ModeArrays& modes, std::size_t at) {
    const Complex start{hn::Load(d, modes.re + at), hn::Load(d, modes.im + at)};
    const V decay = hn::Load(d, modes.decay + at);
    const Complex half_block =
        scaled({hn::Load(d, modes.middle_cos + at), hn::Load(d, modes.middle_sin + at)},
               exponential<8>(decay * all(-block_frames / 16.0F)));
    const Complex middle = multiply(start, half_block);
    const Complex end = multiply(middle, half_block);
    hn::Store(end.re, d, modes.re + at);
    hn::Store(end.im, d, modes.im + at);

    const Glide glide = glide_weights(modes, at);
    return {scaled(start, glide.weight), scaled(middle, glide.weight * glide.half_growth),
            hn::MulSub(glide.nepers, all(1.0F / block_frames), decay), bits_of(glide.weight > all(0))};
}

HWY_INLINE void seed(const ModeArrays& modes, std::size_t at, const Heard& heard, Seeds& seeds,
                     std::size_t slot) {
    const V radius = exponential(heard.rate * all(lanes));
    const V stride_cos = radius * hn::Load(d, modes.stride_cos + at);
    const V stride_sin = radius * hn::Load(d, modes.stride_sin + at);
    hn::Store(heard.start.re, d, &seeds.re[slot]);
    hn::Store(heard.start.im, d, &seeds.im[slot]);
    hn::Store(hn::NegMulAdd(heard.start.im, stride_sin, heard.start.re * stride_cos), d,
              &seeds.next_re[slot]);
    hn::Store(hn::MulAdd(heard.start.re, stride_sin, heard.start.im * stride_cos), d, &seeds.next_im[slot]);
    hn::Store(stride_cos + stride_cos, d, &seeds.a[slot]);
    hn::Store(hn::Neg(radius * radius), d, &seeds.b[slot]);
    hn::Store(heard.rate, d, &seeds.rate[slot]);
}

HWY_INLINE auto steady(V rate) {
    return hn::Abs(rate) < all(2 * max_half_block_nepers / block_frames);
}

/// As `seed`, for the spectrum. Returns a bit for each mode that is steady enough for it.
HWY_INLINE unsigned seed_spectrum(const Heard& heard, Seeds& seeds, std::size_t slot) {
    const auto taken = steady(heard.rate);
    hn::Store(hn::IfThenElseZero(taken, heard.middle.re), d, &seeds.middle_re[slot]);
    hn::Store(hn::IfThenElseZero(taken, heard.middle.im), d, &seeds.middle_im[slot]);
    hn::Store(heard.rate, d, &seeds.rate[slot]);
    return heard.bits & bits_of(taken);
}

/// Some of a batch's slots.
struct Chosen {
    std::array<std::uint8_t, batch + ring_width> slots;
    std::size_t count = 0;

    void add(std::size_t slot, unsigned bits) {
        std::size_t end = count;  // a local, since a store of a byte might change any member
        if (bits == (1U << lanes) - 1) {
            for (std::size_t i = 0; i < lanes; ++i) slots[end++] = slot + i;
        } else {
            for (; bits != 0; bits &= bits - 1) slots[end++] = slot + std::countr_zero(bits);
        }
        count = end;
    }
};

/// `spectrum` may be null. Returns how many modes were rendered.
HWY_INLINE std::size_t ring_batch(const ModeArrays& modes, std::size_t first, Spectrum* spectrum,
                                  std::span<const std::byte>& upcoming, Block& out) {
    Seeds seeds;
    Chosen alone;
    unsigned spread_vectors = 0;  // a bit for each
    std::size_t rendered = 0;
    for (std::size_t slot = 0; slot < std::min(batch, modes.size - first); slot += lanes) {
        const Heard heard = advance(modes, first + slot);
        if (heard.bits == 0) continue;
        rendered += hwy::PopCount(heard.bits);
        const unsigned taken = spectrum != nullptr ? seed_spectrum(heard, seeds, slot) : 0;
        spread_vectors |= static_cast<unsigned>(taken != 0) << slot / lanes;
        if (taken == heard.bits) continue;
        seed(modes, first + slot, heard, seeds, slot);
        alone.add(slot, heard.bits & ~taken);
    }
    for (; spread_vectors != 0; spread_vectors &= spread_vectors - 1) {
        const std::size_t slot = lanes * std::countr_zero(spread_vectors);
        upcoming = prefetch_front(upcoming, 48 * lanes);  // about a vector of modes' share
        spread(modes, first + slot,
               {hn::Load(d, &seeds.middle_re[slot]), hn::Load(d, &seeds.middle_im[slot])},
               hn::Load(d, &seeds.rate[slot]), *spectrum);
    }
    for (auto* row :
         {&seeds.re, &seeds.im, &seeds.next_re, &seeds.next_im, &seeds.a, &seeds.b, &seeds.rate}) {
        (*row)[batch] = 0;
    }
    std::fill_n(&alone.slots[alone.count], ring_width, batch);
    for (std::size_t i = 0; i < alone.count; i += ring_width) {
        ring_pass(seeds, &alone.slots[i], modes.turns + 2 * lanes * first, out);
    }
    return rendered;
}

HWY_INLINE bool spectrum_pays(const ModeArrays& modes) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < modes.size && count < fewest_for_spectrum; at += lanes)
        count += hn::CountTrue(d, hn::AndNot(resting(modes, at), steady(hn::Load(d, modes.decay + at))));
    return count >= fewest_for_spectrum;
}

inline std::size_t ring(const ModeArrays& modes, Block& out, std::span<const std::byte> upcoming) noexcept {
    Spectrum storage;
    Spectrum* spectrum = spectrum_pays(modes) ? &storage : nullptr;
    if (spectrum != nullptr) spectrum->parts.fill(0);
    std::size_t rendered = 0;
    for (std::size_t first = 0; first < modes.size; first += batch)
        rendered += ring_batch(modes, first, spectrum, upcoming, out);
    if (spectrum != nullptr) add_spectrum(*spectrum, out);
    return rendered;
}
