// The pictures of an offline run: --screenshot and --video. Neither needs a display.
#pragma once

#include <memory>

#include "runtime/script/session.hpp"
#include "runtime/tetplay/options.hpp"

namespace tetrachord {

class Film {
public:
    /// Finds out now whatever would keep the pictures from being made.
    static Result<std::unique_ptr<Film>> create(const PlayOptions& options);
    ~Film();

    /// After every tick.
    Status add_frame(Session& session, bool last);

    /// Where the video's sound must stand, as a WAV file, by the time of `finish`. Empty if there is no
    /// video.
    [[nodiscard]] Path soundtrack() const;

    /// Writes the files.
    Status finish();

private:
    struct State;

    explicit Film(std::unique_ptr<State> state);

    std::unique_ptr<State> state_;
};

}  // namespace tetrachord
