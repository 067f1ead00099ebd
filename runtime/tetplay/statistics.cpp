#include "runtime/tetplay/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tetrachord {
namespace {

using Json = nlohmann::json;

Json vector_json(Vec3 vector) {
    return Json::array({vector.x, vector.y, vector.z});
}

Json spread_json(const std::vector<FrameCost>& costs, float FrameCost::*part) {
    std::vector<float> samples(std::max<std::size_t>(costs.size(), 1));
    std::ranges::transform(costs, samples.begin(), part);
    std::ranges::sort(samples);
    const auto below = [&](double share) {
        return samples[std::lround(share * static_cast<double>(samples.size() - 1))];
    };
    return {{"median", below(0.5)}, {"p99", below(0.99)}};
}

Json bodies_json(const Scene& scene) {
    Json bodies = Json::object();
    for (const EntityId id : scene.entities()) {
        const Entity& entity = *scene.find(id);
        if (entity.kind == EntityKind::group || entity.kind == EntityKind::source ||
            entity.kind == EntityKind::ground)
            continue;
        const Part& part = scene.part(entity);
        const physics::Velocity velocity = part.velocity(scene, entity);
        Json& body = bodies[entity.name];
        body = {{"position", vector_json(entity.pose.position)},
                {"rotation", vector_json(degrees(eulerAngles(entity.pose.rotation)))},
                {"velocity", vector_json(velocity.linear)},
                {"spin", vector_json(velocity.angular)},
                {"volume_m3", part.volume(entity)},
                {"mass_kg", entity.asset ? entity.asset->facts.volume * entity.material.density : 0.0}};
        for (const auto& [key, value] : part.remarks(scene, entity))
            std::visit([&, &name = key](const auto& v) { body[name] = v; }, value);
    }
    return bodies;
}

}  // namespace

void Statistics::record(Session& session, const FrameCost& cost) {
    if (session.generation() != generation_) *this = {};
    generation_ = session.generation();
    for (const EntityImpact& impact : session.scene().impacts()) {
        if (impacts_.size() < max_impacts) {
            impacts_.push_back({impact.time, impact.name_a, impact.name_b, impact.impulse, impact.speed});
        } else {
            ++impacts_dropped_;
        }
    }
    costs_.push_back(cost);
    const sound::Statistics sound = session.engine().statistics();
    most_voices_ = std::max(most_voices_, sound.voices_running);
    most_modes_ = std::max(most_modes_, sound.modes_rendered);
}

Status Statistics::write(const Path& file, Session& session, std::uint64_t underruns) const {
    const Scene& scene = session.scene();
    const sound::Statistics sound = session.engine().statistics();
    Json all{{"seconds", scene.time()},
             {"impacts", Json::array()},
             {"impacts_unlisted", impacts_dropped_},
             {"bodies", bodies_json(scene)},
             {"bubbles", scene.tally.bubbles},
             {"underruns", underruns},
             {"voices", {{"most", most_voices_}, {"at_end", sound.voices_running}}},
             {"modes", {{"most", most_modes_}, {"at_end", sound.modes_rendered}}},
             {"events_dropped", sound.events_dropped},
             {"resets", sound.voices_reset + scene.tally.resets},
             {"peak_before_limiter_dbfs", 20 * std::log10(std::max(sound.peak_before_limiter, 1e-10F))}};
    for (const auto& [name, part] : {std::pair{"collision", &FrameCost::collision},
                                     {"oscillation", &FrameCost::oscillation},
                                     {"audio", &FrameCost::audio},
                                     {"render", &FrameCost::render}}) {
        all["ms_per_frame"][name] = spread_json(costs_, part);
    }
    Json& impacts = all["impacts"];
    for (const Entry& impact : impacts_) {
        impacts.push_back({{"time_s", impact.time},
                           {"a", impact.a},
                           {"b", impact.b},
                           {"impulse_ns", impact.impulse},
                           {"speed_m_s", impact.speed}});
    }
    return write_file(file, all.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace tetrachord
