// Finds the best strike in an ordinary recording, among silence, handling and other strikes.
#pragma once

#include "formats/os/files.hpp"
#include "formats/wav/wav.hpp"
#include "tools/springgen/match/partials.hpp"

namespace tetrachord::springgen {

struct RecordedStrike {
    double seconds = 0;  // into the recording
    std::vector<RecordedPartial> partials;
    std::uint64_t hash = 0;  // of the file
};

/// Fails, with the cause, if nothing in it rings.
Result<RecordedStrike> find_strike(const Clip& recording);
Result<RecordedStrike> read_strike(const Path& wav);

}  // namespace tetrachord::springgen
