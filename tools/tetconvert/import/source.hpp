// A mesh as its file has it: polygons, in the file's own units, with what is needed to draw them.
#pragma once

#include <string>
#include <vector>

#include "formats/os/files.hpp"
#include "tools/geometry/topology.hpp"
#include "tools/tetconvert/import/names.hpp"

namespace tetrachord::convert {

inline constexpr std::uint64_t max_source_bytes = std::uint64_t{2} << 30;
inline constexpr std::uint64_t max_source_triangles = 10'000'000;
inline constexpr std::uint64_t max_source_vertices = 3 * max_source_triangles;
inline constexpr std::size_t max_face_corners = 20'000;

struct Source {
    struct Corner {
        Index position = 0;
        Index uv = none;
        Index normal = none;

        auto operator<=>(const Corner&) const = default;
        static void fields(auto& self, auto& visit) { visit(self.position, self.uv, self.normal); }
    };
    struct Face {
        Index size = 0;  // its corners follow those of the face before
        Index look = 0;
        Index names = 0;

        static void fields(auto& self, auto& visit) { visit(self.size, self.look, self.names); }
    };
    /// A material of the source's, as Appearance::Submesh holds it.
    struct Look {
        Vec4 colour{0};
        std::int32_t texture = -1;

        static void fields(auto& self, auto& visit) { visit(self.colour, self.texture); }
    };

    std::vector<DVec3> positions;
    std::vector<Vec4> colours;  // sRGB from 0 to 1, for the first so many positions
    std::vector<Vec2> uvs;
    std::vector<Vec3> normals;
    std::vector<Corner> corners;
    std::vector<Face> faces;
    std::vector<Look> looks{Look{}};
    std::vector<Names> names{Names{}};
    std::vector<std::vector<std::uint8_t>> textures;
    std::vector<std::string> notes;  // sentences about what was left out of the drawing
    std::vector<std::string> warnings;
    double unit = 0;         // m, as the file declares it; 0 if it does not
    Index up = 1;            // the axis that the file declares to be up
    Index stood_on = 1;      // the axis that is turned to Y unless the user names another
    std::uint64_t hash = 0;  // of every file that went into it

    [[nodiscard]] double unit_or_metre() const { return unit > 0 ? unit : 1; }

    /// Gives the newest position a colour.
    void colour_last(const Vec4& colour);

    /// The number of the image among the textures, or -1 with a note if it is not one that can be drawn.
    std::int32_t add_texture(std::string_view bytes, const std::string& name);

    /// The same, for a file that the mesh names relative to `folder`.
    std::int32_t load_texture(const Path& folder, std::string_view name);

    /// Adds a copy of a mesh, placed by a node. Its faces' looks must be this source's own.
    Status add_instance(const Source& mesh, const glm::dmat4& transform, Names its_names);

    static void fields(auto& self, auto& visit) {
        visit(self.positions, self.colours, self.uvs, self.normals, self.corners, self.faces, self.looks,
              self.names, self.textures, self.notes, self.unit, self.up, self.stood_on);
    }
};

/// Looks for a file that a mesh names, which may have been written on another system, in any letter case.
/// Empty if it is not there.
[[nodiscard]] Path find_companion(const Path& folder, std::string_view name);

/// From linear light, clamped.
[[nodiscard]] Vec4 to_srgb(Vec4 linear);

/// Cuts every face into triangles, in place.
void triangulate(Source& source);

/// The error for a count above its limit.
[[nodiscard]] Error too_many(std::uint64_t count, std::uint64_t limit, std::string_view things);

/// The error for a file that ends early.
[[nodiscard]] Error truncated(const std::string& detail);

}  // namespace tetrachord::convert
