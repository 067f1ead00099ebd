#include "runtime/tetplay/wav_file.hpp"

#include <algorithm>

namespace tetrachord {

SampleFormat sample_format(int bits) {
    return bits == 16 ? SampleFormat::int16 : bits == 24 ? SampleFormat::int24 : SampleFormat::float32;
}

Result<WavFile> WavFile::create(const Path& path, const WavLayout& layout) {
    Result<OutputFile> file = OutputFile::create(path);
    TETRACHORD_TRY(file);
    return WavFile(path, layout, *std::move(file));
}

Status WavFile::reserve(std::uint64_t frames) {
    const Result<std::string> header = layout_.header(frames);
    return header ? file_.reserve(layout_.file_bytes(frames)) : header.error().in(path_.string());
}

Status WavFile::write(std::int64_t frame, std::span<const float> samples) {
    const std::int64_t early = std::clamp<std::int64_t>(-frame * layout_.channels, 0, std::ssize(samples));
    std::string bytes;
    layout_.append_samples(bytes, samples.subspan(early));
    return file_.write(layout_.offset(std::max<std::int64_t>(frame, 0)), bytes);
}

Status WavFile::finish(std::uint64_t frames) {
    const Result<std::string> header = layout_.header(frames);
    if (!header) return header.error().in(path_.string());
    TETRACHORD_TRY(file_.write(0, *header));
    return file_.resize(layout_.file_bytes(frames));
}

}  // namespace tetrachord
