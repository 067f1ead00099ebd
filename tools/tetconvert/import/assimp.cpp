// FBX, COLLADA, 3DS and the first version of glTF, through Assimp. Its releases differ in which units and
// axes they apply, so what it does to the root is undone, and the file's declarations are handed on.
#include <assimp/DefaultIOSystem.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <pugixml.hpp>

#include "formats/os/ledger.hpp"
#include "formats/os/text.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

class SceneFlattener {
public:
    SceneFlattener(const aiScene& scene, const Path& file)
        : scene_(scene),
          folder_(file.parent_path()),
          gltf_(lower_case(file.extension().string()).starts_with(".gl")) {}

    Result<Source> flatten() {
        for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials))
            add_look(*material);
        TETRACHORD_TRY(add_node(*scene_.mRootNode, glm::dmat4(1), {}));
        return std::move(source_);
    }

private:
    Status add_node(const aiNode& node, glm::dmat4 transform, Names names) {
        glm::dmat4 own;
        for (int i = 0; i < 16; ++i) own[i % 4][i / 4] = node.mTransformation[i / 4][i % 4];
        transform *= own;
        // Assimp makes up the root, and a node for each pivot of an FBX model.
        const std::string name = node.mName.C_Str();
        if ((node.mParent != nullptr || node.mNumMeshes > 0) &&
            name.find("$AssimpFbx$") == std::string::npos) {
            names.nodes.push_back(name);
            names.node_ids.push_back(nodes_met_++);
        }
        for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
            const aiMesh& mesh = *scene_.mMeshes[index];
            const aiString material = scene_.mMaterials[mesh.mMaterialIndex]->GetName();
            names.groups = {mesh.mName.C_Str()};
            names.material = material != aiString(AI_DEFAULT_MATERIAL_NAME) ? material.C_Str() : "";
            TETRACHORD_TRY(source_.add_instance(read_mesh(mesh), transform, names));
        }
        for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
            TETRACHORD_TRY(add_node(*child, transform, names));
        return {};
    }

    /// glTF's colours are linear; those of the other formats are taken to be sRGB already.
    [[nodiscard]] Vec4 colour_of(const aiColor4D& given) const {
        Vec4 colour(given.r, given.g, given.b, 1);
        for (int i = 0; i < 3; ++i) colour[i] = colour[i] > 0 ? std::min(colour[i], 1.0F) : 0;
        return gltf_ ? to_srgb(colour) : colour;
    }

    void add_look(const aiMaterial& material) {
        Source::Look look;
        aiColor4D colour;
        aiString name;
        const bool named =
            material.Get(AI_MATKEY_NAME, name) == AI_SUCCESS && name != aiString(AI_DEFAULT_MATERIAL_NAME);
        if (material.Get(AI_MATKEY_COLOR_DIFFUSE, colour) == AI_SUCCESS &&
            (named || (gltf_ && colour != aiColor4D(1)))) {
            look.colour = colour_of(colour);
        }
        if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name) == AI_SUCCESS) {
            const aiTexture* embedded = scene_.GetEmbeddedTexture(name.C_Str());
            // An embedded image with a height is raw texels, not a file.
            look.texture = embedded == nullptr
                               ? source_.load_texture(folder_, name.C_Str())
                               : source_.add_texture({reinterpret_cast<const char*>(embedded->pcData),
                                                      embedded->mHeight == 0 ? embedded->mWidth : 0},
                                                     name.C_Str());
        }
        source_.looks.push_back(look);
    }

    [[nodiscard]] Source read_mesh(const aiMesh& given) const {
        const auto to_vector = [](const aiVector3D& v) { return Vec3(v.x, v.y, v.z); };
        Source mesh;
        for (unsigned i = 0; i < given.mNumVertices; ++i) {
            mesh.positions.emplace_back(to_vector(given.mVertices[i]));
            if (given.HasNormals()) mesh.normals.push_back(to_vector(given.mNormals[i]));
            if (given.HasTextureCoords(0)) mesh.uvs.emplace_back(to_vector(given.mTextureCoords[0][i]));
            if (given.HasVertexColors(0)) mesh.colour_last(colour_of(given.mColors[0][i]));
        }
        for (const aiFace& face : std::span(given.mFaces, given.mNumFaces)) {
            for (const Index vertex : std::span(face.mIndices, face.mNumIndices)) {
                mesh.corners.push_back(
                    {vertex, mesh.uvs.empty() ? none : vertex, mesh.normals.empty() ? none : vertex});
            }
            mesh.faces.push_back({face.mNumIndices, given.mMaterialIndex + 1});
        }
        return mesh;
    }

    const aiScene& scene_;
    Path folder_;
    bool gltf_;
    Index nodes_met_ = 0;
    Source source_;
};

