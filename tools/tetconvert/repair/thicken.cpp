#include "tools/tetconvert/repair/thicken.hpp"

#include "formats/support/disjoint_sets.hpp"
#include "tools/tetconvert/repair/mitre.hpp"
#include "tools/tetconvert/repair/soup.hpp"

namespace tetrachord::convert {
namespace {

constexpr double sharpest_fold_cosine = -0.6;
constexpr double longest_mitre = 2.5;

/// The offset that lies 1 from the planes of all the faces at a vertex, as nearly as one can.
DVec3 mitre(std::span<const DVec3> points, std::span<const Face> faces, std::span<const Index> corners) {
    Mitre planes;
    for (const Index corner : corners) {
        const Triangle& triangle = faces[corner / 3].corners;
        const DVec3& at = points[triangle[corner % 3]];
        planes.add_face(points[triangle[(corner + 1) % 3]] - at, points[triangle[(corner + 2) % 3]] - at);
    }
    return planes.offset(longest_mitre);
}

}  // namespace

void thicken(const TriangleMesh& sheet, double thickness, Shells& shells) {
    const std::vector<Face> faces = to_faces(sheet.triangles);
    const auto next = [](Side side) { return side - side % 3 + (side + 1) % 3; };
    DisjointSets fans(3 * faces.size());
    DisjointSets pieces(faces.size());
    std::vector<bool> rim(3 * faces.size(), true);
    const EdgeTable table(faces);
    for (std::size_t edge = 0; edge < table.size(); ++edge) {
        if (table[edge].size() != 2) continue;
        const Side one = table[edge][0];
        const Side other = table[edge][1];
        const DVec3 a = vector_area(sheet.vertices, faces[one / 3].corners);
        const DVec3 b = vector_area(sheet.vertices, faces[other / 3].corners);
        if (ends_of(faces, one) == ends_of(faces, other) ||
            dot(a, b) < sharpest_fold_cosine * length(a) * length(b))
            continue;
        fans.join(one, next(other));
        fans.join(other, next(one));
        pieces.join(one / 3, other / 3);
        rim[one] = rim[other] = false;
    }

    std::vector<Index> fronts(3 * faces.size());  // each corner's vertex in front; the next lies behind
    for (const std::vector<Index>& fan : fans.sets()) {
        const DVec3 middle = sheet.vertices[ends_of(faces, fan[0])[0]];
        const DVec3 offset = mitre(sheet.vertices, faces, fan) * (thickness / 2);
        for (const Index corner : fan) fronts[corner] = static_cast<Index>(shells.mesh.vertices.size());
        shells.mesh.vertices.insert(shells.mesh.vertices.end(), {middle + offset, middle - offset});
    }
    for (const std::vector<Index>& piece : pieces.sets()) {
        std::vector<Triangle> wall;
        for (const Index face : piece) {
            const Triangle front{fronts[3 * face], fronts[3 * face + 1], fronts[3 * face + 2]};
            wall.insert(wall.end(), {front, {front[0] + 1, front[2] + 1, front[1] + 1}});
            for (Side side = 3 * face; side < 3 * face + 3; ++side) {
                const Index a = fronts[side];
                const Index b = fronts[next(side)];
                if (rim[side]) wall.insert(wall.end(), {{b, a, a + 1}, {b, a + 1, b + 1}});
            }
        }
        shells.add(wall, Shells::Facing::wall);
    }
}

}  // namespace tetrachord::convert
