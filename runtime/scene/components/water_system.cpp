#include "runtime/scene/components/water_system.hpp"

#include "runtime/base/stopwatch.hpp"
#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

constexpr float exposure_seconds = physics::tick_seconds / 2;  // as a film camera's
constexpr float flying_density = 0.7F;                         // of the liquid's own; a flat surface has more
constexpr float streak_stride = 0.5F;                          // spacings
constexpr int longest_streak = 5;                              // balls

/// A falling stream draws its particles apart. Blurred along their paths, they join up again as the eye
/// expects.
void add_streak(const physics::water::Drop& drop, const physics::water::Settings& liquid, Figure& figure) {
    if (drop.density > flying_density * liquid.density) return;
    const float stride = streak_stride * liquid.spacing;
    const float speed = length(drop.velocity);
    const int count = std::min(static_cast<int>(speed * exposure_seconds / stride), longest_streak);
    for (int i = 1; i <= count; ++i) {
        const auto along = static_cast<float>(i);
        figure.streaks.emplace_back(drop.position - drop.velocity * (along * stride / speed),
                                    figure.particle_radius * (1 - 0.3F * along / static_cast<float>(count)));
    }
}

}  // namespace

WaterSystem::WaterSystem(Scene& scene)
    : settings_{.seed = scene.engine().settings().seed},
      soft_(scene.system<SoftSystem>()),
      sound_(scene.engine()) {}

Status WaterSystem::choose(const physics::water::Settings& settings) {
    if (water_) {
        if (settings == settings_) return {};
        return Error::of("all the water in a scene is one liquid, with one spacing",
                         "Describe it in the first `water` or `tap`, and not again");
    }
    Result<physics::water::Water> made = physics::water::Water::create(settings);
    TETRACHORD_TRY(made);
    settings_ = settings;
    water_ = *std::move(made);
    return {};
}

physics::water::Source WaterSystem::enrol(Entity& entity) {
    sources_.resize(std::max<std::size_t>(sources_.size(), entity.id.slot + 1));
    sources_[entity.id.slot] = {entity.id};
    entity.figure.liquid = true;
    entity.figure.particle_radius = settings_.spacing / 2;
    entity.material.name = "water";
    entity.material.density = settings_.density;
    return entity.id.slot;
}

void WaterSystem::withdraw(const Entity& entity) {
    water_->remove(entity.id.slot);
    sources_[entity.id.slot] = {};
}

void WaterSystem::before_step(Scene& scene) {
    if (water_) rigid_.prepare(scene.world(), *water_);
}

void WaterSystem::after_step(Scene& scene) {
    if (!water_) return;
    const Stopwatch stopwatch;
    physics::World& world = scene.world();
    std::vector<physics::water::Obstacle> obstacles = rigid_.obstacles(world, *water_);
    soft_.add_obstacles(world, *water_, obstacles);
    const physics::water::Tick tick = rigid_.tick(world);
    const std::span reactions = water_->step(tick, obstacles);
    rigid_.finish(world, *water_, reactions);
    soft_.finish(scene, *water_, reactions.subspan(rigid_.bodies().size()), sound_);

    for (std::size_t i = 0; i < rigid_.bodies().size(); ++i) {
        Entity* entity = scene.owner(rigid_.bodies()[i]);
        if (entity == nullptr) continue;
        sound_.splash(scene, *world.view(entity->body), reactions[i], settings_, tick.start);
        sound_.wet(scene, *entity, reactions[i]);
        vessels_.note(*entity, *world.view(entity->body));
    }
    sound_.end_tick(scene, *water_);
    vessels_.measure(scene, *water_,
                     [&](physics::water::Source source) { return sounding_source(scene, source); });
    post_bubbles(scene);
    vessels_.end_tick();
    if (water_->steps() > 0) fill_figures(scene);
    scene.tally.oscillation_ms += stopwatch.milliseconds();
}

/// A source's entity, or null. It is given a voice if it has none, and there is one to spare.
Entity* WaterSystem::sounding_source(Scene& scene, physics::water::Source source) {
    Entity* entity = source < sources_.size() ? scene.find(sources_[source].entity) : nullptr;
    if (entity != nullptr && !entity->voice)
        static_cast<void>(
            scene.adopt_voice(*entity, scene.engine().add(sound::WaterDef{scene.voice_def(*entity)})));
    return entity;
}

void WaterSystem::post_bubbles(Scene& scene) {
    for (auto [bubble, source] : water_->bubbles()) {
        Entity* entity = sounding_source(scene, source);
        if (entity == nullptr) continue;
        // With no voice at all, the engine's own sounds them.
        const VoiceId in_vessel = vessels_.voice_at(scene, *entity, bubble.position);
        bubble.start = scene.heard_at(bubble.start);
        scene.engine().post(in_vessel ? in_vessel : entity->voice_id(), bubble);
        ++scene.tally.bubbles;
    }
}

void WaterSystem::fill_figures(Scene& scene) {
    std::vector<Figure*> figures(sources_.size());
    for (std::size_t source = 0; source < sources_.size(); ++source) {
        Entity* entity = scene.find(sources_[source].entity);
        if (entity == nullptr) continue;
        figures[source] = &entity->figure;
        figures[source]->particles.clear();
        figures[source]->streaks.clear();
        sources_[source].summary = {};
    }
    for (std::size_t i = 0; i < water_->count(); ++i) {
        const physics::water::Drop drop = water_->drop(i);
        figures[drop.source]->particles.push_back(drop.position);
        add_streak(drop, settings_, *figures[drop.source]);
        Summary& summary = sources_[drop.source].summary;
        const float share = 1 / static_cast<float>(figures[drop.source]->particles.size());
        summary.position += (drop.position - summary.position) * share;
        summary.velocity += (drop.velocity - summary.velocity) * share;
        summary.extent.include({drop.position - settings_.spacing, drop.position + settings_.spacing});
    }
}

}  // namespace tetrachord
