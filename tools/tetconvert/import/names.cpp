#include "tools/tetconvert/import/names.hpp"

#include <algorithm>

namespace tetrachord::convert {
namespace {

/// Takes one character's pattern off the front of a glob, and says whether the letter fits it.
bool take_fitting(std::string_view& glob, char letter) {
    const std::size_t end = glob.starts_with('[') ? glob.find(']', 2) : std::string_view::npos;
    const bool set = end != std::string_view::npos;
    std::string_view pattern = set ? glob.substr(1, end - 1) : glob.substr(0, 1);
    glob.remove_prefix(set ? end + 1 : 1);
    if (!set) return pattern[0] == letter;
    const bool negated = pattern.starts_with('!');
    for (pattern.remove_prefix(negated ? 1 : 0); !pattern.empty();) {
        const std::size_t last = pattern.size() > 2 && pattern[1] == '-' ? 2 : 0;
        if (letter >= pattern[0] && letter <= pattern[last]) return !negated;
        pattern.remove_prefix(last + 1);
    }
    return negated;
}

/// On a mismatch, only the latest star need take one more letter.
bool glob_matches(std::string_view glob, std::string_view name) {
    std::string_view after_star;
    std::string_view at_star;
    while (!name.empty()) {
        if (glob.starts_with('*')) {
            after_star = glob = glob.substr(1);
            at_star = name;
        } else if (glob.starts_with('?')) {
            glob.remove_prefix(1);
            do name.remove_prefix(1);
            while (!name.empty() && (name[0] & 0xC0) == 0x80);  // the rest of a UTF-8 character
        } else if (!glob.empty() && take_fitting(glob, name[0])) {
            name.remove_prefix(1);
        } else if (at_star.empty()) {
            return false;
        } else {
            glob = after_star;
            name = at_star = at_star.substr(1);
        }
    }
    return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace

bool Names::matches(std::string_view glob) const {
    const auto fits = [&](const std::string& name) {
        return !name.empty() && (name == glob || glob_matches(glob, name));
    };
    return std::ranges::any_of(nodes, fits) || std::ranges::any_of(groups, fits) || fits(material);
}

}  // namespace tetrachord::convert
