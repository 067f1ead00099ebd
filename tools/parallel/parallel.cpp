#include "tools/parallel/parallel.hpp"

#include <exception>
#include <utility>

namespace tetrachord::parallel {

struct Pool::Loop {
    const std::function<void(std::size_t)>& body;
    std::size_t count;
    const Loop* outer;  // the loop whose body began this one
    std::size_t taken = 0;
    std::size_t done = 0;
    std::size_t first_failed = count;
    std::exception_ptr failure;
};

thread_local Pool* Pool::joined = nullptr;
thread_local const Pool::Loop* Pool::running = nullptr;

void for_each(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (Pool::joined != nullptr && count > 1) return Pool::joined->share(count, body);
    for (std::size_t number = 0; number < count; ++number) body(number);
}

void Pool::lead(const Task& task) {
    joined = this;
    task();
    joined = nullptr;
    const std::scoped_lock lock(mutex_);
    --leaders_;
    changed_.notify_all();
}

void Pool::help() {
    joined = this;
    for (std::unique_lock lock(mutex_); leaders_ > 0;) {
        if (open_.empty()) {
            changed_.wait(lock);
        } else {
            run_next(*open_.front(), lock);
        }
    }
    joined = nullptr;
}

void Pool::share(std::size_t count, const std::function<void(std::size_t)>& body) {
    Loop loop{body, count, running};
    std::unique_lock lock(mutex_);
    open_.push_back(&loop);
    changed_.notify_all();
    // While it waits, the caller takes only work that the loop waits for too. Other work might outlast it.
    while (loop.done < count) {
        if (Loop* next = open_within(&loop)) {
            run_next(*next, lock);
        } else {
            changed_.wait(lock);
        }
    }
    if (loop.failure) std::rethrow_exception(loop.failure);
}

void Pool::run_next(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const std::size_t number = loop.taken++;
    if (loop.taken == loop.count) std::erase(open_, &loop);
    if (number < loop.first_failed) {
        lock.unlock();
        const Loop* const before = std::exchange(running, &loop);
        std::exception_ptr failure;
        try {
            loop.body(number);
        } catch (...) {
            failure = std::current_exception();
        }
        running = before;
        lock.lock();
        if (failure && number < loop.first_failed) {
            loop.first_failed = number;
            loop.failure = failure;
        }
    }
    if (++loop.done == loop.count) changed_.notify_all();
}

Pool::Loop* Pool::open_within(const Loop* outer) const {
    for (Loop* loop : open_) {
        for (const Loop* above = loop; above != nullptr; above = above->outer) {
            if (above == outer) return loop;
        }
    }
    return nullptr;
}

}  // namespace tetrachord::parallel
