// Which material lies at each point of the solid, by the names that the source gives its triangles.
#pragma once

#include "formats/makeup.hpp"
#include "tools/tetconvert/import/source.hpp"
#include "tools/tetconvert/mesh/interfaces.hpp"
#include "tools/tetconvert/repair/repair.hpp"

namespace tetrachord::convert {

/// Each part's triangles are repaired by themselves, and it has what they enclose. Where parts overlap, the
/// stiffest has the place, as a tang has within its grip. What none encloses goes to the nearest.
class PartMap {
public:
    /// The soup has a face for each of the source's. With no parts in the options, the map is empty.
    static Result<PartMap> of(const Source& source, const Soup& soup, double metres, const Options& options);

    /// It refers to this map.
    [[nodiscard]] PartAt finder() const;

    /// The parts that have some of the mesh, with their volumes in its units.
    [[nodiscard]] Parts divide(const TetMesh& solid) const;

    /// Warns of the parts that have none.
    void report(const Parts& divided, RepairLog& log) const;

private:
    struct Zone {
        Parts::Part part;
        Region region;
    };

    [[nodiscard]] Index zone_at(const DVec3& point) const;

    std::vector<Zone> zones_;  // stiffest first
};

}  // namespace tetrachord::convert
