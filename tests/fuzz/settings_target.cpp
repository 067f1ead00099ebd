#include "tests/fuzz/targets.hpp"
#include "tools/tetview/author/settings_text.hpp"

namespace tetrachord::fuzz {

bool edit_settings(std::string_view bytes) {
    Result<view::SettingsText> text = view::SettingsText::parse(std::string(bytes), "mesh.toml");
    if (!text) return refused(text.error());
    text->set("size", "0.5");
    text->erase("units");
    text->set_entry("parts", "lid", "'tin'");
    text->set_entry("retune", "2", "");
    text->append("materials", "'mine.toml'");
    text->erase("lengthen");
    expect(bool(view::SettingsText::parse(text->bytes(), "mesh.toml")), "edited settings are still TOML");
    return true;
}

}  // namespace tetrachord::fuzz
