#include "tools/tetconvert/part_map.hpp"

#include <fmt/core.h>

namespace tetrachord::convert {
namespace {

/// For each entry of the source's names, the choice that has it, or one past the last. The pattern with the
/// most plain letters wins, so that "*" and "handle" may be given in either order.
Result<std::vector<std::size_t>> choices_by_name(const Source& source, std::span<const PartChoice> choices) {
    const auto letters = [](const PartChoice& choice) {
        return std::ranges::count_if(choice.pattern,
                                     [](char letter) { return letter != '*' && letter != '?'; });
    };
    std::vector<std::size_t> chosen(source.names.size(), choices.size());
    for (std::size_t i = 0; i < choices.size(); ++i) {
        bool found = false;
        for (std::size_t entry = 0; entry < chosen.size(); ++entry) {
            if (!source.names[entry].matches(choices[i].pattern)) continue;
            found = true;
            if (chosen[entry] == choices.size() || letters(choices[i]) >= letters(choices[chosen[entry]]))
                chosen[entry] = i;
        }
        if (found) continue;
        return Error::of(
            fmt::format("it has no object, group, node or material named '{}'", choices[i].pattern),
            "See its names with --list");
    }
    return chosen;
}

}  // namespace

Result<PartMap> PartMap::of(const Source& source, const Soup& soup, double metres, const Options& options) {
    PartMap map;
    if (options.parts.empty()) return map;
    const Result<std::vector<std::size_t>> chosen = choices_by_name(source, options.parts);
    TETRACHORD_TRY(chosen);
    std::vector<std::vector<Triangle>> triangles(options.parts.size() + 1);
    for (std::size_t face = 0; face < soup.faces.size(); ++face)
        triangles[(*chosen)[source.faces[face].names]].push_back(soup.faces[face].corners);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        Soup own{keep_used(soup.points, triangles[i])};
        own.faces = to_faces(triangles[i]);
        RepairLog unread;
        Result<Repaired> repaired = repair(std::move(own), metres, options, unread);
        if (!repaired || repaired->shells.mesh.triangles.empty()) continue;
        const PartChoice choice =
            i < options.parts.size() ? options.parts[i] : PartChoice{"", options.material};
        map.zones_.push_back({{choice.pattern, choice.material}, Region(std::move(repaired->shells))});
    }
    std::ranges::stable_sort(map.zones_, std::greater<>(),
                             [](const Zone& zone) { return zone.part.material.young; });
    return map;
}

Index PartMap::zone_at(const DVec3& point) const {
    for (Index zone = 0; zone < zones_.size(); ++zone) {
        if (zones_[zone].region.contains(point)) return zone;
    }
    Index nearest = 0;
    double least = std::numeric_limits<double>::infinity();
    for (Index zone = 0; zone < zones_.size(); ++zone) {
        const double gap = zones_[zone].region.tree().nearest(point, least).distance;
        if (gap < least) std::tie(nearest, least) = std::pair(zone, gap);
    }
    return nearest;
}

PartAt PartMap::finder() const {
    if (zones_.size() < 2) return {};
    return [this](const DVec3& point) { return zone_at(point) + 1; };
}

Parts PartMap::divide(const TetMesh& solid) const {
    Parts parts;
    if (zones_.empty()) return parts;
    std::vector<Index> zones;
    std::vector<double> volumes(zones_.size());
    for (const Tet& tet : solid.tets)
        volumes[zones.emplace_back(zone_at(centroid(solid.corners(tet))))] +=
            signed_volume(solid.corners(tet));
    std::vector<Parts::Number> numbers;
    for (std::size_t zone = 0; zone < zones_.size(); ++zone) {
        numbers.push_back(static_cast<Parts::Number>(parts.list.size()));
        if (volumes[zone] > 0) parts.list.emplace_back(zones_[zone].part).volume = volumes[zone];
    }
    for (const Index zone : zones) parts.of_tets.push_back(numbers[zone]);
    return parts;
}

void PartMap::report(const Parts& divided, RepairLog& log) const {
    for (const Zone& zone : zones_) {
        if (zone.part.name.empty() ||
            std::ranges::count(divided.list, zone.part.name, &Parts::Part::name) != 0)
            continue;
        log.warnings.push_back(fmt::format(
            "The part '{}' has no volume of its own: it is only paint, or lies within a stiffer part.",
            zone.part.name));
    }
}

}  // namespace tetrachord::convert
