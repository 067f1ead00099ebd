// The remesher's bookkeeping, and its changes to nodes. Those to edges and faces alone are in flips.cpp.
#include "tools/tetconvert/mesh/remesher.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::convert {
namespace {

constexpr double unlimited = 1e300;
constexpr double worthwhile_move =
    0.01;  // the share of its energy that a change must save, so that sweeps end
constexpr double worthwhile_split = 0.15;

// The planes of a small feature are outweighed when it merges with a large face, so its own count for this
// much.
constexpr double own_error_share = 0.05;

}  // namespace

Remesher::Remesher(TetEditor mesh, const Energy& energy, Index pinned, double noise)
    : mesh_(std::move(mesh)),
      pinned_(pinned),
      noise_(noise),
      surfaces_(mesh_.nodes.size()),
      changed_(mesh_.nodes.size()) {
    set_energy(energy);
    for (Index tet = 0; tet < mesh_.slots(); ++tet) {
        if (!mesh_.alive(tet)) continue;
        for (const Index apex : mesh_[tet]) {
            const Triangle face = mesh_.opposite(tet, apex);
            const Quadric plane = surface_plane(tet, face);
            for (const Index node : face) surfaces_[node] += plane;
        }
    }
}

void Remesher::set_energy(const Energy& energy) {
    energy_ = energy;
    for (Index tet = 0; tet < mesh_.slots(); ++tet) {
        if (mesh_.alive(tet)) refresh(tet);
    }
}

void Remesher::refresh(Index tet) {
    energies_.resize(mesh_.slots());
    energies_[tet] = std::min(energy_.of(mesh_.corners(mesh_[tet]), mesh_.label(tet)), 1e30);
    for (const Index node : mesh_[tet]) changed_[node] = every_sweep;
}

void Remesher::replace(std::span<const Index> old, std::span<const NewTet> tets) {
    for (const Index tet : old) {
        for (const Index node : mesh_[tet]) changed_[node] = every_sweep;
        mesh_.remove(tet);
    }
    for (const auto& [tet, label] : tets) refresh(mesh_.add(tet, label));
}

/// Empty unless the face is on the surface, and the tet is inside it.
Quadric Remesher::surface_plane(Index tet, const Triangle& face) const {
    if (mesh_.label(tet) == outside) return {};
    const Index beyond = mesh_.across(tet, face);
    if (beyond != none && mesh_.label(beyond) == mesh_.label(tet)) return {};
    const DVec3 normal = vector_area(mesh_.nodes, face);
    const double area = length(normal);
    if (area == 0) return {};
    double longest = 0;
    for (std::size_t i = 0; i < 3; ++i)
        longest = std::max(longest, distance(mesh_.nodes[face[i]], mesh_.nodes[face[(i + 1) % 3]]));
    const double width = 2 * area / longest;
    // Where the surface may swell, the rim of a thin sheet must count for more than its area, to keep the
    // outline.
    const double weight = energy_.firm ? area : std::max(area, 0.1 * square(longest));
    return {normal / area, mesh_.nodes[face[0]], weight * square(width) / (square(width) + square(noise_))};
}

double Remesher::energy_of(std::span<const Index> tets) const {
    double sum = 0;
    for (const Index tet : tets) sum += energies_[tet];
    return sum;
}

std::vector<Index> Remesher::poor_nodes(Sweep sweep, double poor) {
    const auto is_poor = [&](Index tet) { return energies_[tet] > poor; };
    std::vector<Index> nodes;
    for (Index node = pinned_; node < changed_.size(); ++node) {
        if ((changed_[node] & sweep) != 0 && std::ranges::any_of(mesh_.around(node), is_poor))
            nodes.push_back(node);
        changed_[node] &= ~sweep;
    }
    return nodes;
}

