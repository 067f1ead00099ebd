#pragma once

#include "tools/springgen/air/wave_field.hpp"

namespace tetrachord::springgen {

/// Hollow::columns, from a vessel's lowest mode.
[[nodiscard]] std::vector<ColumnMode> filling_columns(const AirVolumes& air, const WaveField& lowest);

}  // namespace tetrachord::springgen
