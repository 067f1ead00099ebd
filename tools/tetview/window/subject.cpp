#include "tools/tetview/window/subject.hpp"

#include <fmt/core.h>

#include "formats/rescaled.hpp"

namespace tetrachord::view {

Subject::Subject(AssetFile file)
    : original_(std::make_shared<const AssetFile>(std::move(file))), cooked_(original_), shown_(original_) {}

void Subject::remake(const Material& material, double size) {
    const bool resized = size != longest_side(original().facts);
    if (material == original().material && !resized && original().can_sound()) return revert();

    AssetFile preview = *cooked_;
    preview.asset = rescaled(std::move(preview.asset), material, size);
    shown_ = std::make_shared<const AssetFile>(std::move(preview));

    Recipe recipe{original_->path};
    if (material != original().material) recipe.material = material;
    if (resized) recipe.flags.push_back(fmt::format("--size={}", size));
    order_ = kitchen_.emplace(CacheOptions{}).order(std::move(recipe));
    state_ = State::cooking;
}

void Subject::revert() {
    kitchen_.reset();
    shown_ = cooked_ = original_;
    state_ = State::original;
}

bool Subject::poll() {
    if (state_ != State::cooking || !order_->done) return false;
    Result<std::vector<std::byte>> bytes = order_->error;
    Asset asset;
    if (order_->asset) {
        asset = *order_->asset;
        if (asset.parts.empty())
            asset.material = shown_->asset.material;  // a cook is told nothing of its looks
        bytes = encode_asset(asset);
    }
    if (!bytes) {
        failure_ = bytes.error();
        state_ = State::failed;
        return false;
    }
    shown_ = cooked_ = std::make_shared<const AssetFile>(
        AssetFile{original_->path, std::move(asset), *chunk_sizes(*bytes), bytes->size()});
    state_ = State::exact;
    return true;
}

Result<Path> Subject::save_copy() const {
    std::string material = asset().material.name;
    std::ranges::replace_if(
        material, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    const std::string stem = fmt::format("{}-{}-{:.0f}mm", original_->path.stem().string(), material,
                                         1000 * longest_side(asset().facts));
    Path path = original_->path.parent_path() / (stem + ".tetc");
    std::error_code ignored;
    for (int copy = 2; exists(path, ignored); ++copy)
        path.replace_filename(fmt::format("{}-{}.tetc", stem, copy));
    TETRACHORD_TRY(save_asset(path, asset()));
    return path;
}

}  // namespace tetrachord::view
