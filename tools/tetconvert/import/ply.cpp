// The Stanford polygon format, as text or binary in either byte order.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/ply_header.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

/// What a property is for. Those of one vector are consecutive.
enum Slot : std::uint8_t {
    x_slot,
    normal_slot = 3,
    uv_slot = 6,
    colour_slot = 8,
    indices_slot = 12,
    corner_uvs_slot,
    unused_slot
};

std::size_t slot_of(const PlyHeader::Property& property) {
    const std::string& name = property.name;
    if (property.count_type) {
        if (name == "vertex_indices" || name == "vertex_index") return indices_slot;
        return name == "texcoord" ? corner_uvs_slot : unused_slot;
    }
    static constexpr std::array<std::string_view, indices_slot> names{
        "x", "y", "z", "nx", "ny", "nz", "u", "v", "red", "green", "blue", "alpha"};
    if (name == "s" || name == "t") return name == "s" ? uv_slot : uv_slot + 1;
    const bool prefixed = name.starts_with("texture_") || name.starts_with("diffuse_");
    const auto found = std::ranges::find(names, std::string_view(name).substr(prefixed ? 8 : 0));
    return found == names.end() ? std::size_t{unused_slot} : found - names.begin();
}

class PlyReader {
public:
    PlyReader(std::string_view file, const PlyHeader& header)
        : file_(file), rest_(file.substr(header.size)), header_(header) {}

    Result<Source> read() {
        for (const PlyHeader::Element& element : header_.elements) {
            const std::uint64_t limit = element.name == "face" ? max_source_triangles : max_source_vertices;
            if (element.count > limit) return too_many(element.count, limit, plural(element));
        }
        for (const PlyHeader::Element& element : header_.elements) TETRACHORD_TRY(read_element(element));
        if (!trimmed(rest_).empty()) {
            return Error::of("the file holds more data than its header describes",
                             "Correct the header's counts, or export the mesh again");
        }
        for (Source::Corner& corner : source_.corners) {
            if (!source_.normals.empty()) corner.normal = corner.position;
            if (vertex_uvs_ && corner.uv == none) corner.uv = corner.position;
        }
        return std::move(source_);
    }

private:
    static std::string plural(const PlyHeader::Element& element) {
        return element.name == "vertex" ? "vertices"
               : element.name == "face" ? "faces"
                                        : in_quotes(element.name) + " elements";
    }

