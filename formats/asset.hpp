// The cooked asset, and the .tetc container that holds it. docs/file-format.md describes the bytes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "formats/acoustics.hpp"
#include "formats/air.hpp"
#include "formats/collision.hpp"
#include "formats/efficiency_curves.hpp"
#include "formats/imperfection.hpp"
#include "formats/makeup.hpp"
#include "formats/match.hpp"
#include "formats/material.hpp"
#include "formats/modes.hpp"
#include "formats/result.hpp"
#include "formats/shape.hpp"
#include "formats/springs.hpp"
#include "formats/tail.hpp"

namespace tetrachord {

inline constexpr std::uint32_t format_version = 1;

/// Each part is one chunk of the file. Only the facts and the material are always there.
struct Asset {
    // From tetconvert.
    Facts facts;
    Material material;
    Appearance appearance;
    Solid solid;
    Lattice lattice;

    // From springgen.
    Springs springs;
    Surface surface;
    Modes modes;
    Acoustics acoustics;
    Collision collision;
    Imperfection imperfection;
    Coverage coverage;
    Tail tail;

    // From tetconvert, where it was told of them.
    Wall wall;
    Parts parts;

    Upright upright;  // from tetconvert
    Match match;      // from springgen

    // From springgen, where there is a hollow.
    Air air;

    EfficiencyCurves efficiency_curves;  // only in a small asset

    [[nodiscard]] double mass() const { return facts.volume * material.density; }

    /// Whether springgen's stage has run.
    [[nodiscard]] bool can_sound() const { return !modes.empty() && !acoustics.empty(); }
};

/// Checks meaning: indices, lengths, signs.
Status validate(const Asset& asset);

/// The bytes of the .tetc file. An asset that could not be read back is refused.
Result<std::vector<std::byte>> encode_asset(const Asset& asset);

/// Reads and validates a whole .tetc file. Any bytes at all are safe to pass.
Result<Asset> decode_asset(std::span<const std::byte> file);

struct ChunkSize {
    std::string tag;
    std::uint64_t bytes = 0;
};

Result<std::vector<ChunkSize>> chunk_sizes(std::span<const std::byte> file);

}  // namespace tetrachord
