#include "tools/tetview/window/workbench.hpp"

#include "formats/similarity.hpp"
#include "formats/support/mode_edits.hpp"

namespace tetrachord::view {
namespace {

/// Beside the asset, or where a batch from the source folder into the opened one would have found it.
std::optional<Path> find_source(const AssetFile& file, const ViewerOptions& options) {
    const Path name = Path(file.asset.facts.source_name).filename();
    std::vector<Path> places{file.path.parent_path() / name};
    if (!options.source.empty()) {
        places.insert(places.begin(),
                      {options.source / file.path.lexically_relative(options.asset).parent_path() / name,
                       options.source / name});
    }
    for (const Path& place : places) {
        if (std::error_code ignored; is_mesh_name(place) && is_regular_file(place, ignored)) return place;
    }
    return std::nullopt;
}

}  // namespace

Workbench::Workbench(std::vector<Path> paths, const ViewerOptions& options, bool live)
    : folder(options.asset),
      shelf(std::move(paths)),
      choices(options.choices),
      scope(default_sample_rate),
      trial{.soft = *presets.find("rubber")},
      output_(live ? std::optional(options.output) : std::nullopt),
      options_(options) {
    set_gain_db(options.gain_db);
}

void Workbench::step_file(int step) {
    std::ignore = open((file_index + shelf.files.size() + step) % shelf.files.size());
}

void Workbench::leave() {
    if (subject && subject->unsaved()) unsaved_[subject->path()] = subject->design();
    drop.reset();
    picture.reset();
    subject.reset();
    source.reset();
    message.clear();
    unopened_ = {};
    choices.picking_parts = false;
}

Status Workbench::open(std::size_t index) {
    leave();
    file_index = index;
    unopened_.add(shelf.files[index]);
    Result<std::unique_ptr<Subject>> opened = Subject::open(shelf.files[index], options_.materials);
    if (!opened) {
        report(opened.error());
        return opened.error();
    }
    take_subject(*std::move(opened));
    return {};
}

void Workbench::open_source() {
    if (!source) return;
    Result<std::unique_ptr<Subject>> opened = subject->open_source(*source);
    if (!opened) return report(opened.error());
    leave();
    take_subject(*std::move(opened));
}

void Workbench::take_subject(std::unique_ptr<Subject> opened) {
    subject = std::move(opened);
    if (auto left = unsaved_.extract(subject->path())) subject->change(left.mapped());
    const std::string matched = subject->settings().text("match").value_or("none");
    if (matched != "none" && options_.recording.empty()) load_recording(matched);
    if (subject->ready()) adopt_asset();
    if (!subject->is_mesh()) source = find_source(subject->shown(), options_);
}

Status Workbench::wait() {
    subject->wait();
    if (subject->state() == Subject::State::failed) return subject->failure().in(subject->path().string());
    if (subject->is_mesh()) adopt_asset();
    return {};
}

bool Workbench::may_quit() {
    const bool here = subject && subject->unsaved();
    const Design design = subject ? subject->design() : Design();
    if ((!here && unsaved_.empty()) || std::exchange(warned_of_, design) == design) return true;
    report({(here ? subject->path() : unsaved_.begin()->first).string(), "its changes are not saved",
            "Save them, or quit again to lose them"});
    return false;
}

void Workbench::adopt_asset() {
    const Asset& asset = subject->asset();
    const bool first = !picture;
    picture.emplace(subject->shared_asset());
    facts = fact_sheet(subject->shown());
    audition.hang(subject->shared_asset());
    choices.mode = std::min(choices.mode, std::max<std::size_t>(facts.modes.size(), 1) - 1);
    if (!check_show(asset, choices.show, choices.mode)) choices.show = Show::surface;
    if (first) meet_asset();
    weigh_modes();
}

void Workbench::meet_asset() {
    const bool z_up = subject->asset().upright.axis == 2;
    if (std::exchange(declared_z_up_, z_up) != z_up) choices.z_up = z_up;
    reset_camera();
    if (audition.model() != nullptr) {
        struck_share_ = sound::liveliest_point(*audition.model()) /
                        static_cast<float>(longest_side(subject->asset().facts));
    }
}

void Workbench::take_edit() {
    drafted_ = subject->state() == Subject::State::drafting;
    if (subject->ready()) adopt_asset();
    if (picture && !drafted_) strike_again();
}

void Workbench::update(float seconds) {
    constexpr float watch_seconds = 0.5F;
    clock += seconds;
    since_strike += seconds;
    since_watch_ += seconds;
    if (since_watch_ > watch_seconds) {
        since_watch_ = 0;
        if (!subject && unopened_.changed()) step_file(0);
        const Result<bool> changed = subject ? subject->follow_files() : false;
        if (!changed) report(changed.error());
        if (changed && *changed && subject->ready()) {
            message.clear();
            adopt_asset();
        }
    }
    const Subject::News news = subject ? subject->poll() : Subject::News();
    if (news.shown && (drafted_ || subject->state() == Subject::State::drafting)) {
        take_edit();
    } else if (news.shown) {
        adopt_asset();
    }
    if (news.message && *news.message) std::tie(message, message_is_fault) = std::pair(**news.message, false);
    if (news.message && !*news.message) report(news.message->error());
    if (drop) drop->advance(seconds);
    if (drop && drop->session().problem()) {
        report(Error::of(drop->session().problem()->fault, drop->session().problem()->remedy));
        drop.reset();
    }
    // What the idle speaker played is dropped, or it would turn up in the plots later.
    if (drop) audition.speaker().take_played();
    scope.add(speaker().take_played());
}

void Workbench::show(Show show) {
    if (const Status possible = check_show(subject->asset(), show, choices.mode); !possible)
        return report(possible.error());
    choices.show = show;
    drop.reset();
    message.clear();
}

Vec3 Workbench::struck_point() const {
    return struck_share_ * static_cast<float>(longest_side(subject->asset().facts));
}

void Workbench::strike(Vec3 point_local) {
    drop.reset();
    struck_share_ = point_local / static_cast<float>(longest_side(subject->asset().facts));
    since_strike = 0;
    audition.strike(point_local);
    weigh_modes();
}

void Workbench::weigh_modes() {
    our_hit_.reset();
    mode_levels_db_.assign(facts.modes.size(), -200);
    const sound::Model* model = audition.model();
    if (model == nullptr || facts.modes.empty()) return;
    const Asset& asset = subject->asset();
    const std::vector<Vec3>& points = asset.surface.positions;
    const Vec3 struck = struck_point();
    const std::size_t vertex =
        std::ranges::min_element(points, {}, [&](const Vec3& point) { return distance(point, struck); }) -
        points.begin();
    for (std::size_t mode = 0; mode < facts.modes.size(); ++mode) {
        const float push = dot(asset.modes.shape(mode, vertex), asset.surface.normals[vertex]);
        mode_levels_db_[mode] =
            20 * std::log10(std::abs(push) * RadiationPattern(asset, mode).greatest() + 1e-20F);
    }
    const float loudest = std::max(std::ranges::max(mode_levels_db_), -200.0F);
    for (float& level : mode_levels_db_) level -= loudest;
}

void Workbench::pick_mode(std::size_t mode) {
    if (mode >= facts.modes.size()) return;
    choices.mode = mode;
    show(choices.shows_mode() ? choices.show : Show::mode);
    clock = 0;
    audition.ring_alone(mode);
}

void Workbench::ring_air_mode(std::size_t mode) {
    drop.reset();
    audition.ring_alone(facts.modes.size() + mode);
}

void Workbench::resize(double factor) {
    const double size = factor * longest_side(subject->asset().facts);
    const double ratio = size / longest_side(subject->original().facts);
    if (std::max(ratio, 1 / ratio) <= max_resize * 1.01) edit(&Subject::set_size, size);
}

void Workbench::toggle_mute() {
    if (facts.modes.empty()) return;
    Match::Edit change = edit_of(subject->asset().match.edits, choices.mode);
    change.gain = change.gain == 0 ? 1 : 0;
    edit(&Subject::set_mode, change);
}

void Workbench::save() {
    if (subject->is_mesh()) {
        if (const Status saved = subject->save(); !saved) return report(saved.error());
        message = "Saved the settings. The asset follows once it is cooked.";
    } else {
        if (subject->state() != Subject::State::exact) return;
        const Result<Path> saved = subject->save_copy();
        if (!saved) return report(saved.error());
        message = "Saved " + saved->string();
    }
    message_is_fault = false;
}

Status Workbench::read_recording(const Path& wav) {
    Result<Hit> hit = Hit::read(wav);
    TETRACHORD_TRY(hit);
    recording = *std::move(hit);
    recording_file = std::filesystem::absolute(wav);
    return {};
}

void Workbench::load_recording(const Path& wav) {
    message.clear();
    if (const Status read = read_recording(wav); !read) report(read.error());
}

const Hit& Workbench::our_hit() {
    return our_hit_ ? *our_hit_ : our_hit_.emplace(audition.record(struck_point(), Hit::longest_seconds));
}

void Workbench::compare(bool recorded) {
    if (!recording) return report(Error::of("no recording is loaded", "Choose one under Match"));
    drop.reset();
    heard_recording_ = recorded;
    audition.hang(subject->shared_asset());  // so that nothing else still rings
    audition.play(recorded ? recording->clip : our_hit().clip);
}

void Workbench::try_on_floor(Trial::Motion motion) {
    drop.reset();
    const Asset& asset = subject->asset();
    if (const Status sprung = check_show(asset, Show::springs, 0);
        !sprung && motion == Trial::Motion::soft_drop)
        return report(sprung.error());
    if (!asset.can_sound() && motion != Trial::Motion::soft_drop)
        return report(Error::of("the asset has no modes", "Solve them first"));
    trial.motion = motion;
    trial.z_up = choices.z_up;
    Result<std::unique_ptr<Drop>> started = Drop::start(asset, trial, gain_db);
    if (!started) return report(started.error());
    drop = *std::move(started);
    message.clear();
    if (!output_) return;
    if (const Status opened = drop->speaker().open(*output_); !opened) report(opened.error());
}

void Workbench::set_gain_db(float decibels) {
    gain_db = decibels;
    audition.set_gain_db(decibels);
}

void Workbench::reset_camera() {
    orbit = {};
    orbit.face(abs(choices.stance() * Vec3(subject->asset().facts.upper - subject->asset().facts.lower)));
}

void Workbench::report(const Error& error) {
    message = error.message();
    if (error.place.empty())
        message[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(message[0])));
    message_is_fault = true;
}

}  // namespace tetrachord::view
