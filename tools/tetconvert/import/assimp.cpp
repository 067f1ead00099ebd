#include "tools/tetconvert/import/assimp.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <cmath>
#include <cstdio>

#include "formats/container.hpp"
#include "formats/os/depfile.hpp"
#include "formats/os/ledger.hpp"
#include "formats/os/system.hpp"
#include "formats/os/text.hpp"
#include "formats/payload.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

// The child's limits grow with the file, from floors that no sound file comes near.
constexpr unsigned import_seconds = 20;
constexpr std::uint64_t import_bytes_per_second = 1 << 20;
constexpr std::uint64_t import_memory = std::uint64_t{4} << 30;
constexpr std::uint64_t import_memory_per_byte = 30;

class SceneFlattener {
public:
    SceneFlattener(const aiScene& scene, const Path& file)
        : scene_(scene),
          folder_(file.parent_path()),
          linear_(lower_case(file.extension().string()).starts_with(".gl")) {}

    Result<Source> flatten() {
        for (const aiMaterial* material : std::span(scene_.mMaterials, scene_.mNumMaterials))
            add_look(*material);
        std::vector<std::pair<const aiNode*, glm::dmat4>> waiting{{scene_.mRootNode, glm::dmat4(1)}};
        while (!waiting.empty()) {
            auto [node, transform] = waiting.back();
            waiting.pop_back();
            glm::dmat4 own;
            for (int i = 0; i < 16; ++i) own[i % 4][i / 4] = node->mTransformation[i / 4][i % 4];
            transform *= own;
            for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes)) {
                const std::size_t faces = source_.faces.size() + scene_.mMeshes[mesh]->mNumFaces;
                if (faces > max_source_triangles)
                    return too_many(faces, max_source_triangles, "faces or more");
                add_names(*node, *scene_.mMeshes[mesh]);
                add_mesh(*scene_.mMeshes[mesh], transform);
            }
            for (const aiNode* child : std::span(node->mChildren, node->mNumChildren))
                waiting.emplace_back(child, transform);
        }
        return std::move(source_);
    }

private:
    /// glTF's colours are linear; those of the other formats are taken to be sRGB already.
    [[nodiscard]] Vec4 to_srgb(const aiColor4D& colour) const {
        Vec4 result(colour.r, colour.g, colour.b, 1);
        for (int i = 0; i < 3; ++i) {
            float& value = result[i];
            value = value > 0 ? std::min(value, 1.0F) : 0;
            if (linear_)
                value = value < 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
        }
        return result;
    }

    void add_look(const aiMaterial& material) {
        Source::Look look;
        aiColor4D colour;
        aiString name;
        const bool named =
            material.Get(AI_MATKEY_NAME, name) == AI_SUCCESS && name != aiString(AI_DEFAULT_MATERIAL_NAME);
        if (material.Get(AI_MATKEY_COLOR_DIFFUSE, colour) == AI_SUCCESS &&
            (named || (linear_ && colour != aiColor4D(1)))) {
            look.colour = to_srgb(colour);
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

    void add_names(const aiNode& node, const aiMesh& mesh) {
        Names& names = source_.names.emplace_back();
        for (const aiNode* above = &node; above != nullptr; above = above->mParent) {
            const std::string name = above->mName.C_Str();
            // Assimp makes up a root for all but glTF with one top node, and a node for each pivot of an FBX.
            const bool root = above->mParent == nullptr && (!linear_ || name == "ROOT");
            if (!root && name.find("$AssimpFbx$") == std::string::npos)
                names.nodes.insert(names.nodes.begin(), name);
        }
        names.groups = {mesh.mName.C_Str()};
        const aiString material = scene_.mMaterials[mesh.mMaterialIndex]->GetName();
        if (material != aiString(AI_DEFAULT_MATERIAL_NAME)) names.material = material.C_Str();
    }

    void add_mesh(const aiMesh& mesh, const glm::dmat4& transform) {
        const auto to_vector = [](const aiVector3D& v) { return DVec3(v.x, v.y, v.z); };
        const auto finite = [](const Vec3& v) { return std::isfinite(dot(v, v)) ? v : Vec3(0); };
        const DMat3 for_normals = transpose(inverse(DMat3(transform)));
        const auto first = static_cast<Index>(source_.positions.size());
        for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
            source_.positions.emplace_back(transform * glm::dvec4(to_vector(mesh.mVertices[i]), 1));
            source_.normals.push_back(mesh.HasNormals() ? finite(for_normals * to_vector(mesh.mNormals[i]))
                                                        : Vec3(0));
            source_.uvs.emplace_back(mesh.HasTextureCoords(0) ? finite(to_vector(mesh.mTextureCoords[0][i]))
                                                              : Vec3(0));
            if (mesh.HasVertexColors(0)) source_.colour_last(to_srgb(mesh.mColors[0][i]));
        }
        const bool mirrored = determinant(DMat3(transform)) < 0;
        for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
            for (unsigned i = 0; i < face.mNumIndices; ++i) {
                const Index vertex = first + face.mIndices[mirrored ? face.mNumIndices - 1 - i : i];
                source_.corners.push_back({vertex, mesh.HasTextureCoords(0) ? vertex : none, vertex});
            }
            source_.faces.push_back(
                {face.mNumIndices, mesh.mMaterialIndex + 1, static_cast<Index>(source_.names.size() - 1)});
        }
    }

    const aiScene& scene_;
    Path folder_;
    bool linear_;
    Source source_;
};

