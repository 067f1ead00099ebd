// What can be said of an asset: as JSON for scripts, and as text for people.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "formats/asset.hpp"
#include "formats/os/files.hpp"

namespace tetrachord::view {

/// An asset, with what only its file can tell.
struct AssetFile {
    Path path;
    Asset asset;
    std::vector<ChunkSize> chunks;
    std::uint64_t bytes = 0;
};

Result<AssetFile> open_asset_file(const Path& path);

struct ModeFacts {
    double frequency_hz = 0;
    double t60_s = 0;                 // infinite if nothing damps it
    double radiation_efficiency = 0;  // 0 if the asset has no acoustics
};

/// Tets counted by their least dihedral angle, which is at most 70.5 degrees.
inline constexpr int quality_bin_deg = 5;
using QualityHistogram = std::array<std::size_t, 15>;

struct Fact {
    std::string label;
    std::string value;
};

/// All that is told of an asset, worked out once.
struct FactSheet {
    std::vector<Fact> summary;
    std::vector<std::string> repairs;
    std::vector<std::string> warnings;  // the geometry's, then the modes'
    QualityHistogram solid_quality{};   // all zero for a mesh that is not there
    QualityHistogram lattice_quality{};
    std::vector<ChunkSize> chunks;
    std::vector<ModeFacts> modes;
    std::vector<ModeFacts> air_modes;  // with no efficiency
};

[[nodiscard]] FactSheet fact_sheet(const AssetFile& file);

/// What a chunk holds, in a word or two.
[[nodiscard]] std::string chunk_title(const std::string& tag);

/// Three figures and the prefix that suits them: "1.25 kHz", "310 ms".
[[nodiscard]] std::string with_unit(double value, const std::string& unit);

/// The nearest note of the equal-tempered scale on A4 = 440 Hz, and the cents above it: "C#5 +12".
[[nodiscard]] std::string note_name(double hz);

[[nodiscard]] std::string facts_text(const AssetFile& file);
[[nodiscard]] std::string facts_json(const AssetFile& file);

}  // namespace tetrachord::view
