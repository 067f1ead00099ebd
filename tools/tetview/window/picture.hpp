// Each way of showing an asset, as a drawing about its centre of mass.
#pragma once

#include "runtime/render/drawing.hpp"
#include "tools/tetview/window/choices.hpp"
#include "tools/tetview/window/colours.hpp"
#include "tools/tetview/window/cutaway.hpp"
#include "tools/tetview/window/mode_shapes.hpp"

namespace tetrachord::view {

/// What the colours mean. The title is empty when there is nothing to say.
struct Legend {
    std::string title;
    const Ramp* ramp = nullptr;
    std::string low;
    std::string high;
};

class Picture {
public:
    explicit Picture(std::shared_ptr<const Asset> asset);

    /// The choices must pass check_show. `seconds` moves a mode. The result lasts until the next call.
    render::Drawing& draw(const Choices& choices, const Camera& camera, float seconds);

    [[nodiscard]] const Legend& legend() const { return legend_; }

    /// Of a ball around the asset. These, and `pick`, are in the asset's own space.
    [[nodiscard]] Vec3 centre() const { return centre_; }
    [[nodiscard]] float radius() const { return radius_; }

    /// The first point of the drawn surface along a ray, leaving out what is cut away.
    [[nodiscard]] std::optional<Vec3> pick(Vec3 origin, Vec3 direction, const Cut& cut) const;

private:
    void build(const Choices& choices);
    void build_surface(const Choices& choices);
    void build_tets(const Choices& choices);
    void build_springs(Vec4 plane);
    void build_particles(Vec4 plane);
    void build_repairs();
    void build_mode(const Choices& choices);
    void add_mode(const Choices& choices, float seconds);
    void add_cut_outline(const Cut& cut);
    void stand_up(const Choices& choices);

    std::shared_ptr<const Asset> asset_;
    Vec3 centre_;
    float radius_ = 0;
    render::Mesh surface_;
    render::Drawing drawing_;

    // What the latest choices needed.
    std::optional<Choices> built_for_;
    Legend legend_;
    std::optional<Cutaway> cutaway_;
    std::optional<ModeMotion> motion_;
    std::optional<render::Mesh> mesh_;  // the tets, the moving surface, or the parts
    std::optional<render::Mesh> cap_;
    std::optional<render::Mesh> lobes_;
    std::vector<render::Sprite> sprites_;
    std::vector<render::Line> lines_;
};

}  // namespace tetrachord::view
