// What the C++ clients share. Each is a program that includes and links only what the release offered it.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <type_traits>
#include <utility>

namespace client {

inline void expect(bool holds, const char* what, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: %s\n", file, line, what);
    std::exit(1);
}

inline bool within(double value, double wanted, double share) {
    return std::abs(value - wanted) <= share * std::abs(wanted);
}

/// The value of a Result.
template <class Result>
auto must(Result result) {
    if (!result) expect(false, result.error().message().c_str(), __FILE__, __LINE__);
    return *std::move(result);
}

/// Whether these are the aggregate's first fields, in order, with no room for another between them. Braces
/// then fill it as they did, by position or by name. More fields may follow.
template <class Struct, class... Types>
bool begins_with(Types Struct::*... members) {
    static_assert(std::is_aggregate_v<Struct>);
    static_assert(requires { Struct{std::declval<Types>()...}; });
    const Struct whole{};
    const char* end = reinterpret_cast<const char*>(&whole);
    const auto follows = [&]<class Type>(const Type& field) {
        const char* start = reinterpret_cast<const char*>(std::addressof(field));
        const bool next = start >= end && start < end + alignof(Type);
        end = start + sizeof(Type);  // NOLINT(bugprone-sizeof-expression): a field may be a pointer
        return next;
    };
    return (follows(whole.*members) && ...);
}

/// Compiles if each argument can be read as a `Type`.
template <class Type, class... Values>
void are(const Values&... /*values*/) {
    static_assert((std::is_convertible_v<const Values&, Type> && ...));
}

}  // namespace client

#define EXPECT(...) client::expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members
#define FIELD(name, ...) static_cast<std::type_identity_t<__VA_ARGS__> Self::*>(&Self::name)
#define AGGREGATE(Struct, ...)                                                                     \
    {                                                                                              \
        using Self = Struct;                                                                       \
        client::expect(client::begins_with<Self>(__VA_ARGS__), "the fields of " #Struct, __FILE__, \
                       __LINE__);                                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)
