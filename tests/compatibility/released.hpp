// A folder that holds what a user of the release had, and ways to read what the programs write there.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/workspace.hpp"

namespace tetrachord::test {

using Json = nlohmann::json;

/// The lowest mode of whole.tetc. Beam theory, which leaves out shear, gives 1,327 Hz.
inline constexpr double bar_hz = 1315.7;

struct Wav {
    int rate = 0;
    int channels = 0;
    int bits = 0;
    std::size_t frames = 0;
    std::vector<float> left;  // of a file of floats

    /// Whether a tone within 0.5% of `hz` stands clear of what lies 4% to each side.
    [[nodiscard]] bool rings_at(double hz) const;
};

/// It starts with copies of the frozen assets and scenes. A command's words are parted by spaces.
class Released : public Workspace {
public:
    Released();

    /// The command must succeed. Returns its standard output.
    std::string ok(const std::string& command) const;
    [[nodiscard]] int status(const std::string& command) const;

    /// What `tetview --json` says.
    [[nodiscard]] Json facts(const std::string& asset) const;
    [[nodiscard]] Wav wav(const std::string& file) const;
    [[nodiscard]] bool has(const std::string& file) const;
};

/// Checks that `actual` has each key of `shape`, at every depth, with a value of the same kind. A list's one
/// item stands for all of them. More keys are allowed.
void check_shape(const Json& actual, const Json& shape, const std::string& place = "");

[[nodiscard]] double lowest_hz(const Json& facts);

}  // namespace tetrachord::test
