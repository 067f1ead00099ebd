// The bytes choose a host's calls on the soft-body library, as in c_api_target.cpp.
#include <cmath>

#include "tests/fuzz/choices.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/softbody/host.hpp"

namespace tetrachord::fuzz {
namespace {

constexpr int most_soft_calls = 100;
constexpr double most_soft_seconds = 0.4;

class WaywardSoftHost {
public:
    explicit WaywardSoftHost(std::string_view bytes) : choose_(bytes) {}
    WaywardSoftHost(const WaywardSoftHost&) = delete;
    WaywardSoftHost& operator=(const WaywardSoftHost&) = delete;
    ~WaywardSoftHost() {
        tc_soft_destroy_world(world_);
        tc_destroy(engine_);
    }

    bool run() {
        const TcSettings sound{.max_bodies = choose_.one_of({16U, 1U, 3U}),
                               .max_events = choose_.one_of({256U, 16U}),
                               .offline = 1};
        TcBody wall = 0;
        const TcBodySettings mute{};
        if (!judge(tc_create(&sound, &engine_)) || !judge(tc_create_body(engine_, &mute, &wall)))
            return false;
        sounds_.push_back(wall);
        const TcSoftSettings settings{size_of(sizeof settings),
                                      choose_.one_of<TcEngine*>({engine_, engine_, nullptr}),
                                      vector(),
                                      choose_.byte() & 1,
                                      choose_.one_of({4U, 1U, 0U, ~0U}),
                                      choose_.one_of({4U, 1U, 0U, ~0U})};
        if (!judge(tc_soft_create_world(&settings, &world_))) return false;
        create_collider({.size = sizeof(TcColliderSettings)});
        create_body(
            {.size = sizeof(TcSoftBodySettings), .model = cube(), .motion = {{0, 0.11F, 0}, {}, {0, -1, 0}}});
        for (int i = 0; i < most_soft_calls && !choose_.ended(); ++i) call();
        step(world_, 1.0 / 60);
        return true;
    }

private:
    static const TcSoftModel* cube() {
        static const test::SoftModelPointer model = test::soft_cube(1);
        return model.get();
    }

    static bool judge(TcResult result) {
        expect(result >= TC_OK && result < TC_OUT_OF_MEMORY, "a small world does not run out of memory");
        expect(result == TC_OK || *tc_last_error() != '\0', "a failure says why");
        return result == TC_OK;
    }

    static void expect_finite(TcVec3 v, const char* promise) {
        expect(std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z), promise);
    }

    std::uint64_t handle(const std::vector<std::uint64_t>& known) {
        const std::uint8_t pick = choose_.byte();
        return pick < 250 ? known[known.size() - 1 - pick % known.size()] : choose_.word();
    }

    template <class T>
    T* or_null(T* pointer) {
        return choose_.byte() == 255 ? nullptr : pointer;
    }

    std::size_t size_of(std::size_t right) {
        return choose_.byte() < 250 ? right : choose_.one_of<std::size_t>({0, ~std::size_t{0}});
    }
    TcVec3 vector() { return {choose_.number(), choose_.number(), choose_.number()}; }

    TcMotion motion() {
        const bool moves = (choose_.byte() & 1) != 0;
        return {vector(),
                {choose_.number(), choose_.number(), choose_.number(), choose_.number()},
                moves ? vector() : TcVec3{},
                moves ? vector() : TcVec3{}};
    }

    void create_collider(const TcColliderSettings& settings) {
        TcCollider collider = 0;
        if (judge(tc_soft_create_collider(world_, or_null(&settings), &collider)))
            colliders_.push_back(collider);
    }

    void create_body(const TcSoftBodySettings& settings) {
        TcSoftBody body = 0;
        if (judge(tc_soft_create_body(world_, or_null(&settings), &body))) bodies_.push_back(body);
    }

