// What the main functions of all four programs share.
#pragma once

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <optional>

#include "formats/os/system.hpp"

namespace tetrachord {

inline constexpr int exit_failed = 1;  // bad input or a failed job
inline constexpr int exit_usage = 2;

/// Accepts a number from `low` to `high`. CLI::Range would let "nan" through.
inline CLI::Validator between(double low, double high) {
    const auto check = [=](const std::string& text) {
        double value = 0;
        const bool allowed = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
        return allowed ? "" : fmt::format("'{}' is not a number from {:g} to {:g}", text, low, high);
    };
    return {check, ""};
}

/// Prints the error under the program's name, and returns the exit status for it.
inline int report(const CLI::App& app, const Error& error, int status = exit_failed) {
    std::fputs(fmt::format("{}: {}\n", app.get_name(), error.message()).c_str(), stderr);
    return status;
}

/// Returns `status`, unless some of what the program printed was lost.
inline int finish_printing(const CLI::App& app, int status) {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    return report(app, {"standard output", "it cannot be written", "Check that the disk has room"});
}

/// Adds --version, parses the command line and returns what `body` does, or the status for wrong usage.
int run_program(CLI::App& app, int argc, char** argv, auto&& body) {
    app.set_version_flag("--version", app.get_name() + " " TETRACHORD_VERSION);
    app.failure_message([&app](const CLI::App* failed, const CLI::Error& error) {
        return app.get_name() + ": " + CLI::FailureMessage::simple(failed, error);
    });
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);  // so that a limit on a file's size fails one write, as a full disk does
#endif
    try {
        const std::vector<std::string> arguments = start_program(argc, argv);
        app.parse(
            std::vector<std::string>{arguments.rbegin(), arguments.rend()});  // CLI11 takes them last first
        return finish_printing(app, body());
    } catch (const CLI::ParseError& error) {
        return finish_printing(app, app.exit(error) == 0 ? 0 : exit_usage);
    } catch (const std::bad_alloc&) {
        return report(app, Error::of("out of memory", "Close other programs, or give it a smaller job"));
    } catch (const std::exception& error) {
        if (std::ferror(stdout) != 0) return finish_printing(app, exit_failed);  // fmt::print throws then
        return report(app, Error::of(error.what(), "Please report this as a bug"));
    }
}

}  // namespace tetrachord
