#pragma once

#include "formats/modes.hpp"
#include "tools/springgen/compact/rows.hpp"

namespace tetrachord::springgen {

/// A Surface with fewer vertices, and the means to carry values between the two.
class CoarseSurface {
public:
    /// It has more `vertices` if its parts need them, and is the fine one if that has no more. Otherwise it
    /// ends with the fine vertex `marked`, which no triangle has.
    CoarseSurface(const Surface& fine, std::size_t vertices, Index marked);

    [[nodiscard]] const Surface& surface() const { return surface_; }

    /// Of values for the fine vertices, those of the ones that remain.
    template <class Value>
    [[nodiscard]] std::vector<Value> sampled(const std::vector<Value>& fine) const {
        std::vector<Value> kept(fine.empty() ? 0 : sources_.size());
        for (std::size_t vertex = 0; vertex < kept.size(); ++vertex) kept[vertex] = fine[sources_[vertex]];
        return kept;
    }
    [[nodiscard]] Rows sampled(const Rows& fine) const;

    /// The values whose interpolation best fits the fine ones. `weights` has one for each fine vertex, or
    /// none.
    [[nodiscard]] Rows fitted(const Rows& fine, std::span<const float> weights = {}) const;

    /// What the runtime will find at each fine vertex.
    [[nodiscard]] Rows interpolated(const Rows& coarse) const;

private:
    struct Place {
        Triangle corners;
        Vec3 weights;
    };

    void find_sources(const Surface& fine);
    void find_places(const Surface& fine);
    void fit_geometry(const Surface& fine);

    Surface surface_;
    std::vector<Index> sources_;  // for each vertex, the fine one that it is
    std::vector<Place> places_;   // of each fine vertex
};

}  // namespace tetrachord::springgen
