// Bullet drives Tetrachord's sound: copies of a cooked asset, as boxes, tumble onto a floor and come to rest.
// Every contact point of every tick is passed on as it is; the library finds the true impacts among them.
//
//     bullet_host bar.tetc tumble.raw [TICKS_PER_SECOND] && ffplay -f f32le -ar 48000 -ac 2 tumble.raw
#include <btBulletDynamicsCommon.h>
#include <tetrachord.h>

#include <cstdlib>
#include <deque>
#include <fstream>
#include <iostream>
#include <sstream>
#include <vector>

namespace {

constexpr int sample_rate = 48000;
constexpr int seconds = 8;
constexpr int body_count = 5;

TcVec3 to_tc(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

struct SoundingBody : btRigidBody {
    using btRigidBody::btRigidBody;
    TcBody voice = 0;

    [[nodiscard]] btVector3 velocity_at(const btVector3& point) const {
        return getVelocityInLocalPoint(point - getCenterOfMassPosition());
    }
};

void report_pose(TcEngine* engine, const SoundingBody& body) {
    const btQuaternion q = body.getOrientation();
    tc_set_pose(engine, body.voice, to_tc(body.getCenterOfMassPosition()), {q.x(), q.y(), q.z(), q.w()});
}

void report_manifold(TcEngine* engine, const btPersistentManifold& manifold, float tick) {
    const auto& a = static_cast<const SoundingBody&>(*manifold.getBody0());
    const auto& b = static_cast<const SoundingBody&>(*manifold.getBody1());
    if (!a.isActive() && !b.isActive()) return;
    TcContact contact{.a = a.voice, .b = b.voice};
    float heaviest = 0;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
        const btManifoldPoint& point = manifold.getContactPoint(i);
        const btVector3& place = point.getPositionWorldOnB();
        const btVector3& normal = point.m_normalWorldOnB;
        const TcImpact impact{.a = a.voice,
                              .b = b.voice,
                              .point = to_tc(place),
                              .normal = to_tc(normal),
                              .impulse = point.getAppliedImpulse()};
        tc_report_impact(engine, &impact);

        contact.load += impact.impulse / tick;
        if (impact.impulse <= heaviest) continue;
        heaviest = impact.impulse;
        contact.point = impact.point;
        contact.normal = impact.normal;
        contact.slip_speed = (a.velocity_at(place) - b.velocity_at(place)).cross(normal).length();
    }
    if (contact.load > 0) tc_report_contact(engine, &contact);
}

std::vector<float> tumble(TcEngine* engine, TcModel model, int ticks_per_second) {
    TcModelInfo info{};
    tc_get_model_info(engine, model, &info);
    btBoxShape box(
        btVector3(info.upper.x - info.lower.x, info.upper.y - info.lower.y, info.upper.z - info.lower.z) / 2);
    btBoxShape slab({20, 1, 20});  // Bullet's plane gives one contact point a tick, too few at a slow tick
    btVector3 inertia;
    box.calculateLocalInertia(info.mass, inertia);
    std::deque<SoundingBody> bodies;

    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher(&configuration);
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);
    const auto add = [&](SoundingBody& body, const TcBodySettings& settings) {
        body.setRestitution(0.5F);
        world.addRigidBody(&body);
        tc_create_body(engine, &settings, &body.voice);
    };
    bodies.emplace_back(0, nullptr, &slab)
        .setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), {0, -1, 0}));
    add(bodies.back(), {.fixed = 1});
    const float reach = box.getHalfExtentsWithMargin().length();
    for (int i = 0; i < body_count; ++i) {
        SoundingBody& body = bodies.emplace_back(info.mass, nullptr, &box, inertia);
        const auto turn = static_cast<float>(i + 1);
        body.setCenterOfMassTransform(btTransform(btQuaternion(turn, 0.3F * turn, 0.2F),
                                                  {0.4F * reach * turn, 0.1F + 2 * reach * turn, 0}));
        add(body, {.model = model});
    }
    tc_set_listener(engine, {0, 1, 2}, {});

    const float tick = 1.0F / static_cast<float>(ticks_per_second);
    std::vector<float> sound(2 * seconds * sample_rate);
    for (int step = 0; step < seconds * ticks_per_second; ++step) {
        tc_begin_tick(engine, tick);
        for (const SoundingBody& body : bodies)
            report_pose(engine, body);  // Bullet finds contacts before it moves
        world.stepSimulation(tick, 0);
        for (int i = 0; i < dispatcher.getNumManifolds(); ++i)
            report_manifold(engine, *dispatcher.getManifoldByIndexInternal(i), tick);

        // In a game, the audio thread makes this call.
        const auto frame = [&](long long at) { return at * sample_rate / ticks_per_second; };
        tc_render(engine, &sound[2 * frame(step)], frame(step + 1) - frame(step));
    }
    return sound;
}

}  // namespace

int main(int argc, char** argv) {
    const int ticks_per_second = argc > 3 ? std::atoi(argv[3]) : 120;
    if (argc < 3 || ticks_per_second < 10 || ticks_per_second > 10000) {
        std::cerr << "usage: bullet_host ASSET.tetc OUT.raw [TICKS_PER_SECOND]\n";
        return 2;
    }
    const std::string bytes =
        (std::ostringstream() << std::ifstream(argv[1], std::ios::binary).rdbuf()).str();
    const TcSettings settings{.gain_db = -24};
    TcEngine* engine = nullptr;
    TcModel model = 0;
    if (tc_create(&settings, &engine) != TC_OK ||
        tc_load_model(engine, bytes.data(), bytes.size(), &model) != TC_OK) {
        std::cerr << argv[1] << ": " << tc_last_error() << "\n";
        return 1;
    }
    const std::vector<float> sound = tumble(engine, model, ticks_per_second);
    TcStatistics statistics{};
    tc_get_statistics(engine, &statistics);
    tc_destroy(engine);
    std::cout << statistics.blows << " blows\n";

    std::ofstream out(argv[2], std::ios::binary);
    if (out.write(reinterpret_cast<const char*>(sound.data()), std::ssize(sound) * 4).flush()) return 0;
    std::cerr << argv[2] << ": cannot be written\n";
    return 1;
}
