#pragma once

#include "runtime/sound/mix/delay_bus.hpp"

namespace tetrachord::sound {

/// What the voices give to a room. Audio thread, once it is made.
struct RoomInput {
    /// `travel` is the longest delay that a voice may have, in frames.
    RoomInput(float room_height, float amplitude_kept, float sample_rate, std::size_t travel)
        : height(room_height),
          reflectance(amplitude_kept),
          frames_per_metre(sample_rate / static_cast<float>(sound_speed)),
          longest_floor_delay(2 * height * frames_per_metre),
          floor(travel + static_cast<std::size_t>(longest_floor_delay)),
          send(travel),
          crowd(travel) {}

    /// Beside the direct sound.
    struct Reflection {
        float share = 0;
        float delay = 0;  // frames
    };

    /// Whatever lies under the floor is part of it, as the ground's slabs are, and has no image in it.
    [[nodiscard]] Reflection off_floor(Vec3 source, Vec3 listener, float radius) const noexcept {
        const Vec3 up = pose.rotation * Vec3(0, 1, 0);
        const float above = dot(up, source - pose.position);
        if (above < -1e-4F) return {};
        const float direct = distance(source, listener);
        const float heights = std::max(0.0F, above) * std::max(0.0F, dot(up, listener - pose.position));
        const float reflected = std::sqrt(square(direct) + 4 * heights);
        const float nearest = std::max(radius, 0.01F);
        return {reflectance * std::max(direct, nearest) / std::max(reflected, nearest),
                std::min(4 * heights / (reflected + direct + 1e-9F) * frames_per_metre, longest_floor_delay)};
    }

    /// Counts a source's block, of this mean square at 1 m. Returns whether it has earned a floor image of
    /// its own: all have while they are few, and otherwise only those that stand out, so the work is bounded.
    bool note(Vec3 position, float power) noexcept {
        constexpr int most_images = 16;
        moment += DVec3(position) * double{power};
        weight += power;
        block.power += power;
        ++block.sources;
        return last_block.sources <= most_images || power * most_images > last_block.power;
    }

    struct Census {
        int sources = 0;
        float power = 0;
    };

    Pose pose;  // of the middle of the floor
    float height;
    float reflectance;  // of every surface, in amplitude
    float frames_per_metre;
    float longest_floor_delay;
    StereoBus floor;  // each source's own first reflection, as it reaches the ears
    DelayBus send;    // all the sources, as heard from 1 m
    DelayBus crowd;   // likewise those that share one image in the floor
    Census block;
    Census last_block;
    DVec3 moment{0};  // over `weight`, the centre of all that has sounded lately
    double weight = 0;
};

}  // namespace tetrachord::sound
