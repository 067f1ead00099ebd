// What is fuzzed. Each target takes any bytes, and throws if the product breaks one of its promises.
#pragma once

#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "formats/os/files.hpp"

namespace tetrachord::fuzz {

// Each returns whether the product accepted the input.
bool read_mesh(const std::string& extension, std::string_view bytes);
bool read_mtl(std::string_view bytes);
bool read_gltf(std::string_view bytes);
bool read_3mf_model(std::string_view xml);
bool edit_settings(std::string_view bytes);
bool find_partials(std::string_view bytes);
bool play_wav(std::string_view bytes);
bool call_c_api(std::string_view bytes);
bool call_soft_api(std::string_view bytes);
bool use_asset(std::string_view bytes);
bool stage_asset(std::string_view bytes);

/// By the name of its folder in `cases`.
inline const std::map<std::string, bool (*)(std::string_view)> targets{
    {"obj", [](std::string_view bytes) { return read_mesh(".obj", bytes); }},
    {"ply", [](std::string_view bytes) { return read_mesh(".ply", bytes); }},
    {"off", [](std::string_view bytes) { return read_mesh(".off", bytes); }},
    {"stl", [](std::string_view bytes) { return read_mesh(".stl", bytes); }},
    {"mtl", read_mtl},
#ifdef TETRACHORD_ASSIMP
    {"gltf", read_gltf},
    {"three_mf", read_3mf_model},
#endif
    {"settings", edit_settings},
    {"strike", find_partials},
    {"wav", play_wav},
    {"c_api", call_c_api},
    {"soft_api", call_soft_api},
    {"tetc", use_asset},
    {"tetc_scene", stage_asset},
};

/// Writes a file in the run's own folder. Unlike write_file, it does not wait for the disk.
Path scribble(const std::string& name, std::string_view bytes);

inline void expect(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(std::string("broken promise: ") + promise);
}

/// Returns false, as a target does for a refusal.
inline bool refused(const Error& error) {
    expect(!error.fault.empty() && !error.remedy.empty(), "a refusal gives a fault and a remedy");
    return false;
}

inline void expect_limited(std::span<const float> samples) {
    constexpr float ceiling = 0.8913F;  // -1 dBFS
    for (const float sample : samples)
        expect(sample >= -ceiling && sample <= ceiling, "the output stays under -1 dBFS");
}

}  // namespace tetrachord::fuzz
