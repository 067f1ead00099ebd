// Modes under a force. The lanes hold modes, each as a velocity and a spring's pull:
//
//     velocity' = keep velocity + pull + input force        pull' = pull - k velocity
//
// That pair stays well conditioned at low frequencies, and a steady force gives no output. Neither line waits
// for the other, which keeps the multipliers busy.

inline constexpr std::size_t drive_width = 4;  // vectors of modes at once; a last pass may have half as many

struct Driven {
    V velocity, pull;
    V keep, k, input;
    V pull_re, pull_im;  // the pull of a unit phasor
    V to_phasor;         // undoes the weight
};

/// With `Continues`, the modes start from their state and their weights glide; otherwise they start from
/// rest.
template <bool Continues>
HWY_INLINE void begin_drive(const ModeArrays& modes, std::size_t at, const float* inputs, Driven& driven) {
    const Glide glide =
        Continues ? glide_weights(modes, at) : Glide{hn::Load(d, modes.weight + at), all(0), all(1)};
    const V weight = hn::Max(glide.weight, all(1e-14F));  // a resting mode must still take up the force
    const V shrink =
        exp_minus_one(hn::MulSub(glide.nepers, all(1.0F / block_frames), hn::Load(d, modes.decay + at)));
    const V radius = shrink + all(1);
    const V half_cos = hn::Load(d, modes.half_cos + at);
    const V half_sin = hn::Load(d, modes.half_sin + at);
    const V versine = all(2) * half_sin * half_sin;
    const V k = hn::MulAdd(shrink, shrink, all(2) * radius * versine);

    driven = {.velocity = all(0),
              .pull = all(0),
              .keep = hn::MulSub(radius, radius, k),
              .k = k,
              .input = weight * half_cos * hn::LoadU(d, inputs + at),
              .pull_re = hn::NegMulAdd(radius, shrink + versine, k),
              .pull_im = all(-2) * radius * half_sin * half_cos,
              .to_phasor = all(1) / (weight * glide.half_growth * glide.half_growth)};
    if constexpr (Continues) {
        driven.velocity = weight * hn::Load(d, modes.re + at);
        driven.pull =
            hn::MulAdd(driven.pull_re, driven.velocity, driven.pull_im * weight * hn::Load(d, modes.im + at));
    }
}

template <bool Continues>
HWY_INLINE void end_drive(const ModeArrays& modes, std::size_t at, const Driven& driven) {
    const V re = driven.to_phasor * driven.velocity;
    const V im =
        driven.to_phasor * hn::NegMulAdd(driven.pull_re, driven.velocity, driven.pull) / driven.pull_im;
    hn::Store(Continues ? re : re + hn::Load(d, modes.re + at), d, modes.re + at);
    hn::Store(Continues ? im : im + hn::Load(d, modes.im + at), d, modes.im + at);
}

using LaneSums = std::array<V, block_frames>;

/// Runs `Width` vectors of modes from frame `first`. With `Starts`, the sums are written and not added
/// to.
template <std::size_t Width, bool Starts>
void drive_pass(Driven* HWY_RESTRICT group, const Block& impulses, int first, LaneSums& sums) {
    std::array<V, Width> velocity;
    std::array<V, Width> pull;
    for (std::size_t i = 0; i < Width; ++i) {
        velocity[i] = group[i].velocity;
        pull[i] = group[i].pull;
    }
    for (int frame = first; frame < block_frames; ++frame) {
        const V impulse = all(impulses[frame]);
        HWY_UNROLL(8)
        for (std::size_t i = 0; i < Width; ++i) {
            const V push = hn::MulAdd(group[i].input, impulse, pull[i]);
            pull[i] = hn::NegMulAdd(group[i].k, velocity[i], pull[i]);
            velocity[i] = hn::MulAdd(group[i].keep, velocity[i], push);
        }
        V sum = velocity[0] + velocity[1];
        if constexpr (Width == 4) sum = sum + (velocity[2] + velocity[3]);
        sums[frame] = Starts ? sum : sums[frame] + sum;
    }
    for (std::size_t i = 0; i < Width; ++i) {
        group[i].velocity = velocity[i];
        group[i].pull = pull[i];
    }
}

template <bool Starts>
HWY_INLINE auto pass_for(std::size_t vectors_left) {
    return vectors_left < drive_width ? drive_pass<drive_width / 2, Starts> : drive_pass<drive_width, Starts>;
}

template <bool Continues>
void run_drive(const ModeArrays& modes, const Drive& drive, int first, Block& out) noexcept {
    if (modes.count == 0) return;
    LaneSums sums;
    for (std::size_t at = 0; at < modes.count; at += batch) {
        const std::size_t vectors = std::min(batch, modes.count - at) / lanes;
        std::array<Driven, batch / lanes> driven;
        for (std::size_t i = 0; i < vectors; ++i) {
            begin_drive<Continues>(modes, at + i * lanes, drive.inputs.data(), driven[i]);
        }
        for (std::size_t i = 0; i < vectors; i += drive_width) {
            const auto pass = at + i == 0 ? pass_for<true>(vectors - i) : pass_for<false>(vectors - i);
            pass(&driven[i], drive.impulses, first, sums);
        }
        for (std::size_t i = 0; i < vectors; ++i) end_drive<Continues>(modes, at + i * lanes, driven[i]);
    }
    for (int frame = first / 4 * 4; frame < first; ++frame) sums[frame] = all(0);
    for (int frame = first / 4 * 4; frame < block_frames; frame += 4) {
        add_lane_sums(sums[frame], sums[frame + 1], sums[frame + 2], sums[frame + 3], &out[frame]);
    }
}

inline void drive_block(const ModeArrays& modes, const Drive& drive, Block& out) noexcept {
    run_drive<true>(modes, drive, 0, out);
}
