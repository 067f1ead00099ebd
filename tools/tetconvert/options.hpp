// What decides how a source becomes a solid and a lattice.
#pragma once

#include <array>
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

inline constexpr std::array<std::pair<std::string_view, double>, 5> unit_lengths{
    {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}}};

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
    std::vector<std::string> select;  // globs; none for everything
    std::vector<std::string> skip;
    std::optional<unsigned> up;  // the source's axis that is turned to Y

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
