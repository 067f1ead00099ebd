// What the user has changed, in the words of a cook's settings.
#pragma once

#include <map>
#include <optional>
#include <variant>

#include "formats/match.hpp"
#include "formats/os/files.hpp"

namespace tetrachord::view {

/// Settings that have one number or text each. Files are named by their full paths.
class Keys {
public:
    /// The monostate takes a key away.
    using Value = std::variant<std::monostate, double, std::string>;

    /// Takes away those that it replaces, as a stronger settings file does: a size the units, a wall the
    /// mass, and a material the changes to the last one.
    void set(const std::string& key, Value value);

    [[nodiscard]] std::optional<double> number(const std::string& key) const;
    [[nodiscard]] std::optional<std::string> text(const std::string& key) const;
    [[nodiscard]] const std::map<std::string, Value>& all() const { return values_; }

    bool operator==(const Keys&) const = default;

private:
    std::map<std::string, Value> values_;
};

/// Whatever it leaves out stays as the mesh's settings, or the asset, have it.
struct Design {
    Keys keys;
    std::map<std::string, std::string> parts;  // each name's material
    std::optional<std::vector<Match::Edit>> edits;
    std::vector<Path> material_files;  // that the settings do not yet name

    bool operator==(const Design&) const = default;
};

/// To four figures, so that it reads well in a file.
[[nodiscard]] double rounded(double value);

/// A mesh's own settings file with the design written into it.
Result<std::string> settings_with(const Design& design, const std::string& bytes, const Path& file);

/// The same for springgen, which takes no wall and no parts.
[[nodiscard]] std::vector<std::string> springgen_flags(const Design& design);

/// What a mesh's settings files say between them.
struct MeshSettings {
    Keys keys;
    std::vector<Path> material_files;

    /// `own` stands for the bytes of the mesh's own file.
    static Result<MeshSettings> read(const Path& mesh, const std::string& own);
};

}  // namespace tetrachord::view
