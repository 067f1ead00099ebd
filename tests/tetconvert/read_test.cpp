#include <fmt/core.h>

#include <bit>
#include <fstream>
#include <regex>

#include "tests/support/catch.hpp"
#include "tests/tetconvert/shapes.hpp"
#include "tools/tetconvert/appearance.hpp"
#include "tools/tetconvert/import/import.hpp"

using namespace tetrachord;
using namespace tetrachord::test;
using Catch::Contains;

namespace {

// One pyramid, of volume 0.5, in each format.
const std::string pyramid_points = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n0.5 0.5 1.5\n";
const std::string pyramid_faces = "4 3 2 1 0\n3 0 1 4\n3 1 2 4\n3 2 3 4\n3 3 0 4\n";
const std::string obj_points = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0.5 0.5 1.5\n";
const std::string obj_faces = "f 4 3 2 1\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n";
const std::string plain_obj = obj_points + obj_faces;
const std::string plain_off = "OFF\n5 5 0\n" + pyramid_points + pyramid_faces;
const std::string ply_header =
    "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n"
    "element face 5\nproperty list uchar int vertex_indices\nend_header\n";
const std::string plain_ply = ply_header + pyramid_points + pyramid_faces;

std::string swapped(const std::string& text, const char* pattern, const char* with) {
    return std::regex_replace(text, std::regex(pattern), with);
}

std::string as_utf16(const std::string& text, bool big_endian) {
    std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char letter : text) wide += big_endian ? std::string{0, letter} : std::string{letter, 0};
    return wide;
}

template <class Number>
std::string bytes_of(Number value, bool big_endian = false) {
    auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(bytes);
    return {bytes.begin(), bytes.end()};
}

/// The body starts with `first`, a byte that could be taken for part of the header's last line.
std::string binary_ply(bool big_endian, const char* ending, char first, double offset = 0) {
    std::string file = swapped(ply_header, "ascii 1.0\n",
                               big_endian ? "binary_big_endian 1.0\n" : "binary_little_endian 1.0\n");
    file = swapped(swapped(file, "float", "double"), "element vertex",
                   "element mark 1\nproperty uchar code\n$&");
    file = swapped(file, "\n", ending) + first;
    std::istringstream points(pyramid_points);
    for (double value = 0; points >> value;) file += bytes_of(value + offset, big_endian);
    std::istringstream faces(pyramid_faces);
    for (std::int32_t size = 0, index = 0; faces >> size;) {
        file += static_cast<char>(size);
        while (size-- > 0 && faces >> index) file += bytes_of(index, big_endian);
    }
    return file;
}

Result<convert::Source> read_as(const std::string& name, const std::string& bytes) {
    const Workspace work;
    std::ofstream(work / name, std::ios::binary) << bytes;
    return convert::read_source(work / name);
}

TriangleMesh mesh_of(const convert::Source& source) {
    TriangleMesh mesh{source.positions, std::vector<Triangle>(source.faces.size())};
    for (std::size_t i = 0; i < source.corners.size(); ++i)
        mesh.triangles[i / 3][i % 3] = source.corners[i].position;
    return moved(mesh, -source.positions[0]);
}

std::string stl_of(bool binary) {
    const TriangleMesh mesh = mesh_of(must(read_as("a.obj", plain_obj)));
    std::string file = binary ? fmt::format("{:80}", "solid, though binary") + bytes_of<std::uint32_t>(6)
                              : "solid a vertex\n";
    for (const Triangle& triangle : mesh.triangles) {
        file += binary ? std::string(12, 0) : "facet normal 0 0 0\n outer loop\n";
        for (const Index corner : triangle) {
            const Vec3 p(mesh.vertices[corner]);
            file += binary ? bytes_of(p.x) + bytes_of(p.y) + bytes_of(p.z)
                           : fmt::format("  vertex {} {} {}\n", p.x, p.y, p.z);
        }
        file += binary ? std::string(2, 0) : " endloop\nendfacet\n";
    }
    return binary ? file : file + "endsolid\n";
}

void check_pyramid(const std::string& name, const std::string& bytes) {
    CAPTURE(name, bytes);
    const convert::Source source = must(read_as(name, bytes));
    CHECK(enclosed_volume(mesh_of(source)) == Approx(0.5).epsilon(1e-8));
    CHECK(area(mesh_of(source)) == Approx(1 + 2 * std::sqrt(2.5)).epsilon(1e-8));
    CHECK(source.warnings.empty());
}