/// The worst first.
std::vector<Index> Remesher::poor_tets(Sweep sweep, double poor) {
    std::vector<std::pair<double, Index>> found;
    const auto changed = [&](Index node) { return node >= pinned_ && (changed_[node] & sweep) != 0; };
    for (Index tet = 0; tet < mesh_.slots(); ++tet) {
        if (mesh_.alive(tet) && energies_[tet] > poor && std::ranges::count_if(mesh_[tet], changed) >= 2) {
            found.emplace_back(-energies_[tet], tet);
        }
    }
    for (std::uint8_t& sweeps : changed_) sweeps &= ~sweep;
    std::ranges::sort(found);
    std::vector<Index> tets(found.size());
    std::ranges::transform(found, tets.begin(), [](const auto& pair) { return pair.second; });
    return tets;
}

std::size_t Remesher::collapse_edges(double poor, double longest) {
    const std::vector<Index> nodes = poor_nodes(collapsing, poor);
    std::vector<bool> listed(mesh_.nodes.size());
    for (const Index node : nodes) listed[node] = true;
    std::vector<std::pair<double, Edge>> edges;
    for (const Index a : nodes) {
        for (const Index b : mesh_.neighbours(a, a + 1)) {
            const double span = distance(mesh_.nodes[a], mesh_.nodes[b]);
            if (listed[b] && span < longest) edges.push_back({span, {a, b}});
        }
    }
    std::ranges::sort(edges);
    std::size_t count = 0;
    for (const auto& [span, edge] : edges) count += collapse(edge[0], edge[1]) ? 1 : 0;
    return count;
}

double Remesher::collapse_error(Index a, Index b) const {
    const Quadric both = surfaces_[a] + surfaces_[b];
    return both.error(both.best_near((mesh_.nodes[a] + mesh_.nodes[b]) / 2.0));
}

/// Fills the star with what the merged node would have, and returns the energy that it would replace.
double Remesher::gather_merged(Index a, Index b) {
    star_.spokes.clear();
    double energy = 0;
    for (const auto& [node, other] : {Edge{a, b}, Edge{b, a}}) {
        for (const Index tet : mesh_.around(node)) {
            const bool shared = has(mesh_[tet], other);
            if (!shared) star_.spokes.push_back({mesh_.opposite(tet, node), mesh_.label(tet)});
            if (!shared || node == a) energy += energies_[tet];
        }
    }
    return energy;
}

void Remesher::merge(Index a, Index b, const DVec3& point) {
    std::vector<Index> old = mesh_.around(a);
    std::ranges::copy_if(mesh_.around(b), std::back_inserter(old),
                         [&](Index tet) { return !has(mesh_[tet], a); });
    std::vector<NewTet> tets;
    tets.reserve(star_.spokes.size());
    for (const auto& [face, label] : star_.spokes) tets.push_back({{a, face[0], face[1], face[2]}, label});
    mesh_.nodes[a] = point;
    surfaces_[a] = star_.surface;
    replace(old, tets);
}

bool Remesher::collapse(Index a, Index b) {
    if (mesh_.around(a).empty() || mesh_.around(b).empty()) return false;
    const DVec3 at_a = mesh_.nodes[a];
    const DVec3 at_b = mesh_.nodes[b];
    star_.surface = surfaces_[a] + surfaces_[b];
    const double error_now = std::max(surfaces_[a].error(at_a), surfaces_[b].error(at_b));
    double now = 0;  // found only when a place has passed the cheaper test
    double best = 0;
    DVec3 place(0);
    for (const DVec3& point : {star_.surface.best_near((at_a + at_b) / 2.0), at_a, at_b}) {
        const double error =
            std::max(star_.surface.error(point),
                     own_error_share * std::max(surfaces_[a].error(point), surfaces_[b].error(point)));
        if (energy_.firm && error > 2 * square(energy_.tolerance)) continue;
        if (now == 0) best = now = gather_merged(a, b);
        const double toll = energy_.surface_price(now) * std::max(error - error_now, 0.0);
        if (toll >= best) continue;
        const double cost = toll + energy_.of(star_, mesh_.nodes, point, best - toll);
        if (cost >= best) continue;
        best = cost;
        place = point;
    }
    if (best >= now || !mesh_.can_collapse(a, b)) return false;
    merge(a, b, place);
    return true;
}

