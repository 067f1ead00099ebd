// A surface's triangles in little more than a byte each. They go breadth first, each across an edge of an
// earlier one, and vertices are numbered as they are met. docs/file-format.md gives the bytes.
#pragma once

#include <span>
#include <vector>

#include "formats/checks.hpp"

namespace tetrachord {

struct PackedTriangles {
    static constexpr std::size_t max_vertices = UINT16_MAX;

    std::vector<std::uint8_t> bytes;
    std::vector<Index> order;  // the number that each vertex had before
};

/// The mesh need not be closed or manifold. The vertex `first` becomes vertex 0.
[[nodiscard]] PackedTriangles pack_triangles(std::span<const Triangle> triangles, std::size_t vertices,
                                             Index first);

[[nodiscard]] Fault unpack_triangles(std::span<const std::uint8_t> bytes, std::size_t vertices,
                                     std::vector<Triangle>& triangles);

}  // namespace tetrachord
