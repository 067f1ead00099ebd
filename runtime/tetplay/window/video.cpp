#include "runtime/tetplay/window/video.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>

#include "formats/os/output_file.hpp"
#include "formats/os/system.hpp"
#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t largest_batch_bytes = std::size_t{256} << 20;

std::string batch_name(int number) {
    return fmt::format("batch{}.mp4", number);
}

}  // namespace

Result<Video> Video::create(const Path& file) {
    const std::string extension = lower_case(file.extension().string());
    if (extension != ".mp4" && extension != ".mov" && extension != ".mkv") {
        return Error{file.string(), "its extension names no kind of video that can be written",
                     "End the name with .mp4, .mov or .mkv"};
    }
    const std::optional<Path> ffmpeg = find_program("ffmpeg");
    if (!ffmpeg) {
        return Error{file.string(), "a video needs the ffmpeg program, which is not on PATH",
                     "Install it (on Debian: apt-get install ffmpeg), or use --wav and --screenshot"};
    }
    Result<ScratchFolder> scratch = ScratchFolder::create();
    TETRACHORD_TRY(scratch);
    return Video(file, *ffmpeg, *std::move(scratch));
}

Status Video::add(const render::Image& frame) {
    size_ = frame.size;
    const std::size_t bytes = frame.pixels.size() * sizeof(render::Rgba);
    const Path raw = scratch_.path() / "frames.raw";
    std::ofstream out(raw, std::ios::binary | (batch_bytes_ > 0 ? std::ios::app : std::ios::trunc));
    out.write(reinterpret_cast<const char*>(frame.pixels.data()), static_cast<std::streamsize>(bytes));
    out.close();
    if (!out) return write_failure(raw, {errno, std::generic_category()});
    batch_bytes_ += bytes;
    return batch_bytes_ >= largest_batch_bytes ? encode_batch() : Status();
}

Status Video::encode_batch() {
    if (std::exchange(batch_bytes_, 0) == 0) return {};
    // Players expect 4:2:0 colour, which needs even sides, and take an unmarked HD picture for BT.709.
    return run_ffmpeg({"-f",
                       "rawvideo",
                       "-pixel_format",
                       "rgba",
                       "-video_size",
                       fmt::format("{}x{}", size_.x, size_.y),
                       "-framerate",
                       std::to_string(frames_per_second),
                       "-i",
                       "frames.raw",
                       "-vf",
                       "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
                       "-colorspace",
                       "bt709",
                       "-c:v",
                       "libx264",
                       "-preset",
                       "veryfast",
                       "-crf",
                       "19",
                       batch_name(batches_++)});
}

Status Video::finish() {
    TETRACHORD_TRY(encode_batch());
    std::string list;
    for (int i = 0; i < batches_; ++i) list += fmt::format("file {}\n", batch_name(i));
    TETRACHORD_TRY(write_file(scratch_.path() / "batches.txt", list));

    const std::string whole = "whole" + lower_case(file_.extension().string());
    TETRACHORD_TRY(
        run_ffmpeg({"-f", "concat", "-i", "batches.txt", "-f", "wav", "-i", soundtrack().filename().string(),
                    "-c:v", "copy", "-c:a", "aac", "-b:a", "256k", "-movflags", "+faststart", whole}));
    Result<OutputFile> file = OutputFile::create(file_);
    TETRACHORD_TRY(file);
    TETRACHORD_TRY(file->copy(scratch_.path() / whole));
    return file->commit();
}

Status Video::run_ffmpeg(const std::vector<std::string>& arguments) const {
    Command command{ffmpeg_, {"-nostdin", "-loglevel", "error", "-y"}, scratch_.path()};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    const Result<Outcome> outcome = run(command);
    TETRACHORD_TRY(outcome);
    // ffmpeg 5 exits with 0 even if the disk filled while it wrote the end of the file.
    const auto said = [&](const char* words) { return outcome->err.find(words) != std::string::npos; };
    if (outcome->succeeded() && !said("Error writing trailer") && !said("Error closing file")) return {};
    return Error{file_.string(),
                 fmt::format("ffmpeg failed ({})", outcome->err.substr(0, outcome->err.find('\n'))),
                 "Check that there is room on the disk, and that ffmpeg was built with libx264"};
}

}  // namespace tetrachord
