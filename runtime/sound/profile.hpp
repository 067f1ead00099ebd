// The roughness of a surface along a line, as in van den Doel, Kry and Pai, "FoleyAutomatic" (2001): fractal
// noise or a recording, read at the speed of the contact. We keep it at every octave of smoothness, which
// both prevents aliasing at speed and gives the blunter reading of a wide or rolling contact.
#pragma once

#include <memory>
#include <vector>

#include "formats/math.hpp"
#include "formats/result.hpp"
#include "runtime/sound/dsp/block.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord::sound {

class Profile {
public:
    /// The gradient of a surface whose heights have the power spectrum wavenumber^-slope.
    static std::shared_ptr<const Profile> fractal(double slope);

    /// A recording of a scrape, which plays at its own pitch when a body slips at `recorded_speed` m/s.
    static Result<std::shared_ptr<const Profile>> recorded(const Clip& clip, double recorded_speed = 0.25);

    static constexpr float finest_patch = 25e-6F;  // m

    /// One block of a contact's passage. Speed and gain move evenly from their first value to their second.
    struct Pass {
        float step_from, step_to;  // m a frame
        float gain_from, gain_to;  // the rms of the result
        float patch;               // m; the contact feels nothing finer
    };

    struct Cursor {
        double place = 0;  // m along the profile
        Vec2 smoothed{0};  // the two stages of the patch's low-pass filter
    };

    /// Adds the profile to `out`, and moves the cursor on. Audio thread.
    void read(const Pass& pass, Cursor& cursor, Block& out) const noexcept;

private:
    Profile(std::vector<float> samples, double spacing, double patch_scale);

    struct Level {
        std::vector<float> samples;  // a loop, whose first sample is repeated at its end
        float rms;
    };
    std::vector<Level> levels_;  // each half as fine as the last
    double spacing_;             // m, of the finest
    double patch_scale_;  // a recording was made through a patch already, and is not dulled by it twice
};

}  // namespace tetrachord::sound
