#pragma once

#include <memory>
#include <span>
#include <vector>

#include "formats/asset.hpp"
#include "runtime/sound/modal/surface_grid.hpp"
#include "runtime/sound/modal/tail_resonators.hpp"

namespace tetrachord::sound {

/// A cooked asset made ready to sound. It never changes, so bodies and engines share it.
/// The spans that its queries fill hold one value for each resonator. Any thread; they do not allocate.
class Model {
public:
    static constexpr std::size_t max_modes = 4096;

    /// Fails if springgen has not run on the asset.
    static Result<std::shared_ptr<const Model>> create(std::shared_ptr<const Asset> asset);

    /// What a resonator stands for. Those of a kind lie together, ascending, and the kinds in this order.
    enum class Kind : std::uint8_t { solved, tail, air };

    struct Resonator {
        float frequency_hz;
        float decay_rate;  // 1/s
        float rms_gain;    // of its pattern over all directions, Pa m per (sqrt(kg) m/s)
        Kind kind = Kind::solved;
        Index number = 0;  // in the asset: of its strongest solved mode, or among those of its kind
        float modes = 1;   // that it stands for. It takes the energy of them all, but moves as one does
    };

    [[nodiscard]] const Asset& asset() const noexcept { return *asset_; }
    [[nodiscard]] std::span<const Resonator> resonators() const noexcept { return resonators_; }

    /// Half the diagonal of the bounding box, in m.
    [[nodiscard]] float radius() const noexcept;

    [[nodiscard]] const SurfaceGrid& grid() const noexcept { return grid_; }
    [[nodiscard]] SurfacePoint locate(Vec3 point_local, Vec3 push_local = Vec3(0)) const noexcept {
        return grid_.nearest(point_local, push_local);
    }
    [[nodiscard]] Vec3 position(const SurfacePoint& at) const noexcept;
    [[nodiscard]] Vec3 normal(const SurfacePoint& at) const noexcept;
    [[nodiscard]] float curvature(const SurfacePoint& at) const noexcept;

    /// The modal velocity that a unit impulse along `direction_local` gives, in 1/sqrt(kg).
    void excitation(const SurfacePoint& at, Vec3 direction_local, std::span<float> out) const noexcept;

    /// Pressure times distance for unit modal velocity, towards a listener.
    void radiation(Vec3 direction_local, std::span<float> out) const noexcept;

private:
    explicit Model(std::shared_ptr<const Asset> asset);

    /// Of values for all the resonators, those of one kind.
    [[nodiscard]] std::span<float> of_kind(Kind kind, std::span<float> all) const noexcept;

    /// Copies values for the asset's air modes to those that have resonators.
    void take_air(std::span<const float> by_mode, std::span<float> all) const noexcept;

    std::shared_ptr<const Asset> asset_;
    SurfaceGrid grid_;
    TailResonators tail_;
    std::vector<Resonator> resonators_;
    std::vector<float> member_shares_;  // of their resonator's radiated power
};

}  // namespace tetrachord::sound
