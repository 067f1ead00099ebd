#include "formats/asset.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "formats/asset_stream.hpp"
#include "formats/chunk_reader.hpp"
#include "formats/packed/packed.hpp"
#include "formats/payload.hpp"

namespace tetrachord {
namespace {

constexpr std::uint16_t chunk_version = 1;

/// Calls visit(tag, part, the parts that it is checked against...) in the order of the file.
void for_each_part(auto& asset, auto&& visit) {
    visit("FACT", asset.facts);
    visit("MATL", asset.material);
    visit("UPAX", asset.upright);
    visit("DRAW", asset.appearance);
    visit("SOLI", asset.solid);
    visit("LATT", asset.lattice, asset.appearance);
    visit("SPRG", asset.springs, asset.lattice);
    visit("SURF", asset.surface);
    visit("MODE", asset.modes, asset.surface);
    visit("BLND", asset.modes.blends);
    visit("MTCH", asset.match);
    visit("ACOU", asset.acoustics, asset.modes);
    visit("EFFI", asset.efficiency_curves, asset.modes);
    visit("IMPF", asset.imperfection, asset.modes);
    visit("COLL", asset.collision);
    visit("WALL", asset.wall);
    visit("PART", asset.parts, asset.solid, asset.surface, asset.modes);
    visit("AIRM", asset.air, asset.surface, asset.modes);
    visit("COVR", asset.coverage, asset.surface);
    visit("TAIL", asset.tail, asset.surface, asset.acoustics);
}

/// Material::contact_loss for the body and then each of its parts, or -1 for none.
struct ContactLosses {
    static constexpr const char* tag = "LOSS";
    std::vector<double> values;

    static void for_each_material(auto& asset, auto&& visit) {
        visit(asset.material);
        for (auto& part : asset.parts.list) visit(part.material);
    }
    static void fields(auto& self, auto& visit) { visit(self.values); }
    [[nodiscard]] bool empty() const { return values.empty(); }

    static ContactLosses of(const Asset& asset) {
        ContactLosses losses;
        for_each_material(
            asset, [&](const Material& each) { losses.values.push_back(each.contact_loss.value_or(-1)); });
        return std::ranges::max(losses.values) < 0 ? ContactLosses{} : losses;
    }
    Status give_to(Asset& asset) const {
        if (empty()) return {};
        if (values.size() != 1 + asset.parts.list.size())
            return damaged_asset("in chunk LOSS, there is not one value for each material");
        auto value = values.begin();
        for_each_material(asset, [&](Material& each) {
            if (*value != -1) each.contact_loss = *value;
            ++value;
        });
        return {};
    }
};

template <class Part>
concept OptionalPart = requires(const Part& part) { part.empty(); };

template <class Part>
bool is_present(const Part& part) {
    if constexpr (OptionalPart<Part>) return !part.empty();
    return true;
}

Status decode_chunk(const ChunkEntry& chunk, std::streambuf& bytes, Asset& asset, ContactLosses& losses,
                    Packed& packed, PackedSurface& surface) {
    bool known = false;
    Status status;
    const auto decode = [&](const char* tag, auto& part, const auto&...) {
        if (chunk.tag != tag) return;
        known = true;
        if (chunk.version > chunk_version) {
            status = too_new_asset("chunk " + chunk.tag + " has version " + std::to_string(chunk.version));
        } else if (const Fault fault = payload::decode(bytes, chunk.size, part)) {
            status = damaged_asset("in chunk " + chunk.tag + ", " + fault);
        } else if (!is_present(part)) {
            status = damaged_asset("chunk " + chunk.tag + " is empty");
        }
    };
    for_each_part(asset, decode);
    decode(ContactLosses::tag, losses);
    decode(Packed::tag, packed);
    decode(PackedSurface::tag, surface);
    if (!known && chunk.required) return too_new_asset("it needs the unknown chunk " + chunk.tag);
    return status;
}

Result<std::vector<std::byte>> encode_parts(const Asset& asset, const Packed* packed,
                                            const PackedSurface& surface) {
    std::deque<std::string> payloads;
    std::vector<Chunk> chunks;
    const auto encode = [&]<class Part>(const char* tag, const Part& part, const auto&...) {
        if (!is_present(part)) return;
        const std::string& bytes = payloads.emplace_back(payload::encode(part));
        const bool required = !OptionalPart<Part> || std::is_same_v<Part, Blends>;
        chunks.push_back({tag, chunk_version, required, std::as_bytes(std::span(bytes))});
    };
    for_each_part(asset, encode);
    encode(ContactLosses::tag, ContactLosses::of(asset));
    if (!surface.triangles.empty()) encode(PackedSurface::tag, surface);
    if (packed != nullptr) encode(Packed::tag, *packed);
    std::vector<std::byte> file = pack_chunks(chunks, format_version);
    payloads.clear();
    if (const Result<Asset> reread = decode_asset(file); !reread) {
        return Error::of("the cooked result would not load (" + reread.error().fault + ")",
                         "Check the size and material, and report this as a bug if they are ordinary");
    }
    return file;
}

}  // namespace

Status validate(const Asset& asset) {
    Status status;
    for_each_part(asset, [&](const char* tag, const auto& part, const auto&... others) {
        if (!status || !is_present(part)) return;
        if (const Fault fault = part.fault(others...)) {
            status = damaged_asset(std::string("in chunk ") + tag + ", " + fault);
        }
    });
    return status;
}

Result<std::vector<std::byte>> encode_asset(const Asset& asset) {
    return encode_parts(asset, nullptr, {});
}

Result<std::vector<std::byte>> encode_asset(const Asset& rest, const Packed& packed,
                                            const PackedSurface& surface) {
    return encode_parts(rest, &packed, surface);
}

Result<Asset> decode_asset(std::span<const std::byte> file) {
    MemoryStream stream(file);
    return read_asset(stream, file.size());
}

Result<Asset> read_asset(std::streambuf& file, std::uint64_t size) {
    const Result<Directory> directory = read_directory(file, size, format_version);
    TETRACHORD_TRY(directory);
    ChunkReader reader(file, directory->end);
    Asset asset;
    ContactLosses losses;
    Packed packed;
    PackedSurface surface;
    std::set<std::string> seen;
    for (const ChunkEntry& chunk : directory->entries) {
        if (!seen.insert(chunk.tag).second) return damaged_asset("chunk " + chunk.tag + " appears twice");
        reader.begin(chunk);
        const Status decoded = decode_chunk(chunk, reader, asset, losses, packed, surface);
        TETRACHORD_TRY(reader.finish(chunk));  // a wrong sum explains any other fault
        TETRACHORD_TRY(decoded);
    }
    TETRACHORD_TRY(losses.give_to(asset));
    if (const Fault fault = seen.contains(Packed::tag) ? packed.unpack_into(asset) : nullptr)
        return damaged_asset(std::string("in chunk PACK, ") + fault);
    if (const Fault fault = seen.contains(PackedSurface::tag) ? surface.unpack_into(asset) : nullptr)
        return damaged_asset(std::string("in chunk PSRF, ") + fault);
    TETRACHORD_TRY(validate(asset));
    return asset;
}

Result<std::vector<ChunkSize>> chunk_sizes(std::span<const std::byte> file) {
    const Result<std::vector<Chunk>> chunks = unpack_chunks(file, format_version);
    TETRACHORD_TRY(chunks);
    std::vector<ChunkSize> sizes;
    for (const Chunk& chunk : *chunks) sizes.push_back({chunk.tag, chunk.payload.size()});
    return sizes;
}

}  // namespace tetrachord
