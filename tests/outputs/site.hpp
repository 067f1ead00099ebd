// A folder with an input of every kind, in which the programs run from a shell.
#pragma once

#include <map>

#include "tests/support/workspace.hpp"

namespace tetrachord::test {

class Site : public Workspace {
public:
    Site();

    /// Our programs are on the PATH, and the temporary folder is `tmp` within the site.
    [[nodiscard]] Outcome shell(const std::string& line) const;

    /// Checks that the line fails by itself with this message, and leaves every file and folder as it was.
    void check_refused(const std::string& line, const std::string& message) const;

private:
    [[nodiscard]] std::map<Path, std::size_t> hashes() const;
};

}  // namespace tetrachord::test
