// All the tables are packed at one price of a byte, so each gets the bytes that are best heard. The price
// rises from where nothing more can be heard until the sound fits its allowance.
#include "tools/springgen/compact/compact.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "formats/packed/packed.hpp"
#include "formats/support/aabb.hpp"
#include "formats/support/liveliest.hpp"
#include "tools/springgen/compact/coarse_surface.hpp"
#include "tools/springgen/compact/hearing.hpp"
#include "tools/springgen/compact/table_coder.hpp"

namespace tetrachord::springgen {
namespace {

// In the unit of Audibility's weights, for each byte.
constexpr double lowest_price = 1e-7;
constexpr double highest_price = 2e-5;  // past which the file grows instead
constexpr double soft_price = 1e-8;     // a soft body hears its modes' small net flows

constexpr std::size_t allowed_bytes_per_mode = 1000;
constexpr std::size_t usual_modes = 128;

// The vertices are limited by the time that unpacking takes, and by their bytes.
constexpr std::size_t fewest_vertices = 480;
constexpr std::size_t most_vertices = 1500;
constexpr std::size_t most_shape_values = 190'000;
constexpr std::size_t bytes_for_vertices = 100'000;

// Of the mean energy. A massive part of a slender body is struck that much more quietly.
constexpr double quietest_place = 1e-4;
constexpr double quietest_direction = 3e-3;

constexpr float glancing_share = 0.1F;  // of an impact's square that lies along the surface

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

std::vector<Packed::Direction> packed_directions(const std::vector<Vec3>& directions) {
    std::vector<Packed::Direction> packed;
    for (const Vec3& direction : directions) {
        const float longest = std::max({std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)});
        const glm::i8vec3 counts(longest > 0 ? round(direction / longest * float{INT8_MAX}) : Vec3(0, 1, 0));
        packed.push_back({counts.x, counts.y, counts.z});
    }
    return packed;
}

void pack_surface(const Surface& surface, Packed& packed) {
    const Aabb box = Aabb::around(surface.positions);
    packed.lower = box.lower;
    packed.step = max(box.size() / float{UINT16_MAX}, std::numeric_limits<float>::min());
    for (const Vec3& position : surface.positions) {
        const glm::u16vec3 counts(min(round((position - packed.lower) / packed.step), float{UINT16_MAX}));
        packed.positions.push_back({counts.x, counts.y, counts.z});
    }
    for (const auto& [a, b, c] : surface.triangles) {
        const glm::u16vec3 corners(a, b, c);
        packed.triangles.push_back({corners.x, corners.y, corners.z});
    }
    packed.normals = packed_directions(surface.normals);
    packed.curvatures = surface.curvatures;
}

/// The solved modes' shapes and patterns.
class SolvedCoder {
public:
    SolvedCoder(const Asset& asset, const CoarseSurface& coarse)
        : asset_(asset),
          coarse_(coarse),
          shapes_(Rows::of(asset.modes.shapes, 3 * asset.modes.count(), asset.modes.shape_scales)),
          patterns_(Rows::of(asset.acoustics.patterns, asset.acoustics.members.size(),
                             asset.acoustics.pattern_scales)),
          struck_(struck_squares(shapes_, asset.surface.normals)),
          radiated_(squares_of(patterns_)),
          tones_(tones()),
          by_place_(audibility(tones_, struck_, quietest_place)),
          by_direction_(audibility(member_tones(), radiated_, quietest_direction)),
          shape_coder_(shape_coder()),
          pattern_coder_(patterns_, by_direction_.weights, {}) {}

    void pack(double price, Packed& packed) const {
        packed.shapes = shape_coder_.pack(price);
        packed.patterns = pattern_coder_.pack(price);
    }

