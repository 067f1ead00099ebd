#include "tools/tetview/facts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/support/mode_edits.hpp"

namespace tetrachord::view {
namespace {

std::string mesh_line(std::size_t nodes, std::size_t tets, double least_deg) {
    return fmt::format("{} nodes, {} tets, least angle {:.1f} deg", nodes, tets, least_deg);
}

std::string modes_line(const Asset& asset) {
    if (asset.modes.empty()) return "not solved yet; run springgen on the asset";
    const std::vector<double>& hz = asset.modes.frequencies_hz;
    if (hz.empty()) return asset.tail.empty() ? "none that can be heard" : "none solved";
    return fmt::format("{} by {}, {} to {}, in {} resonators", hz.size(), asset.modes.model,
                       with_unit(hz.front(), "Hz"), with_unit(hz.back(), "Hz"),
                       asset.acoustics.resonator_count());
}

std::vector<ModeFacts> mode_facts(const Asset& asset) {
    const Acoustics& acoustics = asset.acoustics;
    std::vector<ModeFacts> modes;
    for (std::size_t i = 0; i < asset.modes.count(); ++i) {
        const double hz = asset.modes.frequencies_hz[i] * edit_of(asset.match.edits, i).pitch;
        const double decay = acoustics.empty() ? material_decay_rate(asset, i) : acoustics.decay_rates[i];
        modes.push_back({hz, t60_times_decay / decay, acoustics.empty() ? 0.0 : acoustics.efficiencies[i]});
    }
    return modes;
}

std::string air_line(const Air& air) {
    std::string line =
        fmt::format("{} modes from {}, in", air.count(), with_unit(air.modes.front().frequency_hz, "Hz"));
    for (const Hollow& hollow : air.hollows) {
        line += fmt::format("{} {:.3g} l {}", &hollow == air.hollows.data() ? "" : ",", 1000 * hollow.volume,
                            hollow.sealed() ? "sealed" : "open");
    }
    return line;
}

QualityHistogram quality_histogram(const TetMesh& mesh) {
    QualityHistogram counts{};
    for (const Tet& tet : mesh.tets) {
        const auto bin = static_cast<std::size_t>(min_dihedral_deg(mesh.corners(tet)) / quality_bin_deg);
        ++counts[std::min(bin, counts.size() - 1)];
    }
    return counts;
}

std::vector<Fact> summary(const AssetFile& file) {
    const Asset& asset = file.asset;
    const Facts& facts = asset.facts;
    const Material& material = asset.material;
    const TetMesh& lattice = asset.lattice.mesh;
    const DVec3 size = facts.upper - facts.lower;
    const double grams = 1000 * asset.mass();

    std::vector<Fact> lines{
        {"Source", fmt::format("{}, scaled by {:.6g}", facts.source_name, facts.scale)},
        {"Material", fmt::format("{}: {}, Poisson {:.2f}, {:.4g} kg/m^3", material.name,
                                 with_unit(material.young, "Pa"), material.poisson, material.density)},
        {"Size",
         fmt::format("{} x {} x {}", with_unit(size.x, "m"), with_unit(size.y, "m"), with_unit(size.z, "m"))},
        {"Mass", grams < 1e6 ? with_unit(grams, "g") : fmt::format("{:.0f} kg", asset.mass())},
        {"Volume", fmt::format("{:.4g} m^3", facts.volume)},
        {"Area", fmt::format("{:.4g} m^2", facts.area)},
        {"Surface", asset.appearance.empty()
                        ? "left out by --for sound"
                        : fmt::format("{} vertices, {} triangles", asset.appearance.positions.size(),
                                      asset.appearance.triangles.size())},
        {"Solid", mesh_line(facts.solid_nodes, facts.solid_tets, facts.solid_min_dihedral_deg) +
                      (asset.solid.empty() ? " (stripped)" : "")}};
    if (!asset.wall.empty()) lines.push_back({"Wall", with_unit(asset.wall.thickness, "m")});
    for (const Parts::Part& part : asset.parts.list) {
        lines.push_back({"Part", fmt::format("{}: {} of {}", part.name.empty() ? "the rest" : part.name,
                                             with_unit(1000 * part.mass(), "g"), part.material.name)});
    }
    if (!asset.lattice.empty()) {
        lines.push_back(
            {"Lattice", mesh_line(lattice.nodes.size(), lattice.tets.size(), min_dihedral_deg(lattice))});
    }
    if (!asset.springs.empty()) {
        lines.push_back({"Springs", fmt::format("{}, stable when stepped at {}", asset.springs.ends.size(),
                                                with_unit(asset.springs.stable_rate_hz, "Hz"))});
    }
    lines.push_back({"Modes", modes_line(asset)});
    if (const std::size_t count = asset.match.partials.size(); count > 0)
        lines.push_back({"Match", fmt::format("{} modes have a recording's partials", count)});
    if (const std::size_t count = asset.match.edits.size(); count > 0)
        lines.push_back({"Edits", fmt::format("{} modes are muted, retuned or lengthened", count)});
    if (!asset.air.empty()) lines.push_back({"Air", air_line(asset.air)});
    if (!asset.tail.empty()) {
        lines.push_back(
            {"Tail",
             fmt::format("about {:.0f} more modes from {}, in {} resonators", asset.tail.mode_count(),
                         with_unit(asset.tail.edges_hz.front(), "Hz"), asset.tail.resonators.size())});
    }
    if (asset.modes.error_estimate > 0) {
        lines.push_back(
            {"Pitch", fmt::format("estimated to be within {:.2g}%", 100 * asset.modes.error_estimate)});
    }
    lines.push_back(
        {"File", fmt::format("{}, format version {}", with_unit(file.bytes, "B"), format_version)});
    return lines;
}

std::string sentences_text(const char* title, const std::vector<std::string>& sentences) {
    std::string text = sentences.empty() ? "" : fmt::format("\n{}\n", title);
    for (const std::string& sentence : sentences) text += fmt::format("  {}\n", sentence);
    return text;
}

std::string quality_text(const char* name, const QualityHistogram& counts) {
    constexpr std::size_t widest_bar = 40;
    const std::size_t most = std::ranges::max(counts);
    if (most == 0) return "";
    std::string text = fmt::format("\nTets of the {}, by least dihedral angle\n", name);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        if (counts[bin] == 0) continue;
        text +=
            fmt::format("  {:>2}-{:<2} deg {:>8}  {}\n", bin * quality_bin_deg, (bin + 1) * quality_bin_deg,
                        counts[bin], std::string((counts[bin] * widest_bar + most - 1) / most, '#'));
    }
    return text;
}

std::string modes_text(const std::vector<ModeFacts>& modes) {
    if (modes.empty()) return "";
    std::string text = "\nMode    Frequency  Note        Ring (T60)  Radiation efficiency\n";
    for (std::size_t number = 0; const ModeFacts& mode : modes) {
        text +=
            fmt::format("{:>4} {:>9.1f} Hz  {:<11} {:>10}  {:.3g}\n", ++number, mode.frequency_hz,
                        note_name(mode.frequency_hz), with_unit(mode.t60_s, "s"), mode.radiation_efficiency);
    }
    return text;
}

std::string air_modes_text(const std::vector<ModeFacts>& modes) {
    std::string text = modes.empty() ? "" : "\n Air    Frequency  Note        Ring (T60)\n";
    for (std::size_t number = 0; const ModeFacts& mode : modes) {
        text += fmt::format("{:>4} {:>9.1f} Hz  {:<11} {:>10}\n", ++number, mode.frequency_hz,
                            note_name(mode.frequency_hz), with_unit(mode.t60_s, "s"));
    }
    return text;
}

}  // namespace

