// What a person needs to know of a cooked asset, to tell whether it is the object that was meant.
#pragma once

#include "formats/asset.hpp"
#include "formats/os/files.hpp"

namespace tetrachord::batch {

struct Figures {
    Figures(const Asset& asset, const Path& file);

    /// "steel, 0.2 x 0.1 x 0.1 m, 1.25 kg, lowest mode 523 Hz, rings 2.3 s, 412 kB"
    [[nodiscard]] std::string summary() const;

    std::string material;
    DVec3 size;               // m
    double mass;              // kg
    bool sounds;              // false after --mesh-only
    double lowest_hz = 0;     // 0 if it has no modes
    double ring_seconds = 0;  // the longest T60 among the modes that are heard
    std::uint64_t bytes = 0;
};

/// Three figures, with no exponent.
[[nodiscard]] std::string rounded(double value);

}  // namespace tetrachord::batch
