// 3MF: the core format with its production and materials extensions, and what PrusaSlicer and Bambu Studio
// keep beside it about which volumes are the model. It is a zip archive of XML parts.
#include <fmt/core.h>
#include <minizip/unzip.h>

#include <charconv>
#include <map>
#include <memory>
#include <pugixml.hpp>

#include "formats/os/text.hpp"
#include "tools/tetconvert/import/readers.hpp"
#include "tools/tetconvert/import/tokens.hpp"

namespace tetrachord::convert {
namespace {

using Xml = pugi::xml_node;

constexpr std::size_t max_component_depth = 64;
constexpr std::size_t max_flat_colours = 64;  // a larger group is a scan's, and colours the vertices
constexpr std::array<std::pair<std::string_view, double>, 6> model_units{{{"micron", 1e-6},
                                                                          {"millimeter", 1e-3},
                                                                          {"centimeter", 0.01},
                                                                          {"inch", 0.0254},
                                                                          {"foot", 0.3048},
                                                                          {"meter", 1}}};

/// Without the prefix of its namespace.
std::string_view local_name(std::string_view name) {
    return name.substr(name.find(':') + 1);
}

std::vector<Xml> elements(const Xml& parent, std::string_view name) {
    std::vector<Xml> found;
    for (const Xml& child : parent) {
        if (local_name(child.name()) == name) found.push_back(child);
    }
    return found;
}

Xml element(const Xml& parent, std::string_view name) {
    return parent.find_child([&](const Xml& child) { return local_name(child.name()) == name; });
}

double number_in(std::string_view text) {
    const std::optional<double> number = to_number(trimmed(text));
    if (!number) throw std::runtime_error(in_quotes(text) + " is not a number");
    return *number;
}

glm::dmat4 placement_of(const Xml& reference) {
    glm::dmat4 transform(1);
    std::string_view text = trimmed(reference.attribute("transform").value());
    for (int i = 0, count = text.empty() ? 0 : 12; i < count; ++i)
        transform[i / 3][i % 3] = number_in(take_word(text));
    return transform;
}

/// "#RRGGBB", with or without an alpha.
Vec4 hex_colour(std::string_view text) {
    unsigned rgb = 0;
    if (text.size() < 7 || std::from_chars(&text[1], &text[1] + 6, rgb, 16).ec != std::errc()) return Vec4(0);
    return Vec4(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255) / 255.0F;
}

/// A slicer's <metadata key="..." value="..."/>.
std::string slicer_value(const Xml& owner, const char* key) {
    return owner.find_child_by_attribute("metadata", "key", key).attribute("value").value();
}

class Package {
public:
    explicit Package(const Path& file) : zip_(unzOpen64(file.string().c_str()), unzClose) {
        if (!zip_) throw std::runtime_error("it is not a whole zip archive, as 3MF is");
    }

    /// Empty if there is no such part.
    std::string bytes(std::string name) {
        constexpr int any_case = 2;
        if (name.starts_with('/')) name.erase(0, 1);
        if (unzLocateFile(zip_.get(), name.c_str(), any_case) != UNZ_OK) return {};
        std::string all;
        std::array<char, 1 << 16> block{};
        int count = unzOpenCurrentFile(zip_.get());
        while (count >= 0 && (count = unzReadCurrentFile(zip_.get(), block.data(), block.size())) > 0)
            all.append(block.data(), count);
        if (unzCloseCurrentFile(zip_.get()) != UNZ_OK || count < 0)
            throw std::runtime_error("its part " + name + " is damaged");
        return all;
    }

    /// The top element of a part, which lasts as long as the package; null if there is no such part.
    Xml xml(const std::string& name) {
        const auto [entry, fresh] = documents_.try_emplace(name);
        const std::string text = fresh ? bytes(name) : "";
        if (!text.empty() && !entry->second.load_buffer(text.data(), text.size()))
            throw std::runtime_error("its part " + name + " is not valid XML");
        return entry->second.document_element();
    }

private:
    std::unique_ptr<void, decltype(&unzClose)> zip_;
    std::map<std::string, pugi::xml_document> documents_;
};

class ModelReader {
public:
    explicit ModelReader(const Path& file) : package_(file) {}

