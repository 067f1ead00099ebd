// Wavefront OBJ, with the diffuse colours and textures of its MTL files.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::uint64_t max_library_bytes = 16 << 20;

/// The format's other statements, which say nothing about the polygons.
const std::set<std::string_view> idle_statements{
    "s",     "l",        "p",        "vp",    "mg",     "cstype", "deg",        "bmat",     "step", "curv",
    "curv2", "parm",     "trim",     "hole",  "scrv",   "sp",     "end",        "con",      "lod",  "bevel",
    "ctech", "c_interp", "d_interp", "stech", "maplib", "usemap", "shadow_obj", "trace_obj"};

std::string_view before_comment(std::string_view line) {
    return trimmed(line.substr(0, line.find('#')));
}

/// The name in a map_Kd statement, which follows its options and may hold spaces.
std::string_view texture_name(std::string_view rest) {
    for (bool in_options = false;; in_options = true) {
        std::string_view after = rest;
        const std::string_view word = take_word(after);
        const bool value =
            in_options && (to_number(word) || word == "on" || word == "off" || word.size() == 1);
        if (trimmed(after).empty() || !(word.starts_with('-') || value)) return trimmed(rest);
        rest = after;
    }
}

/// One number for a grey or three for a colour, from 0 to 1 or, as people type them, to 255.
std::optional<Vec3> diffuse_colour(std::string_view rest) {
    Vec3 colour(0);
    int count = 0;
    for (std::string_view word; count < 3 && !(word = take_word(rest)).empty(); ++count) {
        if (word.ends_with(',')) word.remove_suffix(1);
        const std::optional<double> number = to_number(word);
        if (!number) return std::nullopt;
        colour[count] = static_cast<float>(*number);
    }
    if (count == 1) colour = Vec3(colour.r);
    if (count != 1 && count != 3) return std::nullopt;
    const bool bytes = colour == floor(colour) && any(greaterThan(colour, Vec3(2)));
    return bytes ? colour / 255.0F : colour;
}

class ObjReader {
public:
    ObjReader(std::string_view text, Path folder) : text_(text), rest_(text), folder_(std::move(folder)) {}

    Result<Source> read() {
        TETRACHORD_TRY(check_size());
        while (!rest_.empty()) {
            whole_line_ = line_ = take_line(rest_);
            if (line_.starts_with("\xEF\xBB\xBF")) line_.remove_prefix(3);  // where files were joined
            const std::string_view word = take_word(line_);
            if (!word.empty() && !word.starts_with('#')) TETRACHORD_TRY(read_statement(word));
        }
        TETRACHORD_TRY(finish());
        return std::move(source_);
    }

private:
    [[nodiscard]] Status check_size() const {
        if (text_.size() / std::string_view("f 1 2 3\n").size() <= max_source_triangles) return {};
        std::uint64_t faces = 0;
        for (std::string_view rest = text_; !rest.empty();) {
            std::string_view line = take_line(rest);
            faces += take_word(line) == "f" ? 1 : 0;
        }
        if (faces > max_source_triangles) return too_many(faces, max_source_triangles, "faces");
        return {};
    }

    Status read_statement(std::string_view word) {
        if (word == "v") return read_vertex();
        if (word == "f" || word == "fo") return read_face();
        if (word == "vt") {
            source_.uvs.emplace_back(lenient_vector());
        } else if (word == "vn") {
            source_.normals.push_back(lenient_vector());
        } else if (word == "usemtl") {
            look_ = looks_.emplace(trimmed(line_), looks_.size() + 1).first->second;
            rename().material = trimmed(line_);
        } else if (word == "o" || word == "g") {
            read_names(word == "o");
        } else if (word == "mtllib") {
            libraries_.emplace(trimmed(line_));
        } else if (word == "surf") {
            return fault("the file holds free-form (NURBS) surfaces", "Export it as polygons");
        } else if (word == "V" || word == "F" || (word.size() > 1 && word.find_first_of(",;") == 1)) {
            return fault(in_quotes(word) + " is not an OBJ statement",
                         "Write 'v' and 'f' in lower case, with spaces between the numbers");
        } else if (!pasted_character(word).empty() && word.find_first_of("vf") != std::string_view::npos) {
            // It may hide a vertex, and skipping that would renumber all that follow.
            return fault(in_quotes(word) + " is not an OBJ statement");
        } else if (!idle_statements.contains(word)) {
            if (unknown_count_++ == 0) first_unknown_ = word;
        } else {
            while (!next_word().empty()) continue;
        }
        return {};
    }

