#include "formats/field/probe_tree.hpp"

#include <algorithm>

namespace tetrachord::field {

ProbeTree make_probe_tree(std::span<const Probe> probes, float spacing) {
    constexpr Index leaf_size = 6;
    std::vector<Vec3> points;
    points.reserve(probes.size());
    for (const Probe& probe : probes) points.push_back(probe.point);
    TreeShape shape = split_at_medians(points, leaf_size);

    ProbeTree tree{.links = std::move(shape.links), .spacing = spacing};
    for (const Index item : shape.order) {
        const Probe& probe = tree.probes.emplace_back(probes[item]);
        tree.sag = std::max(tree.sag, length(probe.bend[0]) + length(probe.bend[1]));
    }
    const std::vector<Aabb> boxes = fit_boxes(tree.links, [&](Index i) {
        return Aabb{tree.probes[i].point, tree.probes[i].point};
    });
    std::vector<std::array<Index, 2>> ranges(boxes.size());
    tree.balls.resize(boxes.size());
    for (std::size_t at = boxes.size(); at-- > 0;) {
        const auto [first, count] = tree.links[at];
        ranges[at] =
            count > 0 ? std::array{first, first + count} : std::array{ranges[at + 1][0], ranges[first][1]};
        const Vec3 centre = (boxes[at].lower + boxes[at].upper) / 2.0F;
        float radius = 0;
        for (Index i = ranges[at][0]; i < ranges[at][1]; ++i) {
            radius = std::max(radius, distance(centre, tree.probes[i].point));
        }
        tree.balls[at] = Vec4(centre, radius);
    }
    return tree;
}

}  // namespace tetrachord::field
