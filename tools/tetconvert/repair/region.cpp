#include "tools/tetconvert/repair/region.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "formats/support/nearest_point.hpp"

namespace tetrachord::convert {
namespace {

// Along no axis or diagonal, so that it meets no edge of a model that people have drawn.
const DVec3 ray_direction = normalize(DVec3(0.1372549, 0.9823183, 0.0871733));
constexpr std::size_t max_contact_sites = 2000;

/// Where an edge of `one` that has no corner of `other` passes through it, or a corner comes within `gap`.
std::optional<DVec3> contact_with(std::span<const DVec3> points, const Triangle& one, const Triangle& other,
                                  double gap) {
    const DMat3 corners(points[other[0]], points[other[1]], points[other[2]]);
    const DVec3 normal = vector_area(points, other);
    const auto height = [&](Index point) { return dot(points[point] - corners[0], normal); };
    const auto near = [&](const DVec3& point) {
        return distance(point, corners * nearest_weights(point, corners[0], corners[1], corners[2])) <= gap;
    };
    for (std::size_t i = 0; i < 3; ++i) {
        const Index a = one[i];
        const Index b = one[(i + 1) % 3];
        if (has(other, a)) continue;
        if (square(height(a)) <= square(gap) * dot(normal, normal) && near(points[a])) return points[a];
        if (has(other, b) || !(height(a) * height(b) < 0)) continue;
        const DVec3 crossing = mix(points[a], points[b], height(a) / (height(a) - height(b)));
        if (near(crossing)) return crossing;
    }
    return std::nullopt;
}

}  // namespace

void Shells::add(std::span<const Triangle> triangles, Facing facing) {
    mesh.triangles.insert(mesh.triangles.end(), triangles.begin(), triangles.end());
    owners.resize(mesh.triangles.size(), static_cast<Index>(facings.size()));
    facings.push_back(facing);
}

Region::Region(Shells shells)
    : shells_(std::move(shells)),
      tree_(shells_.mesh),
      volumes_(shells_.facings.size(), 0),
      signs_(volumes_.size(), 1) {
    using enum Shells::Facing;
    const TriangleMesh& mesh = shells_.mesh;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        volumes_[shells_.owners[i]] +=
            dot(vector_area(mesh.vertices, mesh.triangles[i]), mesh.vertices[mesh.triangles[i][0]]) / 3;
    }
    for (double& volume : volumes_) volume = std::abs(volume);
    if (volumes_.size() < 2) return;

    const std::vector<Index> parents = find_parents();
    std::vector<Index> order(volumes_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](Index shell) { return volumes_[shell]; });
    for (const Index shell : order) {
        const Index parent = parents[shell];
        if (parent == none || signs_[parent] < 0) continue;
        const Shells::Facing own = shells_.facings[shell];
        const Shells::Facing outer = shells_.facings[parent];
        signs_[shell] = own == wall || outer == wall || (own == outer && own != unclear) ? 0 : -1;
    }
}

/// For each shell, the smallest other that holds all of its vertices.
std::vector<Index> Region::find_parents() const {
    std::vector<std::optional<std::vector<Index>>> holders(volumes_.size());
    std::vector<Index> asked(surface().vertices.size(), none);
    for (std::size_t i = 0; i < surface().triangles.size(); ++i) {
        const Index shell = shells_.owners[i];
        for (const Index vertex : surface().triangles[i]) {
            if ((holders[shell] && holders[shell]->empty()) || std::exchange(asked[vertex], shell) == shell)
                continue;
            std::vector<Index> around = shells_around(surface().vertices[vertex]);
            std::erase_if(around, [&](Index other) {
                return volumes_[other] <= 1.0001 * volumes_[shell] ||
                       (holders[shell] && !std::ranges::binary_search(*holders[shell], other));
            });
            holders[shell] = std::move(around);
        }
    }
    std::vector<Index> parents(volumes_.size(), none);
    for (std::size_t shell = 0; shell < parents.size(); ++shell) {
        if (!holders[shell] || holders[shell]->empty()) continue;
        parents[shell] = std::ranges::min(*holders[shell], {}, [&](Index other) { return volumes_[other]; });
    }
    return parents;
}

/// In ascending order.
std::vector<Index> Region::shells_around(const DVec3& point) const {
    std::vector<std::pair<Index, int>> crossings;
    tree_.for_each_crossing(point, ray_direction, [&](Index triangle, bool leaving) {
        crossings.emplace_back(shells_.owners[triangle], leaving ? 1 : -1);
    });
    std::ranges::sort(crossings);
    std::vector<Index> around;
    int winding = 0;
    for (std::size_t i = 0; i < crossings.size(); ++i) {
        winding += crossings[i].second;
        if (i + 1 < crossings.size() && crossings[i + 1].first == crossings[i].first) continue;
        if (std::exchange(winding, 0) != 0) around.push_back(crossings[i].first);
    }
    return around;
}

bool Region::contains(const DVec3& point) const {
    int sum = 0;
    for (const Index shell : shells_around(point)) sum += signs_[shell];
    return sum > 0;
}

std::size_t Region::cavities() const {
    return std::ranges::count(signs_, -1);
}

std::size_t Region::inside_out() const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < signs_.size(); ++i)
        count += signs_[i] > 0 && shells_.facings[i] == Shells::Facing::inward ? 1 : 0;
    return count;
}

double Region::volume() const {
    return std::inner_product(volumes_.begin(), volumes_.end(), signs_.begin(), 0.0);
}

Contacts Region::contacts(double gap) const {
    const TriangleMesh& mesh = surface();
    Contacts found;
    for (Index one = 0; one < mesh.triangles.size() && found.sites.size() < max_contact_sites; ++one) {
        const Triangle& own = mesh.triangles[one];
        DAabb box;
        for (const Index vertex : own) box.add(mesh.vertices[vertex]);
        int neighbours = 0;
        tree_.for_each_near({box.lower - gap, box.upper + gap}, [&](Index other) {
            if (other == one) return;
            const Triangle& theirs = mesh.triangles[other];
            const auto shared = std::ranges::count_if(own, [&](Index vertex) { return has(theirs, vertex); });
            const bool same_shell = shells_.owners[one] == shells_.owners[other];
            std::optional<DVec3> site =
                contact_with(mesh.vertices, own, theirs, same_shell ? 1e-3 * gap : gap);
            if (shared >= 2 && (++neighbours > 3 || !same_shell)) site = centroid(mesh.vertices, own);
            if (!site) return;
            found.sites.push_back(*site);
            (same_shell ? found.within_part : found.between_parts) = true;
        });
    }
    return found;
}

}  // namespace tetrachord::convert
