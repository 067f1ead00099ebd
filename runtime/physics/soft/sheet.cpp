#include "runtime/physics/soft/sheet.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::physics::soft {
namespace {

constexpr float flattest_facet = 0.02F;  // of its edge squared; a lower one gives its hinge no more leverage

float& lane(std::vector<Sizes>& packs, Pack<float> Sizes::*when, std::size_t i) {
    return (packs[i / pack_size].*when)[i % pack_size];
}

template <std::size_t N>
float rate_along(const std::array<Vec4, N>& gradients, const std::array<Index, N>& nodes, const Vec4* p) {
    Vec4 sum(0);
    for (std::size_t i = 1; i < N; ++i) sum += gradients[i] * (p[nodes[i]] - p[nodes[0]]);
    return sum.x + sum.y + sum.z;
}

template <std::size_t N>
void push_along(const std::array<Vec4, N>& gradients, const std::array<Index, N>& nodes, float amount,
                Vec4* out) {
    for (std::size_t i = 0; i < N; ++i) out[nodes[i]] += amount * gradients[i];
}

float curvature_of(const Sheet::Facet& facet, const std::vector<float>& bends) {
    return dot(facet.weights, Vec3(bends[facet.hinges[0]], bends[facet.hinges[1]], bends[facet.hinges[2]]));
}

/// Adds the moments that the bends call for, and returns twice their energy.
float add_moments(const Sheet& sheet, const std::vector<float>& bends, float factor,
                  std::vector<float>& moments) {
    float twice = 0;
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i) {
        moments[i] += factor * sheet.hinges[i].stiffness * bends[i];
        twice += sheet.hinges[i].stiffness * square(bends[i]);
    }
    for (const Sheet::Facet& facet : sheet.facets) {
        const float curvature = curvature_of(facet, bends);
        for (int k = 0; k < 3; ++k)
            moments[facet.hinges[k]] += factor * facet.curvature_stiffness * curvature * facet.weights[k];
        twice += facet.curvature_stiffness * square(curvature);
    }
    return factor * twice;
}

}  // namespace

SheetState::SheetState(const Sheet& sheet)
    : angles((sheet.hinges.size() + pack_size - 1) / pack_size),
      areas((sheet.facets.size() + pack_size - 1) / pack_size),
      angle_gradients(sheet.hinges.size()),
      area_gradients(sheet.facets.size()),
      bends_(sheet.hinges.size()),
      moments_(sheet.hinges.size()) {}

// The gradient is that of Bridson, Marino and Fedkiw, "Simulation of Clothing with Folds and Wrinkles", 2003.
void SheetState::measure_hinges(const Sheet& sheet, const Vec4* x) {
    constexpr auto half_turn = static_cast<float>(pi);
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i) {
        const auto [a, b, c, d] = sheet.hinges[i].nodes;
        const Vec3 edge = x[b] - x[a];
        const Vec3 to_left = x[c] - x[a];
        const Vec3 to_right = x[d] - x[a];
        const Vec3 left = cross(edge, to_left);
        const Vec3 right = cross(to_right, edge);
        const float squared = dot(edge, edge) + square(shortest_length);
        const float span = std::sqrt(squared);
        const float least = square(flattest_facet * squared) + 1e-30F;
        const Vec4 lift_left(left * (span / std::max(dot(left, left), least)), 0);
        const Vec4 lift_right(right * (span / std::max(dot(right, right), least)), 0);
        const Vec4 second =
            (lift_left * dot(to_left, edge) + lift_right * dot(to_right, edge)) * (-1 / squared);
        angle_gradients[i] = {-second - lift_left - lift_right, second, lift_left, lift_right};
        const float angle = std::atan2(span * dot(left, to_right), dot(left, right));
        // A hinge that is folded past flat unfolds the way that it came.
        const float jump = angle - std::clamp(lane(angles, &Sizes::start, i), -half_turn, half_turn);
        lane(angles, &Sizes::now, i) =
            std::abs(jump) > half_turn ? angle - std::copysign(2 * half_turn, jump) : angle;
    }
}

/// Adds the bends' moments, times `factor`, to those that wait, and turns them all into forces.
float SheetState::bend(const Sheet& sheet, float factor, Vec4* out) {
    const float twice = add_moments(sheet, bends_, factor, moments_);
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i)
        push_along(angle_gradients[i], sheet.hinges[i].nodes, std::exchange(moments_[i], 0.0F), out);
    return twice;
}