    std::optional<double> next_binary(PlyHeader::Type type) {
        using enum PlyHeader::Type::Kind;
        if (rest_.size() < type.bytes) return std::nullopt;
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < type.bytes; ++i) {
            const std::size_t at = header_.format == PlyHeader::Format::big_endian ? i : type.bytes - 1 - i;
            bits = bits << 8 | static_cast<unsigned char>(rest_[at]);
        }
        rest_.remove_prefix(type.bytes);
        if (type.kind == unsigned_integer) return static_cast<double>(bits);
        const std::size_t spare = 64 - 8 * type.bytes;
        if (type.kind == signed_integer)
            return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
        return type.bytes == 8 ? std::bit_cast<double>(bits)
                               : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }

    /// Nothing at the end of the file, or at a word that is not a number, which is then kept in `word_`.
    std::optional<double> next(PlyHeader::Type type) {
        if (header_.format != PlyHeader::Format::ascii) return next_binary(type);
        return to_number(word_ = take_word(rest_));
    }

    bool read_property(const PlyHeader::Property& property, std::size_t slot) {
        const std::optional<double> first = next(property.count_type.value_or(property.type));
        if (!first) return false;
        if (!property.count_type) {
            const bool whole_colour =
                slot >= colour_slot && property.type.kind != PlyHeader::Type::Kind::real;
            values_[slot] = whole_colour ? *first / (property.type.bytes == 2 ? 65535 : 255) : *first;
            return true;
        }
        if (!(*first >= 0) || *first != std::floor(*first)) return false;
        std::vector<double>& list = lists_[slot - indices_slot];
        for (list.clear(); static_cast<double>(list.size()) < *first;) {
            const std::optional<double> item = next(property.type);
            if (!item) return false;
            list.push_back(*item);
        }
        return true;
    }

    Status read_element(const PlyHeader::Element& element) {
        std::vector<std::size_t> slots(element.properties.size());
        std::ranges::transform(element.properties, slots.begin(), slot_of);
        std::array<bool, unused_slot + 1> has{};
        for (const std::size_t slot : slots) has[slot] = true;
        const bool vertices = element.name == "vertex";
        const bool faces = element.name == "face";
        if (element.count != 0 &&
            ((vertices && !(has[0] && has[1] && has[2])) || (faces && !has[indices_slot]))) {
            return Error::of(vertices ? "the vertices lack x, y or z" : "the faces have no vertex_indices",
                             "Export the mesh again with the usual property names");
        }
        values_.fill(1);
        lists_ = {};
        for (std::uint64_t done = 0; done < element.count && !slots.empty(); ++done) {
            for (std::size_t i = 0; i < slots.size(); ++i) {
                if (read_property(element.properties[i], slots[i])) continue;
                if (!word_.empty())
                    return error_at(file_, word_, in_quotes(word_) + " is not the number expected");
                return truncated(fmt::format("it holds {} of {} {}", done, element.count, plural(element)));
            }
            if (vertices) add_vertex(has[normal_slot], has[uv_slot], has[colour_slot]);
            if (faces) add_face();
            if (element.name == "tristrips") add_strips();
        }
        return {};
    }

    void add_vertex(bool normal, bool uv, bool colour) {
        const auto triple = [&](std::size_t at) {
            return DVec3(values_[at], values_[at + 1], values_[at + 2]);
        };
        source_.positions.push_back(triple(x_slot));
        if (normal) source_.normals.emplace_back(triple(normal_slot));
        if (uv) source_.uvs.emplace_back(triple(uv_slot));
        if (colour) source_.colour_last(Vec4(triple(colour_slot), values_[colour_slot + 3]));
        vertex_uvs_ = uv;
    }

    static Index to_index(double number) {
        return number >= 0 && number < none && number == std::floor(number) ? static_cast<Index>(number)
                                                                            : none;
    }

    void add_face() {
        const std::vector<double>& indices = lists_[0];
        const std::vector<double>& uvs = lists_[1];
        for (std::size_t i = 0; i < indices.size(); ++i) {
            source_.corners.push_back({to_index(indices[i])});
            if (uvs.size() != 2 * indices.size()) continue;
            source_.corners.back().uv = static_cast<Index>(source_.uvs.size());
            source_.uvs.emplace_back(uvs[2 * i], uvs[2 * i + 1]);
        }
        source_.faces.push_back({static_cast<Index>(indices.size())});
    }

    /// An index of -1 starts a new strip.
    void add_strips() {
        const std::vector<double>& strip = lists_[0];
        for (std::size_t i = 0, run = 0; i < strip.size(); ++i) {
            run = strip[i] == -1 ? 0 : run + 1;
            if (run < 3) continue;
            for (const std::size_t at : {i - 1 - run % 2, i - 2 + run % 2, i})
                source_.corners.push_back({to_index(strip[at])});
            source_.faces.push_back({3});
        }
    }

    std::string_view file_;
    std::string_view rest_;
    std::string_view word_;
    const PlyHeader& header_;
    std::array<double, unused_slot + 1> values_{};
    std::array<std::vector<double>, 3> lists_;  // by slot, from indices_slot
    bool vertex_uvs_ = false;
    Source source_;
};

}  // namespace

Result<Source> read_ply(std::string bytes, const Path& folder) {
    const std::string file = to_utf8(std::move(bytes));
    const Result<PlyHeader> header = read_ply_header(file);
    TETRACHORD_TRY(header);
    Result<Source> source = PlyReader(file, *header).read();
    if (source && !header->texture.empty())
        source->looks[0].texture = source->load_texture(folder, header->texture);
    return source;
}

}  // namespace tetrachord::convert
