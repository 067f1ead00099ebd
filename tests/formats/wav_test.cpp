#include "formats/wav/wav.hpp"

#include <bit>

#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;

std::string little(std::uint64_t value, int width) {
    std::string bytes;
    for (int i = 0; i < width; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

std::string chunk(const std::string& tag, const std::string& body) {
    return tag + little(body.size(), 4) + body + std::string(body.size() % 2, '\0');
}

std::string format_of(int encoding, int bits, int channels = 1) {
    const int frame = channels * bits / 8;
    return little(encoding, 2) + little(channels, 2) + little(22050, 4) + little(22050 * frame, 4) +
           little(frame, 2) + little(bits, 2);
}

std::string riff(const std::string& chunks) {
    return chunk("RIFF", "WAVE" + chunks);
}

std::vector<float> samples_in(const std::string& file) {
    return must(decode_wav(as_bytes(file))).samples;
}

std::string wav_fault(const std::string& file) {
    return decode_wav(as_bytes(file)).error().message();
}

const std::vector<float> half_and_minus_one{0.5F, -1};
const std::string words = little(0x4000, 2) + little(0x8000, 2);

TEST_CASE("every sample format reads as the same sound") {
    const auto read = [](const std::string& format, const std::string& data) {
        return samples_in(riff(chunk("fmt ", format) + chunk("data", data)));
    };
    CHECK(read(format_of(1, 8), little(0x00C0, 2)) == half_and_minus_one);
    CHECK(read(format_of(1, 16), words) == half_and_minus_one);
    CHECK(read(format_of(1, 24), little(0x400000, 3) + little(0x800000, 3)) == half_and_minus_one);
    CHECK(read(format_of(1, 32), little(0x40000000, 4) + little(0x80000000, 4)) == half_and_minus_one);
    CHECK(read(format_of(3, 64), little(std::bit_cast<std::uint64_t>(0.5), 8) +
                                     little(std::bit_cast<std::uint64_t>(-1.0), 8)) == half_and_minus_one);
    const std::string extension =
        little(22, 2) + little(32, 2) + little(4, 4) + little(3, 4) + std::string(12, 'x');
    CHECK(read(format_of(0xFFFE, 32) + extension, little(0x3F000000, 4) + little(0xBF800000, 4)) ==
          half_and_minus_one);
    CHECK(read(format_of(7, 8), little(0x00FF, 2)) == std::vector{0.0F, -32124 / 32768.0F});
    CHECK(read(format_of(6, 8), little(0x2AD5, 2)) == std::vector{8 / 32768.0F, -32256 / 32768.0F});
}

TEST_CASE("extra chunks, odd order, and sizes left open by a pipe change nothing") {
    const std::string format = chunk("fmt ", format_of(1, 16));
    CHECK(samples_in(riff(chunk("JUNK", "odd") + format + chunk("bext", "x") + chunk("data", words) +
                          chunk("LIST", "z"))) == half_and_minus_one);
    CHECK(samples_in(riff(chunk("data", words) + format)) == half_and_minus_one);
    CHECK(samples_in(riff(format + "note" + little(1, 4) + "x" + chunk("data", words))) ==
          half_and_minus_one);
    const auto piped = [&](std::uint32_t size) {
        return "RIFF" + little(size, 4) + "WAVE" + format + "data" + little(size, 4) + words;
    };
    CHECK(samples_in(piped(0)) == half_and_minus_one);
    CHECK(samples_in(piped(0xFFFFFFFF)) == half_and_minus_one);
    const std::string sizes = chunk("ds64", little(0, 8) + little(4, 8) + little(2, 8) + little(0, 4));
    CHECK(samples_in("RF64" + little(~0U, 4) + "WAVE" + sizes + format + "data" + little(~0U, 4) + words +
                     chunk("LIST", "zz")) == half_and_minus_one);
}

TEST_CASE("what cannot be played is refused with its cause") {
    const std::string data = chunk("data", std::string(24, '\xFF'));
    CHECK_THAT(wav_fault("ID3 and so on"), Contains("not a WAV"));
    CHECK_THAT(wav_fault(riff(chunk("fmt ", format_of(2, 4)) + data)), Contains("compressed"));
    CHECK_THAT(wav_fault(riff(chunk("fmt ", format_of(1, 16, 6)) + data)), Contains("6 channels"));
    CHECK_THAT(wav_fault(riff(chunk("fmt ", format_of(3, 32)) + data)), Contains("not a finite"));
    const std::string whole = riff(chunk("fmt ", format_of(1, 16)) + data);
    for (std::size_t size = 12; size < whole.size(); ++size)
        REQUIRE_THAT(wav_fault(whole.substr(0, size)), Contains("truncated"));
}

TEST_CASE("what is written reads back, to within its last bit") {
    const Clip clip{.sample_rate = 44100, .channels = 1, .samples = {0.123456F, -1, 2}};
    CHECK(samples_in(must(encode_wav(clip))) == clip.samples);
    for (const auto& [format, step] :
         {std::pair(SampleFormat::int16, 0x1p-15), std::pair(SampleFormat::int24, 0x1p-23)}) {
        const Clip back = must(decode_wav(as_bytes(must(encode_wav(clip, format)))));
        CHECK(back.sample_rate == 44100);
        CHECK(std::abs(back.samples[0] - clip.samples[0]) <= step / 2);
        CHECK(back.samples[1] == -1);
        CHECK(back.samples[2] == 1 - step);
    }
}

}  // namespace
}  // namespace tetrachord::test