    /// The model goes at once, and its body must do without.
    void create_own_model() {
        const TcSoftMesh mesh{.size = size_of(sizeof mesh),
                              .mass = choose_.number(),
                              .young = 1e4F * choose_.number(),
                              .poisson = choose_.number() / 2,
                              .loss = choose_.number(),
                              .cells = choose_.one_of({1U, 8U, ~0U})};
        TcSoftModel* model = nullptr;
        judge(test::make_soft_cube(mesh, &model, choose_.number()));
        TcSoftModelInfo info{size_of(sizeof info)};
        judge(tc_soft_get_model_info(model, &info));
        create_body({.size = sizeof(TcSoftBodySettings), .model = model, .motion = motion()});
        tc_soft_release_model(model);
    }

    void step(TcSoftWorld* world, double seconds) {
        if (seconds <= 1 && seconds_ + seconds > most_soft_seconds) return;
        judge(tc_begin_tick(engine_, seconds));
        if (judge(tc_soft_step(world, seconds))) seconds_ += seconds;
        std::array<float, 2 * 400> stereo{};
        tc_render(engine_, stereo.data(), stereo.size() / 2);
        expect_limited(stereo);
    }

    void read(TcSoftWorld* world, TcSoftBody body, TcCollider collider) {
        std::array<TcVec3, 18> found{};
        judge(tc_soft_read_vertices(world, body, or_null(found.data()), &found[8],
                                    choose_.one_of({8, 8, 0, 9})));
        judge(tc_soft_get_force(world, collider, or_null(&found[16]), &found[17]));
        for (const TcVec3 each : found) expect_finite(each, "vertices and forces are finite");
        TcSoftBodyState state{size_of(sizeof state)};
        if (judge(tc_soft_get_body_state(world, body, or_null(&state)))) sounds_.push_back(state.sound);
        expect_finite(state.motion.position, "a body's position is finite");
        std::vector<TcSoftImpact> impacts(choose_.one_of({2, 0}));
        std::size_t count = 0;
        judge(tc_soft_get_impacts(world, impacts.data(), impacts.size(), or_null(&count)));
    }

    void call() {
        const std::uint8_t kind = choose_.byte();
        TcSoftWorld* world = kind >= 240 ? nullptr : world_;
        const TcSoftBody body = handle(bodies_);
        const TcCollider collider = handle(colliders_);
        const int which = kind % 16;
        if (which == 0) {
            create_collider({size_of(sizeof(TcColliderSettings)), choose_.byte() % 6, vector(),
                             choose_.number(), choose_.number(), choose_.byte() % 4, choose_.number(),
                             choose_.number(), motion(), handle(sounds_)});
        }
        if (which == 1) {
            create_body({size_of(sizeof(TcSoftBodySettings)), or_null(cube()), motion(), choose_.number(),
                         choose_.number(), choose_.number(), choose_.number(), choose_.byte() & 1,
                         choose_.byte() & 1});
        }
        if (which == 2) create_own_model();
        if (which == 3) judge(tc_soft_destroy_collider(world, collider));
        if (which == 4) judge(tc_soft_destroy_body(world, body));
        if (which == 5) judge(tc_destroy_body(engine_, handle(sounds_)));
        if (which >= 6 && which <= 9) {
            const TcMotion to = motion();
            if (which == 6) judge(tc_soft_move_collider(world, collider, or_null(&to)));
            if (which == 7) judge(tc_soft_place_body(world, body, or_null(&to)));
            if (which == 8)
                judge(tc_soft_set_parameters(world, body, to.position.x, to.position.y, to.position.z));
            if (which == 9) judge(tc_soft_apply_impulse(world, body, to.position, to.velocity));
        }
        if (which >= 10 && which <= 12) read(world, body, collider);
        if (which >= 13) step(world, choose_.number() / 32);
    }

    Choices choose_;
    TcEngine* engine_ = nullptr;
    TcSoftWorld* world_ = nullptr;
    std::vector<TcSoftBody> bodies_{0};  // destroyed ones stay, as stale handles
    std::vector<TcCollider> colliders_{0};
    std::vector<TcBody> sounds_{0};
    double seconds_ = 0;
};

}  // namespace

bool call_soft_api(std::string_view bytes) {
    return WaywardSoftHost(bytes).run();
}

}  // namespace tetrachord::fuzz
