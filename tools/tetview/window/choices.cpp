#include "tools/tetview/window/choices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "formats/os/text.hpp"

namespace tetrachord::view {
namespace {

template <class Number>
bool read_whole_text(std::string_view text, Number& number) {
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
    return fault == std::errc() && end == text.data() + text.size();
}

}  // namespace

Vec4 Cut::plane(const Facts& facts) const {
    Vec4 kept(0, 0, 0, 1);
    if (!on) return kept;
    kept[axis] = -1;
    kept.w = static_cast<float>(std::lerp(facts.lower[axis], facts.upper[axis], share));
    return flipped ? -kept : kept;
}

Status Choices::read_show(std::string_view text) {
    const std::string_view name = text.substr(0, text.find(':'));
    const auto found = std::ranges::find(show_names, name);
    if (found == show_names.end()) {
        const std::vector<std::string> names(show_names.begin(), show_names.end());
        return Error{"--show", fmt::format("there is no view '{}'", name), suggest(name, names)};
    }
    show = static_cast<Show>(found - show_names.begin());
    if (name == text) return {};
    std::size_t number = 0;
    if (!shows_mode() || !read_whole_text(text.substr(name.size() + 1), number) || number == 0) {
        return Error{"--show", fmt::format("'{}' names no view", text),
                     "Write mode:N or radiation:N, where the lowest mode is 1"};
    }
    mode = number - 1;
    return {};
}

Status Choices::read_cut(std::string_view text) {
    Cut read{.on = true, .flipped = text.starts_with('-')};
    const std::string_view rest = text.substr(read.flipped ? 1 : 0);
    read.axis = rest.empty() ? -1 : rest[0] - 'x';
    const bool placed = rest.size() <= 1 || (rest[1] == ':' && read_whole_text(rest.substr(2), read.share));
    const bool within = read.share >= 0 && read.share <= 1;
    if (read.axis < 0 || read.axis > 2 || !placed || !within) {
        return Error{"--cut", fmt::format("'{}' names no plane", text),
                     "Give an axis, and if you like a share of the way along it from 0 to 1: z, or x:0.25"};
    }
    cut = read;
    return {};
}

Status check_show(const Asset& asset, Show show, std::size_t mode) {
    const auto lacks = [](const char* part, const char* remedy) {
        return Error::of(fmt::format("the asset has no {}", part), remedy);
    };
    const char* recook = "Cook its source again with tetconvert, without --strip or --for";
    const char* springgen = "Run springgen on it";
    if (show == Show::solid && asset.solid.empty()) return lacks("solid", recook);
    if ((show == Show::lattice || show == Show::particles) && asset.lattice.empty())
        return lacks("lattice", recook);
    if (show == Show::springs && asset.springs.empty())
        return lacks("springs", asset.can_sound() ? recook : springgen);
    if (show != Show::mode && show != Show::radiation) return {};
    if (!asset.can_sound()) return lacks("modes", springgen);
    if (mode < asset.modes.count()) return {};
    return Error::of(fmt::format("the asset has {} modes, and so no mode {}", asset.modes.count(), mode + 1),
                     "Solve more with springgen --modes N");
}

}  // namespace tetrachord::view
