// A wall's side is grown from a seed. It takes any neighbour that does not lie behind what it has, and runs
// on over the rim for about the wall's thickness. Both sides are tried, and the one that holds more is the
// inside.
#include "tools/tetconvert/wall/sides.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <queue>

#include "formats/support/disjoint_sets.hpp"
#include "tools/tetconvert/wall/hinges.hpp"
#include "tools/tetconvert/wall/soundings.hpp"

namespace tetrachord::convert {
namespace {

/// A side runs on past its wall for this many sections of what it runs over, and turns this far. A round rim
/// is 1.6 across, and the other side begins at half a turn.
constexpr double rim_reach = 2;
constexpr double most_rim_turn = 2.2;  // rad

constexpr double lip_cosine = 0.9;
constexpr double least_mouth_share = 0.005;  // of the inside's area; a tube's two mouths cancel

/// A fold that is crossed only when there is no gentler way on.
constexpr double steep_fold = 0.7;  // rad

/// The least breadth of a wall, in thicknesses; a disc's breadth is its radius. A ring of round section
/// has 1.3 and a mortar 4. A flat thing must be broader, or every tin and book would be a sheet.
constexpr double least_vessel_breadth = 1.5;
constexpr double least_flat_breadth = 4;

/// A wall is a vessel's if it holds this share of its own volume. A fat dinner plate holds about a half.
constexpr double vessel_capacity = 0.25;

/// A wall with less of its piece's surface is an ear or a fin, and stays a closed part of that.
constexpr double least_wall_share = 0.03;

/// What stands on a dropped side goes with it if its area is under this many squared thicknesses.
constexpr double crumb_area = 8;

/// One side of a wall, with its rim.
struct WallSide {
    std::vector<Index> faces;  // the first is its seed
    double border = 0;         // its length
    DVec3 border_centre{0};

    // Of the wall's own faces, without the rim.
    double area = 0;
    DVec3 vector_area{0};
    double volume = 0;       // behind them
    double cone_volume = 0;  // between them and the origin

    /// The volume between the wall's faces and a point; negative if they look away from it.
    [[nodiscard]] double capacity(const DVec3& apex) const {
        return dot(vector_area, apex) / 3 - cone_volume;
    }
    [[nodiscard]] double thickness() const { return volume / area; }
    [[nodiscard]] double breadth() const { return 2 * area / (border * thickness()); }
};

class SideFinder {
public:
    explicit SideFinder(const TriangleMesh& boundary)
        : mesh_(boundary),
          hinges_(boundary),
          soundings_(take_soundings(boundary)),
          tried_(soundings_.size()),
          sides_{std::vector(soundings_.size(), Fate::kept)} {
        drop_cavities();
    }

    Sides run(Interior interior) {
        std::vector<Index> seeds(soundings_.size());
        std::iota(seeds.begin(), seeds.end(), 0);
        std::ranges::stable_sort(seeds, std::greater<>(), [&](Index face) { return soundings_[face].area; });
        for (const Index seed : seeds) {
            if (interior != Interior::hollow && !tried_[seed] && soundings_[seed].on_wall())
                try_wall(seed, interior == Interior::sheet);
        }
        return std::move(sides_);
    }

private:
    [[nodiscard]] bool kept(Index face) const { return sides_.fates[face] == Fate::kept; }

    [[nodiscard]] bool behind_dropped(Index face) const {
        const Sounding& own = soundings_[face];
        return !own.edge_on() && own.share([&](Index other) { return !kept(other); }) >= 0.5;
    }

    /// Of the cone from the origin to the face, signed.
    [[nodiscard]] double cone_volume(Index face) const {
        return soundings_[face].area *
               dot(soundings_[face].normal, mesh_.vertices[mesh_.triangles[face][0]]) / 3;
    }

    /// Whether a face looks out of the mouth, and has no parallel side under it as a shoulder has.
    [[nodiscard]] bool is_lip(Index face, const DVec3& mouth) const {
        const Sounding& own = soundings_[face];
        const auto parallel = [&](Index other) {
            return dot(own.normal, soundings_[other].normal) < -lip_cosine;
        };
        return dot(own.normal, mouth) > lip_cosine && !(own.on_wall() && own.share(parallel) >= 0.5);
    }

    /// The wall face that lies most squarely behind the bulk of a side, and so is on neither a rim nor a
    /// handle.
    [[nodiscard]] Index opposite_of(const WallSide& side) const {
        std::vector<double> votes(soundings_.size());
        for (const Index face : side.faces) {
            const Sounding& own = soundings_[face];
            for (const Index other : own.opposites) {
                if (other == none || !kept(other) || !own.on_wall() || !soundings_[other].on_wall()) continue;
                const double squareness = std::pow(dot(own.normal, soundings_[other].normal), 8);
                votes[other] += squareness * std::min(own.width, 1.0) * own.area /
                                static_cast<double>(own.opposites.size());
            }
        }
        for (const Index face : side.faces) votes[face] = 0;
        const auto best = std::ranges::max_element(votes);
        return *best > 0 ? static_cast<Index>(best - votes.begin()) : none;
    }

