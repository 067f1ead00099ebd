// All that the viewer holds, and the things that its keys and panels can do.
#pragma once

#include "formats/materials/materials.hpp"
#include "tools/tetview/window/audition.hpp"
#include "tools/tetview/window/drop.hpp"
#include "tools/tetview/window/orbit.hpp"
#include "tools/tetview/window/picture.hpp"
#include "tools/tetview/window/scope.hpp"
#include "tools/tetview/window/subject.hpp"

namespace tetrachord::view {

/// How many times larger or smaller than its file an asset can be remade.
inline constexpr float max_resize = 16;

/// It needs a current OpenGL context.
class Workbench {
public:
    /// With no `output`, nothing is played until its speaker is asked to render offline.
    Workbench(std::vector<Path> paths, const std::optional<device::Settings>& output);

    /// If it fails, there is no subject, and `message` also says why.
    Status open(std::size_t index);

    /// To another of the files, wrapping around. A step of 0 reads the same one again.
    void step_file(int step);

    /// Takes in finished cooks, saved files and played sound, and moves time on.
    void update(float seconds);

    void show(Show show);
    void strike(Vec3 point_local);
    void strike_again() { strike(struck_point()); }
    void pick_mode(std::size_t mode);
    void ring_air_mode(std::size_t mode);
    void remake(const Material& material, double size);
    void resize(double factor);
    void save_copy();
    void drop_soft();
    void set_gain_db(float decibels);
    void reset_camera();

    [[nodiscard]] Vec3 struck_point() const;

    /// How loud each mode is for an impact at the struck point, in dB below the loudest.
    [[nodiscard]] const std::vector<float>& mode_levels_db() const { return mode_levels_db_; }

    [[nodiscard]] Speaker& speaker() { return drop ? drop->speaker() : audition.speaker(); }

    const MaterialLibrary materials;
    const std::vector<Path> files;
    std::size_t file_index = 0;
    std::optional<Subject> subject;
    std::optional<Picture> picture;  // when there is a subject
    FactSheet facts;

    Choices choices;
    Orbit orbit;
    Audition audition;
    Scope scope;
    float gain_db = 0;
    Material soft_material;
    std::unique_ptr<Drop> drop;

    std::string message;  // the latest news, or fault
    bool message_is_fault = false;
    float clock = 0;           // s
    float since_strike = 1e3;  // s

    void report(const Error& error);

private:
    void adopt_asset();
    void weigh_modes();

    std::optional<device::Settings> output_;
    FileWatch watch_;
    bool declared_z_up_ = false;  // by the last asset; the user's own choice holds until that changes
    float since_watch_ = 0;       // s
    Vec3 struck_share_{0};        // of the asset's size, so that it outlasts a remake
    std::vector<float> mode_levels_db_;
};

}  // namespace tetrachord::view
