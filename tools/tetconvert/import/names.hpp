// What a source file calls its geometry, by which users choose among it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tetrachord::convert {

/// All the names of one face. Any may be empty.
struct Names {
    std::vector<std::string>
        nodes;  // from the top-level object down to the face's own: OBJ's `o`, STL's `solid`
    std::vector<std::string> groups;  // OBJ's `g`, or the mesh that a node places
    std::string material;
    std::vector<std::uint32_t> node_ids;  // one for each node, in formats where two may have one name

    /// Whether the glob is one of the names, or matches the whole of one. It may hold *, ? and [a-z].
    [[nodiscard]] bool matches(std::string_view glob) const;

    auto operator<=>(const Names&) const = default;
    static void fields(auto& self, auto& visit) {
        visit(self.nodes, self.groups, self.material, self.node_ids);
    }
};

}  // namespace tetrachord::convert