    void set_fate(std::span<const Index> faces, Fate fate) {
        for (const Index face : faces) sides_.fates[face] = fate;
    }

    /// The faces, joined where two that are kept meet.
    [[nodiscard]] DisjointSets kept_pieces() const {
        DisjointSets pieces(soundings_.size());
        for (Side side = 0; side < hinges_.size(); ++side) {
            const Index other = hinges_.across(side);
            if (other != none && kept(side / 3) && kept(other)) pieces.join(side / 3, other);
        }
        return pieces;
    }

    /// It also measures the shells.
    void drop_cavities() {
        shell_areas_.resize(soundings_.size());
        for (const std::vector<Index>& shell : kept_pieces().sets()) {
            double volume = 0;
            double area = 0;
            for (const Index face : shell) {
                volume += cone_volume(face);
                area += soundings_[face].area;
            }
            for (const Index face : shell) shell_areas_[face] = area;
            if (volume < 0) set_fate(shell, Fate::dropped);
        }
    }

    /// How far the far corner of the face across `side` lies from the wall, given how far the side's ends do.
    [[nodiscard]] double run_across(Side side, Index corner, const std::vector<double>& runs) const {
        const auto [a, b] = hinges_.ends(side);
        const DVec3 along = mesh_.vertices[b] - mesh_.vertices[a];
        const DVec3 out = mesh_.vertices[corner] - mesh_.vertices[a];
        const double foot = std::clamp(dot(out, along) / dot(along, along), 0.0, 1.0);
        return std::min(runs[corner], std::lerp(runs[a], runs[b], foot) + distance(out, foot * along));
    }

    /// Leaves the fates as they were. `mouth` is the way that a vessel opens, if that is known: a rim that
    /// looks that way is taken even where the wall leans in under it.
    WallSide grow(Index seed, const DVec3& mouth = DVec3(0)) {
        struct Step {
            double run;  // from the wall
            int steep_folds;
            std::size_t order;
            Index face;
            double turn;  // rad, since the wall

            auto operator<=>(const Step&) const = default;
        };
        std::priority_queue<Step, std::vector<Step>, std::greater<>> front;
        std::vector<double> runs(mesh_.vertices.size(), std::numeric_limits<double>::infinity());
        std::vector<Index> faces;
        for (front.push({.face = seed}); !front.empty();) {
            const Step step = front.top();
            front.pop();
            if (!kept(step.face) || (behind_dropped(step.face) && !is_lip(step.face, mouth))) continue;
            sides_.fates[faces.emplace_back(step.face)] = Fate::dropped;
            const bool on_wall = soundings_[step.face].on_wall() && !is_lip(step.face, mouth);
            for (const Index corner : mesh_.triangles[step.face])
                runs[corner] = on_wall ? 0 : std::min(runs[corner], step.run);
            for (Side side = 3 * step.face; side < 3 * step.face + 3; ++side) {
                const Index next = hinges_.across(side);
                const double turn = (on_wall ? 0 : step.turn) + hinges_.angle(side);
                if (next == none || !kept(next) || (turn > most_rim_turn && !is_lip(next, mouth))) continue;
                const Sounding& there = soundings_[next];
                const bool lip = is_lip(next, mouth);
                const bool goes_on = there.on_wall() && !lip;
                const auto [a, b] = hinges_.ends(side);
                const double run =
                    goes_on ? std::min(runs[a], runs[b]) : run_across(side, hinges_.far_corner(side), runs);
                const int steep_folds = step.steep_folds + (hinges_.angle(side) > steep_fold ? 1 : 0);
                if (goes_on || run <= rim_reach * (lip ? there.width : std::min(there.width, there.depth)))
                    front.push({run, steep_folds, faces.size(), next, turn});
            }
        }
        WallSide grown = measure_side(std::move(faces));
        set_fate(grown.faces, Fate::kept);
        return grown;
    }

    /// The faces must be dropped.
    WallSide measure_side(std::vector<Index> faces) {
        WallSide grown{std::move(faces)};
        for (const Index face : grown.faces) {
            tried_[face] = true;
            if (const Sounding& own = soundings_[face]; own.on_wall()) {
                grown.area += own.area;
                grown.vector_area += own.area * own.normal;
                grown.volume += own.area * own.depth;
                grown.cone_volume += cone_volume(face);
            }
            for (Side side = 3 * face; side < 3 * face + 3; ++side) {
                if (hinges_.across(side) != none && !kept(hinges_.across(side))) continue;
                const auto [a, b] = hinges_.ends(side);
                grown.border += hinges_.length(side);
                grown.border_centre += hinges_.length(side) * (mesh_.vertices[a] + mesh_.vertices[b]) / 2.0;
            }
        }
        if (grown.border > 0) grown.border_centre /= grown.border;
        return grown;
    }

