#include "tests/end_to_end/recording.hpp"

#include <algorithm>
#include <cmath>

#include "formats/math.hpp"
#include "runtime/sound/wav.hpp"

namespace tetrachord::test {

std::string shared_cache() {
    static const Workspace folder;
    return (folder / "cache").string();
}

std::vector<float> read_samples(const Path& wav) {
    return must(sound::decode_wav(as_bytes(must(read_file(wav, sound::max_wav_bytes))))).samples;
}

Recording::Recording(const Workspace& work, const std::string& scene, double seconds,
                     const std::vector<std::string>& flags) {
    std::vector<std::string> words{"tetplay", scene,         "--seconds", std::to_string(seconds),
                                   "--wav",   "out.wav",     "--stats",   "out.json",
                                   "--cache", shared_cache()};
    words.insert(words.end(), flags.begin(), flags.end());
    work.run_ok(words);
    stereo = read_samples(work / "out.wav");
    left = channel(stereo);
    stats = nlohmann::json::parse(work.read("out.json"));
}

Recording record_script(const std::string& script, double seconds, const std::vector<std::string>& flags) {
    const Workspace work;
    work.write("scene.lua", script);
    return {work, "scene.lua", seconds, flags};
}

double buzz_db(Signal signal) {
    // The second difference favours an impact's edge over the ringing that follows it.
    std::vector<float> edges;
    for (std::size_t i = 2; i < signal.size(); ++i)
        edges.push_back(std::abs(signal[i] - 2 * signal[i - 1] + signal[i - 2]));
    const auto power_at = [&](double hz) {
        constexpr std::size_t window = 24000;
        double power = 0;
        for (std::size_t at = 0; at + window <= edges.size(); at += window / 2) {
            power += square(amplitude_at(Signal(edges).subspan(at, window), hz));
        }
        return power;
    };
    std::vector<double> neighbours;
    for (const double hz : {44, 48, 52, 68, 72, 76, 80}) neighbours.push_back(power_at(hz));
    std::ranges::sort(neighbours);
    return 10 * std::log10(power_at(60) / neighbours[neighbours.size() / 2]);
}

}  // namespace tetrachord::test