/// Tells the ledger of the files that Assimp opens, such as a glTF's buffers.
struct NotingFileSystem : Assimp::DefaultIOSystem {
    Assimp::IOStream* Open(const char* file, const char* mode) override {
        note_input(file);
        return DefaultIOSystem::Open(file, mode);
    }
};

/// A number among an FBX file's global settings, whose type differs between releases of Assimp.
std::optional<double> fbx_setting(const aiScene& scene, const char* key) {
    if (scene.mMetaData == nullptr) return std::nullopt;
    if (std::int32_t whole = 0; scene.mMetaData->Get(key, whole)) return whole;
    if (double exact = 0; scene.mMetaData->Get(key, exact)) return exact;
    // By way of its shortest decimal, so that an inch is 2.54 cm exactly.
    if (float single = 0; scene.mMetaData->Get(key, single)) return to_number(fmt::format("{}", single));
    return std::nullopt;
}

void read_fbx_declarations(const aiScene& scene, Source& source) {
    source.unit = fbx_setting(scene, "UnitScaleFactor").value_or(1) / 100;
    const double axis = fbx_setting(scene, "UpAxis").value_or(1);
    if (fbx_setting(scene, "UpAxisSign") != -1 && (axis == 0 || axis == 2))
        source.up = static_cast<Index>(axis);
}

void read_collada_declarations(const Path& file, Source& source) {
    pugi::xml_document document;
    document.load_file(file.c_str());
    const pugi::xml_node asset = document.document_element().child("asset");
    source.unit = to_number(trimmed(asset.child("unit").attribute("meter").value())).value_or(0);
    const std::string_view up = trimmed(asset.child_value("up_axis"));
    source.up = source.stood_on = up == "X_UP" ? 0 : up == "Z_UP" ? 2 : 1;
}

}  // namespace

Result<Source> read_with_assimp(const Path& file) {
    Assimp::Importer importer;
    importer.SetIOHandler(new NotingFileSystem);  // which the importer owns
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES,
                             true);  // or it draws the nodes of an empty file
    const aiScene* scene = importer.ReadFile(file.string(), aiProcess_ValidateDataStructure);
    if (scene == nullptr || scene->mRootNode == nullptr) {
        std::string_view said = trimmed(importer.GetErrorString());
        said = take_line(said).substr(0, 300);
        return Error::of("it cannot be imported: " +
                         std::string(said.substr(0, said.find_last_not_of('.') + 1)));
    }
    const std::string extension = lower_case(file.extension().string());
    aiMatrix4x4& root = scene->mRootNode->mTransformation;
    if (extension == ".fbx" || extension == ".dae") root = aiMatrix4x4();
    if (extension == ".3ds") root = aiMatrix4x4(1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1) * root;
    Result<Source> source = SceneFlattener(*scene, file).flatten();
    TETRACHORD_TRY(source);
    if (extension == ".fbx") read_fbx_declarations(*scene, *source);
    if (extension == ".dae") read_collada_declarations(file, *source);
    if (extension == ".3ds") source->up = source->stood_on = 2;
    if (!(source->unit > 0) || !std::isfinite(source->unit)) source->unit = 0;
    return source;
}

}  // namespace tetrachord::convert
