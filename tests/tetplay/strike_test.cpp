// Mesh in, sound out, through the real programs.

#include <cstring>

#include "runtime/sound/wav.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

constexpr std::size_t second_bending = 2;  // between it and the first, the bar bends sideways

/// A folder with bar.tetc: aluminium, 0.4 m along x from the origin, thin in y.
struct BarRoom : Workspace {
    BarRoom() {
        TriangleMesh bar = box_surface({0.4, 0.01, 0.025});
        for (DVec3& vertex : bar.vertices) vertex.x += 0.2;
        write("bar.obj", to_obj(bar));
        run_ok({"tetconvert", "bar.obj", "--material", "aluminium", "--loss", "0.003", "--modes", "8",
                "--tets", "150"});
        asset = must(load_asset(*this / "bar.tetc"));
    }

    [[nodiscard]] sound::Clip clip(const Path& name) const {
        return must(sound::decode_wav(as_bytes(read(name))));
    }

    [[nodiscard]] std::vector<float> strike(std::vector<std::string> flags) const {
        flags.insert(flags.begin(), {"tetplay", "strike", "bar.tetc", "--wav", "bar.wav"});
        run_ok(flags);
        return channel(clip("bar.wav").samples);
    }

    Asset asset;
};

const BarRoom& bar_room() {
    static const BarRoom room;
    return room;
}

TEST_CASE("a struck bar rings at the pitch of beam theory, and as its asset says") {
    const BarRoom& room = bar_room();
    const Material& metal = room.asset.material;
    const double beam_hz =
        22.373 / (2 * pi * 0.4 * 0.4) * 0.01 * std::sqrt(metal.young / (12 * metal.density));
    CHECK(room.asset.modes.frequencies_hz[0] == Approx(beam_hz).epsilon(0.01));

    const std::vector<float> heard = room.strike({});
    CHECK(to_db(peak(heard)) < -1.1);
    CHECK(peak(Signal(heard).last(4800)) < 1e-3 * peak(heard));  // it runs until it has rung out
    for (const std::size_t mode : {std::size_t{0}, second_bending}) {
        const double hz = room.asset.modes.frequencies_hz[mode];
        CHECK(pitch_near(between(heard, 0.01, 0.3), hz) == Approx(hz).epsilon(0.002));
        CHECK(decay_rate_at(between(heard, 0.01, 0.5), hz) ==
              Approx(room.asset.acoustics.decay_rates[mode]).epsilon(0.1));
    }
}

TEST_CASE("struck at its middle, a bar's second bending mode is 20 dB weaker than at its end") {
    const BarRoom& room = bar_room();
    const auto second_mode = [&](const char* at) {
        return to_db(amplitude_at(room.strike({"--at", at, "--seconds", "0.3"}),
                                  room.asset.modes.frequencies_hz[second_bending]));
    };
    CHECK(second_mode("0.2,0.01,0") < second_mode("0.39,0.01,0") - 20);
}

TEST_CASE("a point given in the source's units gets a warning") {
    const Workspace here;
    must(save_asset(here / "bar.tetc", bar_room().asset));
    const auto said = [&](const char* at) {
        return here.run({"tetplay", "strike", "bar.tetc", "--at", at, "--wav", "tap.wav", "--seconds", "0.1"})
            .err;
    };
    CHECK_THAT(said("390,10,0"), Catch::Contains("Give metres"));
    CHECK_THAT(said("0.39,0.5,0"), !Catch::Contains("Give metres"));
}

TEST_CASE("variations are different trimmed hits at one common gain") {
    const BarRoom& room = bar_room();
    room.run_ok({"tetplay", "strike", "bar.tetc", "--variations", "6", "--bits", "16", "-o", "my hits"});
    std::vector<double> peaks;
    for (int i = 1; i <= 6; ++i) {
        const Path name = "my hits/bar_0" + std::to_string(i) + ".wav";
        const sound::Clip hit = room.clip(name);
        CHECK(room.read(name).size() == 44 + 2 * hit.frames());
        peaks.push_back(peak(hit.samples));
        CHECK(peak(between(hit.samples, 0, 0.002)) > 0.2 * peaks.back());
        CHECK(hit.samples.back() == 0);
        CHECK(peak(Signal(hit.samples).last(4800)) > 0);
    }
    std::ranges::sort(peaks);
    CHECK(to_db(peaks.back()) == Approx(-1.5).margin(0.1));
    CHECK(peaks.front() < 0.7 * peaks.back());
    CHECK(std::ranges::adjacent_find(peaks) == peaks.end());
}

TEST_CASE("loops join without a seam, say where they loop, and grow louder with speed") {
    const BarRoom& room = bar_room();
    room.run_ok({"tetplay", "strike", "bar.tetc", "--loops", "--speeds=0.1,1", "--seconds=1", "-o", "loops"});
    for (const std::string motion : {"loops/bar_scrape", "loops/bar_roll"}) {
        std::vector<double> levels;
        for (const char* speed : {"_0100.wav", "_1000.wav"}) {
            const sound::Clip loop = room.clip(motion + speed);
            CHECK(to_db(std::abs(loop.samples.front() - loop.samples.back()) / peak(loop.samples)) < -60);
            levels.push_back(to_db(rms(loop.samples)));

            // The chunk's one loop has its first and last frames 52 bytes in.
            const std::string bytes = room.read(motion + speed);
            std::array<std::uint32_t, 2> ends{};
            bytes.copy(reinterpret_cast<char*>(ends.data()), sizeof ends, bytes.rfind("smpl") + 52);
            CHECK(ends == std::array<std::uint32_t, 2>{0, 47999});
        }
        CHECK(levels[1] > levels[0] + 6);
    }
}

