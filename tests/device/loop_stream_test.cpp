#include "runtime/device/loop_stream.hpp"
#include "tests/support/catch.hpp"

#include <cstring>

namespace tetrachord::test {
namespace {

using device::LoopBuffer;
using Reply = LoopBuffer::Reply;

constexpr Frame card_rate = 8000;
constexpr Frame committed_frames = 120;

/// The sound card behind the fake, and what may go wrong with it.
struct Card {
    bool plugged = true;
    bool floats = true;
    bool frozen = false;
    bool lost = false;
    bool restorable = true;
    bool playing = false;
    int openings = 0;
    int violations = 0;  // writes into the committed span
    Frame cursor = 0;
    std::vector<std::byte> memory;
    std::vector<float> heard;  // the left channel

    [[nodiscard]] Frame frame_bytes() const { return floats ? 8 : 4; }
    [[nodiscard]] Frame size() const { return std::ssize(memory) / frame_bytes(); }

    void play_one() {
        float sample = 0;
        if (plugged && playing && !frozen && !lost) {
            std::int16_t word = 0;
            std::memcpy(floats ? static_cast<void*>(&sample) : &word, &memory[cursor * frame_bytes()],
                        frame_bytes() / 2);
            if (!floats) sample = word / 32767.0F;
            cursor = (cursor + 1) % size();
        }
        heard.push_back(sample);
    }
};

class FakeBuffer final : public LoopBuffer {
public:
    FakeBuffer(Card& card, Frame frames) : card_(card) {
        card.memory.assign(frames * card.frame_bytes(), std::byte{0x3F});  // a new buffer holds rubbish
        card.cursor = 0;
        card.frozen = card.lost = false;
    }
    ~FakeBuffer() override { card_.playing = false; }

    [[nodiscard]] Frame size() const override { return card_.size(); }
    [[nodiscard]] bool holds_floats() const override { return card_.floats; }

    Reply query(State& state) override {
        state = {card_.playing, card_.cursor, (card_.cursor + committed_frames) % size()};
        return health();
    }
    Reply lock(Frame offset, Frame frames, Regions& regions) override {
        const Frame ahead = (offset - card_.cursor + size()) % size();
        if (card_.playing && (ahead < committed_frames || ahead + frames > size())) ++card_.violations;
        const Frame first = std::min(frames, size() - offset);
        const std::span memory(card_.memory);
        regions = {memory.subspan(offset * card_.frame_bytes(), first * card_.frame_bytes()),
                   memory.first((frames - first) * card_.frame_bytes())};
        return health();
    }
    Reply unlock(const Regions& /*regions*/) override { return health(); }
    Reply restore() override {
        if (card_.restorable) std::ranges::fill(card_.memory, std::byte{0x3F});
        card_.lost = !card_.restorable;
        card_.playing = false;
        return health();
    }
    Reply play() override {
        card_.playing = true;
        return health();
    }
    Reply stop() override {
        card_.playing = false;
        return health();
    }

private:
    [[nodiscard]] Reply health() const {
        return !card_.plugged ? Reply::failed : card_.lost ? Reply::lost : Reply::ok;
    }
    Card& card_;
};

/// Streams a slow ramp from 0.5, so that each sample heard tells when it was pulled.
struct Rig {
    static constexpr float step = 0x1p-21F;

    Card card;
    Frame pulled = 0;
    Frame now = 0;
    device::LoopStream stream{{.sample_rate = card_rate, .latency_ms = 60},
                              [this](Frame frames) -> std::unique_ptr<LoopBuffer> {
                                  ++card.openings;
                                  return card.plugged ? std::make_unique<FakeBuffer>(card, frames) : nullptr;
                              },
                              [this](std::span<float> stereo) {
                                  for (std::size_t i = 0; i < stereo.size(); i += 2)
                                      stereo[i] = stereo[i + 1] = 0.5F + step * pulled++;
                              }};

