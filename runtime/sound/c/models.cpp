// The C API's models. All that is slow about one is done when it is prepared, on any thread.
#include "formats/rescaled.hpp"
#include "runtime/sound/c/host_engine.hpp"
#include "runtime/sound/modal/modal_voice.hpp"

using namespace tetrachord;
using namespace tetrachord::c_api;

struct TcPreparedModel {
    std::shared_ptr<const sound::Model> model;
};

namespace {

TcResult prepare(const char* name, Asset asset, TcPreparedModel& prepared) {
    const auto made = sound::Model::create(std::make_shared<const Asset>(std::move(asset)));
    if (!made) return fail_on(TC_BAD_MODEL, name, made.error());
    const sound::ModalVoice first({.model = *made});  // it builds the tables that every later one shares
    prepared.model = *made;
    return TC_OK;
}

TcResult prepare(const void* bytes, std::size_t size, TcPreparedModel& prepared) {
    Result<Asset> asset = decode_asset({static_cast<const std::byte*>(bytes), size});
    if (!asset) return fail_on(TC_BAD_MODEL, "bytes", asset.error());
    asset->appearance = {};
    asset->solid = {};
    asset->lattice = {};
    asset->springs = {};
    asset->collision = {};
    asset->wall.envelope = {};
    asset->parts.of_tets = {};
    return prepare("bytes", *std::move(asset), prepared);
}

bool is_usable_variation(const TcVariation& variation) {
    return has_known_size("variation", variation) &&
           zero_or_in_range("variation->scale", variation.scale, {1.0 / 16, 16}) &&
           zero_or_in_range("variation->density", variation.density, {0.1, 1e6, " kg/m^3"}) &&
           zero_or_in_range("variation->young", variation.young, {100, 1e14F, " Pa"}) &&
           in_range("variation->loss", variation.loss, {0, 2}) &&
           in_range("variation->alpha", variation.alpha, {0, 1e5, " per second"}) &&
           in_range("variation->roughness", variation.roughness, {0, 0.01, " m"});
}

Asset varied_asset(const Asset& asset, const TcVariation& variation) {
    Material material = asset.material;
    material.density = or_default<double>(variation.density, material.density);
    material.young = or_default<double>(variation.young, material.young);
    material.loss = or_default<double>(variation.loss, material.loss);
    material.alpha = or_default<double>(variation.alpha, material.alpha);
    material.roughness = or_default<double>(variation.roughness, material.roughness);
    return rescaled(asset, material, or_default(variation.scale, 1.0F) * longest_side(asset.facts));
}

}  // namespace

TcResult tc_prepare_model(const void* bytes, size_t size, TcPreparedModel** prepared) {
    return guarded({{"bytes", bytes}, {"prepared", prepared}}, [&] {
        *prepared = nullptr;
        TcPreparedModel made;
        const TcResult result = prepare(bytes, size, made);
        if (result == TC_OK) *prepared = new TcPreparedModel(std::move(made));
        return result;
    });
}

TcResult tc_vary_model(const TcPreparedModel* prepared, const TcVariation* variation,
                       TcPreparedModel** varied) {
    return guarded({{"prepared", prepared}, {"variation", variation}, {"varied", varied}}, [&] {
        *varied = nullptr;
        if (!is_usable_variation(*variation)) return TC_BAD_ARGUMENT;
        const Asset& original = prepared->model->asset();
        Asset asset = varied_asset(original, *variation);
        const double side = longest_side(asset.facts);
        if (side != longest_side(original.facts) && (side < 1e-4 || side > 1e4))
            return fail(TC_BAD_ARGUMENT, "variation->scale makes a body of %g m. Keep to 1e-4 to 1e4 m.",
                        side);
        TcPreparedModel made;
        const TcResult result = prepare("prepared", std::move(asset), made);
        if (result == TC_OK) *varied = new TcPreparedModel(std::move(made));
        return result;
    });
}

void tc_release_prepared_model(TcPreparedModel* prepared) {
    delete prepared;
}

TcResult tc_add_model(TcEngine* engine, const TcPreparedModel* prepared, TcModel* model) {
    return guarded({{"engine", engine}, {"prepared", prepared}, {"model", model}}, [&] {
        *model = 0;
        const ModelId id = engine->model_ids.acquire();
        if (!id) return fail(TC_FULL, "all the models are in use. Release one, or raise max_models.");
        engine->models[id.slot] = prepared->model;
        *model = engine->model_handles.issue(id);
        return TC_OK;
    });
}

TcResult tc_load_model(TcEngine* engine, const void* bytes, size_t size, TcModel* model) {
    return guarded({{"engine", engine}, {"bytes", bytes}, {"model", model}}, [&] {
        *model = 0;
        TcPreparedModel prepared;
        const TcResult result = prepare(bytes, size, prepared);
        return result == TC_OK ? tc_add_model(engine, &prepared, model) : result;
    });
}

TcResult tc_release_model(TcEngine* engine, TcModel model) {
    return guarded({{"engine", engine}}, [&] {
        const ModelId id = engine->live_model("model", model);
        if (!id) return TC_BAD_HANDLE;
        engine->models[id.slot].reset();
        engine->model_ids.release(id);
        return TC_OK;
    });
}

TcResult tc_get_model_info(TcEngine* engine, TcModel model, TcModelInfo* info) {
    return guarded({{"engine", engine}, {"info", info}}, [&] {
        const ModelId id = engine->live_model("model", model);
        if (!id) return TC_BAD_HANDLE;
        const Asset& asset = engine->models[id.slot]->asset();
        const std::span resonators = engine->models[id.slot]->resonators();
        *info = {.mass = static_cast<float>(asset.mass()),
                 .centre_of_mass = from_vec(asset.facts.origin),
                 .lower = from_vec(asset.facts.lower),
                 .upper = from_vec(asset.facts.upper),
                 .mode_count = static_cast<std::uint32_t>(resonators.size()),
                 .lowest_hz = resonators.empty() ? 0 : resonators.front().frequency_hz};
        return TC_OK;
    });
}
