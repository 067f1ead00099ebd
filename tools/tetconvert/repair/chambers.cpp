#include "tools/tetconvert/repair/chambers.hpp"

#include <algorithm>
#include <cmath>

#include "formats/support/disjoint_sets.hpp"

namespace tetrachord::convert {
namespace {

constexpr double clearly = 0.8;  // the agreement beyond which a winding is taken to be meant

/// The components' faces in one list.
struct Complex {
    std::vector<Face> faces;
    std::vector<Index> owners;
    EdgeTable table{faces};

    explicit Complex(std::span<const Component> components) : faces(faces_of(components)) {
        for (Index component = 0; component < components.size(); ++component)
            owners.insert(owners.end(), components[component].faces.size(), component);
    }
};

/// Joins the fronts (2 * component) and backs (2 * component + 1) that look at each other around one edge.
void join_around(std::span<const DVec3> points, const Complex& complex, std::span<const Side> sides,
                 DisjointSets& spaces) {
    const Edge ends = ends_of(complex.faces, sides[0]);
    const DVec3 axis = points[ends[1]] - points[ends[0]];
    const DVec3 u =
        cross(axis, std::abs(axis.x) < std::abs(axis.y) ? DVec3(1, 0.1, 0.2) : DVec3(0.1, 1, 0.2));
    const DVec3 v = cross(axis, u) / (length(axis) + 1e-300);
    std::vector<std::pair<double, Index>> fan;  // with the component's side that looks towards greater angles
    for (const Side side : sides) {
        const DVec3 apex = points[complex.faces[side / 3].corners[(side + 2) % 3]] - points[ends[0]];
        fan.emplace_back(std::atan2(dot(apex, v), dot(apex, u)),
                         2 * complex.owners[side / 3] + (ends_of(complex.faces, side) == ends ? 0 : 1));
    }
    std::ranges::sort(fan);
    for (std::size_t i = 0; i < fan.size(); ++i)
        spaces.join(fan[i].second, fan[(i + 1) % fan.size()].second ^ 1);
}

/// Takes each group of components that is closed just as it is wound, which holds even where they cross.
void take_closed_groups(std::span<const DVec3> points, std::vector<Component>& components,
                        std::vector<Component>& closed) {
    const Complex complex(components);
    DisjointSets groups(components.size());
    for (std::size_t edge = 0; edge < complex.table.size(); ++edge) {
        for (const Side side : complex.table[edge])
            groups.join(complex.owners[side / 3], complex.owners[complex.table[edge][0] / 3]);
    }
    for (const std::vector<Index>& group : groups.sets()) {
        if (group.size() == 1) continue;
        Component whole;
        for (const Index component : group)
            whole.faces.insert(whole.faces.end(), components[component].faces.begin(),
                               components[component].faces.end());
        if (!border_of(whole.faces).empty() || !encloses_something(measure(points, whole.faces))) continue;
        closed.push_back(std::move(whole));
        for (const Index component : group) components[component].faces.clear();
    }
    std::erase_if(components, [](const Component& component) { return component.faces.empty(); });
}

}  // namespace

std::vector<Component> take_chambers(std::span<const DVec3> points, std::vector<Component>& components) {
    std::vector<Component> chambers;
    if (components.size() < 2) return chambers;
    take_closed_groups(points, components, chambers);
    const Complex complex(components);
    DisjointSets spaces(2 * components.size());
    for (std::size_t edge = 0; edge < complex.table.size(); ++edge)
        join_around(points, complex, complex.table[edge], spaces);

    std::vector<bool> used(components.size());
    bool mostly_outward = false;
    std::vector<std::pair<Component, std::vector<Index>>> bounded;
    for (const std::vector<Index>& space : spaces.sets()) {
        Component wall;  // wound away from the space
        for (const Index side : space) {
            if (spaces.find(side) == spaces.find(side ^ 1)) continue;
            for (Face face : components[side / 2].faces) {
                if (side % 2 == 0) face.turn_over();
                wall.faces.push_back(face);
            }
        }
        const ComponentMeasures measures = measure(points, wall.faces);
        if (!encloses_something(measures)) continue;
        if (measures.volume > 0) bounded.emplace_back(std::move(wall), space);
        mostly_outward |= measures.volume < 0 && measures.agreement < -clearly;
    }
    for (auto& [wall, space] : bounded) {
        // The walls of a room between solid parts all face into it.
        if (mostly_outward && measure(points, wall.faces).agreement < -clearly) continue;
        chambers.push_back(std::move(wall));
        for (const Index side : space) used[side / 2] = true;
    }
    std::erase_if(components,
                  [&](const Component& component) { return used[&component - components.data()]; });
    return chambers;
}

}  // namespace tetrachord::convert
