#include "runtime/render/gl.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <string_view>

namespace tetrachord::render {
namespace {

std::string gl_string(GLenum name) {
    const GLubyte* text = gl.GetString != nullptr ? gl.GetString(name) : nullptr;
    return text != nullptr ? reinterpret_cast<const char*>(text) : "none";
}

void point_attribute(GLuint location, int count, GLenum type, std::size_t stride, std::size_t offset,
                     GLuint divisor) {
    gl.EnableVertexAttribArray(location);
    gl.VertexAttribPointer(location, count, type, type != GL_FLOAT, static_cast<GLsizei>(stride),
                           reinterpret_cast<const void*>(offset));
    gl.VertexAttribDivisor(location, divisor);
}

}  // namespace

Status load_gl(GlFunction (*find)(const char* name)) {
    bool whole = true;
    const auto load = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(find(name));
        whole = whole && function != nullptr;
    };
#define TETRACHORD_GL_LOAD(name) load(gl.name, "gl" #name);
    TETRACHORD_GL_FUNCTIONS(TETRACHORD_GL_LOAD)
#undef TETRACHORD_GL_LOAD

    const std::string version = gl_string(GL_VERSION);
    int major = 0;
    int minor = 0;
    if (std::sscanf(version.c_str(), "%d.%d", &major, &minor) == 2 &&
        std::pair(major, minor) >= std::pair(3, 3) && whole) {
        return {};
    }
    return Error::of("drawing needs OpenGL 3.3, and the graphics driver offers " + version);
}

bool gl_is_software() {
    static constexpr std::array<std::string_view, 4> marks{"llvmpipe", "softpipe", "SwiftShader",
                                                           "Basic Render"};
    const std::string renderer = gl_string(GL_RENDERER);
    return std::ranges::any_of(
        marks, [&](std::string_view mark) { return renderer.find(mark) != std::string::npos; });
}

int gl_integer(GLenum name) {
    GLint value = 0;
    gl.GetIntegerv(name, &value);
    return value;
}

void gl_attribute(GLuint location, int floats, std::size_t stride, std::size_t offset, GLuint divisor) {
    point_attribute(location, floats, GL_FLOAT, stride, offset, divisor);
}

void gl_colour_attribute(GLuint location, std::size_t stride, std::size_t offset, GLuint divisor) {
    point_attribute(location, 4, GL_UNSIGNED_BYTE, stride, offset, divisor);
}

}  // namespace tetrachord::render
