#include "tools/tetview/author/subject.hpp"

#include <fmt/core.h>

#include "formats/os/settings_paths.hpp"
#include "formats/os/text.hpp"
#include "formats/rescaled.hpp"
#include "formats/support/mode_edits.hpp"

namespace tetrachord::view {
namespace {

constexpr std::size_t most_versions = 8;

bool is_near(double a, double b, double share) {
    return std::abs(a - b) <= share * std::abs(b);
}

Result<MaterialLibrary> library_of(std::initializer_list<std::span<const Path>> lists) {
    MaterialLibrary library;
    for (const std::span<const Path> files : lists) {
        for (const Path& file : files) TETRACHORD_TRY(library.load(file));
    }
    return library;
}

/// Whether some mode is muted in the asset, and is not to be.
bool lacks_a_mode(const Asset& asset, std::span<const Match::Edit> edits) {
    return std::ranges::any_of(asset.match.edits, [&](const Match::Edit& edit) {
        return edit.gain == 0 && edit_of(edits, edit.mode).gain > 0;
    });
}

/// An asset that was cooked --for sound is shown by the surface that sounds.
AssetFile drawable(AssetFile file) {
    const Surface& surface = file.asset.surface;
    if (!file.asset.appearance.empty() || surface.empty()) return file;
    file.asset.appearance = {.positions = surface.positions,
                             .normals = surface.normals,
                             .triangles = surface.triangles,
                             .patches = {{static_cast<Index>(surface.triangles.size())}}};
    return file;
}

}  // namespace

bool is_mesh_name(const Path& file) {
    static constexpr std::array extensions{".obj", ".ply", ".stl", ".off", ".gltf",
                                           ".glb", ".fbx", ".dae", ".3ds", ".3mf"};
    return std::ranges::count(extensions, lower_case(file.extension().string())) != 0;
}

Result<std::unique_ptr<Subject>> Subject::open(const Path& file, const std::vector<Path>& material_files,
                                               const Path& tools) {
    std::unique_ptr<Subject> self(new Subject);
    self->path_ = file;
    self->order_.tools = tools;
    self->output_ = Path(file).replace_extension(".tetc");
    for (const Path& each : material_files) self->offered_files_.push_back(std::filesystem::absolute(each));
    TETRACHORD_TRY(self->read_files());
    TETRACHORD_TRY(self->read_settings());
    if (!self->is_mesh()) return self;
    // An asset that lies beside it may be up to date, and is otherwise better than nothing.
    if (Result<AssetFile> beside = open_asset_file(self->output_);
        beside && !beside->asset.appearance.empty() &&
        beside->asset.facts.source_name == file.filename().string()) {
        self->versions_.push_back({{}, std::make_shared<const Cooked>(Cooked{*std::move(beside)})});
    }
    self->remake();
    return self;
}

Result<std::unique_ptr<Subject>> Subject::open_source(const Path& mesh) const {
    Result<std::unique_ptr<Subject>> opened = open(mesh, offered_files_, order_.tools);
    TETRACHORD_TRY(opened);
    Subject& source = **opened;
    const Keys& said = source.settings();
    const Asset& was = original();
    Design design;
    if (const std::string& name = base_material(was).name;
        materials_.find(name) &&
        lower_case(name) != lower_case(said.text("material").value_or(std::string(default_material))))
        design.keys.set("material", name);
    const double size = longest_side(was.facts);
    if (said.number("size") ? !is_near(*said.number("size"), size, 0.05)
                            : !said.text("units") && was.facts.scale != 1)
        design.keys.set("size", rounded(size));
    if (!was.wall.empty() && !said.number("mass") &&
        !is_near(said.number("wall").value_or(0), was.wall.thickness, 1e-3))
        design.keys.set("wall", rounded(was.wall.thickness));
    for (const Parts::Part& part : was.parts.list) {
        if (!part.name.empty() && materials_.find(part.material.name))
            design.parts[part.name] = part.material.name;
    }
    if (!was.match.edits.empty()) design.edits = was.match.edits;
    source.output_ = path_;
    source.versions_ = {{design, versions_.front().cooked}};
    source.change(design);
    return opened;
}

Status Subject::read_files() {
    watch_ = {};
    watch_.add(path_);
    if (!is_mesh_name(path_)) {
        Result<AssetFile> file = open_asset_file(path_);
        TETRACHORD_TRY(file);
        shown_ = std::make_shared<const Cooked>(Cooked{drawable(*std::move(file))});
        versions_ = {{{}, shown_, asset().can_sound()}};
        return {};
    }
    std::error_code ignored;
    if (!is_regular_file(path_, ignored))
        return Error{path_.string(), "there is no such file", "Check the name and the folder"};
    for (const Path& file : settings_paths(path_)) watch_.add(file);
    const Path own = own_settings_path(path_);
    const Result<std::string> bytes =
        exists(own, ignored) ? read_file(own, max_settings_bytes) : std::string();
    TETRACHORD_TRY(bytes);
    own_settings_ = *bytes;
    for (Version& version : versions_) version.exact = false;
    return {};
}

Status Subject::read_settings() {
    order_ = {.input = path_, .tools = order_.tools};
    if (own_settings_) {
        const Result<std::string> text = settings_with(design(), *own_settings_, own_settings_path(path_));
        TETRACHORD_TRY(text);
        const Result<MeshSettings> all = MeshSettings::read(path_, *text);
        TETRACHORD_TRY(all);
        order_.settings = *text;
        settings_ = all->keys;
        named_files_ = all->material_files;
    } else {
        order_.flags = springgen_flags(design());
        settings_ = design().keys;
        named_files_ = design().material_files;
    }
    Result<MaterialLibrary> library = library_of({named_files_, offered_files_});
    TETRACHORD_TRY(library);
    materials_ = *std::move(library);
    for (const Path& file : named_files_) watch_.add(file);
    if (const std::optional<std::string> recording = settings_.text("match")) watch_.add(*recording);
    return {};
}

Result<bool> Subject::follow_files() {
    if (!watch_.changed()) return false;
    // What was saved is in the file by now, and may since have been changed there.
    if (is_mesh() && !unsaved()) {
        history_ = {saved_ = {}};
        now_ = 0;
        if (ready()) versions_ = {{{}, shown_}};
    }
    TETRACHORD_TRY(read_files());
    if (is_mesh() || state_ != State::original) remake();
    return true;
}

void Subject::change(Design design) {
    std::vector<std::string> names{design.keys.text("material").value_or("")};
    for (const auto& [part, material] : design.parts) names.push_back(material);
    const Result<MaterialLibrary> named = library_of({named_files_});
    for (const std::string& name : names) {
        const Result<Material> wanted = materials_.find(name);
        const Result<Material> found = named ? named->find(name) : wanted;
        if (wanted && !(found && *found == *wanted)) design.material_files = offered_files_;
    }
    if (design != history_[now_]) {
        history_.resize(++now_);
        history_.push_back(std::move(design));
    }
    remake();
}

void Subject::step(int steps) {
    if (!can_step(steps)) return;
    now_ += steps;
    remake();
}

void Subject::set_key(const std::string& key, Keys::Value value) {
    Design next = design();
    next.keys.set(key, std::move(value));
    change(next);
}

void Subject::set_material(const std::string& name) {
    Design next = design();
    next.keys.set("material", name);
    const Result<Material> material = materials_.find(name);
    if (is_mesh() && material && !material->can_have_grain()) next.keys.set("grain", {});
    change(next);
}

void Subject::set_size(double metres) {
    const double factor = metres / longest_side(asset().facts);
    Design next = design();
    next.keys.set("size", rounded(metres));
    for (const auto& [key, power] : {std::pair{"wall", 1}, {"thickness", 1}, {"mass", 3}}) {
        if (const std::optional<double> now = settings_.number(key))
            next.keys.set(key, rounded(*now * std::pow(factor, power)));
    }
    change(next);
}

void Subject::set_wall(double metres) {
    Design next = design();
    next.keys.set("wall", rounded(metres));
    if (settings_.text("interior") == "solid") next.keys.set("interior", "auto");
    if (settings_.number("thickness") && asset().wall.empty()) next.keys.set("thickness", rounded(metres));
    change(next);
}

void Subject::set_mass(double kilograms) {
    Design next = design();
    next.keys.set("mass", rounded(kilograms));
    if (settings_.text("interior") == "solid") next.keys.set("interior", "auto");
    change(next);
}

void Subject::set_interior(const std::string& word) {
    Design next = design();
    next.keys.set("interior", word);
    if (word != "solid" && !settings_.number("wall") && !settings_.number("mass")) {
        // A fiftieth of its size, but thin enough to leave a hollow in a slender thing.
        const Facts& facts = asset().facts;
        next.keys.set("wall", rounded(std::min(longest_side(facts) / 50, 0.4 * facts.volume / facts.area)));
    }
    change(next);
}

void Subject::set_part(const std::string& name, const std::string& material) {
    Design next = design();
    next.parts[name] = material;
    change(next);
}

void Subject::set_mode(const Match::Edit& edit) {
    Design next = design();
    if (!next.edits) next.edits = asset().match.edits;
    set_edit(*next.edits, edit);
    // springgen leaves an asset the edits that it is not told of, so those that are undone are named too.
    for (const Match::Edit& old : is_mesh() ? std::vector<Match::Edit>() : original().match.edits) {
        const auto place = std::ranges::lower_bound(*next.edits, old.mode, {}, &Match::Edit::mode);
        if (place == next.edits->end() || place->mode != old.mode) next.edits->insert(place, {old.mode});
    }
    change(next);
}

void Subject::pick_part(Vec3 point_local, const std::string& material) {
    const DVec3 point = (DVec3(point_local) + asset().facts.origin) / asset().facts.scale;
    picked_material_ = material;
    picking_.emplace([order = order_, point](const Cancel& cancel) { return order.part_at(point, cancel); });
}

double Subject::size_wanted() const {
    return design().keys.number("size").value_or(longest_side(original().facts));
}

/// Whether the laws of similarity are enough to take it to the design.
bool Subject::has_shape_wanted(const Version& version) const {
    const Asset& asset = version.cooked->file.asset;
    const Keys& was = version.design.keys;
    const Keys& now = design().keys;
    const double factor = size_wanted() / longest_side(asset.facts);
    const auto in_proportion = [&](const char* key, double now_of_asset, int power) {
        if (!now.number(key)) return !was.number(key);
        return is_near(was.number(key).value_or(now_of_asset) * std::pow(factor, power), *now.number(key),
                       0.005);
    };
    return version.design.parts == design().parts && was.text("interior") == now.text("interior") &&
           was.text("match") == now.text("match") && in_proportion("wall", asset.wall.thickness, 1) &&
           in_proportion("mass", asset.mass(), 3) &&
           (!settings_.number("mass") || was.text("material") == now.text("material"));
}

Asset Subject::preview_from(const Version& version) const {
    Asset asset = version.cooked->file.asset;
    const Keys& now = design().keys;
    const Material old = base_material(asset);
    Material material = old;
    if (now.text("material") != version.design.keys.text("material") ||
        now.number("loss") != version.design.keys.number("loss")) {
        const Result<Material> named = materials_.find(now.text("material").value_or(""));
        material = named ? *named : base_material(original());
        if (const auto lossy = MaterialOverrides{.loss = now.number("loss")}.applied_to(material))
            material = *lossy;
    }
    if (settings_.text("match").value_or("none") != "none" && !asset.match.partials.empty()) {
        // The match will put the pitch and the decay back.
        material.young =
            old.young * material.density / old.density * square(size_wanted() / longest_side(asset.facts));
        std::tie(material.loss, material.alpha, material.beta) = std::tie(old.loss, old.alpha, old.beta);
    }
    material.young *= asset.material.young / old.young;
    material.density *= asset.material.density / old.density;

    if (material != old || size_wanted() != longest_side(asset.facts)) {
        std::vector<Match::Edit> mutes = asset.match.edits;
        for (Match::Edit& edit : mutes) edit.pitch = edit.t60 = 1;
        apply_edits(asset, mutes);
        asset = rescaled(std::move(asset), material, size_wanted());
    }
    apply_edits(asset, design().edits.value_or(original().match.edits));
    return asset;
}

void Subject::remake() {
    cook_.reset();
    saving_ = false;
    if (const Status read = read_settings(); !read) return fail(read.error());
    const Version* nearest = nullptr;
    int best = -1;
    for (const Version& version : versions_) {
        if (version.exact && version.design == design()) {
            shown_ = version.cooked;
            state_ = !is_mesh() && design() == Design() && &version == &versions_.front() ? State::original
                                                                                          : State::exact;
            return;
        }
        const bool whole =
            !lacks_a_mode(version.cooked->file.asset, design().edits.value_or(original().match.edits));
        if (const int worth = (has_shape_wanted(version) ? 2 : 0) + (whole ? 1 : 0); worth >= best)
            std::tie(nearest, best) = std::pair(&version, worth);
    }
    if (nearest != nullptr) {
        const AssetFile& file = nearest->cooked->file;
        shown_ = std::make_shared<const Cooked>(
            Cooked{{path_, preview_from(*nearest), file.chunks, file.bytes}, nearest->cooked->match});
    }
    start_cook(is_mesh() && best < 2);
}

void Subject::start_cook(bool draft) {
    CookOrder order = order_;
    if (draft) order.make_draft();
    if (!draft && is_mesh()) order.earlier = output_;
    cook_.emplace([order](const Cancel& cancel) { return order.cook(cancel); });
    state_ = draft ? State::drafting : State::cooking;
}

void Subject::fail(const Error& error) {
    failure_ = error;
    state_ = State::failed;
    saving_ = false;
}

void Subject::take_cook(News& news) {
    Result<Cooked> cooked = cook_->take();
    cook_.reset();
    const bool exact = state_ == State::cooking;
    if (cooked) {
        if (!exact) cooked->file.asset.modes.warnings.clear();  // a draft is meant to be coarse
        shown_ = std::make_shared<const Cooked>(std::move(*cooked));
        news.shown = true;
        const auto same = std::ranges::find(versions_, design(), &Version::design);
        (same == versions_.end() ? versions_.emplace_back() : *same) = Version{design(), shown_, exact};
        if (versions_.size() > most_versions) versions_.erase(versions_.begin() + 1);
    }
    // A draft may fail for its coarseness alone.
    if (!exact) return start_cook(false);
    state_ = State::exact;
    if (cooked) return;
    fail(cooked.error());
    news.message = failure_;
}

Subject::News Subject::poll() {
    News news;
    if (picking_ && picking_->done()) {
        const Result<std::string> name = picking_->take();
        picking_.reset();
        if (name) set_part(*name, picked_material_);
        news = {bool(name), name ? fmt::format("The part '{}' is of {}.", *name, picked_material_) : name};
    }
    if (cook_ && cook_->done()) take_cook(news);
    if (saving_ && state_ == State::exact) {
        saving_ = false;
        const Status saved = save_asset(output_, asset());
        news.message =
            saved
                ? Result(fmt::format("Saved {} and {}", own_settings_path(path_).string(), output_.string()))
                : saved.error();
    }
    return news;
}

void Subject::wait() {
    while (cook_ || picking_ || saving_) {
        if (picking_) picking_->wait();
        if (cook_ && !picking_) cook_->wait();
        std::ignore = poll();
    }
}

Status Subject::save() {
    TETRACHORD_TRY(follow_files());
    if (state_ == State::failed)
        return Error::of("settings that do not cook are not saved", "Undo the change");
    TETRACHORD_TRY(write_file(own_settings_path(path_), order_.settings.value_or("")));
    watch_.refresh();
    saved_ = design();
    saving_ = true;
    return {};
}

Result<Path> Subject::save_copy() const {
    std::string material = asset().material.name;
    std::ranges::replace_if(
        material, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
    const std::string stem =
        fmt::format("{}-{}-{:.0f}mm", path_.stem().string(), material, 1000 * longest_side(asset().facts));
    Path path = path_.parent_path() / (stem + ".tetc");
    std::error_code ignored;
    for (int copy = 2; exists(path, ignored); ++copy)
        path.replace_filename(fmt::format("{}-{}.tetc", stem, copy));
    TETRACHORD_TRY(save_asset(path, asset()));
    return path;
}

}  // namespace tetrachord::view
