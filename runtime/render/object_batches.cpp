#include "runtime/render/object_batches.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/render/embedded.hpp"
#include "runtime/render/gl.hpp"

namespace tetrachord::render {
namespace {

bool is_clear(const Object& object) {
    return object.finish.opacity < 1;
}

bool is_deformed(const Object& object) {
    return !object.positions.empty() && object.positions.size() == object.mesh->vertex_count();
}

/// Of each four texels of its shadow, how many let the light through.
int shadow_holes(const Object& object) {
    return std::min(2, static_cast<int>(4 * (1 - object.finish.opacity)));
}

/// Objects can share a call if these are equal.
auto batch_key(const Object& object) {
    return std::tuple(object.mesh, object.texture, object.finish.grain, object.seen, object.casts_shadow,
                      object.cut, object.edges, is_clear(object), shadow_holes(object), is_deformed(object));
}

void hide_back_faces(const Object& object) {
    gl.CullFace(GL_BACK);
    gl_switch(GL_CULL_FACE, object.mesh->closed() && !object.cut && !is_deformed(object));
}

/// From a mesh's space to its grain's, in which x runs along the longest side and the pattern repeats at 1.
Mat3 grain_space(const Mesh& mesh) {
    constexpr float largest_pattern = 0.3F;  // m
    const Vec3 sides = mesh.sides();
    const int longest = sides.x >= std::max(sides.y, sides.z) ? 0 : sides.y > sides.z ? 1 : 2;
    Mat3 turn(1);
    std::swap(turn[0], turn[longest]);
    return turn / std::clamp(sides[longest], 1e-6F, largest_pattern);
}

void draw_triangles(std::size_t first, std::size_t count, int instances) {
    gl.DrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(3 * count), GL_UNSIGNED_INT,
                             reinterpret_cast<const void*>(first * sizeof(Triangle)), instances);
}

}  // namespace

ObjectBatches::ObjectBatches(Quality quality)
    : quality_(quality),
      lit_("mesh.vert", "mesh.frag", quality),
      shadow_("mesh.vert", "shadow.frag", quality),
      clear_shadow_("mesh.vert", "clear_shadow.frag", quality),
      blank_(Image{Size(1), {Rgba{}}}) {
    grains_.emplace_back(Image{Size(1), {to_rgba(Vec3(0.5F))}}, Texture::Content::data);
    for (const std::string_view file : {"wood.png", "stone.png", "brushed.png"}) {
        grains_.emplace_back(*decode_image(as_bytes(embedded_file(file))), Texture::Content::data);
    }
}

void ObjectBatches::prepare(const Drawing& drawing) {
    order_.clear();
    for (const Object& object : drawing.objects) {
        if (object.mesh->triangle_count() > 0 && object.finish.opacity > 0) order_.push_back(&object);
    }
    const auto distance_of = [&](const Object* object) {
        const Vec3 within = is_deformed(*object) ? object->positions.front() : Vec3(0);
        return distance(drawing.camera.pose.position, object->pose.to_world(within));
    };
    const auto clear = std::ranges::stable_partition(order_, [](const Object* o) { return !is_clear(*o); });
    std::ranges::stable_sort(order_.begin(), clear.begin(), {},
                             [](const Object* o) { return batch_key(*o); });
    std::ranges::stable_sort(clear, std::greater{}, distance_of);

    batches_.clear();
    instances_.clear();
    deformed_.clear();
    casters_ = {};
    for (const Object* object : order_) add(*object);
    instance_stream_.fill(instances_);
    deformed_stream_.fill(deformed_);
}

