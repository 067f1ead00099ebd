#include "runtime/render/mesh.hpp"

#include "formats/container.hpp"
#include "runtime/render/gl.hpp"
#include "runtime/scene/entity.hpp"

namespace tetrachord::render {
namespace {

struct MeshVertex {
    Vec3 position{0};
    Vec3 normal{0};
    Vec2 uv{0};
    Rgba colour{};
};

std::vector<MeshVertex> interleaved(const Appearance& appearance) {
    std::vector<MeshVertex> vertices(appearance.positions.size());
    for (std::size_t i = 0; MeshVertex & vertex : vertices) {
        vertex.position = appearance.positions[i];
        if (!appearance.normals.empty()) vertex.normal = appearance.normals[i];
        if (!appearance.uvs.empty()) vertex.uv = appearance.uvs[i];
        if (!appearance.colours.empty()) vertex.colour = appearance.colours[i];
        ++i;
    }
    return vertices;
}

/// Whether each edge is also run along the other way, seams notwithstanding, about a positive volume.
bool is_closed(const Appearance& appearance) {
    std::uint64_t unpaired = 0;
    double volume = 0;
    for (const Triangle& triangle : appearance.triangles) {
        const auto corner = [&](int i) { return appearance.positions[triangle[i % 3]]; };
        const auto edge_hash = [&](int from, int to) {
            const std::array ends{corner(from), corner(to)};
            return hash_bytes(std::as_bytes(std::span(ends)));
        };
        for (int i = 0; i < 3; ++i) unpaired += edge_hash(i, i + 1) - edge_hash(i + 1, i);
        volume += signed_volume({DVec3(0), corner(0), corner(1), corner(2)});
    }
    return unpaired == 0 && volume > 0;
}

template <class T>
void upload_for_good(GLenum target, const GlObject& buffer, const std::vector<T>& items) {
    gl.BindBuffer(target, buffer.name());
    gl.BufferData(target, static_cast<GLsizeiptr>(items.size() * sizeof(T)), items.data(), GL_STATIC_DRAW);
}

}  // namespace

Mesh::Mesh(const Appearance& appearance)
    : patches_(appearance.patches),
      vertex_count_(appearance.positions.size()),
      triangle_count_(appearance.triangles.size()),
      has_uvs_(!appearance.uvs.empty()),
      closed_(is_closed(appearance)) {
    if (patches_.empty()) patches_.push_back({static_cast<Index>(triangle_count_)});
    for (const std::vector<std::uint8_t>& file : appearance.textures) {
        Result<Image> image = decode_image(std::as_bytes(std::span(file)));
        textures_.emplace_back();
        if (image) textures_.back().emplace(*std::move(image));
    }
    Extent box;
    for (const Vec3& position : appearance.positions) {
        box.include({position, position});
        radius_ = std::max(radius_, length(position));
    }
    if (!box.empty()) sides_ = box.upper - box.lower;

    gl.BindVertexArray(array_.name());
    upload_for_good(GL_ELEMENT_ARRAY_BUFFER, triangles_, appearance.triangles);
    upload_for_good(GL_ARRAY_BUFFER, vertices_, interleaved(appearance));
    gl_attribute(2, 3, sizeof(MeshVertex), offsetof(MeshVertex, position));
    gl_attribute(3, 3, sizeof(MeshVertex), offsetof(MeshVertex, normal));
    gl_attribute(4, 2, sizeof(MeshVertex), offsetof(MeshVertex, uv));
    gl_colour_attribute(5, sizeof(MeshVertex), offsetof(MeshVertex, colour));
}

void Mesh::bind() const {
    gl.BindVertexArray(array_.name());
    // Set each time, because a deformed copy points these two elsewhere.
    gl.BindBuffer(GL_ARRAY_BUFFER, vertices_.name());
    gl_attribute(0, 3, sizeof(MeshVertex), offsetof(MeshVertex, position));
    gl_attribute(1, 3, sizeof(MeshVertex), offsetof(MeshVertex, normal));
}

const Texture* Mesh::texture(const Appearance::Submesh& patch) const {
    return patch.texture >= 0 && textures_[patch.texture] ? &*textures_[patch.texture] : nullptr;
}

}  // namespace tetrachord::render
