// With so few neighbours, the forces between particles add up to a stress that is not a pure pressure, and
// they would resist shear as a gel does. So each particle's virial is summed, and minus its deviator is
// applied as a stress. For the pressure, that is the kernel gradient correction of Bonet and Lok (1999) to
// first order, and it keeps momentum. Of the numerical viscosity it leaves only the part that acts on
// departures from a linear flow, which damps the particles' jitter and spares waves and eddies.
//
// The correction has no potential: it repays what the particles lose as they slip past each other. Whole and
// unbounded, it would keep up currents of a twentieth of sqrt(g s) for ever. So it is bounded, and, as
// particle shifting does (Sun, Colagrossi, Marrone and Zhang, 2017), it weakens as the water comes to rest.
#pragma once

#include "runtime/physics/water/walls.hpp"

namespace tetrachord::physics::water {

class StressCorrection {
public:
    /// `speed` is the water's rms speed, or that of the fastest solid or tap if it is more.
    void begin_tick(float speed, float gravity, float tension) noexcept;

    /// The stress for a particle. `virial` is that of its neighbours' forces, without the walls'.
    [[nodiscard]] Stress of(Stress virial, float pressure, std::span<const Wall> walls) const noexcept;

private:
    float recent_speed_ = 0;
    float strength_ = 0;
    float surface_pressure_ = 0;
};

}  // namespace tetrachord::physics::water
