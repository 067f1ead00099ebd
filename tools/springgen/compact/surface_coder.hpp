#pragma once

#include "formats/packed/surface.hpp"

namespace tetrachord::springgen {

struct CodedSurface {
    PackedSurface packed;
    std::vector<Index> order;  // the number that each of its vertices has in the asset

    /// Values for the asset's vertices, if there are any, in the packed order.
    template <class Value>
    [[nodiscard]] std::vector<Value> reordered(const std::vector<Value>& values) const {
        std::vector<Value> moved(values.size());
        for (std::size_t vertex = 0; vertex < moved.size(); ++vertex) moved[vertex] = values[order[vertex]];
        return moved;
    }
};

/// The liveliest vertex comes first. There may be no more than PackedTriangles::max_vertices.
[[nodiscard]] CodedSurface code_surface(const Asset& asset);

[[nodiscard]] std::vector<PackedDirection> packed_directions(const std::vector<Vec3>& directions);

}  // namespace tetrachord::springgen
