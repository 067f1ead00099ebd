#include <cmath>

#include "formats/os/text.hpp"
#include "tests/fuzz/targets.hpp"
#include "tools/tetconvert/import/import.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::fuzz {
namespace {

/// Such an input is passed over, so that a run reads no file but its own.
bool names_another_folder(std::string_view bytes) {
    const std::string text = lower_case(to_plain_text(std::string(bytes)));
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = convert::take_line(rest);
        for (const char* keyword : {"mtllib", "map_kd", "texturefile"}) {
            if (line.find_first_of("/\\", line.find(keyword)) != std::string_view::npos) return true;
        }
    }
    return false;
}

bool is_colour(const Vec4& colour) {
    return all(greaterThanEqual(colour, Vec4(0))) && all(lessThanEqual(colour, Vec4(1)));
}

void expect_whole(const convert::Source& source) {
    expect(!source.faces.empty() && source.corners.size() == 3 * source.faces.size(), "there are triangles");
    for (const auto& face : source.faces)
        expect(face.size == 3 && face.look < source.looks.size(), "a face is a triangle with a look");
    for (const auto& corner : source.corners) {
        expect(std::isfinite(length(source.positions.at(corner.position))), "a position is finite");
        expect(corner.uv == none || std::isfinite(length(source.uvs.at(corner.uv))),
               "a texture coordinate is finite");
        expect(corner.normal == none || std::isnormal(length(source.normals.at(corner.normal))),
               "a normal has a direction");
    }
    expect(source.colours.empty() || source.colours.size() == source.positions.size(),
           "all positions have colours, or none");
    expect(std::ranges::all_of(source.colours, is_colour), "a vertex's colour is from 0 to 1");
    for (const auto& look : source.looks)
        expect(is_colour(look.colour) && look.texture < std::ssize(source.textures), "a look can be drawn");
}

}  // namespace

bool read_mesh(const std::string& extension, std::string_view bytes) {
    if (names_another_folder(bytes)) return false;
    const Path file = scribble("mesh" + extension, bytes);
    const Result<convert::Source> source = convert::read_source(file);
    if (!source) {
        expect(source.error().place.starts_with(file.string()), "a refusal names the file");
        return refused(source.error());
    }
    expect_whole(*source);
    return true;
}

bool read_mtl(std::string_view bytes) {
    if (names_another_folder(bytes)) return false;
    [[maybe_unused]] static const Path image = scribble("paint.png", "\x89PNG");
    scribble("paints.mtl", bytes);
    expect(read_mesh(".obj", "mtllib paints.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n"),
           "no material library spoils its mesh");
    return true;
}

}  // namespace tetrachord::fuzz
