#include "tools/tetview/window/workbench.hpp"

#include "formats/rescaled.hpp"

namespace tetrachord::view {

Workbench::Workbench(std::vector<Path> paths, const std::optional<device::Settings>& output)
    : files(std::move(paths)),
      scope(default_sample_rate),
      soft_material(*materials.find("rubber")),
      output_(output) {}

void Workbench::step_file(int step) {
    std::ignore = open((file_index + files.size() + step) % files.size());
}

Status Workbench::open(std::size_t index) {
    const bool another = !subject || index != file_index;
    file_index = index;
    watch_ = {};
    watch_.add(files[file_index]);
    drop.reset();
    message.clear();

    Result<AssetFile> file = open_asset_file(files[file_index]);
    if (!file) {
        picture.reset();
        subject.reset();
        report(file.error());
        return file.error();
    }
    subject.emplace(*std::move(file));
    adopt_asset();
    const bool z_up = subject->asset().upright.axis == 2;
    if (std::exchange(declared_z_up_, z_up) != z_up) choices.z_up = z_up;
    if (!another) return {};
    reset_camera();
    if (audition.model() != nullptr) {
        struck_share_ = sound::liveliest_point(*audition.model()) /
                        static_cast<float>(longest_side(subject->asset().facts));
    }
    weigh_modes();
    return {};
}

void Workbench::adopt_asset() {
    const Asset& asset = subject->asset();
    picture.emplace(subject->shared_asset());
    facts = fact_sheet(subject->shown());
    audition.hang(subject->shared_asset());
    choices.mode = std::min(choices.mode, std::max<std::size_t>(facts.modes.size(), 1) - 1);
    if (!check_show(asset, choices.show, choices.mode)) choices.show = Show::surface;
    weigh_modes();
}

void Workbench::update(float seconds) {
    constexpr float watch_seconds = 0.5F;
    clock += seconds;
    since_strike += seconds;
    since_watch_ += seconds;
    if (since_watch_ > watch_seconds) {
        since_watch_ = 0;
        if (watch_.changed()) step_file(0);
    }
    if (subject && subject->poll()) adopt_asset();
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

void Workbench::remake(const Material& material, double size) {
    message.clear();
    subject->remake(material, size);
    adopt_asset();
    strike_again();
}

void Workbench::resize(double factor) {
    const double size = factor * longest_side(subject->asset().facts);
    const double ratio = size / longest_side(subject->original().facts);
    if (std::max(ratio, 1 / ratio) <= max_resize) remake(Material(subject->asset().material), size);
}

void Workbench::save_copy() {
    const Result<Path> saved = subject->save_copy();
    if (!saved) return report(saved.error());
    message = "Saved " + saved->string();
    message_is_fault = false;
}

void Workbench::drop_soft() {
    drop.reset();
    if (const Status sprung = check_show(subject->cooked(), Show::springs, 0); !sprung)
        return report(sprung.error());
    Result<std::unique_ptr<Drop>> started =
        Drop::start(subject->cooked(), soft_material, choices.z_up, gain_db);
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