    /// Returns what was heard meanwhile.
    std::vector<float> run(double seconds, bool polled = true) {
        card.heard.clear();
        for (const Frame end = now + std::lround(seconds * card_rate); now < end; ++now) {
            if (polled && now % 37 == 0) stream.poll(static_cast<double>(now) / card_rate);
            card.play_one();
        }
        return card.heard;
    }

    /// Whether the next stretch is the newest sound, every frame of it, in order.
    bool plays_cleanly(double seconds) {
        const std::vector<float> heard = run(seconds);
        const float late = (0.5F + step * pulled - heard.back()) / step;
        return stream.audible() && card.violations == 0 && late < card_rate * 0.06 + committed_frames + 2 &&
               std::ranges::adjacent_find(heard, [](float a, float b) { return b - a != step; }) ==
                   heard.end();
    }
};

TEST_CASE("a stream plays every frame once, lap after lap, and never what the buffer held before") {
    Rig rig;
    CHECK(std::ranges::max(rig.run(0.2)) < 0.51F);
    CHECK(rig.plays_cleanly(2.5 * device::LoopStream::loop_seconds));
    CHECK(rig.stream.underruns() == 0);
}

TEST_CASE("a card with no float format gets 16 bits") {
    Rig rig;
    rig.card.floats = false;
    rig.run(0.2);
    const std::vector<float> heard = rig.run(10);
    CHECK(std::ranges::is_sorted(heard));
    CHECK(heard.back() - heard.front() == Approx(10 * card_rate * Rig::step).epsilon(0.01));
}

TEST_CASE("an underrun is silence, never old sound, and the stream resumes") {
    const double stall = GENERATE(0.2, 3.0, 7.5);
    Rig rig;
    rig.run(10);
    const std::vector<float> heard = rig.run(stall, false);
    CHECK(std::all_of(heard.begin() + card_rate / 10, heard.end(), [](float x) { return x == 0; }));
    const float newest = 0.5F + Rig::step * rig.pulled;
    const std::vector<float> resumed = rig.run(0.7);
    CHECK(std::ranges::is_sorted(resumed));  // it fades in
    CHECK(resumed.back() > newest);
    CHECK(rig.stream.underruns() == 1);
    CHECK(rig.plays_cleanly(9));
}

TEST_CASE("a stall of exactly one lap is noticed, though the cursors look untouched") {
    Rig rig;
    rig.run(1);
    rig.run(device::LoopStream::loop_seconds, false);
    rig.run(0.2);
    CHECK(rig.stream.underruns() == 1);
    CHECK(rig.plays_cleanly(1));
}

TEST_CASE("the stream outlives each failure, keeps time through it, and comes back") {
    Rig rig;
    rig.run(1.5);
    const auto through_outage = [&] {
        const Frame before = rig.pulled;
        CHECK(std::ranges::max(rig.run(3)) == 0);
        CHECK_FALSE(rig.stream.audible());
        CHECK(rig.pulled - before == Approx(3 * card_rate).epsilon(0.01));
    };
    SECTION("a lost buffer") {
        rig.card.lost = true;
        rig.card.restorable = false;
        through_outage();
        rig.card.restorable = true;
    }
    SECTION("an unplugged device") {
        rig.card.plugged = false;
        through_outage();
        CHECK(rig.card.openings < 6);
        rig.card.plugged = true;
    }
    SECTION("a frozen cursor") {
        rig.card.frozen = true;
    }
    SECTION("a buffer that stops") {
        rig.card.playing = false;
    }
    CHECK(std::ranges::max(rig.run(1.3)) < 0.6F);
    CHECK(rig.plays_cleanly(1));
}

TEST_CASE("with no device from the start, the stream runs in silence until there is one") {
    Rig rig;
    rig.card.plugged = false;
    rig.run(2);
    CHECK_FALSE(rig.stream.audible());
    CHECK(rig.pulled == Approx(2 * card_rate).epsilon(0.01));
    rig.card.plugged = true;
    rig.run(1.3);
    CHECK(rig.plays_cleanly(1));
}

}  // namespace
}  // namespace tetrachord::test