    void try_wall(Index seed, bool insist) {
        WallSide inside = grow(seed);
        const Index opposite = opposite_of(inside);
        if (opposite == none) return;
        WallSide outside = grow(opposite);
        // The first seed may have been on a handle, from which either side can be reached.
        if (const Index back = opposite_of(outside); back != none) inside = grow(back);
        if (inside.area == 0 || outside.area == 0) return;
        const DVec3 apex = (inside.border_centre + outside.border_centre) / 2.0;
        const double capacity =
            (inside.capacity(apex) - outside.capacity(apex)) / (inside.volume + outside.volume);
        const double holds = std::min(std::abs(capacity) / vessel_capacity, 1.0);
        // Of two sides that hold little, the outside is the larger: it has the dome, the knob or the legs.
        if (holds < 0.5 ? outside.area < inside.area : capacity < 0) std::swap(inside, outside);
        const double needed = std::lerp(least_flat_breadth, least_vessel_breadth, insist ? 1 : holds);
        if (std::max(inside.breadth(), outside.breadth()) < needed) return;
        if (inside.area < least_wall_share * shell_areas_[seed]) return;
        if (holds == 1 && length(inside.vector_area) > least_mouth_share * inside.area)
            inside = grow(inside.faces.front(), normalize(inside.vector_area));
        if (!drop(inside) && (holds == 1 || !drop(outside))) return;
        ++(holds == 1 ? sides_.vessel_walls : sides_.flat_walls);
        if (holds == 1 && inside.area > sides_.vessel_area) {
            sides_.vessel_area = inside.area;
            sides_.vessel_thickness = inside.thickness();
        }
    }

    /// Fails, and changes nothing, if something would be left hanging in the air.
    bool drop(const WallSide& side) {
        const std::size_t pieces = place_footings();
        const std::vector<Fate> before = sides_.fates;
        set_fate(side.faces, Fate::dropped);
        drop_teeth(side.thickness());
        drop_islands(side.thickness());
        if (place_footings() <= pieces) return true;
        sides_.fates = before;
        return false;
    }

    /// Evens out the border of a scan.
    void drop_teeth(double thickness) {
        for (int pass = 0; pass < 3; ++pass) {
            for (Index face = 0; face < soundings_.size(); ++face) {
                int gone = 0;
                for (Side side = 3 * face; side < 3 * face + 3; ++side)
                    gone += hinges_.across(side) != none && !kept(hinges_.across(side)) ? 1 : 0;
                if (gone >= 2 && kept(face) && soundings_[face].area < square(thickness) &&
                    !behind_dropped(face))
                    sides_.fates[face] = Fate::dropped;
            }
        }
    }

    /// Drops what a side has grown round: crumbs, and stretches where the wall is too thick to look like one.
    void drop_islands(double thickness) {
        DisjointSets pieces = kept_pieces();
        std::vector<Index> islands;
        for (const std::vector<Index>& piece : pieces.sets()) {
            double area = 0;
            double own_area = 0;  // with nothing behind it but itself, or what was dropped
            bool cut_off = false;
            for (const Index face : piece) {
                const auto elsewhere = [&](Index other) {
                    return kept(other) && pieces.find(other) != piece[0];
                };
                area += soundings_[face].area;
                own_area += soundings_[face].area * soundings_[face].share(std::not_fn(elsewhere));
                for (Side side = 3 * face; side < 3 * face + 3; ++side)
                    cut_off |= hinges_.across(side) != none && !kept(hinges_.across(side));
            }
            if (cut_off && (own_area < area / 4 || area < crumb_area * square(thickness)))
                islands.insert(islands.end(), piece.begin(), piece.end());
        }
        set_fate(islands, Fate::dropped);
    }

    /// Marks where a kept piece stands on a dropped side, with another piece behind that. Returns how many
    /// separate things there are with those joined.
    std::size_t place_footings() {
        DisjointSets pieces = kept_pieces();
        DisjointSets joined = pieces;
        for (Side side = 0; side < hinges_.size(); ++side) {
            const Index floor = hinges_.across(side);
            if (floor == none || !kept(side / 3) || kept(floor) || hinges_.angle(side) > footing_fold)
                continue;
            for (const Index behind : soundings_[floor].opposites) {
                if (behind == none || !kept(behind) || pieces.find(behind) == pieces.find(side / 3)) continue;
                sides_.fates[floor] = Fate::footing;
                joined.join(behind, side / 3);
            }
        }
        std::size_t count = 0;
        for (Index face = 0; face < soundings_.size(); ++face)
            count += kept(face) && joined.find(face) == face ? 1 : 0;
        return count;
    }

    const TriangleMesh& mesh_;
    Hinges hinges_;
    std::vector<Sounding> soundings_;
    std::vector<double> shell_areas_;  // of the closed surface that each face is in
    std::vector<bool> tried_;
    Sides sides_;
};

}  // namespace

Sides find_sides(const TriangleMesh& boundary, Interior interior) {
    return SideFinder(boundary).run(interior);
}

}  // namespace tetrachord::convert
