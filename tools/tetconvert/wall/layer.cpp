#include "tools/tetconvert/wall/layer.hpp"

#include <map>

#include "tools/tetconvert/wall/hinges.hpp"

namespace tetrachord::convert {
namespace {

constexpr double longest_wall_mitre = 4;  // thicknesses; that of an edge of 29 degrees

/// Prisms from the two sides of a thin part each go this far through it, so that they overlap well.
constexpr double overlap_depth = 0.75;

/// A vertex's fill is the least depth that it gives any of its faces, in thicknesses. Where that is short, or
/// cut short by the solid, edges are halved so that the taper stays near.
constexpr double fill_step = 0.2;
constexpr double shortest_taper = 4;  // thicknesses
constexpr double shortest_taper_side = 1.0 / 40;
constexpr int max_taper_passes = 7;

/// How far beside a vertex, or beyond a face, a ray or a test starts, in thicknesses.
constexpr double standoff = 0.02;

/// Halves the chosen edges, and gives the halves of a triangle its fate.
void split_edges(TriangleMesh& mesh, std::vector<Fate>& fates, const std::map<Edge, Index>& middles) {
    for (Index face = 0; face < mesh.triangles.size();) {
        Triangle rest = mesh.triangles[face];
        const auto chosen_length = [&](int i) {
            const auto [a, b] = ordered(rest[i], rest[(i + 1) % 3]);
            return middles.contains({a, b}) ? distance(mesh.vertices[a], mesh.vertices[b]) : 0;
        };
        const int side = std::ranges::max({0, 1, 2}, {}, chosen_length);
        if (chosen_length(side) == 0) {
            ++face;
            continue;
        }
        mesh.triangles[face][(side + 1) % 3] = rest[side] =
            middles.at(ordered(rest[side], rest[(side + 1) % 3]));
        mesh.triangles.push_back(rest);
        fates.push_back(fates[face]);
    }
}

bool in_tet(const std::array<DVec3, 4>& corners, const DVec3& point) {
    const double whole = signed_volume(corners);
    for (std::size_t i = 0; i < 4; ++i) {
        std::array<DVec3, 4> part = corners;
        part[i] = point;
        if (signed_volume(part) * whole < 0) return false;
    }
    return whole != 0;
}

}  // namespace

Layer::Layer(TriangleMesh boundary, std::vector<Fate> fates, double thickness)
    : boundary_(std::move(boundary)),
      fates_(std::move(fates)),
      thickness_(thickness),
      solid_(boundary_),
      solid_fates_(fates_) {
    for (int pass = 1;; ++pass) {
        const std::vector<double> fills = place_inner(gather_faces());
        if (pass == max_taper_passes || !refine(fills)) break;
    }
    outer_tree_.emplace(outer_);
    find_buried();
}

/// Fills `outer_`, and returns the planes at each of its vertices.
std::vector<Mitre> Layer::gather_faces() {
    outer_ = {boundary_.vertices};
    std::vector<Mitre> mitres(outer_.vertices.size());
    std::map<Index, Index> feet;  // under each vertex that stands on a footing
    const auto foot = [&](Index vertex, const DVec3& down) {
        const auto [entry, added] = feet.try_emplace(vertex, outer_.vertices.size());
        const DVec3 top = outer_.vertices[vertex];
        if (!added) return entry->second;
        const auto hit = solid_.cast(top + standoff * thickness_ * down, down);
        const double depth = hit ? distance(top, hit->point) : thickness_;
        outer_.vertices.push_back(top + (depth - std::min(depth, thickness_) / 2) * down);
        return entry->second;
    };
    const Hinges hinges(boundary_);
    for (Side side = 0; side < hinges.size(); ++side) {
        if (fates_[side / 3] != Fate::kept) continue;
        if (side % 3 == 0) outer_.triangles.push_back(boundary_.triangles[side / 3]);
        const Index next = hinges.across(side);
        if (next == none || fates_[next] == Fate::kept) continue;
        const auto [a, b] = hinges.ends(side);
        const DVec3 normal = normalize(vector_area(boundary_.vertices, boundary_.triangles[next]));
        if (fates_[next] == Fate::footing && hinges.angle(side) < footing_fold) {
            const Triangle half{a, foot(a, -normal), foot(b, -normal)};
            outer_.triangles.insert(outer_.triangles.end(), {half, {a, half[2], b}});
        } else if (hinges.angle(side) > pi / 2) {  // a rim that leans over the wall cuts it off
            for (const Index end : {a, b}) mitres[end].add_fence(normal, pi / 2);
        }
    }
    mitres.resize(outer_.vertices.size());
    for (const Triangle& t : outer_.triangles) {
        for (std::size_t i = 0; i < 3; ++i) {
            const DVec3& at = outer_.vertices[t[i]];
            mitres[t[i]].add_face(outer_.vertices[t[(i + 1) % 3]] - at, outer_.vertices[t[(i + 2) % 3]] - at);
        }
    }
    return mitres;
}

/// Fills `inner_` and `shallow_`, and returns each vertex's fill.
std::vector<double> Layer::place_inner(const std::vector<Mitre>& mitres) {
    const std::size_t count = mitres.size();
    std::vector<DVec3> offsets(count);
    std::ranges::transform(mitres, offsets.begin(), [&](const Mitre& mitre) {
        return -thickness_ * mitre.offset(longest_wall_mitre);
    });
    // A vertex on a crease or a rim sends a ray from beside it in each face, as some graze their way out.
    std::vector<double> rooms(count, 0);
    std::vector<double> fills(count, 1);
    shallow_.assign(count, true);
    for (const Triangle& t : outer_.triangles) {
        const DVec3 normal = normalize(vector_area(outer_.vertices, t));
        for (const Index vertex : t) {
            const double full = length(offsets[vertex]);
            fills[vertex] = std::min(fills[vertex], -dot(offsets[vertex], normal) / thickness_);
            if (full == 0) continue;
            const DVec3 aside = centroid(outer_.vertices, t) - outer_.vertices[vertex];
            const DVec3 from = outer_.vertices[vertex] + standoff * offsets[vertex] +
                               aside * std::min(1.0, 4 * standoff * thickness_ / length(aside));
            const std::optional<geometry::Hit> hit = solid_.cast(from, offsets[vertex] / full);
            const double through = hit ? hit->distance / full + standoff : 1 / overlap_depth;
            const bool walled = !hit || solid_fates_[hit->triangle] == Fate::kept;
            rooms[vertex] = std::max(rooms[vertex], std::min(1.0, through * (walled ? overlap_depth : 1)));
            if (through > (walled ? 2 : 1) * (1 + 2 * standoff)) shallow_[vertex] = false;
        }
    }
    inner_.resize(count);
    reach_ = 0;
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        inner_[vertex] = outer_.vertices[vertex] + rooms[vertex] * offsets[vertex];
        fills[vertex] *= rooms[vertex];
        reach_ = std::max(reach_, rooms[vertex] * length(offsets[vertex]));
    }
    return fills;
}

