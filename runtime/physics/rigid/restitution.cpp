#include "runtime/physics/rigid/restitution.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "formats/asset.hpp"
#include "formats/support/elastic_impact.hpp"

namespace tetrachord::physics {

ElasticBody::ElasticBody(Resilience resilience, ShapeKind kind) : resilience_(std::move(resilience)) {
    const Asset* asset = resilience_.asset.get();
    if (asset == nullptr) return;
    if (kind == ShapeKind::plane) {
        mobility_.emplace(resilience_.material,
                          std::max<double>(asset->facts.upper.y - asset->facts.lower.y, min_size));
    } else {
        mobility_.emplace(*asset);
        vertices_ = asset->surface.positions;
    }
}

ElasticBody::Side ElasticBody::at(const Touch& touch) const noexcept {
    const double loss = resilience_.material.contact_loss.value_or(1);
    Side side{&resilience_.material, loss, std::max(touch.curvature, 0.0F)};
    std::size_t vertex = 0;
    if (!vertices_.empty()) {
        float least = std::numeric_limits<float>::max();
        for (std::size_t i = 0; i < vertices_.size(); ++i) {
            const Vec3 apart = vertices_[i] - touch.point_local;
            if (dot(apart, apart) >= least) continue;
            least = dot(apart, apart);
            vertex = i;
        }
        const Asset& asset = *resilience_.asset;
        if (touch.curvature < 0) side.curvature = asset.surface.curvatures[vertex];
        if (!asset.parts.empty()) side.material = &material_at(asset, vertex);
        side.loss = side.material->contact_loss.value_or(loss);
    }
    if (mobility_) side.mobility = mobility_->at(vertex, touch.push_local);
    return side;
}

float modelled_restitution(const ElasticBody::Side& a, const ElasticBody::Side& b, double mass,
                           double speed) noexcept {
    const HertzPair hertz{a.material->contact_compliance() + b.material->contact_compliance(),
                          std::max(a.curvature + b.curvature, least_contact_curvature)};
    const ElasticImpact impact = follow_impact(hertz, a.mobility, b.mobility, mass, speed);

    // A contact loss is that of a ball. A corner with more mass behind it than such a ball has is strained
    // more, by the fifth root of the ratio, and loses as many times over: so a die bounces less than a
    // marble.
    const double ball =
        4 * pi / 3 * (a.curvature > b.curvature ? a : b).material->density / std::pow(hertz.curvature, 3);
    const double dented =
        (1 - impact.flexing[0] - impact.flexing[1]) * std::pow(std::max(mass / ball, 1.0), 0.2);
    const auto kept = [&](const ElasticBody::Side& side, double flexing) {
        const double share = flexing + dented * side.material->contact_compliance() / hertz.compliance;
        return std::pow(1 - side.loss, share / 2);
    };
    const double restitution = impact.restitution * kept(a, impact.flexing[0]) * kept(b, impact.flexing[1]);
    return restitution > 0 ? static_cast<float>(std::min(restitution, 1.0)) : 0;
}

}  // namespace tetrachord::physics
