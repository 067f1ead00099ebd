#include "runtime/scene/components/ground.hpp"

#include <algorithm>

#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

/// Where the world's origin lies on its slab, in sides from the slab's middle. Things are dropped on the
/// origin, and the very middle would leave three modes in four silent.
constexpr Vec3 origin_on_slab{0.07F, 0.5F, 0.11F};

/// A slab that sounded less than this long ago is not moved.
constexpr double slab_hold_seconds = 0.1;

}  // namespace

Recipe slab_recipe(Material material, Vec3 sides, double bedding_loss) {
    material.loss = std::min(material.loss + bedding_loss, 2.0);
    return {Primitive{Primitive::Form::box, sides}, material};
}

Status GroundPart::start(Scene& scene, Entity& entity) {
    TETRACHORD_TRY(scene.add_body(entity, {.shape = physics::Plane{},
                                           .motion = physics::Motion::fixed,
                                           .finish = surface_.finish(entity.material),
                                           .resilience = surface_.resilience(entity)}));
    Result<sound::BodyDef> def = surface_.voice(scene, entity);
    TETRACHORD_TRY(def);
    def->voice.pose.position = -origin_on_slab * slab_;
    def->suspended = suspended_;
    for (Slab& slab : slabs_) {
        const Result<VoiceId> voice = scene.engine().add(*def);
        TETRACHORD_TRY(scene.adopt_voice(entity, voice));
        slab = {*voice, def->voice.pose.position};
    }
    return {};
}

void GroundPart::stop(Scene& scene, Entity& entity) {
    for (const Slab& slab : slabs_) {
        if (slab.voice != entity.voice_id()) scene.engine().remove(slab.voice, scene.clock());
    }
}

Extent GroundPart::extent(const Scene& /*scene*/, const Entity& /*entity*/) const {
    return {Vec3(-physics::max_distance), {physics::max_distance, 0, physics::max_distance}};
}

Touch GroundPart::voiced(Scene& scene, Entity& /*entity*/, Touch touch) {
    const Vec3 point{touch.point_local.x, 0, touch.point_local.z};
    const Vec3 centre = (round(point / slab_ + origin_on_slab) * Vec3(1, 0, 1) - origin_on_slab) * slab_;

    Slab* slab = &*std::ranges::min_element(slabs_, {},
                                            [&](const Slab& each) { return distance(each.centre, centre); });
    Slab* idlest = &*std::ranges::min_element(slabs_, {}, &Slab::used);
    const double idle_seconds = 1.0 * (scene.clock() - idlest->used) / scene.engine().settings().sample_rate;
    if (slab->centre != centre && (idlest->used < 0 || idle_seconds >= slab_hold_seconds)) {
        slab = idlest;
        slab->centre = centre;
        scene.engine().set_pose(slab->voice, {centre}, scene.clock());
    }
    slab->used = scene.clock();
    touch.body = slab->voice.packed();
    touch.point_local = point - centre;
    touch.curvature = 0;
    return touch;
}

void GroundPart::retune(Scene& scene, Entity& entity) {
    for (const Slab& slab : slabs_) scene.engine().set_controls(slab.voice, entity.controls, scene.clock());
}

Status GroundPart::place(Scene& /*scene*/, Entity& entity) {
    if (entity.pose == Pose{}) return {};
    return Error::of("the ground cannot be moved", "For a slope or a shelf, use a body with fixed = true");
}

}  // namespace tetrachord
