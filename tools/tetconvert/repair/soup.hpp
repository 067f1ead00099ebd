// Triangles with no promises, and the first questions to ask of them. All of repair works in a space where
// the source's longest side is 1, so its tolerances are shares of that side.
#pragma once

#include "tools/geometry/topology.hpp"

namespace tetrachord::convert {

struct Face {
    Triangle corners;
    std::int8_t given =
        1;  // 1 if wound as the source had it, -1 if turned over, 0 if the source had both or neither

    void turn_over() {
        corners = flipped(corners);
        given = static_cast<std::int8_t>(-given);
    }
};

struct Soup {
    std::vector<DVec3> points;
    std::vector<Face> faces;
};

[[nodiscard]] std::vector<Face> to_faces(std::span<const Triangle> triangles);

[[nodiscard]] inline Edge ends_of(std::span<const Face> faces, Side side) {
    const Triangle& corners = faces[side / 3].corners;
    return {corners[side % 3], corners[(side + 1) % 3]};
}

/// Faces that are joined by edges with no third face, all wound the same way.
struct Component {
    std::vector<Face> faces;
    std::vector<Edge> border;  // each edge as often as it runs more one way than the other

    [[nodiscard]] bool closed() const { return border.empty(); }
};

struct ComponentMeasures {
    double area = 0;
    double volume = 0;     // signed, and meaningful only if the faces are closed
    double agreement = 0;  // from 1 if all the area is wound as given, to -1 if none is
};

[[nodiscard]] ComponentMeasures measure(std::span<const DVec3> points, std::span<const Face> faces);

/// The directed edges that no other side cancels.
[[nodiscard]] std::vector<Edge> border_of(std::span<const Face> faces);

/// Each component is wound as most of its area was given.
[[nodiscard]] std::vector<Component> find_components(std::span<const DVec3> points, std::vector<Face> faces);

[[nodiscard]] std::vector<Face> faces_of(std::span<const Component> components);

}  // namespace tetrachord::convert
