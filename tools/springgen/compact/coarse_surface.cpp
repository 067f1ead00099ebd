// Values go to the coarse surface by least squares, which leaves under half the error that sampling would.
#include "tools/springgen/compact/coarse_surface.hpp"

#include <map>
#include <numeric>

#include "tools/geometry/triangle_tree.hpp"
#include "tools/springgen/acoustics/remesh.hpp"

namespace tetrachord::springgen {
namespace {

TriangleMesh mesh_of(const Surface& surface) {
    return {{surface.positions.begin(), surface.positions.end()}, surface.triangles};
}

void add_row(float factor, std::span<const float> from, std::span<float> to) {
    for (std::size_t c = 0; c < to.size(); ++c) to[c] += factor * from[c];
}

}  // namespace

CoarseSurface::CoarseSurface(const Surface& fine, std::size_t vertices, Index marked) : surface_(fine) {
    if (vertices >= fine.positions.size()) {
        for (Index vertex = 0; vertex < fine.positions.size(); ++vertex) {
            sources_.push_back(vertex);
            places_.push_back({{vertex, vertex, vertex}, {1, 0, 0}});
        }
        return;
    }
    const TriangleMesh mesh = coarsened(mesh_of(fine), vertices);
    surface_ = {.positions = {mesh.vertices.begin(), mesh.vertices.end()}, .triangles = mesh.triangles};
    find_sources(fine);
    find_places(fine);
    sources_.push_back(marked);
    surface_.positions.push_back(fine.positions[marked]);
    fit_geometry(fine);
}

/// No vertex has moved. Where parts touch and two coincide, their normals tell them apart.
void CoarseSurface::find_sources(const Surface& fine) {
    const auto key = [](Vec3 at) { return std::array{at.x, at.y, at.z}; };
    std::map<std::array<float, 3>, std::vector<Index>> at_position;
    for (Index vertex = 0; vertex < fine.positions.size(); ++vertex)
        at_position[key(fine.positions[vertex])].push_back(vertex);
    const std::vector<Vec3>& p = surface_.positions;
    std::vector<Vec3> outward(p.size(), Vec3(0));
    for (const Triangle& t : surface_.triangles) {
        for (const Index vertex : t) outward[vertex] += cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]);
    }
    for (Index vertex = 0; vertex < p.size(); ++vertex) {
        sources_.push_back(std::ranges::max(at_position.at(key(p[vertex])), {}, [&](Index source) {
            return dot(fine.normals[source], outward[vertex]);
        }));
    }
}

/// Each fine vertex goes to the nearest point of its own part.
void CoarseSurface::find_places(const Surface& fine) {
    DisjointSets parts = connected_parts(mesh_of(fine));
    std::map<Index, std::vector<Triangle>> triangles;
    for (const Triangle& t : surface_.triangles) triangles[parts.find(sources_[t[0]])].push_back(t);
    TriangleMesh mesh = mesh_of(surface_);
    places_.resize(fine.positions.size(), {{}, Vec3(0)});
    for (const std::vector<Index>& part : parts.sets()) {
        mesh.triangles = triangles[parts.find(part.front())];
        if (mesh.triangles.empty()) continue;
        const geometry::TriangleTree tree(mesh);
        for (const Index vertex : part) {
            const geometry::Hit hit = tree.nearest(fine.positions[vertex]);
            places_[vertex] = {mesh.triangles[hit.triangle], hit.weights};
        }
    }
}

/// The two sides of a thin wall may cross, and a vertex that lands on the wrong one says nothing of its form.
void CoarseSurface::fit_geometry(const Surface& fine) {
    Rows form{fine.positions.size(), 4};
    for (std::size_t vertex = 0; vertex < form.count; ++vertex) {
        const Vec3 normal = fine.normals[vertex];
        std::ranges::copy(std::array{normal.x, normal.y, normal.z, fine.curvatures[vertex]},
                          form[vertex].begin());
    }
    const Rows found = interpolated(sampled(form));
    const auto normal_in = [](std::span<const float> row) { return Vec3(row[0], row[1], row[2]); };
    std::vector<float> weights(form.count);
    for (std::size_t vertex = 0; vertex < form.count; ++vertex)
        weights[vertex] = dot(normal_in(found[vertex]), fine.normals[vertex]) > 0 ? 1 : 1e-3F;
    const Rows fit = fitted(form, weights);
    for (std::size_t vertex = 0; vertex < fit.count; ++vertex) {
        const Vec3 normal = normal_in(fit[vertex]);
        surface_.normals.push_back(length(normal) > 0.1F ? normalize(normal)
                                                         : fine.normals[sources_[vertex]]);
        surface_.curvatures.push_back(fit[vertex][3]);
    }
}

Rows CoarseSurface::sampled(const Rows& fine) const {
    Rows coarse{sources_.size(), fine.columns};
    for (std::size_t vertex = 0; vertex < coarse.count; ++vertex)
        std::ranges::copy(fine[sources_[vertex]], coarse[vertex].begin());
    return coarse;
}

/// Every corner is a fine vertex too, so the normal equations are positive definite.
Rows CoarseSurface::fitted(const Rows& fine, std::span<const float> weights) const {
    constexpr int sweeps = 12;  // of Gauss and Seidel's method, on what is nearly a mass matrix
    std::vector<std::map<Index, float>> matrix(sources_.size());
    Rows wanted{sources_.size(), fine.columns};
    for (std::size_t vertex = 0; vertex < places_.size(); ++vertex) {
        const Place& place = places_[vertex];
        for (int i = 0; i < 3; ++i) {
            const float weight = place.weights[i] * (weights.empty() ? 1 : weights[vertex]);
            add_row(weight, fine[vertex], wanted[place.corners[i]]);
            for (int j = 0; j < 3; ++j)
                matrix[place.corners[i]][place.corners[j]] += weight * place.weights[j];
        }
    }
    Rows coarse = sampled(fine);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (Index vertex = 0; vertex < coarse.count; ++vertex) {
            const float diagonal = matrix[vertex][vertex];
            if (!std::isnormal(diagonal)) continue;
            std::ranges::fill(coarse[vertex], 0);
            add_row(1 / diagonal, wanted[vertex], coarse[vertex]);
            for (const auto& [other, entry] : matrix[vertex]) {
                if (other != vertex) add_row(-entry / diagonal, coarse[other], coarse[vertex]);
            }
        }
    }
    return coarse;
}

Rows CoarseSurface::interpolated(const Rows& coarse) const {
    Rows fine{places_.size(), coarse.columns};
    for (std::size_t vertex = 0; vertex < fine.count; ++vertex) {
        const Place& place = places_[vertex];
        for (int i = 0; i < 3; ++i) add_row(place.weights[i], coarse[place.corners[i]], fine[vertex]);
    }
    return fine;
}

}  // namespace tetrachord::springgen
