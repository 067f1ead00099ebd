#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "formats/os/system.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t max_output_bytes = 64 << 20;
constexpr int poll_ms = 20;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }

    void reset(int number = -1) {
        if (number_ >= 0) close(number_);
        number_ = number;
    }
    [[nodiscard]] int number() const { return number_; }

private:
    int number_;
};

struct Pipe {
    Descriptor from;
    Descriptor into;

    bool open() {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) return false;
        from.reset(ends[0]);
        into.reset(ends[1]);
        return true;
    }

    /// Appends what is waiting, and closes the pipe at its end.
    void drain(std::string& text) {
        std::array<char, 16384> block{};
        const ssize_t count = read(from.number(), block.data(), block.size());
        if (count > 0 && text.size() < max_output_bytes) text.append(block.data(), count);
        if (count == 0 || (count < 0 && errno != EINTR)) from.reset();
    }
};

void limit(int resource, rlim_t soft, rlim_t hard) {
    const rlimit bounds{soft, hard};
    setrlimit(resource, &bounds);
}

/// Libraries size their thread pools by the machine, some before `main` begins, and each thread reserves
/// address space: 128 MiB for OpenBLAS's buffer, 64 MiB for a malloc arena, 8 MiB for a stack. A child whose
/// address space is limited gets no pools, so that the limit means the same on every machine.
std::vector<std::string> environment_for(const Command& command) {
    std::vector<std::string> variables;
    for (char** variable = environ; *variable != nullptr; ++variable) variables.emplace_back(*variable);
    if (command.max_memory == 0) return variables;
    for (const std::string name : {"OPENBLAS_NUM_THREADS=", "OMP_NUM_THREADS=", "OMP_THREAD_LIMIT=",
                                   "BLIS_NUM_THREADS=", "MKL_NUM_THREADS=", "MALLOC_ARENA_MAX="}) {
        std::erase_if(variables, [&](const std::string& variable) { return variable.starts_with(name); });
        variables.push_back(name + "1");
    }
    return variables;
}

/// The list that exec takes, which ends with a null.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1, nullptr);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

/// Runs between fork and exec, so it may only make system calls.
[[noreturn]] void become(const Command& command, char* const* argv, char* const* envp, pid_t parent, int out,
                         int err, int failure) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(127);
    limit(RLIMIT_CORE, 0, 0);
    if (command.max_memory != 0) limit(RLIMIT_AS, command.max_memory, command.max_memory);
    if (command.max_cpu_seconds != 0) limit(RLIMIT_CPU, command.max_cpu_seconds, command.max_cpu_seconds + 1);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    if (command.folder.empty() || chdir(command.folder.c_str()) == 0) execve(argv[0], argv, envp);
    const int why = errno;
    _exit(write(failure, &why, sizeof why) < 0 ? 126 : 127);
}

/// Gathers the child's output until it ends, or kills it when its time is up.
Outcome supervise(const Command& command, pid_t child, Pipe& out, Pipe& err) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    Outcome outcome;
    int status = 0;
    rusage usage{};
    for (bool ended = false;;) {
        std::array<pollfd, 2> waiting{{{out.from.number(), POLLIN, 0}, {err.from.number(), POLLIN, 0}}};
        const bool closed = waiting[0].fd < 0 && waiting[1].fd < 0;
        const int ready = poll(waiting.data(), waiting.size(), ended ? 0 : closed ? 1 : poll_ms);
        if (waiting[0].revents != 0) out.drain(outcome.out);
        if (waiting[1].revents != 0) err.drain(outcome.err);
        if (ended && ready <= 0) break;
        ended = ended || wait4(child, &status, WNOHANG, &usage) != 0;
        const bool cancelled = command.cancel != nullptr && *command.cancel;
        const bool late = command.max_seconds > 0 &&
                          Clock::now() - start > std::chrono::duration<double>(command.max_seconds);
        if (!ended && (cancelled || late)) {
            kill(child, SIGKILL);
            outcome.end = cancelled ? Outcome::End::cancelled : Outcome::End::overran;
        }
    }
    outcome.status = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    if (WIFSIGNALED(status) && outcome.end == Outcome::End::exited) {
        outcome.end = outcome.status == SIGXCPU ? Outcome::End::overran : Outcome::End::crashed;
    }
    for (const timeval& time : {usage.ru_utime, usage.ru_stime})
        outcome.cpu_seconds += time.tv_sec + time.tv_usec * 1e-6;
    outcome.peak_memory = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
    return outcome;
}

}  // namespace

Result<Outcome> run(const Command& command) {
    const auto not_started = [&](const std::error_code& why) {
        return Error{command.program.string(), "cannot be started: " + why.message(),
                     "Check that it is installed"};
    };
    std::vector<std::string> words = command.arguments;
    words.insert(words.begin(), std::filesystem::absolute(command.program).string());
    std::vector<std::string> variables = environment_for(command);
    const std::vector<char*> argv = pointers_to(words);
    const std::vector<char*> envp = pointers_to(variables);

    Pipe out;
    Pipe err;
    Pipe failure;
    if (!out.open() || !err.open() || !failure.open()) return not_started(last_error());
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) return not_started(last_error());
    if (child == 0)
        become(command, argv.data(), envp.data(), parent, out.into.number(), err.into.number(),
               failure.into.number());
    for (Pipe* pipe : {&out, &err, &failure}) pipe->into.reset();

    Outcome outcome = supervise(command, child, out, err);
    int why = 0;
    if (read(failure.from.number(), &why, sizeof why) > 0) return not_started({why, std::generic_category()});
    return outcome;
}

std::vector<std::string> start_program(int argc, char** argv) {
    return {argv + std::min(argc, 1), argv + argc};
}

Path environment_path(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value != nullptr ? Path(value) : Path();
}

Path own_program() {
    std::error_code ignored;
    return std::filesystem::read_symlink("/proc/self/exe", ignored);
}

std::optional<Path> find_program(const std::string& name) {
    const char* search = std::getenv("PATH");
    std::istringstream folders(search != nullptr ? search : "/usr/local/bin:/usr/bin:/bin");
    std::string folder = own_program().parent_path().string();
    do {
        Path path = Path(folder) / name;
        std::error_code ignored;
        if (!folder.empty() && std::filesystem::is_regular_file(path, ignored) &&
            access(path.c_str(), X_OK) == 0) {
            return path;
        }
    } while (std::getline(folders, folder, ':'));
    return std::nullopt;
}

bool on_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

}  // namespace tetrachord
