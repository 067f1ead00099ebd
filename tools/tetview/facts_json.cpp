#include <nlohmann/json.hpp>

#include "tools/tetview/facts.hpp"

namespace tetrachord::view {
namespace {

using Json = nlohmann::ordered_json;

Json to_list(const DVec3& v) {
    return Json::array({v.x, v.y, v.z});
}

Json mesh_json(std::size_t nodes, std::size_t tets, double least_deg, const QualityHistogram& counts) {
    Json json;
    json["nodes"] = nodes;
    json["tets"] = tets;
    json["min_dihedral_deg"] = least_deg;
    if (counts != QualityHistogram{}) json["dihedral_histogram"] = counts;
    return json;
}

Json material_json(const Material& material) {
    Json json;
    json["name"] = material.name;
    json["density"] = material.density;
    json["young"] = material.young;
    json["poisson"] = material.poisson;
    json["loss"] = material.loss;
    json["alpha"] = material.alpha;
    json["beta"] = material.beta;
    return json;
}

Json modes_json(const std::vector<ModeFacts>& modes) {
    Json list = Json::array();
    for (const ModeFacts& mode : modes) {
        Json& json = list.emplace_back();
        json["frequency_hz"] = mode.frequency_hz;
        json["t60_s"] = mode.t60_s;
        json["radiation_efficiency"] = mode.radiation_efficiency;
    }
    return list;
}

}  // namespace

std::string facts_json(const AssetFile& file) {
    const Asset& asset = file.asset;
    const Facts& facts = asset.facts;
    const FactSheet sheet = fact_sheet(file);
    const TetMesh& lattice = asset.lattice.mesh;
    Json json;
    json["format_version"] = format_version;
    json["source"] = facts.source_name;
    json["scale"] = facts.scale;
    json["material"] = material_json(asset.material);
    json["size_m"] = to_list(facts.upper - facts.lower);
    json["centre_of_mass_m"] = to_list(facts.origin);
    json["volume_m3"] = facts.volume;
    json["area_m2"] = facts.area;
    json["mass_kg"] = asset.mass();
    json["wall_m"] = asset.wall.empty() ? Json() : Json(asset.wall.thickness);
    json["parts"] = Json::array();
    for (const Parts::Part& part : asset.parts.list)
        json["parts"].push_back(
            {{"name", part.name}, {"material", part.material.name}, {"mass_kg", part.mass()}});
    json["solid"] =
        mesh_json(facts.solid_nodes, facts.solid_tets, facts.solid_min_dihedral_deg, sheet.solid_quality);
    json["lattice"] = mesh_json(lattice.nodes.size(), lattice.tets.size(),
                                lattice.tets.empty() ? 0 : min_dihedral_deg(lattice), sheet.lattice_quality);
    json["springs"] = asset.springs.ends.size();
    json["repairs"] = facts.repairs;
    json["warnings"] = sheet.warnings;
    json["model"] = asset.modes.model;
    json["frequency_error_estimate"] = asset.modes.error_estimate;
    json["resonators"] = asset.acoustics.resonator_count();
    json["modes"] = modes_json(sheet.modes);
    json["air_modes"] = modes_json(sheet.air_modes);
    for (Json& mode : json["air_modes"]) mode.erase("radiation_efficiency");
    json["tail"] = {{"from_hz", asset.tail.empty() ? 0 : asset.tail.edges_hz.front()},
                    {"modes", std::lround(asset.tail.mode_count())},
                    {"resonators", asset.tail.resonators.size()}};
    json["spring_frequencies_hz"] = asset.springs.frequencies_hz;
    json["up"] = std::string(1, "xyz"[asset.upright.axis]);
    json["file"] = file.path.string();
    json["file_bytes"] = file.bytes;
    for (const ChunkSize& chunk : file.chunks) json["chunk_bytes"][chunk.tag] = chunk.bytes;
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tetrachord::view
