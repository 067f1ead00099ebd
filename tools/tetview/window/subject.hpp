// The asset on view: as its file has it, or remade in another material and size.
#pragma once

#include "runtime/cache/asset_cache.hpp"
#include "tools/tetview/facts.hpp"

namespace tetrachord::view {

class Subject {
public:
    explicit Subject(AssetFile file);

    [[nodiscard]] const AssetFile& shown() const { return *shown_; }
    [[nodiscard]] const Asset& asset() const { return shown_->asset; }
    [[nodiscard]] std::shared_ptr<const Asset> shared_asset() const { return {shown_, &shown_->asset}; }
    [[nodiscard]] const Asset& original() const { return original_->asset; }

    /// The latest that came from a cook, whether the file's or a remake's.
    [[nodiscard]] const Asset& cooked() const { return cooked_->asset; }

    enum class State { original, cooking, exact, failed };
    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] const Error& failure() const { return failure_; }

    /// Shows a preview at once, and has springgen start on the real thing in place of any earlier one.
    void remake(const Material& material, double size);
    void revert();

    /// True when the exact cook has just replaced the preview.
    bool poll();

    /// Writes what is shown beside the file, under a name that is not yet taken.
    Result<Path> save_copy() const;

private:
    std::shared_ptr<const AssetFile> original_;
    std::shared_ptr<const AssetFile> cooked_;
    std::shared_ptr<const AssetFile> shown_;
    State state_ = State::original;
    Error failure_;
    std::optional<AssetCache> kitchen_;  // ending it ends its cook
    std::shared_ptr<const Order> order_;
};

}  // namespace tetrachord::view
