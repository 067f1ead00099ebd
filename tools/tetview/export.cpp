#include "tools/tetview/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <iterator>

#include "formats/os/text.hpp"

namespace tetrachord::view {
namespace {

/// A file's text, built a line at a time.
struct Lines {
    std::string text;

    template <class... Args>
    void add(fmt::format_string<Args...> format, Args&&... args) {
        fmt::format_to(std::back_inserter(text), format, std::forward<Args>(args)...);
        text += '\n';
    }
};

void write_gmsh(Lines& out, const TetMesh& mesh, const Asset&) {
    out.add("$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{}", mesh.nodes.size());
    for (std::size_t n = 0; const DVec3& p : mesh.nodes) out.add("{} {} {} {}", ++n, p.x, p.y, p.z);
    out.add("$EndNodes\n$Elements\n{}", mesh.tets.size());
    for (std::size_t n = 0; const Tet& t : mesh.tets) {
        out.add("{} 4 2 1 1 {} {} {} {}", ++n, t[0] + 1, t[1] + 1, t[2] + 1, t[3] + 1);
    }
    out.add("$EndElements");
}

void write_vtu(Lines& out, const TetMesh& mesh, const Asset&) {
    constexpr int vtk_tetra = 10;
    const auto cell_array = [&](const char* type, const char* name, auto&& value) {
        out.add(R"(<DataArray type="{}" Name="{}" format="ascii">)", type, name);
        for (std::size_t t = 0; t < mesh.tets.size(); ++t) out.add("{}", value(t));
        out.add("</DataArray>");
    };
    out.add(R"(<?xml version="1.0"?>)");
    out.add(R"(<VTKFile type="UnstructuredGrid" version="0.1" byte_order="LittleEndian">)");
    out.add("<UnstructuredGrid>");
    out.add(R"(<Piece NumberOfPoints="{}" NumberOfCells="{}">)", mesh.nodes.size(), mesh.tets.size());
    out.add("<Points>");
    out.add(R"(<DataArray type="Float64" NumberOfComponents="3" format="ascii">)");
    for (const DVec3& p : mesh.nodes) out.add("{} {} {}", p.x, p.y, p.z);
    out.add("</DataArray>\n</Points>\n<Cells>");
    cell_array("Int64", "connectivity", [&](std::size_t t) { return fmt::join(mesh.tets[t], " "); });
    cell_array("Int64", "offsets", [](std::size_t t) { return 4 * (t + 1); });
    cell_array("UInt8", "types", [&](std::size_t) { return vtk_tetra; });
    out.add("</Cells>");
    out.add(R"(<CellData Scalars="min_dihedral_deg">)");
    cell_array("Float32", "min_dihedral_deg", [&](std::size_t t) {
        return static_cast<float>(min_dihedral_deg(mesh.corners(mesh.tets[t])));
    });
    out.add("</CellData>\n</Piece>\n</UnstructuredGrid>\n</VTKFile>");
}

/// With a grain, the material is transversely isotropic about it.
void write_calculix_material(Lines& out, const Material& material, DVec3 grain, const std::string& suffix) {
    const bool grained = grain != DVec3(0) && material.can_have_grain();
    out.add("*MATERIAL, NAME=BODY{}\n*DENSITY\n{:.10e}", suffix, material.density);
    if (grained) {
        const double across = material.cross_young_ratio * material.young;
        const double nu = material.poisson;
        const DVec3 aside = cross(grain, std::abs(grain.x) < 0.7 ? DVec3(1, 0, 0) : DVec3(0, 1, 0));
        out.add(
            "*ELASTIC, TYPE=ENGINEERING CONSTANTS\n{0:.8e}, {1:.8e}, {1:.8e}, {2:.6f}, {2:.6f}, {2:.6f}, "
            "{3:.8e}, {3:.8e}\n{4:.8e}",
            material.young, across, nu, material.shear_ratio * material.young, across / (2 * (1 + nu)));
        out.add("*ORIENTATION, NAME=GRAIN{}\n{:.8f}", suffix,
                fmt::join(std::array{grain.x, grain.y, grain.z, aside.x, aside.y, aside.z}, ", "));
    } else {
        out.add("*ELASTIC\n{:.10e}, {:.10e}", material.young, material.poisson);
    }
    out.add("*SOLID SECTION, ELSET=SOLID{0}, MATERIAL=BODY{0}{1}", suffix,
            grained ? ", ORIENTATION=GRAIN" + suffix : "");
}

/// The solid has a set of elements for each part. The lattice has the asset's own material.
void write_calculix_materials(Lines& out, const TetMesh& mesh, const Asset& asset) {
    const Parts& parts = asset.parts;
    if (parts.empty() || mesh.tets != asset.solid.mesh.tets)
        return write_calculix_material(out, asset.material, asset.modes.grain, "");
    for (std::size_t part = 0; part < parts.list.size(); ++part) {
        out.add("*ELSET, ELSET=SOLID{}", part + 1);
        for (std::size_t tet = 0; tet < parts.of_tets.size(); ++tet) {
            if (parts.of_tets[tet] == part) out.add("{},", tet + 1);
        }
        write_calculix_material(out, parts.list[part].material, asset.modes.grain, std::to_string(part + 1));
    }
}

/// Holds the nodes that lie in the asset's clamps, and returns how many there are.
std::size_t write_calculix_clamps(Lines& out, const std::vector<DVec3>& nodes, const Asset& asset) {
    const double slack = 1e-6 * distance(asset.facts.lower, asset.facts.upper);
    std::size_t held = 0;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const auto holds = [&](const Clamp& clamp) {
            return clamp.distance(nodes[i] - asset.facts.origin) <= slack;
        };
        if (std::ranges::any_of(asset.modes.clamps, holds))
            out.add("{}{}, 1, 3", held++ == 0 ? "*BOUNDARY\n" : "", i + 1);
    }
    return held;
}

/// Ten-node tetrahedra, and one step that finds their frequencies.
void write_calculix(Lines& out, const TetMesh& mesh, const Asset& asset) {
    constexpr std::size_t rigid_modes = 6;
    constexpr std::size_t fewest_modes = 10;
    const std::vector<Edge> edges = unique_edges(mesh);
    const auto middle_node = [&](Index a, Index b) {
        const auto edge = std::ranges::lower_bound(edges, Edge{std::min(a, b), std::max(a, b)});
        return mesh.nodes.size() + static_cast<std::size_t>(edge - edges.begin()) + 1;
    };

    std::vector<DVec3> nodes = mesh.nodes;
    for (const Edge& edge : edges) nodes.push_back((mesh.nodes[edge[0]] + mesh.nodes[edge[1]]) / 2.0);
    out.add("** Units: m, kg, s. Unless the body is clamped, its first six frequencies are zero.");
    out.add("*NODE, NSET=NALL");
    // CalculiX reads at most 20 characters of a number.
    for (std::size_t n = 0; const DVec3& p : nodes)
        out.add("{}, {:.12e}, {:.12e}, {:.12e}", ++n, p.x, p.y, p.z);

    out.add("*ELEMENT, TYPE=C3D10, ELSET=SOLID");
    for (std::size_t n = 0; const Tet& tet : mesh.tets) {
        std::array<std::size_t, 10> element{};
        for (std::size_t i = 0; i < 4; ++i) element[i] = tet[i] + 1;
        // tet_edges is in the order of C3D10's middle nodes.
        for (std::size_t i = 0; i < 6; ++i)
            element[4 + i] = middle_node(tet[tet_edges[i][0]], tet[tet_edges[i][1]]);
        out.add("{}, {}", ++n, fmt::join(element, ", "));
    }

    write_calculix_materials(out, mesh, asset);
    const bool is_free = write_calculix_clamps(out, nodes, asset) == 0;
    if (is_free && !asset.modes.clamps.empty())
        out.add("** The asset is clamped, but no node of this mesh lies in a clamp.");
    out.add("*STEP\n*FREQUENCY\n{}",
            (is_free ? rigid_modes : 0) + std::max(fewest_modes, asset.modes.count()));
    out.add("*NODE FILE\nU\n*END STEP");
}

constexpr std::string_view obj_mark = "# Exported by tetview, in metres";

void write_obj(Lines& out, const TetMesh& mesh, const Asset&) {
    out.add("{}", obj_mark);
    const TriangleMesh boundary = boundary_mesh(mesh);
    for (const DVec3& p : boundary.vertices) out.add("v {} {} {}", p.x, p.y, p.z);
    for (const Triangle& t : boundary.triangles) out.add("f {} {} {}", t[0] + 1, t[1] + 1, t[2] + 1);
}

/// Whether the file may be the mesh that the asset was cooked from, with UVs and faces that an export lacks.
bool is_source(const Path& file, const Asset& asset) {
    std::error_code ignored;
    if (file.filename() != asset.facts.source_name || !is_regular_file(file, ignored)) return false;
    std::string first(obj_mark.size(), ' ');
    std::ifstream(file, std::ios::binary).read(first.data(), std::ssize(first));
    return first != obj_mark;
}

using Writer = void (*)(Lines&, const TetMesh&, const Asset&);

Result<Writer> writer_for(const Path& file) {
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".msh") return &write_gmsh;
    if (extension == ".vtu") return &write_vtu;
    if (extension == ".inp") return &write_calculix;
    if (extension == ".obj") return &write_obj;
    return Error{file.string(), "its extension names no format that can be exported",
                 "End the name with .msh (Gmsh), .vtu (VTK), .inp (CalculiX) or .obj (the boundary)"};
}

}  // namespace

Status check_export_format(const Path& file) {
    TETRACHORD_TRY(writer_for(file));
    return {};
}

Status export_mesh(const Asset& asset, WhichMesh which, const Path& file) {
    const Result<Writer> write = writer_for(file);
    TETRACHORD_TRY(write);
    if (is_source(file, asset)) {
        return Error::of(fmt::format("{} has the name of its source, which would be lost", file.string()),
                         "Export under another name, or delete that file first");
    }
    TetMesh mesh = which == WhichMesh::solid ? asset.solid.mesh : asset.lattice.mesh;
    if (mesh.tets.empty()) {
        return Error::of(
            which == WhichMesh::solid ? "the asset was stripped of its solid" : "the asset has no lattice",
            "Cook the source again with tetconvert, keeping every part, or choose the other --mesh");
    }
    for (DVec3& node : mesh.nodes) node += asset.facts.origin;
    Lines out;
    (*write)(out, mesh, asset);
    return write_file(file, out.text);
}

}  // namespace tetrachord::view
