// TetGen (Si, "TetGen, a Delaunay-Based Quality Tetrahedral Mesh Generator", 2015), run as a child program.
#pragma once

#include <atomic>

#include "formats/os/files.hpp"
#include "formats/tet_mesh.hpp"

namespace tetrachord::convert {

/// Fills everything that the surface encloses, cavities included, and keeps its triangles as they are.
/// An error's fault says how the program failed; one with a place names a file that could not be written.
/// What is returned is a valid mesh, but may be incomplete.
Result<TetMesh> run_tetgen(const Path& program, const TriangleMesh& surface, const std::atomic<bool>* cancel);

}  // namespace tetrachord::convert
