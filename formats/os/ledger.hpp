// The process's record of the files that it reads and of those that the user has told it to write, by which
// no output replaces an input or another output. Files are known through links and other spellings.
//
// read_file and load_asset note what they open. A program claims each output before its work, and OutputFile
// looks again before a claimed file is replaced, since a scene may open one at any time. Any thread.
#pragma once

#include <vector>

#include "formats/os/files.hpp"

namespace tetrachord {

/// Where a write to `path` lands: absolute, with every link followed, even one to a file that is yet to be.
[[nodiscard]] Path real_path(const Path& path);

/// The same text for every spelling of one path.
[[nodiscard]] std::string path_key(const Path& path);

/// For an input that has not been read yet, that something other than read_file reads, or that was looked
/// for in vain.
void note_input(const Path& path);

/// While it lives, lists the inputs that its own thread notes, even those that do not exist, in order.
class InputLog {
public:
    InputLog();
    InputLog(const InputLog&) = delete;
    InputLog& operator=(const InputLog&) = delete;
    ~InputLog();

    std::vector<Path> files;

private:
    InputLog* outer_;  // which is paused meanwhile
};

/// Takes what lies in a temporary folder out of this thread's log.
void forget_inputs_in(const Path& folder);

/// Refuses a file that is an input, or is claimed already. Pipes and devices are anyone's.
Status claim_output(const Path& path);

/// For a program that prints its result, which the shell may have sent to a file.
Status claim_standard_output();

/// Fails if `path` is claimed, and has since turned out to be an input.
Status check_claim(const Path& path);

/// The same for every claim.
Status check_claims();

/// As load_asset, for seeing whether an output is up to date. That does not make it an input.
Result<Asset> load_earlier_output(const Path& path);

}  // namespace tetrachord
