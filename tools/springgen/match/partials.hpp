// The decaying sinusoids in the ring of one strike.
#pragma once

#include <cmath>
#include <span>
#include <vector>

namespace tetrachord::springgen {

struct RecordedPartial {
    double hz = 0;
    double decay_rate = 0;  // 1/s, of amplitude
    double amplitude = 0;   // at the strike; full scale is 1
    double clarity_db = 0;  // of its energy over the noise's in its own band
    bool blurred = false;   // by a room, so that only its centre and its envelope could be measured

    /// The standard error that noise gives the decay rate's logarithm.
    [[nodiscard]] double decay_error() const { return 2 * std::pow(10, -clarity_db / 20); }
};

class PartialFinder {
public:
    /// Learns the noise from a whole recording, in one channel.
    PartialFinder(std::span<const float> recording, double sample_rate);

    /// Ascending. `ring` starts just after a strike, and ends before the next.
    [[nodiscard]] std::vector<RecordedPartial> find(std::span<const float> ring) const;

private:
    double rate_;
    std::vector<double> noise_;  // by frequency: the variance of the white noise that is as loud there
};

}  // namespace tetrachord::springgen
