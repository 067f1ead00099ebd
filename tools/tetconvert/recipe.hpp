// The flags that say how a mesh is cooked. Each can also be set in a TOML file.
#pragma once

#include "formats/container.hpp"
#include "formats/cook_version.hpp"
#include "formats/os/text.hpp"
#include "tools/springgen/flags.hpp"
#include "tools/tetconvert/convert.hpp"
#include "tools/tetconvert/settings.hpp"

namespace tetrachord::convert {

/// Must outlive the parse, which writes into it.
class Recipe {
public:
    Options shape;
    std::optional<std::size_t> max_nodes;
    bool mesh_only = false;
    springgen::Flags sound;

    explicit Recipe(CLI::App& app) : Recipe(app, app.get_options().size()) {}

    /// The settings that the parse was given.
    [[nodiscard]] Settings given() const {
        Settings settings;
        for (const CLI::Option* flag : flags_) {
            if (flag->count() != 0) settings[flag->get_single_name()] = flag->results();
        }
        return settings;
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::vector<std::string> all(flags_.size());
        std::ranges::transform(flags_, all.begin(), &CLI::Option::get_single_name);
        return all;
    }

    /// Differs whenever the cooked result would, but for the material, which an asset holds in full.
    [[nodiscard]] std::uint64_t hash(const Source& source, const std::string& name) const {
        const std::string text = fmt::format("{} {} {} {} {} {} {} {} {}", TETRACHORD_VERSION, cook_version,
                                             name, shape.unit.value_or(0), shape.size.value_or(0),
                                             shape.thickness.value_or(0), static_cast<int>(shape.openings),
                                             shape.tets, mesh_only ? "" : sound.options.recipe());
        return hash_bytes(as_bytes(text), source.hash);
    }

private:
    Recipe(CLI::App& app, std::size_t earlier_flags) : sound(app) {
        CLI::Option* units =
            add_choice<double>(app, "--units", "The source's unit: m (default), cm, mm, in or ft", shape.unit,
                               {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}});
        app.add_option("--size", shape.size, "Scale so that the longest side is this long")
            ->type_name("METRES")
            ->check(between(1e-5, 1e5))
            ->excludes(units)
            ->group("Shape");
        app.add_option("--thickness", shape.thickness,
                       "The wall given to open sheets (default: 1% of the longest side)")
            ->type_name("METRES")
            ->check(between(1e-9, 1e4))
            ->group("Shape");
        add_choice<Openings>(
            app, "--openings", "Whether to cap openings (a solid) or keep them (a sheet); default auto",
            shape.openings,
            {{"auto", Openings::automatic}, {"cap", Openings::cap}, {"keep", Openings::keep}});
        app.add_option("--tets", shape.tets,
                       fmt::format("The budget for the lattice (default {})", default_tets))
            ->type_name("N")
            ->check(between(least_tets, most_tets))
            ->group("Shape");
        app.add_option("--max-nodes", max_nodes, "Refuse a lattice of more nodes, before anything is solved")
            ->type_name("N")
            ->check(between(4, 1e6))
            ->group("Shape");
        app.add_flag("--mesh-only", mesh_only, "Stop before the springs and modes")->group("Shape");
        const std::vector<CLI::Option*> all = app.get_options();
        flags_.assign(all.begin() + static_cast<std::ptrdiff_t>(earlier_flags), all.end());
    }

    template <class Value>
    static CLI::Option* add_choice(CLI::App& app, const std::string& flag, const std::string& help,
                                   auto& target, const std::vector<std::pair<std::string, Value>>& choices) {
        std::vector<std::string> words(choices.size());
        std::ranges::transform(choices, words.begin(), [](const auto& choice) { return choice.first; });
        const auto choose = [=, &target](const std::string& word) {
            const auto found = std::ranges::find(words, word);
            if (found == words.end())
                throw CLI::ValidationError(flag, "'" + word + "' is unknown. " + suggest(word, words));
            target = choices[found - words.begin()].second;
        };
        return app.add_option_function<std::string>(flag, choose, help)
            ->type_name(CLI::detail::join(words, "|"))
            ->group("Shape");
    }

    std::vector<const CLI::Option*> flags_;
};

}  // namespace tetrachord::convert
