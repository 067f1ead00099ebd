#include "tools/tetconvert/import/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/container.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/text.hpp"
#include "tools/geometry/polygon.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::uint64_t max_texture_bytes = 64 << 20;

bool is_image(std::string_view bytes, const std::string& name) {
    const auto marks = {"\x89PNG", "\xFF\xD8\xFF", "BM", "GIF8"};
    const bool targa = lower_case(name).ends_with(".tga") && bytes.size() > 18 && (bytes[1] & ~1) == 0;
    return targa || std::ranges::any_of(marks, [&](const char* mark) { return bytes.starts_with(mark); });
}

/// The same for every order of the same positions.
std::uint64_t polygon_key(const Source& source, std::span<const Source::Corner> corners) {
    std::uint64_t key = 0;
    for (const Source::Corner& corner : corners) {
        const DVec3 point = source.positions[corner.position] + 0.0;  // which turns -0 into 0
        key += hash_bytes(std::as_bytes(std::span(&point, 1)));
    }
    return key;
}

/// The keys of polygons that occur more than once, as the two sides of a double-sided model do.
std::vector<std::uint64_t> repeated_polygons(const Source& source) {
    std::vector<std::uint64_t> keys;
    const Source::Corner* first = source.corners.data();
    for (const Source::Face& face : source.faces) {
        if (face.size > 3) keys.push_back(polygon_key(source, {first, face.size}));
        first += face.size;
    }
    std::ranges::sort(keys);
    std::vector<std::uint64_t> repeated;
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (keys[i] == keys[i - 1]) repeated.push_back(keys[i]);
    }
    return repeated;
}

/// Lists the corners in an order that depends on their positions alone. True if that turned the polygon over.
bool make_canonical(const Source& source, std::span<Source::Corner> corners) {
    const auto place = [&](const Source::Corner& corner) {
        const DVec3& point = source.positions[corner.position];
        return std::tie(point.x, point.y, point.z);
    };
    std::ranges::rotate(corners, std::ranges::min_element(corners, {}, place));
    const bool turned = place(corners.back()) < place(corners[1]);
    if (turned) std::ranges::reverse(corners.subspan(1));
    return turned;
}

/// `folder / relative`, with each name that is not there replaced by the first that differs only in case.
Path in_any_case(Path folder, const Path& relative) {
    std::error_code why;
    for (const Path& name : relative) {
        Path found;
        if (!std::filesystem::exists(folder / name, why)) {
            for (std::filesystem::directory_iterator at(folder / ".", why), end; at != end;
                 at.increment(why)) {
                const Path other = at->path().filename();
                if (lower_case(other.string()) == lower_case(name.string()) &&
                    (found.empty() || other < found))
                    found = other;
            }
        }
        folder /= found.empty() ? name : found;
    }
    return folder;
}

}  // namespace

void Source::colour_last(const Vec4& colour) {
    colours.resize(positions.size(), Vec4(1));
    colours.back() = colour;
}

std::int32_t Source::add_texture(std::string_view bytes, const std::string& name) {
    if (!is_image(bytes, name)) {
        notes.push_back(
            fmt::format("The texture {} is not PNG, JPEG, BMP, GIF or TGA, and was left out.", name));
        return -1;
    }
    std::vector<std::uint8_t> image(bytes.begin(), bytes.end());
    const auto number = static_cast<std::int32_t>(std::ranges::find(textures, image) - textures.begin());
    if (number == std::ssize(textures)) textures.push_back(std::move(image));
    return number;
}

std::int32_t Source::load_texture(const Path& folder, std::string_view name) {
    const Path path = find_companion(folder, name);
    const Result<std::string> bytes = read_file(path, max_texture_bytes);
    if (bytes) return add_texture(*bytes, std::string(name));
    notes.push_back(fmt::format("The texture {} was left out: {}.", name,
                                path.empty() ? "it was not found" : bytes.error().fault));
    return -1;
}

