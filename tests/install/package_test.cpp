// The .deb and the tarball, as those who are given them find them.
#include <regex>

#include "tests/support/catch.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

std::string text_at(const Path& file) {
    return must(read_file(file, 1 << 24));
}

std::vector<std::string> captures(const std::string& text, const std::string& pattern) {
    const std::regex expression(pattern);
    return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1),
            std::sregex_token_iterator()};
}

TEST_CASE("the packages carry the notice of each library in the manual, and the licences that those cite") {
    const Workspace here;
    here.run_ok({"cpack", "--config", (build_folder() / "CPackConfig.cmake").string(), "-B",
                 (here / "made").string()});
    here.run_ok(
        {"sh", "-ec",
         "dpkg-deb -x made/*.deb deb; mkdir tarball; tar xf made/*.tar.gz -C tarball --strip-components 1"});

    const std::string manual = text_at(source_folder() / "docs/licences.md");
    const std::vector<std::string> packages =
        captures(manual.substr(0, manual.find("## Separate programs")), R"(`([\w.-]+-dev)`)");
    REQUIRE(packages.size() > 15);
    const std::string needed = here.run_ok({"objdump", "--private-headers", "tarball/bin/tetconvert"});
    const auto links = [&](const char* library) { return needed.find(library) != std::string::npos; };

    for (const char* root : {"deb/usr", "tarball"}) {
        const Path folder = here / root / "share/doc/tetrachord";
        const auto check_copy = [&](const Path& name, const Path& original) {
            INFO(root << ": " << name);
            CHECK((text_at(folder / "licences" / name) == text_at(original)));
        };
        for (const std::string& package : packages) {
            if ((package == "libsuitesparse-dev" && !links("libcholmod")) ||
                (package == "libopenblas-dev" && !links("libopenblas")) ||
                (package == "libassimp-dev" && !links("libassimp"))) {
                continue;
            }
            const Path notice = Path("/usr/share/doc") / package / "copyright";
            check_copy(package + ".txt", notice);
            for (const std::string& name : captures(text_at(notice), R"(common-licenses/([\w.-]*\w))")) {
                const Path licence = Path("/usr/share/common-licenses") / name;
                if (exists(licence)) check_copy(Path("common") / name, licence);
            }
        }
        const std::string copyright = text_at(folder / "copyright");
        CHECK_THAT(copyright, Catch::StartsWith(text_at(source_folder() / "LICENSE")));
        if (links("libcholmod")) {
            CHECK_THAT(copyright, Catch::Contains("GNU General Public License"));
            check_copy("common/GPL-3", "/usr/share/common-licenses/GPL-3");
        }
    }
}

}  // namespace
}  // namespace tetrachord::test
