#include "tests/outputs/site.hpp"

#include "formats/wav/wav.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/ringing_asset.hpp"

namespace tetrachord::test {

Site::Site() {
    std::filesystem::create_directory(*this / "tmp");
    write("voice.wav", must(encode_wav({48000, 1, std::vector<float>(4800, 0.25F)})));
    write("play.lua", "player { name = 'voice', file = 'voice.wav', loop = true }");
    write("hum.lua", "oscillator { name = 'hum' }");
    write("spring.lua",
          "gravity { 0, 0, 0 } local a = particle { position = { 0, 1, 0 }, pinned = true }"
          "spring { from = a, to = particle { position = { 0, 0.75, 0 } }, length = 0.2, trace = true }");
    write("own.toml", "[mine]\nbase = 'steel'\n");
    write("skin.png", "\x89PNG, as far as a cook looks");
    write("box.mtl", "newmtl skin\nmap_Kd skin.png\n");
    write("box.obj", "mtllib box.mtl\nusemtl skin\n" + to_obj(box_surface({0.1, 0.1, 0.1})));
    write("box.toml", "tets = 100\n");
    must(save_asset(*this / "bar.tetc", ringing_asset({440, 1200})));
}

Outcome Site::shell(const std::string& line) const {
    return run({"sh", "-c", "export PATH=\"$0:$PATH\" TMPDIR=\"$PWD/tmp\"; " + line,
                (build_folder() / "bin").string()});
}

std::map<Path, std::size_t> Site::hashes() const {
    std::map<Path, std::size_t> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(*this / "")) {
        all[entry.path()] = entry.is_regular_file() ? std::hash<std::string>()(read(entry.path())) : 0;
    }
    return all;
}

void Site::check_refused(const std::string& line, const std::string& message) const {
    INFO(line);
    const std::map<Path, std::size_t> before = hashes();
    const Outcome outcome = shell(line);
    CHECK_THAT(outcome.err, Catch::Contains(message));
    CHECK((outcome.end == Outcome::End::exited && (outcome.status == 1 || outcome.status == 2)));
    CHECK((hashes() == before));
}

}  // namespace tetrachord::test
