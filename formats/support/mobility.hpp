// How a body gives way at the point where it is struck: its solved modes, and above them the continuum of a
// thin plate or shell (Cremer, Heckl and Petersson, "Structure-Borne Sound", 2005, chapter 5).
#pragma once

#include <array>

#include "formats/math.hpp"

namespace tetrachord {

struct Asset;
struct Material;

/// The modes at one point and along one direction, gathered into half-octave bands. Each band acts as one
/// oscillator with the same mass and the same static give.
struct PointMobility {
    struct Band {
        double inverse_mass = 0;  // 1/kg: the sum of the squared mass-normalised shapes
        double compliance = 0;    // m/N: the same sum, with each over its omega squared
    };
    std::array<Band, 44> bands;  // from 1 Hz

    void add(double omega, double inverse_mass) noexcept;
};

/// The asset must outlive it. Queries may come from any thread, and do not allocate.
class Mobility {
public:
    /// An asset whose modes were never solved is taken as a plate of its mean thickness.
    explicit Mobility(const Asset& asset);

    /// An endless plate, with Zener's mobility 1 / (8 sqrt(D density thickness)) at every point.
    Mobility(const Material& material, double thickness);

    /// `vertex` is one of the asset's Surface, if it has modes, and `push_local` is a unit vector.
    [[nodiscard]] PointMobility at(std::size_t vertex, Vec3 push_local) const noexcept;

private:
    const Asset* solved_ = nullptr;  // null if there are no modes
    PointMobility unsolved_;
};

}  // namespace tetrachord
