#include "formats/materials/materials.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

#include "formats/os/text.hpp"

namespace tetrachord {
namespace embedded {
std::string_view material_presets();
}

namespace {

constexpr std::uint64_t max_library_bytes = 4 << 20;

struct Property {
    std::string_view key;
    double lowest;
    double highest;
    std::string_view unit;
    void (*set)(Material&, double);
};

template <auto Field>
void assign(Material& material, double value) {
    material.*Field = value;
}

void state_restitution(Material& material, double value) {
    material.restitution = value;
    material.contact_loss.reset();
}

// The ranges reach well past aerogel and diamond; a value outside them is a slip, usually of the unit.
constexpr std::array properties{
    Property{"density", 0.1, 1e6, " kg/m^3", assign<&Material::density>},
    Property{"young", 100, 1e14, " Pa (200 GPa is 2e11)", assign<&Material::young>},
    Property{"poisson", -0.9, 0.499, "", assign<&Material::poisson>},
    Property{"cross_young_ratio", 0, 1, "", assign<&Material::cross_young_ratio>},
    Property{"shear_ratio", 0, 1, "", assign<&Material::shear_ratio>},
    Property{"loss", 0, 2, "", assign<&Material::loss>},
    Property{"alpha", 0, 1e5, " per second", assign<&Material::alpha>},
    Property{"beta", 0, 1, " s", assign<&Material::beta>},
    Property{"friction", 0, 10, "", assign<&Material::friction>},
    Property{"contact_loss", 0, 1, "", assign<&Material::contact_loss>},
    Property{"restitution", 0, 1, "", state_restitution},
    Property{"rolling_resistance", 0, 1, "", assign<&Material::rolling_resistance>},
    Property{"roughness", 0, 0.01, " m", assign<&Material::roughness>},
    Property{"roughness_slope", 1, 4, "", assign<&Material::roughness_slope>},
    Property{"shine", 0, 1, "", assign<&Material::shine>},
    Property{"metallic", 0, 1, "", assign<&Material::metallic>},
};

Status read_colour(const toml::node& node, Vec3& colour) {
    const toml::array* parts = node.as_array();
    for (int i = 0; i < 3; ++i) {
        const double part = parts != nullptr && parts->size() == 3 ? (*parts)[i].value_or(-1.0) : -1;
        if (!(part >= 0 && part <= 1)) {
            return Error::of("colour is not three numbers from 0 to 1",
                             "Write it as colour = [0.8, 0.5, 0.2]");
        }
        colour[i] = static_cast<float>(part);
    }
    return {};
}

Status read_property(std::string_view key, const toml::node& node, Material& material) {
    if (key == "base") return {};
    if (key == "colour" || key == "color") return read_colour(node, material.colour);
    return set_property(material, key, node.is_number() ? node.value_or(0.0) : std::nan(""));
}

std::string line_of(const std::string& file, const toml::source_region& region) {
    return fmt::format("{}:{}", file, region.begin.line);
}

Result<Material> read_material(std::string_view name, const toml::node& node, const MaterialLibrary& known,
                               const std::string& file) {
    const std::string place = line_of(file, node.source());
    const toml::table* table = node.as_table();
    if (table == nullptr) {
        return Error{place, fmt::format("'{}' is outside any material", name),
                     "Start each material with a line such as [oak]"};
    }
    Material material{.contact_loss = default_contact_loss};
    if (const toml::node* base = table->get("base")) {
        const Result<Material> found = known.find(base->value_or(std::string_view()));
        if (!found) return found.error().in(line_of(file, base->source()));
        material = *found;
    }
    material.name = name;
    for (const auto& [key, value] : *table) {
        const Status status = read_property(key.str(), value, material);
        if (!status) return status.error().in(line_of(file, value.source()));
    }
    // Beside a contact loss, a restitution is only for meeting a side that states one.
    if (const toml::node* loss = table->get("contact_loss")) material.contact_loss = loss->value_or(0.0);
    for (const char* key : {"density", "young", "poisson"}) {
        if (table->contains("base") || table->contains(key)) continue;
        return Error{place, fmt::format("material '{}' has no {}", name, key),
                     "Give density, young and poisson, or start from a preset with base = \"steel\""};
    }
    return material;
}

}  // namespace

MaterialLibrary::MaterialLibrary() {
    if (const Status status = add(std::string(embedded::material_presets()), "presets"); !status) {
        throw std::logic_error(status.error().message());
    }
}

Status MaterialLibrary::load(const Path& file) {
    Result<std::string> text = read_file(file, max_library_bytes);
    TETRACHORD_TRY(text);
    MaterialLibrary extended = *this;
    TETRACHORD_TRY(extended.add(*std::move(text), file.string()));
    *this = std::move(extended);
    return {};
}

Status MaterialLibrary::add(std::string text, const std::string& file) {
    toml::table document;
    try {
        document = toml::parse(to_plain_text(std::move(text)));
    } catch (const toml::parse_error& error) {
        return Error{
            line_of(file, error.source()), fmt::format("this is not valid TOML ({})", error.description()),
            "Save it as UTF-8, with straight quotes around words and a point in decimals: loss = 0.02"};
    }
    // A table is sorted by name, but a material may be based on one above it.
    std::vector<std::pair<std::string_view, const toml::node*>> entries;
    for (const auto& [name, node] : document) entries.emplace_back(name.str(), &node);
    std::ranges::stable_sort(entries, {},
                             [](const auto& entry) { return entry.second->source().begin.line; });

    for (const auto& [name, node] : entries) {
        const Result<Material> material = read_material(name, *node, *this, file);
        TETRACHORD_TRY(material);
        std::erase_if(materials_, [&](const Material& old) {
            return lower_case(old.name) == lower_case(material->name);
        });
        materials_.push_back(*material);
    }
    return {};
}

Result<Material> MaterialLibrary::find(std::string_view name) const {
    const std::string wanted = lower_case(name);
    for (const Material& material : materials_) {
        if (lower_case(material.name) == wanted) return material;
    }
    return Error::of(fmt::format("there is no material '{}'", name), suggest(name, names()));
}

std::vector<std::string> MaterialLibrary::names() const {
    std::vector<std::string> names(materials_.size());
    std::ranges::transform(materials_, names.begin(), &Material::name);
    return names;
}

Status set_property(Material& material, std::string_view key, double value) {
    const auto property = std::ranges::find(properties, key, &Property::key);
    if (property == properties.end()) {
        std::vector<std::string> keys{"base", "colour"};
        for (const Property& known : properties) keys.emplace_back(known.key);
        return Error::of(fmt::format("a material has no property '{}'", key), suggest(key, keys));
    }
    if (!(value >= property->lowest && value <= property->highest)) {
        return Error::of(std::isnan(value) ? fmt::format("{} is not a number", key)
                                           : fmt::format("{} cannot be {:g}", key, value),
                         fmt::format("Give a number from {:g} to {:g}{}", property->lowest, property->highest,
                                     property->unit));
    }
    property->set(material, value);
    return {};
}

Result<Material> MaterialOverrides::applied_to(Material material) const {
    if (young) TETRACHORD_TRY(set_property(material, "young", *young));
    if (poisson) TETRACHORD_TRY(set_property(material, "poisson", *poisson));
    if (density) TETRACHORD_TRY(set_property(material, "density", *density));
    if (loss) {
        TETRACHORD_TRY(set_property(material, "loss", *loss));
        material.alpha = material.beta = 0;
    }
    return material;
}

}  // namespace tetrachord
