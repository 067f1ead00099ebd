// All the tables are packed at one price of a byte, so each gets the bytes that are best heard. The price
// rises from where nothing more can be heard until the sound fits its allowance.
#include "tools/springgen/compact/compact.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/packed/packed.hpp"
#include "formats/packed/triangles.hpp"
#include "tools/springgen/acoustics/acoustics.hpp"
#include "tools/springgen/compact/hearing.hpp"
#include "tools/springgen/compact/shape_basis.hpp"
#include "tools/springgen/compact/surface_coder.hpp"
#include "tools/springgen/compact/table_coder.hpp"

namespace tetrachord::springgen {
namespace {

// In the unit of Audibility's weights, for each byte.
constexpr double lowest_price = 1e-7;
constexpr double highest_price = 5e-5;  // past which the file grows instead
constexpr double soft_price = 1e-8;     // a soft body hears its modes' small net flows

constexpr std::size_t allowed_bytes_per_mode = 1000;
constexpr std::size_t usual_modes = 128;

// The rows that the vertices blend are limited by the time that unpacking takes, and by their bytes.
constexpr std::size_t fewest_rows = 256;
constexpr std::size_t most_shape_values = 170'000;
constexpr double bytes_per_vertex = 20;
constexpr double bytes_per_row_and_mode = 1.5;  // of all the tables, where they are fine enough

// Of the mean energy. A massive part of a slender body is struck that much more quietly.
constexpr double quietest_place = 1e-4;
constexpr double quietest_direction = 3e-3;

bool can_be_rigid(Use use) {
    return use == Use::rigid || use == Use::scene;
}

bool can_be_soft(Use use) {
    return use == Use::soft || use == Use::scene;
}

/// The squared motion that an impact meets, for each vertex and mode.
Rows struck_squares(const Rows& shapes, const std::vector<Vec3>& normals) {
    const std::size_t modes = shapes.columns / 3;
    Rows squares{normals.size(), modes};
    for (std::size_t vertex = 0; vertex < squares.count; ++vertex) {
        for (std::size_t mode = 0; mode < modes; ++mode) {
            const Vec3 shape(shapes[vertex][mode], shapes[vertex][modes + mode],
                             shapes[vertex][2 * modes + mode]);
            squares[vertex][mode] =
                std::lerp(square(dot(shape, normals[vertex])), dot(shape, shape), glancing_share);
        }
    }
    return squares;
}

Rows squares_of(Rows rows) {
    for (float& value : rows.values) value = square(value);
    return rows;
}

Rows uniform_weights(const Rows& like, double weight) {
    return {like.count, like.columns,
            std::vector(like.values.size(), static_cast<float>(weight / static_cast<double>(like.count)))};
}

Rows unpacked_rows(const PackedTable& table) {
    Rows rows{table.rows, table.columns, {}};
    std::ignore = table.unpack(rows.values);  // encode_asset reads it again, and reports any fault
    return rows;
}

/// Interpolation and prediction both smooth. This gives each column the energy that it should have, with
/// every row counted as the ear counts it: against its own level.
void restore_energy(const Rows& wanted, const Rows& found, const Rows& levels, std::vector<float>& scales) {
    constexpr double most_gain = 2;
    for (std::size_t column = 0; column < scales.size(); ++column) {
        double before = 0;
        double after = 0;
        for (std::size_t row = 0; row < wanted.count; ++row) {
            // Where the level is low by chance, as on a nodal line, only the error would be counted.
            const double weight = 1 / std::max<double>(levels[row][column], 0.5);
            before += weight * wanted[row][column];
            after += weight * found[row][column];
        }
        if (after > 0)
            scales[column] *=
                static_cast<float>(std::clamp(std::sqrt(before / after), 1 / most_gain, most_gain));
    }
}

Rows shape_rows(const Asset& asset) {
    const Modes& modes = asset.modes;
    const Rows stored = Rows::of(modes.shapes, 3 * modes.count(), modes.shape_scales);
    return modes.blends.empty() ? stored : blended(stored, modes.blends);
}

/// The solved modes' shapes and patterns.
class SolvedCoder {
public:
    /// With no `most_rows`, each vertex keeps a row of its own.
    SolvedCoder(const Asset& asset, std::size_t most_rows)
        : asset_(asset),
          blending_(most_rows > 0),
          wanted_{shape_rows(asset), asset.surface.normals},
          patterns_(Rows::of(asset.acoustics.patterns, asset.acoustics.members.size(),
                             asset.acoustics.pattern_scales)),
          struck_(struck_squares(wanted_.shapes, wanted_.normals)),
          radiated_(squares_of(patterns_)),
          tones_(tones()),
          by_place_(audibility(tones_, struck_, quietest_place)),
          by_direction_(audibility(member_tones(), radiated_, quietest_direction)),
          shape_coder_(shape_coder(most_rows)),
          pattern_coder_(patterns_, by_direction_.weights, {}) {}

