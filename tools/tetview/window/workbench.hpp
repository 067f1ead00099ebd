// All that the viewer holds, and the things that its keys and panels can do.
#pragma once

#include <functional>

#include "tools/tetview/author/shelf.hpp"
#include "tools/tetview/author/subject.hpp"
#include "tools/tetview/window/audition.hpp"
#include "tools/tetview/window/drop.hpp"
#include "tools/tetview/window/orbit.hpp"
#include "tools/tetview/window/picture.hpp"
#include "tools/tetview/window/scope.hpp"
#include "tools/tetview/window/viewer.hpp"

namespace tetrachord::view {

/// How many times larger or smaller than its file an asset can be remade.
inline constexpr float max_resize = 16;

/// It needs a current OpenGL context.
class Workbench {
public:
    /// Unless it is `live`, nothing is played until its speaker is asked to render offline.
    Workbench(std::vector<Path> paths, const ViewerOptions& options, bool live);

    /// If it fails, there is no subject, and `message` also says why.
    Status open(std::size_t index);

    /// To another of the files, wrapping around.
    void step_file(int step);
    void open_source();

    /// Until the subject is cooked.
    Status wait();

    /// False, with a message, the first time that it would lose changes.
    [[nodiscard]] bool may_quit();

    /// Takes in finished cooks, saved files and played sound, and moves time on.
    void update(float seconds);

    void show(Show show);
    void strike(Vec3 point_local);
    void strike_again() { strike(struck_point()); }
    void pick_mode(std::size_t mode);
    void ring_air_mode(std::size_t mode);

    /// Changes the subject, and lets the preview be heard.
    void edit(auto change, const auto&... arguments) {
        message.clear();
        std::invoke(change, *subject, arguments...);
        take_edit();
    }
    void resize(double factor);
    void toggle_mute();
    void save();

    Status read_recording(const Path& wav);
    void load_recording(const Path& wav);
    const Hit& our_hit();

    /// Plays the recording, or else our own hit at the same loudness.
    void compare(bool recorded);
    void compare_in_turn() { compare(!heard_recording_); }

    void try_on_floor(Trial::Motion motion);
    void set_gain_db(float decibels);
    void reset_camera();

    [[nodiscard]] Vec3 struck_point() const;

    /// How loud each mode is for an impact at the struck point, in dB below the loudest.
    [[nodiscard]] const std::vector<float>& mode_levels_db() const { return mode_levels_db_; }

    [[nodiscard]] Speaker& speaker() { return drop ? drop->speaker() : audition.speaker(); }

    const MaterialLibrary presets;
    const Path folder;  // that was named, or else the file
    Shelf shelf;
    std::size_t file_index = 0;
    std::unique_ptr<Subject> subject;
    std::optional<Picture> picture;  // when there is a subject, and it is ready
    std::optional<Path> source;      // of an asset, if it was found
    FactSheet facts;

    Choices choices;
    Orbit orbit;
    Audition audition;
    Scope scope;
    float gain_db = 0;
    std::string part_material = "wood";
    Path recording_file;
    std::optional<Hit> recording;
    Trial trial;
    std::unique_ptr<Drop> drop;

    std::string message;  // the latest news, or fault
    bool message_is_fault = false;
    float clock = 0;           // s
    float since_strike = 1e3;  // s

    void report(const Error& error);

private:
    void leave();
    void take_subject(std::unique_ptr<Subject> opened);
    void take_edit();
    void adopt_asset();
    void meet_asset();
    void weigh_modes();

    std::optional<device::Settings> output_;
    const ViewerOptions options_;
    FileWatch unopened_;               // a file that failed may be mended
    std::map<Path, Design> unsaved_;   // of the meshes that were left
    std::optional<Design> warned_of_;  // as about to be lost
    std::optional<Hit> our_hit_;       // for the latest asset and strike
    bool heard_recording_ = false;     // last of the two
    bool drafted_ = false;             // a change of shape is still to be heard
    bool declared_z_up_ = false;       // by the last asset; the user's own choice holds until that changes
    float since_watch_ = 0;            // s
    Vec3 struck_share_{0};             // of the asset's size, so that it outlasts a remake
    std::vector<float> mode_levels_db_;
};

}  // namespace tetrachord::view
