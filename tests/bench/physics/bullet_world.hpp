// The peer: the same bodies in Bullet's btDiscreteDynamicsWorld, with its default solver, at its own scale.
#pragma once

#include <functional>
#include <vector>

#include "runtime/physics/world.hpp"

namespace tetrachord::bench {

/// Returns a function that advances the primitives by one tick of `sub_steps`, with sleeping off.
std::function<void()> bullet_ticker(const std::vector<physics::BodyDef>& defs, int sub_steps);

}  // namespace tetrachord::bench
