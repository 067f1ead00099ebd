// The modes of one connected part: solve, estimate the error, refine where it is, and solve again. The
// elements are quadratic at first, and cubic from when that pays, as far as can be afforded.
#pragma once

#include <limits>

#include "tools/springgen/fem/elements.hpp"
#include "tools/springgen/models/model.hpp"

namespace tetrachord::springgen {

/// The errors that are reported are the estimates times this, so that they cover the true ones.
inline constexpr double error_margin = 1 / 0.6;

/// A mode that may be further out than this is not resolved at all.
inline constexpr double unresolved_error = 0.25;

/// The error that a mode may have. The ear places high partials less exactly than the pitch, and a damped one
/// no closer than its bandwidth.
[[nodiscard]] double allowance(const Problem& problem, std::size_t mode, double hz);

/// The size of the first mesh for a part that carries `share` of the body's modes.
[[nodiscard]] std::size_t first_tet_count(const Wanted& wanted, double share);

/// One solve, of any number of parts.
[[nodiscard]] Spectrum solve_elements(const Problem& problem, const Elements& elements);

/// As `refined`, keeping to the problem's clamps and to the borders of its materials.
[[nodiscard]] TetMesh refined_for(const Problem& problem, const TetMesh& mesh,
                                  const std::vector<double>& errors, std::size_t tets);

/// What a part has of the whole body.
struct Portion {
    double share = 1;                                            // of the wanted modes
    double cutoff_hz = std::numeric_limits<double>::infinity();  // the body wants no mode above this
};

struct Refinement {
    TetMesh mesh;
    Elements elements;
    Spectrum spectrum;
    std::vector<float> errors;  // of each frequency, with the margin
    std::vector<float> strain_shares;
};

[[nodiscard]] Refinement refine_part(const Problem& asked, const TetMesh& part, const Portion& portion);

}  // namespace tetrachord::springgen