    /// The names of the faces to come, to be changed.
    Names& rename() {
        names_index_ = none;
        return names_;
    }

    /// By the format, `g a b` names two groups, but many programs mean one name with a space. Both are kept.
    void read_names(bool object) {
        std::vector<std::string> words;
        for (std::string_view word; !(word = next_word()).empty();) words.emplace_back(word);
        const std::string whole = fmt::format("{}", fmt::join(words, " "));
        if (words.size() > 1) words.insert(words.begin(), whole);
        // Some programs write `g` before `o`, so only a group that has had faces ends with its object.
        if (object && names_index_ != none) names_.groups.clear();
        if (object) rename().nodes = {whole};
        if (!object) rename().groups = std::move(words);
    }

    /// Stops at a comment, and goes on to the next line after a backslash.
    std::string_view next_word() {
        std::string_view word = take_word(line_);
        if (const std::size_t mark = word.find('#'); mark != std::string_view::npos) {
            line_ = {};
            return word.substr(0, mark);
        }
        while (word.ends_with('\\') && trimmed(line_).empty()) {
            line_ = take_line(rest_);
            word = word.size() > 1 ? word.substr(0, word.size() - 1) : take_word(line_);
        }
        return word;
    }

    /// For what is only drawn, where exporters often write "nan" or "-1.#IND".
    Vec3 lenient_vector() {
        Vec3 vector(0);
        for (int i = 0; i < 3; ++i) vector[i] = static_cast<float>(to_number(next_word()).value_or(0));
        return vector;
    }

    Status read_vertex() {
        std::array<double, 7> numbers{0, 0, 0, 1, 1, 1, 1};
        std::size_t count = 0;
        for (std::string_view word; count < numbers.size() && !(word = next_word()).empty(); ++count) {
            const std::optional<double> number = to_number(word);
            if (!number) return fault(in_quotes(word) + " is not a number");
            if (count < 3 && !std::isfinite(*number)) {
                return fault("a vertex has the non-finite coordinate " + in_quotes(word));
            }
            numbers[count] = *number;
        }
        if (count < 3) {
            if (!trimmed(rest_).empty())
                return fault(fmt::format("a vertex has {} coordinates, not 3", count));
            return truncated(std::string("it ends inside a vertex") +
                             (source_.faces.empty() ? ", with no faces" : ""));
        }
        if (count == 5)
            return fault("a vertex has 5 numbers, which is neither a position nor one with a colour");
        source_.positions.emplace_back(numbers[0], numbers[1], numbers[2]);
        if (count >= 6) source_.colour_last({numbers[3], numbers[4], numbers[5], numbers[6]});
        return {};
    }

    /// Counts from 0, and gives `none` for an index that cannot be right.
    static Index resolve(std::optional<std::int64_t> index, std::size_t so_far) {
        if (!index || *index == 0) return none;
        const std::int64_t place = *index > 0 ? *index - 1 : *index + static_cast<std::int64_t>(so_far);
        return place >= 0 && place < none ? static_cast<Index>(place) : none;
    }

    Status read_corner(std::string_view word) {
        std::array<std::optional<std::int64_t>, 3> indices;
        std::string_view rest = word;
        for (std::size_t i = 0; i < 3 && !rest.empty(); ++i) {
            const std::string_view field = rest.substr(0, rest.find('/'));
            indices[i] = to_integer(field);
            rest.remove_prefix(std::min(field.size() + 1, rest.size()));
        }
        if (!indices[0]) return fault(in_quotes(word) + " is not a vertex index");
        const Index position = resolve(indices[0], source_.positions.size());
        if (position == none) {
            return fault(fmt::format("the face index {} is out of range, as OBJ counts from 1", *indices[0]));
        }
        if (position >= vertices_needed_)
            std::tie(vertices_needed_, neediest_) = std::pair(position + 1, word);
        source_.corners.push_back(
            {position, resolve(indices[1], source_.uvs.size()), resolve(indices[2], source_.normals.size())});
        return {};
    }

    Status read_face() {
        Index size = 0;
        for (std::string_view word; !(word = next_word()).empty(); ++size) TETRACHORD_TRY(read_corner(word));
        if (size < 3 && trimmed(rest_).empty())
            return truncated(fmt::format("its last face has {} indices", size));
        if (names_index_ == none) {
            const auto [entry, fresh] = known_names_.emplace(names_, source_.names.size());
            if (fresh) source_.names.push_back(names_);
            names_index_ = entry->second;
        }
        source_.faces.push_back({size, look_, names_index_});
        return {};
    }

