// Pictures in memory, and their files.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "formats/math.hpp"
#include "formats/os/files.hpp"

namespace tetrachord::render {

using Rgba = std::array<std::uint8_t, 4>;  // sRGB, and alpha
using Size = glm::ivec2;                   // pixels

[[nodiscard]] inline Rgba to_rgba(Vec3 srgb, float alpha = 1) {
    const glm::u8vec4 bytes(clamp(Vec4(srgb, alpha), 0.0F, 1.0F) * 255.0F + 0.5F);
    return {bytes.r, bytes.g, bytes.b, bytes.a};
}

inline constexpr int max_image_side = 16384;

struct Image {
    Size size{0};
    std::vector<Rgba> pixels;  // the top row first

    [[nodiscard]] const Rgba& at(int x, int y) const {
        return pixels[static_cast<std::size_t>(y) * size.x + x];
    }
};

/// From the bytes of a PNG, TGA, JPEG or BMP file.
Result<Image> decode_image(std::span<const std::byte> file);
Result<Image> load_image(const Path& path);

/// Whether the name is that of a PNG file.
Status check_png_name(const Path& path);

/// Without the alpha.
Status save_png(const Path& path, const Image& image);

}  // namespace tetrachord::render
