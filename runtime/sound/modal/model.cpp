// Merged modes add by energy, as in Raghuvanshi and Lin, "Interactive Sound Synthesis for Large Scale
// Environments" (2006). We keep each member's own shape and pattern, so a merged mode still knows where it
// was struck.
#include "runtime/sound/model.hpp"

#include <cmath>

namespace tetrachord::sound {
namespace {

template <class T>
T interpolate(const std::vector<T>& values, const SurfacePoint& at) {
    return values[at.corners[0]] * at.weights[0] + values[at.corners[1]] * at.weights[1] +
           values[at.corners[2]] * at.weights[2];
}

/// Each member's pattern, squared and averaged over the grid.
std::vector<float> mean_square_patterns(const Acoustics& acoustics) {
    const std::size_t count = acoustics.members.size();
    std::vector<float> powers(count, 0);
    for (std::size_t row = 0; row < acoustics.patterns.size(); row += count) {
        for (std::size_t i = 0; i < count; ++i)
            powers[i] += square(static_cast<float>(acoustics.patterns[row + i]));
    }
    for (std::size_t i = 0; i < count; ++i)
        powers[i] *= square(acoustics.pattern_scales[i] / acoustics.pattern_side);
    return powers;
}

/// Adds a weighted sum of rows of the shapes, along a direction. They are read together, so that their cache
/// misses overlap.
void add_shape_rows(const Modes& modes, const Triangle& rows, Vec3 weights, Vec3 direction,
                    std::span<float> sums) noexcept {
    const std::size_t count = sums.size();
    const auto row = [&](int which) {
        return [count, x = modes.shapes.data() + 3 * count * rows[which],
                push = weights[which] * direction](std::size_t i) {
            return push.x * x[i] + push.y * x[count + i] + push.z * x[2 * count + i];
        };
    };
    const std::array each{row(0), row(1), row(2)};
    for (std::size_t i = 0; i < count; ++i)
        sums[i] += (each[0](i) + each[1](i) + each[2](i)) * modes.shape_scales[i];
}

/// Each solved mode's shape along a direction.
void find_motions(const Modes& modes, const SurfacePoint& at, Vec3 direction, std::span<float> out) noexcept {
    std::ranges::fill(out, 0.0F);
    if (modes.blends.empty()) {
        add_shape_rows(modes, at.corners, at.weights, direction, out);
        return;
    }
    for (int corner = 0; corner < 3; ++corner) {
        const auto [a, b, c] = modes.blends.of_vertices[at.corners[corner]];
        const Vec3 weights(Blends::weight(a), Blends::weight(b), Blends::weight(c));
        add_shape_rows(modes, {Blends::row(a), Blends::row(b), Blends::row(c)}, at.weights[corner] * weights,
                       direction, out);
    }
}

}  // namespace

Result<std::shared_ptr<const Model>> Model::create(std::shared_ptr<const Asset> asset) {
    if (!asset->can_sound())
        return Error::of("the asset has no modes: it was cooked with --mesh-only", "Run springgen on it");
    if (asset->modes.count() + asset->tail.resonators.size() + asset->air.count() > max_modes) {
        return Error::of("the asset has more than " + std::to_string(max_modes) + " modes",
                         "Cook it with a smaller --modes");
    }
    return std::shared_ptr<const Model>(new Model(std::move(asset)));
}

Model::Model(std::shared_ptr<const Asset> asset)
    : asset_(std::move(asset)),
      grid_(asset_->surface),
      tail_(*asset_),
      member_shares_(mean_square_patterns(asset_->acoustics)) {
    const Acoustics& acoustics = asset_->acoustics;
    for (std::size_t r = 0; r < acoustics.resonator_count(); ++r) {
        const Index first = acoustics.member_starts[r];
        const std::span shares(&member_shares_[first], acoustics.member_starts[r + 1] - first);
        float power = 0;
        for (const float share : shares) power += share;
        for (float& share : shares) share = power > 0 ? share / power : 1.0F / shares.size();
        const Index mode = acoustics.members[first];
        resonators_.push_back({static_cast<float>(asset_->imperfection.ringing_hz(asset_->modes, mode)),
                               acoustics.decay_rates[mode], std::sqrt(power), Kind::solved, mode});
    }
    for (Index number = 0; const TailResonator& r : asset_->tail.resonators)
        resonators_.push_back({r.frequency_hz, r.decay_rate, r.rms_pattern(), Kind::tail, number++, r.modes});
    const Air& air = asset_->air;
    for (Index number = 0; number < air.count(); ++number) {
        const AirMode& mode = air.modes[number];
        if (mode.frequency_hz < lowest_audible_hz || mode.frequency_hz > highest_audible_hz) continue;
        float power = 0;
        for (std::size_t at = number; at < air.patterns.size(); at += air.count())
            power += square(air.patterns[at]);
        resonators_.push_back(
            {mode.frequency_hz, mode.decay_rate(), std::sqrt(power) / Air::pattern_side, Kind::air, number});
    }
}

std::span<float> Model::of_kind(Kind kind, std::span<float> all) const noexcept {
    const auto own = std::ranges::equal_range(resonators_, kind, {}, &Resonator::kind);
    return all.subspan(own.begin() - resonators_.begin(), own.size());
}

void Model::take_air(std::span<const float> by_mode, std::span<float> all) const noexcept {
    for (float& value : of_kind(Kind::air, all)) value = by_mode[resonators_[&value - all.data()].number];
}

float Model::radius() const noexcept {
    return static_cast<float>(distance(asset_->facts.lower, asset_->facts.upper) / 2);
}

Vec3 Model::position(const SurfacePoint& at) const noexcept {
    return interpolate(asset_->surface.positions, at);
}

Vec3 Model::normal(const SurfacePoint& at) const noexcept {
    const Vec3 sum = interpolate(asset_->surface.normals, at);
    return dot(sum, sum) > 1e-6F ? normalize(sum) : asset_->surface.normals[at.corners[0]];
}

float Model::curvature(const SurfacePoint& at) const noexcept {
    return interpolate(asset_->surface.curvatures, at);
}

void Model::excitation(const SurfacePoint& at, Vec3 direction_local, std::span<float> out) const noexcept {
    const Modes& modes = asset_->modes;
    const std::size_t count = modes.count();
    std::array<float, max_modes> along;
    find_motions(modes, at, direction_local, std::span(along).first(count));

    const Acoustics& acoustics = asset_->acoustics;
    for (std::size_t r = 0; r < acoustics.resonator_count(); ++r) {
        const Index first = acoustics.member_starts[r];
        const Index end = acoustics.member_starts[r + 1];
        out[r] = along[acoustics.members[first]];
        if (end == first + 1) continue;
        float energy = 0;
        for (Index m = first; m < end; ++m) energy += member_shares_[m] * square(along[acoustics.members[m]]);
        out[r] = std::copysign(std::sqrt(energy), out[r]);
    }
    tail_.excitation(at, position(at), direction_local, of_kind(Kind::tail, out));
    if (asset_->air.empty()) return;
    std::array<float, Air::max_modes> of_air;
    asset_->air.excitation(position(at), direction_local, std::span(along).first(count), of_air);
    take_air(of_air, out);
}

void Model::radiation(Vec3 direction_local, std::span<float> out) const noexcept {
    const Acoustics& acoustics = asset_->acoustics;
    const std::size_t count = acoustics.members.size();
    const auto [nodes, weights] = acoustics.blend(direction_local);
    std::array<const std::uint16_t*, 4> rows{};
    for (std::size_t i = 0; i < 4; ++i) rows[i] = acoustics.patterns.data() + nodes[i] * count;
    std::array<float, max_modes> gains;
    for (std::size_t m = 0; m < count; ++m) {
        gains[m] = acoustics.pattern_scales[m] * (weights[0] * rows[0][m] + weights[1] * rows[1][m] +
                                                  weights[2] * rows[2][m] + weights[3] * rows[3][m]);
    }
    for (std::size_t r = 0; r < acoustics.resonator_count(); ++r) {
        float power = 0;
        for (Index m = acoustics.member_starts[r]; m < acoustics.member_starts[r + 1]; ++m)
            power += square(gains[m]);
        out[r] = std::sqrt(power);
    }
    tail_.radiation({nodes, weights}, of_kind(Kind::tail, out));
    if (asset_->air.empty()) return;
    asset_->air.radiation(direction_local, gains);
    take_air(gains, out);
}

}  // namespace tetrachord::sound
