#include "runtime/scene/components/soft_part.hpp"

#include <algorithm>

#include "runtime/base/retuning.hpp"
#include "runtime/base/stopwatch.hpp"
#include "runtime/scene/components/soft_system.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"
#include "runtime/sound/soft_model.hpp"

namespace tetrachord {

namespace soft = physics::soft;

namespace {

constexpr float node_share = 0.03F;  // of a lattice's radius: how large its nodes are drawn

std::vector<Index> pinned_nodes(const Extent& region, const std::vector<Vec3>& nodes) {
    if (region.lower == region.upper) {
        const auto nearest =
            std::ranges::min_element(nodes, {}, [&](Vec3 node) { return distance(node, region.lower); });
        return {static_cast<Index>(nearest - nodes.begin())};
    }
    std::vector<Index> within;
    for (Index i = 0; i < nodes.size(); ++i) {
        if (clamp(nodes[i], region.lower, region.upper) == nodes[i]) within.push_back(i);
    }
    return within;
}

/// A body that is born within a tick starts that much earlier on its flight, as a rigid one does.
void start_early(Scene& scene, const Entity& entity, soft::BodyDef& def) {
    const auto early = static_cast<float>(entity.birth - scene.time());
    if (early < 1e-6F) return;
    const Vec3 velocity = def.velocity.linear - scene.tuning.gravity * early;
    const Vec3 position = def.pose.position - (velocity + def.velocity.linear) * (early / 2);
    std::vector<BodyId> near;
    scene.world().overlapping({position - def.model->radius, position + def.model->radius}, near);
    if (!near.empty()) return;
    def.pose.position = position;
    def.velocity.linear = velocity;
}

}  // namespace

soft::World& SoftPart::world() const {
    return system_->world();
}

soft::Parameters SoftPart::tuned(const Scene& scene) const {
    return {std::clamp(parameters.stiffness * scene.tuning.stiffness, 1 / soft::max_factor, soft::max_factor),
            std::clamp(parameters.damping * scene.tuning.damping, 0.0F, soft::max_factor),
            std::clamp(parameters.pressure + scene.tuning.pressure, -soft::max_pressure, soft::max_pressure)};
}

Result<std::shared_ptr<const soft::Model>> SoftPart::make_model(Scene& /*scene*/, Entity& entity) {
    TETRACHORD_TRY(parts_->status);
    entity.asset = parts_->asset;
    return parts_->model;
}

void SoftPart::prepare(Scene& scene, const std::shared_ptr<const Order>& order) {
    system_ = &scene.system<SoftSystem>();
    if (!order) return;
    prepared_ = tuned(scene);
    const Vec3 factors = def_.orthotropy;
    parts_ = system_->workshop().order({order,
                                        def_.kind,
                                        {factors.x, factors.y, factors.z},
                                        !def_.surface.silent && pins_.empty(),
                                        prepared_.stiffness,
                                        prepared_.pressure});
}

bool SoftPart::ready() const {
    return !parts_ || parts_->done;
}

Status SoftPart::start(Scene& scene, Entity& entity) {
    engine_ = &scene.engine();
    const Result<std::shared_ptr<const soft::Model>> model = make_model(scene, entity);
    TETRACHORD_TRY(model);
    model_ = *model;
    soft::BodyDef def{model_, entity.pose, def_.velocity, tuned(scene), def_.surface.finish(entity.material)};
    if (parts_ && def.tone.stiffness == prepared_.stiffness && def.tone.pressure == prepared_.pressure)
        def.shape = parts_->shape;
    if (pins_.empty() && entity.asset) start_early(scene, entity, def);
    const Result<soft::SoftId> body = world().add(def);
    TETRACHORD_TRY(body);
    body_ = *body;
    system_->adopt(body_, entity.id);
    entity.pose = entity.previous_pose = def.pose;

    Status status = make_skin(scene, entity);
    if (status) status = apply_pins(scene);
    if (status) status = make_voice(scene, entity);
    for (const auto& [impulse, point] : std::exchange(early_pushes_, {})) {
        if (status) status = push(scene, entity, impulse, point);
    }
    for (const SoftNetwork::Spring& spring : model_->network.springs)
        entity.figure.springs.push_back(spring.ends);
    entity.figure.particle_radius =
        model_->shell.radius > 0 ? model_->shell.radius : node_share * model_->radius;
    status ? draw(entity) : stop(scene, entity);
    return status;
}

void SoftPart::stop(Scene& scene, Entity& /*entity*/) {
    world().remove(body_);
    remove_skin(scene);
}

/// It must outlast the impacts of this tick, or what they strike would take it for a hard body.
void SoftPart::remove_skin(const Scene& scene) {
    if (skin_) engine_->remove(skin_, scene.heard_at(scene.world().now()));
}

/// It is made afresh when pressure or stiffness has much changed how long a bounce lasts.
Status SoftPart::make_skin(Scene& scene, const Entity& entity) {
    Material skin = entity.material;
    skin.young = skin_young_ = world().measures(body_).contact_young;
    const Result<VoiceId> mute = engine_->add(sound::BodyDef{.material = skin});
    TETRACHORD_TRY(mute);
    remove_skin(scene);
    skin_ = *mute;
    return {};
}

Status SoftPart::apply_pins(Scene& scene) {
    for (const Index node : std::exchange(held_, {})) world().unpin(body_, node);
    std::vector<Vec3> nodes;
    world().read_nodes(body_, nodes);
    for (const Pin& pin : pins_) {
        const Entity* to = scene.find(pin.to);
        const std::optional<physics::BodyView> rigid =
            to != nullptr ? scene.world().view(to->body) : std::nullopt;
        if (pin.to && !rigid)
            return Error::of("a pin or anchor names something that is not a rigid body",
                             "Name a rigid body that is made earlier");
        const std::vector<Index> found = pinned_nodes(pin.region, nodes);
        if (found.empty())
            return Error::of("a pin's box holds none of the body's particles",
                             "Widen it; its corners are in the world");
        for (const Index node : found) TETRACHORD_TRY(world().pin(body_, node, rigid));
        held_.insert(held_.end(), found.begin(), found.end());
    }
    return {};
}

Status SoftPart::make_voice(Scene& scene, Entity& entity) {
    if (def_.surface.silent) return {};
    const bool shared = held_.empty() && parts_ && parts_->sound;
    next_voice_ = shared ? parts_ : system_->workshop().order_sound(model_, entity.asset, held_);
    if (!shared && system_->may_wait()) system_->workshop().wait();
    return take_voice(scene, entity);
}

/// The old voice, if there is one, goes on until the new one is made.
Status SoftPart::take_voice(Scene& scene, Entity& entity) {
    if (!next_voice_ || !next_voice_->done) return {};
    const std::shared_ptr<const SoftParts> made = std::exchange(next_voice_, nullptr);
    TETRACHORD_TRY(made->status);
    posted_loss_ = 0;
    posted_ = {.stiffness = tuned(scene).stiffness};
    posted_tensions_.clear();
    engine_->remove(VoiceId::unpack(std::exchange(entity.voice, {})), scene.clock());
    TETRACHORD_TRY(scene.adopt_voice(
        entity, engine_->add(sound::SoftDef{scene.voice_def(entity), made->sound, def_.sound,
                                            posted_.stiffness, def_.travel_delay})));
    post_tuning(scene, entity, world().measures(body_).contact_loss);
    return {};
}

Status SoftPart::set_pins(Scene& scene, Entity& entity, std::vector<Pin> pins) {
    pins_ = std::move(pins);
    if (!body_) return {};
    const std::vector<Index> before = held_;
    TETRACHORD_TRY(apply_pins(scene));
    return held_ == before ? Status{} : make_voice(scene, entity);
}

void SoftPart::post_tuning(Scene& scene, const Entity& entity, float contact_loss) {
    const soft::Parameters now = tuned(scene);
    const std::span<const float> tensions = world().tensions(body_);
    const Retune before{{}, 0, posted_.stiffness, posted_.damping, posted_tensions_, posted_loss_};
    const Retune retune{{}, scene.clock(), now.stiffness, now.damping, tensions, contact_loss};
    if (!entity.voice || !is_noticeable(model_->network, before, retune)) return;
    if (!engine_->post(entity.voice_id(), retune)) return;
    posted_ = now;
    posted_loss_ = contact_loss;
    posted_tensions_.assign(tensions.begin(), tensions.end());
}

void SoftPart::before_step(Scene& scene, Entity& entity) {
    std::ignore = take_voice(scene, entity);  // a body whose voice is refused so late goes on without
    std::ignore = world().set_parameters(body_, tuned(scene));  // which is always in range
}

void SoftPart::draw(Entity& entity) const {
    world().read_vertices(body_, entity.figure.positions, entity.figure.normals);
    world().read_nodes(body_, entity.figure.particles);
}

bool SoftPart::after_step(Scene& scene, Entity& entity) {
    const Stopwatch stopwatch;
    const soft::Measures measures = world().measures(body_);
    if (std::exchange(was_asleep_, measures.asleep) && measures.asleep) return true;
    entity.pose = measures.pose;
    draw(entity);
    post_tuning(scene, entity, measures.contact_loss);
    if (is_noticeable_young(skin_young_, measures.contact_young))
        std::ignore = make_skin(scene, entity);  // the old one serves
    scene.tally.oscillation_ms += stopwatch.milliseconds();
    return true;
}

Extent SoftPart::extent(const Scene& /*scene*/, const Entity& /*entity*/) const {
    const physics::Bounds bounds = world().shell(body_).bounds;
    const float margin = model_->shell.spacing;  // what is drawn may stand out between the shell's points
    return {bounds.lower - margin, bounds.upper + margin};
}

Touch SoftPart::voiced(Scene& /*scene*/, Entity& /*entity*/, Touch touch) {
    touch.body = skin_.packed();
    return touch;
}

Status SoftPart::place(Scene& /*scene*/, Entity& entity) {
    if (!body_) return {};
    TETRACHORD_TRY(world().set_pose(body_, entity.pose));
    draw(entity);
    return {};
}

physics::Velocity SoftPart::velocity(const Scene& /*scene*/, const Entity& /*entity*/) const {
    return body_ ? world().measures(body_).velocity : def_.velocity;
}

Status SoftPart::set_velocity(Scene& /*scene*/, Entity& /*entity*/, const physics::Velocity& velocity) {
    def_.velocity = velocity;
    return body_ ? world().set_velocity(body_, velocity) : Status{};
}

Status SoftPart::push(Scene& /*scene*/, Entity& /*entity*/, Vec3 impulse, Vec3 point) {
    if (!body_) {
        early_pushes_.emplace_back(impulse, point);
        return {};
    }
    const Result<NodeForce> force = world().apply_impulse(body_, impulse, point);
    TETRACHORD_TRY(force);
    system_->sound(body_, *force);
    return {};
}

void SoftPart::pull(Scene& scene, Entity& /*entity*/, Vec3 point_local, Vec3 target) {
    if (!world().drag(body_, point_local, target)) scene.let_go();
}

std::optional<float> SoftPart::hit(const Entity& /*entity*/, Vec3 origin, Vec3 direction) const {
    return world().cast_ray(body_, origin, direction);
}

double SoftPart::volume(const Entity& entity) const {
    return body_ ? world().measures(body_).volume : Part::volume(entity);
}

Part::Remarks SoftPart::remarks(const Scene& /*scene*/, const Entity& entity) const {
    if (!body_) return {};
    constexpr std::array reasons{"", "asked", "too stiff", "over budget"};
    const auto path = static_cast<std::size_t>(engine_->soft_path(entity.voice_id()));
    Remarks all{{"mass_kg", model_->mass},
                {"nodes", model_->network.masses.size()},
                {"springs", model_->network.springs.size()},
                {"tets", model_->network.cells.size()},
                {"energy_j", world().energy(body_)},
                {"sound", !entity.voice ? "none" : (path == 0 ? "springs" : "modes")}};
    if (entity.voice && path != 0) all.emplace_back("modes_because", reasons.at(path));
    return all;
}

Result<std::shared_ptr<const soft::Model>> NetworkPart::make_model(Scene& scene, Entity& entity) {
    for (const Particle& particle : particles) {
        const Entity* placed = scene.find(particle.entity);
        if (placed == nullptr)
            return Error::of("a particle was removed before its network started", "Remove the whole network");
        network_def.positions.push_back(placed->pose.position);
        network_def.masses.push_back(particle.mass);
        const Vec3 at = entity.pose.to_world(placed->pose.position);
        if (particle.pinned || particle.anchor) pins_.push_back({{at, at}, particle.anchor});
    }
    Result<std::shared_ptr<const soft::Model>> model = soft::make_model(network_def);
    if (model) entity.pose.position = entity.pose.to_world((*model)->centre);
    return model;
}

Status NetworkPart::start(Scene& scene, Entity& entity) {
    TETRACHORD_TRY(SoftPart::start(scene, entity));
    for (Index node = 0; node < particles.size(); ++node) {
        const soft::Node now = world().node(body(), node);
        std::ignore = world().set_node(body(), node, {now.position, now.velocity + particles[node].velocity});
    }
    if (traced) scene.system<SoftSystem>().trace(body(), *traced);
    return {};
}

void NetworkPart::draw(Entity& entity) const {
    world().read_nodes(body(), entity.figure.particles);
}

NetworkPart* ParticlePart::owner(const Scene& scene) const {
    const Entity* entity = scene.find(network);
    return entity != nullptr ? static_cast<NetworkPart*>(&scene.part(*entity)) : nullptr;
}

Status ParticlePart::start(Scene& scene, Entity& entity) {
    system_ = &scene.system<SoftSystem>();
    after_step(scene, entity);
    return {};
}

bool ParticlePart::after_step(Scene& scene, Entity& entity) {
    const NetworkPart* whole = owner(scene);
    if (whole != nullptr) entity.pose.position = system_->world().node(whole->body(), node).position;
    return whole != nullptr;
}

Status ParticlePart::place(Scene& scene, Entity& entity) {
    const NetworkPart* whole = owner(scene);
    if (system_ == nullptr || whole == nullptr) return {};
    return system_->world().set_node(whole->body(), node,
                                     {entity.pose.position, velocity(scene, entity).linear});
}

physics::Velocity ParticlePart::velocity(const Scene& scene, const Entity& /*entity*/) const {
    const NetworkPart* whole = owner(scene);
    if (whole == nullptr) return {};
    return {system_ != nullptr ? system_->world().node(whole->body(), node).velocity
                               : whole->particles[node].velocity};
}

Status ParticlePart::set_velocity(Scene& scene, Entity& entity, const physics::Velocity& velocity) {
    NetworkPart* whole = owner(scene);
    if (whole == nullptr) return {};
    whole->particles[node].velocity = velocity.linear;
    return system_ != nullptr
               ? system_->world().set_node(whole->body(), node, {entity.pose.position, velocity.linear})
               : Status{};
}

Status ParticlePart::push(Scene& scene, Entity& entity, Vec3 impulse, Vec3 /*point*/) {
    const NetworkPart* whole = owner(scene);
    if (whole == nullptr) return {};
    const Vec3 change = impulse / whole->particles[node].mass;
    if (system_ != nullptr) system_->splash(whole->body(), impulse, entity.pose.position, length(change));
    return set_velocity(scene, entity, {velocity(scene, entity).linear + change});
}

Part::Remarks ParticlePart::remarks(const Scene& scene, const Entity& /*entity*/) const {
    const NetworkPart* whole = owner(scene);
    if (whole == nullptr) return {};
    return {{"mass_kg", whole->particles[node].mass}};
}

}  // namespace tetrachord
