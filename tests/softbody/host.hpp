// A host of the soft-body library.
#pragma once

#include <tetrachord_softbody.h>

#include "tests/support/meshes.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

inline void must(TcResult result) {
    if (result != TC_OK) throw std::runtime_error(tc_last_error());
}

using SoftModelPointer = std::unique_ptr<TcSoftModel, decltype(&tc_soft_release_model)>;

inline constexpr float soft_cube_mass = 2;     // kg
inline constexpr float soft_cube_side = 0.2F;  // m

/// `given` has the material and the lattice.
inline TcResult make_soft_cube(TcSoftMesh given, TcSoftModel** model, float side = soft_cube_side) {
    const TriangleMesh box = box_surface(DVec3(side));
    std::vector<TcVec3> vertices;
    vertices.reserve(box.vertices.size());
    for (const Vec3 vertex : box.vertices) vertices.push_back({vertex.x, vertex.y, vertex.z});
    given.vertices = vertices.data();
    given.vertex_count = vertices.size();
    given.indices = box.triangles.front().data();
    given.triangle_count = box.triangles.size();
    return tc_soft_make_model(&given, model);
}

inline SoftModelPointer soft_cube(std::uint32_t cells = 27) {
    TcSoftModel* model = nullptr;
    must(make_soft_cube(
        {.size = sizeof(TcSoftMesh), .mass = soft_cube_mass, .young = 2e5F, .loss = 0.1F, .cells = cells},
        &model));
    return {model, tc_soft_release_model};
}

inline Vec3 vec(TcVec3 v) {
    return {v.x, v.y, v.z};
}

/// An offline engine and a world, with the listener 1 m from the origin.
struct SoftHost {
    explicit SoftHost(TcSoftSettings settings = {}, TcSettings sound = {.offline = 1}) {
        must(tc_create(&sound, &engine));
        must(tc_set_listener(engine, {0, 0.6F, 0.8F}, {}));
        settings.size = sizeof settings;
        settings.engine = engine;
        must(tc_soft_create_world(&settings, &world));
    }
    SoftHost(const SoftHost&) = delete;
    SoftHost& operator=(const SoftHost&) = delete;
    ~SoftHost() {
        tc_soft_destroy_world(world);
        tc_destroy(engine);
    }

    TcCollider add(TcColliderSettings settings) const {  // NOLINT(modernize-use-nodiscard)
        TcCollider collider = 0;
        settings.size = sizeof settings;
        must(tc_soft_create_collider(world, &settings, &collider));
        return collider;
    }

    TcSoftBody add_cube(const TcMotion& motion, int silent = 0) const {  // NOLINT(modernize-use-nodiscard)
        static const SoftModelPointer cube = soft_cube();
        const TcSoftBodySettings settings{
            .size = sizeof settings, .model = cube.get(), .motion = motion, .silent = silent};
        TcSoftBody body = 0;
        must(tc_soft_create_body(world, &settings, &body));
        return body;
    }

    /// One tick, whose left channel is added to `heard`.
    void tick(int rate = 60) {
        must(tc_begin_tick(engine, 1.0 / rate));
        must(tc_soft_step(world, 1.0 / rate));
        std::vector<float> stereo(2 * 48000 / rate);
        tc_render(engine, stereo.data(), stereo.size() / 2);
        std::ranges::copy(channel(stereo), std::back_inserter(heard));
    }

    [[nodiscard]] TcSoftBodyState state(TcSoftBody body) const {
        TcSoftBodyState found{.size = sizeof found};
        must(tc_soft_get_body_state(world, body, &found));
        return found;
    }

    /// The force, and the torque.
    [[nodiscard]] std::array<Vec3, 2> load(TcCollider collider) const {
        std::array<TcVec3, 2> found{};
        must(tc_soft_get_force(world, collider, found.data(), &found[1]));
        return {vec(found[0]), vec(found[1])};
    }

    TcEngine* engine = nullptr;
    TcSoftWorld* world = nullptr;
    std::vector<float> heard;
};

}  // namespace tetrachord::test
