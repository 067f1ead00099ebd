// Shapes for the tests of tetconvert, and the promises that every conversion must keep.
#pragma once

#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"
#include "tools/tetconvert/convert.hpp"

namespace tetrachord::test {

/// A profile of (radius, height) turned about the y axis. It faces outward where the profile climbs.
TriangleMesh revolved(const std::vector<glm::dvec2>& profile, int segments);

/// The lower half of a sphere: one open sheet if `wall` is 0, else a closed wall about that sheet.
TriangleMesh bowl_surface(double radius, double wall, int segments = 24);

TriangleMesh torus_surface(double radius, double tube, int segments = 24);
TriangleMesh moved(TriangleMesh mesh, const DVec3& offset, const DMat3& turn = DMat3(1));
TriangleMesh inside_out(TriangleMesh mesh);
TriangleMesh together(const std::vector<TriangleMesh>& parts);

/// Gives every triangle vertices of its own.
TriangleMesh unwelded(const TriangleMesh& mesh);

double enclosed_volume(const TriangleMesh& mesh);

/// Converts with a small lattice unless told otherwise, and fails the test unless both meshes are valid, the
/// lattice keeps its budget and angles, and the drawn surface is embedded in it.
Asset converted(const TriangleMesh& mesh,
                const convert::Options& options = {.tets = 200, .interior = convert::Interior::solid},
                const std::optional<Path>& tetgen = find_program("tetgen"));

/// The repairs and the warnings, as one text.
std::string story_of(const Asset& asset);

}  // namespace tetrachord::test
