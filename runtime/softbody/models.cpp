// Soft models. All that is slow about one, its lattice and its lowest modes, is done here, on any thread.
#include "formats/asset.hpp"
#include "runtime/softbody/conversions.hpp"
#include "runtime/softbody/model.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;
namespace soft = physics::soft;

namespace {

using MadeModel = Result<std::shared_ptr<const soft::Model>>;

Result<TcSoftModel> with_sound(const MadeModel& motion, const Asset* cooked) {
    TETRACHORD_TRY(motion);
    const auto sound = sound::SoftModel::create((*motion)->network, {}, cooked);
    TETRACHORD_TRY(sound);
    TcSoftModel model;
    model.motion = *motion;
    model.sound = *sound;
    model.centre = model.motion->centre;
    return model;
}

Result<TcSoftModel> from_asset(std::span<const std::byte> bytes) {
    const Result<Asset> cooked = decode_asset(bytes);
    TETRACHORD_TRY(cooked);
    const std::shared_ptr<const Asset> divided = soft::divided_for_bending(*cooked);
    const Asset& asset = divided ? *divided : *cooked;
    Result<TcSoftModel> model = with_sound(soft::make_model(asset), &asset);
    TETRACHORD_TRY(model);
    model->material = asset.material;
    model->centre += Vec3(asset.facts.origin);
    for (const Triangle& triangle : asset.appearance.triangles)
        model->indices.insert(model->indices.end(), triangle.begin(), triangle.end());
    model->uvs = asset.appearance.uvs;
    return model;
}

Result<TcSoftModel> from_mesh(const TcSoftMesh& mesh) {
    std::vector<Vec3> vertices(mesh.vertex_count);
    std::ranges::transform(std::span(mesh.vertices, mesh.vertex_count), vertices.begin(), to_vec);
    soft::MeshDef def{vertices, {mesh.indices, 3 * mesh.triangle_count}};
    def.mass = or_default(mesh.mass, def.mass);
    def.young = or_default(mesh.young, def.young);
    def.poisson = or_default(mesh.poisson, def.poisson);
    def.loss = or_default(mesh.loss, def.loss);
    def.cells = or_default(static_cast<int>(mesh.cells), def.cells);
    Result<TcSoftModel> model = with_sound(soft::make_model(def), nullptr);
    TETRACHORD_TRY(model);
    model->material.poisson = def.poisson;
    model->indices.assign(def.indices.begin(), def.indices.end());
    return model;
}

bool is_usable_mesh(const TcSoftMesh& mesh) {
    if (!has_known_size("mesh", mesh)) return false;
    if (mesh.vertices == nullptr || mesh.indices == nullptr) {
        fail(TC_BAD_ARGUMENT, "mesh->vertices or mesh->indices is null.");
        return false;
    }
    constexpr auto most = static_cast<double>(soft::max_mesh_triangles);
    return in_range("mesh->vertex_count", static_cast<double>(mesh.vertex_count), {3, 3 * most}) &&
           in_range("mesh->triangle_count", static_cast<double>(mesh.triangle_count), {1, most}) &&
           zero_or_in_range("mesh->mass", mesh.mass, {1e-9F, 1e12F, " kg"}) &&
           zero_or_in_range("mesh->young", mesh.young, {1, 1e13F, " Pa"}) &&
           in_range("mesh->poisson", mesh.poisson, {0, 0.5}) && in_range("mesh->loss", mesh.loss, {0, 2}) &&
           in_range("mesh->cells", mesh.cells, {0, 2000});
}

}  // namespace

TcResult tc_soft_load_model(const void* bytes, size_t size, TcSoftModel** model) {
    return guarded({{"bytes", bytes}, {"model", model}}, [&] {
        *model = nullptr;
        Result<TcSoftModel> made = from_asset({static_cast<const std::byte*>(bytes), size});
        if (!made) return fail_on(TC_BAD_MODEL, "bytes", made.error());
        *model = new TcSoftModel(*std::move(made));
        return TC_OK;
    });
}

TcResult tc_soft_make_model(const TcSoftMesh* mesh, TcSoftModel** model) {
    return guarded({{"mesh", mesh}, {"model", model}}, [&] {
        *model = nullptr;
        if (!is_usable_mesh(*mesh)) return TC_BAD_ARGUMENT;
        Result<TcSoftModel> made = from_mesh(*mesh);
        if (!made) return fail_on(TC_BAD_ARGUMENT, "mesh", made.error());
        *model = new TcSoftModel(*std::move(made));
        return TC_OK;
    });
}

void tc_soft_release_model(TcSoftModel* model) {
    delete model;
}

TcResult tc_soft_get_model_info(const TcSoftModel* model, TcSoftModelInfo* info) {
    return guarded({{"model", model}, {"info", info}}, [&] {
        if (!has_known_size("info", *info)) return TC_BAD_ARGUMENT;
        *info = {.size = info->size,
                 .mass = model->motion->mass,
                 .centre_of_mass = from_vec(model->centre),
                 .vertex_count = model->motion->vertices.size(),
                 .triangle_count = model->indices.size() / 3,
                 .indices = model->indices.data(),
                 .uvs = model->uvs.empty() ? nullptr : &model->uvs.front().x};
        return TC_OK;
    });
}
