// Impacts, resolved one by one in order of time within a sub-step, before the lasting contacts. Each is
// Poisson's two phases: the impulse that stops the approach, and then `restitution` times as much again. What
// the struck bodies rest on takes part, so a ball bounces off a light box on the ground as it would off the
// ground.
#pragma once

#include <queue>
#include <vector>

#include "runtime/physics/rigid/contact_graph.hpp"
#include "runtime/physics/rigid/gauss_seidel.hpp"

namespace tetrachord::physics {

class ImpactSolver {
public:
    /// Resolves this sub-step's impacts and reports them. `start` is its first moment, in frames.
    void resolve(ContactGraph& graph, double start, std::vector<Impact>& impacts);

    /// After each of the world's sub-steps. In an avalanche, it leaves the gentlest impacts, which the others
    /// mask, to the contact solver.
    void adapt_threshold(ContactGraph& graph) noexcept;

private:
    struct Scheduled {
        float time = 0;
        Index pair = 0;
        std::uint32_t schedule_stamp = 0;

        auto operator<=>(const Scheduled&) const = default;
    };

    struct Member {
        Index slot = 0;
        Twist before;
    };

    /// The approach of the points that strike.
    struct Approach {
        float speed = 0;  // m/s, the fastest
        Vec3A normal{0};
        bool audible = false;
    };

    void schedule(ContactGraph& graph, Index index, float start);
    [[nodiscard]] std::optional<Impact> strike(ContactGraph& graph, Index index, float time);
    Approach take_striking_patches(const ContactGraph& graph, const ContactPair& pair, float time);
    void take_supports(const ContactGraph& graph, Index struck);
    void enlist(const ContactGraph& graph, Index slot);
    void compress(ContactGraph& graph, float time);
    void rebound(ContactGraph& graph, std::size_t striking, float restitution, float time);
    void solve();
    void follow_through(ContactGraph& graph, Index struck, float time);

    std::priority_queue<Scheduled, std::vector<Scheduled>, std::greater<>> queue_;
    std::vector<ContactPatch> patches_;  // copies, so that the contact solver's own impulses are left alone
    std::vector<Index> owners_;          // the pair of each
    std::vector<ContactConstraint> constraints_;
    GaussSeidel solver_;
    std::vector<Member> members_;
    int struck_ = 0;  // since the threshold was last adapted
};

}  // namespace tetrachord::physics
