// What differs between operating systems: child programs, and the program's own surroundings.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord {

/// A child program. No shell sees its arguments, it reads no input, and it dies with its parent.
struct Command {
    Path program;
    std::vector<std::string> arguments;
    Path folder;                                // where it runs; empty for the parent's
    double max_seconds = 0;                     // by the clock; 0 for no limit, here and below
    unsigned max_cpu_seconds = 0;               // unlike the clock, unaffected by a busy machine
    std::uint64_t max_memory = 0;               // bytes of address space
    const std::atomic<bool>* cancel = nullptr;  // the child is killed once this is true
};

struct Outcome {
    enum class End { exited, crashed, overran, cancelled };
    End end = End::exited;
    int status = 0;   // the exit status, or the signal of a crash
    std::string out;  // standard output and error, each cut at 64 MiB
    std::string err;
    double cpu_seconds = 0;
    std::uint64_t peak_memory = 0;  // bytes resident

    [[nodiscard]] bool succeeded() const { return end == End::exited && status == 0; }
};

/// Runs a child to its end. An error means that it could not be started. Any thread.
Result<Outcome> run(const Command& command);

/// Readies the console for UTF-8, and returns the arguments after the program's name in it.
[[nodiscard]] std::vector<std::string> start_program(int argc, char** argv);

/// An environment variable's value; empty if it is not set.
[[nodiscard]] Path environment_path(const std::string& name);

/// The path of the running program.
[[nodiscard]] Path own_program();

/// Looks beside the running program, then along PATH. `name` has no extension.
[[nodiscard]] std::optional<Path> find_program(const std::string& name);

/// Whether standard error is a terminal.
[[nodiscard]] bool on_terminal();

}  // namespace tetrachord