bool Remesher::force_collapse(Index a, Index b, double allowance) {
    const double now = gather_merged(a, b);
    star_.surface = surfaces_[a] + surfaces_[b];
    const DVec3 middle = (mesh_.nodes[a] + mesh_.nodes[b]) / 2.0;
    double best = unlimited;
    DVec3 place(0);
    for (const DVec3& point : {star_.surface.best_near(middle), middle, mesh_.nodes[a], mesh_.nodes[b]}) {
        const double cost = energy_.of(star_, mesh_.nodes, point, best) +
                            energy_.surface_price(now) * star_.surface.error(point);
        if (cost >= best) continue;
        best = cost;
        place = point;
    }
    if (best == unlimited) return false;
    place = energy_.relax(star_, mesh_.nodes, place, 1);
    if (energy_.of(star_, mesh_.nodes, place, unlimited) > now + allowance) return false;
    merge(a, b, place);
    return true;
}

std::size_t Remesher::split_edges(double poor, std::size_t max_tets) {
    std::size_t count = 0;
    for (const Index tet : poor_tets(splitting, poor)) {
        if (!mesh_.alive(tet) || energies_[tet] <= poor) continue;
        std::array<std::pair<double, Edge>, 6> edges;
        std::ranges::transform(tet_edges, edges.begin(), [&](const Edge& ends) {
            const Edge edge{mesh_[tet][ends[0]], mesh_[tet][ends[1]]};
            return std::pair(-distance(mesh_.nodes[edge[0]], mesh_.nodes[edge[1]]), edge);
        });
        std::ranges::sort(edges);
        count += std::ranges::any_of(std::span(edges).first(3), [&](const auto& edge) {
            const auto [a, b] = edge.second;
            return mesh_.size() + mesh_.tets_at(a, b).size() <= max_tets && split(a, b);
        });
    }
    return count;
}

bool Remesher::split(Index a, Index b) {
    const std::vector<Index> old = mesh_.tets_at(a, b);
    star_ = {};
    for (const Index tet : old) {
        for (const Index node : mesh_[tet]) {
            const Triangle face = mesh_.opposite(tet, node);
            if (node == a || node == b) {
                star_.spokes.push_back({face, mesh_.label(tet)});
            } else {
                star_.surface += surface_plane(tet, face);
            }
        }
    }
    const double now = energy_of(old);
    const DVec3 place = energy_.relax(star_, mesh_.nodes, (mesh_.nodes[a] + mesh_.nodes[b]) / 2.0, 3);
    const double cost =
        energy_.of(star_, mesh_.nodes, place, now) + energy_.surface_price(now) * star_.surface.error(place);
    if (cost > (1 - worthwhile_split) * now) return false;
    const Index node = mesh_.split({a, b}, place);
    surfaces_.push_back(star_.surface);
    changed_.push_back(every_sweep);
    for (const Index tet : mesh_.around(node)) refresh(tet);
    return true;
}

std::size_t Remesher::smooth(double poor) {
    std::size_t count = 0;
    for (const Index node : poor_nodes(smoothing, poor)) count += move(node) ? 1 : 0;
    return count;
}

bool Remesher::move(Index node) {
    star_.spokes.clear();
    for (const Index tet : mesh_.around(node))
        star_.spokes.push_back({mesh_.opposite(tet, node), mesh_.label(tet)});
    star_.surface = surfaces_[node];
    const DVec3 from = mesh_.nodes[node];
    const DVec3 place = energy_.relax(star_, mesh_.nodes, from, 2);
    const double now = energy_of(mesh_.around(node));
    const double toll = energy_.surface_price(now) * (star_.surface.error(place) - star_.surface.error(from));
    const double shape = now - static_cast<double>(star_.spokes.size());
    if (energy_.of(star_, mesh_.nodes, place, unlimited) + toll > now - worthwhile_move * shape) return false;
    mesh_.nodes[node] = place;
    for (const Index tet : mesh_.around(node)) refresh(tet);
    return true;
}

}  // namespace tetrachord::convert
