#include "runtime/physics/rigid/support_sweep.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::physics {
namespace {

constexpr int unsupported = -1;
constexpr int least_stack = 3;  // bodies, one on another; the solver needs no help with fewer

bool bears_load(const ContactPair& pair) noexcept {
    return std::ranges::any_of(pair.patches, [](const ContactPatch& patch) { return patch.load() > 0; });
}

/// What the impulses spend on closing gaps, in J.
float closing_work(std::span<ContactPair* const> pairs) noexcept {
    float work = 0;
    for (const ContactPair* pair : pairs) {
        for (const ContactPatch& patch : pair->patches) {
            for (const ContactPoint& point : patch.points()) work -= point.impulse * point.target;
        }
    }
    return work;
}

}  // namespace

int SupportSweep::height_of(const ContactGraph& graph, Index slot) const noexcept {
    if (!graph.bodies[slot].dynamic()) return 0;
    const auto member = std::ranges::find(members_, slot, &Member::slot);
    return member == members_.end() ? unsupported : member->height;
}

void SupportSweep::rank(const ContactGraph& graph, std::span<ContactPair* const> pairs) {
    members_.clear();
    const auto reach = [&](Index slot, int height) {
        if (height_of(graph, slot) == unsupported)
            members_.push_back({slot, height, graph.bodies[slot].velocity});
    };
    for (const ContactPair* pair : pairs) {
        const bool anchored = !graph.bodies[pair->a].dynamic() || !graph.bodies[pair->b].dynamic();
        if (!anchored || !bears_load(*pair)) continue;
        const bool on_b = graph.bodies[pair->a].dynamic();
        const Twist& ground = graph.bodies[on_b ? pair->b : pair->a].velocity;
        // Only in a frame that does not turn, and that all the anchors share, can the stack stand still.
        if (ground.angular != Vec3A(0) || (!members_.empty() && ground.linear != anchor_.velocity.linear))
            return members_.clear();
        anchor_.velocity = ground;
        reach(on_b ? pair->a : pair->b, 1);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows
    for (std::size_t next = 0; next < members_.size(); ++next) {
        const Member below = members_[next];
        for (const ContactPair* pair : pairs) {
            if ((pair->a == below.slot || pair->b == below.slot) && bears_load(*pair))
                reach(pair->a == below.slot ? pair->b : pair->a, below.height + 1);
        }
    }
}

void SupportSweep::stop(ContactGraph& graph, const Member& member, std::span<ContactPair* const> pairs,
                        float tolerance) {
    constexpr int most_passes = 30;
    Body& body = graph.bodies[member.slot];
    supports_.clear();
    for (ContactPair* pair : pairs) {
        if ((pair->a != member.slot && pair->b != member.slot) || !bears_load(*pair)) continue;
        if (height_of(graph, pair->a == member.slot ? pair->b : pair->a) < member.height)
            supports_.push_back(pair);
    }
    const auto for_each_patch = [&](auto&& visit) {
        for (ContactPair* pair : supports_) {
            for (ContactPatch& patch : pair->patches) visit(*pair, patch);
        }
    };
    const auto apply_to_both = [&](float sign) {
        for_each_patch([&](const ContactPair& pair, ContactPatch& patch) {
            ContactConstraint(patch, graph.bodies[pair.a], graph.bodies[pair.b], pair.finish).apply(sign);
        });
    };

    apply_to_both(-1);
    const Twist unsupported_velocity = body.velocity;
    constraints_.clear();
    for_each_patch([&](const ContactPair& pair, ContactPatch& patch) {
        patch.prepared = false;  // for the anchor's mass, and afterward for the true one
        constraints_
            .emplace_back(patch, pair.a == member.slot ? body : anchor_,
                          pair.b == member.slot ? body : anchor_, Finish{pair.finish.friction, 0, 0})
            .warm_start();
        patch.prepared = false;
    });
    solver_.solve(constraints_, most_passes, tolerance);
    body.velocity = unsupported_velocity;
    apply_to_both(1);
}

float SupportSweep::cost(const ContactGraph& graph, std::span<ContactPair* const> pairs) const noexcept {
    float sum = closing_work(pairs);
    for (const Member& member : members_) {
        const Body& body = graph.bodies[member.slot];
        sum += body.kinetic_energy({body.velocity.linear - anchor_.velocity.linear, body.velocity.angular});
    }
    return sum;
}

void SupportSweep::blend(ContactGraph& graph, std::span<ContactPair* const> pairs, float share) {
    auto saved = saved_.begin();
    for (ContactPair* pair : pairs) {
        Body& a = graph.bodies[pair->a];
        Body& b = graph.bodies[pair->b];
        for (ContactPatch& patch : pair->patches) {
            const ContactPatch& old = *saved++;
            ContactConstraint(patch, a, b, pair->finish).apply(-1);
            patch.friction_impulse = mix(old.friction_impulse, patch.friction_impulse, share);
            patch.rolling_impulse = mix(old.rolling_impulse, patch.rolling_impulse, share);
            for (int i = 0; i < patch.count; ++i)
                patch.slots[i].impulse = std::lerp(old.slots[i].impulse, patch.slots[i].impulse, share);
            patch.prepared = false;
            ContactConstraint(patch, a, b, pair->finish).apply(1);
        }
    }
}

void SupportSweep::improve(ContactGraph& graph, std::span<ContactPair* const> pairs, float tolerance) {
    rank(graph, pairs);
    if (members_.empty() || members_.back().height < least_stack) return;
    saved_.clear();
    for (const ContactPair* pair : pairs)
        saved_.insert(saved_.end(), pair->patches.begin(), pair->patches.end());
    const float before = cost(graph, pairs);
    for (std::size_t i = members_.size(); i-- > 0;) stop(graph, members_[i], pairs, tolerance);

    // Along the line from the old impulses to the new, the cost is a parabola with this curvature.
    float curvature = 0;
    for (const Member& member : members_) {
        const Body& body = graph.bodies[member.slot];
        curvature += body.kinetic_energy(
            {body.velocity.linear - member.before.linear, body.velocity.angular - member.before.angular});
    }
    const float best = curvature > 0 ? 0.5F + (before - cost(graph, pairs)) / (2 * curvature) : 1;
    if (best < 0.99F) blend(graph, pairs, std::max(best, 0.0F));
}

}  // namespace tetrachord::physics