Path find_companion(const Path& folder, std::string_view name) {
    std::u8string text(name.begin(), name.end());
    std::erase(text, u8'"');
    std::ranges::replace(text, u8'\\', u8'/');
    std::error_code ignored;
    for (const bool exact : {true, false}) {
        for (const Path& relative : {Path(text), Path(text).filename()}) {
            const Path path = exact ? folder / relative : in_any_case(folder, relative);
            note_input(path);
            if (std::filesystem::is_regular_file(path, ignored)) return path;
        }
    }
    return {};
}

Status Source::add_instance(const Source& mesh, const glm::dmat4& transform, Names its_names) {
    if (const std::size_t all = faces.size() + mesh.faces.size(); all > max_source_triangles)
        return too_many(all, max_source_triangles, "faces or more");
    if (const std::size_t all = positions.size() + mesh.positions.size(); all > max_source_vertices)
        return too_many(all, max_source_vertices, "vertices or more");
    const bool mirrored = determinant(DMat3(transform)) < 0;
    auto first = mesh.corners.begin();
    for (const Face& face : mesh.faces) {
        const auto after = [](Index index, const auto& earlier) {
            return index == none ? none : static_cast<Index>(index + earlier.size());
        };
        for (Index i = 0; i < face.size; ++i) {
            const Corner& corner = first[mirrored ? face.size - 1 - i : i];
            if (corner.position >= mesh.positions.size()) {
                return Error::of(fmt::format("a face index is out of range, as its mesh has {} vertices",
                                             mesh.positions.size()),
                                 "Export the mesh again");
            }
            corners.push_back(
                {after(corner.position, positions), after(corner.uv, uvs), after(corner.normal, normals)});
        }
        faces.push_back({face.size, face.look, static_cast<Index>(names.size())});
        first += face.size;
    }
    names.push_back(std::move(its_names));
    const auto finite = []<class V>(const V& v) { return std::isfinite(dot(v, v)) ? v : V(0); };
    const DMat3 for_normals = transpose(inverse(DMat3(transform)));
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        positions.emplace_back(transform * glm::dvec4(mesh.positions[i], 1));
        if (i < mesh.colours.size()) colour_last(finite(mesh.colours[i]));
    }
    for (const Vec3& normal : mesh.normals) normals.push_back(finite(Vec3(for_normals * DVec3(normal))));
    for (const Vec2& uv : mesh.uvs) uvs.push_back(finite(uv));
    return {};
}

Vec4 to_srgb(Vec4 linear) {
    for (int i = 0; i < 3; ++i) {
        const float value = linear[i] > 0 ? std::min(linear[i], 1.0F) : 0;
        linear[i] = value < 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
    }
    return linear;
}

void triangulate(Source& source) {
    if (source.corners.size() == 3 * source.faces.size()) return;
    const std::vector<std::uint64_t> repeated = repeated_polygons(source);
    std::vector<Source::Corner> corners;
    std::vector<Source::Face> faces;
    std::vector<DVec3> ring;
    Source::Corner* first = source.corners.data();
    for (const Source::Face& face : source.faces) {
        const std::span polygon(std::exchange(first, first + face.size), face.size);
        // Copies of a polygon must be cut along the same diagonals, or they would not be seen to be copies.
        const bool turned = !repeated.empty() &&
                            std::ranges::binary_search(repeated, polygon_key(source, polygon)) &&
                            make_canonical(source, polygon);
        ring.clear();
        for (const Source::Corner& corner : polygon) ring.push_back(source.positions[corner.position]);
        for (const auto& [a, b, c] : geometry::clip_ears(ring)) {
            corners.insert(corners.end(), {polygon[a], polygon[turned ? c : b], polygon[turned ? b : c]});
            faces.push_back({3, face.look, face.names});
        }
    }
    source.corners = std::move(corners);
    source.faces = std::move(faces);
}

Error too_many(std::uint64_t count, std::uint64_t limit, std::string_view things) {
    return Error::of(fmt::format("the file claims {} {}, over the limit of {}", count, things, limit),
                     "Check that it is not damaged, or reduce the mesh in a modelling program");
}

Error truncated(const std::string& detail) {
    return Error::of("the file is truncated: " + detail, "Copy or export it again");
}

}  // namespace tetrachord::convert
