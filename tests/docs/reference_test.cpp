// The reference pages agree with the programs.
#include <map>
#include <set>

#include "formats/materials/materials.hpp"
#include "tests/docs/markdown.hpp"
#include "tests/support/catch.hpp"

namespace tetrachord::test {
namespace {

using Names = std::set<std::string>;

Names flags_in(const std::string& text) {
    static const std::regex flag(R"((?:^|[\s`,\[])(--[a-z][a-z-]+|-[a-z](?![\w-])))");
    const std::vector<std::string> flags = find_all(text, flag);
    return {flags.begin(), flags.end()};
}

/// For each flag that --help lists, its short and long names.
std::vector<Names> flags_of(const std::string& program) {
    const Workspace here;
    std::string help = here.run_ok({program, "--help"});
    if (program == "tetplay")
        help += here.run_ok({program, "strike", "--help"}) + here.run_ok({program, "cook", "--help"});
    std::vector<Names> flags;
    for (const std::string& names : find_all(help, std::regex(R"(\n  (-[\w,-]+))")))
        flags.push_back(flags_in(names));
    return flags;
}

const std::map<std::string, Names>& known_flags() {
    static const auto known = [] {
        std::map<std::string, Names> by_program;
        for (const char* program : {"tetconvert", "springgen", "tetview", "tetplay"}) {
            for (const Names& names : flags_of(program))
                by_program[program].insert(names.begin(), names.end());
        }
        return by_program;
    }();
    return known;
}

TEST_CASE("a program's page has each of its flags, and its tables have no other") {
    const std::string program = GENERATE("tetconvert", "springgen", "tetview", "tetplay");
    const Page page = read_page("docs/" + program + ".md");
    const Names documented = flags_in(page.text);
    const std::vector<Names> flags = flags_of(program);
    CHECK(flags.size() > 10);
    for (const Names& names : flags) {
        if (names.contains("--help") || names.contains("--version")) continue;
        INFO(page.path << " leaves out " << *names.begin());
        CHECK(std::ranges::any_of(names, [&](const std::string& name) { return documented.contains(name); }));
    }
    for (const std::string& cell : find_all(page.text, std::regex(R"(\n\| (`-.*?) \|)"))) {
        for (const std::string& flag : flags_in(cell)) {
            INFO(page.path << " lists " << flag);
            CHECK(known_flags().at(program).contains(flag));
        }
    }
}

TEST_CASE("a command anywhere in the manual has only flags that its program takes") {
    for (const auto& [program, flags] : known_flags()) {
        const std::regex command("(?:`|\n +|\n)" + program + " ([^`#|\n]*)");
        for (const Page& page : manual()) {
            for (const std::string& arguments : find_all(page.text, command)) {
                INFO(page.path << ": " << program << " " << arguments);
                for (const std::string& flag : flags_in(arguments)) CHECK(flags.contains(flag));
            }
        }
    }
}

TEST_CASE("tetplay's page lists the demos") {
    const std::string page = read_page("docs/tetplay.md").text;
    const std::vector<std::string> listed =
        find_all(page.substr(page.find("## The demos")), std::regex(R"(\n\| `(\w+)`)"));
    const std::string printed = "\n" + Workspace().run_ok({"tetplay", "--list"});
    CHECK_THAT(listed, Catch::UnorderedEquals(find_all(printed, std::regex(R"(\n(\w+))"))));
}

TEST_CASE("the table of materials is that of the presets") {
    const MaterialLibrary presets;
    const std::map<std::string, double> pascals{{"kPa", 1e3}, {"MPa", 1e6}, {"GPa", 1e9}};
    std::vector<std::string> listed;
    for (std::string row : read_page("docs/materials.md").prose) {
        std::erase_if(row, [](char letter) { return letter == ',' || letter == '`'; });
        const std::vector<std::string> cells = find_all(row, std::regex(R"(([^| ]+))"));
        if (cells.size() != 11 || !pascals.contains(cells[3])) continue;
        INFO(row);
        const Material material = must(presets.find(listed.emplace_back(cells[0])));
        const auto number = [&](int cell) { return Approx(std::stod(cells[cell])).epsilon(0.005); };
        CHECK(material.density == number(1));
        CHECK(material.young / pascals.at(cells[3]) == number(2));
        CHECK(material.poisson == number(4));
        CHECK(material.loss == number(5));
        CHECK(t60_times_decay / material.decay_rate(1000) == number(6).epsilon(0.05));  // two figures
        CHECK(material.friction == number(7));
        CHECK(material.contact_loss.value_or(-1) == number(8));
        CHECK(material.restitution == number(9));
        CHECK(1e6 * material.roughness == number(10));
    }
    CHECK_THAT(listed, Catch::UnorderedEquals(presets.names()));
}

}  // namespace
}  // namespace tetrachord::test
