// Holds the dependency rules of docs/architecture.md.
#include <map>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Folders = std::vector<std::string>;

/// What each folder may include, besides itself and formats.
const std::map<std::string, Folders> may_use{
    {"formats/", {}},
    {"tools/batch/", {}},
    {"tools/geometry/", {}},
    {"tools/springgen/", {"tools/geometry/", "tools/batch/"}},
    {"tools/tetconvert/", {"tools/geometry/", "tools/batch/", "tools/springgen/"}},
    {"tools/tetview/", {"runtime/"}},
    {"runtime/base/", {}},
    {"runtime/sound/", {"runtime/base/"}},
    {"runtime/physics/", {"runtime/base/"}},
    {"runtime/device/", {"runtime/base/"}},
    {"runtime/cache/", {"runtime/base/"}},
    {"runtime/scene/", {"runtime/base/", "runtime/sound/", "runtime/physics/", "runtime/cache/"}},
    {"runtime/script/",
     {"runtime/base/", "runtime/sound/", "runtime/physics/", "runtime/cache/", "runtime/scene/"}},
    {"runtime/render/", {"runtime/base/", "runtime/cache/", "runtime/scene/"}},
    {"runtime/tetplay/", {"runtime/"}},
    {"runtime/examples/", {"runtime/"}},
};

Folders project_includes(const Path& file) {
    const std::string_view opening = "#include \"";
    std::istringstream lines(must(read_file(file, max_asset_bytes)));
    Folders included;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(opening)) included.push_back(line.substr(opening.size()));
    }
    return included;
}

TEST_CASE("the cooks and the runtime meet only in formats, and sound and physics never meet") {
    int checked = 0;
    for (const char* top : {"formats", "tools", "runtime"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / top)) {
            if (entry.path().extension() != ".cpp" && entry.path().extension() != ".hpp") continue;
            const std::string file = entry.path().lexically_relative(source_folder()).generic_string();
            const auto rule =
                std::ranges::find_if(may_use, [&](const auto& row) { return file.starts_with(row.first); });
            INFO(file);
            REQUIRE(rule != may_use.end());
            Folders allowed = rule->second;
            allowed.insert(allowed.end(), {rule->first, "formats/"});
            for (const std::string& header : project_includes(entry.path())) {
                INFO(header);
                CHECK(std::ranges::any_of(
                    allowed, [&](const std::string& folder) { return header.starts_with(folder); }));
                ++checked;
            }
        }
    }
    CHECK(checked > 100);
}

}  // namespace
}  // namespace tetrachord::test
