#include "tests/sturdy/rest.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runtime/script/session.hpp"
#include "tests/support/signal.hpp"
#include "tests/support/workspace.hpp"

namespace tetrachord::test {

std::string thin_soft_body(Random& random) {
    const float length = random.uniform(0.15F, 0.5F);
    const float thickness = length * std::pow(10.0F, random.uniform(-2, -1.3F));
    const bool rod = random.next() % 3 == 0;
    const float width = rod ? thickness : length * std::pow(10.0F, random.uniform(-1.2F, -0.3F));
    const char* kind = random.next() % 4 == 0 ? "shape_matched" : "soft";
    return fmt::format("shape = '{}', size = {{ {:.3f}, {:.4f}, {:.4f} }}, kind = '{}', tets = {}",
                       rod ? "cylinder" : "box", length, thickness, width, kind, 200 + random.next() % 400);
}

RestReport leave_to_rest(const std::string& keys, double seconds, const Path& mesh) {
    const Workspace space;
    space.write("rest.lua",
                "ground {} body { position = { 0, 0.2, 0 }, modes = 20, tolerance = 0.05, " + keys + " }");
    const std::unique_ptr<Session> session = must(Session::open(
        {.script = space / "rest.lua", .mesh = mesh, .cache = {.tools = build_folder() / "bin"}}));
    RestReport report;
    std::vector<float> stereo(2 * default_sample_rate / ticks_per_second);
    while (session->scene().time() < seconds) {
        must(session->tick());
        session->engine().render(stereo);
        if (peak(stereo) > 0) report.last_sound_seconds = session->scene().time();
    }
    const sound::Statistics sound = session->engine().statistics();
    report.peak = sound.peak_before_limiter;
    report.resets = sound.voices_reset;
    report.silent = report.last_sound_seconds < seconds - 1;
    return report;
}

}  // namespace tetrachord::test
