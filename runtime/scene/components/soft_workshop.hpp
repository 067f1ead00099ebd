// Makes soft bodies ready on a thread of its own, since meshing a sheet or solving for a network's modes
// takes many ticks.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <thread>
#include <tuple>

#include "runtime/physics/soft/world.hpp"

namespace tetrachord {

struct Order;
namespace sound {
class SoftModel;
}

/// What a soft body needs before it can start. Read it only once it is done.
struct SoftParts {
    std::atomic<bool> done{false};
    Status status;
    std::shared_ptr<const Asset> asset;  // as it is drawn
    std::shared_ptr<const physics::soft::Model> model;
    std::shared_ptr<const sound::SoftModel> sound;  // with no pins, unless it was asked for with some
    std::vector<Vec3> shape;                        // inflated; empty without pressure
};

/// Use it from one thread. Only `wait` blocks.
class SoftWorkshop {
public:
    struct Request {
        std::shared_ptr<const Order> order;
        physics::soft::Kind kind = physics::soft::Kind::springs;
        std::array<float, 3> orthotropy{1, 1, 1};
        bool sounds = true;
        float stiffness = 1;
        float pressure = 0;

        auto operator<=>(const Request&) const = default;
    };

    SoftWorkshop();
    SoftWorkshop(const SoftWorkshop&) = delete;
    SoftWorkshop& operator=(const SoftWorkshop&) = delete;
    ~SoftWorkshop();

    /// Bodies of one asset and kind share their models.
    std::shared_ptr<const SoftParts> order(Request request);

    /// Only the sound, of a network or of a body whose `held` nodes are pinned.
    std::shared_ptr<const SoftParts> order_sound(const std::shared_ptr<const physics::soft::Model>& model,
                                                 const std::shared_ptr<const Asset>& asset,
                                                 std::vector<Index> held);

    [[nodiscard]] bool idle() const;
    void wait();

private:
    struct Job {
        std::shared_ptr<const Order> after;  // null if it need not wait
        std::shared_ptr<SoftParts> parts;
        std::function<Status(SoftParts&)> work;
    };

    std::shared_ptr<const SoftParts> post(std::shared_ptr<const Order> after,
                                          std::function<Status(SoftParts&)> work);
    void serve();

    std::map<Request, std::shared_ptr<const SoftParts>> ordered_;

    // The last sound that was ordered alone, as a scene often makes one pinned body again and again.
    std::tuple<std::shared_ptr<const physics::soft::Model>, std::vector<Index>> last_held_;
    std::shared_ptr<const SoftParts> last_sound_;

    mutable std::mutex mutex_;  // guards the next four
    std::condition_variable changed_;
    std::deque<Job> jobs_;
    std::size_t unfinished_ = 0;
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace tetrachord
