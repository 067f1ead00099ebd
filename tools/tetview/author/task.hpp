// Work that the window does not wait for.
#pragma once

#include <atomic>
#include <future>

namespace tetrachord::view {

using Cancel = std::atomic<bool>;

/// Runs `work(cancel)` on a thread of its own. Ending it sets `cancel`, and waits.
template <class T>
class Task {
public:
    explicit Task(auto work) : result_(std::async(std::launch::async, std::move(work), std::cref(cancel_))) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task() { cancel_ = true; }

    [[nodiscard]] bool done() const {
        return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    }
    void wait() const { result_.wait(); }

    /// Once only.
    T take() { return result_.get(); }

private:
    Cancel cancel_{false};
    std::future<T> result_;
};

}  // namespace tetrachord::view
