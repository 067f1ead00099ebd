#include "runtime/scene/components/soft_workshop.hpp"

#include <algorithm>

#include "runtime/cache/asset_cache.hpp"
#include "runtime/sound/soft_model.hpp"

namespace tetrachord {
namespace {

constexpr std::chrono::milliseconds cook_poll{2};  // the cache tells no one else when an asset is done

Status make_sound(SoftParts& parts, std::span<const Index> held) {
    const Result<std::shared_ptr<const sound::SoftModel>> made =
        sound::SoftModel::create(parts.model->network, held, parts.asset.get());
    TETRACHORD_TRY(made);
    parts.sound = *made;
    return {};
}

Status make_motion(SoftParts& parts, const SoftWorkshop::Request& request) {
    const std::shared_ptr<const Asset>& cooked = request.order->asset;
    if (!cooked) return request.order->error;
    const std::shared_ptr<const Asset> divided = physics::soft::divided_for_bending(*cooked);
    parts.asset = divided ? divided : cooked;
    const auto [x, y, z] = request.orthotropy;
    const Result<std::shared_ptr<const physics::soft::Model>> made =
        physics::soft::make_model(*parts.asset, request.kind, {x, y, z});
    TETRACHORD_TRY(made);
    parts.model = *made;
    return {};
}

}  // namespace

SoftWorkshop::SoftWorkshop() : thread_([this] { serve(); }) {}

SoftWorkshop::~SoftWorkshop() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

// Each request adds one thing to a plainer one, which was posted before it and so is done first.
std::shared_ptr<const SoftParts> SoftWorkshop::order(Request request) {
    if (request.pressure == 0) request.stiffness = 1;
    if (const auto known = ordered_.find(request); known != ordered_.end()) return known->second;
    if (!request.sounds && request.pressure == 0)
        return ordered_[request] =
                   post(request.order, [request](SoftParts& parts) { return make_motion(parts, request); });
    Request plainer = request;
    plainer.pressure = 0;
    plainer.sounds = request.sounds && request.pressure != 0;
    return ordered_[request] = post(request.order, [request, base = order(plainer)](SoftParts& parts) {
               parts.asset = base->asset;
               parts.model = base->model;
               parts.sound = base->sound;
               if (!base->status) return base->status;
               if (request.pressure == 0) return make_sound(parts, {});
               parts.shape =
                   physics::soft::inflated_shape(parts.model, {request.stiffness, 1, request.pressure});
               return Status{};
           });
}

std::shared_ptr<const SoftParts> SoftWorkshop::order_sound(
    const std::shared_ptr<const physics::soft::Model>& model, const std::shared_ptr<const Asset>& asset,
    std::vector<Index> held) {
    if (last_held_ == std::tie(model, held)) return last_sound_;
    last_held_ = {model, held};
    last_sound_ = post(nullptr, [model, asset, nodes = std::move(held)](SoftParts& parts) {
        parts.model = model;
        parts.asset = asset;
        return make_sound(parts, nodes);
    });
    return last_sound_;
}

std::shared_ptr<const SoftParts> SoftWorkshop::post(std::shared_ptr<const Order> after,
                                                    std::function<Status(SoftParts&)> work) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back({std::move(after), std::make_shared<SoftParts>(), std::move(work)});
    ++unfinished_;
    changed_.notify_all();
    return jobs_.back().parts;
}

bool SoftWorkshop::idle() const {
    const std::scoped_lock lock(mutex_);
    return unfinished_ == 0;
}

void SoftWorkshop::wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return unfinished_ == 0; });
}

void SoftWorkshop::serve() {
    for (std::unique_lock lock(mutex_); !closing_;) {
        auto next = std::ranges::find_if(jobs_, [](const Job& job) { return !job.after || job.after->done; });
        if (next == jobs_.end()) {
            jobs_.empty() ? changed_.wait(lock) : static_cast<void>(changed_.wait_for(lock, cook_poll));
            continue;
        }
        next =
            std::ranges::find(jobs_, next->after, &Job::after);  // its asset may have come during the search
        const Job job = std::move(*next);
        jobs_.erase(next);
        lock.unlock();
        try {
            job.parts->status = job.work(*job.parts);
        } catch (const std::bad_alloc&) {
            job.parts->status = Error::of("there is too little memory for a soft body", "Give it fewer tets");
        }
        job.parts->done = true;
        lock.lock();
        --unfinished_;
        changed_.notify_all();
    }
}

}  // namespace tetrachord
