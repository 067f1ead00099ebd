// How water in or around one body changes its sound. Each mode carries its own share of water along
// (physics/water/added_mass.hpp), which lowers its pitch; shear in that water shortens its ring.
#pragma once

#include "runtime/base/mode_load.hpp"
#include "runtime/physics/water/added_mass.hpp"
#include "runtime/physics/water/water.hpp"
#include "runtime/sound/model.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord {

class WaterLoading {
public:
    /// If `as_one`, the lowest modes stand for all, and the load is all in `controls`. That suits a soft
    /// body, whose springs have no modes to tune apart.
    WaterLoading(std::shared_ptr<const sound::Model> model, bool as_one);

    /// Does the next part of a round: finding where the water lies, and then what it does to each batch of
    /// modes. Returns the work that it took, in WetSurface's units.
    std::size_t measure(const physics::water::Water& water, const Pose& pose, Vec3 gravity);

    /// Whether the last round is over, and was begun with the water at rest.
    [[nodiscard]] bool up_to_date() const noexcept { return next_batch_ == batches() && seen_at_rest_; }

    /// The water has moved, or has all gone.
    void stir() noexcept { seen_at_rest_ = false; }
    void dry();

    /// Eases what is heard towards what was measured, by a tick. Returns the loads that have changed enough
    /// to tell the voice of, with no time or body.
    [[nodiscard]] std::vector<ModeLoad> ease(const physics::water::Settings& liquid);

    /// Factors on the body's own controls.
    [[nodiscard]] const sound::Controls& controls() const noexcept { return controls_; }

    /// Whether no trace of the water is left.
    [[nodiscard]] bool is_dry() const noexcept { return dry_; }

private:
    struct Mode {
        Index number = 0;  // among the solved modes, or in the tail
        float hz = 0;
        float decay_rate = 0;
        physics::water::WetSurface::AddedMass measured;
        float volume = 0;  // as it is heard
        bool known = false;
        ModeLoad::Factors told;
    };

    [[nodiscard]] std::size_t batches() const noexcept {
        return (solved_count_ + ModeLoad::size - 1) / ModeLoad::size;
    }
    void load_tail();
    std::size_t survey(const physics::water::Water& water, const Pose& pose, Vec3 gravity);
    [[nodiscard]] ModeLoad::Factors factors(const Mode& mode, const physics::water::Settings& liquid) const;

    std::shared_ptr<const sound::Model> model_;
    bool as_one_;
    std::vector<Mode> modes_;       // by resonator
    std::size_t solved_count_ = 0;  // the rest of them are the tail
    physics::water::WetSurface wet_;
    std::size_t next_batch_ = 0;
    bool seen_at_rest_ = false;
    bool dry_ = false;
    float covered_ = 0;  // the share of the surface, as it is heard
    sound::Controls controls_;
};

}  // namespace tetrachord
