// The layout follows Microsoft's "Multimedia Programming Interface and Data Specifications 1.0", its
// WAVEFORMATEXTENSIBLE, and EBU Tech 3306 for RF64. libsndfile would do, but the sound library links to
// nothing.
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "formats/wav/encoding.hpp"
#include "formats/wav/wav.hpp"

namespace tetrachord {
namespace {

using enum wav_encoding::Tag;

Error bad_wav(const std::string& fault) {
    return Error::of(fault, "Export it again as a mono or stereo PCM or float WAV file");
}

struct WavBytes {
    std::string_view text;
    bool big_endian = false;

    [[nodiscard]] std::uint64_t number(std::size_t at, std::size_t width) const {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < width; ++i) {
            value = value << 8 | static_cast<unsigned char>(text[at + (big_endian ? i : width - 1 - i)]);
        }
        return value;
    }
};

struct WavFormat {
    std::uint16_t encoding;
    int channels;
    int sample_rate;
    std::size_t width;  // bytes in a sample; one of fewer bits fills them from the top
};

Result<WavFormat> read_format(const WavBytes& chunk) {
    if (chunk.text.size() < 16) return bad_wav("its format chunk is too short");
    auto encoding = static_cast<std::uint16_t>(chunk.number(0, 2));
    if (encoding == extensible && chunk.text.size() >= 40)
        encoding = static_cast<std::uint16_t>(chunk.number(24, 4));
    const std::uint64_t channels = chunk.number(2, 2);
    const std::uint64_t rate = chunk.number(4, 4);
    if (encoding != pcm && encoding != ieee_float && encoding != a_law && encoding != mu_law) {
        return bad_wav("it is compressed (WAV format " + std::to_string(encoding) + ")");
    }
    if (channels == 0) return bad_wav("it has " + std::to_string(channels) + " channels");
    if (rate < 1000 || rate > 768000)
        return bad_wav("its rate of " + std::to_string(rate) + " Hz is outside 1 to 768 kHz");
    const std::size_t width = (chunk.number(14, 2) + 7) / 8;
    const bool known = encoding == pcm          ? width >= 1 && width <= 4
                       : encoding == ieee_float ? width == 4 || width == 8
                                                : width == 1;
    if (!known) return bad_wav("its samples have " + std::to_string(chunk.number(14, 2)) + " bits");
    if (chunk.number(12, 2) != width * channels)
        return bad_wav("its frame size disagrees with its bits and channels");
    return WavFormat{encoding, static_cast<int>(channels), static_cast<int>(rate), width};
}

/// ITU-T G.711.
float expand_law(unsigned code, bool mu) {
    code ^= mu ? 0xFF : 0xD5;
    const unsigned segment = code >> 4 & 7;
    const unsigned step = code & 15;
    const unsigned size = mu             ? ((8 * step + 132) << segment) - 132
                          : segment == 0 ? 16 * step + 8
                                         : (8 * step + 132) << segment;
    return static_cast<float>(size) / ((code & 0x80) != 0 ? -32768.0F : 32768.0F);
}

float to_sample(std::uint64_t bits, const WavFormat& format) {
    if (format.encoding == ieee_float) {
        return format.width == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                                 : static_cast<float>(std::bit_cast<double>(bits));
    }
    if (format.encoding != pcm) return expand_law(bits, format.encoding == mu_law);
    if (format.width == 1) bits ^= 0x80;  // 8-bit samples alone are unsigned
    return static_cast<float>(static_cast<std::int32_t>(bits << (32 - 8 * format.width))) * 0x1p-31F;
}

Result<Clip> read_samples(const WavBytes& data, const WavFormat& format) {
    Clip clip{.sample_rate = format.sample_rate, .channels = format.channels};
    clip.samples.resize(data.text.size() / (format.width * format.channels) * format.channels);
    if (clip.samples.empty()) return bad_wav("it holds no samples");
    for (std::size_t i = 0; i < clip.samples.size(); ++i) {
        clip.samples[i] = to_sample(data.number(i * format.width, format.width), format);
        if (!std::isfinite(clip.samples[i]))
            return bad_wav("frame " + std::to_string(i / format.channels) + " is not a finite number");
    }
    return clip;
}

Status check_signature(std::string_view text) {
    if (text.empty()) return bad_wav("the file is empty");
    if (text.starts_with("version https://git-lfs"))
        return Error::of("this is a Git LFS pointer, not a WAV file", "Run `git lfs pull`");
    const bool riff = text.starts_with("RIFF") || text.starts_with("RIFX") || text.starts_with("RF64") ||
                      text.starts_with("BW64");
    if (!riff || text.size() < 12 || text.substr(8, 4) != "WAVE") return bad_wav("this is not a WAV file");
    if (text.size() > max_wav_bytes)
        return Error::of("the file is over the limit of 1 GiB", "Use a shorter sound");
    return {};
}

}  // namespace

Result<Clip> decode_wav(std::span<const std::byte> file) {
    Result<Clip> clip = decode_multichannel_wav(file);
    if (clip && clip->channels > 2) return bad_wav("it has " + std::to_string(clip->channels) + " channels");
    return clip;
}

Result<Clip> decode_multichannel_wav(std::span<const std::byte> file) {
    const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
    TETRACHORD_TRY(check_signature(text));
    const WavBytes whole{text, text[3] == 'X'};

    std::optional<WavBytes> format;
    std::optional<WavBytes> data;
    std::optional<std::uint64_t> long_size;
    for (std::size_t at = 12; at + 8 <= text.size() && !(format && data);) {
        const std::string_view tag = text.substr(at, 4);
        std::uint64_t size = whole.number(at + 4, 4);
        const std::size_t left = text.size() - at - 8;
        if (tag == "data") {
            // A program that writes to a pipe cannot go back to fill in the size, and leaves 0 or nearly 2 or
            // 4 GiB.
            const bool unfinished =
                size >= 0x7FFF0000 || (size == 0 && whole.number(4, 4) + 8 != text.size());
            if (unfinished) size = long_size.value_or(left);
        }
        if (size > left)
            return bad_wav("the file is truncated (" + std::to_string(left) + " of a chunk's " +
                           std::to_string(size) + " bytes)");
        const WavBytes chunk{text.substr(at + 8, size), whole.big_endian};
        if (tag == "fmt ") format = chunk;
        if (tag == "data") data = chunk;
        if (tag == "ds64" && size >= 16) long_size = chunk.number(8, 8);
        at += 8 + size;
        if (size % 2 == 1 && at < text.size() && !text.substr(at).starts_with("data") &&
            !text.substr(at).starts_with("fmt ")) {
            ++at;  // the pad byte, which some programs forget
        }
    }
    if (!format || !data)
        return bad_wav(std::string("the file is truncated or damaged: it has no ") +
                       (format ? "data" : "format") + " chunk");
    const Result<WavFormat> layout = read_format(*format);
    TETRACHORD_TRY(layout);
    return read_samples(*data, *layout);
}

}  // namespace tetrachord
