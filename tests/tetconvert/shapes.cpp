#include "tests/tetconvert/shapes.hpp"
#include "tests/support/catch.hpp"

#include <map>
#include <numeric>

namespace tetrachord::test {
namespace {

void check_manifold(const TetMesh& mesh) {
    REQUIRE(mesh.fault() == nullptr);
    std::size_t unmatched = 0;
    for (const Tet& neighbours : tet_neighbours(mesh)) unmatched += std::ranges::count(neighbours, none);
    CHECK(unmatched == boundary_faces(mesh).size());
    // This fails for an unused node, and for one that joins two parts.
    CHECK(without_hinges(mesh).nodes.size() == mesh.nodes.size());
}

void check_embedding(const Asset& asset) {
    const Lattice& lattice = asset.lattice;
    double worst = 0;
    for (std::size_t i = 0; i < lattice.vertex_tets.size(); ++i) {
        const auto corners = lattice.mesh.corners(lattice.mesh.tets[lattice.vertex_tets[i]]);
        DVec3 point(0);
        for (int corner = 0; corner < 4; ++corner)
            point += corners[corner] * double{lattice.vertex_weights[i][corner]};
        worst = std::max(worst, distance(point, DVec3(asset.appearance.positions[i])));
    }
    CHECK(worst < 1e-5 * distance(asset.facts.lower, asset.facts.upper));
    CHECK(all_positive(lattice.solid_volumes));
    CHECK(std::accumulate(lattice.solid_volumes.begin(), lattice.solid_volumes.end(), 0.0) ==
          Approx(asset.facts.volume).epsilon(1e-5));
}

}  // namespace

TriangleMesh revolved(const std::vector<glm::dvec2>& profile, int segments) {
    TriangleMesh mesh;
    std::map<std::tuple<double, double, int>, Index> numbers;
    const auto vertex = [&](const glm::dvec2& at, int step) {
        const auto [entry, added] =
            numbers.try_emplace({at.x, at.y, at.x == 0 ? 0 : step % segments}, numbers.size());
        const double angle = 2 * pi * step / segments;
        if (added) mesh.vertices.emplace_back(at.x * std::sin(angle), at.y, at.x * std::cos(angle));
        return entry->second;
    };
    for (std::size_t i = 1; i < profile.size(); ++i) {
        for (int step = 0; step < segments; ++step) {
            const Tet quad{vertex(profile[i - 1], step), vertex(profile[i - 1], step + 1),
                           vertex(profile[i], step + 1), vertex(profile[i], step)};
            if (quad[0] != quad[1]) mesh.triangles.push_back({quad[0], quad[1], quad[2]});
            if (quad[2] != quad[3]) mesh.triangles.push_back({quad[0], quad[2], quad[3]});
        }
    }
    return mesh;
}

TriangleMesh bowl_surface(double radius, double wall, int segments) {
    std::vector<glm::dvec2> profile;
    const auto add = [&](int step, double distance) {
        profile.emplace_back(distance * std::sin(2 * pi * step / segments),
                             -distance * std::cos(2 * pi * step / segments));
    };
    for (int step = 0; step <= segments / 4; ++step) add(step, radius + wall / 2);
    for (int step = segments / 4; step >= 0 && wall > 0; --step) add(step, radius - wall / 2);
    return revolved(profile, segments);
}

TriangleMesh torus_surface(double radius, double tube, int segments) {
    const int sides = segments / 2;
    std::vector<glm::dvec2> profile;
    for (int step = 0; step <= sides; ++step) {
        const double angle = 2 * pi * (step % sides) / sides;
        profile.emplace_back(radius + tube * std::cos(angle), tube * std::sin(angle));
    }
    return revolved(profile, segments);
}

TriangleMesh moved(TriangleMesh mesh, const DVec3& offset, const DMat3& turn) {
    for (DVec3& vertex : mesh.vertices) vertex = turn * vertex + offset;
    return mesh;
}

TriangleMesh inside_out(TriangleMesh mesh) {
    for (Triangle& triangle : mesh.triangles) triangle = flipped(triangle);
    return mesh;
}

TriangleMesh together(const std::vector<TriangleMesh>& parts) {
    TriangleMesh all;
    for (const TriangleMesh& part : parts) {
        const auto first = static_cast<Index>(all.vertices.size());
        all.vertices.insert(all.vertices.end(), part.vertices.begin(), part.vertices.end());
        for (const auto& [a, b, c] : part.triangles)
            all.triangles.push_back({first + a, first + b, first + c});
    }
    return all;
}

TriangleMesh unwelded(const TriangleMesh& mesh) {
    TriangleMesh soup{.triangles = mesh.triangles};
    for (Triangle& triangle : soup.triangles) {
        for (Index& corner : triangle) {
            soup.vertices.push_back(mesh.vertices[corner]);
            corner = static_cast<Index>(soup.vertices.size() - 1);
        }
    }
    return soup;
}

double enclosed_volume(const TriangleMesh& mesh) {
    double volume = 0;
    for (const auto& [a, b, c] : mesh.triangles)
        volume += signed_volume({DVec3(0), mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
    return volume;
}

Asset converted(const TriangleMesh& mesh, const convert::Options& options,
                const std::optional<Path>& tetgen) {
    convert::Source source{.positions = mesh.vertices};
    source.faces.resize(mesh.triangles.size(), {3});
    for (const auto& [a, b, c] : mesh.triangles) source.corners.insert(source.corners.end(), {{a}, {b}, {c}});
    Asset asset = must(convert::convert(std::move(source), options, {tetgen}));
    asset.material = plain_steel();
    must(validate(asset));
    check_manifold(asset.solid.mesh);
    check_manifold(asset.lattice.mesh);
    CHECK(asset.lattice.mesh.tets.size() <= options.tets);
    CHECK(min_dihedral_deg(asset.lattice.mesh) >= 10);
    check_embedding(asset);
    return asset;
}

std::string story_of(const Asset& asset) {
    std::string story;
    for (const std::string& repair : asset.facts.repairs) story += repair + '\n';
    for (const std::string& warning : asset.facts.warnings) story += "warning: " + warning + '\n';
    return story;
}

}  // namespace tetrachord::test
