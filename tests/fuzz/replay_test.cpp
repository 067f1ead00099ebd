// Replays the fuzzers' starting points, and every input with which one found a fault.

#include "tests/fuzz/targets.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

TEST_CASE("every kept case is refused or used safely, and every seed is used") {
    for (const auto& [name, target] : fuzz::targets) {
        int seeds = 0;
        for (const Path& file :
             std::filesystem::directory_iterator(source_folder() / "tests/fuzz/cases" / name)) {
            INFO(file);
            bool accepted = false;
            CHECK_NOTHROW(accepted = target(must(read_file(file, max_asset_bytes))));
            if (!file.filename().string().starts_with("seed")) continue;
            CHECK(accepted);
            ++seeds;
        }
        CHECK(seeds > 0);
    }
}

}  // namespace
}  // namespace tetrachord::test