    void restore_levels(Packed& packed) const {
        if (shapes_.values.empty()) return;
        restore_energy(
            struck_,
            struck_squares(coarse_.interpolated(unpacked_rows(packed.shapes)), asset_.surface.normals),
            by_place_.levels, packed.shapes.scales);
        restore_energy(radiated_, squares_of(unpacked_rows(packed.patterns)), by_direction_.levels,
                       packed.patterns.scales);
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

    [[nodiscard]] TableCoder shape_coder() const {
        const std::size_t modes = tones_.size();
        if (modes == 0) return {{}, {}, {}};
        // So that a lively part's motion does not leak into a still one beside it.
        std::vector<float> stillness;
        for (std::size_t vertex = 0; vertex < shapes_.count; ++vertex) {
            const std::span levels = by_place_.levels[vertex];
            stillness.push_back(static_cast<float>(modes) /
                                std::accumulate(levels.begin(), levels.end(), 0.0F));
        }
        Rows shapes = coarse_.fitted(shapes_, stillness);
        const Rows heard =
            audibility(tones_, struck_squares(shapes, coarse_.surface().normals), quietest_place).weights;
        Rows weights{shapes.count, shapes.columns};
        for (std::size_t vertex = 0; vertex < shapes.count; ++vertex) {
            for (std::size_t c = 0; c < shapes.columns; ++c)
                weights[vertex][c] = heard[vertex][c % modes] / 3;
        }
        return {std::move(shapes), std::move(weights), {.scales = modes}};
    }

    const Asset& asset_;
    const CoarseSurface& coarse_;
    Rows shapes_;
    Rows patterns_;
    Rows struck_;
    Rows radiated_;
    std::vector<Tone> tones_;
    Audibility by_place_;
    Audibility by_direction_;
    TableCoder shape_coder_;
    TableCoder pattern_coder_;
};

/// Levels are logarithms already. A band that a vertex lacks stays so, and does not drag down its neighbours.
TableCoder tail_level_coder(const Tail& tail, const CoarseSurface& coarse) {
    if (tail.empty()) return {{}, {}, {}};
    const Rows fine = Rows::of(tail.levels, 2 * tail.band_count());
    std::vector<float> lowest(fine.columns, UINT8_MAX);
    for (std::size_t i = 0; i < fine.values.size(); ++i) {
        if (fine.values[i] > 0) lowest[i % fine.columns] = std::min(lowest[i % fine.columns], fine.values[i]);
    }
    Rows filled = fine;
    for (std::size_t i = 0; i < fine.values.size(); ++i)
        filled.values[i] = std::max(fine.values[i], lowest[i % fine.columns]);
    Rows levels = coarse.fitted(filled);
    const Rows sampled = coarse.sampled(fine);
    for (std::size_t i = 0; i < levels.values.size(); ++i)
        levels.values[i] = sampled.values[i] > 0 ? std::max(levels.values[i], 1.0F) : 0;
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
Asset sounding_rest(Use use, const Asset& asset, const CoarseSurface& coarse) {
    Asset rest = asset;
    const auto forget = [](auto&... parts) { ((parts = {}), ...); };
    forget(rest.appearance, rest.solid, rest.lattice, rest.springs, rest.collision, rest.facts.repair_sites,
           rest.wall.envelope, rest.parts.of_tets, rest.coverage.complete_to_hz);
    forget(rest.modes.shapes, rest.modes.shape_scales, rest.acoustics.patterns, rest.acoustics.pattern_scales,
           rest.tail.axes, rest.tail.levels, rest.tail.patterns, rest.air.patterns, rest.air.mouth_patterns,
           rest.air.wall_shares);
    if (!can_be_soft(use)) forget(rest.air.pressures);
    rest.modes.solved.size = 0;  // so that no cook rescales these modes
    rest.surface = coarse.surface();
    rest.parts.of_vertices = coarse.sampled(asset.parts.of_vertices);
    rest.tail.groups = coarse.sampled(asset.tail.groups);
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

/// A soft body's collision shell and mid-surface are made from the Surface, so it keeps that whole.
std::size_t vertices_for(Use use, const Asset& asset) {
    if (can_be_soft(use)) return asset.surface.positions.size();
    const std::size_t modes = asset.modes.count();
    if (modes == 0) return fewest_vertices;
    const std::size_t each =
        37 + modes + (asset.tail.empty() ? 0 : 8 + asset.tail.band_count());  // typical bytes
    return std::clamp(std::min(most_shape_values / (3 * modes), bytes_for_vertices / each), fewest_vertices,
                      most_vertices);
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

    const CoarseSurface coarse(asset.surface, vertices_for(use, asset), liveliest_vertex(asset));
    Asset rest = sounding_rest(use, asset, coarse);
    Packed packed{.tail_axes = packed_directions(coarse.sampled(asset.tail.axes))};
    if (!can_be_soft(use) && rest.surface.positions.size() <= UINT16_MAX)
        pack_surface(std::exchange(rest.surface, {}), packed);

    const SolvedCoder solved(asset, coarse);
    const TableCoder tail_levels = tail_level_coder(asset.tail, coarse);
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
        const Result<std::vector<std::byte>> finest = encode_asset(without_masks(rest), packed);
        TETRACHORD_TRY(finest);
        const std::size_t others = finest->size() - bytes;
        const std::size_t allowed = allowed_bytes_per_mode * std::max(asset.modes.count(), usual_modes);
        for (double price = lowest_price; others + bytes > allowed && price < highest_price;) {
            // Doubling the price takes about a seventh off the tables.
            const double excess = static_cast<double>(others + bytes - allowed) / static_cast<double>(bytes);
            price = std::min(price * std::exp2(0.1 + 6 * excess), highest_price);
            bytes = pack(price);
        }
    }
    solved.restore_levels(packed);

    if (use == Use::sound) return encode_asset(without_masks(std::move(rest)), packed);
    rest.appearance = asset.appearance;
    if (can_be_rigid(use)) rest.collision = asset.collision;
    if (can_be_soft(use)) {
        rest.lattice = asset.lattice;
        rest.springs = asset.springs;
    }
    return encode_asset(rest, packed);
}

Status save_for(Use use, const Path& path, const Asset& asset) {
    const Result<std::vector<std::byte>> bytes = encode_for(use, asset);
    TETRACHORD_TRY(bytes);
    return write_file(path, {reinterpret_cast<const char*>(bytes->data()), bytes->size()});
}

}  // namespace tetrachord::springgen
