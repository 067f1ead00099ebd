// From a solid as it was drawn to the real object's wall. docs/meshing.md describes the method.
#pragma once

#include "tools/tetconvert/mesh/solid.hpp"
#include "tools/tetconvert/wall/layer.hpp"

namespace tetrachord::convert {

/// A solid that is about 1 long, ready to be given a wall of any thickness. It must outlive this.
class Hollower {
public:
    Hollower(const TetMesh& solid, Interior interior);

    [[nodiscard]] const Sides& sides() const { return sides_; }
    [[nodiscard]] double kept_area() const;

    /// Empty if the solid is no thicker than that anywhere. The log's lengths are multiplied by `metres`.
    Result<TetMesh> wall(double thickness, double metres, const PartAt& part_at, const Context& context,
                         RepairLog& log) const;

private:
    Result<TetMesh> mesh_layer(const Layer& layer, double thickness, const PartAt& part_at,
                               const Context& context) const;
    void report(double wall_m, double solid_share, RepairLog& log) const;

    const TetMesh& solid_;
    TriangleMesh surface_;  // the boundary, without detail too fine for a wall to follow
    Interior interior_;
    Sides sides_;
};

/// Adds a warning if the solid looks like a lump or a fat vessel, as art of a hollow or thin thing does.
void warn_if_too_heavy(const TetMesh& solid, double metres, double mass, RepairLog& log);

}  // namespace tetrachord::convert