void check_refused(const std::string& name, const std::string& bytes, const std::string& cause) {
    CAPTURE(name, bytes);
    const Result<convert::Source> source = read_as(name, bytes);
    REQUIRE(!source);
    CHECK_THAT(source.error().message(), Contains(name) && Contains(cause));
    CHECK(!source.error().remedy.empty());
}

}  // namespace

TEST_CASE("text formats read the same however they were saved") {
    const std::vector<std::pair<std::string, std::string>> files{{"a.obj", plain_obj},
                                                                 {"name with spaces \xC3\xA9.OBJ", plain_obj},
                                                                 {"a.ply", plain_ply},
                                                                 {"a.off", plain_off},
                                                                 {"a.stl", stl_of(false)}};
    for (const auto& [name, text] : files) {
        for (const std::string& saved :
             {text, swapped(text, "\n", "\r\n"), swapped(text, "\n", "\r"), swapped(text, "\n", " \r\n\r\n"),
              swapped(text, "\n", "\n  "), swapped(text, " ", "\t"), swapped(text, "\\.5", ",5"),
              swapped(text, "0\\.5", ".5"), swapped(text, "1\\.5", "+15E-1"), text.substr(0, text.size() - 1),
              "\xEF\xBB\xBF" + text, as_utf16(text, false), as_utf16(text, true)}) {
            check_pyramid(name, saved);
        }
    }
}

TEST_CASE("OBJ's optional forms are all read") {
    const std::vector<std::string> texts{
        swapped(plain_obj, "\n", " # note\n"),
        obj_points + "# saved in C:\\models\\\n" + obj_faces,
        swapped(plain_obj, "(f \\d|v 1) ", "$1 \\\r\n  "),
        swapped(obj_points, "\n", " 1.0\n") + obj_faces,
        swapped(obj_points, "\n", " 0.8 0.5 0.2 1\n") + obj_faces,
        obj_points + swapped(obj_faces, "(\\d)", "$1/$1/$1"),
        obj_points + "vn nan 0 0\n" + swapped(obj_faces, "(\\d)", "$1//1"),
        obj_points + "f -2 -3 -4 -5\nf -5 -4 -1\nf -4 -3 -1\nf -3 -2 -1\nf -2 -5 -1\n",
        obj_faces + obj_points,
        "mtllib gone.mtl\no caf\xE9\ng a b\ns off\nusemtl red\n" + plain_obj + "v 9 9 9\nl 1 6\np 6\n",
    };
    for (const std::string& text : texts) check_pyramid("a.obj", text);
}

TEST_CASE("PLY's optional forms are all read") {
    const std::string body = pyramid_points + pyramid_faces;
    for (const std::string& file : {
             swapped(ply_header, "\n(?=.)", "\ncomment end_header is below\n") + body,
             swapped(swapped(ply_header, "float", "float32"), "uchar int vertex_indices",
                     "uint8 int32 vertex_index") +
                 body,
             swapped(ply_header, "element vertex", "element camera 1\nproperty list uchar float view\n$&") +
                 "2 1 1\n" + body,
             swapped(ply_header, "end_header", "element edge 1\nproperty int a\n$&") + body + "7\n",
             swapped(ply_header, "property float x", "property uchar red\n$&") +
                 swapped(pyramid_points, ".+\n", "255 $&") + pyramid_faces,
             swapped(ply_header, "face 5\nproperty list uchar", "tristrips 1\nproperty list int") +
                 pyramid_points + "15 3 2 0 1 -1 0 1 4 2 -1 2 3 4 0 -1\n",
             binary_ply(false, "\n", '\n'),
             binary_ply(true, "\n", ' '),
             binary_ply(false, "\r\n", '\r'),
             binary_ply(false, "\r", '\n'),
             binary_ply(true, "\n", 0, 5.4e6),
         }) {
        check_pyramid("a.ply", file);
    }
    check_pyramid("a.stl", stl_of(true));
    check_pyramid("a.off", swapped(plain_off, "OFF\n", "# note\nOFF"));
}

TEST_CASE("a concave face has its true area from whichever corner it starts") {
    const std::string points = "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n";
    for (int start = 0; start < 7; ++start) {
        std::string face = "f";
        for (int i = 0; i < 7; ++i) face += fmt::format(" {}", (start + i) % 7 + 1);
        CHECK(area(mesh_of(must(read_as("l.obj", points + face)))) == Approx(3));
    }
}

