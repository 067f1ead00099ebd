// How bad input is reported: as a value that names the place, the fault and the remedy.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace tetrachord {

struct Error {
    std::string place;   // a file, or file:line; empty where the caller knows better
    std::string fault;   // lower case, no full stop
    std::string remedy;  // a sentence without its full stop

    /// Most faults are found by code that does not know the file. A caller that does adds it with `in`.
    [[nodiscard]] static Error of(std::string fault, std::string remedy = {}) {
        return {{}, std::move(fault), std::move(remedy)};
    }

    /// "place: fault. Remedy."
    [[nodiscard]] std::string message() const {
        return (place.empty() ? "" : place + ": ") + fault + "." + (remedy.empty() ? "" : " " + remedy + ".");
    }

    /// The same error, placed in `file` unless it already has a place.
    [[nodiscard]] Error in(const std::string& file) const {
        return {place.empty() ? file : place, fault, remedy};
    }
};

/// A value, or the reason that there is none.
template <class T>
class [[nodiscard]] Result {
public:
    Result(const T& value) : state_(value) {}
    Result(T&& value) : state_(std::move(value)) {}
    Result(Error error) : state_(std::move(error)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T& operator*() & { return std::get<0>(state_); }
    const T& operator*() const& { return std::get<0>(state_); }
    T operator*() && { return std::get<0>(std::move(state_)); }
    T* operator->() { return &std::get<0>(state_); }
    const T* operator->() const { return &std::get<0>(state_); }
    [[nodiscard]] const Error& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Error> state_;
};

/// Success (`return {};`), or the reason for failure.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }
    [[nodiscard]] const Error& error() const { return error_.value(); }

private:
    std::optional<Error> error_;
};

}  // namespace tetrachord

/// Leaves the calling function with the error, if the Result or Status holds one.
#define TETRACHORD_TRY(...)                                                     \
    do {                                                                        \
        if (const auto& tried_ = (__VA_ARGS__); !tried_) return tried_.error(); \
    } while (false)
