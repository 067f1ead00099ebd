// The bodies, the pairs among them, and which of both are awake. The stages of a step all work on this.
#pragma once

#include <vector>

#include "runtime/physics/collision/broad_phase.hpp"
#include "runtime/physics/collision/narrow_phase.hpp"
#include "runtime/physics/rigid/contact_pair.hpp"

namespace tetrachord::physics {

class ContactGraph {
public:
    explicit ContactGraph(const WorldSettings& world)
        : settings(world), sub_step(tick_seconds / world.sub_steps) {}

    WorldSettings settings;
    float sub_step;         // s; less than `world_sub_step` while a refined group is stepped
    bool settling = false;  // bodies are being let down before their first tick
    TickCounts counts;
    std::vector<Body> bodies;         // by slot
    std::vector<ContactPair> pairs;   // it can grow in `update_proxy`, which ends any reference into it
    std::vector<Index> moving;        // the bodies that are stepped
    std::vector<Index> awake_pairs;   // the pairs that have such a body
    std::vector<Index> active_pairs;  // those of them that may touch in this sub-step
    std::vector<Index>
        fast_pairs;  // the active pairs that were quick enough for an impact when they were listed
    std::vector<Index> half_asleep_pairs;       // and those that then had a sleeping body
    float impact_threshold = min_impact_speed;  // m/s, between two dynamic bodies

    [[nodiscard]] float world_sub_step() const noexcept { return tick_seconds / settings.sub_steps; }

    /// Whether neither of its bodies sleeps.
    [[nodiscard]] bool awake(const ContactPair& pair) const noexcept {
        return !bodies[pair.a].asleep() && !bodies[pair.b].asleep();
    }

    /// For a pass over listed pairs that has reached `at`: starts to fetch those to come, and then their
    /// bodies and, if wanted, their patches.
    [[gnu::always_inline]] void fetch_ahead(const std::vector<Index>& list, std::size_t at,
                                            bool patches) const noexcept {
        constexpr std::size_t cached_pairs = 6000;  // with fewer, it only costs time
        if (pairs.size() < cached_pairs || at + 16 >= list.size()) return;
        prefetch<ContactPair, 64>(&pairs[list[at + 16]]);
        const ContactPair& soon = pairs[list[at + 6]];
        if (soon.parked) return;
        prefetch<ContactPair, 192>(&soon);
        prefetch<Body, 192>(&bodies[soon.a]);
        prefetch<Body, 192>(&bodies[soon.b]);
        if (patches && !soon.patches.empty()) prefetch<ContactPatch, usual_patch_bytes>(soon.patches.data());
    }

    void insert(Body body);
    void erase(Index slot);

    /// After a body was put somewhere else: forgets its contacts, and wakes what leant on it.
    void destroy_contacts(Index slot);

    /// Wakes a sleeping body with its whole island, or restarts the wait of one that is awake.
    void wake(Index slot);

    /// Holds every body where it is, as if asleep but with its velocity, so that some can be resumed and
    /// stepped alone. One that they strike or press on wakes and joins them.
    void suspend_all() noexcept;
    void resume(Index slot);

    /// Makes sure that a pair exists for everything that the body could meet in this sub-step.
    void update_proxy(Index slot);

    /// Readies a pair for this sub-step and lists it as active, unless its bodies cannot meet in it.
    bool activate_pair(Index index);

    /// Starts a sub-step's list afresh; and adds to it the pairs that woke since.
    void activate_pairs();
    void activate_new_pairs();

    /// Between ticks: finds pairs for what was added, and drops the pairs that have parted and whatever now
    /// sleeps.
    void tidy();

    /// Tests a pair's shapes as they will stand `time` into the sub-step. The result lasts until the next
    /// test.
    const Manifold& test(ContactPair& pair, float time, const Tolerances& tolerances);

    /// Tests them, and makes the result the pair's own.
    void refresh(ContactPair& pair, float time);

    /// Visits the bodies, planes too, that may meet what `meets(box)` describes.
    void for_each_near(auto&& meets, auto&& visit) const {
        for (const Index plane : planes_) visit(plane);
        broad_.for_each(meets, visit);
    }

private:
    void find_pairs(Index slot);
    void offer_pair(Index first, Index second);
    void end_pair(Index index);
    void list_as_awake(Index pair);
    [[nodiscard]] bool may_meet(const ContactPair& pair) const noexcept;

    BroadPhase broad_;
    NarrowPhase narrow_;
    Manifold recalled_;
    std::vector<Index> planes_;
    std::vector<Index> unpaired_;  // bodies that were added or moved since the last tick
    std::vector<Index> free_pairs_;
    std::vector<Index> waking_;
    std::vector<bool> paired_;  // by slot: with the body whose pairs are being found
    std::vector<ContactPatch> spare_patches_;
    std::size_t offered_ = 0;  // how many of the awake pairs were offered to this sub-step
};

/// Whether a box reaches below a plane.
[[nodiscard]] bool dips_below(const BoundsA& box, const Body& plane) noexcept;

}  // namespace tetrachord::physics
