// Files as engines and slicers save them, through the real program.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "formats/asset.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/workspace.hpp"

#if TETRACHORD_ASSIMP
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "tests/support/zip.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;
using Json = nlohmann::json;

/// A tetrahedron with legs of 1, 2 and 3 along the axes, and so a volume of 1.
const std::vector<Vec3> corner_points{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
const std::vector<std::uint32_t> corner_indices{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

struct Importing : Workspace {
    Asset cook(const std::string& file, std::vector<std::string> flags = {}) {
        flags.insert(flags.begin(), {"tetconvert", file, "--mesh-only", "--tets=24", "-o", "out.tetc"});
        const Outcome outcome = run(flags);
        log = outcome.err;
        INFO(log);
        REQUIRE(outcome.succeeded());
        return must(load_asset(*this / "out.tetc"));
    }

    [[nodiscard]] std::string refusal(const std::string& file) const {
        const Outcome outcome = run({"tetconvert", file, "--mesh-only"});
        CHECK(outcome.status == 1);
        return outcome.err;
    }

    std::string log;
};

/// The solid's box, in the scaled source.
void check_box(const Asset& asset, const DVec3& lower, const DVec3& upper) {
    CHECK(distance(asset.facts.origin + asset.facts.lower, lower) < 1e-3 * length(upper - lower));
    CHECK(distance(asset.facts.origin + asset.facts.upper, upper) < 1e-3 * length(upper - lower));
}

/// One node with the tetrahedron, to be changed.
struct GltfFile {
    GltfFile() {
        primitive() = {{"attributes", {{"POSITION", accessor(corner_points, "VEC3")}}},
                       {"indices", accessor(corner_indices, "SCALAR", 5125)}};
    }

    Json& primitive() { return root["meshes"][0]["primitives"][0]; }

    template <class T>
    std::size_t view(const std::vector<T>& items) {
        root["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", bytes.size()}, {"byteLength", items.size() * sizeof(T)}});
        bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T));
        bytes.resize((bytes.size() + 3) / 4 * 4);
        return root["bufferViews"].size() - 1;
    }

    template <class T>
    std::size_t accessor(const std::vector<T>& items, const char* type, int component = 5126) {
        const std::size_t at = view(items);
        root["accessors"].push_back(
            {{"bufferView", at}, {"componentType", component}, {"count", items.size()}, {"type", type}});
        return root["accessors"].size() - 1;
    }

    std::string glb() {
        root["buffers"][0]["byteLength"] = bytes.size();
        std::string text = root.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto word = [](std::size_t n) {
            return std::string{char(n), char(n >> 8), char(n >> 16), char(n >> 24)};
        };
        return "glTF" + word(2) + word(28 + text.size() + bytes.size()) + word(text.size()) + "JSON" + text +
               word(bytes.size()) + std::string("BIN\0", 4) + bytes;
    }

    Json root = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]})"_json;
    std::string bytes;
};