    void pack(double price, Packed& packed) const {
        packed.shapes = shape_coder_.pack(price);
        packed.patterns = pattern_coder_.pack(price);
    }

    /// The blends are fitted to the rows as they will be unpacked.
    [[nodiscard]] Blends finish(Packed& packed) const {
        if (tones_.empty()) return {};
        Rows shapes = unpacked_rows(packed.shapes);
        const Blends blends = blending_ ? fit_blends(wanted_, shapes) : Blends{};
        if (blending_) shapes = blended(shapes, blends);
        restore_energy(struck_, struck_squares(shapes, wanted_.normals), by_place_.levels,
                       packed.shapes.scales);
        restore_energy(radiated_, squares_of(unpacked_rows(packed.patterns)), by_direction_.levels,
                       packed.patterns.scales);
        return blends;
    }

private:
    [[nodiscard]] std::vector<Tone> tones() const {
        const Acoustics& acoustics = asset_.acoustics;
        std::vector<Tone> all;
        all.reserve(asset_.modes.count());
        for (const double hz : asset_.modes.frequencies_hz) all.push_back({hz});
        const std::vector<double> struck = column_means(struck_);
        const std::vector<double> radiated = column_means(radiated_);
        for (std::size_t member = 0; member < radiated.size(); ++member) {
            constexpr double slowest_decay = 2;  // 1/s; nothing is listened to for longer
            const Index mode = acoustics.members[member];
            all[mode].energy =
                struck[mode] * radiated[member] / (acoustics.decay_rates[mode] + slowest_decay);
        }
        return all;
    }

    [[nodiscard]] std::vector<Tone> member_tones() const {
        std::vector<Tone> members;
        members.reserve(asset_.acoustics.members.size());
        for (const Index mode : asset_.acoustics.members) members.push_back(tones_[mode]);
        return members;
    }

    [[nodiscard]] TableCoder shape_coder(std::size_t most_rows) {
        const std::size_t modes = tones_.size();
        if (modes == 0) return {{}, {}, {}};
        wanted_.weights = by_place_.weights;
        if (blending_) {
            auto [rows, weights] = fit_basis(
                wanted_, most_rows, lowest_price * bytes_per_row_and_mode * static_cast<double>(modes));
            return {std::move(rows), std::move(weights), {.scales = modes}};
        }
        Rows weights{wanted_.shapes.count, 3 * modes};
        for (std::size_t vertex = 0; vertex < weights.count; ++vertex) {
            for (std::size_t c = 0; c < weights.columns; ++c)
                weights[vertex][c] = wanted_.weights[vertex][c % modes] / 3;
        }
        return {wanted_.shapes, std::move(weights), {.scales = modes}};
    }

