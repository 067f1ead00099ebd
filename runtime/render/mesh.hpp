// A drawn surface on the graphics card, with its textures.
#pragma once

#include <optional>

#include "formats/shape.hpp"
#include "runtime/render/resources.hpp"

namespace tetrachord::render {

class Mesh {
public:
    /// The normals may be left out, for flat facets. A texture that cannot be decoded is left off.
    explicit Mesh(const Appearance& appearance);

    /// Makes it the source of the vertex attributes 0 to 5 of mesh.vert.
    void bind() const;

    [[nodiscard]] const std::vector<Appearance::Submesh>& patches() const { return patches_; }
    [[nodiscard]] const Texture* texture(const Appearance::Submesh& patch) const;

    [[nodiscard]] std::size_t vertex_count() const { return vertex_count_; }
    [[nodiscard]] std::size_t triangle_count() const { return triangle_count_; }
    [[nodiscard]] bool has_uvs() const { return has_uvs_; }
    [[nodiscard]] bool closed() const {
        return closed_;
    }  // and wound outward, so its back faces are never seen
    [[nodiscard]] Vec3 sides() const { return sides_; }     // m, of its bounding box
    [[nodiscard]] float radius() const { return radius_; }  // m, about its origin

private:
    GlObject array_{GlObject::Kind::vertex_array};
    GlObject vertices_{GlObject::Kind::buffer};
    GlObject triangles_{GlObject::Kind::buffer};
    std::vector<Appearance::Submesh> patches_;
    std::vector<std::optional<Texture>> textures_;
    std::size_t vertex_count_;
    std::size_t triangle_count_;
    bool has_uvs_;
    bool closed_;
    Vec3 sides_{0};
    float radius_ = 0;
};

}  // namespace tetrachord::render