void ObjectBatches::add(const Object& object) {
    if (batches_.empty() || is_deformed(object) || batch_key(object) != batch_key(*batches_.back().model)) {
        batches_.push_back({&object, instances_.size(), 0, deformed_.size()});
    }
    ++batches_.back().instances;

    const Quat& turn = object.pose.rotation;
    const Finish& finish = object.finish;
    instances_.push_back({{turn.x, turn.y, turn.z, turn.w},
                          {object.pose.position, object.scale},
                          {finish.colour, finish.opacity},
                          {finish.shine, finish.metallic, finish.glow, finish.own_colours}});

    Vec3 centre = object.pose.position;
    float radius = object.scale * object.mesh->radius();
    if (is_deformed(object)) {
        const std::size_t end = deformed_.size() + 2 * object.positions.size();
        deformed_.insert(deformed_.end(), object.positions.begin(), object.positions.end());
        deformed_.insert(deformed_.end(), object.normals.begin(), object.normals.end());
        deformed_.resize(end, Vec3(0));
        Extent box;
        for (const Vec3& position : object.positions) box.include({position, position});
        centre = object.pose.to_world(object.scale * (box.lower + box.upper) / 2.0F);
        radius = object.scale * distance(box.lower, box.upper) / 2;
    }
    if (object.casts_shadow) casters_.include({centre - radius, centre + radius});
}

void ObjectBatches::bind(const Batch& batch, const Shader& shader) const {
    const Object& model = *batch.model;
    model.mesh->bind();
    if (is_deformed(model)) {
        deformed_stream_.bind();
        gl_attribute(0, 3, sizeof(Vec3), batch.first_deformed * sizeof(Vec3));
        gl_attribute(1, 3, sizeof(Vec3), (batch.first_deformed + model.positions.size()) * sizeof(Vec3));
    }
    instance_stream_.bind();
    for (GLuint i = 0; i < sizeof(Instance) / sizeof(Vec4); ++i) {
        gl_attribute(6 + i, 4, sizeof(Instance), batch.first_instance * sizeof(Instance) + i * sizeof(Vec4),
                     1);
    }
    shader.set("is_cut", model.cut);
    gl_switch(GL_CLIP_DISTANCE0, model.cut);
}

void ObjectBatches::draw(const Batch& batch) const {
    const Object& model = *batch.model;
    bind(batch, lit_);
    grain(model.finish.grain).bind(Sampler::grain);
    lit_.set("to_grain", grain_space(*model.mesh));
    lit_.set("has_rings", model.finish.grain == Grain::wood);
    lit_.set("has_uvs", model.mesh->has_uvs());
    lit_.set("has_edges", model.edges);
    for (std::size_t first = 0; const Appearance::Submesh& patch : model.mesh->patches()) {
        const Texture* texture = model.texture != nullptr ? model.texture : model.mesh->texture(patch);
        (texture != nullptr ? *texture : blank_).bind(Sampler::picture);
        lit_.set("patch_colour", patch.colour);
        draw_triangles(first, patch.triangle_count, batch.instances);
        first += patch.triangle_count;
    }
    gl.Disable(GL_CLIP_DISTANCE0);
}

void ObjectBatches::draw_shadows() {
    for (const Batch& batch : batches_) {
        // A quick picture's filter is too narrow to smooth a stipple.
        const int holes = shadow_holes(*batch.model);
        if (!batch.model->casts_shadow || (quality_ == Quality::quick && holes > 1)) continue;
        Shader& shader = quality_ == Quality::fine && holes > 0 ? clear_shadow_ : shadow_;
        shader.use();
        bind(batch, shader);
        shader.set("holes", holes);
        hide_back_faces(*batch.model);
        draw_triangles(0, batch.model->mesh->triangle_count(), batch.instances);
    }
    gl.Disable(GL_CULL_FACE);
    gl.Disable(GL_CLIP_DISTANCE0);
}

void ObjectBatches::draw_opaque() {
    for (const Batch& batch : batches_) {
        if (!batch.model->seen || is_clear(*batch.model)) continue;
        lit_.use();
        hide_back_faces(*batch.model);
        draw(batch);
    }
    gl.Disable(GL_CULL_FACE);
}

void ObjectBatches::draw_clear() {
    gl.Enable(GL_CULL_FACE);
    for (const Batch& batch : batches_) {
        if (!batch.model->seen || !is_clear(*batch.model)) continue;
        lit_.use();
        for (const GLenum hidden : {GL_FRONT, GL_BACK}) {
            gl.CullFace(hidden);
            draw(batch);
        }
    }
    gl.Disable(GL_CULL_FACE);
}

}  // namespace tetrachord::render
