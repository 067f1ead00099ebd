#include "tools/springgen/regions.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "formats/os/text.hpp"
#include "tools/springgen/springgen.hpp"

namespace tetrachord::springgen {
namespace {

/// Empty unless the whole text is finite numbers with commas between them.
std::vector<double> comma_numbers(std::string_view text) {
    std::vector<double> numbers;
    for (std::size_t from = 0; from <= text.size();) {
        const std::size_t to = std::min(text.find(',', from), text.size());
        std::string_view word = text.substr(from, to - from);
        while (word.starts_with(' ') || word.starts_with('+')) word.remove_prefix(1);
        while (word.ends_with(' ')) word.remove_suffix(1);
        double& number = numbers.emplace_back();
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
        if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(number)) return {};
        from = to + 1;
    }
    return numbers;
}

std::optional<Clamp> side_region(std::string_view text, const Facts& facts) {
    constexpr std::array<std::string_view, 6> sides{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
    const std::size_t colon = text.find(':');
    std::string name = lower_case(text.substr(0, colon));
    if (name == "bottom") name = "ymin";
    if (name == "top") name = "ymax";
    const auto side = static_cast<int>(std::ranges::find(sides, name) - sides.begin());
    if (side == std::ssize(sides)) return {};

    const int axis = side / 2;
    const DVec3 size = facts.upper - facts.lower;
    double depth = 0;
    if (colon != std::string_view::npos) {
        const bool percent = text.ends_with('%');
        const auto numbers = comma_numbers(text.substr(colon + 1, text.size() - colon - (percent ? 2 : 1)));
        if (numbers.size() != 1 || numbers[0] < 0) return {};
        depth = numbers[0] * (percent ? size[axis] / 100 : 1);
    }
    Clamp clamp{facts.lower - size, facts.upper + size};
    if (side % 2 == 0) {
        clamp.upper[axis] = facts.lower[axis] + depth;
    } else {
        clamp.lower[axis] = facts.upper[axis] - depth;
    }
    return clamp;
}

}  // namespace

Result<Clamp> parse_region(std::string_view text, const Facts& facts) {
    if (const std::optional<Clamp> side = side_region(text, facts)) return *side;
    const std::vector<double> n = comma_numbers(text);
    if (n.size() == 4 && n[3] > 0) {
        const DVec3 centre = DVec3(n[0], n[1], n[2]) - facts.origin;
        return Clamp{centre, centre, n[3]};
    }
    if (n.size() == 6) {
        const DVec3 a = DVec3(n[0], n[1], n[2]) - facts.origin;
        const DVec3 b = DVec3(n[3], n[4], n[5]) - facts.origin;
        return Clamp{min(a, b), max(a, b)};
    }
    return Error::of(
        fmt::format("'{}' is not a region", text),
        "Give a side (xmin, xmax, ymin, ymax, zmin, zmax, top or bottom) with an optional depth, as "
        "in top:0.02 or top:10%; a ball, as X,Y,Z,RADIUS; or a box, as X0,Y0,Z0,X1,Y1,Z1");
}

Status check_region(std::string_view text) {
    TETRACHORD_TRY(parse_region(text, {}));
    return {};
}

}  // namespace tetrachord::springgen
