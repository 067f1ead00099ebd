// What the manual points to is there.
#include <set>

#include "formats/os/text.hpp"
#include "tests/docs/markdown.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

/// The names that GitHub gives to a page's headings.
std::set<std::string> anchors_of(const Page& page) {
    static const std::regex link_target(R"(\]\([^)]*\))");
    static const std::regex punctuation(R"(^#+ |[^\w -])");
    std::set<std::string> anchors;
    for (const std::string& line : page.prose) {
        if (!line.starts_with('#')) continue;
        std::string name =
            lower_case(std::regex_replace(std::regex_replace(line, link_target, ""), punctuation, ""));
        std::ranges::replace(name, ' ', '-');
        anchors.insert(name);
    }
    return anchors;
}

std::vector<std::string> find_in_prose(const Page& page, const char* expression) {
    const std::regex pattern(expression);
    std::vector<std::string> found;
    for (const std::string& line : page.prose)
        std::ranges::move(find_all(line, pattern), std::back_inserter(found));
    return found;
}

TEST_CASE("every link and anchor resolves, and the README leads to every page") {
    std::set<Path> listed{"README.md"};
    for (const Page& page : manual()) {
        for (const std::string& link : find_in_prose(page, R"(\]\(([^)]+)\))")) {
            if (link.find("://") != std::string::npos) continue;
            INFO(page.path << " links to " << link);
            const std::size_t hash = link.find('#');
            const Path target =
                hash == 0 ? page.path : (page.path.parent_path() / link.substr(0, hash)).lexically_normal();
            if (page.path == "README.md") listed.insert(target);
            const bool found = exists(source_folder() / target);
            CHECK(found);
            if (found && hash != std::string::npos)
                CHECK(anchors_of(read_page(target)).contains(link.substr(hash + 1)));
        }
    }
    for (const Page& page : manual()) {
        INFO(page.path);
        CHECK(listed.contains(page.path));
    }
}

TEST_CASE("every path of the checkout that the manual names exists") {
    // A last part in capitals is a placeholder.
    int checked = 0;
    for (const Page& page : manual()) {
        for (const std::string& path : find_in_prose(
                 page, R"(`((?:assets|cmake|docs|formats|runtime|tests|tools)/[\w./-]+?)(?:/[A-Z]+)?`)")) {
            INFO(page.path << " names " << path);
            CHECK(exists(source_folder() / path));
            ++checked;
        }
    }
    CHECK(checked > 20);
}

TEST_CASE("every command of ./dev that the manual names exists") {
    const std::string usage = Workspace().run_ok({(source_folder() / "dev").string(), "--help"});
    const std::regex command(R"(\./dev ([a-z0-9]+))");
    for (const Page& page : manual()) {
        for (const std::string& name : find_all(page.text, command)) {
            INFO(page.path << " names ./dev " << name);
            CHECK(std::regex_search(usage, std::regex("\n  " + name + "\\b")));
        }
    }
}

}  // namespace
}  // namespace tetrachord::test
