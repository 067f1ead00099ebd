#include "tools/tetconvert/repair/classify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "formats/container.hpp"
#include "tools/tetconvert/repair/chambers.hpp"
#include "tools/tetconvert/repair/holes.hpp"

namespace tetrachord::convert {
namespace {

// Areas here are shares of the component's, and count only what no solid covers.
constexpr double large_hole = 0.015;
constexpr double most_large_holes = 0.10;  // a bust's base is 0.03, and the mouth of a tall cup 0.14
constexpr double most_holes = 0.45;
constexpr double narrowest_mouth = 0.004;  // a bottle's is about 0.01

constexpr double stray_share = 1e-3;     // of all the area: a sheet this small beside solids is debris
constexpr double fragment_share = 0.03;  // and so is one this small that hangs between a solid's vertices
constexpr double resting_gap = 2e-3;
constexpr double clear_agreement = 0.8;
constexpr std::size_t cover_samples = 64;
constexpr int burial_rounds = 3;

/// The share of the faces' area that lies in or on a region.
double covered_share(std::span<const DVec3> points, std::span<const Face> faces, const Region& region) {
    const double step = measure(points, faces).area / cover_samples;
    std::size_t taken = 0;
    std::size_t covered = 0;
    double area = 0;
    for (const Face& face : faces) {
        const auto& [a, b, c] = face.corners;
        for (area += length(vector_area(points, face.corners)); (taken + 0.5) * step < area; ++taken) {
            // An additive recurrence spreads the samples evenly over a face.
            glm::dvec2 uv = fract(glm::dvec2(0.7548777, 0.5698403) * (taken + 1.0));
            if (uv.x + uv.y > 1) uv = 1.0 - uv;
            const DVec3 point = points[a] + uv.x * (points[b] - points[a]) + uv.y * (points[c] - points[a]);
            covered +=
                region.tree().nearest(point, resting_gap).distance <= resting_gap || region.contains(point)
                    ? 1
                    : 0;
        }
    }
    return taken == 0 ? 1 : static_cast<double>(covered) / taken;
}

class Classifier {
public:
    Classifier(std::span<const DVec3> points, Openings openings, std::optional<double> thickness,
               RepairLog& log)
        : points_(points), openings_(openings), thickness_(thickness), log_(log) {}

    Classified run(std::vector<Face> faces) {
        total_area_ = measure(points_, faces).area;
        sort_out(std::move(faces));
        count_turned();
        cap_lost_faces();
        take_enclosed();
        cap_solids(nullptr);
        for (int round = 0; round < burial_rounds && !open_.empty() && !result_.solids.empty(); ++round) {
            const Region region(to_shells(points_, result_.solids));
            drop_debris(region);
            if (!cap_solids(&region)) break;
        }
        std::ranges::move(open_, std::back_inserter(result_.sheets));
        drop_copies();
        report();
        return std::move(result_);
    }

private:
    /// Taking a component away can leave two faces at an edge that had more, and so join others.
    void sort_out(std::vector<Face> faces) {
        for (int round = 0; round < 4; ++round) {
            open_ = find_components(points_, std::move(faces));
            if (!take_closed() || open_.size() < 2) return;
            faces = faces_of(open_);
        }
    }

    bool take_closed() {
        for (Component& component : open_) {
            if (!component.closed()) continue;
            (encloses_something(measure(points_, component.faces)) ? result_.solids : result_.sheets)
                .push_back(std::move(component));
        }
        return std::erase_if(open_, [](const Component& component) { return component.closed(); }) != 0;
    }

    void count_turned() {
        for (const std::vector<Component>* components : {&result_.solids, &open_}) {
            for (const Face& face : faces_of(*components)) {
                if (face.given >= 0) continue;
                ++turned_;
                log_.mark(centroid(points_, face.corners));
            }
        }
    }

    void add_cap(Component& component, const Hole& hole) {
        component.faces.insert(component.faces.end(), hole.cap.begin(), hole.cap.end());
        for (const Face& face : hole.cap) log_.mark(centroid(points_, face.corners));
        ++holes_;
    }

    /// A ring that other components also meet is a junction, and no hole.
    void cap_lost_faces() {
        std::vector<Edge> borders;
        for (const Component& component : open_) {
            for (const auto& [a, b] : component.border) borders.push_back(ordered(a, b));
        }
        std::ranges::sort(borders);
        for (Component& component : open_) {
            std::vector<Hole> holes = find_holes(points_, component);
            keep_lost_faces(holes, measure(points_, component.faces).area);
            std::erase_if(holes, [&](const Hole& hole) {
                return std::ranges::equal_range(borders, ordered(hole.ring[0], hole.ring[1])).size() > 1;
            });
            for (const Hole& hole : holes) add_cap(component, hole);
            if (!holes.empty()) component.border = border_of(component.faces);
        }
        take_closed();
    }

    void take_enclosed() {
        std::vector<Component> chambers = take_chambers(points_, open_);
        chambers_ = chambers.size();
        if (chambers.empty()) return;
        std::ranges::move(chambers, std::back_inserter(result_.solids));
        sort_out(faces_of(open_));
    }

