// What a page needs to draw an asset and to give it to a physics engine. module/shape.ts is the other half.
#include <array>
#include <cstdio>
#include <memory>

#include "formats/asset.hpp"

namespace tetrachord {
namespace {

/// JSON whose only strings are our own keys. An array or a text stays where it lies, and is named by its
/// address and its size in bytes.
class Description {
public:
    void open(const char* key, char bracket) { name(key) += bracket; }
    void close(char bracket) { json_ += bracket; }

    void number(const char* key, double value) {
        std::array<char, 32> digits{};
        std::snprintf(digits.data(), digits.size(), "%.17g", value);
        name(key) += digits.data();
    }

    void numbers(const char* key, std::initializer_list<double> values) {
        open(key, '[');
        for (const double value : values) number(nullptr, value);
        close(']');
    }

    void vector(const char* key, const DVec3& v) { numbers(key, {v.x, v.y, v.z}); }

    void bytes(const char* key, const auto& items) {
        numbers(key, {static_cast<double>(reinterpret_cast<std::uintptr_t>(items.data())),
                      static_cast<double>(items.size() * sizeof items[0])});
    }

    [[nodiscard]] const char* text() const { return json_.c_str(); }

private:
    std::string& name(const char* key) {
        if (!json_.empty() && json_.back() != '[' && json_.back() != '{') json_ += ',';
        if (key != nullptr) json_.append("\"").append(key).append("\":");
        return json_;
    }

    std::string json_;
};

void describe_material(const Material& material, Description& out) {
    out.bytes("material", material.name);
    out.number("friction", material.friction);
    out.number("restitution", material.restitution);
    out.number("rollingResistance", material.rolling_resistance);
    out.vector("colour", DVec3(material.colour));
    out.number("shine", material.shine);
    out.number("metallic", material.metallic);
}

void describe_mesh(const Asset& asset, Description& out) {
    const Appearance& drawn = asset.appearance;
    out.bytes("positions", drawn.empty() ? asset.surface.positions : drawn.positions);
    out.bytes("normals", drawn.empty() ? asset.surface.normals : drawn.normals);
    out.bytes("triangles", drawn.empty() ? asset.surface.triangles : drawn.triangles);
    out.bytes("uvs", drawn.uvs);
    out.bytes("colours", drawn.colours);
    out.open("submeshes", '[');
    for (const Appearance::Submesh& each : drawn.patches) {
        out.open(nullptr, '{');
        out.number("triangleCount", each.triangle_count);
        if (each.colour.w > 0) out.vector("colour", DVec3(each.colour));
        if (each.texture >= 0) out.bytes("texture", drawn.textures[each.texture]);
        out.close('}');
    }
    out.close(']');
}

void describe(const Asset& asset, Description& out) {
    const DMat3 inertia = asset.facts.inertia * asset.material.density;
    out.number("mass", asset.mass());
    out.numbers("inertia", {inertia[0].x, inertia[0].y, inertia[0].z, inertia[1].x, inertia[1].y,
                            inertia[1].z, inertia[2].x, inertia[2].y, inertia[2].z});
    out.number("up", asset.upright.axis);
    out.bytes("frequencies", asset.modes.frequencies_hz);
    describe_material(asset.material, out);
    describe_mesh(asset, out);
}

struct ReadShape {
    Asset asset;
    std::string fault;
    Description description;
};

std::unique_ptr<ReadShape> last_read;

}  // namespace

/// JSON that describes the bytes of a .tetc file, or has a "fault". It lasts until the next of these calls.
extern "C" const char* tcw_read_shape(const std::byte* bytes, std::size_t size) {
    last_read = std::make_unique<ReadShape>();
    Description& out = last_read->description;
    out.open(nullptr, '{');
    if (Result<Asset> asset = decode_asset({bytes, size})) {
        describe(last_read->asset = *std::move(asset), out);
    } else {
        out.bytes("fault", last_read->fault = asset.error().message());
    }
    out.close('}');
    return out.text();
}

extern "C" void tcw_release_shape() {
    last_read.reset();
}

}  // namespace tetrachord