    Result<Source> read() {
        std::string root;
        for (const Xml& link : elements(package_.xml("_rels/.rels"), "Relationship")) {
            if (std::string_view(link.attribute("Type").value()).ends_with("/3dmodel"))
                root = link.attribute("Target").value();
        }
        if (root.empty()) root = "/3D/3dmodel.model";
        source_.unit = model(root).unit;
        source_.up = 2;
        for (const Xml& item : elements(element(package_.xml(root), "build"), "item"))
            TETRACHORD_TRY(add_reference(item, root, glm::dmat4(1), {}, {}));
        if (helpers_ > 0)
            source_.notes.push_back(
                fmt::format("Left out {} support or modifier volume(s) of the slicer's.", helpers_));
        return std::move(source_);
    }

private:
    /// One entry of a group of materials, colours or texture coordinates.
    struct Property {
        Index look = 0;
        std::string material;
        Vec4 colour{0};  // for vertices
        std::optional<Vec2> uv;
    };
    struct Model {
        double unit = 0;
        std::map<unsigned, Xml> objects;
        std::map<unsigned, std::vector<Property>> properties;
    };

    const Model& model(const std::string& path) {
        const auto [entry, fresh] = models_.try_emplace(path);
        Model& made = entry->second;
        if (!fresh) return made;
        const Xml top = package_.xml(path);
        if (!top) throw std::runtime_error("it lacks the part " + path);
        for (std::string_view rest = top.attribute("requiredextensions").value(), prefix;
             !(prefix = take_word(rest)).empty();) {
            const std::string name = top.attribute(("xmlns:" + std::string(prefix)).c_str()).value();
            if (name.find("/production/") == std::string::npos &&
                name.find("/material/") == std::string::npos)
                throw std::runtime_error(fmt::format("it needs the 3MF extension {} ({})", prefix, name));
        }
        const std::string_view unit = top.attribute("unit").as_string("millimeter");
        for (const auto& [name, metres] : model_units) made.unit = name == unit ? metres : made.unit;
        if (made.unit == 0) throw std::runtime_error(in_quotes(unit) + " is not a unit of 3MF");
        for (const Xml& resource : element(top, "resources")) {
            const unsigned id = resource.attribute("id").as_uint();
            if (local_name(resource.name()) == "object") {
                made.objects[id] = resource;
            } else {
                made.properties[id] = read_properties(resource);
            }
        }
        return made;
    }

    Index add_look(const Source::Look& look) {
        source_.looks.push_back(look);
        return static_cast<Index>(source_.looks.size() - 1);
    }

    std::vector<Property> read_properties(const Xml& group) {
        std::vector<Property> all;
        for (const Xml& base : elements(group, "base"))
            all.push_back({add_look({hex_colour(base.attribute("displaycolor").value())}),
                           base.attribute("name").value()});
        const std::vector<Xml> colours = elements(group, "color");
        for (const Xml& entry : colours) {
            const Vec4 colour = hex_colour(entry.attribute("color").value());
            all.push_back(
                {.look = colours.size() <= max_flat_colours ? add_look({colour}) : 0, .colour = colour});
        }
        if (local_name(group.name()) != "texture2dgroup") return all;
        const std::string image = group.parent()
                                      .find_child_by_attribute("id", group.attribute("texid").value())
                                      .attribute("path")
                                      .value();
        const Index look = add_look({.texture = source_.add_texture(package_.bytes(image), image)});
        for (const Xml& entry : elements(group, "tex2coord"))
            all.push_back({.look = look,
                           .uv = Vec2(number_in(entry.attribute("u").value()),
                                      number_in(entry.attribute("v").value()))});
        return all;
    }

    /// A build item or a component. `settings` are Bambu Studio's for the object that holds it.
    Status add_reference(const Xml& reference, std::string path, glm::dmat4 transform, Names names,
                         Xml settings) {
        if (names.nodes.size() == max_component_depth) return Error::of("its components form a loop");
        const double outer_unit = model(path).unit;
        const auto elsewhere =
            reference.find_attribute([](const auto& each) { return local_name(each.name()) == "path"; });
        if (elsewhere) path = elsewhere.value();
        const Model& owner = model(path);
        const pugi::xml_attribute id = reference.attribute("objectid");
        const auto found = owner.objects.find(id.as_uint());
        if (found == owner.objects.end())
            return Error::of("it places an object that it lacks, " + in_quotes(id.value()));
        const Xml object = found->second;
        settings = names.nodes.empty() ? package_.xml("Metadata/model_settings.config")
                                             .find_child_by_attribute("object", "id", id.value())
                                       : settings.find_child_by_attribute("part", "id", id.value());
        const std::string_view type = object.attribute("type").value();
        if (type.ends_with("support") || type == "other" ||
            std::string_view(settings.attribute("subtype").as_string("normal_part")) != "normal_part") {
            ++helpers_;
            return {};
        }
        const Xml prusa = package_.xml("Metadata/Slic3r_PE_model.config")
                              .find_child_by_attribute("object", "id", id.value());
        names.nodes.emplace_back(
            object.attribute("name").as_string(slicer_value(settings ? settings : prusa, "name").c_str()));
        names.node_ids.push_back(references_met_++);
        transform *= placement_of(reference) * glm::dmat4(DMat3(owner.unit / outer_unit));
        TETRACHORD_TRY(add_mesh(object, owner, transform, names, prusa));
        for (const Xml& component : elements(element(object, "components"), "component"))
            TETRACHORD_TRY(add_reference(component, path, transform, names, settings));
        return {};
    }