    Status finish() {
        if (vertices_needed_ > source_.positions.size()) {
            return error_at(text_, neediest_,
                            fmt::format("the face index {} is out of range, as there are {} vertices",
                                        vertices_needed_, source_.positions.size()));
        }
        if (unknown_count_ != 0) {
            const Error first =
                error_at(text_, first_unknown_, in_quotes(first_unknown_) + " is not an OBJ statement",
                         "Check that the file is a Wavefront OBJ mesh");
            if (source_.positions.empty()) return first;
            source_.warnings.push_back(
                fmt::format("Skipped {} line(s) that are not OBJ, first {} on line {}.", unknown_count_,
                            in_quotes(first_unknown_), first.place.substr(1)));
        }
        source_.looks.resize(looks_.size() + 1);
        for (const std::string_view names : libraries_) read_libraries(names);
        const auto lost =
            std::ranges::find_if(looks_, [&](const auto& look) { return !defined_.contains(look.first); });
        if (!libraries_.empty() && source_.notes.empty() && lost != looks_.end()) {
            source_.notes.push_back(fmt::format("{} material(s) are in none of its MTL files, such as {}.",
                                                looks_.size() - defined_.size(), in_quotes(lost->first)));
        }
        return {};
    }

    /// The statement gives either one name that may hold spaces, or several.
    void read_libraries(std::string_view names) {
        if (looks_.empty() || read_library(names)) return;
        bool found = false;
        for (std::string_view rest = before_comment(names); !rest.empty();)
            found |= read_library(take_word(rest));
        if (!found)
            source_.notes.push_back(fmt::format("Its colours were left out, as {} was not found.", names));
    }

    bool read_library(std::string_view name) {
        const Path path = find_companion(folder_, name);
        Result<std::string> bytes = read_file(path, max_library_bytes);
        if (!bytes) return false;
        const std::string text = to_plain_text(*std::move(bytes));
        Source::Look* look = nullptr;  // null within a material that no face uses
        for (std::string_view rest = text; !rest.empty();) {
            std::string_view line = take_line(rest);
            const std::string word = lower_case(take_word(line));
            if (word == "newmtl") {
                look = define_look(trimmed(line));
            } else if (look != nullptr && word == "kd") {
                const std::optional<Vec3> colour = diffuse_colour(before_comment(line));
                if (colour) look->colour = Vec4(*colour, 1);
                if (!colour) {
                    source_.notes.push_back(fmt::format("The colour {} in {} was left out: it is not RGB.",
                                                        in_quotes(trimmed(line)), name));
                }
            } else if (look != nullptr && word == "map_kd" && !trimmed(line).empty()) {
                look->texture = source_.load_texture(path.parent_path(), texture_name(line));
            }
        }
        return true;
    }

    /// Null for a material that no face uses. A '#' may be part of its name, or begin a comment.
    Source::Look* define_look(std::string_view name) {
        auto used = looks_.find(name);
        if (used == looks_.end()) used = looks_.find(before_comment(name));
        if (used == looks_.end()) return nullptr;
        defined_.insert(used->first);
        return &source_.looks[used->second];
    }

    [[nodiscard]] Error fault(const std::string& what) const { return error_at(text_, whole_line_, what); }
    [[nodiscard]] Error fault(const std::string& what, const std::string& remedy) const {
        return error_at(text_, whole_line_, what, remedy);
    }

    std::string_view text_;
    std::string_view rest_;
    std::string_view whole_line_;
    std::string_view line_;  // what is left of it
    Path folder_;
    Source source_;

    Names names_;
    Index names_index_ = 0;  // `none` until a face has used them
    std::map<Names, Index> known_names_;
    Index look_ = 0;
    std::map<std::string_view, Index> looks_;
    std::set<std::string_view> defined_;  // those of them that a library has
    std::set<std::string_view> libraries_;
    std::size_t vertices_needed_ = 0;  // a face may name a vertex that comes later
    std::string_view neediest_;
    std::size_t unknown_count_ = 0;
    std::string_view first_unknown_;
};

}  // namespace

Result<Source> read_obj(std::string bytes, const Path& folder) {
    const std::string text = to_plain_text(std::move(bytes));
    return ObjReader(text, folder).read();
}

}  // namespace tetrachord::convert
