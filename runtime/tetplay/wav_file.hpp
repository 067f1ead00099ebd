// Writing a WAV file as its sound is rendered.
#pragma once

#include "formats/os/output_file.hpp"
#include "formats/wav/wav.hpp"

namespace tetrachord {

/// For --bits: 16, 24, or 32 for float.
[[nodiscard]] SampleFormat sample_format(int bits);

/// As encode_wav, with a sampler chunk that loops the whole clip.
Result<std::string> encode_looped_wav(const Clip& clip, SampleFormat format);

/// It holds no sound in memory, and appears whole or not at all.
class WavFile {
public:
    static Result<WavFile> create(const Path& path, const WavLayout& layout);

    /// Fails if a WAV file, the disk or the limit on a file's size has no room for so many frames.
    Status reserve(std::uint64_t frames);

    /// Puts interleaved samples at a frame, leaving out any before frame 0. What is never written is silent.
    Status write(std::int64_t frame, std::span<const float> samples);

    /// Gives the file its header and its length, after which it is ready to be committed.
    Status finish(std::uint64_t frames);

    [[nodiscard]] OutputFile& file() { return file_; }

private:
    WavFile(Path path, const WavLayout& layout, OutputFile file)
        : path_(std::move(path)), layout_(layout), file_(std::move(file)) {}

    Path path_;
    WavLayout layout_;
    OutputFile file_;
};

}  // namespace tetrachord
