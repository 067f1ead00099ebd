// Where commands wait for their time.
#pragma once

#include <algorithm>
#include <atomic>
#include <limits>
#include <optional>
#include <vector>

#include "runtime/base/ring.hpp"
#include "runtime/sound/mix/commands.hpp"

namespace tetrachord::sound {

/// Commands may be posted in any order. They come out block by block, and those of one frame in the order
/// posted.
class CommandQueue {
public:
    explicit CommandQueue(std::size_t capacity) : ring_(capacity), slots_(capacity), early_(capacity) {
        waiting_.reserve(capacity);
        for (std::size_t slot = 0; slot < capacity; ++slot)
            free_.push_back(static_cast<Index>(capacity - 1 - slot));
    }

    // Control thread.

    [[nodiscard]] bool push(const Command& command) noexcept {
        if (!ring_.push(command)) return false;
        ++pushed_;
        return true;
    }
    [[nodiscard]] std::size_t room() const noexcept { return ring_.room(); }

    /// For when the caller's clock is set back against the audio's. The settings that wait take effect at
    /// once, in the order posted, so that none can undo a later one.
    void hurry_settings() noexcept { shared_cuts_.settings.store(pushed_, std::memory_order_release); }

    /// The sounds that wait will never be heard.
    void drop_sounds() noexcept { shared_cuts_.sounds.store(pushed_, std::memory_order_release); }

    // Audio thread.

    /// Takes in what has been posted.
    void receive() noexcept {
        const Cuts<std::uint64_t> cuts{shared_cuts_.settings.load(std::memory_order_acquire),
                                       shared_cuts_.sounds.load(std::memory_order_acquire)};
        if (cuts.settings != cuts_.settings || cuts.sounds != cuts_.sounds) {
            cuts_ = cuts;
            for (Ticket& ticket : waiting_) ticket = after_cuts(ticket);
            std::ranges::make_heap(waiting_, std::greater());
        }
        // A tick's poses come one after another, for one frame. Such a run of settings waits as one.
        std::optional<Ticket> run;  // its last
        for (; ring_.front() != nullptr && !free_.empty(); ring_.pop()) {
            const Index slot = free_.back();
            free_.pop_back();
            const Command& command = *ring_.front();
            keep(command, slot);
            const Ticket ticket = after_cuts({command.when, posted_++, slot, command.sounds()});
            if (run && run->when == ticket.when && !ticket.sounds) {
                slots_[run->slot].next = slot;
            } else {
                waiting_.push_back(ticket);
                std::ranges::push_heap(waiting_, std::greater());
            }
            run = ticket.sounds ? std::nullopt : std::optional(ticket);
        }
    }

    /// Passes to `apply` each received command from before `end`. Returns how many sounds were dropped
    /// instead.
    std::uint64_t take_until(Frame end, auto&& apply) noexcept {
        std::uint64_t dropped = 0;
        Command moving;
        while (!waiting_.empty() && waiting_.front().when < end) {
            std::ranges::pop_heap(waiting_, std::greater());
            const Ticket& ticket = waiting_.back();
            for (Index slot = ticket.slot; slot != end_of_run; slot = slots_[slot].next) {
                if (ticket.when == overdue && ticket.sounds) {
                    ++dropped;
                } else if (const Slot& kept = slots_[slot]; kept.moved) {
                    moving.when = ticket.when;
                    moving.voice = kept.moved;
                    moving.what = SetPose{kept.pose};
                    apply(moving);
                } else {
                    early_[slot].when = ticket.when;
                    apply(early_[slot]);
                }
                free_.push_back(slot);
            }
            waiting_.pop_back();
        }
        return dropped;
    }

private:
    static constexpr Frame overdue = std::numeric_limits<Frame>::min();
    static constexpr Index end_of_run = ~Index{0};

    /// How many commands had been posted at the latest `hurry_settings` and `drop_sounds`.
    template <class Count>
    struct Cuts {
        Count settings = 0;
        Count sounds = 0;
    };

    struct Ticket {
        Frame when;
        std::uint64_t order;
        Index slot;
        bool sounds;
        auto operator<=>(const Ticket&) const = default;
    };

    /// Most commands are poses, which are a quarter of the size of the largest. They wait here, and the rest
    /// in `early_`.
    struct Slot {
        Index next = end_of_run;
        VoiceId moved;  // null unless it is a pose
        Pose pose;
    };

    void keep(const Command& command, Index slot) noexcept {
        if (const auto* set = std::get_if<SetPose>(&command.what); set != nullptr && command.voice) {
            slots_[slot] = {.moved = command.voice, .pose = set->pose};
        } else {
            slots_[slot] = {};
            early_[slot] = command;
        }
    }

    [[nodiscard]] Ticket after_cuts(Ticket ticket) const noexcept {
        if (ticket.order < (ticket.sounds ? cuts_.sounds : cuts_.settings)) ticket.when = overdue;
        return ticket;
    }

    Ring<Command> ring_;
    std::uint64_t pushed_ = 0;  // the control thread's
    Cuts<std::atomic<std::uint64_t>> shared_cuts_;
    Cuts<std::uint64_t> cuts_;
    std::vector<Slot> slots_;
    std::vector<Command> early_;
    std::vector<Ticket> waiting_;  // a heap, soonest first
    std::vector<Index> free_;
    std::uint64_t posted_ = 0;
};

}  // namespace tetrachord::sound
