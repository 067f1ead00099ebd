#include "runtime/sound/dsp/sinc.hpp"

#include <cmath>

#include "formats/math.hpp"

namespace tetrachord::sound {
namespace {

constexpr double kaiser_beta = 7.2;  // side lobes 74 dB down, by Kaiser's formula

double bessel_i0(double x) {
    double term = 1;
    double sum = 1;
    for (int k = 1; k < 24; ++k) sum += term *= square(x / (2 * k));
    return sum;
}

double windowed_sinc(double x) {
    if (std::abs(x) >= Sinc::reach) return 0;
    const double window =
        bessel_i0(kaiser_beta * std::sqrt(1 - square(x / Sinc::reach))) / bessel_i0(kaiser_beta);
    return x == 0 ? 1 : window * std::sin(pi * x) / (pi * x);
}

}  // namespace

Sinc::Sinc() noexcept {
    for (int phase = 0; phase < phases + 2; ++phase) {
        for (int i = 0; i < 2 * reach; ++i) {
            rows_[phase][i] =
                static_cast<float>(windowed_sinc(i + 1 - reach - static_cast<double>(phase) / phases));
        }
    }
}

const Sinc& Sinc::table() noexcept {
    static const Sinc sinc;
    return sinc;
}

float Sinc::at(float x) const noexcept {
    const float place = std::abs(x) * phases;
    const int step = static_cast<int>(place);
    if (step >= reach * phases) return 0;
    const int column = reach - 1 - step / phases;
    const float near = rows_[step % phases][column];
    return near + (place - static_cast<float>(step)) * (rows_[step % phases + 1][column] - near);
}

}  // namespace tetrachord::sound
