// The bytes choose a host's calls and their arguments: good, stale, forged, null and not a number.
#include <cmath>
#include <vector>

#include "runtime/sound/c/tetrachord.h"
#include "tests/fuzz/choices.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::fuzz {
namespace {

constexpr int most_calls = 300;
constexpr std::size_t most_frames = 12000;

const std::vector<std::byte>& model_bytes() {
    static const auto bytes = test::must(encode_asset(test::ringing_asset({30, 440, 441, 3000, 19000})));
    return bytes;
}

class WaywardHost {
public:
    explicit WaywardHost(std::string_view bytes) : choose_(bytes) {}
    WaywardHost(const WaywardHost&) = delete;
    WaywardHost& operator=(const WaywardHost&) = delete;
    ~WaywardHost() { tc_destroy(engine_); }

    bool run() {
        settings_ = {.sample_rate = choose_.one_of({0U, 8000U, 44100U, 192000U, 7999U, ~0U}),
                     .max_models = choose_.one_of({4U, 1U, 0U, ~0U}),
                     .max_bodies = choose_.one_of({16U, 1U, 3U, ~0U}),
                     .max_events = choose_.one_of({256U, 16U, 17U, 1U}),
                     .mode_budget = choose_.one_of({0U, 1U, 7U, ~0U}),
                     .gain_db = choose_.number(),
                     .no_limiter = choose_.one_of({0, 0, 0, 1}),
                     .offline = choose_.one_of({1, 0}),
                     .seed = choose_.byte()};
        if (!judge(tc_create(&settings_, &engine_))) return false;
        load_model(model_bytes().size());
        for (const TcModel model : {models_.back(), TcModel{0}}) create_body({.model = model});
        for (int i = 0; i < most_calls && !choose_.ended(); ++i) call();
        render(1000);
        return true;
    }

private:
    static bool judge(TcResult result) {
        expect(result >= TC_OK && result < TC_OUT_OF_MEMORY, "a small engine does not run out of memory");
        expect(result == TC_OK || *tc_last_error() != '\0', "a failure says why");
        return result == TC_OK;
    }

    std::uint64_t handle(const std::vector<std::uint64_t>& known) {
        const std::uint8_t pick = choose_.byte();
        if (pick < 250) return known[pick % known.size()];
        const std::uint64_t generation = choose_.word();
        return generation << 32 | choose_.word();
    }

    template <class T>
    T* or_null(T* pointer) {
        return choose_.byte() == 255 ? nullptr : pointer;
    }

    TcVec3 vector() { return {choose_.number(), choose_.number(), choose_.number()}; }
    TcQuat rotation() { return {choose_.number(), choose_.number(), choose_.number(), choose_.number()}; }

    void load_model(std::size_t size) {
        TcModel model = 0;
        if (judge(tc_load_model(engine_, model_bytes().data(), size, &model))) models_.push_back(model);
    }

    void create_body(const TcBodySettings& settings) {
        TcBody body = 0;
        if (judge(tc_create_body(engine_, &settings, &body))) bodies_.push_back(body);
    }

    void render(std::size_t frames) {
        std::vector<float> stereo(2 * frames, NAN);
        tc_render(engine_, stereo.data(), frames);
        frames_ += frames;
        for (const float sample : stereo) expect(std::isfinite(sample), "the mix is finite");
        if (settings_.no_limiter == 0) expect_limited(stereo);
    }

    void read_body(TcEngine* engine) {
        std::vector<float> mono(choose_.one_of({128, 1, 0, 4096, 4097}), NAN);
        tc_read_body(engine, handle(bodies_), mono.data(), mono.size());
        for (const float sample : mono) expect(std::isfinite(sample), "a body's own sound is finite");
    }

    /// The size of a struct that begins with it.
    std::size_t size_of(std::size_t right) {
        return choose_.one_of<std::size_t>({right, right, right, 0, ~std::size_t{0}});
    }

    void add_variation(TcEngine* engine) {
        const TcVariation variation{size_of(sizeof variation), choose_.number(), choose_.number(),
                                    1e6F * choose_.number(),   choose_.number(), choose_.number(),
                                    choose_.number() / 256};
        TcPreparedModel* prepared = nullptr;
        TcPreparedModel* varied = nullptr;
        TcModel model = 0;
        judge(tc_prepare_model(model_bytes().data(), model_bytes().size(), or_null(&prepared)));
        judge(tc_vary_model(prepared, or_null(&variation), &varied));
        if (judge(tc_add_model(engine, varied, &model))) models_.push_back(model);
        tc_release_prepared_model(prepared);
        tc_release_prepared_model(varied);
    }

    void ask_what_sounds(TcEngine* engine, std::uint32_t bus) {
        std::vector<TcSoundingBody> loudest(choose_.one_of({2, 0, 1, 20}));
        std::size_t count = 0;
        judge(tc_get_sounding_bodies(engine, loudest.data(), loudest.size(), or_null(&count)));
        TcCosts costs{size_of(sizeof costs)};
        judge(tc_get_costs(engine, or_null(&costs)));
        std::vector<float> stereo(2 * choose_.one_of({128, 1, 4097}), NAN);
        tc_read_bus(engine, bus, stereo.data(), stereo.size() / 2);
        for (const float sample : stereo) expect(std::isfinite(sample), "a bus's own sound is finite");
    }

