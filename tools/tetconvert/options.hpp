// What decides how a source becomes a solid and a lattice.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "formats/material.hpp"

namespace tetrachord::convert {

inline constexpr std::size_t default_tets = 1500;
inline constexpr std::size_t least_tets = 24;
inline constexpr std::size_t most_tets = 200'000;
inline constexpr double default_thickness_share = 0.01;  // of the longest side

/// What a surface with openings stands for.
enum class Openings { automatic, cap, keep };

/// What the real object is like under the surface that was drawn.
enum class Interior { automatic, hollow, sheet, solid };

/// The material of the source's objects, groups, nodes or materials whose names match.
struct PartChoice {
    std::string pattern;
    Material material;
};

struct Options {
    std::optional<double> unit;       // m, of the source's unit
    std::optional<double> size;       // m, of the longest side
    std::optional<double> thickness;  // m, of sheets
    Openings openings = Openings::automatic;
    std::size_t tets = default_tets;

    std::optional<double> wall;  // m
    std::optional<double> mass;  // kg, from which to find the wall
    Interior interior = Interior::automatic;

    Material material;  // of all that no part names
    std::vector<PartChoice> parts;
};

}  // namespace tetrachord::convert
