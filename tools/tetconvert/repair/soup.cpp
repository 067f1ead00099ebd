#include "tools/tetconvert/repair/soup.hpp"

#include <algorithm>
#include <cstdlib>

namespace tetrachord::convert {

std::vector<Face> to_faces(std::span<const Triangle> triangles) {
    std::vector<Face> faces(triangles.size());
    std::ranges::transform(triangles, faces.begin(), [](const Triangle& triangle) { return Face{triangle}; });
    return faces;
}

ComponentMeasures measure(std::span<const DVec3> points, std::span<const Face> faces) {
    ComponentMeasures sums;
    for (const Face& face : faces) {
        const DVec3 normal = vector_area(points, face.corners);
        sums.area += length(normal);
        sums.volume += dot(normal, points[face.corners[0]] - points[faces[0].corners[0]]) / 3;
        sums.agreement += face.given * length(normal);
    }
    if (sums.area > 0) sums.agreement /= sums.area;
    return sums;
}

std::vector<Edge> border_of(std::span<const Face> faces) {
    const EdgeTable table(faces);
    std::vector<Edge> border;
    for (std::size_t edge = 0; edge < table.size(); ++edge) {
        const Edge ends = ends_of(faces, table[edge][0]);
        int net = 0;
        for (const Side side : table[edge]) net += ends_of(faces, side) == ends ? 1 : -1;
        border.insert(border.end(), std::abs(net), net > 0 ? ends : Edge{ends[1], ends[0]});
    }
    return border;
}

std::vector<Component> find_components(std::span<const DVec3> points, std::vector<Face> faces) {
    const std::vector<Side> twins = EdgeTable(faces).twins();
    std::vector<Component> components;
    std::vector<std::int8_t> turns(faces.size(),
                                   0);  // 1 to keep a face's winding, -1 to turn it; 0 if not reached
    for (Index seed = 0; seed < faces.size(); ++seed) {
        if (turns[seed] != 0) continue;
        turns[seed] = 1;
        std::vector<Index> members{seed};
        bool seamless = true;
        for (std::size_t i = 0; i < members.size(); ++i) {
            for (Side side = 3 * members[i]; side < 3 * members[i] + 3; ++side) {
                const Side twin = twins[side];
                seamless &= twin != none;
                if (twin == none) continue;
                const int turn =
                    ends_of(faces, side) == ends_of(faces, twin) ? -turns[side / 3] : turns[side / 3];
                if (turns[twin / 3] == 0) {
                    turns[twin / 3] = static_cast<std::int8_t>(turn);
                    members.push_back(twin / 3);
                }
                seamless &= turns[twin / 3] == turn;
            }
        }
        std::ranges::sort(members);
        Component& component = components.emplace_back();
        for (const Index member : members) {
            component.faces.push_back(faces[member]);
            if (turns[member] < 0) component.faces.back().turn_over();
        }
        if (measure(points, component.faces).agreement < 0)
            std::ranges::for_each(component.faces, &Face::turn_over);
        if (!seamless) component.border = border_of(component.faces);
    }
    return components;
}

std::vector<Face> faces_of(std::span<const Component> components) {
    std::vector<Face> faces;
    for (const Component& component : components)
        faces.insert(faces.end(), component.faces.begin(), component.faces.end());
    return faces;
}

}  // namespace tetrachord::convert