    void call_for_the_mix(TcEngine* engine, TcBody body) {
        const std::uint8_t kind = choose_.byte() % 10;
        const std::uint32_t bus = choose_.one_of({0U, 1U, 15U, 16U, ~0U});
        const float number = choose_.number();
        if (kind == 0) judge(tc_set_paused(engine, number > 0 ? 1 : 0));
        if (kind == 1) judge(tc_set_time_scale(engine, number));
        if (kind == 2) judge(tc_set_gentlest_impact(engine, number));
        if (kind == 3) judge(tc_set_propagation(engine, number > 0 ? 1 : 0));
        if (kind == 4) judge(tc_set_body_bus(engine, body, bus));
        if (kind == 5) judge(tc_set_occlusion(engine, body, number));
        if (kind == 6) add_variation(engine);
        if (kind == 7) ask_what_sounds(engine, bus);
        if (kind == 8) {
            const TcBus settings{size_of(sizeof settings), number, choose_.byte() & 1, choose_.byte() & 1};
            judge(tc_set_bus(engine, bus, or_null(&settings)));
        }
        if (kind == 9) {
            const auto side = [&] { return choose_.one_of({4.0F, 1.0F, 200.0F, number}); };
            const TcRoom room{size_of(sizeof room),
                              {side(), side(), side()},
                              choose_.one_of({0.4F, 0.05F, 20.0F, number}),
                              choose_.one_of({0.0F, 0.5F, number}),
                              choose_.number(),
                              vector(),
                              rotation()};
            judge(tc_set_room(engine, or_null(&room)));
        }
    }

    // Each argument is chosen in a statement or a braced list of its own, so that every compiler reads the
    // bytes in one order.
    void call() {
        const std::uint8_t kind = choose_.byte();
        TcEngine* engine = kind >= 240 ? nullptr : engine_;
        const TcBody body = handle(bodies_);
        switch (kind % 16) {
            case 0:
                judge(tc_begin_tick(engine, choose_.number() / 16));
                break;
            case 1:
                judge(tc_set_gain(engine, choose_.number()));
                break;
            case 2:
                load_model(model_bytes().size() - choose_.one_of({0, 1}));
                break;
            case 3:
                judge(tc_release_model(engine, handle(models_)));
                break;
            case 4:
                judge(tc_destroy_body(engine, body));
                break;
            case 5:
                read_body(engine);
                break;
            case 6:
                create_body({handle(models_), vector(), rotation(), choose_.byte() & 1, choose_.byte() & 1,
                             choose_.number(), choose_.number(), choose_.number()});
                break;
            case 7: {
                const auto [position, turn] = std::pair{vector(), rotation()};
                judge(body == 0 ? tc_set_listener(engine, position, turn)
                                : tc_set_pose(engine, body, position, turn));
                break;
            }
            case 8: {
                const TcQuat values = rotation();
                judge(tc_set_controls(engine, body, values.x, values.y, values.z, values.w));
                break;
            }
            case 9:
            case 10: {
                const TcImpact impact{body,
                                      handle(bodies_),
                                      vector(),
                                      vector(),
                                      choose_.number(),
                                      choose_.number(),
                                      choose_.number(),
                                      choose_.number(),
                                      choose_.number() / 64};
                for (int n = choose_.one_of({1, 1, 1, 40}); n > 0; --n)
                    judge(tc_report_impact(engine, or_null(&impact)));
                break;
            }
            case 11: {
                const TcContact contact{body,
                                        handle(bodies_),
                                        vector(),
                                        vector(),
                                        choose_.number(),
                                        choose_.number(),
                                        choose_.number()};
                judge(tc_report_contact(engine, or_null(&contact)));
                break;
            }
            case 12: {
                const TcBubble bubble{vector(), choose_.number() / 8, choose_.number(), choose_.number(),
                                      choose_.number() / 64};
                judge(tc_report_bubble(engine, or_null(&bubble)));
                break;
            }
            case 13: {
                TcModelInfo info{};
                TcStatistics statistics{};
                judge(tc_get_model_info(engine, handle(models_), &info));
                judge(tc_get_statistics(engine, or_null(&statistics)));
                expect(std::isfinite(statistics.peak), "the peak is finite");
                break;
            }
            case 14:
                call_for_the_mix(engine, body);
                break;
            default:
                if (frames_ < most_frames) render(choose_.one_of({800, 128, 1, 0, 333, 5000}));
        }
    }

    Choices choose_;
    TcSettings settings_{};
    TcEngine* engine_ = nullptr;
    std::vector<TcModel> models_{0};  // released ones stay, as stale handles
    std::vector<TcBody> bodies_{0};
    std::size_t frames_ = 0;
};

}  // namespace

bool call_c_api(std::string_view bytes) {
    return WaywardHost(bytes).run();
}

}  // namespace tetrachord::fuzz
