// The same primitives in our rigid world and in its peers, each with its default solver and with sleeping
// off.
#pragma once

#include <memory>
#include <vector>

#include "runtime/physics/world.hpp"

namespace tetrachord::bench {

/// The peers' margins and thresholds suit bodies of about a metre, and the heap's are a tenth of that.
/// Scaling gravity with the lengths leaves the motion, and its timing, the same.
inline constexpr float peer_units_per_metre = 10;

class Contender {
public:
    virtual ~Contender() = default;

    /// Advances by one tick, in as many sub-steps as our world takes by default.
    virtual void tick() = 0;

    /// In metres, by a fresh test of its own shapes, so that the rounding of its edges is not held against
    /// it.
    [[nodiscard]] virtual float deepest_overlap() = 0;
};

std::unique_ptr<Contender> make_our_world(const std::vector<physics::BodyDef>& defs);
std::unique_ptr<Contender> make_bullet_world(const std::vector<physics::BodyDef>& defs);
std::unique_ptr<Contender> make_jolt_world(const std::vector<physics::BodyDef>& defs);  // if it is installed

/// In kg; 0 unless it is dynamic.
[[nodiscard]] float dynamic_mass(const physics::BodyDef& def);

}  // namespace tetrachord::bench
