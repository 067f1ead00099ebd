#include "runtime/tetplay/wav_file.hpp"

#include <algorithm>

namespace tetrachord {

SampleFormat sample_format(int bits) {
    return bits == 16 ? SampleFormat::int16 : bits == 24 ? SampleFormat::int24 : SampleFormat::float32;
}

Result<std::string> encode_looped_wav(const Clip& clip, SampleFormat format) {
    Result<std::string> file = encode_wav(clip, format);
    TETRACHORD_TRY(file);
    const auto words = [](std::initializer_list<std::size_t> values) {
        std::string bytes;
        for (const std::size_t value : values) {
            for (int i = 0; i < 4; ++i) bytes += static_cast<char>(value >> (8 * i));
        }
        return bytes;
    };
    constexpr std::size_t middle_c = 60;
    const std::size_t nanoseconds = 1'000'000'000 / clip.sample_rate;
    // Maker, product, sample period, note, detuning, two of time code, the number of loops, and extra bytes.
    const std::string sampler = words({0, 0, nanoseconds, middle_c, 0, 0, 0, 1, 0});
    // Name, direction, the first frame, the last frame that is played, a fraction, and 0 for endless repeats.
    const std::string loop = words({0, 0, 0, clip.frames() - 1, 0, 0});
    *file += "smpl" + words({sampler.size() + loop.size()}) + sampler + loop;
    file->replace(4, 4, words({file->size() - 8}));
    return file;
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
