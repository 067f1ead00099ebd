// The keyboard and mouse during one frame.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "formats/math.hpp"

namespace tetrachord::render {

/// Keys and mouse buttons go by the names that scenes use: "a", "7", "space", "left", "mouse_left". There are
/// also "escape", "tab", "shift", "control", "delete", "home", "end", "page_up" and "page_down".
struct Input {
    struct Change {
        std::string key;
        bool down = false;
    };

    std::vector<Change> changes;    // in order; at most one is a mouse button's
    std::vector<std::string> held;  // at the end of the frame
    std::u32string typed;
    Vec2 pointer{-1};  // pixels from the window's top left corner
    Vec2 motion{0};
    float wheel = 0;            // notches, away from the user
    float seconds = 1.0F / 60;  // since the last frame
    bool closed = false;

    [[nodiscard]] bool pressed(std::string_view key) const { return changed(key, true); }
    [[nodiscard]] bool released(std::string_view key) const { return changed(key, false); }

    /// A slow frame may hold several.
    [[nodiscard]] int presses(std::string_view key) const {
        return static_cast<int>(std::ranges::count_if(
            changes, [&](const Change& change) { return change.key == key && change.down; }));
    }

    /// True also for a tap that began and ended within the frame.
    [[nodiscard]] bool down(std::string_view key) const {
        return pressed(key) || std::ranges::find(held, key) != held.end();
    }

    /// Leaves a key out, once something has claimed it.
    void forget(std::string_view key) {
        std::erase(held, key);
        std::erase_if(changes, [&](const Change& change) { return change.key == key; });
    }

private:
    [[nodiscard]] bool changed(std::string_view key, bool to) const {
        return std::ranges::any_of(
            changes, [&](const Change& change) { return change.key == key && change.down == to; });
    }
};

}  // namespace tetrachord::render