    const Asset& asset_;
    bool blending_;
    WeighedShapes wanted_;
    Rows patterns_;
    Rows struck_;
    Rows radiated_;
    std::vector<Tone> tones_;
    Audibility by_place_;
    Audibility by_direction_;
    TableCoder shape_coder_;
    TableCoder pattern_coder_;
};

/// Levels are logarithms already.
TableCoder tail_level_coder(const Tail& tail) {
    if (tail.empty()) return {{}, {}, {}};
    Rows levels = Rows::of(tail.levels, 2 * tail.band_count());
    const double per_level = std::numbers::ln2 / (2 * Tail::level_steps);  // of amplitude
    Rows weights = uniform_weights(levels, square(per_level) / 2);
    return {std::move(levels), std::move(weights), {.references = 1}};
}

TableCoder tail_pattern_coder(const Tail& tail) {
    if (tail.empty()) return {{}, {}, {}};
    Rows patterns = Rows::of(tail.patterns, tail.group_count * tail.band_count());
    Rows weights = patterns;
    for (float& weight : weights.values)
        weight = 1 / (square(weight + Tail::pattern_unit / 8) * static_cast<float>(patterns.count));
    return {std::move(patterns), std::move(weights), {.references = 1}};
}

/// How loud each mode of air is depends on the material, so all count alike.
TableCoder air_pattern_coder(const Air& air) {
    std::vector<Tone> tones;
    tones.reserve(air.count());
    for (const AirMode& mode : air.modes) tones.push_back({mode.frequency_hz, 1});
    Rows patterns = Rows::of(air.patterns, air.count());
    Rows weights = audibility(tones, squares_of(patterns), quietest_direction).weights;
    return {std::move(patterns), std::move(weights), {.references = 3}};
}

/// The shares of one mode of air add, and may cancel, so each is kept finely beside the root of their
/// squares.
TableCoder wall_share_coder(const Air& air) {
    Rows shares = Rows::of(air.wall_shares, air.count());
    const std::vector<double> means = column_means(squares_of(shares));
    Rows weights{shares.count, shares.columns};
    for (std::size_t i = 0; i < weights.values.size(); ++i)
        weights.values[i] =
            static_cast<float>(1 / ((means[i % shares.columns] + 1e-30) * static_cast<double>(shares.count)));
    return {std::move(shares), std::move(weights), {.references = 0}};
}

/// All that is heard and not packed.
Asset sounding_rest(Use use, const Asset& asset) {
    Asset rest = asset;
    const auto forget = [](auto&... parts) { ((parts = {}), ...); };
    forget(rest.appearance, rest.solid, rest.lattice, rest.springs, rest.collision, rest.facts.repair_sites,
           rest.wall.envelope, rest.parts.of_tets, rest.coverage.complete_to_hz);
    forget(rest.modes.shapes, rest.modes.blends, rest.modes.shape_scales, rest.acoustics.patterns,
           rest.acoustics.pattern_scales, rest.tail.axes, rest.tail.levels, rest.tail.patterns,
           rest.air.patterns, rest.air.mouth_patterns, rest.air.wall_shares);
    if (!can_be_soft(use)) forget(rest.air.pressures);
    if (!can_be_soft(use) && rest.efficiency_curves.empty())
        rest.efficiency_curves = solve_efficiency_curves(asset);
    rest.modes.solved.size = 0;  // so that no cook rescales these modes
    return rest;
}

/// Water finds a vessel by its mask, which the sound does not need.
Asset without_masks(Asset asset) {
    for (Hollow& hollow : asset.air.hollows) {
        hollow.size = {};
        hollow.mask = {};
    }
    return asset;
}

std::size_t table_bytes(const Packed& packed) {
    std::size_t bytes = 0;
    for (const PackedTable* table : {&packed.shapes, &packed.patterns, &packed.tail_levels,
                                     &packed.tail_patterns, &packed.air_patterns, &packed.air_wall_shares})
        bytes += table->bytes.size();
    return bytes;
}

std::size_t rows_for(const Asset& asset, std::size_t allowed_bytes) {
    const std::size_t modes = asset.modes.count();
    if (modes == 0) return 0;
    const double spare_bytes = static_cast<double>(allowed_bytes) -
                               bytes_per_vertex * static_cast<double>(asset.surface.positions.size());
    const double rows =
        std::min(most_shape_values / 3.0, spare_bytes / bytes_per_row_and_mode) / static_cast<double>(modes);
    return static_cast<std::size_t>(std::clamp<double>(rows, fewest_rows, Blends::max_rows));
}

Status check_has(Use use, const Asset& asset) {
    const auto lacks = [](const std::string& part, const std::string& flag) {
        return Error::of("the asset has no " + part + ", which --for " + flag + " keeps",
                         "Cook it again from its source with tetconvert --for " + flag);
    };
    if (use == Use::all && is_compact(asset)) return lacks("solid", "all");
    if (use == Use::all) return {};
    if (!asset.can_sound()) return Error::of("--for needs an asset's modes", "Cook it without --mesh-only");
    if (can_be_rigid(use) && asset.collision.empty()) return lacks("collision shape", "rigid");
    if (can_be_soft(use) && asset.springs.empty()) return lacks("springs", "soft");
    return {};
}

}  // namespace

bool is_compact(const Asset& asset) {
    return asset.can_sound() && asset.solid.empty() && asset.modes.solved.size == 0;
}

Result<std::vector<std::byte>> encode_for(Use use, const Asset& asset) {
    TETRACHORD_TRY(check_has(use, asset));
    if (use == Use::all) return encode_asset(asset);

    // A soft body's collision shell and mid-surface are made from the Surface, so it keeps that exactly.
    const bool exact = can_be_soft(use) || asset.surface.positions.size() > PackedTriangles::max_vertices;
    Asset rest = sounding_rest(use, asset);
    Packed packed;
    const CodedSurface surface = exact ? CodedSurface{} : code_surface(asset);
    if (exact) {
        packed.tail_axes = packed_directions(asset.tail.axes);
    } else {
        rest.surface = {};
        rest.parts.of_vertices = surface.reordered(rest.parts.of_vertices);
        rest.tail.groups = surface.reordered(rest.tail.groups);
        // They take their room from now on, and are fitted last.
        if (asset.modes.count() > 0) rest.modes.blends.of_vertices.resize(surface.order.size());
    }

    const std::size_t allowed = allowed_bytes_per_mode * std::max(asset.modes.count(), usual_modes);
    const SolvedCoder solved(asset, exact ? 0 : rows_for(asset, allowed));
    const TableCoder tail_levels = tail_level_coder(exact ? asset.tail : Tail{});
    const TableCoder tail_patterns = tail_pattern_coder(asset.tail);
    const TableCoder air_patterns = air_pattern_coder(asset.air);
    const TableCoder wall_shares = wall_share_coder(asset.air);
    const auto pack = [&](double price) {
        solved.pack(price, packed);
        packed.tail_levels = tail_levels.pack(price);
        packed.tail_patterns = tail_patterns.pack(price);
        packed.air_patterns = air_patterns.pack(price);
        packed.air_wall_shares = wall_shares.pack(price);
        return table_bytes(packed);
    };

    std::size_t bytes = pack(can_be_soft(use) ? soft_price : lowest_price);
    if (!can_be_soft(use)) {
        const Result<std::vector<std::byte>> finest =
            encode_asset(without_masks(rest), packed, surface.packed);
        TETRACHORD_TRY(finest);
        const std::size_t others = finest->size() - bytes;
        for (double price = lowest_price; others + bytes > allowed && price < highest_price;) {
            // Doubling the price takes about a seventh off the tables.
            const double excess = static_cast<double>(others + bytes - allowed) / static_cast<double>(bytes);
            price = std::min(price * std::exp2(0.1 + 6 * excess), highest_price);
            bytes = pack(price);
        }
    }
    rest.modes.blends.of_vertices = surface.reordered(solved.finish(packed).of_vertices);

    if (use == Use::sound) return encode_asset(without_masks(std::move(rest)), packed, surface.packed);
    rest.appearance = asset.appearance;
    if (can_be_rigid(use)) rest.collision = asset.collision;
    if (can_be_soft(use)) {
        rest.lattice = asset.lattice;
        rest.springs = asset.springs;
    }
    return encode_asset(rest, packed, surface.packed);
}

Status save_for(Use use, const Path& path, const Asset& asset) {
    const Result<std::vector<std::byte>> bytes = encode_for(use, asset);
    TETRACHORD_TRY(bytes);
    return write_file(path, {reinterpret_cast<const char*>(bytes->data()), bytes->size()});
}

}  // namespace tetrachord::springgen
