#include "tools/batch/batch.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "formats/os/depfile.hpp"
#include "formats/os/ledger.hpp"
#include "tools/batch/reporter.hpp"
#include "tools/parallel/parallel.hpp"

namespace tetrachord::batch {
namespace {

constexpr std::chrono::milliseconds redraw_period{100};
constexpr std::chrono::milliseconds time_to_stop{400};  // ample for a job to kill its child and tidy up

/// One cook has too little work for more.
constexpr std::size_t most_threads_a_job = 8;

std::atomic<bool> stop_requested = false;
std::atomic<int> stop_signal = 0;

void note_signal(int signal) {
    stop_signal = signal;
    stop_requested = true;
}

void catch_signals() {
    for (const int signal : {SIGINT, SIGTERM}) {
        if (std::signal(signal, note_signal) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

Result<Done> attempt(const Job& job, const Work& work, const Progress& progress) {
    if (job.refusal) return *job.refusal;
    try {
        return work(job, progress);
    } catch (const std::bad_alloc&) {
        return Error::of("out of memory", "Cook fewer at once with -j, or close other programs");
    } catch (const std::exception& error) {
        return Error::of(error.what(), "Please report this as a bug");
    }
}

std::string rule_for(const Job& job, std::vector<Path> inputs, bool with_missing) {
    std::error_code ignored;
    std::erase_if(inputs, [&](const Path& file) {
        return !with_missing && !std::filesystem::is_regular_file(file, ignored);
    });
    return job.refusal ? "" : depfile_rule(job.output, inputs);
}

}  // namespace

const std::atomic<bool>& interrupted() {
    return stop_requested;
}

int run_jobs(std::span<const Job> jobs, const Options& options, const Work& work) {
    catch_signals();
    const std::size_t wanted = options.threads != 0 ? options.threads : std::thread::hardware_concurrency();
    const std::size_t threads = std::min(std::max<std::size_t>(wanted, 1), most_threads_a_job * jobs.size());

    Reporter reporter(jobs, options);
    std::vector<std::string> rules(jobs.size());
    std::mutex mutex;  // guards the reporter and the two counts
    std::condition_variable finished;
    std::size_t next = 0;
    std::size_t running = threads;
    const auto take_jobs = [&] {
        std::unique_lock lock(mutex);
        while (next < jobs.size() && !stop_requested) {
            const std::size_t job = next++;
            lock.unlock();
            const InputLog log;
            note_input(jobs[job].input);
            const Result<Done> result = attempt(jobs[job], work, [&](std::string_view stage, double share) {
                const std::scoped_lock guard(mutex);
                reporter.progress(job, stage, share);
            });
            rules[job] = rule_for(jobs[job], log.files, options.scan);
            lock.lock();
            if (result || !stop_requested) reporter.finish(job, result);
            if (options.finished) options.finished(jobs[job], result);
        }
        --running;
        finished.notify_one();
    };
    // A thread that finds no job left helps with those that are still cooking.
    parallel::Pool pool(threads);
    std::vector<std::jthread> workers(threads);
    for (std::jthread& worker : workers) {
        worker = std::jthread([&] {
            pool.lead(take_jobs);
            pool.help();
        });
    }

    std::unique_lock lock(mutex);
    const auto all_done = [&] { return running == 0; };
    while (!finished.wait_for(lock, redraw_period, all_done) && !stop_requested) reporter.draw_bar();
    finished.wait_for(lock, time_to_stop, all_done);
    const int status = reporter.close();
    if (stop_requested) {
        std::signal(stop_signal, SIG_DFL);
        std::raise(stop_signal);
        std::_Exit(1);
    }
    if (options.depfile.empty()) return status;
    const Status written = write_file(options.depfile, fmt::format("{}", fmt::join(rules, "")));
    if (!written) reporter.fail(written.error());
    return written ? status : 1;
}

}  // namespace tetrachord::batch
