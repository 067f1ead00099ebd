#include "tools/tetconvert/import/gltf_data.hpp"

#include <draco/compression/decode.h>
#include <fmt/core.h>
#include <meshoptimizer.h>

#include <bit>
#include <cereal/external/base64.hpp>
#include <charconv>

namespace tetrachord::convert::gltf {
namespace {

constexpr std::size_t glb_header_bytes = 12;
constexpr std::size_t chunk_header_bytes = 8;
constexpr int float_component = 5126;

struct ComponentType {
    std::size_t bytes;
    bool is_signed;

    [[nodiscard]] double largest() const {
        return std::ldexp(1.0, 8 * static_cast<int>(bytes) - (is_signed ? 1 : 0)) - 1;
    }
};

void require(bool holds, const std::string& fault) {
    if (!holds) throw std::runtime_error(fault);
}

ComponentType component_type(const Json& accessor) {
    const int code = accessor.at("componentType");
    require(code >= 5120 && code <= float_component && code != 5124, "an accessor has an unknown type");
    return {code < 5122 ? 1U : code < 5124 ? 2U : 4U, code == 5120 || code == 5122};
}

std::size_t whole(const Json& object, const char* key, std::size_t absent = 0) {
    const double value = object.value(key, static_cast<double>(absent));
    require(value >= 0 && value <= 2 * max_source_bytes, fmt::format("a {} is out of range", key));
    return static_cast<std::size_t>(value);
}

std::string_view within(std::string_view bytes, std::size_t offset, std::size_t length) {
    require(offset <= bytes.size() && length <= bytes.size() - offset,
            "its data is truncated, or something points past the end of a buffer");
    return bytes.substr(offset, length);
}

std::uint32_t little_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (std::size_t i = bytes.size(); i-- > 0;) value = value << 8 | static_cast<unsigned char>(bytes[i]);
    return value;
}

void normalise(Elements& elements, const Json& accessor) {
    if (!accessor.value("normalized", false) || accessor.at("componentType") == float_component) return;
    const double largest = component_type(accessor).largest();
    for (double& value : elements.values) value = std::max(value / largest, -1.0);
}

}  // namespace

const Json& member(const Json& object, const char* key) {
    static const Json empty = Json::object();
    const auto found = object.find(key);
    return found != object.end() ? *found : empty;
}

glm::dvec4 Elements::at(std::size_t index) const {
    require(index < size(), "an accessor has too few elements");
    glm::dvec4 element(1);
    for (int i = 0; i < 4 && std::cmp_less(i, width); ++i) element[i] = values[index * width + i];
    return element;
}

glm::dmat4 Elements::matrix(std::size_t index) const {
    require(width == 16 && index < size(), "a skin has too few matrices");
    glm::dmat4 element;
    for (int i = 0; i < 16; ++i) element[i / 4][i % 4] = values[index * width + i];
    return element;
}

Data::Data(std::string bytes, Path folder) : folder_(std::move(folder)) {
    if (!bytes.starts_with("glTF")) {
        root_ = Json::parse(bytes);
        return;
    }
    if (little_endian(within(bytes, 4, 4)) == 1) {
        root_ = {{"asset", {{"version", "1.0"}}}};
        return;
    }
    const auto chunk = [&](std::size_t at) {
        return within(bytes, at + chunk_header_bytes, little_endian(within(bytes, at, 4)));
    };
    const std::string_view text = chunk(glb_header_bytes);
    root_ = Json::parse(text.substr(0, text.find('\0')));
    const std::size_t next = glb_header_bytes + chunk_header_bytes + text.size();
    const Json& buffers = member(root_, "buffers");
    if (next < bytes.size() && !buffers.empty() && !buffers.at(0).contains("uri")) buffers_[0] = chunk(next);
}

const Json& Data::item(const char* list, const Json& index) const {
    const Json& items = member(root_, list);
    require(index.is_number() && index >= 0 && index < items.size(),
            fmt::format("it names number {:.20} of its {} {}", index.dump(), items.size(), list));
    return items.at(index.get<std::size_t>());
}

std::string_view Data::slice(const Json& range) {
    const Json& buffer = item("buffers", range.at("buffer"));
    const auto [entry, fresh] = buffers_.try_emplace(range.at("buffer").get<std::size_t>());
    if (fresh) {
        require(buffer.contains("uri"), "a buffer has no data");
        std::optional<std::string> bytes = embedded_bytes(buffer.at("uri"));
        if (!bytes) {
            const std::string name = file_name(folder_, buffer.at("uri"));
            Result<std::string> file = read_file(find_companion(folder_, name), max_source_bytes);
            require(static_cast<bool>(file), fmt::format("its buffer {} is missing or cannot be read", name));
            bytes = *std::move(file);
        }
        entry->second = *std::move(bytes);
    }
    return within(entry->second, whole(range, "byteOffset"), whole(range, "byteLength"));
}

std::string Data::decode_meshopt(const Json& packed) {
    const std::string_view from = slice(packed);
    const auto* bytes = reinterpret_cast<const unsigned char*>(from.data());
    const std::size_t count = whole(packed, "count");
    const std::size_t stride = whole(packed, "byteStride");
    const std::string mode = packed.at("mode");
    const std::string filter = packed.value("filter", "NONE");
    // The library asserts all this.
    const bool indices = (stride == 2 || stride == 4) && filter == "NONE";
    const bool filtered = filter == "NONE" || filter == "EXPONENTIAL" ||
                          (filter == "OCTAHEDRAL" && stride <= 8) || (filter == "QUATERNION" && stride == 8);
    require(mode == "ATTRIBUTES" ? stride > 0 && stride <= 256 && stride % 4 == 0 && filtered
                                 : indices && (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)),
            "a meshopt-compressed view has an unknown layout");
    std::string out(count * stride, '\0');
    const int status =
        mode == "ATTRIBUTES" ? meshopt_decodeVertexBuffer(out.data(), count, stride, bytes, from.size())
        : mode == "INDICES"  ? meshopt_decodeIndexSequence(out.data(), count, stride, bytes, from.size())
                             : meshopt_decodeIndexBuffer(out.data(), count, stride, bytes, from.size());
    require(status == 0, "its meshopt-compressed data is damaged");
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(out.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(out.data(), count, stride);
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(out.data(), count, stride);
    return out;
}

