// What gives an entity its motion and its sound. Each kind of entity is one Part, in a file of its own.
#pragma once

#include <variant>

#include "runtime/physics/world.hpp"
#include "runtime/scene/entity.hpp"
#include "runtime/sound/settings.hpp"

namespace tetrachord {

class Scene;
struct Order;

/// A plain Part is a group: it has a transform and nothing else.
class Part {
public:
    virtual ~Part() = default;

    /// Begins whatever is slow to make from the asset, which is null for an entity that has none. The entity
    /// starts once it is `ready`.
    virtual void prepare(Scene&, const std::shared_ptr<const Order>&) {}
    [[nodiscard]] virtual bool ready() const { return true; }

    /// Joins the physics and the engine, before the first tick for which the entity's asset is ready. Of the
    /// calls below, `place` and the velocities may come earlier.
    virtual Status start(Scene&, Entity&) { return {}; }

    /// Undoes `start`. The scene itself removes the entity's `body` and `voice`.
    virtual void stop(Scene&, Entity&) {}

    /// Whether the entity keeps its local pose within its parent, and is not moved by the physics.
    [[nodiscard]] virtual bool carried() const { return true; }

    /// A carried entity's pose is by now the one that it is to have at the end of the tick.
    virtual void before_step(Scene&, Entity&) {}

    /// Brings the entity's pose and figure up to date. False once it has run its course and should go.
    virtual bool after_step(Scene&, Entity&) { return true; }

    /// In the world, leaving out its children.
    [[nodiscard]] virtual Extent extent(const Scene&, const Entity&) const { return {}; }

    /// One side of an event of the physics, as the engine should have it.
    [[nodiscard]] virtual Touch voiced(Scene&, Entity& entity, Touch touch) {
        touch.body = entity.voice;
        return touch;
    }

    /// Applies the entity's controls to any voice that it has besides its own.
    virtual void retune(Scene&, Entity&) {}

    /// The entity's pose has been set by hand.
    virtual Status place(Scene&, Entity&) { return {}; }

    [[nodiscard]] virtual physics::Velocity velocity(const Scene&, const Entity&) const { return {}; }
    virtual Status set_velocity(Scene&, Entity&, const physics::Velocity&) { return unmoving(); }

    /// N s, at a point of the world.
    virtual Status push(Scene&, Entity&, Vec3 /*impulse*/, Vec3 /*point*/) { return unmoving(); }

    /// Draws a point of the entity, in its own space, towards a target during the next tick.
    virtual void pull(Scene&, Entity&, Vec3 /*point_local*/, Vec3 /*target*/) {}

    /// How far along a ray the entity is, if the rigid world does not know it.
    [[nodiscard]] virtual std::optional<float> hit(const Entity&, Vec3 /*origin*/, Vec3 /*direction*/) const {
        return std::nullopt;
    }

    /// m^3, as it is now.
    [[nodiscard]] virtual double volume(const Entity& entity) const {
        return entity.asset ? entity.asset->facts.volume : 0;
    }

    /// Anything more that the statistics should say of the entity, by key.
    using Remarks = std::vector<std::pair<std::string, std::variant<double, std::size_t, std::string>>>;
    [[nodiscard]] virtual Remarks remarks(const Scene&, const Entity&) const { return {}; }

protected:
    static Error unmoving() {
        return Error::of("this is not moved by the physics", "Set its position instead");
    }
};

/// A simulation that several entities share, besides the rigid world. See Scene::system.
class System {
public:
    virtual ~System() = default;

    /// The order of stepping. Water corrects the bodies once they have moved, and a host's own systems see
    /// the result, in order of making.
    enum class Phase { soft_bodies, water, host };
    [[nodiscard]] virtual Phase phase() const { return Phase::host; }

    /// Whether its parts' preparations are all done, and waiting until they are.
    [[nodiscard]] virtual bool ready() const { return true; }
    virtual void await(Scene&) {}

    /// Either side of the rigid world's step, and within the parts' own calls.
    virtual void before_step(Scene&) {}
    virtual void after_step(Scene&) {}
};

}  // namespace tetrachord
