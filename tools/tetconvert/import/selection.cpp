#include "tools/tetconvert/import/selection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "formats/os/text.hpp"
#include "tools/geometry/triangle_tree.hpp"
#include "tools/tetconvert/import/objects.hpp"

namespace tetrachord::convert {
namespace {

constexpr std::size_t titles_quoted = 6;
constexpr std::array<std::string_view, 5> fate_names{"", "not selected", "skipped", "collision proxy",
                                                     "lower level of detail"};

using TopLevel = std::pair<std::string, Index>;

std::vector<TopLevel> top_levels(const Source& source, std::span<const Object> objects) {
    std::vector<TopLevel> tops;
    for (const Object& object : objects) {
        const TopLevel top = top_level_object(source.names[object.names]);
        if (object.fate == Object::Fate::cooked && std::find(tops.rbegin(), tops.rend(), top) == tops.rend())
            tops.push_back(top);
    }
    return tops;
}

/// "a, b, c and others"
std::string some_titles(const Source& source, std::span<const Object> objects,
                        std::optional<Object::Fate> fate = {}) {
    std::vector<std::string> titles;
    for (const Object& object : objects) {
        const std::string title = object_title(source.names[object.names]);
        if (object.fate != fate.value_or(object.fate) || std::ranges::count(titles, title) != 0) continue;
        if (titles.size() == titles_quoted) return fmt::format("{} and others", fmt::join(titles, ", "));
        titles.push_back(title);
    }
    return fmt::format("{}", fmt::join(titles, ", "));
}

/// Keeps the items that the owners use, in order, and renumbers them. Returns the old number of each.
template <class Item, class Owner, class Number>
std::vector<Index> drop_unused(std::vector<Item>& items, std::vector<Owner>& owners, Number Owner::*index) {
    std::vector<Index> numbers(items.size(), none);
    for (const Owner& owner : owners) {
        if (static_cast<Index>(owner.*index) != none) numbers[owner.*index] = 0;
    }
    std::vector<Index> old;
    std::vector<Item> kept;
    for (Index i = 0; i < items.size(); ++i) {
        if (numbers[i] == none) continue;
        numbers[i] = static_cast<Index>(kept.size());
        kept.push_back(std::move(items[i]));
        old.push_back(i);
    }
    for (Owner& owner : owners) {
        if (static_cast<Index>(owner.*index) != none)
            owner.*index = static_cast<Number>(numbers[owner.*index]);
    }
    items = std::move(kept);
    return old;
}

void keep_faces(Source& source, const std::vector<bool>& by_names) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < source.faces.size(); ++i) {
        if (!by_names[source.faces[i].names]) continue;
        for (std::size_t k = 0; k < 3; ++k) source.corners[3 * kept + k] = source.corners[3 * i + k];
        source.faces[kept++] = source.faces[i];
    }
    if (kept == source.faces.size()) return;
    source.faces.resize(kept);
    source.corners.resize(3 * kept);
    const std::vector<Index> old = drop_unused(source.positions, source.corners, &Source::Corner::position);
    if (!source.colours.empty()) {
        for (std::size_t i = 0; i < old.size(); ++i) source.colours[i] = source.colours[old[i]];
        source.colours.resize(old.size());
        // White stands for no colour, which is all that the objects that are left may have.
        if (std::ranges::count(source.colours, Vec4(1)) == std::ssize(old)) source.colours.clear();
    }
    // The names all stay, so that a --part may name what is not in this asset.
    drop_unused(source.looks, source.faces, &Source::Face::look);
    drop_unused(source.textures, source.looks, &Source::Look::texture);
}

/// A quarter turn that takes the axis to Y.
void stand_on(Source& source, Index axis) {
    const auto turn = [axis]<class V>(V& v) { v = axis == 0 ? V(-v.y, v.x, v.z) : V(v.x, v.z, -v.y); };
    if (axis == 1) return;
    std::ranges::for_each(source.positions, turn);
    std::ranges::for_each(source.normals, turn);
}

std::string unit_name(double metres) {
    for (const auto& [name, length] : unit_lengths) {
        if (std::abs(metres / length - 1) < 1e-6) return std::string(name);
    }
    return fmt::format("{:g} m", metres);
}

void apply_declarations(Source& source, const Options& options) {
    if (options.unit && source.unit > 0 && std::abs(*options.unit / source.unit - 1) > 1e-6) {
        source.warnings.push_back(
            fmt::format("The file declares its unit to be {}, but {} was given and is used.",
                        unit_name(source.unit), unit_name(*options.unit)));
    }
    const Index axis = options.up.value_or(source.stood_on);
    stand_on(source, axis);
    if (options.up || axis == source.up) source.up = 1;
    if (source.up == 1) return;
    source.notes.push_back(fmt::format(
        "The file declares {} to be up, and its axes are kept. --up {} stands it upright in a scene.",
        "XYZ"[source.up], "xyz"[source.up]));
}

}  // namespace

