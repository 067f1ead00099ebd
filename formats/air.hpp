// The air in a body's hollows. A mode's pressure is P(t) psi(x), where psi^2 integrates to 1 over its hollow.
// A wall that pushes the volume flow Q into the air at x drives it as
//
//     P'' + 2 d P' + omega^2 P = air_density sound_speed^2 psi(x) Q'.
//
// Like a mode of the solid it has unit modal mass, with the displacement P / (sqrt(air_density) sound_speed
// omega).
#pragma once

#include <span>
#include <vector>

#include "formats/acoustics.hpp"

namespace tetrachord {

struct Modes;
struct Surface;

/// A resonance of air within rigid walls.
struct AirResonance {
    float frequency_hz = 0;
    float boundary_rate = 0;  // 1/s of decay, by viscosity and heat conduction at the walls
    float mouth_rate = 0;     // 1/s, by radiation from the openings

    static void fields(auto& self, auto& visit) {
        visit(self.frequency_hz, self.boundary_rate, self.mouth_rate);
    }
};

struct AirMode : AirResonance {
    Index hollow = 0;
    Vec3 force{0};   // on the body for unit P: minus the integral of psi n over the walls
    Vec3 torque{0};  // likewise, about the centre of mass

    // What follows depends on the walls' material. They move in this mode as a rigid body, and by
    // Air::wall_shares of their own modes.
    Vec3 translation{0};  // 1/sqrt(kg)
    Vec3 rotation{0};     // rad / (m sqrt(kg))
    float wall_rate = 0;  // 1/s of decay, by the walls' loss and radiation

    [[nodiscard]] float decay_rate() const { return boundary_rate + mouth_rate + wall_rate; }

    static void fields(auto& self, auto& visit) {
        AirResonance::fields(self, visit);
        visit(self.hollow, self.force, self.torque, self.translation, self.rotation, self.wall_rate);
    }
};

/// A lengthwise resonance of the air above a liquid.
struct ColumnMode : AirResonance {
    float transfer = 0;  // the mouth's volume flow over the liquid surface's at resonance, divided by Q

    static void fields(auto& self, auto& visit) {
        AirResonance::fields(self, visit);
        visit(self.transfer);
    }
};

/// A sealed cavity, or the inside of an open vessel.
struct Hollow {
    static constexpr std::size_t column_modes = 3;
    static constexpr std::size_t fill_steps = 32;

    float volume = 0;  // m^3

    // The rest is for a vessel alone. Step s of `columns` has (1 - s / fill_steps)^2 of the volume as air.
    std::vector<ColumnMode> columns;  // [step column_modes + mode]

    // Which cells of a grid are in the hollow: a bit for each, x fastest.
    Mat3 axes{1};    // columns are unit vectors in local space
    Vec3 corner{0};  // m along those axes
    float cell = 0;  // m
    std::array<Index, 3> size{};
    std::vector<std::uint8_t> mask;

    [[nodiscard]] bool sealed() const { return columns.empty(); }

    /// Always false for a sealed cavity.
    [[nodiscard]] bool contains(Vec3 point_local) const noexcept;

    /// A vessel's resonances when it holds this many m^3 of liquid.
    [[nodiscard]] std::array<ColumnMode, column_modes> column(float liquid) const noexcept;

    static void fields(auto& self, auto& visit) {
        visit(self.volume, self.columns, self.axes, self.corner, self.cell, self.size, self.mask);
    }
};

struct Air {
    static constexpr std::size_t max_modes = 256;
    static constexpr Index pattern_side = 13;

    std::vector<Hollow> hollows;  // largest first
    std::vector<AirMode> modes;   // ascending

    // psi at the Surface's vertices, as pressures[vertex count + mode] * pressure_scales[mode], in m^(-3/2).
    // Only a soft body needs them, so a small asset may have none.
    std::vector<std::int16_t> pressures;
    std::vector<float> pressure_scales;

    // Far fields in the unit of Acoustics::patterns, as [node count + mode], on the nodes of `pattern_grid`.
    std::vector<float> mouth_patterns;  // of the openings alone, with the walls still
    std::vector<float> patterns;        // of the openings and the walls together

    std::vector<float> wall_shares;  // [solved mode * count + mode]

    [[nodiscard]] std::size_t count() const { return modes.size(); }
    [[nodiscard]] float pressure(std::size_t mode, std::size_t vertex) const {
        return pressures.empty()
                   ? 0
                   : static_cast<float>(pressures[vertex * count() + mode]) * pressure_scales[mode];
    }

    /// Each mode's wall velocity along `push` at a point, for unit modal velocity; and so the modal velocity
    /// that a unit impulse there gives. `solved` holds the same for the solid's own modes.
    void excitation(Vec3 point_local, Vec3 push_local, std::span<const float> solved,
                    std::span<float> out) const noexcept;

    /// Each mode's pattern towards a direction.
    void radiation(Vec3 direction_local, std::span<float> out) const noexcept;

    /// The factors on a mode's frequency and decay rate when its vessel holds this many m^3 of liquid.
    [[nodiscard]] std::pair<float, float> filled(std::size_t mode, float liquid) const noexcept;

    [[nodiscard]] static Acoustics pattern_grid() { return {.pattern_side = pattern_side}; }

    [[nodiscard]] bool empty() const { return modes.empty(); }
    [[nodiscard]] Fault fault(const Surface& surface, const Modes& solved) const;

    static void fields(auto& self, auto& visit) {
        visit(self.hollows, self.modes, self.pressures, self.pressure_scales, self.mouth_patterns,
              self.patterns, self.wall_shares);
    }
};

}  // namespace tetrachord
