#include "runtime/render/embedded.hpp"

#include <algorithm>
#include <map>

#include "formats/os/system.hpp"
#include "formats/os/text.hpp"

// clang-format off
#define TETRACHORD_RENDER_FILES(X)                                                                       \
    X(frame_glsl) X(light_glsl) X(ground_vert) X(line_vert) X(mesh_vert) X(screen_vert) X(sprite_vert)   \
    X(ground_frag) X(line_frag) X(liquid_frag) X(liquid_smooth_frag) X(liquid_splat_frag) X(mesh_frag)   \
    X(shadow_frag) X(sky_frag) X(sprite_frag) X(sprite_shadow_frag) X(brushed_png) X(stone_png)      \
    X(wood_png) X(clear_shadow_frag)
// clang-format on

namespace tetrachord::embedded {
#define TETRACHORD_DECLARE_FILE(name) std::string_view name();
TETRACHORD_RENDER_FILES(TETRACHORD_DECLARE_FILE)
}  // namespace tetrachord::embedded

namespace tetrachord::render {

std::string embedded_file(std::string_view name) {
    constexpr std::uint64_t longest_shader = 1 << 20;
    const Path folder = environment_path("TETRACHORD_SHADERS");
    if (!folder.empty() && !name.ends_with(".png")) {
        if (const Result<std::string> text = read_file(folder / name, longest_shader))
            return to_plain_text(*text);
    }
#define TETRACHORD_LIST_FILE(name) {#name, embedded::name()},
    static const std::map<std::string, std::string_view> files{TETRACHORD_RENDER_FILES(TETRACHORD_LIST_FILE)};
    std::string identifier(name);
    std::ranges::replace(identifier, '.', '_');
    return std::string(files.at(identifier));
}

}  // namespace tetrachord::render
