#pragma once

#include <memory>

#include "formats/result.hpp"
#include "runtime/base/soft_events.hpp"
#include "runtime/sound/soft/cavity.hpp"
#include "runtime/sound/soft/kernels.hpp"
#include "runtime/sound/soft/multipoles.hpp"

namespace tetrachord {
struct Asset;
}

namespace tetrachord::sound {

struct Stiffness;

inline constexpr std::size_t soft_mode_count = 96;  // a ball's loudest mode, its breathing, is about the 50th
static_assert(soft_mode_count % slice_floats == 0, "SoftKernels::project takes them");
using SoftModes = std::array<float, soft_mode_count>;

/// The springs under one set of tensions.
struct SoftTuning {
    SpringMatrix matrix;
    float top_omega = 1;  // rad/s, as are the modes'; 0 for a mode that the network does not have
    SoftModes omegas{};
    bool taut = false;
};

/// A soft network made ready to sound. It never changes, so bodies and engines share it.
///
/// Its fields are laid out as soft/kernels.hpp says, and scaled by the root of each node's mass.
class SoftModel {
public:
    /// The springs are stepped at this multiple of their top frequency. Symplectic Euler needs pi; the rest
    /// is room for the dampers, and for the interpolator.
    static constexpr float oversampling = 4;

    /// The nodes in `held` do not move. `cooked`, if the network stands for such an asset, lends the
    /// radiation that was solved for its true shape.
    static Result<std::shared_ptr<const SoftModel>> create(const SoftNetwork& network,
                                                           std::span<const Index> held = {},
                                                           const Asset* cooked = nullptr);

    /// `tensions` are as in Retune, for a stiffness factor of 1.
    [[nodiscard]] SoftTuning tune(std::span<const float> tensions) const;

    /// Steps a second, untuned.
    [[nodiscard]] float step_rate() const noexcept {
        return oversampling * resting.top_omega / static_cast<float>(2 * pi);
    }

    [[nodiscard]] std::size_t field_size() const noexcept {
        return (places.size() + slice_nodes - 1) / slice_nodes * slice_floats;
    }
    [[nodiscard]] std::size_t field_index(Index node, int axis) const noexcept {
        return places[node] / slice_nodes * slice_floats + axis * slice_nodes + places[node] % slice_nodes;
    }

    /// Takes from a field its part along the rigid motions, from the `first` on.
    void remove_rigid(std::span<float> field, std::size_t first = 0) const noexcept;
    static constexpr std::size_t first_turn = 3;

    SoftNetwork network;
    SoftTuning resting;
    std::vector<Index> places;   // of each node in the slices
    std::vector<float> scales;   // 1 / sqrt(mass); 0 for a node that is held
    std::size_t pair_count = 0;  // of linked nodes: the springs that one step updates
    float mass = 0;              // kg
    float radius = 0;            // m, of the sphere that radiates in the body's place

    // Fields, one after another.
    std::vector<float> rigid;       // none if a node is held; else three shifts, then the turns
    std::vector<float> modes;       // soft_mode_count of them
    std::vector<float> drives;      // the modes as an impact meets them; empty if that is as they are
    std::vector<float> multipoles;  // each one's product with a velocity is that multipole's velocity

    std::vector<float> mode_multipoles;  // the same, over the modes
    Mat3 dipoles{0};                     // the same, for the three of order 1, over the whole body's velocity

    std::vector<CavityMode> cavity_modes;
    std::vector<float> gas;  // a field, or empty: the cavity's air holds  (gas . displacement)^2 / 2

private:
    void lay_out(const Stiffness& stiffness);
    void append_field(const std::vector<double>& motion, std::vector<float>& fields) const;
    void weigh_elements();
    void seal_cavity();
    void add_block(SpringMatrix& matrix, Index link, Index node, const DMat3& block, DVec3& rounding) const;
    void cover_rounding(SpringMatrix& matrix, std::span<const DVec3> roundings) const;

    SoftKernels kernels_ = vector_soft_kernels();
    SpringMatrix slack_;
    float slack_top_omega_ = 1;
    std::vector<Index> diagonal_links_;               // where each node's own block lies
    std::vector<std::array<Index, 4>> spring_links_;  // where each spring's blocks lie: aa, ab, ba, bb
};

}  // namespace tetrachord::sound
