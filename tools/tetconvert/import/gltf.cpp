// glTF 2.0, as a viewer shows it before any animation: the default scene, with its instances, skins and morph
// weights. Assimp reads none of those three, nor quantised or meshopt-compressed data.
#include <fmt/core.h>

#include <glm/gtc/matrix_transform.hpp>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/gltf_data.hpp"
#include "tools/tetconvert/import/readers.hpp"

namespace tetrachord::convert {
namespace gltf {
namespace {

constexpr std::size_t max_node_depth = 1000;
enum Mode { triangles = 4, strip, fan };

/// Those that are read, and by their prefixes those that change only the look.
constexpr auto known_extensions = std::to_array<std::string_view>(
    {"KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_draco_mesh_compression",
     "EXT_mesh_gpu_instancing", "KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_",
     "KHR_lights_"});

using Attributes = std::map<std::string, Elements>;

glm::dvec4 vector_in(const Json& object, const char* key, glm::dvec4 vector) {
    const Json& list = member(object, key);
    for (int i = 0; i < 4 && std::cmp_less(i, list.size()); ++i) vector[i] = list.at(i);
    return vector;
}

glm::dmat4 compose(const DVec3& translation, const glm::dvec4& rotation, const DVec3& scale) {
    const glm::dquat turn = normalize(glm::dquat(rotation.w, rotation.x, rotation.y, rotation.z));
    return glm::translate(glm::dmat4(1), translation) * mat4_cast(turn) * glm::scale(glm::dmat4(1), scale);
}

glm::dmat4 local_transform(const Json& node) {
    if (node.contains("matrix")) return Elements{16, node.at("matrix").get<std::vector<double>>()}.matrix(0);
    return compose(vector_in(node, "translation", glm::dvec4(0)), vector_in(node, "rotation", {0, 0, 0, 1}),
                   vector_in(node, "scale", glm::dvec4(1)));
}

/// Where a material keeps its colour and its texture.
std::pair<const Json&, std::string> base_colour(const Json& material) {
    const Json& diffuse = member(member(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
    if (!diffuse.empty()) return {diffuse, "diffuse"};
    return {member(material, "pbrMetallicRoughness"), "baseColor"};
}

std::vector<Vec2> texture_coordinates(const Attributes& attributes, const Json& material, std::size_t count) {
    const auto& [colour, key] = base_colour(material);
    const Json& texture = member(colour, (key + "Texture").c_str());
    const Json& moved = member(member(texture, "extensions"), "KHR_texture_transform");
    const auto given =
        attributes.find(fmt::format("TEXCOORD_{}", moved.value("texCoord", texture.value("texCoord", 0))));
    if (given == attributes.end()) return {};
    const glm::dvec4 offset = vector_in(moved, "offset", glm::dvec4(0));
    const glm::dvec4 scale = vector_in(moved, "scale", glm::dvec4(1));
    const double angle = moved.value("rotation", 0.0);
    std::vector<Vec2> uvs(count);
    for (std::size_t i = 0; i < count; ++i) {
        const glm::dvec4 uv = scale * given->second.at(i);
        uvs[i] = {offset.x + std::cos(angle) * uv.x + std::sin(angle) * uv.y,
                  1 - (offset.y - std::sin(angle) * uv.x + std::cos(angle) * uv.y)};  // glTF's v points down
    }
    return uvs;
}

void add_triangles(Source& mesh, const Attributes& attributes, int mode, Index look) {
    const auto given = attributes.find("indices");
    const std::size_t count = given != attributes.end() ? given->second.size() : mesh.positions.size();
    for (std::size_t i = 0; i + 2 < count; i += mode == triangles ? 3 : 1) {
        const std::size_t odd = mode == strip ? i % 2 : 0;
        for (const std::size_t corner : {mode == fan ? 0 : i, i + 1 + odd, i + 2 - odd}) {
            const double value = given != attributes.end() ? given->second.values[corner] : corner;
            const Index vertex = value >= 0 && value < none ? static_cast<Index>(value) : none;
            mesh.corners.push_back(
                {vertex, mesh.uvs.empty() ? none : vertex, mesh.normals.empty() ? none : vertex});
        }
        mesh.faces.push_back({3, look});
    }
}

/// Linear blend skinning. A mirrored skeleton's mirror is left to the transform that this returns, which
/// turns the faces over too.
glm::dmat4 apply_skin(Source& mesh, const Attributes& attributes, const std::vector<glm::dmat4>& joints) {
    const glm::dmat4 mirror = glm::scale(glm::dmat4(1), {determinant(joints.at(0)) < 0 ? -1 : 1, 1, 1});
    for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        glm::dmat4 sum(0);
        for (int set = 0; attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
            const glm::dvec4 which = attributes.at(fmt::format("JOINTS_{}", set)).at(vertex);
            const glm::dvec4 weights = attributes.at(fmt::format("WEIGHTS_{}", set)).at(vertex);
            for (int i = 0; i < 4; ++i) {
                if (weights[i] > 0) sum += weights[i] * joints.at(static_cast<std::size_t>(which[i]));
            }
        }
        const glm::dmat4 blend = mirror * (sum[3][3] > 0 ? sum / sum[3][3] : joints[0]);
        mesh.positions[vertex] = blend * glm::dvec4(mesh.positions[vertex], 1);
        if (!mesh.normals.empty())
            mesh.normals[vertex] = transpose(inverse(DMat3(blend))) * DVec3(mesh.normals[vertex]);
    }
    return mirror;
}

class SceneReader {
public:
    explicit SceneReader(Data& data) : data_(data), parents_(member(data.root(), "nodes").size(), none) {
        for (Index node = 0; node < parents_.size(); ++node) {
            for (const Json& child : member(data.item("nodes", node), "children")) {
                std::ignore = data.item("nodes", child);
                parents_[child.get<std::size_t>()] = node;
            }
        }
    }

    Result<Source> read() {
        for (const Json& material : member(data_.root(), "materials")) add_look(material);
        Json roots = Json::array();
        for (Index node = 0; node < parents_.size(); ++node) {
            if (parents_[node] == none) roots.push_back(node);
        }
        if (!member(data_.root(), "scenes").empty())
            roots = member(data_.item("scenes", data_.root().value("scene", 0)), "nodes");
        for (const Json& node : roots) TETRACHORD_TRY(add_node(node, glm::dmat4(1), {}));
        return std::move(source_);
    }

private:
    void add_look(const Json& material) {
        const auto& [colour, key] = base_colour(material);
        const Vec4 factor(DVec3(vector_in(colour, (key + "Factor").c_str(), glm::dvec4(1))), 1);
        Source::Look look;
        if (material.contains("name") || factor != Vec4(1)) look.colour = to_srgb(factor);
        if (const Json& texture = member(colour, (key + "Texture").c_str()); texture.contains("index"))
            look.texture = add_texture(data_.item("textures", texture.at("index")));
        source_.looks.push_back(look);
    }

    std::int32_t add_texture(const Json& texture) {
        if (!texture.contains("source"))
            return source_.add_texture({}, texture.value("name", "of an extension"));
        const auto [known, fresh] = textures_.try_emplace(texture.at("source").get<std::size_t>());
        if (!fresh) return known->second;
        const Json& image = data_.item("images", known->first);
        const std::string name = image.value("name", fmt::format("number {}", known->first));
        if (image.contains("bufferView"))
            return known->second = source_.add_texture(data_.view(image.at("bufferView")), name);
        const std::string uri = image.value("uri", "");
        const std::optional<std::string> bytes = embedded_bytes(uri);
        return known->second = bytes ? source_.add_texture(*bytes, name)
                                     : source_.load_texture(data_.folder(), file_name(data_.folder(), uri));
    }

    Status add_node(const Json& index, glm::dmat4 transform, Names names) {
        const Json& node = data_.item("nodes", index);
        if (names.nodes.size() == max_node_depth)
            return Error::of(
                fmt::format("its nodes form a loop, or are nested over {} deep", max_node_depth));
        transform *= local_transform(node);
        names.nodes.push_back(node.value("name", ""));
        names.node_ids.push_back(index.get<Index>());
        if (node.contains("mesh")) TETRACHORD_TRY(add_mesh(node, transform, names));
        for (const Json& child : member(node, "children")) TETRACHORD_TRY(add_node(child, transform, names));
        return {};
    }

    Status add_mesh(const Json& node, const glm::dmat4& transform, Names names) {
        const Json& given = data_.item("meshes", node.at("mesh"));
        const std::vector<glm::dmat4> joints = joint_matrices(node);
        const std::vector<glm::dmat4> copies = instances(node);
        names.groups = {given.value("name", "")};
        for (const Json& primitive : given.at("primitives")) {
            const Attributes attributes = data_.attributes(primitive);
            if (!attributes.contains("POSITION")) continue;
            const Json& material = primitive.contains("material")
                                       ? data_.item("materials", primitive.at("material"))
                                       : member(primitive, "material");
            names.material = material.value("name", "");
            Source mesh = read_primitive(primitive, attributes, material);
            apply_morphs(mesh, primitive, member(node.contains("weights") ? node : given, "weights"));
            // The joints alone place a skinned mesh: its own node counts for nothing.
            const bool skinned = !joints.empty() && attributes.contains("JOINTS_0");
            const glm::dmat4 placed = skinned ? apply_skin(mesh, attributes, joints) : transform;
            for (const glm::dmat4& copy : copies)
                TETRACHORD_TRY(source_.add_instance(mesh, placed * copy, names));
        }
        return {};
    }

    static Source read_primitive(const Json& primitive, const Attributes& attributes, const Json& material) {
        Source mesh;
        const Elements& positions = attributes.at("POSITION");
        const auto normals = attributes.find("NORMAL");
        const auto colours = attributes.find("COLOR_0");
        for (std::size_t i = 0; i < positions.size(); ++i) {
            mesh.positions.emplace_back(positions.at(i));
            if (normals != attributes.end()) mesh.normals.emplace_back(normals->second.at(i));
            if (colours != attributes.end()) mesh.colour_last(to_srgb({DVec3(colours->second.at(i)), 1}));
        }
        mesh.uvs = texture_coordinates(attributes, material, positions.size());
        const int mode = primitive.value("mode", int{triangles});
        if (mode >= triangles && mode <= fan)
            add_triangles(mesh, attributes, mode, primitive.value("material", -1) + 1);
        return mesh;
    }

    void apply_morphs(Source& mesh, const Json& primitive, const Json& weights) {
        const Json& targets = member(primitive, "targets");
        for (std::size_t i = 0; i < std::min(targets.size(), weights.size()); ++i) {
            const auto add = [&, weight = weights.at(i).get<double>()](const char* name, auto& values) {
                if (weight == 0 || !targets.at(i).contains(name)) return;
                const Elements offsets = data_.accessor(targets.at(i).at(name));
                for (std::size_t v = 0; v < values.size(); ++v) values[v] += weight * DVec3(offsets.at(v));
            };
            add("POSITION", mesh.positions);
            add("NORMAL", mesh.normals);
        }
    }

    std::vector<glm::dmat4> joint_matrices(const Json& node) {
        if (!node.contains("skin")) return {};
        const Json& skin = data_.item("skins", node.at("skin"));
        const bool bound = skin.contains("inverseBindMatrices");
        const Elements inverses = bound ? data_.accessor(skin.at("inverseBindMatrices")) : Elements{};
        std::vector<glm::dmat4> joints;
        for (const Json& joint : skin.at("joints")) {
            glm::dmat4 matrix = bound ? inverses.matrix(joints.size()) : glm::dmat4(1);
            std::size_t depth = 0;
            for (Index above = joint; above != none && depth < max_node_depth;
                 above = parents_[above], ++depth)
                matrix = local_transform(data_.item("nodes", above)) * matrix;
            joints.push_back(matrix);
        }
        return joints;
    }

    std::vector<glm::dmat4> instances(const Json& node) {
        const Attributes given =
            data_.attributes(member(member(node, "extensions"), "EXT_mesh_gpu_instancing"));
        std::vector<glm::dmat4> copies(given.empty() ? 1 : given.begin()->second.size());
        for (std::size_t i = 0; i < copies.size(); ++i) {
            const auto value = [&](const char* name, const glm::dvec4& absent) {
                return given.contains(name) ? given.at(name).at(i) : absent;
            };
            copies[i] = compose(value("TRANSLATION", glm::dvec4(0)), value("ROTATION", {0, 0, 0, 1}),
                                value("SCALE", glm::dvec4(1)));
        }
        return copies;
    }

    Data& data_;
    std::vector<Index> parents_;
    std::map<std::size_t, std::int32_t> textures_;  // by image
    Source source_;
};

}  // namespace
}  // namespace gltf

Result<Source> read_gltf(const Path& file) {
    Result<std::string> bytes = read_file(file, max_source_bytes);
    TETRACHORD_TRY(bytes);
    gltf::Data data(bytes->starts_with("glTF") ? *std::move(bytes) : to_utf8(*std::move(bytes)),
                    file.parent_path());
    const gltf::Json& version = gltf::member(gltf::member(data.root(), "asset"), "version");
    const std::string number = version.is_string() ? version.get<std::string>() : version.dump();
    if (number.starts_with('1')) return read_with_assimp(file);
    if (!number.starts_with('2')) return Error::of("this is not glTF of version 1 or 2");
    for (const gltf::Json& required : gltf::member(data.root(), "extensionsRequired")) {
        const std::string name = required;
        const auto fits = [&](std::string_view known) {
            return known.ends_with('_') ? name.starts_with(known) : name == known;
        };
        if (std::ranges::none_of(gltf::known_extensions, fits)) {
            return Error::of(fmt::format("it needs the glTF extension {:.100}, which cannot be read", name),
                             "Export it again without that extension");
        }
    }
    return gltf::SceneReader(data).read();
}

}  // namespace tetrachord::convert
