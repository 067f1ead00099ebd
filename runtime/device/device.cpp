#include "runtime/device/device.hpp"

#include "runtime/device/backends.hpp"

namespace tetrachord::device {

Result<Backend> backend_named(std::string_view name) {
    if (name == "auto") return Backend::automatic;
    if (name == "dsound") return Backend::dsound;
    if (name == "sfml") return Backend::sfml;
    if (name == "none") return Backend::none;
    return Error::of("there is no audio back end '" + std::string(name) + "'",
                     "Choose from: auto, dsound, sfml, none");
}

std::string describe_change(bool audible) {
    return audible ? "a sound device was found, and is playing"
                   : "the sound device was lost; sound will resume when there is one";
}

Result<std::unique_ptr<Device>> open(const Settings& settings, Pull pull) {
    if (settings.latency_ms < 10 || settings.latency_ms > 1000) {
        return Error::of("the latency cannot be " + std::to_string(settings.latency_ms) + " ms",
                         "Give 10 to 1000");
    }
    if (settings.backend == Backend::none) return open_silence(settings, std::move(pull));
#ifdef _WIN32
    if (settings.backend != Backend::sfml) return open_direct_sound(settings, std::move(pull));
    return Error::of("the Windows build has no SFML audio", "Use --backend auto or dsound");
#else
    if (settings.backend != Backend::dsound) return open_sfml(settings, std::move(pull));
    return Error::of("DirectSound exists only on Windows", "Use --backend auto or sfml");
#endif
}

}  // namespace tetrachord::device
