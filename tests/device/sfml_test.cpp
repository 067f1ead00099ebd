#include "runtime/sound/wav.hpp"
#include "tests/device/played_tone.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {
namespace {

Outcome play_through_openal(const Workspace& here, const std::string& configuration,
                            const std::string& seconds) {
    here.write("al.conf", configuration);
    return here.run({"env", "-u", "ALSOFT_DRIVERS", "ALSOFT_CONF=al.conf",
                     (build_folder() / "tests/play_tone").string(), seconds, "450"});
}

TEST_CASE("SFML audio plays both channels unchanged and unbroken") {
    const Workspace here;
    const Outcome outcome = play_through_openal(here, openal_capture(here / "heard.wav"), "1.8");
    CHECK(ToneReport(outcome.out).audible);
    check_tones(steady_part(must(sound::decode_wav(as_bytes(here.read("heard.wav")))).samples, 1), 1);
}

TEST_CASE("with no sound device, time still passes, in silence and without spinning") {
    const Workspace here;
    const Outcome outcome =
        play_through_openal(here, "[general]\ndrivers=wave\n", "0.8");  // and no file for it
    const ToneReport report(outcome.out);
    CHECK_FALSE(report.audible);
    CHECK((report.seconds > 0.2 && report.seconds < 8));  // a spin would pull minutes
    CHECK(outcome.err.empty());
}

/// Runs a program whose device is lost as soon as it plays, and is back 1.5 s later as card/heard.wav.
/// OpenAL's file writer disconnects when a write fails, and cannot be opened while its folder is gone.
Outcome run_through_unplugging(const Workspace& here, const std::vector<std::string>& command) {
    here.write("al.conf", openal_capture(here / "card/heard.wav"));
    here.write("unplug.sh", R"(
        trap '' XFSZ
        mkdir card
        env -u ALSOFT_DRIVERS ALSOFT_CONF=al.conf "$@" &
        until [ -s card/heard.wav ]; do kill -0 $!; sleep 0.02; done
        sleep 0.3
        mv card unplugged
        prlimit --pid $! --fsize=0:
        sleep 1.5
        prlimit --pid $! --fsize=unlimited:
        mkdir card
        wait $!)");
    std::vector<std::string> words{"sh", "-e", "unplug.sh"};
    words.insert(words.end(), command.begin(), command.end());
    return here.run(words);
}

TEST_CASE("a lost device is waited for without spinning, and plays again once it is back") {
    const Workspace here;
    const Outcome outcome =
        run_through_unplugging(here, {(build_folder() / "tests/play_tone").string(), "5", "450"});
    CHECK(outcome.err.empty());
    const ToneReport report(outcome.out);
    CHECK(report.audible);
    CHECK((report.seconds > 4 && report.seconds < 10));  // the clock keeps time; a spin would pull minutes
    check_tones(steady_part(must(sound::decode_wav(as_bytes(here.read("card/heard.wav")))).samples, 1), 1);
}

TEST_CASE("tetplay says once that the device is lost, and once that it is back") {
    const Workspace here;
    here.write("empty.lua", "-- nothing\n");
    const Outcome outcome = run_through_unplugging(
        here, {program_path("tetplay").string(), "empty.lua", "--no-window", "--seconds", "4"});
    CHECK(outcome.succeeded());
    CHECK_THAT(outcome.err,
               Catch::Matches("tetplay: the sound device was lost.*\ntetplay: a sound device was found.*\n"));
}

}  // namespace
}  // namespace tetrachord::test
