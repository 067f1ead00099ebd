// Free ringing. A few modes go one by one, with consecutive frames in the lanes: frames one vector apart
// apply y' = a y + b y_before, which costs two multiplies a sample and no sum across lanes. The recurrence is
// seeded afresh from the phasor in every block, so its rounding never builds up. Many modes go through the
// carriers instead.

/// Modes at once: enough to hide a multiply-add's latency in 16 registers.
inline constexpr std::size_t ring_width = 5;

/// The carriers' transform costs about as much as this many modes save by it.
inline constexpr std::size_t fewest_for_carriers = 56 * lanes / node_lanes;

/// What is rendered of a batch of modes. The entry after the last stays zero, to fill out a pass.
struct Seeds {
    using Row = std::array<float, batch + 16>;
    alignas(64) Row re, im;            // the weighted phasor
    alignas(64) Row next_re, next_im;  // one vector of frames on
    alignas(64) Row a, b;
    alignas(64) Row middle_re, middle_im;  // for the carriers: the first, at its size in mid-block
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
    V re, im;       // the weighted phasor at the start
    V rate;         // nepers a frame, glide included
    unsigned bits;  // the modes that are rendered
};

/// Advances the state of one vector of modes to the end of the block.
HWY_INLINE Heard advance(const ModeArrays& modes, std::size_t at) {
    const V re = hn::Load(d, modes.re + at);
    const V im = hn::Load(d, modes.im + at);
    const V decay = hn::Load(d, modes.decay + at);
    const V left = exponential<16>(decay * all(-block_frames / 16.0F));
    const V block_cos = left * hn::Load(d, modes.block_cos + at);
    const V block_sin = left * hn::Load(d, modes.block_sin + at);
    hn::Store(hn::NegMulAdd(im, block_sin, re * block_cos), d, modes.re + at);
    hn::Store(hn::MulAdd(re, block_sin, im * block_cos), d, modes.im + at);
    if (hn::AllTrue(d, resting(modes, at))) return {all(0), all(0), all(0), 0};

    const Glide glide = glide_weights(modes, at);
    return {re * glide.weight, im * glide.weight, hn::MulSub(glide.nepers, all(1.0F / block_frames), decay),
            bits_of(glide.weight > all(0))};
}

HWY_INLINE void seed(const ModeArrays& modes, std::size_t at, const Heard& heard, Seeds& seeds,
                     std::size_t slot) {
    const V radius = exponential(heard.rate * all(lanes));
    const V stride_cos = radius * hn::Load(d, modes.stride_cos + at);
    const V stride_sin = radius * hn::Load(d, modes.stride_sin + at);
    hn::Store(heard.re, d, &seeds.re[slot]);
    hn::Store(heard.im, d, &seeds.im[slot]);
    hn::Store(hn::NegMulAdd(heard.im, stride_sin, heard.re * stride_cos), d, &seeds.next_re[slot]);
    hn::Store(hn::MulAdd(heard.re, stride_sin, heard.im * stride_cos), d, &seeds.next_im[slot]);
    hn::Store(stride_cos + stride_cos, d, &seeds.a[slot]);
    hn::Store(hn::Neg(radius * radius), d, &seeds.b[slot]);
    hn::Store(heard.rate, d, &seeds.rate[slot]);
}

/// As `seed`, for the carriers. Returns a bit for each mode that is steady enough for them.
HWY_INLINE unsigned seed_carriers(const Heard& heard, Seeds& seeds, std::size_t slot) {
    const V half_block = heard.rate * all(middle_frame + 1);
    const V middle = rough_exponential(half_block);
    hn::Store(heard.re * middle, d, &seeds.middle_re[slot]);
    hn::Store(heard.im * middle, d, &seeds.middle_im[slot]);
    hn::Store(heard.rate, d, &seeds.rate[slot]);
    return heard.bits & bits_of(hn::Abs(half_block) < all(max_half_block_nepers));
}

HWY_INLINE void prefetch_turns(const ModeArrays& modes, std::size_t at) {
    for (std::size_t i = 0; i < lanes; ++i) hwy::Prefetch(modes.node_turns + 2 * node_count * (at + i));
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

/// `carriers` may be null. Returns how many modes were rendered.
HWY_INLINE std::size_t ring_batch(const ModeArrays& modes, std::size_t first, Carriers* carriers,
                                  Block& out) {
    Seeds seeds;
    Chosen alone;
    Chosen carried;
    for (std::size_t slot = 0; slot < std::min(batch, modes.count - first); slot += lanes) {
        const Heard heard = advance(modes, first + slot);
        if (heard.bits == 0) continue;
        const unsigned steady = carriers != nullptr ? seed_carriers(heard, seeds, slot) : 0;
        carried.add(slot, steady);
        if (steady != 0) prefetch_turns(modes, first + slot);
        if (steady == heard.bits) continue;
        seed(modes, first + slot, heard, seeds, slot);
        alone.add(slot, heard.bits & ~steady);
    }
    for (const std::size_t slot : std::span(carried.slots).first(carried.count)) {
        spread(modes, first + slot, seeds.middle_re[slot], seeds.middle_im[slot], seeds.rate[slot],
               *carriers);
    }
    for (auto* row :
         {&seeds.re, &seeds.im, &seeds.next_re, &seeds.next_im, &seeds.a, &seeds.b, &seeds.rate}) {
        (*row)[batch] = 0;
    }
    std::fill_n(&alone.slots[alone.count], ring_width, batch);
    for (std::size_t i = 0; i < alone.count; i += ring_width) {
        ring_pass(seeds, &alone.slots[i], modes.turns + 2 * lanes * first, out);
    }
    return alone.count + carried.count;
}

HWY_INLINE bool carriers_pay(const ModeArrays& modes) {
    std::size_t steady = 0;
    for (std::size_t at = 0; at < modes.count && steady < fewest_for_carriers; at += lanes) {
        const auto slow = hn::Load(d, modes.decay + at) < all(max_half_block_nepers / middle_frame);
        steady += hn::CountTrue(d, hn::AndNot(resting(modes, at), slow));
    }
    return steady >= fewest_for_carriers;
}

inline std::size_t ring(const ModeArrays& modes, Block& out) noexcept {
    Carriers storage;
    Carriers* carriers = carriers_pay(modes) ? &storage : nullptr;
    if (carriers != nullptr) std::memset(static_cast<void*>(carriers), 0, sizeof(Carriers));
    std::size_t rendered = 0;
    for (std::size_t first = 0; first < modes.count; first += batch)
        rendered += ring_batch(modes, first, carriers, out);
    if (carriers != nullptr) add_carriers(*carriers, out);
    return rendered;
}