bool Layer::refine(const std::vector<double>& fills) {
    const double shortest = std::max(shortest_taper * thickness_, shortest_taper_side);
    std::map<Edge, Index> middles;
    for (Side side = 0; side < 3 * fates_.size(); ++side) {
        const Triangle& t = boundary_.triangles[side / 3];
        const auto [a, b] = ordered(t[side % 3], t[(side + 1) % 3]);
        const bool tapers = std::min(fills[a], fills[b]) < 1 - fill_step && !(shallow_[a] && shallow_[b]);
        if (fates_[side / 3] != Fate::kept || !tapers ||
            distance(boundary_.vertices[a], boundary_.vertices[b]) < shortest)
            continue;
        if (middles.try_emplace({a, b}, boundary_.vertices.size()).second)
            boundary_.vertices.push_back((boundary_.vertices[a] + boundary_.vertices[b]) / 2.0);
    }
    split_edges(boundary_, fates_, middles);
    return !middles.empty();
}

/// Neighbours cut the side that they share along the same diagonal, from its lower outer vertex.
bool Layer::in_prism(Index face, const DVec3& point) const {
    Triangle t = outer_.triangles[face];
    std::ranges::sort(t);
    const std::array<DVec3, 6> p{outer_.vertices[t[2]], outer_.vertices[t[1]], outer_.vertices[t[0]],
                                 inner_[t[2]],          inner_[t[1]],          inner_[t[0]]};
    return in_tet({p[0], p[1], p[2], p[3]}, point) || in_tet({p[1], p[2], p[3], p[4]}, point) ||
           in_tet({p[2], p[3], p[4], p[5]}, point);
}

bool Layer::contains(const DVec3& point) const {
    bool covered = false;
    outer_tree_->for_each_near({point - reach_, point + reach_},
                               [&](Index face) { covered = covered || in_prism(face, point); });
    if (!covered) return false;
    // Beside a sharp edge, a prism may come out through a kept face.
    const geometry::Hit near = solid_.nearest(point, reach_);
    return near.distance > reach_ || solid_fates_[near.triangle] != Fate::kept ||
           solid_.winding_number(point) > 0.5;
}

void Layer::find_buried() {
    for (const Triangle& t : outer_.triangles) {
        const DVec3 outward = vector_area(outer_.vertices, t);
        const DVec3 beyond = -standoff * thickness_ * normalize(outward);
        const DVec3 middle = centroid(inner_, t);
        const auto covered = [&](Index corner) {
            return contains(mix(inner_[corner], middle, 0.1) + beyond);
        };
        buried_.push_back(contains(middle + beyond) && std::ranges::all_of(t, covered));
        const bool shallow = std::ranges::all_of(t, [&](Index corner) { return shallow_[corner]; });
        const std::optional<geometry::Hit> hit =
            solid_.cast(centroid(outer_.vertices, t) + beyond, normalize(beyond));
        if (shallow && hit && hit->distance < 2 * thickness_) solid_share_ += length(outward);
    }
    solid_share_ /= area(outer_);
}

TriangleMesh Layer::surface() const {
    const auto count = static_cast<Index>(inner_.size());
    TriangleMesh mesh = outer_;
    mesh.vertices.insert(mesh.vertices.end(), inner_.begin(), inner_.end());
    const Hinges hinges(outer_);
    for (Side side = 0; side < hinges.size(); ++side) {
        const Triangle& t = outer_.triangles[side / 3];
        if (side % 3 == 0 && !buried_[side / 3])
            mesh.triangles.push_back({t[0] + count, t[2] + count, t[1] + count});
        if (hinges.across(side) != none) continue;
        const auto [a, b] = hinges.ends(side);
        mesh.triangles.push_back({b, a, (a < b ? b : a) + count});
        mesh.triangles.push_back({std::min(a, b), a + count, b + count});
    }
    mesh.vertices = keep_used(mesh.vertices, mesh.triangles);
    return mesh;
}

}  // namespace tetrachord::convert
