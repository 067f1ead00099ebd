#include "runtime/scene/components/water_sound.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/scene/scene.hpp"
#include "runtime/sound/engine.hpp"

namespace tetrachord {
namespace {

namespace water = physics::water;

// A drop's force starts as the root of time and then spreads over milliseconds, so only its front is heard:
// above 1 / T, where T is the time that the drop takes to pass, the spectrum falls as f^(-3/2). We give the
// engine the share that is left at 500 Hz, as an impact from something soft enough to last about 0.6 ms.
constexpr float drop_young = 1.5e6F;  // Pa
constexpr float front_hz = 500;
constexpr float front_factor = 1.7F;           // for a force of 1.9 rho U^2 D^2 sqrt(t / T)
constexpr std::size_t splashes_in_a_tick = 6;  // on one body

constexpr std::int64_t loading_work_in_a_tick = 15'000;  // about 0.4 ms

}  // namespace

WaterSound::WaterSound(sound::Engine& engine) : engine_(engine) {
    const Result<VoiceId> drop =
        engine.add(sound::BodyDef{.material = {.young = drop_young, .roughness = 0}});
    if (drop) drop_ = *drop;
}

WaterSound::~WaterSound() {
    engine_.remove(drop_);
}

std::vector<water::Splash> WaterSound::hardest(const water::Reaction& reaction) {
    std::vector<water::Splash> splashes = reaction.splashes;
    std::ranges::stable_sort(splashes, std::greater(), &water::Splash::speed);
    splashes.resize(std::min(splashes.size(), splashes_in_a_tick));
    return splashes;
}

float WaterSound::sharp_impulse(const water::Splash& splash, const water::Settings& liquid) {
    const float radians = static_cast<float>(2 * pi) * front_hz * liquid.spacing / splash.speed;
    return liquid.density * std::pow(liquid.spacing, 3.0F) * splash.speed *
           std::min(1.0F, front_factor * std::pow(radians, -1.5F));
}

void WaterSound::splash(Scene& scene, const physics::BodyView& body, const water::Reaction& reaction,
                        const water::Settings& liquid, Frame start) const {
    for (const water::Splash& each : hardest(reaction)) {
        const Touch touch =
            body.touch(body.pose.to_world(each.point_local), body.pose.rotation * -each.normal_local);
        const Frame when =
            start + std::lround(each.time * static_cast<float>(engine_.settings().sample_rate));
        engine_.post(VoiceImpact{.start = scene.heard_at(when),
                                 .a = scene.voice_touch(touch),
                                 .b = {.body = drop_, .curvature = 2 / liquid.spacing},
                                 .impulse = sharp_impulse(each, liquid),
                                 .speed = each.speed});
    }
}

void WaterSound::wet(Scene& scene, const Entity& entity, const water::Reaction& reaction) {
    if (reaction.wetted.empty() || !entity.voice || !entity.asset || entity.kind == EntityKind::ground)
        return;
    auto entry = soaked_.find(entity.id);
    if (entry == soaked_.end()) {
        const auto model = scene.model(entity.asset);
        if (!model) return;
        entry =
            soaked_.emplace(entity.id, Soaked{WaterLoading(*model, entity.kind == EntityKind::soft)}).first;
    }
    entry->second.noted = true;
    entry->second.pose = reaction.pose;
}

void WaterSound::measure_some(const water::Water& liquid, Vec3 gravity) {
    std::vector<Soaked*> waiting;
    for (auto& [id, soaked] : soaked_) {
        if (!liquid.asleep()) soaked.loading.stir();
        if (soaked.noted && !soaked.loading.up_to_date()) waiting.push_back(&soaked);
    }
    std::ranges::stable_sort(waiting, {}, &Soaked::turn);
    work_left_ = std::min(work_left_ + loading_work_in_a_tick, loading_work_in_a_tick);
    for (Soaked* soaked : waiting) {
        if (work_left_ <= 0) break;
        work_left_ -= static_cast<std::int64_t>(soaked->loading.measure(liquid, soaked->pose, gravity));
        soaked->turn = ++turns_;
    }
}

void WaterSound::end_tick(Scene& scene, const water::Water& liquid) {
    if (liquid.can_be_sampled()) measure_some(liquid, scene.world().settings().gravity);
    for (auto entry = soaked_.begin(); entry != soaked_.end();) {
        auto& [id, soaked] = *entry;
        const bool noted = std::exchange(soaked.noted, false);
        if (!noted) soaked.loading.dry();
        Entity* entity = scene.find(id);
        if (entity != nullptr) {
            for (ModeLoad& load : soaked.loading.ease(liquid.settings())) {
                load.start = scene.clock();
                engine_.post(entity->voice_id(), load);
            }
            if (soaked.loading.controls() != entity->loading)
                scene.set_loading(*entity, soaked.loading.controls());
        }
        entry = entity == nullptr || (!noted && soaked.loading.is_dry()) ? soaked_.erase(entry)
                                                                         : std::next(entry);
    }
}

}  // namespace tetrachord