    /// Caps the component if it is a solid with holes. Holes that lie in or on the `others` count for
    /// nothing.
    bool cap_if_solid(Component& component, const Region* others) {
        const std::vector<Hole> holes = find_holes(points_, component);
        const double area = measure(points_, component.faces).area;
        double all = 0;
        double large = 0;
        double largest = 0;
        std::vector<Face> capped = component.faces;
        for (const Hole& hole : holes) {
            const double share =
                hole.area / area * (others != nullptr ? 1 - covered_share(points_, hole.cap, *others) : 1);
            all += share;
            large += share > large_hole ? share : 0;
            largest = std::max(largest, share);
            capped.insert(capped.end(), hole.cap.begin(), hole.cap.end());
        }
        const ComponentMeasures whole = measure(points_, capped);
        const bool has_walls = thickness_ && 2 * std::abs(whole.volume) < *thickness_ * whole.area;
        const bool vessel = thickness_ && largest > narrowest_mouth && !has_walls;
        const bool solid = openings_ == Openings::automatic
                               ? large <= most_large_holes && all <= most_holes && !vessel
                               : openings_ == Openings::cap;
        if (!solid || !encloses_something(whole)) return false;
        for (const Hole& hole : holes) add_cap(component, hole);
        component.border.clear();
        if (area > total_area_ / 2) widest_capped_ = largest;
        return true;
    }

    bool cap_solids(const Region* others) {
        for (Component& component : open_) cap_if_solid(component, others);
        return take_closed();
    }

    void drop_debris(const Region& solids) {
        std::vector<bool> on_solid(points_.size());
        for (const Triangle& triangle : solids.surface().triangles) {
            for (const Index point : triangle) on_solid[point] = true;
        }
        double small_area = 0;  // many small sheets, such as leaves, are not debris
        for (const Component& component : open_) {
            const double share = measure(points_, component.faces).area / total_area_;
            small_area += share < stray_share ? share : 0;
        }
        debris_ += std::erase_if(open_, [&](const Component& component) {
            const double share = measure(points_, component.faces).area / total_area_;
            const bool hangs =
                std::ranges::all_of(component.border, [&](const Edge& edge) { return on_solid[edge[0]]; });
            const bool scrap =
                component.faces.size() <= 4 &&
                ((share < stray_share && small_area < fragment_share) || (hangs && share < fragment_share));
            if (!scrap && covered_share(points_, component.faces, solids) < 1) return false;
            log_.mark(points_[component.faces[0].corners[0]]);
            return true;
        });
    }

    /// Drops a solid whose faces lie exactly where another's do.
    void drop_copies() {
        if (result_.solids.size() < 2) return;
        std::set<std::uint64_t> seen;
        copies_ = std::erase_if(result_.solids, [&](const Component& component) {
            std::uint64_t key = 0;
            for (Side side = 0; side < 3 * component.faces.size(); ++side) {
                key += hash_bytes(std::as_bytes(points_.subspan(ends_of(component.faces, side)[0], 1)));
            }
            return !seen.insert(key).second;
        });
    }

    void report() {
        log_.count("Turned", turned_, "flipped face", " the right way");
        log_.count("Capped", holes_, "hole");
        log_.count("Found", chambers_, "solid", " among faces that meet three or more to an edge");
        log_.count("Dropped", debris_, "stray or hidden piece", " of surface");
        log_.count("Dropped", copies_, "doubled part");
        if (widest_capped_ <= large_hole || openings_ == Openings::cap) return;
        log_.warnings.push_back(
            fmt::format("An opening of {:.0f}% of the surface was capped to make a solid. If the object is "
                        "open there, give "
                        "--openings keep{}; if not, --openings cap says so.",
                        100 * widest_capped_, thickness_ ? "" : " or a --thickness"));
    }

    std::span<const DVec3> points_;
    Openings openings_;
    std::optional<double> thickness_;
    RepairLog& log_;
    Classified result_;
    std::vector<Component> open_;
    double total_area_ = 0;
    double widest_capped_ = 0;
    std::size_t turned_ = 0;
    std::size_t holes_ = 0;
    std::size_t chambers_ = 0;
    std::size_t debris_ = 0;
    std::size_t copies_ = 0;
};

}  // namespace

Classified classify(std::span<const DVec3> points, std::vector<Face> faces, Openings openings,
                    std::optional<double> thickness, RepairLog& log) {
    return Classifier(points, openings, thickness, log).run(std::move(faces));
}

Shells to_shells(std::span<const DVec3> points, std::span<const Component> solids) {
    using enum Shells::Facing;
    Shells shells{{{points.begin(), points.end()}}};
    for (const Component& component : solids) {
        std::vector<Triangle> triangles(component.faces.size());
        std::ranges::transform(component.faces, triangles.begin(), &Face::corners);
        std::vector<Face> wound;  // caps have no winding of their own
        std::ranges::copy_if(component.faces, std::back_inserter(wound),
                             [](const Face& face) { return face.given != 0; });
        const double agreement =
            2 * wound.size() > component.faces.size() ? measure(points, wound).agreement : 0;
        shells.add(triangles, std::abs(agreement) < clear_agreement                     ? unclear
                              : agreement * measure(points, component.faces).volume > 0 ? outward
                                                                                        : inward);
    }
    return shells;
}

}  // namespace tetrachord::convert