// The fixture is never cooked again: it stands for the assets that users already have.
TEST_CASE("an asset of format version 1 opens whole, and sounds as it always has") {
    const Path fixture = source_folder() / "tests/tetplay/fixtures/bar_version_1.tetc";
    const Asset asset = must(load_asset(fixture));
    CHECK_FALSE((asset.appearance.empty() || asset.solid.empty() || asset.lattice.empty() ||
                 asset.springs.empty() || asset.collision.empty()));
    CHECK(asset.mass() == Approx(0.4 * 0.01 * 0.025 * 2700));

    const Workspace here;
    here.run_ok({"tetplay", "strike", fixture.string(), "--wav", "bar.wav", "--seconds", "0.3"});
    const std::vector<float> heard = channel(must(sound::decode_wav(as_bytes(here.read("bar.wav")))).samples);
    CHECK(pitch_near(heard, 330, 0.1) == Approx(asset.modes.frequencies_hz.at(0)).epsilon(0.002));
    // As it was rendered when the format was new: each partial's pitch in Hz, and its level in dBFS.
    for (const auto& [hz, db] : {std::pair{331.07, -88.0}, {817.93, -67.3}, {909.23, -69.7}}) {
        CHECK(pitch_near(heard, hz) == Approx(hz).epsilon(0.001));
        CHECK(to_db(amplitude_at(heard, hz)) == Approx(db).margin(0.5));
    }
}

TEST_CASE("strike refuses what it cannot play, and harms nothing") {
    const BarRoom& room = bar_room();
    const auto refusal = [&](const std::string& asset, const std::string& wav) {
        const Outcome outcome = room.run({"tetplay", "strike", asset, "--wav", wav});
        CHECK(outcome.status != 0);
        return outcome.err;
    };
    must(save_asset(room / "bare.tetc", mesh_only_asset(box_tets({1, 1, 1}))));
    CHECK_THAT(refusal("bare.tetc", "no.wav"), Contains("bare.tetc") && Contains("springgen"));
    CHECK_THAT(refusal("bar.obj", "no.wav"), Contains("bar.obj") && Contains("tetconvert"));
    CHECK_THAT(refusal("bar.tetc", "bar.tetc"), Contains("bar.tetc"));
    CHECK(load_asset(room / "bar.tetc"));
    CHECK_FALSE(std::filesystem::exists(room / "no.wav"));
}

TEST_CASE("loops of scraping and rolling have their loop points, no seam, and grow with speed") {
    const BarRoom& room = bar_room();
    room.run_ok(
        {"tetplay", "strike", "bar.tetc", "--loops", "--speeds", "0.1,1", "--seconds", "1", "--on", "wood"});
    for (const std::string motion : {"scrape", "roll"}) {
        const std::string name = "bar_loops/bar_" + motion + "_1000.wav";
        const std::string file = room.read(name);
        const auto word = [&](std::size_t at) {
            std::uint32_t value = 0;
            std::memcpy(&value, &file.at(at), sizeof value);
            return value;
        };
        const std::size_t sampler = file.size() - 68;
        CHECK(file.substr(sampler, 4) == "smpl");
        CHECK(word(4) == file.size() - 8);
        CHECK(std::array{word(sampler + 36), word(sampler + 52), word(sampler + 56)} ==
              std::array{1U, 0U, 47999U});

        const std::vector<float> loop = room.clip(name).samples;
        REQUIRE(loop.size() == 48000);
        CHECK(rms(loop) > 2 * rms(room.clip("bar_loops/bar_" + motion + "_0100.wav").samples));
        CHECK(rms(between(loop, 0, 0.5)) == Approx(rms(between(loop, 0.5, 1))).epsilon(0.5));
        CHECK(to_db(std::abs(loop.front() - loop.back())) < -60);

        // The loop is no rougher across its seam than it is elsewhere.
        std::vector<float> across = loop;
        std::ranges::rotate(across, across.begin() + 24000);
        CHECK(roughest_step(across, 1000) <= roughest_step(loop, 1000) * 1.01);
    }
    CHECK(room.run({"tetplay", "strike", "bar.tetc", "--loops", "--seconds", "100"}).status == 1);
}

TEST_CASE("a mode is muted, retuned or lengthened alone, and later cooks keep that") {
    const BarRoom& room = bar_room();
    room.run_ok({"springgen", "bar.tetc", "-o", "edited.tetc", "--modes=8", "--mute=1", "--retune=3=1.25"});
    room.run_ok({"springgen", "edited.tetc", "--modes=8", "--lengthen=3=2"});
    room.run_ok({"tetplay", "strike", "edited.tetc", "--wav", "edited.wav", "--seconds", "0.4"});
    const std::vector<float> edited = channel(room.clip("edited.wav").samples);
    const std::vector<double>& hz = room.asset.modes.frequencies_hz;
    CHECK(amplitude_at(edited, hz[0]) < 0.01 * amplitude_at(room.strike({"--seconds", "0.4"}), hz[0]));
    const double retuned = 1.25 * hz[second_bending];
    CHECK(pitch_near(edited, retuned) == Approx(retuned).epsilon(1e-3));
    CHECK(decay_rate_at(edited, retuned) ==
          Approx(room.asset.acoustics.decay_rates[second_bending] / 2).epsilon(0.05));
    CHECK_THAT(room.run({"springgen", "edited.tetc", "--retune=0=1"}).err, Contains("the lowest mode is 1"));
}

}  // namespace
}  // namespace tetrachord::test
