#include "runtime/sound/soft/multipoles.hpp"

#include <cmath>
#include <complex>
#include <utility>

namespace tetrachord::sound {
namespace {

/// Order n radiates by  s^(n+1) / D(s),  with s = i ka. These are D's coefficients after its leading 1.
constexpr std::array<std::array<double, multipole_orders>, multipole_orders> sphere_polynomials{
    {{1}, {2, 2}, {4, 9, 9}, {7, 27, 60, 60}, {11, 65, 240, 525, 525}}};

/// How far the filter's integrators lean towards implicit Euler. At this value their gain has no error of
/// second order; the trapezoidal rule's would grow without bound near the Nyquist frequency.
constexpr double integrator_lean = 0.7887;

}  // namespace

Multipoles solid_harmonics(Vec3 point) noexcept {
    Multipoles values{};
    std::complex<float> around(1, 0);
    float sectoral = 1;
    float factorials = 1;  // (2m)!
    for (int m = 0; m < multipole_orders; ++m) {
        float before = 0;
        float legendre = sectoral;
        float ratio = factorials;  // (n + m)! / (n - m)!
        for (int n = m; n < multipole_orders; ++n) {
            const float scaled = legendre * std::sqrt((m == 0 ? 1.0F : 2.0F) * (2.0F * n + 1) /
                                                      (4 * std::numbers::pi_v<float> * ratio));
            values[n * n + n - m] = scaled * around.imag();
            values[n * n + n + m] = scaled * around.real();
            before = std::exchange(legendre, ((2.0F * n + 1) * point.z * legendre -
                                              1.0F * (n + m) * dot(point, point) * before) /
                                                 (n + 1.0F - m));
            ratio *= (n + 1.0F + m) / (n + 1.0F - m);
        }
        around = {around.real() * point.x - around.imag() * point.y,
                  around.real() * point.y + around.imag() * point.x};
        sectoral *= 2.0F * m + 1;
        factorials *= (2.0F * m + 1) * (2.0F * m + 2);
    }
    return values;
}

double multipole_efficiency(int order, double ka) noexcept {
    std::complex<double> denominator = 1;
    for (int k = 0; k <= order; ++k)
        denominator = denominator * std::complex(0.0, ka) + sphere_polynomials[order][k];
    return std::pow(ka, 2 * order + 2) / norm(denominator);
}

// A chain of integrators, with the feedback through all of them solved for within the step.
template <int Order>
double MultipoleFilter::process_order(const Multipoles& velocities, const Multipoles& harmonics,
                                      double step) noexcept {
    const double gain = integrator_lean * step;
    std::array<double, Order + 1> feedback{};
    double carried = 0;
    for (int k = Order; k >= 0; --k) feedback[k] = carried = sphere_polynomials[Order][k] + gain * carried;
    const double scale = 1 / (1 + gain * carried);
    double sum = 0;
    for (int i = square(Order); i < square(Order + 1); ++i) {
        double value = velocities[i];
        for (int k = 0; k <= Order; ++k) value -= feedback[k] * states_[k][i];
        value *= scale;
        sum += value * harmonics[i];
        for (int k = 0; k <= Order; ++k) {
            const double integral = states_[k][i] + gain * value;
            states_[k][i] += step * value;
            value = integral;
        }
    }
    return sum;
}

float MultipoleFilter::process(const Multipoles& velocities, const Multipoles& harmonics,
                               double step) noexcept {
    static_assert(multipole_orders == 5);
    return static_cast<float>(
        process_order<0>(velocities, harmonics, step) + process_order<1>(velocities, harmonics, step) +
        process_order<2>(velocities, harmonics, step) + process_order<3>(velocities, harmonics, step) +
        process_order<4>(velocities, harmonics, step));
}

}  // namespace tetrachord::sound
