#include <csignal>

#include "formats/asset.hpp"
#include "formats/os/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

using Catch::Contains;
namespace fs = std::filesystem;

TEST_CASE("a write replaces a file whole, or leaves all as it was") {
    const Workspace here;
    here.write("deep/er/file", "old");
    here.write("deep/er/file", "new");
    CHECK(here.read("deep/er/file") == "new");

    CHECK_THAT(write_file(here / "deep/er", "x").error().message(),
               Contains("deep/er") && Contains("cannot be written"));
    CHECK(std::distance(fs::recursive_directory_iterator(here / "deep"), {}) == 2);
}

TEST_CASE("a file that cannot be read is named, with the cause") {
    const Workspace here;
    here.write("big", "12345");
    CHECK_THAT(read_file(here / "big", 4).error().message(), Contains("limit"));
    CHECK_THAT(load_asset(here / "gone.tetc").error().message(),
               Contains("gone.tetc") && Contains("No such file"));
    CHECK_THAT(load_asset(here / "big").error().message(), Contains("big") && Contains("not a cooked"));
}

TEST_CASE("a child's arguments stay text") {
    const std::string awkward = "-n $(x) 'a' \"b\" ; * \xC3\xA9";
    CHECK(Workspace().run_ok({"printf", "%s", awkward}) == awkward);
}

TEST_CASE("each way that a child can end is told apart") {
    const auto shell = [](const std::string& line) {
        return Command{.program = program_path("sh"), .arguments = {"-c", line}};
    };
    const Outcome failed = must(run(shell("echo why >&2; exit 3")));
    CHECK((failed.end == Outcome::End::exited && failed.status == 3 && failed.err == "why\n"));

    const Outcome crashed = must(run(shell("kill -SEGV $$")));
    CHECK((crashed.end == Outcome::End::crashed && crashed.status == SIGSEGV));

    Command endless = shell("exec sleep 100");
    endless.max_seconds = 0.05;
    CHECK(must(run(endless)).end == Outcome::End::overran);
    const std::atomic<bool> cancel = true;
    endless.cancel = &cancel;
    CHECK(must(run(endless)).end == Outcome::End::cancelled);

    CHECK_THAT(run({.program = "no-such-program"}).error().message(), Contains("cannot be started"));
}

TEST_CASE("only a child with limited memory is denied thread pools, whatever the user has asked for") {
    setenv("OMP_NUM_THREADS", "64", 1);
    Command command{.program = program_path("printenv"), .arguments = {"OMP_NUM_THREADS"}};
    CHECK(must(run(command)).out == "64\n");
    command.max_memory = 1 << 30;
    CHECK(must(run(command)).out == "1\n");
    unsetenv("OMP_NUM_THREADS");
}

TEST_CASE("text loses its marks and odd line endings") {
    CHECK(to_plain_text("\xEF\xBB\xBFg\r\nh\ri\n") == "g\nh\ni\n");
    CHECK(to_utf8(std::string("\xFE\xFF\0\xE9\xD8\x3D\xDD\x14", 8)) == "\xC3\xA9\xF0\x9F\x94\x94");
    CHECK(to_utf8(std::string("\xFE\xFF\xD8\x3D\0\n\xDD\x14\xD8\x3D\0", 11)) == "\uFFFD\n\uFFFD\uFFFD");
    CHECK(to_utf8(std::string("v\0 \0", 4)) == "v ");
}

}  // namespace
}  // namespace tetrachord::test
