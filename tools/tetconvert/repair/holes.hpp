// The holes of an open component, and the faces that would close them.
#pragma once

#include "tools/tetconvert/repair/soup.hpp"

namespace tetrachord::convert {

struct Hole {
    std::vector<Index> ring;  // its vertices, wound as the cap is
    std::vector<Face> cap;
    double area = 0;
    double flatness = 0;  // the area seen from the best direction, as a share of the whole
};

/// With every cap added, the component is closed.
[[nodiscard]] std::vector<Hole> find_holes(std::span<const DVec3> points, const Component& component);

/// Keeps only the holes that look like lost faces, and not like openings that were meant.
void keep_lost_faces(std::vector<Hole>& holes, double component_area);

}  // namespace tetrachord::convert