std::vector<std::string> top_level_names(const Source& source, const Options& options) {
    std::vector<std::string> names;
    for (const TopLevel& top : top_levels(source, list_objects(source, options.select, options.skip)))
        names.push_back(top.first);
    return names;
}

Status apply_selection(Source& source, const Options& options, std::optional<std::size_t> top_level) {
    const std::vector<Object> objects = list_objects(source, options.select, options.skip);
    const std::vector<TopLevel> tops = top_level ? top_levels(source, objects) : std::vector<TopLevel>();
    std::vector<bool> kept(source.names.size());
    for (const Object& object : objects) {
        kept[object.names] =
            object.fate == Object::Fate::cooked &&
            (!top_level ||
             (*top_level < tops.size() && top_level_object(source.names[object.names]) == tops[*top_level]));
    }
    if (std::ranges::count(kept, true) == 0) {
        return Error::of(
            "select and skip leave nothing to cook, as the file holds " + some_titles(source, objects),
            "Check the names, and their case, with --list");
    }
    const auto unmatched = [&](const std::string& glob) {
        return std::ranges::none_of(
            objects, [&](const Object& each) { return source.names[each.names].matches(glob); });
    };
    for (const std::string& glob : options.select) {
        if (unmatched(glob))
            source.warnings.push_back(
                fmt::format("Nothing is selected by '{}'; --list prints the names.", glob));
    }
    for (const std::string& glob : options.skip) {
        if (unmatched(glob)) source.notes.push_back(fmt::format("Nothing is skipped by '{}'.", glob));
    }
    for (const Object::Fate fate : {Object::Fate::collision_proxy, Object::Fate::lower_detail}) {
        if (const std::string titles = some_titles(source, objects, fate);
            !titles.empty() && top_level.value_or(0) == 0)
            source.notes.push_back(
                fmt::format("Left out as a {}: {}.", fate_names[static_cast<int>(fate)], titles));
    }
    keep_faces(source, kept);
    apply_declarations(source, options);
    return {};
}

Result<std::string> part_name_at(const Source& source, const DVec3& point) {
    TriangleMesh mesh{source.positions};
    std::vector<std::size_t> uses(source.names.size());
    for (std::size_t face = 0; face < source.faces.size(); ++face) {
        const Source::Corner* corners = &source.corners[3 * face];
        mesh.triangles.push_back({corners[0].position, corners[1].position, corners[2].position});
        ++uses[source.faces[face].names];
    }
    const auto faces_named = [&](const std::string& name) {
        std::size_t faces = 0;
        for (std::size_t i = 0; i < uses.size(); ++i)
            faces += name.empty() || source.names[i].matches(name) ? uses[i] : 0;
        return faces;
    };
    const Names& names =
        source.names[source.faces[geometry::TriangleTree(mesh).nearest(point).triangle].names];
    // A material may be mere paint, so it serves only where no object or group will.
    std::vector<std::string> objects(names.nodes.rbegin(), names.nodes.rend());
    objects.insert(objects.end(), names.groups.begin(), names.groups.end());
    objects.emplace_back();
    for (const std::string& name : {std::ranges::min(objects, {}, faces_named), names.material}) {
        if (faces_named(name) < source.faces.size()) return name;
    }
    return Error::of("no object, group or material sets that place apart from the rest",
                     "Name the part in the modelling program");
}

std::string object_table(const Source& source, const Options& options) {
    const std::vector<Object> objects = list_objects(source, options.select, options.skip);
    DAabb cooked;
    for (const Object& object : objects) {
        if (object.fate == Object::Fate::cooked) cooked.include(object.box);
    }
    const double longest = std::max({cooked.size().x, cooked.size().y, cooked.size().z});
    const double scale =
        options.size && longest > 0 ? *options.size / longest : options.unit.value_or(source.unit_or_metre());
    std::string table =
        fmt::format("{}, {} up\n", source.unit > 0 ? "in " + unit_name(source.unit) : "no unit declared",
                    "XYZ"[source.up]);
    for (const Object& object : objects) {
        const Names& names = source.names[object.names];
        const DVec3 size = scale * object.box.size();
        table += printable(fmt::format("  {:<28} {:>8} triangles  {:.3g} x {:.3g} x {:.3g} m{}{}{}{}",
                                       object_title(names), object.triangles, size.x, size.y, size.z,
                                       names.material.empty() ? "" : "  material ", names.material,
                                       object.fate == Object::Fate::cooked ? "" : "  left out: ",
                                       fate_names[static_cast<int>(object.fate)])) +
                 '\n';
    }
    return table;
}

}  // namespace tetrachord::convert
