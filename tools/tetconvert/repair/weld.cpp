#include "tools/tetconvert/repair/weld.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "formats/support/disjoint_sets.hpp"
#include "tools/geometry/triangle_tree.hpp"

namespace tetrachord::convert {
namespace {

// Narrow cracks are closed first, so that a wide tolerance meets only the edges that are still open.
constexpr std::array<double, 5> crack_widths{1e-6, 1e-5, 1e-4, 1e-3, 4e-3};
constexpr double empty_edge = 1e-8;
constexpr double crack_share = 0.25;  // a crack is narrow beside the open edges at its ends

class Welder {
public:
    Welder(Soup& soup, RepairLog& log) : points_(soup.points), faces_(soup.faces), log_(log) {}

    void run() {
        merge_empty_edges();
        weld_seams();
        for (const double width : crack_widths) {
            if (!open_.empty()) weld_cracks(width);
            if (!open_.empty()) stitch(width);
        }
        log_.count("Welded", seam_vertices_, "vertex", " along seams", "vertices");
        log_.count("Closed cracks by merging", crack_vertices_, "vertex", "", "vertices");
        log_.count("Stitched", junctions_, "T-junction");
        log_.count("Dropped", degenerate_, "degenerate face");
        log_.count("Dropped", doubled_, "doubled face");
    }

private:
    /// Drops degenerate and doubled faces, and finds the open edges afresh.
    void tidy() {
        degenerate_ += std::erase_if(faces_, [](const Face& face) {
            const auto& [a, b, c] = face.corners;
            return a == b || b == c || c == a;
        });
        EdgeTable table(faces_);
        if (drop_doubles(table)) table = EdgeTable(faces_);
        open_.clear();
        reach_.assign(points_.size(), 0);
        for (std::size_t edge = 0; edge < table.size(); ++edge) {
            if (table[edge].size() % 2 == 0) continue;
            const auto [a, b] = ends_of(faces_, table[edge][0]);
            open_.push_back(table[edge][0]);
            const double span = crack_share * distance(points_[a], points_[b]) + 1e-300;
            for (const Index end : {a, b}) reach_[end] = std::max(reach_[end], span);
        }
    }

    bool drop_doubles(const EdgeTable& table) {
        std::vector<std::pair<Index, Side>> apexes;
        std::vector<bool> doubled(faces_.size());
        for (std::size_t edge = 0; edge < table.size(); ++edge) {
            apexes.clear();
            for (const Side side : table[edge])
                apexes.emplace_back(faces_[side / 3].corners[(side + 2) % 3], side);
            std::ranges::sort(apexes);
            for (std::size_t i = 1, first = 0; i < apexes.size(); ++i) {
                if (apexes[i].first != apexes[first].first) first = i;
                if (first == i) continue;
                const Side kept = apexes[first].second;
                doubled[apexes[i].second / 3] = true;
                if (ends_of(faces_, kept) != ends_of(faces_, apexes[i].second)) faces_[kept / 3].given = 0;
            }
        }
        const std::size_t dropped =
            std::erase_if(faces_, [&](const Face& face) { return doubled[&face - faces_.data()]; });
        doubled_ += dropped;
        return dropped != 0;
    }

    void renumber(auto&& number_of) {
        for (Face& face : faces_) {
            for (Index& corner : face.corners) corner = number_of(corner);
        }
        tidy();
    }

    void merge_empty_edges() {
        DisjointSets same(points_.size());
        for (Side side = 0; side < 3 * faces_.size(); ++side) {
            const auto [a, b] = ends_of(faces_, side);
            if (distance(points_[a], points_[b]) < empty_edge) same.join(a, b);
        }
        renumber([&](Index point) { return same.find(point); });
    }

    void weld_seams() {
        if (open_.empty()) return;
        std::vector<Index> same = first_at_same_point(points_);
        std::vector<Index> first_open(points_.size(), none);
        for (Index point = 0; point < points_.size(); ++point) {
            Index& first = first_open[same[point]];
            if (reach_[point] > 0 && first == none) first = point;
            same[point] = reach_[point] > 0 ? first : point;
            seam_vertices_ += same[point] != point ? 1 : 0;
        }
        if (seam_vertices_ != 0) renumber([&](Index point) { return same[point]; });
    }

