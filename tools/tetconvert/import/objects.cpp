#include "tools/tetconvert/import/objects.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "formats/os/text.hpp"

namespace tetrachord::convert {
namespace {

using Fate = Object::Fate;

constexpr std::size_t longest_name_read = 256;

/// Its nodes' names, innermost first, and then its groups', without the ".001" that Blender gives a copy.
std::vector<std::string> plain_names(const Names& names) {
    static const std::regex copy(R"(\.\d{3}$)");
    std::vector<std::string> all(names.nodes.rbegin(), names.nodes.rend());
    all.insert(all.end(), names.groups.begin(), names.groups.end());
    for (std::string& name : all) name = std::regex_replace(name.substr(0, longest_name_read), copy, "");
    return all;
}

/// What a convention has added to a name.
struct Mark {
    std::string stem;  // the rest of the name, in lower case
    int level = 0;     // the pattern's first group, if it has one
};

std::optional<Mark> find_mark(const std::vector<std::string>& names, const std::regex& pattern) {
    for (const std::string& name : names) {
        std::smatch found;
        if (!std::regex_search(name, found, pattern)) continue;
        return Mark{lower_case(found.prefix().str() + found.suffix().str()),
                    found.size() > 1 ? std::stoi(found[1]) : 0};
    }
    return std::nullopt;
}

/// Whether two boxes share over half of the box around both, as two models of one thing do.
bool coincide(const DAabb& a, const DAabb& b) {
    if (a.empty() || b.empty()) return false;
    const DVec3 both = max(a.upper, b.upper) - min(a.lower, b.lower);
    const double margin =
        0.1 * std::max({both.x, both.y, both.z});  // so that a plate's thickness counts for little
    const DVec3 shares = max(min(a.upper, b.upper) - max(a.lower, b.lower) + margin, 0.0) / (both + margin);
    return shares.x * shares.y * shares.z > 0.5;
}

/// The objects that others may stand in for.
struct Originals {
    std::set<std::string> names;
    DAabb box;

    void add(const Object& object, const std::vector<std::string>& own) {
        for (const std::string& name : own) {
            if (!name.empty()) names.insert(lower_case(name));
        }
        box.include(object.box);
    }
    [[nodiscard]] bool doubled_by(const Object& object, const Mark& mark) const {
        return names.contains(mark.stem) || coincide(box, object.box);
    }
};

struct Candidate {
    Object* object;
    std::vector<std::string> names;
};

void find_proxies(std::span<const Candidate> candidates) {
    // Unreal's prefixes and Godot's suffixes for what is never drawn.
    static const std::regex hidden(
        "^(?:UCX|UBX|USP|UCP|MCDCX)_|[-_$](?:colonly|convcolonly|occonly|navmesh|noimp)$", std::regex::icase);
    // Godot draws a "-col" as well, and others name proxies so by habit. It is one only if it doubles
    // something.
    static const std::regex likely(
        R"((?:^|[-_$. ])(?:col|convcol|collision|collider)(?:[-_. ]?\d+)?$|^(?:col|collision|collider)[-_. ])",
        std::regex::icase);
    Originals drawn;
    bool any_shown = false;
    for (const auto& [object, names] : candidates) {
        if (find_mark(names, hidden)) continue;
        any_shown = true;
        if (!find_mark(names, likely)) drawn.add(*object, names);
    }
    for (const auto& [object, names] : candidates) {
        const std::optional<Mark> mark = find_mark(names, likely);
        if (find_mark(names, hidden) ? any_shown : mark && drawn.doubled_by(*object, *mark))
            object->fate = Fate::collision_proxy;
    }
}

void find_lower_details(std::span<const Candidate> candidates) {
    static const std::regex level(R"((?:(?:^|[-_. ])[Ll]od|[-_. ]?LOD)[-_ ]?(\d{1,2})(?!\d))");
    std::map<int, std::vector<std::pair<const Candidate*, Mark>>> by_level;
    for (const Candidate& each : candidates) {
        const Mark mark = find_mark(each.names, level).value_or(Mark{.stem = "/"});
        if (each.object->fate == Fate::cooked) by_level[mark.level].emplace_back(&each, mark);
    }
    Originals finer;
    for (const auto& [number, members] : by_level) {
        for (const auto& [each, mark] : members) {
            if (finer.doubled_by(*each->object, mark)) each->object->fate = Fate::lower_detail;
        }
        for (const auto& [each, mark] : members) {
            if (each->object->fate == Fate::cooked) finer.add(*each->object, each->names);
            finer.names.insert(mark.stem);
        }
    }
}

}  // namespace

std::vector<Object> list_objects(const Source& source, std::span<const std::string> select,
                                 std::span<const std::string> skip) {
    std::vector<Object> objects(source.names.size());
    for (std::size_t i = 0; i < source.faces.size(); ++i) {
        Object& object = objects[source.faces[i].names];
        object.names = source.faces[i].names;
        ++object.triangles;
        for (std::size_t corner = 3 * i; corner < 3 * i + 3; ++corner)
            object.box.add(source.positions[source.corners[corner].position]);
    }
    std::erase_if(objects, [](const Object& object) { return object.triangles == 0; });
    std::vector<Candidate> candidates;
    for (Object& object : objects) {
        const Names& names = source.names[object.names];
        const auto matches = [&](const std::string& glob) { return names.matches(glob); };
        if (!select.empty() && std::ranges::none_of(select, matches)) object.fate = Fate::unselected;
        if (std::ranges::any_of(skip, matches)) object.fate = Fate::skipped;
        if (object.fate == Fate::cooked) candidates.push_back({&object, plain_names(names)});
    }
    find_proxies(candidates);
    find_lower_details(candidates);
    return objects;
}

std::string object_title(const Names& names) {
    std::string title;
    for (const std::string& node : names.nodes) title += (title.empty() || node.empty() ? "" : "/") + node;
    const std::string group = names.groups.empty() ? "" : names.groups.front();
    if (!group.empty() && std::ranges::count(names.nodes, group) == 0)
        title += (title.empty() ? "" : "/") + group;
    return title.empty() ? "(unnamed)" : title;
}

std::pair<std::string, Index> top_level_object(const Names& names) {
    static const std::regex wrapper(
        R"(root|RootNode|Scene|Sketchfab_\w+|GLTF_SceneRootNode|.*\.(fbx|obj|gltf|dae|gles))",
        std::regex::icase);
    std::size_t top = 0;
    while (top + 1 < names.nodes.size() &&
           std::regex_match(names.nodes[top].substr(0, longest_name_read), wrapper))
        ++top;
    if (names.nodes.empty()) return {names.groups.empty() ? "" : names.groups.front(), 0};
    const bool own = top + 1 == names.nodes.size() && names.nodes[top].empty() && !names.groups.empty();
    return {own ? names.groups.front() : names.nodes[top],
            top < names.node_ids.size() ? names.node_ids[top] : 0};
}

}  // namespace tetrachord::convert