/// Tells the ledger of the files that Assimp opens, such as a glTF's buffers.
struct NotingFileSystem : Assimp::DefaultIOSystem {
    Assimp::IOStream* Open(const char* file, const char* mode) override {
        note_input(file);
        return DefaultIOSystem::Open(file, mode);
    }
};

/// The child lists its inputs here. They stay out of the dump, which is hashed.
Path input_list(Path dump) {
    return dump += ".d";
}

Status import_scene(const Path& file, const Path& dump) {
    Assimp::Importer importer;
    importer.SetIOHandler(new NotingFileSystem);  // which the importer owns
    const aiScene* scene = importer.ReadFile(file.string(), aiProcess_ValidateDataStructure);
    if (scene == nullptr || scene->mRootNode == nullptr) return Error::of(importer.GetErrorString());
    // An FBX file's root has no transform. Assimp 5.4 gives it one that turns Y up, and 5.2 does not.
    if (lower_case(file.extension().string()) == ".fbx") scene->mRootNode->mTransformation = aiMatrix4x4();
    const Result<Source> source = SceneFlattener(*scene, file).flatten();
    TETRACHORD_TRY(source);
    return write_file(dump, payload::encode(*source));
}

}  // namespace

int import_for_parent(const Path& file, const Path& dump) {
    const InputLog log;
    Status status = import_scene(file, dump);
    if (const Status listed = write_file(input_list(dump), depfile_rule(dump, log.files)); status)
        status = listed;
    if (!status) std::fputs(status.error().fault.c_str(), stdout);
    return status ? 0 : 1;
}

Result<Source> read_with_assimp(const Path& file, const std::atomic<bool>* cancel) {
    const Result<ScratchFolder> folder = ScratchFolder::create();
    TETRACHORD_TRY(folder);
    const Path dump = folder->path() / "mesh";
    std::error_code ignored;
    const std::uint64_t size = std::filesystem::file_size(file, ignored);
    const unsigned seconds = import_seconds + size / import_bytes_per_second;
    const Result<Outcome> outcome =
        run({.program = own_program(),
             .arguments = {std::string(import_flag), file.string(), dump.string()},
             .max_seconds = 30.0 * seconds,
             .max_cpu_seconds = seconds,
             .max_memory = import_memory + import_memory_per_byte * size,
             .cancel = cancel});
    TETRACHORD_TRY(outcome);
    if (const Result<std::string> list = read_file(input_list(dump), max_source_bytes))
        std::ranges::for_each(depfile_inputs(*list), note_input);
    const std::string remedy = "Check that the file is whole, or export it again as glTF, OBJ or PLY";
    if (!outcome->succeeded()) {
        std::string_view said = trimmed(outcome->out);
        said = take_line(said).substr(0, 300);
        if (said.ends_with('.')) said.remove_suffix(1);
        if (outcome->end == Outcome::End::exited)
            return Error::of("it cannot be imported: " + std::string(said), remedy);
        return Error::of(outcome->end == Outcome::End::crashed ? "the importer crashed on it"
                                                               : "the importer did not finish",
                         remedy);
    }
    const Result<std::string> bytes = read_file(dump, 2 * max_source_bytes);
    TETRACHORD_TRY(bytes);
    Source source;
    source.looks.clear();
    source.names.clear();
    if (const Fault fault = payload::decode(as_bytes(*bytes), source)) return Error::of(fault, remedy);
    source.hash = hash_bytes(as_bytes(*bytes));
    return source;
}

}  // namespace tetrachord::convert
