// The objects in a source file, and which of them are the thing itself. Engines expect collision proxies and
// coarser levels of detail beside it in the same file, and know them by their names.
#pragma once

#include "formats/support/aabb.hpp"
#include "tools/tetconvert/import/source.hpp"

namespace tetrachord::convert {

/// The faces of one of the source's Names.
struct Object {
    enum class Fate { cooked, unselected, skipped, collision_proxy, lower_detail };

    Index names = 0;
    std::size_t triangles = 0;
    DAabb box;
    Fate fate = Fate::cooked;
};

/// Those that have faces, in the file's order. The globs come first, so that a proxy or a coarse level that
/// is chosen alone is cooked.
[[nodiscard]] std::vector<Object> list_objects(const Source& source, std::span<const std::string> select,
                                               std::span<const std::string> skip);

/// "Table/Leg", or "(unnamed)".
[[nodiscard]] std::string object_title(const Names& names);

/// The object at the top of the file that holds it, below any root that only wraps the scene: a name, which
/// may be empty, and a number that tells apart those of one name.
[[nodiscard]] std::pair<std::string, Index> top_level_object(const Names& names);

}  // namespace tetrachord::convert