float SheetState::forces(const Sheet& sheet, const Gains& given, const Vec4* x, Vec4* out) {
    gains = given;
    measure_hinges(sheet, x);
    for (std::size_t i = 0; i < bends_.size(); ++i)
        bends_[i] = lane(angles, &Sizes::base, i) - lane(angles, &Sizes::now, i);
    float twice = add_moments(sheet, bends_, gains.bending_damper, moments_);
    for (std::size_t i = 0; i < bends_.size(); ++i)
        bends_[i] = sheet.hinges[i].rest_angle - lane(angles, &Sizes::now, i);
    twice += bend(sheet, gains.stiffness, out);
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        const Sheet::Facet& facet = sheet.facets[i];
        if (facet.area_stiffness == 0) break;  // then none has any
        const Vec3 first = x[facet.nodes[1]] - x[facet.nodes[0]];
        const Vec3 second = x[facet.nodes[2]] - x[facet.nodes[0]];
        const Vec3 normal = cross(first, second);
        const float area = lane(areas, &Sizes::now, i) = length(normal) / 2;
        const Vec3 half = normal / (4 * std::max(area, flattest_facet * facet.rest_area));
        area_gradients[i] = {Vec4(cross(half, second - first), 0), Vec4(cross(second, half), 0),
                             Vec4(cross(half, first), 0)};
        const Vec2 growths(area - facet.rest_area, area - lane(areas, &Sizes::base, i));
        const Vec2 tensions = facet.area_stiffness * Vec2(gains.stiffness, gains.stretch_damper) * growths;
        push_along(area_gradients[i], facet.nodes, -tensions.x - tensions.y, out);
        twice += dot(tensions, growths);
    }
    return twice / 2;
}

void SheetState::multiply(const Sheet& sheet, const Vec4* p, Vec4* out) {
    for (std::size_t i = 0; i < bends_.size(); ++i)
        bends_[i] = rate_along(angle_gradients[i], sheet.hinges[i].nodes, p);
    bend(sheet, gains.stiffness + gains.bending_damper, out);
    for (std::size_t i = 0; i < sheet.facets.size() && sheet.facets[i].area_stiffness > 0; ++i) {
        const Sheet::Facet& facet = sheet.facets[i];
        const float stiffness = facet.area_stiffness * (gains.stiffness + gains.stretch_damper);
        push_along(area_gradients[i], facet.nodes, stiffness * rate_along(area_gradients[i], facet.nodes, p),
                   out);
    }
}

double SheetState::energy(const Sheet& sheet) const {
    std::vector<float> bends(sheet.hinges.size());
    std::vector<float> moments(bends.size());
    for (std::size_t i = 0; i < bends.size(); ++i)
        bends[i] = angles[i / pack_size].start[i % pack_size] - sheet.hinges[i].rest_angle;
    double twice = add_moments(sheet, bends, 1, moments);
    for (std::size_t i = 0; i < sheet.facets.size(); ++i)
        twice += sheet.facets[i].area_stiffness *
                 square(areas[i / pack_size].start[i % pack_size] - sheet.facets[i].rest_area);
    return twice / 2;
}

std::vector<SoftNetwork::LinearTerm> settle_sheet(Sheet& sheet, std::span<const Vec3> positions) {
    std::vector<Vec4> x;
    for (const Vec3 position : positions) x.emplace_back(position, 0);
    std::vector<Vec4> unused(x.size(), Vec4(0));
    SheetState state(sheet);
    state.forces(sheet, {}, x.data(), unused.data());

    std::vector<SoftNetwork::LinearTerm> terms;
    const auto extend = [&](const auto& nodes, const auto& gradients, float weight) {
        SoftNetwork::LinearTerm& term = terms.back();
        for (std::size_t k = 0; k < nodes.size() && weight != 0; ++k) {
            const std::size_t at = std::ranges::find(term.nodes, nodes[k]) - term.nodes.begin();
            if (at == term.nodes.size()) {
                term.nodes.push_back(nodes[k]);
                term.gradients.emplace_back(0);
            }
            term.gradients[at] += weight * Vec3(gradients[k]);
        }
    };
    for (std::size_t i = 0; i < sheet.hinges.size(); ++i) {
        sheet.hinges[i].rest_angle = lane(state.angles, &Sizes::now, i);
        terms.push_back({.stiffness = sheet.hinges[i].stiffness});
        extend(sheet.hinges[i].nodes, state.angle_gradients[i], 1);
    }
    for (std::size_t i = 0; i < sheet.facets.size(); ++i) {
        const Sheet::Facet& facet = sheet.facets[i];
        terms.push_back({.stiffness = facet.curvature_stiffness});
        for (int k = 0; k < 3; ++k)
            extend(sheet.hinges[facet.hinges[k]].nodes, state.angle_gradients[facet.hinges[k]],
                   facet.weights[k]);
        if (facet.area_stiffness == 0) continue;
        terms.push_back({.stiffness = facet.area_stiffness});
        extend(facet.nodes, state.area_gradients[i], 1);
    }
    return terms;
}

}  // namespace tetrachord::physics::soft
