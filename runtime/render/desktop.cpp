#include "runtime/render/desktop.hpp"

#include <cstdlib>

#ifdef _WIN32
#include <windows.h>
#elif defined(TETRACHORD_HAS_X11)
#include <X11/Xlib.h>
#undef Status
#undef None
#endif

namespace tetrachord::render {

Result<float> desktop_scale() {
    constexpr float ordinary_dpi = 96;
    float dpi = ordinary_dpi;
#ifdef _WIN32
    SetProcessDPIAware();
    HDC desktop = GetDC(nullptr);
    dpi = static_cast<float>(GetDeviceCaps(desktop, LOGPIXELSX));
    ReleaseDC(nullptr, desktop);
#elif defined(TETRACHORD_HAS_X11)
    Display* display = XOpenDisplay(nullptr);
    if (display == nullptr) return Error::of("there is no display to open a window on");
    int unused = 0;
    const bool has_gl = XQueryExtension(display, "GLX", &unused, &unused, &unused) != 0;
    if (const char* setting = XGetDefault(display, "Xft", "dpi")) dpi = std::strtof(setting, nullptr);
    XCloseDisplay(display);
    if (!has_gl) return Error::of("the display has no OpenGL");
#endif
    return dpi / ordinary_dpi;
}

}  // namespace tetrachord::render
