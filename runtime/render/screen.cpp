#include "runtime/render/screen.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runtime/render/gl.hpp"

#ifdef TETRACHORD_HAS_EGL
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#else
#include <SFML/Window/Context.hpp>
#endif

namespace tetrachord::render {

#ifdef TETRACHORD_HAS_EGL

/// A context with no window, from Mesa's surfaceless platform or else from a graphics card directly.
class Offscreen::Context {
public:
    ~Context() {
        if (display_ == EGL_NO_DISPLAY) return;
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(display_);
    }

    Status open() {
        if (open_on(EGL_PLATFORM_SURFACELESS_MESA, nullptr)) return load_gl(&eglGetProcAddress);
        const auto query =
            reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
        std::array<EGLDeviceEXT, 8> devices{};
        EGLint count = 0;
        if (query != nullptr) query(devices.size(), devices.data(), &count);
        for (EGLint i = 0; i < count; ++i) {
            if (open_on(EGL_PLATFORM_DEVICE_EXT, devices[i])) return load_gl(&eglGetProcAddress);
        }
        return Error::of("no EGL driver offers OpenGL 3.3");
    }

private:
    bool open_on(EGLenum platform, void* device) {
        static constexpr std::array<EGLint, 7> wanted{EGL_CONTEXT_MAJOR_VERSION,
                                                      3,
                                                      EGL_CONTEXT_MINOR_VERSION,
                                                      3,
                                                      EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                                      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                                      EGL_NONE};
        EGLDisplay display = eglGetPlatformDisplay(platform, device, nullptr);
        if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
        eglBindAPI(EGL_OPENGL_API);
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
        if (context == EGL_NO_CONTEXT ||
            eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
            eglTerminate(display);
            return false;
        }
        display_ = display;
        return true;
    }

    EGLDisplay display_ = EGL_NO_DISPLAY;
};

#else

/// Where there is no EGL there is always a desktop, which lends a hidden context.
class Offscreen::Context {
public:
    Status open() { return load_gl(&sf::Context::getFunction); }

private:
    sf::Context context_{sf::ContextSettings(0, 0, 0, 3, 3, sf::ContextSettings::Core), 1, 1};
};

#endif

Quality Screen::moving_quality() const {
    return gl_is_software() ? Quality::quick : Quality::fine;
}

Offscreen::Offscreen() : context_(std::make_unique<Context>()) {}
Offscreen::~Offscreen() = default;

Result<std::unique_ptr<Offscreen>> Offscreen::open(Size size) {
    const Error too_large =
        Error::of(fmt::format("a picture of {} by {} pixels cannot be drawn", size.x, size.y),
                  fmt::format("Ask for a smaller one, of at most {} a side", max_side));
    if (std::max(size.x, size.y) > max_side) return too_large;
    std::unique_ptr<Offscreen> screen(new Offscreen);
    if (const Status status = screen->context_->open(); !status) {
        return Error::of(
            status.error().fault,
            "Update the graphics driver, or install Mesa's software one (on Debian, libegl-mesa0 "
            "and libgl1-mesa-dri)");
    }
    if (!screen->target_.emplace(Target::Format::picture, size).usable()) return too_large;
    return screen;
}

float Offscreen::scale() const {
    // A large picture is the usual one enlarged, not one with more room in it.
    return std::max(1.0F, std::min(size().x / 1280.0F, size().y / 720.0F));
}

}  // namespace tetrachord::render
