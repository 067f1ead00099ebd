// Air particles and the bubbles that they become, after Yamamoto, "The Framework of Sound Rendering for
// Particle-Based Physics". One air particle sits above each particle of the free surface. It has no mass: it
// rides with the water round it, and slips out of a gap that closes slowly. If water shuts it in, alone or
// against a solid, it is trapped. A bubble of its size would ring far too low, so it stands for a thin film
// of air, which is shared out over measured sizes.
#pragma once

#include "runtime/physics/water/bubble_sizes.hpp"
#include "runtime/physics/water/fluid.hpp"
#include "runtime/physics/water/water.hpp"

namespace tetrachord::physics::water {

class Air {
public:
    Air(const Scale& scale, std::uint64_t seed);

    /// Moves the air on by `seconds`, notes what is trapped, and covers any bare surface. The fluid must know
    /// its surface.
    void follow(Fluid& fluid, float seconds);

    /// Replaces `bubbles` with those of the air that has been trapped since the last call, spread over the
    /// frames from `start` up to `end`.
    void release(const Scale& scale, Frame start, Frame end, std::vector<Trapped>& bubbles);

    struct Parcel {
        Vec3 point{0};
        Vec3 velocity{0};

        // The water round it.
        float wetness = 0;  // 0.15 above a calm surface, and 1 deep within
        float stir = 0;     // the spread of the water's velocities
        Index nearest = 0;

        float struck = 0;  // the speed at which a wall ran into it; 0 unless it lies against one
    };
    [[nodiscard]] std::span<const Parcel> parcels() const noexcept { return parcels_; }

    struct Pocket {
        Vec3 point;
        float stir;  // m/s
        Index source;
        float area = 1;        // of its film
        bool shallow = false;  // it lies in a sheet of water on a solid, which has no room for large bubbles
    };
    void trap(const Pocket& pocket);

    /// Traps the air under a particle that has run into a solid at this speed (m/s), unless it did so alone
    /// or under water. `point` is a spacing above the place.
    void land(const Fluid& fluid, Vec3 point, float speed);

private:
    void sense(const Fluid& fluid, Parcel& parcel) const noexcept;
    void move(const Fluid& fluid, Parcel& parcel, float seconds) const noexcept;
    void cover_surface(const Fluid& fluid);

    float spacing_;  // m
    BubbleSizes sizes_;
    BubbleSizes shallow_sizes_;
    Random random_;
    std::vector<Parcel> parcels_;
    std::vector<bool> covered_;  // by particle
    std::vector<Pocket> pockets_;
};

}  // namespace tetrachord::physics::water
