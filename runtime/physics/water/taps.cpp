#include "runtime/physics/water/taps.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::physics::water {
namespace {

constexpr float widest_tap = 2000;  // particles in a disc

}  // namespace

Status Taps::open(Source source, const Tap& tap, const Scale& scale) {
    const float spacing = scale.spacing;
    if (!(tap.flow >= 0 && tap.flow <= widest_tap * square(spacing) * length(tap.velocity))) {
        return Error::of("the tap's flow is negative, or needs a stream more than 50 particles wide",
                         "Give a smaller flow, a higher speed or a wider spacing");
    }
    Open& entry = open_[source];
    entry = {{scale.to_solver(tap.position), tap.velocity / spacing, tap.carried / spacing,
              tap.flow / std::pow(spacing, 3.0F), entry.nozzle.owed},
             tap.limit};
    entry.nozzle.owed = std::min(entry.nozzle.owed, static_cast<float>(entry.nozzle.disc_size()));
    return {};
}

void Taps::recycle(Fluid& fluid, Source source, std::size_t incoming, std::size_t limit) const {
    const std::size_t total = fluid.count() + incoming;
    if (total <= std::min(limit, capacity_)) return;
    std::vector<Index> serials;
    for (const ParticleState& own : fluid.states()) {
        if (own.source == source) serials.push_back(own.serial);
    }
    const std::size_t over =
        std::max(std::max(total, capacity_) - capacity_, std::max(serials.size() + incoming, limit) - limit);
    if (over == 0 || over > serials.size()) return;
    std::ranges::nth_element(serials, serials.begin() + static_cast<std::ptrdiff_t>(over - 1));
    fluid.remove_if([&](Index i) {
        return fluid.states()[i].source == source && fluid.states()[i].serial <= serials[over - 1];
    });
}

void Taps::pour(Fluid& fluid, float seconds) {
    for (auto& [source, tap] : open_) {
        Nozzle& nozzle = tap.nozzle;
        nozzle.position += nozzle.carried * seconds;
        nozzle.owed += nozzle.flow * seconds;
        for (const Index size = nozzle.disc_size(); nozzle.owed >= static_cast<float>(size);) {
            recycle(fluid, source, size, std::max(tap.limit, size));
            if (fluid.count() + size <= capacity_) {
                nozzle.pour_disc(fluid, source, random_);
            } else {  // other sources have taken all the room
                nozzle.owed = 0;
            }
        }
    }
}

float Taps::top_speed() const noexcept {
    float speed = 0;
    for (const auto& [source, tap] : open_)
        speed = std::max(speed, length(tap.nozzle.velocity + tap.nozzle.carried));
    return speed;
}

std::vector<Vec4> Taps::reaches() const {
    std::vector<Vec4> balls;
    for (const auto& [source, tap] : open_) {
        const Nozzle& nozzle = tap.nozzle;
        balls.emplace_back(nozzle.position, std::sqrt(static_cast<float>(nozzle.disc_size())) +
                                                length(nozzle.velocity + nozzle.carried) * tick_seconds);
    }
    return balls;
}

}  // namespace tetrachord::physics::water
