// Holds the dependency rules of docs/architecture.md.
#include <map>
#include <set>
#include <sstream>

#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Folders = std::vector<std::string>;

/// What each folder may include, besides itself and formats.
const std::map<std::string, Folders> may_use{
    {"formats/", {}},
    {"tools/batch/", {"tools/parallel/"}},
    {"tools/geometry/", {}},
    {"tools/parallel/", {}},
    {"tools/springgen/", {"tools/geometry/", "tools/batch/", "tools/parallel/"}},
    {"tools/tetconvert/", {"tools/geometry/", "tools/batch/", "tools/springgen/"}},
    {"tools/tetview/", {"runtime/"}},
    {"runtime/base/", {}},
    {"runtime/sound/", {"runtime/base/"}},
    {"runtime/physics/", {"runtime/base/"}},
    {"runtime/softbody/", {"runtime/base/", "runtime/sound/", "runtime/physics/"}},
    {"runtime/device/", {"runtime/base/"}},
    {"runtime/cache/", {"runtime/base/"}},
    {"runtime/scene/", {"runtime/base/", "runtime/sound/", "runtime/physics/", "runtime/cache/"}},
    {"runtime/script/",
     {"runtime/base/", "runtime/sound/", "runtime/physics/", "runtime/cache/", "runtime/scene/"}},
    {"runtime/render/", {"runtime/base/", "runtime/cache/", "runtime/scene/"}},
    {"runtime/tetplay/", {"runtime/"}},
    {"runtime/web/", {"runtime/sound/"}},
    {"runtime/examples/", {"runtime/"}},
};

/// What a library's lower folders may not include of its others.
const std::map<std::string, Folders> may_not_use{
    {"formats/wav/", {"formats/os/"}},
    {"runtime/physics/collision/",
     {"runtime/physics/rigid/", "runtime/physics/soft/", "runtime/physics/water/"}},
    {"runtime/physics/rigid/", {"runtime/physics/soft/", "runtime/physics/water/"}},
    {"runtime/sound/", {"formats/os/"}},
    {"runtime/sound/dsp/", {"runtime/sound/mix/", "runtime/sound/modal/", "runtime/sound/resonator/"}},
    {"runtime/sound/resonator/", {"runtime/sound/mix/", "runtime/sound/modal/"}},
    {"runtime/sound/mix/", {"runtime/sound/soft/"}},
    {"runtime/sound/modal/", {"runtime/sound/soft/"}},
    {"runtime/sound/c/", {"runtime/sound/soft/"}},
};

/// About twenty is a full folder.
constexpr std::size_t most_modules = 26;

/// The product's C++ files, from the root.
std::vector<std::string> product_files() {
    std::vector<std::string> files;
    for (const char* top : {"formats", "tools", "runtime"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_folder() / top)) {
            if (entry.path().extension() == ".cpp" || entry.path().extension() == ".hpp")
                files.push_back(entry.path().lexically_relative(source_folder()).generic_string());
        }
    }
    REQUIRE(files.size() > 100);
    return files;
}

bool lies_in(const std::string& header, const Folders& folders) {
    return std::ranges::any_of(folders,
                               [&](const std::string& folder) { return header.starts_with(folder); });
}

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
    for (const std::string& file : product_files()) {
        const auto rule =
            std::ranges::find_if(may_use, [&](const auto& row) { return file.starts_with(row.first); });
        INFO(file);
        REQUIRE(rule != may_use.end());
        for (const std::string& header : project_includes(source_folder() / file)) {
            INFO(header);
            CHECK((lies_in(header, rule->second) || lies_in(header, {rule->first, "formats/"})));
        }
    }
}

TEST_CASE("a library's lower folders know nothing of those above them") {
    for (const std::string& file : product_files()) {
        for (const auto& [folder, barred] : may_not_use) {
            if (!file.starts_with(folder)) continue;
            for (const std::string& header : project_includes(source_folder() / file)) {
                INFO(file << " includes " << header);
                CHECK(!lies_in(header, barred));
            }
        }
    }
}

TEST_CASE("no folder is too full to take in at a glance") {
    std::map<Path, std::set<Path>> modules;
    for (const Path file : product_files()) modules[file.parent_path()].insert(file.stem());
    for (const auto& [folder, names] : modules) {
        INFO(folder);
        CHECK(names.size() <= most_modules);
    }
}

}  // namespace
}  // namespace tetrachord::test