TEST_CASE("the two sides of a warped quad are cut along the same diagonal") {
    const TriangleMesh mesh =
        mesh_of(must(read_as("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0.3\nv 0 1 0\nf 1 2 3 4\nf 4 3 2 1\n")));
    CHECK(enclosed_volume(mesh) == Approx(0).margin(1e-12));
}

TEST_CASE("a broken file is refused with its cause") {
    check_refused("a.obj", "", "empty");
    check_refused("a.obj", obj_points, "point cloud");
    check_refused("a.obj", plain_obj + "f 1 2", "truncated");
    check_refused("a.obj", obj_points + "v 0 0.", "no faces");
    check_refused("a.obj", plain_obj + "f 1 2 6\n", "a.obj:11: the face index 6 is out of range");
    check_refused("a.obj", plain_obj + "f 0 1 2\n", "counts from 1");
    check_refused("a.obj", "v 0 nan 0\n" + plain_obj, "a.obj:1: a vertex has the non-finite");
    check_refused("a.obj", "v 1,000.5 0 0\n" + plain_obj, "'1,000.5' is not a number");
    check_refused("a.obj", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "Git LFS");
    check_refused("a.obj",
                  "\x7F"
                  "ELF\x02\x01",
                  "not an OBJ statement");
    check_refused("a.ply", swapped(ply_header, "face 5", "face 0") + pyramid_points, "point cloud");
    check_refused("a.ply", ply_header + pyramid_points + "3 0 1 2\n", "1 of 5 faces");
    check_refused("a.ply", ply_header.substr(0, 60), "no end_header");
    check_refused("a.ply", swapped(plain_ply, "3 3 0 4", "3 3 0 5"), "out of range");
    check_refused("a.ply", swapped(plain_ply, "face 5", "face 4"), "more data");
    check_refused("a.ply", swapped(plain_ply, "1\\.5", "inf"), "non-finite");
    check_refused("a.ply", swapped(plain_ply, "vertex 5", "vertex 4000000000"), "over the limit");
    check_refused("a.off", swapped(plain_off, "5 5", "5 4000000000"), "over the limit");
    check_refused("a.stl", std::string(80, 'x') + bytes_of<std::uint32_t>(4'000'000'000), "over the limit");
    check_refused("a.blend", "BLENDER", ".obj, .ply");
}

TEST_CASE("a space or a minus sign that was pasted from a web page is named, and never skipped") {
    check_refused("a.obj", "v\u00A09 9 9\n" + plain_obj, "no-break");
    check_refused("a.obj", "\u00A0v 9 9 9\n" + plain_obj, "no-break");
    check_refused("a.obj", "v \u22121 0 0\n" + plain_obj, "minus sign");
    check_refused("a.ply", swapped(plain_ply, "list ", "list\u00A0"), "no-break");
    check_refused("a.off", swapped(plain_off, "0.5 ", "0.5\u00A0"), "no-break");
    check_refused("a.stl", swapped(stl_of(false), "vertex ", "vertex\u00A0"), "no-break");
}

TEST_CASE("a material's colour is read as people type it, or said to be left out") {
    const Workspace work;
    work.write("a.obj", "mtllib a.mtl\nusemtl red\n" + plain_obj);
    const auto read_with = [&](const char* library) {
        work.write("a.mtl", library);
        return must(convert::read_source(work / "a.obj"));
    };
    for (const char* library : {"newmtl red # paint\nKd 1 0.2 0 # warm\n", "newmtl red\nKd 1, 0.2, 0\n",
                                "newmtl red\nKd 255 51 0\n", "NEWMTL red\nkd 1,0 0,2 0,0\n"}) {
        INFO(library);
        CHECK(read_with(library).looks.at(1).colour == Vec4(1, 0.2F, 0, 1));
    }
    CHECK_THAT(read_with("newmtl red\nKd spectral a.rfl\n").notes.at(0), Contains("a.mtl was left out"));
    CHECK_THAT(read_with("").notes.at(0), Contains("'red'"));
}

TEST_CASE("no truncation of a counted format is taken for a mesh") {
    const std::vector<std::pair<std::string, std::string>> files{{"a.ply", binary_ply(false, "\n", 0)},
                                                                 {"a.ply", plain_ply},
                                                                 {"a.off", plain_off},
                                                                 {"a.stl", stl_of(true)}};
    for (const auto& [name, bytes] : files) {
        for (std::size_t size = 0; size + 1 < bytes.size(); size += 3)
            CHECK(!read_as(name, bytes.substr(0, size)));
    }
}

TEST_CASE("UVs, normals, colours and the texture are kept for drawing") {
    const Workspace work;
    work.write("art/my looks.mtl",
               "newmtl Paint #1\r\nKd 1 0.5 0\r\nmap_Kd -s 1 1 1 ..\\maps\\old paint.png\r\n");
    work.write("maps/old paint.png", "\x89PNG and so on");
    work.write(
        "art/a.obj",
        "mtllib my looks.mtl\n" + swapped(obj_points, "\n", " 255 0 51\n") +
            "vt 0.25 0.75\nvn 0 0 -2\nusemtl Paint #1\nf 4/1/1 3/1/1 2/1/1 1/1/1\nusemtl other\nf 1 2 5\n");
    const Appearance drawn =
        convert::make_appearance(must(convert::read_source(work / "art/a.obj")), DVec3(0), 2);
    REQUIRE(drawn.fault() == nullptr);
    REQUIRE(drawn.patches.size() == 2);
    CHECK(drawn.positions.size() == 7);
    CHECK(drawn.patches[0].triangle_count == 2);
    CHECK(drawn.patches[0].colour == Vec4(1, 0.5, 0, 1));
    CHECK(drawn.textures.at(drawn.patches[0].texture).size() == 14);
    CHECK(drawn.patches[1].texture == -1);
    const Index painted = drawn.triangles[0][0];
    CHECK(drawn.uvs[painted] == Vec2(0.25, 0.75));
    CHECK(drawn.normals[painted] == Vec3(0, 0, -1));
    CHECK(drawn.colours[painted] == std::array<std::uint8_t, 4>{255, 0, 51, 255});
    CHECK(distance(drawn.normals[drawn.triangles[2][0]], normalize(Vec3(0, -3, 1))) < 1e-6);
}

TEST_CASE("missing normals are smooth on a ball and sharp on a box") {
    const auto vertices_drawn = [](const TriangleMesh& mesh) {
        return convert::make_appearance(must(read_as("a.obj", to_obj(unwelded(mesh)))), DVec3(0), 1)
            .positions.size();
    };
    CHECK(vertices_drawn(sphere_surface(1, 2)) == 162);
    CHECK(vertices_drawn(box_surface(DVec3(1))) == 24);
}

TEST_CASE("each triangle keeps the names that its file gives it") {
    const Workspace work;
    work.write(
        "a.obj",
        obj_points + "f 1 2 5\no Blade\ng sharp edge\nusemtl Stahl\xC3\xA9\nf 4 3 2 1\no Grip[1]\nf 2 3 5\n");
    const convert::Source source = must(convert::read_source(work / "a.obj"));
    const auto matching = [&](const char* glob) {
        std::string marks;
        for (const convert::Source::Face& face : source.faces)
            marks += source.names.at(face.names).matches(glob) ? 'x' : '.';
        return marks;
    };
    for (const char* glob : {"Blade", "edge", "sharp edge", "B*d?", "*[a-c]de", "[!G]lade"})
        CHECK(matching(glob) == ".xx.");
    for (const char* glob : {"*", "Stahl?"}) CHECK(matching(glob) == ".xxx");
    for (const char* glob : {"", "blade", "Blad", "Blade?", "["}) CHECK(matching(glob) == "....");
    CHECK(matching("Grip[1]") == "...x");
}

TEST_CASE("the lines of an OFF file may break anywhere") {
    const Workspace work;
    for (const std::string& text :
         {swapped(plain_off, "\n", " "),
          "OFF\n5 5 0\n" + swapped(pyramid_points, " ", "\n") + swapped(pyramid_faces, "\n", " 1 0 0\n")}) {
        work.write("a.off", text);
        const convert::Source source = must(convert::read_source(work / "a.off"));
        CHECK(source.faces.size() == 6);
        CHECK(source.positions.at(4) == DVec3(0.5, 0.5, 1.5));
        work.write("a.off", text.substr(0, text.rfind("0 4")));
        CHECK_FALSE(convert::read_source(work / "a.off"));
    }
}
