#include "runtime/physics/water/added_mass.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace tetrachord::physics::water {
namespace {

constexpr Index dry_vertex = ~Index{0};
constexpr int halvings_of_an_edge = 2;
constexpr float least_reach = 0.1F;     // of an edge; a water line nearer a vertex would slow the solve
constexpr float thinnest_face = 0.05F;  // its height over its length, likewise
// The flow is fastest at the water line, where phi goes as s log(s): its mean over the last face is about 0.6
// of that at the wet end, not the half that a straight line has.
constexpr float water_line_bulge = 1.2F;
constexpr int most_iterations = 60;
constexpr float settled_gain = 1e-3F;  // of the result, in an iteration

/// The share of an edge that is under water, from its wet end.
float wet_reach(const Surface& surface, Index wet, Index dry, Vec2 wetness,
                const std::function<Immersion(Vec3, Vec3)>& probe) {
    Vec2 between(0, 1);
    for (int i = 0; i < halvings_of_an_edge; ++i) {
        const float middle = (between.x + between.y) / 2;
        const Vec3 normal = mix(surface.normals[wet], surface.normals[dry], middle);
        const float found = probe(mix(surface.positions[wet], surface.positions[dry], middle),
                                  normal / std::max(length(normal), 1e-6F))
                                .wetness;
        const int end = found > 0 ? 0 : 1;
        between[end] = middle;
        wetness[end] = found;
    }
    return std::max(std::lerp(between.x, between.y, wetness.x / (wetness.x - wetness.y)), least_reach);
}

/// The first entry of T^(-1/2), for a tridiagonal T that grows by a row at a time. It is the integral of that
/// of (2 / pi) (T + t^2)^(-1) over t, and each of those follows from one pivot.
class InverseRoot {
public:
    explicit InverseRoot(float least_root = 1) {
        for (std::size_t i = 0; i < nodes_.size(); ++i)
            nodes_[i].t = least_root * std::exp(static_cast<float>(i) - 5);
    }

    /// Returns what the row adds. `beside` joins it to the last one.
    float add_row(float diagonal, float beside) noexcept {
        float gain = 0;
        for (Node& node : nodes_) {
            if (node.pivot > 0) node.weight *= square(beside / node.pivot);
            const float taken = node.pivot > 0 ? square(beside) / node.pivot : 0;
            node.pivot = square(node.t) + std::max(diagonal - taken, 0.0F);
            gain += node.t * node.weight / node.pivot;
        }
        return gain * static_cast<float>(2 / pi);
    }

private:
    struct Node {
        float t = 0;
        float pivot = 0;
        float weight = 1;
    };
    std::array<Node, 16> nodes_;
};

}  // namespace

WetSurface::WetSurface(const Surface& surface, const std::function<Immersion(Vec3, Vec3)>& probe) {
    std::vector<float> wetness;
    std::vector<Index> places;
    std::vector<float> per_covers;
    float square_radius = 1e-12F;
    for (std::size_t i = 0; i < surface.positions.size(); ++i) {
        const Immersion found = probe(surface.positions[i], surface.normals[i]);
        wetness.push_back(found.wetness);
        places.push_back(found.wetness > 0 ? static_cast<Index>(per_covers.size()) : dry_vertex);
        if (found.wetness > 0) per_covers.push_back(found.per_cover);
        square_radius = std::max(square_radius, dot(surface.positions[i], surface.positions[i]));
    }
    areas_.assign(per_covers.size(), 1e-9F * square_radius);
    diagonal_.assign(per_covers.size(), 0);
    least_wavenumber_ = 1 / std::sqrt(square_radius);  // that of a ball which swells evenly

    std::map<std::pair<Index, Index>, float> known;
    const auto reach = [&](Index from, Index to) {
        if (places[from] == dry_vertex || places[to] != dry_vertex)
            return places[from] == dry_vertex ? 0.0F : 1;
        const auto [entry, fresh] = known.try_emplace({from, to});
        if (fresh) entry->second = wet_reach(surface, from, to, {wetness[from], wetness[to]}, probe);
        return entry->second;
    };
    for (const Triangle& face : surface.triangles) {
        const Triangle at{places[face[0]], places[face[1]], places[face[2]]};
        if (std::ranges::count(at, dry_vertex) == 3) continue;
        Mat3 reaches(0);
        for (int i = 0; i < 9; ++i) reaches[i / 3][i % 3] = reach(face[i / 3], face[i % 3]);
        add_face(surface, {face, at}, reaches);
    }

    // The two faces of an edge become one link, and the matrix is scaled by the areas on both sides.
    std::ranges::sort(links_, {},
                      [](const Link& link) { return std::tuple(link.from, link.to, link.weight); });
    std::vector<Link> merged;
    for (const Link& link : links_) {
        if (merged.empty() || merged.back().from != link.from || merged.back().to != link.to)
            merged.push_back({link.from, link.to, 0});
        merged.back().weight += link.weight / std::sqrt(areas_[link.from] * areas_[link.to]);
    }
    links_ = std::move(merged);
    for (std::size_t i = 0; i < areas_.size(); ++i) {
        diagonal_[i] = diagonal_[i] / areas_[i] + square(per_covers[i]) + square(least_wavenumber_);
        area_ += areas_[i];
    }
}

