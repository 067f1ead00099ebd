// A host of the C API.
#pragma once

#include <tetrachord.h>

#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

/// A game with one bar, 1 m in front of the listener.
struct Game {
    explicit Game(const TcSettings& settings = {}, int mono = 0) {
        Material material = plain_steel();
        material.alpha = 40;
        const std::vector<std::byte> bytes = must(encode_asset(ringing_asset({500, 2000}, material)));
        REQUIRE(tc_create(&settings, &engine) == TC_OK);
        REQUIRE(tc_load_model(engine, bytes.data(), bytes.size(), &model) == TC_OK);
        REQUIRE(tc_get_model_info(engine, model, &info) == TC_OK);
        const TcBodySettings body{.model = model, .position = {0, 0, -1}, .mono = mono};
        REQUIRE(tc_create_body(engine, &body, &bar) == TC_OK);
    }
    Game(const Game&) = delete;
    ~Game() { tc_destroy(engine); }

    [[nodiscard]] TcImpact under_bar(float impulse) const {
        return {.a = bar, .point = {0, -0.01F, -1}, .normal = {0, 2, 0}, .impulse = impulse};
    }
    [[nodiscard]] TcResult report(const TcImpact& impact) const { return tc_report_impact(engine, &impact); }

    [[nodiscard]] std::vector<float> listen(std::size_t frames) const {
        std::vector<float> stereo(2 * frames);
        tc_render(engine, stereo.data(), frames);
        return channel(stereo);
    }
    [[nodiscard]] TcStatistics statistics() const {
        TcStatistics now{};
        tc_get_statistics(engine, &now);
        return now;
    }

    TcEngine* engine = nullptr;
    TcModel model = 0;
    TcModelInfo info{};
    TcBody bar = 0;
};

}  // namespace tetrachord::test