std::string_view Data::view(const Json& index) {
    const Json& range = item("bufferViews", index);
    const Json& packed = member(member(range, "extensions"), "EXT_meshopt_compression");
    if (packed.empty()) return slice(range);
    const auto [entry, fresh] = decoded_views_.try_emplace(index.get<std::size_t>());
    if (fresh) entry->second = decode_meshopt(packed);
    return entry->second;
}

/// `place` has the view and the offset, and `accessor` the type.
Elements Data::read(const Json& place, const Json& accessor, std::size_t count, std::size_t width) {
    const ComponentType type = component_type(accessor);
    const bool floats = accessor.at("componentType") == float_component;
    const std::size_t packed = width * type.bytes;
    const std::size_t stride =
        std::max(whole(item("bufferViews", place.at("bufferView")), "byteStride"), packed);
    const std::string_view bytes = within(view(place.at("bufferView")), whole(place, "byteOffset"),
                                          count == 0 ? 0 : (count - 1) * stride + packed);
    Elements elements{width, std::vector<double>(count * width)};
    const double largest = type.largest();
    for (std::size_t i = 0; i < count * width; ++i) {
        const std::uint32_t bits =
            little_endian(bytes.substr(i / width * stride + i % width * type.bytes, type.bytes));
        const double integer = bits > largest ? bits - 2 * (largest + 1) : bits;
        elements.values[i] = floats ? std::bit_cast<float>(bits) : integer;
    }
    return elements;
}

Elements Data::accessor(const Json& index) {
    const Json& given = item("accessors", index);
    const std::string type = given.at("type");
    const std::size_t side = type == "SCALAR" ? 1 : type.size() == 4 ? type[3] - '0' : 0;
    require(side >= 1 && side <= 4, "an accessor has an unknown type");
    const std::size_t width = type.starts_with("MAT") ? side * side : side;
    const std::size_t count = whole(given, "count");
    require(count <= max_source_vertices, too_many(count, max_source_vertices, "elements").fault);
    Elements elements = given.contains("bufferView") ? read(given, given, count, width)
                                                     : Elements{width, std::vector<double>(count * width)};
    if (const Json& sparse = member(given, "sparse"); !sparse.empty()) {
        const Elements places = read(sparse.at("indices"), sparse.at("indices"), whole(sparse, "count"), 1);
        const Elements changes = read(sparse.at("values"), given, places.size(), width);
        for (std::size_t i = 0; i < places.size(); ++i) {
            require(places.values[i] >= 0 && places.values[i] < count, "a sparse accessor is out of range");
            std::copy_n(&changes.values[i * width], width,
                        &elements.values[static_cast<std::size_t>(places.values[i]) * width]);
        }
    }
    normalise(elements, given);
    return elements;
}

void Data::decode_draco(const Json& primitive, std::map<std::string, Elements>& all) {
    const Json& packed = member(member(primitive, "extensions"), "KHR_draco_mesh_compression");
    if (packed.empty()) return;
    const std::string_view bytes = view(packed.at("bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    require(decoded.ok(), "its Draco-compressed data is damaged");
    const draco::Mesh& mesh = *decoded.value();
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face))
            all["indices"].values.push_back(corner.value());
    }
    for (const auto& [name, id] : packed.at("attributes").items()) {
        const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.get<std::uint32_t>());
        require(attribute != nullptr, "its Draco-compressed data lacks an attribute");
        Elements& elements = all[name];
        elements.width = attribute->num_components();
        elements.values.resize(elements.width * mesh.num_points());
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            attribute->ConvertValue(attribute->mapped_index(point),
                                    &elements.values[elements.width * point.value()]);
        if (!attribute->normalized())
            normalise(elements, item("accessors", primitive.at("attributes").at(name)));
    }
}

std::map<std::string, Elements> Data::attributes(const Json& primitive) {
    std::map<std::string, Elements> all;
    decode_draco(primitive, all);
    for (const auto& [name, index] : member(primitive, "attributes").items()) {
        if (!all.contains(name) && name != "TANGENT") all[name] = accessor(index);
    }
    if (primitive.contains("indices") && !all.contains("indices"))
        all["indices"] = accessor(primitive.at("indices"));
    return all;
}

std::optional<std::string> embedded_bytes(const std::string& uri) {
    if (!uri.starts_with("data:")) return std::nullopt;
    return cereal::base64::decode(uri.substr(uri.find(',') + 1));
}

std::string file_name(const Path& folder, const std::string& uri) {
    std::string name;
    for (std::size_t i = 0; i < uri.size(); ++i) {
        unsigned char code = 0;
        const bool escaped = uri[i] == '%' && i + 2 < uri.size() &&
                             std::from_chars(&uri[i + 1], &uri[i + 3], code, 16).ptr == &uri[i + 3];
        name += escaped ? static_cast<char>(code) : uri[i];
        i += escaped ? 2 : 0;
    }
    return name != uri && find_companion(folder, name).empty() && !find_companion(folder, uri).empty() ? uri
                                                                                                       : name;
}

}  // namespace tetrachord::convert::gltf
