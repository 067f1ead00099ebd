// Pictures and a WAV file into a video, through the ffmpeg program.
#pragma once

#include "runtime/render/image.hpp"

namespace tetrachord {

/// Frames are encoded a batch at a time, so that a long video needs no more scratch space than a short one.
class Video {
public:
    static constexpr int frames_per_second = 30;

    /// Fails at once if ffmpeg is missing, or the file's kind is not one that can be written.
    static Result<Video> create(const Path& file);

    /// All frames are of one size.
    Status add(const render::Image& frame);

    /// Where the sound must stand, as a WAV file, by the time of `finish`.
    [[nodiscard]] Path soundtrack() const { return scratch_.path() / "sound.wav"; }

    Status finish();

private:
    Video(Path file, Path ffmpeg, ScratchFolder scratch)
        : file_(std::move(file)), ffmpeg_(std::move(ffmpeg)), scratch_(std::move(scratch)) {}

    Status encode_batch();
    Status run_ffmpeg(const std::vector<std::string>& arguments) const;

    Path file_;
    Path ffmpeg_;
    ScratchFolder scratch_;
    render::Size size_{0};
    std::size_t batch_bytes_ = 0;
    int batches_ = 0;
};

}  // namespace tetrachord
