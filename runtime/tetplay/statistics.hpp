// What --stats records.
#pragma once

#include "runtime/script/session.hpp"

namespace tetrachord {

/// Milliseconds spent on the latest frame.
struct FrameCost {
    float collision = 0;
    float oscillation = 0;
    float audio = 0;
    float render = 0;
};

class Statistics {
public:
    static constexpr std::size_t max_impacts = 1'000'000;  // later ones are only counted

    /// After each tick. It forgets what came before a reload.
    void record(Session& session, const FrameCost& cost);

    Status write(const Path& file, Session& session, std::uint64_t underruns) const;

private:
    struct Entry {
        double time;
        std::string a;
        std::string b;
        float impulse;
        float speed;
    };

    int generation_ = 0;
    std::vector<Entry> impacts_;
    std::uint64_t impacts_dropped_ = 0;
    std::vector<FrameCost> costs_;
    std::uint32_t most_voices_ = 0;
    std::uint32_t most_modes_ = 0;
};

}  // namespace tetrachord
