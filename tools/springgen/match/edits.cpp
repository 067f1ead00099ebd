#include "tools/springgen/match/edits.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "formats/support/mode_edits.hpp"

namespace tetrachord::springgen {
namespace {

constexpr Index last_editable_mode = 4096;

template <class Number>
std::optional<Number> number_in(std::string_view text, Number least, Number most) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool usable = error == std::errc() && end == text.data() + text.size();
    return usable && number >= least && number <= most ? std::optional(number) : std::nullopt;
}

Status read_factor(std::string_view text, double least, double most, std::map<Index, double>& factors) {
    const std::size_t sign = text.find('=');
    const std::optional<Index> mode = number_in<Index>(text.substr(0, sign), 1, last_editable_mode);
    const std::optional<double> factor = number_in(text.substr(sign + 1), least, most);
    if (sign == std::string_view::npos || !mode || !factor) {
        return Error::of(
            fmt::format("'{}' is not a mode's number and a factor from {} to {}", text, least, most),
            "Write it as in 3=1.5, where the lowest mode is 1");
    }
    factors[*mode - 1] = *factor;
    return {};
}

}  // namespace

Status EditRequests::read_muted(std::string_view text) {
    muted.emplace();
    for (std::size_t from = 0; text != "none" && from <= text.size();) {
        const std::size_t end = std::min(text.find(',', from), text.size());
        const std::optional<Index> mode =
            number_in<Index>(text.substr(from, end - from), 1, last_editable_mode);
        if (!mode) {
            return Error::of(fmt::format("'{}' is not a list of modes", text),
                             "Write it as in 2,5, where the lowest mode is 1");
        }
        muted->insert(*mode - 1);
        from = end + 1;
    }
    return {};
}

Status EditRequests::read_pitch(std::string_view text) {
    return read_factor(text, 0.5, 2, pitches);
}

Status EditRequests::read_t60(std::string_view text) {
    return read_factor(text, 0.01, 100, t60s);
}

std::string EditRequests::recipe() const {
    if (!muted && pitches.empty() && t60s.empty()) return "";
    return fmt::format(" edits {} {} {}", muted.value_or(std::set<Index>()), pitches, t60s);
}

std::vector<Match::Edit> EditRequests::laid_over(std::vector<Match::Edit> edits) const {
    const auto change = [&](Index mode, double Match::Edit::*factor, double value) {
        Match::Edit edit = edit_of(edits, mode);
        edit.*factor = value;
        set_edit(edits, edit);
    };
    if (muted) {
        for (const Match::Edit& edit : std::vector(edits)) change(edit.mode, &Match::Edit::gain, 1);
        for (const Index mode : *muted) change(mode, &Match::Edit::gain, 0);
    }
    for (const auto& [mode, factor] : pitches) change(mode, &Match::Edit::pitch, factor);
    for (const auto& [mode, factor] : t60s) change(mode, &Match::Edit::t60, factor);
    return edits;
}

}  // namespace tetrachord::springgen
