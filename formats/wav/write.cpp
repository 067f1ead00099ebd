// The layout follows Microsoft's "Multimedia Programming Interface and Data Specifications 1.0".
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "formats/wav/encoding.hpp"
#include "formats/wav/wav.hpp"

namespace tetrachord {
namespace {

int sample_bytes(SampleFormat format) {
    return format == SampleFormat::float32 ? 4 : format == SampleFormat::int24 ? 3 : 2;
}

void append_number(std::string& out, std::uint64_t value, int width) {
    for (int i = 0; i < width; ++i) out += static_cast<char>(value >> (8 * i));
}

}  // namespace

std::uint64_t WavLayout::offset(std::uint64_t frame) const {
    return (format == SampleFormat::float32 ? 58 : 44) + frame * channels * sample_bytes(format);
}

std::uint64_t WavLayout::file_bytes(std::uint64_t frames) const {
    return offset(frames) + offset(frames) % 2;
}

Result<std::string> WavLayout::header(std::uint64_t frames) const {
    constexpr std::uint64_t max_riff_bytes = std::numeric_limits<std::uint32_t>::max();
    const bool floats = format == SampleFormat::float32;
    const int width = sample_bytes(format);
    const std::uint64_t frame_bytes = offset(1) - offset(0);
    const std::uint64_t riff_bytes = file_bytes(frames) - 8;
    if (riff_bytes > max_riff_bytes) {
        const std::uint64_t seconds = (max_riff_bytes - offset(0)) / (frame_bytes * sample_rate);
        return Error::of("the sound is longer than a WAV file's 4 GiB",
                         "Render at most " + std::to_string(seconds) + " seconds, or at a lower rate");
    }
    std::string out = "RIFF";
    append_number(out, riff_bytes, 4);
    out += "WAVEfmt ";
    append_number(out, floats ? 18 : 16, 4);
    append_number(out, floats ? wav_encoding::ieee_float : wav_encoding::pcm, 2);
    append_number(out, channels, 2);
    append_number(out, sample_rate, 4);
    append_number(out, sample_rate * frame_bytes, 4);
    append_number(out, frame_bytes, 2);
    append_number(out, 8 * width, 2);
    if (floats) {  // all formats but PCM have an extension size and a frame count
        append_number(out, 0, 2);
        out += "fact";
        append_number(out, 4, 4);
        append_number(out, frames, 4);
    }
    out += "data";
    append_number(out, frames * frame_bytes, 4);
    return out;
}

void WavLayout::append_samples(std::string& out, std::span<const float> interleaved) const {
    const int width = sample_bytes(format);
    const double full_scale = std::ldexp(1.0, 8 * width - 1);
    for (const float sample : interleaved) {
        append_number(out,
                      format == SampleFormat::float32
                          ? std::bit_cast<std::uint32_t>(sample)
                          : std::llround(std::clamp(sample * full_scale, -full_scale, full_scale - 1)),
                      width);
    }
}

Result<std::string> encode_wav(const Clip& clip, SampleFormat format) {
    const WavLayout layout{clip.sample_rate, clip.channels, format};
    Result<std::string> out = layout.header(clip.frames());
    TETRACHORD_TRY(out);
    out->reserve(layout.file_bytes(clip.frames()));
    layout.append_samples(*out, clip.samples);
    out->resize(layout.file_bytes(clip.frames()));
    return out;
}

}  // namespace tetrachord
