#include "tools/tetconvert/import/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cassert>
#include <cmath>

#include "formats/container.hpp"
#include "formats/os/text.hpp"
#include "tools/tetconvert/import/child.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

constexpr double largest_coordinate = 1e30;

/// It has one reader or the other.
struct ImportFormat {
    std::string_view extension;
    Result<Source> (*read)(std::string bytes, const Path& folder) = nullptr;
    Result<Source> (*read_as_child)(const Path& file) = nullptr;
};

constexpr auto import_formats = std::to_array<ImportFormat>({
    {".obj", read_obj},
    {".ply", read_ply},
    {".stl", [](std::string bytes, const Path& /*folder*/) { return read_stl(std::move(bytes)); }},
    {".off", [](std::string bytes, const Path& /*folder*/) { return read_off(std::move(bytes)); }},
    {".gltf", nullptr, read_gltf},
    {".glb", nullptr, read_gltf},
    {".fbx", nullptr, read_with_assimp},
    {".dae", nullptr, read_with_assimp},
    {".3ds", nullptr, read_with_assimp},
    {".3mf", nullptr, read_3mf},
});

/// Catches the files that most often stand where a mesh should be.
Status check_impostors(std::string_view bytes, const std::string& extension) {
    const std::string start = lower_case(trimmed(to_utf8(std::string(bytes.substr(0, 512)))));
    if (trimmed(bytes).empty()) return Error::of("the file is empty", "Copy or export it again");
    if (start.starts_with("version https://git-lfs")) {
        return Error::of("this is a Git LFS pointer, not a mesh",
                         "Run 'git lfs pull' to fetch the real file");
    }
    if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
        return Error::of("this is a web page, not a mesh", "Download the raw file");
    }
    if (extension != ".3mf" && (bytes.starts_with("\x1F\x8B\x08") || bytes.starts_with("PK\x03\x04"))) {
        return Error::of("this is a compressed archive, not a mesh", "Unpack it first");
    }
    return {};
}

/// Also drops the points and lines that some formats list among the faces.
Status check_faces(Source& source) {
    std::size_t kept = 0;
    std::size_t first = 0;
    for (const Source::Face& face : source.faces) {
        if (face.size > max_face_corners)
            return too_many(face.size, max_face_corners, "corners for one face");
        for (Index i = 0; face.size >= 3 && i < face.size; ++i)
            source.corners[kept++] = source.corners[first + i];
        first += face.size;
    }
    source.corners.resize(kept);
    std::erase_if(source.faces, [](const Source::Face& face) { return face.size < 3; });
    if (source.positions.empty() && source.faces.empty()) {
        return Error::of("the file has no vertices and no faces", "Check that the export included the mesh");
    }
    if (source.faces.empty()) {
        return Error::of(
            fmt::format("the file has no faces: it is a point cloud of {} points", source.positions.size()),
            "Reconstruct a surface from it first, for example with MeshLab's Poisson filter");
    }
    const std::size_t triangles = kept - 2 * source.faces.size();
    if (triangles > max_source_triangles) return too_many(triangles, max_source_triangles, "triangles");
    return {};
}

Status check_corners(Source& source) {
    const std::string remedy = "Export the mesh again";
    for (Source::Corner& corner : source.corners) {
        if (corner.position >= source.positions.size()) {
            return Error::of(fmt::format("a face index is out of range, as there are {} vertices",
                                         source.positions.size()),
                             remedy);
        }
        if (!all(lessThan(abs(source.positions[corner.position]), DVec3(largest_coordinate)))) {
            return Error::of(
                fmt::format("vertex {} has a non-finite or vast coordinate", corner.position + 1), remedy);
        }
        if (corner.uv >= source.uvs.size() || !std::isfinite(length(source.uvs[corner.uv]))) corner.uv = none;
        if (corner.normal >= source.normals.size() || !std::isnormal(length(source.normals[corner.normal])))
            corner.normal = none;
    }
    return {};
}

/// Text formats give colours from 0 to 1 or from 0 to 255, and do not say which.
void normalise_colours(Source& source) {
    const bool bytes = std::ranges::any_of(source.colours, [](const Vec4& c) {
        return std::max({c.r, c.g, c.b}) > 2;
    });
    const auto bounded = [](Vec4 colour) {
        for (int i = 0; i < 4; ++i) colour[i] = colour[i] > 0 ? std::min(colour[i], 1.0F) : 0;
        return colour;
    };
    for (Vec4& colour : source.colours)
        colour = bounded(bytes ? colour / Vec4(255, 255, 255, colour.a > 1 ? 255 : 1) : colour);
    if (!source.colours.empty()) source.colours.resize(source.positions.size(), Vec4(1));
    for (Source::Look& look : source.looks) look.colour = bounded(look.colour);
}

Result<Source> read_any(const Path& file, const std::atomic<bool>* cancel) {
    const std::string extension = lower_case(file.extension().string());
    const auto format = std::ranges::find(import_formats, extension, &ImportFormat::extension);
    std::error_code ignored;
    if (format == import_formats.end() && std::filesystem::exists(file, ignored)) {
        return Error::of(extension == ".tetc" ? "this is already a cooked asset"
                                              : "this is not a kind of mesh that can be read",
                         fmt::format("Give a {} file", fmt::join(mesh_extensions(), ", ")));
    }
    Result<std::string> bytes = read_file(file, max_source_bytes);
    TETRACHORD_TRY(bytes);
    assert(format != import_formats.end());
    TETRACHORD_TRY(check_impostors(*bytes, extension));
    const std::uint64_t hash = hash_bytes(as_bytes(*bytes));
    Result<Source> source = format->read != nullptr ? format->read(*std::move(bytes), file.parent_path())
                                                    : read_in_child(file, cancel);
    TETRACHORD_TRY(source);
    TETRACHORD_TRY(check_faces(*source));
    TETRACHORD_TRY(check_corners(*source));
    normalise_colours(*source);
    triangulate(*source);
    source->hash = hash_bytes(std::as_bytes(std::span(source->looks)), source->hash ^ hash);
    for (const auto& image : source->textures)
        source->hash = hash_bytes(std::as_bytes(std::span(image)), source->hash);
    return source;
}

}  // namespace

std::vector<std::string_view> mesh_extensions() {
    std::vector<std::string_view> extensions(import_formats.size());
    std::ranges::transform(import_formats, extensions.begin(), &ImportFormat::extension);
    return extensions;
}

Result<Source> run_reader(const Path& file) {
    for (const ImportFormat& format : import_formats) {
        if (format.read_as_child != nullptr && format.extension == lower_case(file.extension().string()))
            return format.read_as_child(file);
    }
    return Error::of("this is not a scene format");
}

Result<Source> read_source(const Path& file, const std::atomic<bool>* cancel) {
    Result<Source> source = read_any(file, cancel);
    if (source) return source;
    Error error = source.error();
    if (error.place.starts_with(':')) error.place.insert(0, file.string());
    return error.in(file.string());
}

}  // namespace tetrachord::convert
