#include "tests/compatibility/released.hpp"

#include <cmath>
#include <complex>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <numbers>
#include <sstream>

#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

std::vector<std::string> words_of(const std::string& command) {
    std::istringstream words(command);
    return {std::istream_iterator<std::string>(words), {}};
}

template <class Number>
Number number_at(const std::string& bytes, std::size_t offset) {
    Number number{};
    std::memcpy(&number, bytes.substr(offset, sizeof number).data(), sizeof number);
    return number;
}

/// Through a Hann window over the first half second.
double level_at(const Wav& wav, double hz) {
    constexpr double turn = 2 * std::numbers::pi;
    const int count = std::min(static_cast<int>(wav.left.size()), wav.rate / 2);
    std::complex<double> sum;
    for (int i = 0; i < count; ++i)
        sum += wav.left[i] * (1 - std::cos(turn * i / count)) * std::polar(1.0, turn * hz * i / wav.rate);
    return 2 * std::abs(sum) / count;
}

}  // namespace

bool Wav::rings_at(double hz) const {
    double level = 0;
    for (int step = -10; step <= 10; ++step)
        level = std::max(level, level_at(*this, hz * (1 + 0.0005 * step)));
    return level > 1e-8 && level > 10 * std::max(level_at(*this, 0.96 * hz), level_at(*this, 1.04 * hz));
}

Released::Released() {
    for (const char* folder : {"assets", "scenes"})
        std::filesystem::copy(source_folder() / "tests/compatibility" / folder, *this / ".");
}

std::string Released::ok(const std::string& command) const {
    return run_ok(words_of(command));
}

int Released::status(const std::string& command) const {
    return run(words_of(command)).status;
}

Json Released::facts(const std::string& asset) const {
    return Json::parse(ok("tetview --json " + asset));
}

bool Released::has(const std::string& file) const {
    return std::filesystem::exists(*this / file);
}

Wav Released::wav(const std::string& file) const {
    const std::string bytes = read(file);
    Wav wav;
    for (std::size_t chunk = 12; chunk + 8 <= bytes.size();) {
        const std::size_t size = number_at<std::uint32_t>(bytes, chunk + 4);
        if (bytes.compare(chunk, 4, "fmt ") == 0) {
            wav.channels = number_at<std::uint16_t>(bytes, chunk + 10);
            wav.rate = number_at<std::int32_t>(bytes, chunk + 12);
            wav.bits = number_at<std::uint16_t>(bytes, chunk + 22);
        } else if (bytes.compare(chunk, 4, "data") == 0) {
            const std::size_t stride = wav.channels * wav.bits / 8;
            wav.frames = size / stride;
            for (std::size_t frame = 0; wav.bits == 32 && frame < wav.frames; ++frame)
                wav.left.push_back(number_at<float>(bytes, chunk + 8 + frame * stride));
        }
        chunk += 8 + size + size % 2;
    }
    return wav;
}

void check_shape(const Json& actual, const Json& shape, const std::string& place) {
    INFO(place);
    REQUIRE(std::string(actual.type_name()) == shape.type_name());
    if (shape.is_number_integer()) CHECK(actual.is_number_integer());
    if (shape.is_object()) {
        for (const auto& item : shape.items())
            check_shape(actual.value(item.key(), Json()), item.value(), item.key());
    } else if (shape.is_array() && !shape.empty()) {
        CHECK((shape.size() == 1 ? !actual.empty() : actual.size() == shape.size()));
        for (const Json& item : actual) check_shape(item, shape[0]);
    }
}

double lowest_hz(const Json& facts) {
    return facts.at("modes").at(0).at("frequency_hz");
}

}  // namespace tetrachord::test
