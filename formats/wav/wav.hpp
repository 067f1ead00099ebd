// WAV files, as bytes in memory: the sound library takes this one, and opens no file itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "formats/result.hpp"

namespace tetrachord {

struct Clip {
    int sample_rate = 48000;
    int channels = 2;            // 1 or 2
    std::vector<float> samples;  // interleaved; full scale is 1

    [[nodiscard]] std::size_t frames() const noexcept { return samples.size() / channels; }
};

inline constexpr std::size_t max_wav_bytes = std::size_t{1} << 30;  // of a file that is read

/// Reads integer samples of 8 to 32 bits, floats, A-law and mu-law, in RIFF, RIFX or RF64, mono or stereo.
Result<Clip> decode_wav(std::span<const std::byte> file);

/// The same for any number of channels, which only an analysis can use.
Result<Clip> decode_multichannel_wav(std::span<const std::byte> file);

enum class SampleFormat { int16, int24, float32 };

/// The file's bytes. Integer formats are rounded and clipped. Fails past WAV's limit of 4 GiB.
Result<std::string> encode_wav(const Clip& clip, SampleFormat format = SampleFormat::float32);

/// Encodes a file piece by piece: its header, its samples, and zeros up to `file_bytes`.
struct WavLayout {
    int sample_rate = 48000;
    int channels = 2;
    SampleFormat format = SampleFormat::float32;

    /// Fails past WAV's limit of 4 GiB.
    [[nodiscard]] Result<std::string> header(std::uint64_t frames) const;
    void append_samples(std::string& out, std::span<const float> interleaved) const;

    /// Where in the file a frame begins.
    [[nodiscard]] std::uint64_t offset(std::uint64_t frame) const;
    [[nodiscard]] std::uint64_t file_bytes(std::uint64_t frames) const;
};

}  // namespace tetrachord