/// The cotangent Laplacian. In a face that the water line crosses, an edge ends there (Shortley and Weller).
void WetSurface::add_face(const Surface& surface, WetFace wet_face, const Mat3& reaches) {
    std::array<Vec3, 3> facing;  // the edge that is opposite each corner
    float longest = 1e-20F;
    for (int i = 0; i < 3; ++i) {
        facing[i] = surface.positions[wet_face.corners[(i + 2) % 3]] -
                    surface.positions[wet_face.corners[(i + 1) % 3]];
        longest = std::max(longest, dot(facing[i], facing[i]));
        wet_face.wet[i] = std::min({reaches[i].x, reaches[i].y, reaches[i].z});
    }
    wet_face.third = cross(facing[0], facing[1]) / 6.0F;
    const float twice_area = std::max(6 * length(wet_face.third), thinnest_face * longest);
    const bool cut = wet_face.wet != Vec3(1);
    for (int i = 0; i < 3; ++i) {
        const Index place = wet_face.places[i];
        if (place == dry_vertex) continue;
        areas_[place] += wet_face.wet[i] * twice_area / 6;
        for (const int j : {(i + 1) % 3, (i + 2) % 3}) {
            float weight = -dot(facing[i], facing[j]) / (2 * twice_area);
            if (cut) weight = std::max(weight, 0.0F);
            weight *= wet_face.places[j] == dry_vertex ? 1 / reaches[i][j]
                                                       : std::min(wet_face.wet[i], wet_face.wet[j]);
            diagonal_[place] += weight;
            if (wet_face.places[j] < place) links_.push_back({place, wet_face.places[j], weight});
        }
    }
    if (cut) wet_face.third *= water_line_bulge;
    wet_faces_.push_back(wet_face);
}

/// The volume that each mode sweeps at each wet vertex, over the root of that vertex's area.
std::vector<WetSurface::Lanes> WetSurface::fluxes(const Modes& modes, std::span<const Index> numbers) const {
    std::vector<Lanes> sums(areas_.size(), Lanes{});
    for (const WetFace& wet_face : wet_faces_) {
        for (int i = 0; i < 3; ++i) {
            if (wet_face.places[i] == dry_vertex) continue;
            for (std::size_t lane = 0; lane < numbers.size(); ++lane)
                sums[wet_face.places[i]][lane] +=
                    wet_face.wet[i] * dot(modes.shape(numbers[lane], wet_face.corners[i]), wet_face.third);
        }
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
        for (float& sum : sums[i]) sum /= std::sqrt(areas_[i]);
    }
    return sums;
}

/// Adds the matrix times `in`.
void WetSurface::apply(std::span<const Lanes> in, std::span<Lanes> out) const noexcept {
    const auto add = [](Lanes& sum, float factor, Lanes term) {
        for (std::size_t lane = 0; lane < batch; ++lane) sum[lane] += factor * term[lane];
    };
    for (std::size_t i = 0; i < in.size(); ++i) add(out[i], diagonal_[i], in[i]);
    for (const Link link : links_) {
        add(out[link.from], -link.weight, in[link.to]);
        add(out[link.to], -link.weight, in[link.from]);
    }
}

WetSurface::AddedMasses WetSurface::added_masses(const Modes& modes, std::span<const Index> numbers) const {
    using Field = std::vector<Lanes>;
    const auto products = [](const Field& a, const Field& b) {
        Lanes sum{};
        for (std::size_t i = 0; i < a.size(); ++i) {
            for (std::size_t lane = 0; lane < batch; ++lane) sum[lane] += a[i][lane] * b[i][lane];
        }
        return sum;
    };
    AddedMasses result{.work = 2 * wet_faces_.size()};
    if (areas_.empty()) return result;
    Field now = fluxes(modes, numbers);
    Field next(now.size(), Lanes{});
    const Lanes motions = products(now, now);
    std::array<InverseRoot, batch> roots;
    roots.fill(InverseRoot(least_wavenumber_));
    Lanes squares = motions;
    bool gaining = true;
    for (int iteration = 0; iteration < most_iterations && gaining; ++iteration) {
        Lanes norms;
        Lanes per_norms;
        for (std::size_t lane = 0; lane < batch; ++lane) {
            norms[lane] = std::sqrt(squares[lane]);
            per_norms[lane] = norms[lane] > 1e-15F ? 1 / norms[lane] : 0;
        }
        for (std::size_t i = 0; i < now.size(); ++i) {
            for (std::size_t lane = 0; lane < batch; ++lane) now[i][lane] *= per_norms[lane];
            for (std::size_t lane = 0; lane < batch; ++lane) next[i][lane] *= -norms[lane];
        }
        apply(now, next);
        const Lanes diagonals = products(now, next);
        for (std::size_t i = 0; i < now.size(); ++i) {
            const Lanes along = now[i];
            for (std::size_t lane = 0; lane < batch; ++lane) next[i][lane] -= diagonals[lane] * along[lane];
        }
        squares = products(next, next);
        std::swap(now, next);

        gaining = false;
        for (std::size_t lane = 0; lane < batch; ++lane) {
            if (per_norms[lane] == 0) continue;
            const float gain = roots[lane].add_row(diagonals[lane], norms[lane]);
            AddedMass& added = result.of[lane];
            added.layer += gain;
            added.volume = added.layer * motions[lane];
            gaining |= gain > settled_gain * added.layer;
        }
        result.work += now.size();
    }
    return result;
}

}  // namespace tetrachord::physics::water
