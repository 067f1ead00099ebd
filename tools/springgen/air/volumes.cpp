#include "tools/springgen/air/volumes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/support/disjoint_sets.hpp"

namespace tetrachord::springgen {
namespace {

constexpr int top_level = 4;
constexpr double extent_unit = 64;  // in a cell
constexpr std::size_t mouth_samples = 32;

/// The share of a face's energy that takes its own two pressures, not its group's. With none, a sliver that
/// touches only a larger leaf would be nearly free, and ring at a false low frequency.
constexpr double unshared = 0.15;

void for_each_cell(const GridLayout& grid, auto&& visit) {
    Index cell = 0;
    for (int z = 0; z < grid.size.z; ++z) {
        for (int y = 0; y < grid.size.y; ++y) {
            for (int x = 0; x < grid.size.x; ++x) visit(cell++, glm::ivec3(x, y, z));
        }
    }
}

}  // namespace

AirVolumes::AirVolumes(const AirGrid& grid, std::vector<std::uint8_t> hollow, Index seed, int hollow_level)
    : grid_(grid),
      hollow_(std::move(hollow)),
      hollow_level_(hollow_level),
      reached_(grid.count()),
      levels_(grid.count(), top_level),
      extents_(grid.count(), glm::u8vec3(extent_unit)) {
    grid.flood(seed, 0, reached_);
    sealed_ = reached_ == hollow_;
    for (const AirGrid::Wall& wall : grid.walls) {
        std::uint8_t& extent = extents_[wall.cell][wall.axis];
        extent = std::max(extent + std::lround((wall.distance - 0.5) * extent_unit), 1L);
    }
    for_each_cell(grid, [&](Index cell, glm::ivec3 at) {
        while (in_hollow(cell) && levels_[cell] > hollow_level) split(at, levels_[cell]);
    });
    gather();
}

/// Halves the leaf of this level that holds a cell, unless that has been done.
void AirVolumes::split(glm::ivec3 cell, int level) {
    const glm::ivec3 from = cell >> level << level;
    if (level == 0 || levels_[grid_.index(from)] != level) return;
    const glm::ivec3 to = min(from + (1 << level), grid_.size);
    for (int z = from.z; z < to.z; ++z) {
        for (int y = from.y; y < to.y; ++y)
            std::fill_n(levels_.begin() + grid_.index({from.x, y, z}), to.x - from.x, level - 1);
    }
}

void AirVolumes::gather() {
    DisjointSets sets(grid_.count());
    for_each_cell(grid_, [&](Index cell, glm::ivec3 at) {
        if (reached_[cell] == 0) return;
        const int last = (1 << levels_[cell]) - 1;
        for (int axis = 0; axis < 3; ++axis) {
            if ((at[axis] & last) != last && grid_.is_linked(cell, axis))
                sets.join(cell, cell + grid_.strides()[axis]);
        }
    });
    volumes_.clear();
    owners_.assign(grid_.count(), no_volume);
    for_each_cell(grid_, [&](Index cell, glm::ivec3 at) {
        if (reached_[cell] == 0) return;
        const Index root = sets.find(cell);
        const int level = levels_[cell];
        owners_[cell] = root == cell ? static_cast<Index>(volumes_.size()) : owners_[root];
        if (root == cell) volumes_.push_back({.corner = at >> level << level, .level = level});
    });
    measure();
    group_faces();
    if (!sealed_) open_border();
}

void AirVolumes::measure() {
    std::vector<double> in_hollow(volumes_.size());
    std::vector<std::vector<Face>> above(volumes_.size());
    for (Index cell = 0; cell < grid_.count(); ++cell) {
        const Index owner = owners_[cell];
        if (owner == no_volume) continue;
        const DVec3 extent = DVec3(extents_[cell]) / extent_unit;
        const double size = extent.x * extent.y * extent.z;
        volumes_[owner].size += size;
        in_hollow[owner] += size * hollow_[cell];
        for (int axis = 0; axis < 3; ++axis) {
            const Index next = cell + grid_.strides()[axis];
            if (!grid_.is_linked(cell, axis) || owners_[next] == owner) continue;
            std::vector<Face>& faces = above[owner];
            auto face = std::ranges::find(faces, owners_[next], &Face::upper);
            if (face == faces.end()) face = faces.insert(face, {owner, owners_[next], axis, 0});
            const DVec3 mean = (extent + DVec3(extents_[next]) / extent_unit) / 2.0;
            face->area += mean[(axis + 1) % 3] * mean[(axis + 2) % 3];
        }
    }
    faces_.clear();
    for (std::size_t i = 0; i < volumes_.size(); ++i) {
        volumes_[i].inside = 2 * in_hollow[i] > volumes_[i].size;
        faces_.insert(faces_.end(), above[i].begin(), above[i].end());
    }
    for (const AirGrid::Wall& wall : grid_.walls) {
        if (owners_[wall.cell] != no_volume) volumes_[owners_[wall.cell]].wall_area += wall.cosine;
    }
}

void AirVolumes::group_faces() {
    std::map<std::tuple<Index, int, bool>, std::vector<Index>> by_larger;
    groups_.clear();
    for (Index i = 0; i < faces_.size(); ++i) {
        const Face& face = faces_[i];
        const int step = volumes_[face.upper].level - volumes_[face.lower].level;
        (step == 0 ? groups_.emplace_back()
                   : by_larger[{step > 0 ? face.upper : face.lower, face.axis, step > 0}])
            .push_back(i);
    }
    for (auto& [side, group] : by_larger) groups_.push_back(std::move(group));
}

/// Past the border, the pressure falls as that of sources spread over the mouths does.
void AirVolumes::open_border() {
    std::vector<const Face*> mouth;
    for (const Face& face : faces_) {
        if (is_mouth(face)) mouth.push_back(&face);
    }
    if (mouth.empty()) return;
    const std::size_t stride = mouth.size() / mouth_samples + 1;
    const auto field_at = [&](const DVec3& point) {  // minus its gradient, and its value
        glm::dvec4 sum(0);
        for (std::size_t i = 0; i < mouth.size(); i += stride) {
            const DVec3 apart = point - centre(*mouth[i]);
            const double square_distance = dot(apart, apart) + mouth[i]->area;
            sum += glm::dvec4(apart / square_distance, 1) * (mouth[i]->area / std::sqrt(square_distance));
        }
        return sum;
    };
    std::vector<std::array<double, 6>> areas(volumes_.size());
    for_each_cell(grid_, [&](Index cell, glm::ivec3 at) {
        for (int axis = 0; axis < 3 && owners_[cell] != no_volume; ++axis) {
            if (at[axis] == 0) ++areas[owners_[cell]][axis];
            if (at[axis] == grid_.size[axis] - 1) ++areas[owners_[cell]][3 + axis];
        }
    });
    for (std::size_t i = 0; i < volumes_.size(); ++i) {
        for (int side = 0; side < 6; ++side) {
            if (areas[i][side] == 0) continue;
            const int axis = side % 3;
            DVec3 border = volumes_[i].centre();
            border[axis] = side < 3 ? -0.5 : grid_.size[axis] - 0.5;
            volumes_[i].leak +=
                areas[i][side] * std::abs(field_at(border)[axis]) / field_at(volumes_[i].centre()).w;
        }
    }
}

DVec3 AirVolumes::centre(const Face& face) const {
    const Volume& lower = volumes_[face.lower];
    const Volume& upper = volumes_[face.upper];
    DVec3 point = (lower.level < upper.level ? lower : upper).centre();
    point[face.axis] = upper.corner[face.axis] - 0.5;
    return point;
}

std::vector<AirVolumes::Term> AirVolumes::terms() const {
    std::vector<Term> terms;
    for (const std::vector<Index>& group : groups_) {
        const double alone = group.size() == 1 ? 1 : unshared;
        double room = 0;
        for (const Index i : group) {
            const Face& face = faces_[i];
            const double weight = std::sqrt(alone * face.area / span(face));
            terms.push_back({{face.lower, face.upper}, {-weight, weight}});
            room += face.area * span(face);
        }
        if (group.size() == 1) continue;
        Term& shared = terms.emplace_back();
        for (const Index i : group) {
            const double weight = faces_[i].area * std::sqrt((1 - unshared) / room);
            shared.volumes.insert(shared.volumes.end(), {faces_[i].lower, faces_[i].upper});
            shared.weights.insert(shared.weights.end(), {-weight, weight});
        }
    }
    for (Index i = 0; i < volumes_.size(); ++i) {
        if (volumes_[i].leak > 0) terms.push_back({{i}, {std::sqrt(volumes_[i].leak)}});
    }
    return terms;
}

std::vector<double> AirVolumes::slopes(std::span<const double> pressures) const {
    std::vector<double> slopes(faces_.size());
    for (const std::vector<Index>& group : groups_) {
        double sum = 0;
        double room = 0;
        for (const Index i : group) {
            const Face& face = faces_[i];
            slopes[i] = (pressures[face.upper] - pressures[face.lower]) / span(face);
            sum += slopes[i] * face.area * span(face);
            room += face.area * span(face);
        }
        for (const Index i : group) slopes[i] += (1 - unshared) * (sum / room - slopes[i]);
    }
    return slopes;
}

void AirVolumes::refine(std::span<const double> pressures, double share) {
    const std::vector<double> slope = slopes(pressures);
    std::vector<double> energies(volumes_.size());
    double total = 0;
    for (std::size_t i = 0; i < faces_.size(); ++i) {
        const double density = faces_[i].area * square(slope[i]);
        for (const Index side : {faces_[i].lower, faces_[i].upper})
            energies[side] += density * volumes_[side].width() / 2;
        total += density * span(faces_[i]);
    }
    for (std::size_t i = 0; i < volumes_.size(); ++i) {
        if (energies[i] > share * total) split(volumes_[i].corner, volumes_[i].level);
    }
    gather();
}

}  // namespace tetrachord::springgen
