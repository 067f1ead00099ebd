// The settings that springgen and tetconvert share.
#pragma once

#include <cmath>

#include "formats/materials/materials.hpp"
#include "tools/batch/settings.hpp"
#include "tools/springgen/compact/compact.hpp"
#include "tools/springgen/springgen.hpp"

namespace tetrachord::springgen {

/// Must outlive the parse, which writes into it.
class Flags {
public:
    Options options;
    Use use = Use::all;

    explicit Flags(batch::Settings& settings) {
        add_material_flags(settings);
        add_mode_flags(settings);
    }
    Flags(const Flags&) = delete;
    Flags& operator=(const Flags&) = delete;

    /// The presets, and the user's own materials.
    Result<MaterialLibrary> library() const {
        MaterialLibrary all;
        for (const std::string& file : files_) {
            TETRACHORD_TRY(all.load(file));
        }
        return all;
    }

    /// The named material, or else `current`, or else the default; with the overrides applied.
    Result<Material> material(const std::optional<Material>& current = {}) const {
        const Result<MaterialLibrary> known = library();
        TETRACHORD_TRY(known);
        if (current && !name_) {
            // The user's file may hold a newer version of the asset's own material.
            const Result<Material> own = known->find(current->name);
            const Result<Material> preset = MaterialLibrary().find(current->name);
            return overrides_.applied_to(own && !(preset && *preset == *own) ? *own : *current);
        }
        const Result<Material> named = known->find(name_.value_or(std::string(default_material)));
        TETRACHORD_TRY(named);
        return overrides_.applied_to(*named);
    }

    /// The options, with the recording read.
    Result<Options> read_options() const {
        Options all = options;
        if (!recording_) return all;
        const Result<RecordedStrike> strike =
            Path(*recording_).filename() == "none" ? RecordedStrike() : read_strike(*recording_);
        TETRACHORD_TRY(strike);
        all.object.match = *strike;
        return all;
    }

private:
    using Texts = std::vector<std::string>;

    void add_material_flags(batch::Settings& settings) {
        settings.begin_group("Material");
        settings.add_function<std::string>("--material", "NAME",
                                           "A preset such as steel, glass or wood, or one from --materials",
                                           [this](const std::string& name) { set_material(name); });
        settings.add_function<Texts>(
            "--materials", "FILE.toml", "Materials of your own",
            [this](const Texts& files) { files_.insert(files_.end(), files.begin(), files.end()); });
        settings.add("--young", overrides_.young, "PA", "Override Young's modulus");
        settings.add("--poisson", overrides_.poisson, "NU", "Override Poisson's ratio");
        settings.add("--density", overrides_.density, "KG_M3", "Override the density");
        settings.add("--loss", overrides_.loss, "FACTOR", "Replace the damping by a constant loss factor");
        settings.add(
            "--match", recording_, "FILE.wav",
            "Tune it to a recording of the real object being struck; 'none' undoes the modes' tuning");
        settings.add_function<std::string>("--grain", "X,Y,Z",
                                           "The direction of the fibres, as in wood; 'none' removes it",
                                           [this](const std::string& text) { set_grain(text); });
    }

    void add_mode_flags(batch::Settings& settings) {
        settings.begin_group("Modes");
        settings
            .add("--modes", options.modes, "N",
                 fmt::format("Solve the N lowest modes (default: the audible ones, up to {})",
                             audible_mode_cap))
            ->check(between(1, max_modes));
        settings
            .add("--tolerance", options.tolerance, "SHARE", "The frequency error to refine to (default 0.01)")
            ->check(between(1e-4, 0.5));
        settings.add("--effort", options.effort, "TIMES", "Multiply the budget for refinement (default 1)")
            ->check(between(0.01, 100));
        settings.add_function<std::string>(
            "--model", "NAME", "Where the modes come from: fem (default), springs, shell or particles",
            [this](const std::string& name) { set_model(name); });
        settings.add_function<Texts>(
            "--fix", "REGION",
            "Clamp a side (xmin, ymax:0.02, top:10%), a ball (X,Y,Z,R) or a box (X0,Y0,Z0,X1,Y1,Z1). "
            "May be repeated; 'none' frees the object",
            [this](const Texts& regions) { set_fixed(regions); });
        settings
            .add("--imperfection", options.object.imperfection, "SHARE",
                 "How far pairs of equal modes are split when they ring (default 0.002)")
            ->check(between(0.0, Imperfection::largest));
        add_edit_flags(settings);
        settings.add_function<std::string>("--tail", "on|off",
                                           "Carry the band above the solved modes statistically (default on)",
                                           [this](const std::string& word) { set_tail(word); });
        settings.add_switch("--strip", options.strip, "Drop what only the tools need, for shipping");
        settings.add_choice<Use>("--for", use, "Keep only what that use needs, compactly (default all)",
                                 {{"sound", Use::sound},
                                  {"rigid", Use::rigid},
                                  {"soft", Use::soft},
                                  {"scene", Use::scene},
                                  {"all", Use::all}});
    }

    void add_edit_flags(batch::Settings& settings) {
        const auto add = [&](const std::string& flag, const char* type, const char* help, auto read) {
            settings.add_function<Texts>(flag, type, help, [this, flag, read](const Texts& texts) {
                for (const std::string& text : texts) {
                    const Status status = (options.object.edits.*read)(text);
                    if (!status) throw CLI::ValidationError(flag, status.error().message());
                }
            });
        };
        add("--retune", "MODE=FACTOR", "Multiply one mode's frequency. May be repeated",
            &EditRequests::read_pitch);
        add("--lengthen", "MODE=FACTOR", "Multiply one mode's T60. May be repeated", &EditRequests::read_t60);
        add("--mute", "MODE,...", "Silence these modes, counted from 1; or 'none'",
            &EditRequests::read_muted);
    }

    /// A new material drops the changes that weaker settings made to the old one.
    void set_material(const std::string& name) {
        name_ = name;
        overrides_ = {};
        options.object.grain.reset();
    }

    /// A settings file may also say true or false.
    void set_tail(const std::string& word) {
        options.tail = word == "on" || word == "true";
        if (!options.tail && word != "off" && word != "false")
            throw CLI::ValidationError("--tail", "'" + word + "' is not on or off");
    }

    void set_model(const std::string& name) {
        const auto found = std::ranges::find(model_names, name);
        if (found == model_names.end()) {
            throw CLI::ValidationError("--model", "'" + name + "' is not fem, springs, shell or particles");
        }
        options.object.model = static_cast<Model>(found - model_names.begin());
    }

    void set_grain(const std::string& text) {
        options.object.grain = DVec3(0);
        if (text == "none") return;
        const std::vector<std::string> words = CLI::detail::split(text, ',');
        DVec3& grain = *options.object.grain;
        bool read = words.size() == 3;
        for (int i = 0; read && i < 3; ++i) read = CLI::detail::lexical_cast(words[i], grain[i]);
        if (!read || !std::isnormal(length(grain))) {
            throw CLI::ValidationError("--grain", "'" + text + "' is not a direction such as 1,0,0");
        }
    }

    void set_fixed(const std::vector<std::string>& regions) {
        options.object.fixed.emplace();
        for (const std::string& region : regions) {
            if (region == "none") continue;
            if (const Status status = check_region(region); !status) {
                throw CLI::ValidationError("--fix", status.error().message());
            }
            options.object.fixed->push_back(region);
        }
    }

    std::optional<std::string> name_;
    std::optional<std::string> recording_;
    std::vector<std::string> files_;
    MaterialOverrides overrides_;
};

}  // namespace tetrachord::springgen
