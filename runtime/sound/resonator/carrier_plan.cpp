#include "runtime/sound/resonator/carrier_plan.hpp"

#include <cmath>
#include <complex>

#include "formats/math.hpp"

namespace tetrachord::sound {
namespace {

constexpr double carrier_spacing = 2 * pi / block_frames;

double lagrange(std::size_t node, double offset) {
    double product = 1;
    for (std::size_t other = 0; other < node_count; ++other) {
        if (other != node)
            product *= (offset - node_offsets[other]) / (node_offsets[node] - node_offsets[other]);
    }
    return product;
}

CarrierPlan make_carrier_plan() {
    CarrierPlan plan{};
    for (int frame = 0; frame < block_frames; ++frame) {
        for (std::size_t node = 0; node < node_count; ++node) {
            plan.weights[frame][node] = static_cast<float>(lagrange(node, frame - middle_frame) / 2);
        }
        plan.cosines[frame] = static_cast<float>(std::cos(frame * carrier_spacing));
        plan.sines[frame] = static_cast<float>(std::sin(frame * carrier_spacing));
    }
    for (std::size_t i = 1; i < carrier_count; ++i)
        plan.reversed[i] = plan.reversed[i / 2] / 2 + i % 2 * carrier_count / 2;
    return plan;
}

}  // namespace

const CarrierPlan& carrier_plan() noexcept {
    static const CarrierPlan plan = make_carrier_plan();
    return plan;
}

std::uint8_t tune_to_carrier(double omega, float* node_turns) noexcept {
    const double carrier = std::rint(omega / carrier_spacing);
    const auto slow = static_cast<float>(omega - carrier * carrier_spacing);
    const std::complex<float> middle = std::polar(1.0F, static_cast<float>(omega) + slow * middle_frame);
    const auto store = [&](std::size_t node, std::complex<float> turn) {
        node_turns[node] = turn.real();
        node_turns[node_count + node] = turn.imag();
    };
    for (std::size_t node = 0; node < node_count / 2; ++node) {
        const std::complex<float> onward = std::polar(1.0F, slow * node_offsets[node]);
        store(node, middle * onward);
        store(node_count - 1 - node, middle * std::conj(onward));
    }
    return static_cast<std::uint8_t>(carrier);
}

}  // namespace tetrachord::sound
