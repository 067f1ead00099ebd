// Named materials: the presets that are built in, and the user's own from TOML.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/material.hpp"
#include "formats/os/files.hpp"

namespace tetrachord {

inline constexpr std::string_view default_material = "steel";

/// Of a material that has no base, and gives neither this nor a restitution.
inline constexpr double default_contact_loss = 0.3;

class MaterialLibrary {
public:
    /// Starts with the presets of assets/source/materials.toml.
    MaterialLibrary();

    /// Adds each table of a TOML file as a material, replacing any of the same name.
    Status load(const Path& file);

    Result<Material> find(std::string_view name) const;
    [[nodiscard]] std::vector<std::string> names() const;

private:
    Status add(std::string text, const std::string& file);

    std::vector<Material> materials_;
};

/// Sets a numeric property by its name in TOML, refusing an unknown name or an impossible value.
Status set_property(Material& material, std::string_view key, double value);

/// Changes to a named material, as the flags and scenes give them.
struct MaterialOverrides {
    std::optional<double> young;
    std::optional<double> poisson;
    std::optional<double> density;
    std::optional<double> loss;  // replaces all of the material's damping

    Result<Material> applied_to(Material material) const;
};

}  // namespace tetrachord
