#include <io.h>
#include <windows.h>
// windows.h comes first.
#include <psapi.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <locale>
#include <memory>
#include <mutex>
#include <sstream>

#include "formats/os/system.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t max_output_bytes = 64 << 20;
constexpr DWORD poll_ms = 10;
constexpr DWORD longest_path = 32768;

struct CloseIt {
    void operator()(HANDLE handle) const {
        if (handle != INVALID_HANDLE_VALUE) CloseHandle(handle);
    }
};
using Owned = std::unique_ptr<void, CloseIt>;

std::error_code last_error() {
    return {static_cast<int>(GetLastError()), std::system_category()};
}

/// Quotes one argument so that the C runtime's parser gives it back: backslashes are doubled before a quote.
std::wstring quoted(const std::wstring& word) {
    std::wstring out = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : word) {
        if (letter == L'"') out.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        out += letter;
    }
    return out.append(backslashes, L'\\') + L'"';
}

struct Pipe {
    Owned from;
    Owned into;

    bool open() {
        HANDLE read = nullptr;
        HANDLE write = nullptr;
        if (CreatePipe(&read, &write, nullptr, 1 << 20) == 0) return false;
        from.reset(read);
        into.reset(write);
        return SetHandleInformation(write, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) != 0;
    }

    /// Appends what is waiting, and says whether anything was.
    bool drain(std::string& text) const {
        std::array<char, 16384> block{};
        DWORD count = 0;
        if (PeekNamedPipe(from.get(), nullptr, 0, nullptr, &count, nullptr) == 0 || count == 0) return false;
        if (ReadFile(from.get(), block.data(), std::min<DWORD>(count, block.size()), &count, nullptr) == 0)
            return false;
        if (text.size() < max_output_bytes) text.append(block.data(), count);
        return true;
    }
};

/// A job ends its processes when its last handle closes, which is what makes a child die with its parent.
Owned make_job(const Command& command) {
    Owned job(CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                              JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
                                              (command.max_memory != 0 ? JOB_OBJECT_LIMIT_PROCESS_MEMORY : 0);
    limits.ProcessMemoryLimit = command.max_memory;
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

double cpu_seconds_of(HANDLE process) {
    std::array<FILETIME, 4> times{};  // creation, exit, kernel, user
    GetProcessTimes(process, &times[0], &times[1], &times[2], &times[3]);
    const auto seconds = [](FILETIME time) {
        return (time.dwHighDateTime * 0x1p32 + time.dwLowDateTime) * 1e-7;
    };
    return seconds(times[2]) + seconds(times[3]);
}

Outcome supervise(const Command& command, HANDLE child, const Pipe& out, const Pipe& err) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    Outcome outcome;
    for (bool ended = false;;) {
        const bool more_out = out.drain(outcome.out);
        const bool more = err.drain(outcome.err) || more_out;
        if (ended && !more) break;
        ended = WaitForSingleObject(child, more ? 0 : poll_ms) != WAIT_TIMEOUT;
        outcome.cpu_seconds = cpu_seconds_of(child);
        const bool cancelled = command.cancel != nullptr && *command.cancel;
        const bool late = (command.max_seconds > 0 &&
                           Clock::now() - start > std::chrono::duration<double>(command.max_seconds)) ||
                          (command.max_cpu_seconds != 0 && outcome.cpu_seconds > command.max_cpu_seconds);
        if (!ended && (cancelled || late)) {
            TerminateProcess(child, 1);
            outcome.end = cancelled ? Outcome::End::cancelled : Outcome::End::overran;
        }
    }
    DWORD status = 0;
    GetExitCodeProcess(child, &status);
    outcome.status = static_cast<int>(status);
    if (status >= 0xC0000000 && outcome.end == Outcome::End::exited)
        outcome.end = Outcome::End::crashed;  // an NTSTATUS error
    PROCESS_MEMORY_COUNTERS memory{};
    if (GetProcessMemoryInfo(child, &memory, sizeof memory) != 0)
        outcome.peak_memory = memory.PeakWorkingSetSize;
    return outcome;
}

}  // namespace

Result<Outcome> run(const Command& command) {
    const auto not_started = [&] {
        return Error{command.program.string(), "cannot be started: " + last_error().message(),
                     "Check that it is installed"};
    };
    const Path program = std::filesystem::absolute(command.program);
    std::wstring line = quoted(program.native());
    for (const std::string& argument : command.arguments) line += L' ' + quoted(Path(argument).native());

    const Owned job = make_job(command);
    Pipe out;
    Pipe err;
    PROCESS_INFORMATION child{};
    {
        // One start at a time, so that no child inherits another's pipes.
        static std::mutex starting;
        const std::scoped_lock lock(starting);
        if (!out.open() || !err.open()) return not_started();
        STARTUPINFOW startup{.cb = sizeof startup,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .hStdOutput = out.into.get(),
                             .hStdError = err.into.get()};
        if (CreateProcessW(
                program.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED | CREATE_NO_WINDOW,
                nullptr, command.folder.empty() ? nullptr : command.folder.c_str(), &startup, &child) == 0) {
            return not_started();
        }
        out.into.reset();
        err.into.reset();
    }
    const Owned process(child.hProcess);
    const Owned thread(child.hThread);
    AssignProcessToJobObject(job.get(), process.get());
    ResumeThread(thread.get());
    return supervise(command, process.get(), out, err);
}

Path own_program() {
    std::wstring name(longest_path, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
    return name;
}

std::optional<Path> find_program(const std::string& name) {
    const wchar_t* search = _wgetenv(L"PATH");
    std::wistringstream folders(search != nullptr ? search : L"");
    std::wstring folder = own_program().parent_path();
    do {
        Path path = Path(folder) / (name + ".exe");
        std::error_code ignored;
        if (!folder.empty() && std::filesystem::is_regular_file(path, ignored)) return path;
    } while (std::getline(folders, folder, L';'));
    return std::nullopt;
}

bool on_terminal() {
    return _isatty(_fileno(stderr)) != 0;
}

std::vector<std::string> start_program(int /*argc*/, char** /*argv*/) {
    // The narrow arguments are in the system's code page, which cannot hold every script.
    SetConsoleOutputCP(CP_UTF8);
    int count = 0;
    wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
    std::vector<std::string> arguments;
    for (int i = 1; i < count; ++i) arguments.push_back(Path(words[i]).string());
    LocalFree(static_cast<void*>(words));
    return arguments;
}

Path environment_path(const std::string& name) {
    const wchar_t* value = _wgetenv(Path(name).c_str());
    return value != nullptr ? Path(value) : Path();
}

}  // namespace tetrachord

// A narrow string in a path is UTF-8 everywhere in Tetrachord, and MinGW's path::string gives UTF-8. But GCC
// 12 reads one back through the C locale's codecvt::do_in, a byte to a letter. The linker sends those calls
// here instead.
extern "C" std::codecvt_base::result tetrachord_widen_utf8(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end,
    wchar_t*& to_next) asm("__wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_");

std::codecvt_base::result tetrachord_widen_utf8(const void* /*facet*/, std::mbstate_t& /*state*/,
                                                const char* from, const char* from_end,
                                                const char*& from_next, wchar_t* to, wchar_t* to_end,
                                                wchar_t*& to_next) {
    const int count = MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to,
                                          static_cast<int>(to_end - to));
    from_next = from_end;
    to_next = to + count;
    return count > 0 || from == from_end ? std::codecvt_base::ok : std::codecvt_base::error;
}
