#include "runtime/sound/soft/spring_oscillator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tetrachord::sound {

SpringOscillator::SpringOscillator(const SoftModel& model)
    : model_(model),
      position_(model.field_size()),
      velocity_(model.field_size()),
      forces_{position_, position_},
      record_(batch_steps * model.field_size()),
      nodes_(model.field_size() / 3, Vec4(0)) {}

/// Alpha shrinks position and velocity alike. On the velocity alone it would leave a slack motion displaced
/// for good, and the rounding of that displacement would hiss.
void SpringOscillator::set_step(double step, double alpha, double beta) noexcept {
    step_ = static_cast<float>(step);
    keep_ = static_cast<float>(std::exp(-alpha * step / 2));
    lead_ = static_cast<float>(beta);
}

void SpringOscillator::kick(float share, std::span<const float> field) noexcept {
    add_scaled(velocity_, share, field.data());
}

double SpringOscillator::product(std::span<const float> a, std::span<const float> b) const noexcept {
    float sum = 0;
    kernels_.project(a.data(), b, {&sum, 1});
    return sum;
}

void SpringOscillator::accelerate(const SoftTuning& tuning, float scale,
                                  std::span<float> velocity) const noexcept {
    const std::vector<float>& gas = model_.gas;
    if (!gas.empty()) {
        const double squeeze = product(gas, position_) + lead_ * product(gas, velocity_);
        add_scaled(velocity, static_cast<float>(-scale * squeeze), gas.data());
    }
    kernels_.accelerate(tuning.matrix, nodes_.data(), scale, backwards_, velocity.data());
}

/// Fills `force`, and returns the potential energy that the scheme conserves: that which pairs each position
/// with the one before.
double SpringOscillator::load(const SoftTuning& tuning, std::span<float> force) const noexcept {
    std::ranges::fill(force, 0.0F);
    accelerate(tuning, 1, force);
    return (step_ * product(velocity_, force) - product(position_, force)) / 2;
}

void SpringOscillator::advance(bool taut) noexcept {
    // Tension alone would resist a turn of the whole body, which in truth the pressure that causes it
    // assists.
    if (taut) model_.remove_rigid(velocity_, SoftModel::first_turn);
    kernels_.advance(position_, velocity_.data(), keep_, step_, lead_, nodes_.data());
    backwards_ = !backwards_;
}

void SpringOscillator::step(const SoftTuning& tuning) noexcept {
    accelerate(tuning, step_, velocity_);
    advance(tuning.taut);
}

float SpringOscillator::step(const SoftTuning& from, const SoftTuning& to, float before, float now) noexcept {
    const double kinetic = kinetic_energy();
    const double old_potential = load(from, forces_[0]);
    const double new_potential = load(to, forces_[1]);
    add_scaled(velocity_, (1 - now) * step_, forces_[0].data());
    add_scaled(velocity_, now * step_, forces_[1].data());
    advance(from.taut || to.taut);

    const double had = kinetic + glm::mix(old_potential, new_potential, before);
    const double has = kinetic + glm::mix(old_potential, new_potential, now);
    return has > had && had > 0 ? static_cast<float>(std::sqrt(had / has)) : 1;
}

void SpringOscillator::scale(float factor) noexcept {
    for (float& value : position_) value *= factor;
    for (float& value : velocity_) value *= factor;
    for (Vec4& node : nodes_) node *= factor;
}

void SpringOscillator::clear() noexcept {
    std::ranges::fill(position_, 0.0F);
    std::ranges::fill(velocity_, 0.0F);
    std::ranges::fill(nodes_, Vec4(0));
}

void SpringOscillator::record() noexcept {
    std::ranges::copy(velocity_, &record_[recorded_]);
    recorded_ += velocity_.size();
}

void SpringOscillator::take_multipoles(Batch& out) noexcept {
    kernels_.project_each(model_.multipoles.data(), multipole_count,
                          std::span(record_).first(std::exchange(recorded_, 0)), velocity_.size(),
                          out.data());
}

void SpringOscillator::project(const SoftModes& omegas, SoftModes& velocities,
                               SoftModes& quadratures) const noexcept {
    kernels_.project(model_.modes.data(), velocity_, velocities);
    kernels_.project(model_.modes.data(), position_, quadratures);
    for (std::size_t i = 0; i < soft_mode_count; ++i)
        quadratures[i] = omegas[i] * (quadratures[i] - step_ * velocities[i] / 2);
}

double SpringOscillator::kinetic_energy() const noexcept {
    return product(velocity_, velocity_) / 2;
}

double SpringOscillator::energy(const SoftTuning& tuning) noexcept {
    load(tuning, forces_[0]);
    return kinetic_energy() + std::abs(product(position_, forces_[0])) / 2;
}

}  // namespace tetrachord::sound