Result<AssetFile> open_asset_file(const Path& path) {
    const Result<std::string> bytes = read_file(path, max_asset_bytes);
    TETRACHORD_TRY(bytes);
    Result<Asset> asset = decode_asset(as_bytes(*bytes));
    if (!asset) return asset.error().in(path.string());
    return AssetFile{path, *std::move(asset), *chunk_sizes(as_bytes(*bytes)), bytes->size()};
}

FactSheet fact_sheet(const AssetFile& file) {
    const Asset& asset = file.asset;
    FactSheet sheet{summary(file),
                    asset.facts.repairs,
                    asset.facts.warnings,
                    quality_histogram(asset.solid.mesh),
                    quality_histogram(asset.lattice.mesh),
                    file.chunks,
                    mode_facts(asset)};
    sheet.warnings.insert(sheet.warnings.end(), asset.modes.warnings.begin(), asset.modes.warnings.end());
    for (const AirMode& mode : asset.air.modes)
        sheet.air_modes.push_back({mode.frequency_hz, t60_times_decay / mode.decay_rate()});
    return sheet;
}

std::string chunk_title(const std::string& tag) {
    static const std::map<std::string, std::string> titles{
        {"FACT", "facts"},     {"MATL", "material"},  {"DRAW", "drawn surface"},    {"SOLI", "solid"},
        {"LATT", "lattice"},   {"SPRG", "springs"},   {"SURF", "sounding surface"}, {"MODE", "modes"},
        {"ACOU", "acoustics"}, {"COLL", "collision"}, {"WALL", "envelope"},         {"PART", "parts"},
        {"UPAX", "up axis"},   {"MTCH", "match"},     {"IMPF", "imperfection"},     {"AIRM", "air"}};
    const auto found = titles.find(tag);
    return found == titles.end() ? "unknown" : found->second;
}

std::string with_unit(double value, const std::string& unit) {
    static constexpr std::array prefixes{"n", "u", "m", "", "k", "M", "G", "T"};
    constexpr int bare = 3;
    if (!std::isfinite(value)) return "endless";
    if (value == 0) return "0 " + unit;
    // Values from 999.5 up round to the next prefix.
    const int thousands = static_cast<int>(std::floor(std::log10(std::abs(value) / 0.9995) / 3));
    const int power = std::clamp(thousands, -bare, static_cast<int>(prefixes.size()) - 1 - bare);
    return fmt::format("{:.3g} {}{}", value / std::pow(1000.0, power), prefixes[power + bare], unit);
}

std::string note_name(double hz) {
    static constexpr std::array names{"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};
    const double above_c0 = 57 + 12 * std::log2(hz / 440);
    if (!(above_c0 > -0.5)) return "-";
    const long note = std::lround(above_c0);
    return fmt::format("{}{} {:+}", names[note % 12], note / 12, std::lround(100 * (above_c0 - note)));
}

std::string facts_text(const AssetFile& file) {
    const FactSheet sheet = fact_sheet(file);
    std::string text = file.path.string() + "\n";
    for (const Fact& fact : sheet.summary) text += fmt::format("  {:<9} {}\n", fact.label, fact.value);
    text += sentences_text("Repairs", sheet.repairs) + sentences_text("Warnings", sheet.warnings);
    text += quality_text("solid", sheet.solid_quality) + quality_text("lattice", sheet.lattice_quality);
    text += "\nChunks\n";
    for (const ChunkSize& chunk : file.chunks) {
        text += fmt::format("  {:<17} {:>10} bytes\n", chunk_title(chunk.tag), chunk.bytes);
    }
    return text + modes_text(sheet.modes) + air_modes_text(sheet.air_modes);
}

}  // namespace tetrachord::view
