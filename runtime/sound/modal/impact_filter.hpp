// Tells impacts from jitter in the impulses of a physics engine that does not.
//
// Such an engine reports the weight of a resting body as an impulse in every tick, and lets it fall for a
// tick now and then. So a report is an impact only if it stands clear of what its pair has lately been
// carrying, and of the speed that gravity gives in a tick.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tetrachord::sound {

class ImpactFilter {
public:
    /// It remembers at least `pairs` pairs; past that, those heard from longest ago are forgotten.
    explicit ImpactFilter(std::size_t pairs);

    /// Starts a tick. Until the first, every report is an impact.
    void begin_tick(double seconds) noexcept;

    /// The slowest approach that is an impact, in m/s; 0 for what two ticks of free fall give.
    void set_gentlest(float speed) noexcept { gentlest_ = speed; }

    struct Report {
        float impulse = 0;  // N s; 0 if only the speed is known
        float speed = 0;    // m/s of approach; 0 if only the impulse is known
        float mass = 0;     // kg, the pair's reduced mass
        float restitution = 0;
        bool repeat = false;  // set in a result: one more point of an impact that this tick has already had
    };

    /// What is known of one pair.
    struct History {
        std::uint64_t pair = 0;
        double time = -1;   // s, of the latest tick with a report
        float impulse = 0;  // reported in that tick
        float sounded = 0;  // the part of it that was passed as impacts
        float load = 0;     // N: the most that was carried in earlier ticks, fading
        float echo = 0;     // N s: the last tick's impact, which a soft solver may still be finishing
    };

    struct Verdict {
        std::optional<Report> impact;  // within the report, with both its impulse and its speed
        History history;               // with the report in it
        std::size_t place = 0;
    };

    [[nodiscard]] Verdict judge(std::uint64_t pair, Report report) const noexcept;

    /// Lets the latest verdict's report bear on those that follow.
    void remember(const Verdict& verdict) noexcept { histories_[verdict.place] = verdict.history; }

private:
    [[nodiscard]] std::size_t place_of(std::uint64_t pair) const noexcept;
    [[nodiscard]] History brought_forward(const History& history) const noexcept;

    std::vector<History> histories_;
    double now_ = 0;
    float tick_ = 0;
    float gentlest_ = 0;
};

}  // namespace tetrachord::sound