TEST_CASE("a glTF file is cooked as a viewer shows it") {
    Importing work;
    GltfFile file;
    DVec3 lower(0);
    DVec3 upper(1, 2, 3);
    double volume = 1;
    SECTION("quantised and compressed by meshopt") {
        const std::vector<std::array<std::int16_t, 4>> points{
            {0, 0, 0}, {-10922, 0, 0}, {0, -21845, 0}, {0, 0, 32767}};
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, 8));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), points.data(), 4, 8));
        const std::size_t at = file.view(packed);
        Json range = file.root["bufferViews"][at];
        range.update({{"byteStride", 8}, {"count", 4}, {"mode", "ATTRIBUTES"}});
        file.root["bufferViews"][0] = {{"buffer", 1},
                                       {"byteLength", 32},
                                       {"byteStride", 8},
                                       {"extensions", {{"EXT_meshopt_compression", range}}}};
        file.root["buffers"][1] = {{"byteLength", 32}};
        file.root["accessors"][0].update({{"componentType", 5122}, {"normalized", true}});
        file.root["nodes"][0]["scale"] = {-3, -3, 3};
        file.root["extensionsRequired"] = {"KHR_mesh_quantization", "EXT_meshopt_compression"};
    }
    SECTION("compressed by Draco") {
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(4);
        const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        const auto point = [](std::size_t corner) { return &corner_points[corner_indices[corner]]; };
        for (std::size_t i = 0; i < 4; ++i)
            builder.SetAttributeValuesForFace(id, draco::FaceIndex(i), point(3 * i), point(3 * i + 1),
                                              point(3 * i + 2));
        draco::EncoderBuffer packed;
        REQUIRE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
        file.primitive()["extensions"]["KHR_draco_mesh_compression"] = {
            {"bufferView", file.view(*packed.buffer())}, {"attributes", {{"POSITION", 0}}}};
        for (Json& accessor : file.root["accessors"]) accessor.erase("bufferView");
    }
    SECTION("instances lie within their node") {
        const std::size_t places = file.accessor(std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}}, "VEC3");
        file.root["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = places;
        file.root["nodes"][0]["scale"] = {0.5, 1, 1};
        upper.x = 1.5;
    }
    SECTION("the joints alone place a skin") {
        const std::size_t joints =
            file.accessor(std::vector<std::array<std::uint8_t, 4>>{{}, {1}, {}, {}}, "VEC4", 5121);
        const std::size_t weights = file.accessor(std::vector<Vec4>(4, {1, 0, 0, 0}), "VEC4");
        file.primitive()["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
        file.root["nodes"] = R"([{"scale": [0.01, 0.01, 0.01], "children": [1, 2]}, {"mesh": 0, "skin": 0},
                                 {"children": [3]}, {"translation": [100, 0, 0]}])"_json;
        const std::size_t inverses = file.accessor(std::vector(2, glm::mat4(Mat3(100))), "MAT4");
        file.root["skins"][0] = {{"joints", {2, 3}}, {"inverseBindMatrices", inverses}};
        upper.x = volume = 2;
    }
    SECTION("a node's morph weights replace its mesh's, and a target may be sparse") {
        const std::size_t which = file.view(std::vector<std::uint8_t>{3});
        const std::size_t offset = file.view(std::vector<Vec3>{{0, 0, -3}});
        file.root["accessors"][2] = {{"componentType", 5126}, {"count", 4}, {"type", "VEC3"}};
        file.root["accessors"][2]["sparse"] = {{"count", 1},
                                               {"indices", {{"bufferView", which}, {"componentType", 5121}}},
                                               {"values", {{"bufferView", offset}}}};
        file.primitive()["targets"][0]["POSITION"] = 2;
        file.root["meshes"][0]["weights"][0] = 0.1;
        file.root["nodes"][0]["weights"][0] = volume = 0.5;
        upper.z = 1.5;
    }
    SECTION("a strip") {
        file.primitive().update(
            {{"mode", 5},
             {"indices", file.accessor(std::vector<std::uint16_t>{0, 2, 1, 3, 0, 2}, "SCALAR", 5123)}});
    }
    work.write("a.glb", file.glb());
    const Asset asset = work.cook("a.glb");
    check_box(asset, lower, upper);
    CHECK(asset.facts.volume == Approx(volume).epsilon(1e-3));
    CHECK_THAT(work.log, !Contains("right way") && !Contains("Flipped"));
}

TEST_CASE("a glTF file's names are percent-decoded, and found in any case") {
    Importing work;
    GltfFile file;
    const std::size_t uvs = file.accessor(std::vector<Vec2>(4, {0.25F, 0.25F}), "VEC2");
    file.primitive()["attributes"]["TEXCOORD_0"] = uvs;
    file.primitive()["material"] = 0;
    file.root.update(
        R"({"buffers": [{"uri": "my%20corner.bin"}], "images": [{"uri": "Maps/Red%23.PNG"}], "textures": [{"source": 0}],
                         "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]})"_json);
    work.write("a.gltf", file.root.dump());
    CHECK_THAT(work.refusal("a.gltf"), Contains("my corner.bin is missing"));
    work.write("my corner.bin", file.bytes);
    work.write("maps/red#.png", "\x89PNG");
    const Appearance drawn = work.cook("a.gltf", {"--depfile", "a.d"}).appearance;
    CHECK(drawn.textures.size() == 1);
    CHECK(drawn.uvs.at(0) == Vec2(0.25F, 0.75F));
    CHECK_THAT(work.read("a.d"), Catch::StartsWith("out.tetc: a.gltf maps/red\\#.png my\\ corner.bin\n"));
}

