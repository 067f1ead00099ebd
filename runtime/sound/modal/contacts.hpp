// What impacts and lasting contacts do to the two stiff bodies that meet. Audio thread.
#pragma once

#include "runtime/sound/modal/friction_exciter.hpp"

namespace tetrachord::sound {

class ModalContacts {
public:
    explicit ModalContacts(const Settings& settings) noexcept;

    /// Gives each side its pulse of force.
    void apply(RenderContext& context, const VoiceImpact& impact, Frame when) noexcept;

    /// Damps each side, and starts or continues their scraping and rolling.
    void apply(const RenderContext& context, const VoiceContact& contact, Frame when) noexcept;

    /// Before the voices render.
    void render(const RenderContext& context) noexcept { friction_.render(context); }

private:
    Frame contact_frames_;  // how long one report keeps a contact going
    Frame block_ = -1;      // of the last impact
    int followed_ = 0;      // impacts in that block
    FrictionExciter friction_;
};

}  // namespace tetrachord::sound
