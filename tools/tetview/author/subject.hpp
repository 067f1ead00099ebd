// What is on view: an asset or a source mesh, with the user's changes and their history. Each change is shown
// at once as a preview, then as a draft if its shape is new, and last as the exact cook.
#pragma once

#include <deque>
#include <memory>

#include "formats/materials/materials.hpp"
#include "runtime/cache/watch.hpp"
#include "tools/tetview/author/kitchen.hpp"

namespace tetrachord::view {

[[nodiscard]] bool is_mesh_name(const Path& file);

class Subject {
public:
    /// A mesh is not `ready` until its first cook. `material_files` are offered beside those of its settings.
    /// `tools` is as in CookOrder.
    static Result<std::unique_ptr<Subject>> open(const Path& file,
                                                 const std::vector<Path>& material_files = {},
                                                 const Path& tools = {});

    /// The asset's source mesh, with what its settings do not say of the asset as a first change. Saving it
    /// replaces this asset.
    [[nodiscard]] Result<std::unique_ptr<Subject>> open_source(const Path& mesh) const;

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] bool is_mesh() const { return own_settings_.has_value(); }
    [[nodiscard]] const MaterialLibrary& materials() const { return materials_; }

    /// The mesh's settings under the design; for an asset, the design's alone.
    [[nodiscard]] const Keys& settings() const { return settings_; }

    [[nodiscard]] bool ready() const { return shown_ != nullptr; }

    // These need it to be ready.
    [[nodiscard]] const AssetFile& shown() const { return shown_->file; }
    [[nodiscard]] const Asset& asset() const { return shown_->file.asset; }
    [[nodiscard]] std::shared_ptr<const Asset> shared_asset() const { return {shown_, &asset()}; }
    [[nodiscard]] const Asset& original() const { return versions_.front().cooked->file.asset; }
    [[nodiscard]] const std::vector<std::string>& match_report() const { return shown_->match; }

    enum class State { original, drafting, cooking, exact, failed };
    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] const Error& failure() const { return failure_; }

    [[nodiscard]] const Design& design() const { return history_[now_]; }
    void change(Design design);

    // Changes that keep the other settings in step.
    void set_material(const std::string& name);
    void set_size(double metres);  // the wall keeps its proportion
    void set_wall(double metres);
    void set_mass(double kilograms);
    void set_interior(const std::string& word);
    void set_part(const std::string& name, const std::string& material);
    void set_mode(const Match::Edit& edit);
    void set_key(const std::string& key, Keys::Value value);

    /// Gives the material to the mesh's part at a point, once tetconvert has named it.
    void pick_part(Vec3 point_local, const std::string& material);

    [[nodiscard]] bool can_step(int steps) const { return now_ + steps < history_.size(); }

    /// -1 undoes a change, and 1 makes it again.
    void step(int steps);

    struct News {
        bool shown = false;  // is another asset
        std::optional<Result<std::string>> message;
    };

    /// Takes in whatever has finished.
    News poll();

    /// Until the exact cook is shown, or has failed.
    void wait();

    /// Reads again any file that something else has saved, and keeps the design. True if there was one.
    Result<bool> follow_files();

    /// Whether a mesh's design differs from what its settings file holds.
    [[nodiscard]] bool unsaved() const { return is_mesh() && design() != saved_; }

    /// Writes a mesh's settings, and its asset as soon as that is cooked.
    Status save();

    /// Writes what is shown beside the file, under a name that is not yet taken.
    [[nodiscard]] Result<Path> save_copy() const;

private:
    struct Version {
        Design design;
        std::shared_ptr<const Cooked> cooked;
        bool exact = false;
    };

    Subject() = default;

    Status read_files();
    Status read_settings();
    void remake();
    void start_cook(bool draft);
    void take_cook(News& news);
    void fail(const Error& error);
    [[nodiscard]] double size_wanted() const;
    [[nodiscard]] bool has_shape_wanted(const Version& version) const;
    [[nodiscard]] Asset preview_from(const Version& version) const;

    Path path_;
    Path output_;                              // where a mesh's asset is saved
    std::optional<std::string> own_settings_;  // a mesh's file, as it was before the design
    std::vector<Path> offered_files_;
    FileWatch watch_;

    std::vector<Design> history_{{}};
    std::size_t now_ = 0;
    Design saved_;
    bool saving_ = false;  // the asset is still to be written

    // Of the present design.
    Keys settings_;
    MaterialLibrary materials_;
    std::vector<Path> named_files_;  // of materials
    CookOrder order_;
    State state_ = State::original;
    Error failure_;

    std::deque<Version> versions_;  // the first, and the latest few
    std::shared_ptr<const Cooked> shown_;
    std::optional<Task<Result<Cooked>>> cook_;
    std::optional<Task<Result<std::string>>> picking_;
    std::string picked_material_;
};

}  // namespace tetrachord::view