    /// Paints the mesh's last face, and returns its material's name.
    static std::string paint(Source& mesh, const Xml& triangle, const Xml& object, const Model& owner) {
        const pugi::xml_attribute first = triangle.attribute("p1");
        const auto group =
            owner.properties.find(triangle.attribute("pid").as_uint(object.attribute("pid").as_uint()));
        if (group == owner.properties.end() || group->second.empty()) return "";
        std::array<const Property*, 3> at{};
        for (std::size_t i = 0; i < 3; ++i) {
            const unsigned index = triangle.attribute(std::array{"p1", "p2", "p3"}[i])
                                       .as_uint(first.as_uint(object.attribute("pindex").as_uint()));
            at[i] = &group->second[std::min<std::size_t>(index, group->second.size() - 1)];
        }
        const bool blended = at[0]->colour.a > 0 && (at[0]->look == 0 || at[0] != at[1] || at[0] != at[2]);
        if (blended) mesh.colours.resize(mesh.positions.size(), Vec4(1));
        mesh.faces.back().look = blended ? 0 : at[0]->look;
        for (std::size_t i = 0; i < 3; ++i) {
            Source::Corner& corner = mesh.corners[mesh.corners.size() - 3 + i];
            if (blended && corner.position < mesh.colours.size())
                mesh.colours[corner.position] = at[i]->colour;
            if (!at[i]->uv) continue;
            corner.uv = static_cast<Index>(mesh.uvs.size());
            mesh.uvs.push_back(*at[i]->uv);
        }
        return at[0]->material;
    }

    /// PrusaSlicer keeps an object's volumes in one mesh, and their ranges of triangles in its settings.
    Status add_mesh(const Xml& object, const Model& owner, const glm::dmat4& transform, const Names& names,
                    const Xml& prusa) {
        Source mesh;
        for (const Xml& vertex : element(element(object, "mesh"), "vertices")) {
            mesh.positions.emplace_back(number_in(vertex.attribute("x").value()),
                                        number_in(vertex.attribute("y").value()),
                                        number_in(vertex.attribute("z").value()));
        }
        std::vector<Xml> triangles = elements(element(element(object, "mesh"), "triangles"), "triangle");
        std::vector<Xml> volumes(triangles.size());
        for (const Xml& volume : prusa.children("volume")) {
            const std::string type = slicer_value(volume, "volume_type");
            const bool helper =
                (!type.empty() && type != "ModelPart") || slicer_value(volume, "modifier") == "1";
            helpers_ += helper ? 1 : 0;
            const std::size_t end =
                std::min<std::size_t>(volume.attribute("lastid").as_uint() + 1, triangles.size());
            for (std::size_t i = volume.attribute("firstid").as_uint(); i < end; ++i) {
                volumes[i] = volume;
                if (helper) triangles[i] = Xml();
            }
        }
        std::map<std::pair<Xml, std::string>, Index> known;
        std::vector<Index> face_names;
        for (std::size_t i = 0; i < triangles.size(); ++i) {
            if (!triangles[i]) continue;
            for (const char* corner : {"v1", "v2", "v3"}) {
                const std::int64_t vertex =
                    to_integer(trimmed(triangles[i].attribute(corner).value())).value_or(-1);
                mesh.corners.push_back({vertex >= 0 && vertex < none ? static_cast<Index>(vertex) : none});
            }
            mesh.faces.push_back({3});
            const std::string material = paint(mesh, triangles[i], object, owner);
            const auto [entry, fresh] = known.try_emplace({volumes[i], material}, source_.names.size());
            if (fresh)
                source_.names.push_back(
                    {names.nodes, {slicer_value(volumes[i], "name")}, material, names.node_ids});
            face_names.push_back(entry->second);
        }
        TETRACHORD_TRY(source_.add_instance(mesh, transform, names));
        for (std::size_t i = 0; i < face_names.size(); ++i)
            source_.faces[source_.faces.size() - face_names.size() + i].names = face_names[i];
        return {};
    }

    Package package_;
    std::map<std::string, Model> models_;
    Index references_met_ = 0;
    std::size_t helpers_ = 0;
    Source source_;
};

}  // namespace

Result<Source> read_3mf(const Path& file) {
    return ModelReader(file).read();
}

}  // namespace tetrachord::convert
