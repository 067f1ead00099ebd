#pragma once

namespace tetrachord::bench {

/// The resonator bank beside Faust's, in speed and in error.
void resonator_rows();

}  // namespace tetrachord::bench
