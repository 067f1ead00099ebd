#include "runtime/render/drawing.hpp"

#include <algorithm>

#include "formats/os/text.hpp"

namespace tetrachord::render {

Finish finish_of(const Material& material) {
    const std::string name = lower_case(material.name);
    const auto named = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(
            words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
    };
    Finish finish{material.colour, material.shine, material.metallic};
    if (material.metallic > 0.5F) {
        finish.grain = Grain::brushed;
    } else if (material.cross_young_ratio > 0 || named({"wood"})) {
        finish.grain = Grain::wood;
    } else if (named({"stone", "granite", "marble", "concrete", "slate", "brick", "cork", "foam"})) {
        finish.grain = Grain::stone;
    } else if (named({"glass", "crystal", "acrylic"}) || name == "ice") {
        finish.opacity = 0.07F;
    } else if (named({"jelly", "gel"})) {
        finish.opacity = 0.72F;
        finish.glow = 0.25F;
    }
    return finish;
}

float tile_for(float distance) {
    const float wanted = 0.45F * distance;
    const float decade = std::pow(10.0F, std::floor(std::log10(wanted)));
    return decade * (wanted >= 5 * decade ? 5.0F : wanted >= 2 * decade ? 2.0F : 1.0F);
}

void Drawing::clear() {
    lights.clear();
    ground.reset();
    objects.clear();
    sprites.clear();
    lines.clear();
    liquid.clear();
}

Light Drawing::sun() const {
    const auto found = std::ranges::find(lights, Light::Kind::sun, &Light::kind);
    Light sun = found != lights.end() ? *found : Light{};
    if (found == lights.end()) {
        sun.direction = {0.46F, -0.74F, -0.49F};
        sun.colour = {1, 0.96F, 0.9F};
        sun.intensity = lights.empty() ? 1.15F : 0;
    }
    sun.direction = length(sun.direction) > 0 ? normalize(sun.direction) : Vec3(0, -1, 0);
    return sun;
}

}  // namespace tetrachord::render
