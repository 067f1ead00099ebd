// --stems: one WAV file for each entity, as it enters the mix.
#pragma once

#include <map>
#include <set>

#include "runtime/script/session.hpp"
#include "runtime/tetplay/wav_file.hpp"

namespace tetrachord {

class Stems {
public:
    /// Every file has `frames` frames. Fails if such a file could not be written into the folder.
    static Result<Stems> create(const Path& folder, Frame frames, int sample_rate);

    /// Reads what the engine has just rendered: `count` frames, which go at `position` in the files.
    Status record(Session& session, Frame position, std::size_t count);

    /// Names and completes the files. Nothing is replaced yet.
    Status finish();
    Status commit();

private:
    struct Track {
        WavFile wav;
        bool parked;  // between writes
    };

    Stems(Path folder, Frame frames, int sample_rate)
        : folder_(std::move(folder)), frames_(frames), layout_{sample_rate} {}
    Status claim(const Path& file);
    Status add_track(const std::string& entity);

    Path folder_;
    Frame frames_;
    WavLayout layout_;
    std::map<std::string, Track> tracks_;  // by entity
    std::set<std::string> likely_names_;   // in lower case
    std::set<Path> claimed_;
};

}  // namespace tetrachord