    /// Calls visit(vertex, side, radius) for each vertex on an open edge and each open side that may be near
    /// it.
    void for_each_near_pair(double width, auto&& visit) const {
        TriangleMesh lines{points_};
        for (const Side side : open_) {
            const auto [a, b] = ends_of(faces_, side);
            lines.triangles.push_back({a, b, b});
        }
        const geometry::TriangleTree tree(lines);
        for (Index point = 0; point < points_.size(); ++point) {
            if (reach_[point] == 0) continue;
            const double radius = std::min(width, std::max(reach_[point], crack_widths[0]));
            tree.for_each_near({points_[point] - radius, points_[point] + radius},
                               [&](Index line) { visit(point, open_[line], radius); });
        }
    }

    void weld_cracks(double width) {
        // Vertices that share a face are apart by design, as on the two sides of a thin wall.
        std::vector<Edge> apart;
        for (Side side = 0; side < 3 * faces_.size() && width > crack_widths[0]; ++side) {
            const auto [a, b] = ends_of(faces_, side);
            if (reach_[a] > 0 && reach_[b] > 0 && distance(points_[a], points_[b]) <= width)
                apart.push_back(ordered(a, b));
        }
        std::ranges::sort(apart);
        DisjointSets clusters(points_.size());
        for_each_near_pair(width, [&](Index point, Side side, double radius) {
            for (const Index end : ends_of(faces_, side)) {
                const double gap = distance(points_[point], points_[end]);
                if (gap <= std::min(radius, std::max(reach_[end], crack_widths[0])) &&
                    !std::ranges::binary_search(apart, ordered(point, end))) {
                    clusters.join(point, end);
                }
            }
        });
        const std::size_t before = crack_vertices_;
        std::vector<Index> sizes(points_.size(), 1);
        for (Index point = 0; point < points_.size(); ++point) {
            const Index first = clusters.find(point);
            if (first == point) continue;
            points_[first] = mix(points_[first], points_[point], 1.0 / ++sizes[first]);
            log_.mark(points_[point]);
            ++crack_vertices_;
        }
        if (crack_vertices_ != before) renumber([&](Index point) { return clusters.find(point); });
    }

    /// Splits each open edge at the vertices that lie along it.
    void stitch(double width) {
        struct Junction {
            double gap = 1;
            Side side = none;
            double along = 0;
        };
        std::map<Index, Junction> nearest;
        for_each_near_pair(width, [&](Index point, Side side, double radius) {
            if (has(faces_[side / 3].corners, point)) return;
            const auto [a, b] = ends_of(faces_, side);
            const DVec3 line = points_[b] - points_[a];
            const double along = dot(points_[point] - points_[a], line) / dot(line, line);
            const double gap = distance(points_[point], points_[a] + along * line);
            const double from_end = std::min(along, 1 - along) * length(line);
            if (gap <= radius && gap < crack_share * from_end && from_end > width && gap < nearest[point].gap)
                nearest[point] = {gap, side, along};
        });
        std::map<Index, std::vector<std::pair<double, Index>>>
            by_face;  // each point by its way round the face
        for (const auto& [point, junction] : nearest) {
            by_face[junction.side / 3].emplace_back(junction.side % 3 + junction.along, point);
            log_.mark(points_[point]);
        }
        for (auto& [face, stops] : by_face) split_face(face, stops);
        junctions_ += nearest.size();
        if (!nearest.empty()) tidy();
    }

    void split_face(Index face, std::vector<std::pair<double, Index>>& stops) {
        const Triangle corners = faces_[face].corners;
        std::ranges::sort(stops);
        std::array<Index, 3> holders{face, face, face};  // the piece that has what is left of each side
        Triangle starts = corners;
        for (const auto& [way, point] : stops) {
            const auto side = static_cast<std::size_t>(way);
            const Index old = holders[side];
            Face rest = faces_[old];
            std::ranges::replace(faces_[old].corners, corners[(side + 1) % 3], point);
            std::ranges::replace(rest.corners, std::exchange(starts[side], point), point);
            holders[side] = static_cast<Index>(faces_.size());
            if (side < 2 && holders[side + 1] == old) holders[side + 1] = holders[side];
            faces_.push_back(rest);
        }
    }

    std::vector<DVec3>& points_;
    std::vector<Face>& faces_;
    RepairLog& log_;
    std::vector<Side> open_;     // one side of each edge that has an odd number
    std::vector<double> reach_;  // how far each vertex may move; 0 unless it is on an open edge
    std::size_t seam_vertices_ = 0;
    std::size_t crack_vertices_ = 0;
    std::size_t junctions_ = 0;
    std::size_t degenerate_ = 0;
    std::size_t doubled_ = 0;
};

}  // namespace

void weld(Soup& soup, RepairLog& log) {
    Welder(soup, log).run();
}

}  // namespace tetrachord::convert
