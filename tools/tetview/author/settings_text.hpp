// A TOML file that is changed in place, so that its comments, order and spacing stay the user's.
#pragma once

#include <string>
#include <string_view>

#include "formats/result.hpp"

namespace tetrachord::view {

/// As a TOML string.
[[nodiscard]] std::string toml_text(std::string_view text);

/// Values are given as TOML writes them.
class SettingsText {
public:
    /// `file` is for errors.
    static Result<SettingsText> parse(const std::string& bytes, const std::string& file);

    void set(const std::string& key, const std::string& value);

    /// Sets one entry of a table, in whichever way that is written. An empty value removes it.
    void set_entry(const std::string& table, const std::string& key, const std::string& value);

    /// Adds to a list, or makes one of a lone value.
    void append(const std::string& key, const std::string& value);

    /// A comment on its line stays.
    void erase(const std::string& key);

    /// UTF-8, with the byte-order mark and the line endings that it came with.
    [[nodiscard]] std::string bytes() const;

private:
    SettingsText() = default;

    /// Adds a line above the first table's heading, and above the comments that lead to it.
    void add_line(const std::string& line);

    std::string text_;  // always valid, with plain line endings
    bool marked_ = false;
    bool returns_ = false;
};

}  // namespace tetrachord::view