TEST_CASE("a glTF file that cannot be read rightly is refused with the cause") {
    const auto [patch, cause] = GENERATE(table<std::string, std::string>({
        {R"({"extensionsRequired": ["ACME_voxels"]})", "extension ACME_voxels"},
        {R"({"scenes": [{"nodes": []}]})", "no vertices and no faces"},
        {R"({"nodes": [{"children": [0]}]})", "form a loop"},
        {R"({"nodes": [{"mesh": 7}]})", "number 7 of its 1 meshes"},
        {R"({"bufferViews": [{"buffer": 0, "byteLength": 47}, {"buffer": 0, "byteLength": 48}]})",
         "past the end"},
    }));
    const Importing work;
    GltfFile file;
    file.root.update(Json::parse(patch));
    work.write("a.glb", file.glb());
    CHECK_THAT(work.refusal("a.glb"), Contains("a.glb: ") && Contains(cause));
}

TEST_CASE("a 3MF package gives its unit, its other parts and its colours, and not the slicer's modifiers") {
    const std::string mesh =
        R"(<mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/>
        <vertex x="0" y="0" z="3"/></vertices><triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
        <triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3"/></triangles></mesh>)";
    std::map<std::string, std::string> parts{
        {"_rels/.rels", R"(<Relationships><Relationship Target="/3D/top.model" Type="x/3dmodel"/>
                           <Relationship Target="/a.png" Type="x/thumbnail"/></Relationships>)"},
        {"3D/top.model",
         R"(<model unit="inch" xmlns:p="x/production/2015/06" requiredextensions="p"><resources>
            <object id="5"><components><component p:path="/3D/part.model" objectid="1" transform="2 0 0 0 1 0 0 0 1 1 0 0"/>
            <component p:path="/3D/part.model" objectid="2"/></components></object></resources>
            <build><item objectid="5" transform="1 0 0 0 1 0 0 0 1 0 0 1"/></build></model>)"},
        {"3D/part.model",
         R"(<model unit="inch"><resources><m:colorgroup id="9"><m:color color="#FF0000"/></m:colorgroup>
            <object id="1" pid="9" pindex="0">)" +
             mesh + R"(</object><object id="2">)" + mesh + "</object></resources></model>"},
        {"Metadata/model_settings.config", R"(<config><object id="5"><metadata key="name" value="Wedge"/>
            <part id="2" subtype="modifier_part"/></object></config>)"}};
    Importing work;
    write_zip(work / "a.3mf", parts);
    const Asset asset = work.cook("a.3mf", {"--select", "Wedge"});
    check_box(asset, 0.0254 * DVec3(1, 0, 1), 0.0254 * DVec3(3, 2, 4));
    CHECK(asset.appearance.patches.at(0).colour == Vec4(1, 0, 0, 1));
    CHECK(asset.upright.axis == 2);
    CHECK_THAT(work.log, Contains("1 support or modifier") && Contains("--up z"));

    const Asset stood = work.cook("a.3mf", {"--up=z", "--units=cm"});
    check_box(stood, {0.01, 0.01, -0.02}, {0.03, 0.04, 0});
    CHECK(stood.upright.empty());
    CHECK_THAT(work.log, Contains("warning: The file declares its unit to be in") && !Contains("--up"));

    parts["3D/part.model"] = R"(<model xmlns:b="x/beamlattice/2017/02" requiredextensions="b"/>)";
    write_zip(work / "a.3mf", parts);
    CHECK_THAT(work.refusal("a.3mf"), Contains("beamlattice"));
}

TEST_CASE("COLLADA's unit and axis apply once, with their flags or without") {
    const auto collada = [](std::string_view content) {
        return fmt::format(
            R"(<?xml version="1.0"?><COLLADA version="1.4.1"><asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>{}
            <library_visual_scenes><visual_scene id="s"><node id="a">{}</node></visual_scene></library_visual_scenes>
            <scene><instance_visual_scene url="#s"/></scene></COLLADA>)",
            content, content.empty() ? R"(<node id="b"/>)" : R"(<instance_geometry url="#g"/>)");
    };
    Importing work;
    work.write("a.dae", collada(R"(<library_geometries><geometry id="g"><mesh><source id="p">
        <float_array id="f" count="12">0 0 0 1 0 0 0 2 0 0 0 3</float_array><technique_common><accessor source="#f" count="4" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices><triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/>
        <p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry></library_geometries>)"));
    for (const std::vector<std::string>& flags : {std::vector<std::string>{}, {"--units=cm", "--up=z"}}) {
        check_box(work.cook("a.dae", flags), {0, 0, -0.02}, {0.01, 0.03, 0});
        CHECK_THAT(work.log, !Contains("declares"));
    }
    work.write("empty.dae", collada(""));
    CHECK_THAT(work.refusal("empty.dae"), Contains("no vertices and no faces"));
}

}  // namespace
}  // namespace tetrachord::test
#endif
