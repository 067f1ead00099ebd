#include "runtime/render/image.hpp"

#include <fmt/core.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <cstring>
#include <memory>

#include "formats/os/text.hpp"

namespace tetrachord::render {
namespace {

constexpr std::uint64_t max_image_bytes = std::uint64_t{1} << 30;

Error unreadable_image() {
    return Error::of("it is not an image that can be read", "Save it again as PNG or TGA");
}

}  // namespace

Result<Image> decode_image(std::span<const std::byte> file) {
    const auto* bytes = reinterpret_cast<const stbi_uc*>(file.data());
    const auto count = static_cast<int>(file.size());
    Image image;
    int channels = 0;
    if (file.size() > max_image_bytes ||
        stbi_info_from_memory(bytes, count, &image.size.x, &image.size.y, &channels) == 0) {
        return unreadable_image();
    }
    if (std::max(image.size.x, image.size.y) > max_image_side) {
        return Error::of(fmt::format("the image is {} by {} pixels", image.size.x, image.size.y),
                         fmt::format("Scale it down to {} a side or less", max_image_side));
    }
    const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
        stbi_load_from_memory(bytes, count, &image.size.x, &image.size.y, &channels, 4), &stbi_image_free);
    if (!pixels) return unreadable_image();
    image.pixels.resize(static_cast<std::size_t>(image.size.x) * image.size.y);
    std::memcpy(image.pixels.data(), pixels.get(), image.pixels.size() * sizeof(Rgba));
    return image;
}

Result<Image> load_image(const Path& path) {
    const Result<std::string> bytes = read_file(path, max_image_bytes);
    TETRACHORD_TRY(bytes);
    Result<Image> image = decode_image(as_bytes(*bytes));
    if (!image) return image.error().in(path.string());
    return image;
}

Status check_png_name(const Path& path) {
    if (lower_case(path.extension().string()) == ".png") return {};
    return Error{path.string(), "a screenshot is written as PNG", "End the name with .png"};
}

Status save_png(const Path& path, const Image& image) {
    std::vector<std::uint8_t> rgb;
    rgb.reserve(3 * image.pixels.size());
    for (const Rgba& pixel : image.pixels) rgb.insert(rgb.end(), pixel.begin(), pixel.end() - 1);
    std::string file;
    const auto append = [](void* to, void* bytes, int count) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(bytes), count);
    };
    if (stbi_write_png_to_func(append, &file, image.size.x, image.size.y, 3, rgb.data(), 0) == 0) {
        return Error{path.string(), "there is not enough memory to pack the picture",
                     "Ask for a smaller one"};
    }
    return write_file(path, file);
}

}  // namespace tetrachord::render
