// The settings of a cook. Each is declared once, and is then a flag and, for tetconvert, a key of its TOML
// files. The command line and each file are parsed into a Settings of their own, and laid over one another.
#pragma once

#include <fmt/ranges.h>

#include <any>
#include <cassert>
#include <deque>

#include "formats/os/program.hpp"
#include "formats/os/text.hpp"

namespace tetrachord::batch {

/// The targets of the settings must outlive it. A setting whose type starts with "FILE" is relative to the
/// TOML file that gives it, and one whose type has an "=", as NAME=VALUE, is a table there.
class Settings {
public:
    explicit Settings(CLI::App& app) : app_(app) {}
    Settings(const Settings&) = delete;
    Settings& operator=(const Settings&) = delete;

    /// The heading, in --help, of the settings that follow.
    void begin_group(std::string name) { group_ = std::move(name); }

    /// A number, a text or a list of texts, optional or not.
    template <class Target>
    CLI::Option* add(const std::string& flag, Target& target, const std::string& type,
                     const std::string& help) {
        using Value = typename decltype(std::optional{target})::value_type;
        add_function<Value>(flag, type, help, [&target](const Value& value) { target = value; });
        return track(target);
    }

    /// One of a few names.
    template <class Value>
    CLI::Option* add_choice(const std::string& flag, auto& target, const std::string& help,
                            const std::vector<std::pair<std::string, Value>>& choices) {
        std::vector<std::string> names(choices.size());
        std::ranges::transform(choices, names.begin(), [](const auto& choice) { return choice.first; });
        const auto choose = [=, &target](const std::string& name) {
            const auto found = std::ranges::find(names, name);
            if (found == names.end())
                throw CLI::ValidationError(flag, "'" + name + "' is unknown. " + suggest(name, names));
            target = choices[found - names.begin()].second;
        };
        add_function<std::string>(flag, CLI::detail::join(names, "|"), help, choose);
        return track(target);
    }

    /// A flag that takes no value.
    CLI::Option* add_switch(const std::string& flag, bool& target, const std::string& help) {
        Entry& entry = add_entry<bool>([&target](bool on) { target = on; });
        const auto parsed = [&entry](std::int64_t count) { entry.set(entry.given = count > 0); };
        entry.option = app_.add_flag_function(flag, parsed, help)->group(group_);
        return track(target);
    }

    /// Anything else. `set` is called for each layer that gives a value, in the order of declaration, and may
    /// throw CLI::ValidationError. What it sets is not in `text`.
    template <class Value>
    CLI::Option* add_function(const std::string& flag, const std::string& type, const std::string& help,
                              auto set) {
        Entry& entry = add_entry<Value>(std::move(set));
        const auto parsed = [&entry](const Value& value) { entry.set(entry.given = value); };
        entry.option = app_.add_option_function<Value>(flag, parsed, help);
        return entry.option->type_name(type)->group(group_)->allow_extra_args(false);
    }

    /// Takes on all that was given to the same settings elsewhere. Each drops those that it `excludes`.
    void overlay(const Settings& stronger) {
        assert(entries_.size() == stronger.entries_.size());
        for (std::size_t i = 0; i < entries_.size(); ++i) {
            if (!stronger.entries_[i].given.has_value()) continue;
            for (const Entry& other : entries_) {
                if (entries_[i].option->get_excludes().contains(other.option)) other.reset();
            }
            entries_[i].set(stronger.entries_[i].given);
        }
    }

    /// Text that differs whenever the values of a group do.
    [[nodiscard]] std::string text(std::string_view group) const {
        std::string all;
        for (const Entry& entry : entries_) {
            if (entry.option->get_group() == group && entry.text) all += entry.text() + ';';
        }
        return all;
    }

private:
    struct Entry {
        std::function<void(const std::any&)> set;
        CLI::Option* option = nullptr;
        std::any given;  // by this layer's own parse
        std::function<void()> reset;
        std::function<std::string()> text;
    };

    template <class Value>
    Entry& add_entry(auto set) {
        entries_.push_back(
            {[set = std::move(set)](const std::any& value) { set(std::any_cast<const Value&>(value)); }});
        return entries_.back();
    }

    template <class Target>
    CLI::Option* track(Target& target) {
        entries_.back().reset = [&target, initial = target] { target = initial; };
        entries_.back().text = [&target] { return text_of(target); };
        return entries_.back().option;
    }

    template <class Value>
    static std::string text_of(const Value& value) {
        if constexpr (requires { value.has_value(); }) {
            return value ? text_of(*value) : "";
        } else if constexpr (std::is_enum_v<Value>) {
            return std::to_string(static_cast<int>(value));
        } else {
            return fmt::format("{}", value);
        }
    }

    CLI::App& app_;
    std::string group_ = "Options";
    std::deque<Entry> entries_;
};

}  // namespace tetrachord::batch
