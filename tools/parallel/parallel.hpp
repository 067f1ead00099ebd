// Fork and join within a cook. Nothing here starts a thread: a loop runs on its caller's, and on any that the
// program has lent to a Pool. So a batch never has more threads at work than it chose to make.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace tetrachord::parallel {

using Task = std::function<void()>;

/// Calls `body` with each number below `count`, on any thread of the caller's pool, and returns when all are
/// done. The caller's own thread takes the first. Loops may nest. If calls throw, the lowest number's
/// exception is passed on.
///
/// For the same bytes on any number of threads, how work is divided must follow from the work alone.
void for_each(std::size_t count, const std::function<void(std::size_t)>& body);

/// As `for_each`, over the ranges of `grain` numbers that make up `count`.
inline void for_ranges(std::size_t count, std::size_t grain,
                       const std::function<void(std::size_t first, std::size_t end)>& body) {
    for_each((count + grain - 1) / grain,
             [&](std::size_t range) { body(range * grain, std::min(count, (range + 1) * grain)); });
}

/// As `for_each`, over some tasks.
inline void invoke(const std::vector<Task>& tasks) {
    for_each(tasks.size(), [&](std::size_t task) { tasks[task](); });
}

/// Threads that share each other's loops.
class Pool {
public:
    /// `leaders` threads will each call `lead` once.
    explicit Pool(std::size_t leaders) : leaders_(leaders) {}

    /// Runs `task`, and offers its loops to the threads that are in `help`.
    void lead(const Task& task);

    /// Works on the leaders' loops until all of them have ended.
    void help();

private:
    struct Loop;
    friend void for_each(std::size_t, const std::function<void(std::size_t)>&);

    void share(std::size_t count, const std::function<void(std::size_t)>& body);
    void run_next(Loop& loop, std::unique_lock<std::mutex>& lock);
    [[nodiscard]] Loop* open_within(const Loop* outer) const;

    static thread_local Pool* joined;
    static thread_local const Loop* running;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Loop*> open_;  // those with numbers left to take, oldest first
    std::size_t leaders_;
};

}  // namespace tetrachord::parallel
