#include "tools/tetview/author/kitchen.hpp"

#include <fmt/core.h>

#include <sstream>

#include "formats/os/system.hpp"

namespace tetrachord::view {
namespace {

std::vector<std::string> lines_in(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream >> std::ws, line);)
        lines.push_back(line.substr(0, line.find('\r')));
    return lines;
}

Result<Outcome> run_tool(const CookOrder& order, std::vector<std::string> flags, const Path& scratch,
                         const Cancel& cancel) {
    const std::string tool = order.settings ? "tetconvert" : "springgen";
    const std::optional<Path> program =
        order.tools.empty() ? find_program(tool) : order.tools / (tool + own_program().extension().string());
    if (!program)
        return Error::of("the program " + tool + " is not to be found",
                         "Put it beside this program or on PATH");
    const std::string input = std::filesystem::absolute(order.input).string();
    flags.insert(flags.begin(), input);
    if (order.settings) {
        TETRACHORD_TRY(write_file(scratch / "settings.toml", *order.settings));
        flags.push_back("--settings=" + (scratch / "settings.toml").string());
    }
    Result<Outcome> outcome = run({.program = *program, .arguments = flags, .cancel = &cancel});
    if (!outcome || outcome->succeeded()) return outcome;
    for (std::string line : lines_in(outcome->err)) {
        if (!line.starts_with(tool + ": ") || line.find(": warning: ") != std::string::npos) continue;
        for (const std::string& opening : {tool + ": ", input + ": ", (scratch / "").string()}) {
            if (line.starts_with(opening)) line.erase(0, opening.size());
        }
        if (line.ends_with('.')) line.pop_back();
        return Error::of(line);
    }
    return Error::of(tool + " was stopped", "Run it on the file to see why");
}

/// Up to the material's TOML.
std::vector<std::string> match_lines(const std::string& log) {
    std::vector<std::string> lines = lines_in(log);
    const auto find = [&](const char* opening) {
        return std::ranges::find_if(lines,
                                    [&](const std::string& line) { return line.starts_with(opening); });
    };
    lines.erase(lines.begin(), find("Matched the strike"));
    lines.erase(find("For --materials"), lines.end());
    return lines;
}

}  // namespace

void CookOrder::make_draft() {
    flags = {"--modes=10", "--tolerance=0.2", "--effort=0.05", "--tets=24"};
}

Result<Cooked> CookOrder::cook(const Cancel& cancel) const {
    const Result<ScratchFolder> scratch = ScratchFolder::create();
    TETRACHORD_TRY(scratch);
    const Path output = scratch->path() / "cooked.tetc";
    if (std::error_code ignored; !earlier.empty()) copy_file(earlier, output, ignored);
    std::vector<std::string> all = flags;
    all.insert(all.end(), {"-o", output.string()});
    if (settings) all.emplace_back("--for=all");  // what is authored is the whole asset
    const Result<Outcome> outcome = run_tool(*this, all, scratch->path(), cancel);
    TETRACHORD_TRY(outcome);
    Result<AssetFile> file = open_asset_file(output);
    TETRACHORD_TRY(file);
    file->path = input;
    return Cooked{*std::move(file), match_lines(outcome->err)};
}

Result<std::string> CookOrder::part_at(const DVec3& point, const Cancel& cancel) const {
    const Result<ScratchFolder> scratch = ScratchFolder::create();
    TETRACHORD_TRY(scratch);
    const Result<Outcome> outcome = run_tool(
        *this, {"--list", fmt::format("--at={},{},{}", point.x, point.y, point.z)}, scratch->path(), cancel);
    TETRACHORD_TRY(outcome);
    return outcome->out.substr(0, outcome->out.find_first_of("\r\n"));
}

}  // namespace tetrachord::view
