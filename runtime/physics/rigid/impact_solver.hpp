// Blows, resolved one by one in order of time within a sub-step, before the loads are solved. Each is
// Poisson's two phases: the impulse that stops the approach, and then `restitution` times as much again. What
// the struck bodies rest on takes part, so a ball bounces off a light box on the ground as it would off the
// ground.
#pragma once

#include <queue>
#include <vector>

#include "runtime/physics/rigid/contact_graph.hpp"
#include "runtime/physics/rigid/gauss_seidel.hpp"

namespace tetrachord::physics {

class Blows {
public:
    /// Resolves this sub-step's blows and reports them. `start` is its first moment, in frames.
    void resolve(Space& space, double start, std::vector<Impact>& impacts);

private:
    struct Due {
        float time = 0;
        Index pair = 0;
        std::uint32_t forecast = 0;

        auto operator<=>(const Due&) const = default;
    };

    struct Member {
        Index slot = 0;
        Velocity before;
    };

    /// The approach of the points that strike.
    struct Strike {
        float speed = 0;  // m/s, the fastest
        Vec3 normal{0};
        bool audible = false;
    };

    void schedule(Space& space, Index index, float start);
    [[nodiscard]] std::optional<Impact> strike(Space& space, Index index, float time);
    Strike take_striking_patches(const Space& space, const Pair& pair, float time);
    void take_supports(const Space& space, Index struck);
    void enlist(const Space& space, Index slot);
    void solve(Space& space, std::size_t striking, float restitution, float time);
    void follow_through(Space& space, Index struck, float time);

    std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
    std::vector<Patch> patches_;  // copies, so that the loads' own impulses are left alone
    std::vector<Index> owners_;   // the pair of each
    std::vector<Constraint> constraints_;
    Solver solver_;
    std::vector<Member> members_;
};

}  // namespace tetrachord::physics
