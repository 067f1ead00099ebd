// What cannot be written is refused before the work, and what can goes to disk as it is made.
#include <csignal>

#include "formats/wav/wav.hpp"
#include "tests/outputs/site.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/meshes.hpp"

namespace tetrachord::test {
namespace {

const std::string unwritable = "cannot be written";

TEST_CASE("an output that cannot be written is refused before the work") {
    const Site site;
    // Each input has a fault that only the work would find.
    site.write("fails.lua", "at(0.05, function() error('the work began') end)");
    site.write("point.obj", "v 0 0 0\nv 0 0 0\nv 0 0 0\nf 1 2 3\n");
    for (const char* output :
         {"--wav voice.wav/a.wav", "--wav tmp", "--wav new/", "--stems voice.wav", "--wav a.wav --stats tmp",
          "--wav a.wav --csv tmp", "--screenshot voice.wav/a.png", "--video voice.wav/a.mp4",
          "--no-window --backend none --seconds 0.1 --stats voice.wav/a.json"}) {
        site.check_refused(std::string("tetplay fails.lua ") + output, unwritable);
    }
    site.check_refused("tetplay fails.lua --wav new/" + std::string(300, 'n'), unwritable);
    site.check_refused("tetplay strike own.toml --wav voice.wav/a.wav", unwritable);
    site.check_refused("tetview own.toml --export voice.wav/a.obj", unwritable);
    site.check_refused("tetconvert point.obj -o voice.wav/a.tetc", unwritable);
    site.check_refused("springgen bar.tetc --fix 9,9,9,0.1 -o voice.wav/a.tetc", unwritable);
}

TEST_CASE("a WAV file of over 4 GiB is refused before the work") {
    const Site site;
    site.write("fails.lua", "error('the work began')");
    for (const char* output : {"--wav a.wav", "--stems stems", "--video a.mp4"}) {
        site.check_refused(std::string("tetplay fails.lua --rate 192000 --seconds 2797 ") + output,
                           "4 GiB. Render at most 2796 seconds");
    }
}

TEST_CASE("a limit on a file's size, or a full disk, gets a message and leaves nothing behind") {
    const Site site;
    site.write("old.wav", "precious");
    for (const char* line :
         {"tetplay hum.lua --wav old.wav", "tetplay hum.lua --stems new/stems",
          "tetplay spring.lua --no-window --backend none --seconds 0.3 --csv new/a.csv",
          "tetplay strike bar.tetc --wav old.wav", "tetplay strike bar.tetc --variations 2",
          "tetview bar.tetc --export new/a.vtu"}) {
        site.check_refused(std::string("ulimit -f 1; ") + line, "File too large. Raise the limit");
    }
    for (const char* line :
         {"tetplay --list", "tetview bar.tetc --json", "springgen --help", "tetconvert --version"})
        site.check_refused(std::string(line) + " > /dev/full", "standard output: it " + unwritable);
    // A device has no size, so only TetGen's files are in the way.
    site.write("ball.obj", to_obj(sphere_surface(0.1, 2)));
    std::filesystem::create_symlink("/dev/null", site / "ball.tetc");
    site.check_refused("ulimit -f 1; tetconvert --mesh-only ball.obj", "File too large");
    site.check_refused("tetplay hum.lua --seconds 0.1 --wav /dev/full", "No space left");
}

TEST_CASE("a long render takes no more memory than a short one") {
    const Site site;
    for (const char* line : {"exec tetplay hum.lua --wav a.wav --stems stems --seconds ",
                             "exec tetplay strike bar.tetc --wav a.wav --seconds "}) {
        // AddressSanitizer would keep what is freed.
        const std::string setting = "export ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=0; ";
        const Outcome brief = site.shell(setting + line + "1");
        const Outcome lengthy = site.shell(setting + line + "100");
        REQUIRE((brief.succeeded() && lengthy.succeeded()));
        const std::uintmax_t bytes = std::filesystem::file_size(site / "a.wav");
        CHECK(bytes == 58 + 100 * 48000 * 8);
        CHECK(lengthy.peak_memory < brief.peak_memory + bytes / 8);
    }
}

TEST_CASE("a streamed file has the bytes of one that is encoded whole, also through a pipe") {
    const Site site;
    site.write("brief.lua", "at(0.1, function() player { name = 'voice', file = 'voice.wav' } end)");
    const std::string line = "tetplay brief.lua --seconds 0.31 --stems stems --wav ";
    REQUIRE(site.shell(line + "a.wav").succeeded());
    for (const char* name : {"a.wav", "stems/voice.wav"}) {
        const Clip clip = must(decode_wav(as_bytes(site.read(name))));
        CHECK(clip.frames() == 14880);
        CHECK(clip.samples[2 * 2400] == 0);
        CHECK(clip.samples[2 * 7200] > 0.1);
        CHECK((must(encode_wav(clip)) == site.read(name)));
    }
    CHECK((site.shell(line + "/dev/stdout").out == site.read("a.wav")));
}

TEST_CASE("there may be more stems than open files, and a run that is stopped leaves none") {
    const Site site;
    site.write("crowd.lua",
               "for i = 1, 300 do oscillator { name = 'n' .. i, gain = -50 } end "
               "at(0.05, function() print('going') end)");
    const Outcome stopped = site.shell(
        "mkdir stems; { sh -c 'echo $$; exec tetplay crowd.lua --rate 8000 --seconds 300 --stems stems "
        "2>&1'; "
        "echo $? >&2; } | { read pid; read going; kill $pid; cat; }");
    CHECK_THAT(stopped.err, Catch::Contains(std::to_string(128 + SIGTERM)));
    CHECK(std::filesystem::is_empty(site / "stems"));

    REQUIRE(site.shell("ulimit -n 256; tetplay crowd.lua --seconds 0.1 --stems stems").succeeded());
    CHECK(std::distance(std::filesystem::directory_iterator(site / "stems"), {}) >= 300);
    CHECK((site.read("stems/n300.wav") == site.read("stems/n1.wav")));
}

}  // namespace
}  // namespace tetrachord::test
