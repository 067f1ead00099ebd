#include "runtime/tetplay/window/live_view.hpp"

namespace tetrachord {
namespace {

constexpr float slow_motion = 0.125F;

/// Flying stops short of the ground, from below which nothing can be seen.
Pose above_ground(const Scene& scene, Pose pose) {
    const bool has_ground = std::ranges::any_of(
        scene.roots(), [&](EntityId id) { return scene.find(id)->kind == EntityKind::ground; });
    if (has_ground) pose.position.y = std::max(pose.position.y, 0.025F * scene.camera().focus);
    return pose;
}

}  // namespace

LiveView::Request LiveView::update(render::Input input, render::Size size) {
    Session& session = player_.session();
    if (std::exchange(generation_, session.generation()) != session.generation()) {
        held_at_.reset();
        painter_.forget_textures();
    }

    const render::Area picture{render::Size(0), size};
    const bool aims = held_at_ || picture.contains(input.pointer);
    const Vec3 ray =
        render::Lens(session.scene().camera(), picture).ray(aims ? input.pointer : Vec2(size) / 2.0F);
    session.scene().aim_direction = ray;
    offer_to_script(input);
    drag_bodies(input, ray);
    Scene& scene = session.scene();
    if (const std::optional<Pose> pose = flight_.steer(scene.camera(), input, size.y)) {
        scene.fly_to(above_ground(scene, *pose));
    }

    if (input.pressed("h") || input.pressed("tab")) overlay_.visible = !overlay_.visible;
    if (input.pressed("v")) painter_.show_particles = !painter_.show_particles;
    Transport transport{input.pressed("p"), input.pressed("n"), input.pressed("t"), input.pressed("r"),
                        input.pressed("m")};
    overlay_.show(player_, input.seconds, transport);
    apply(transport);
    player_.advance();
    Overlay::show_messages(session, painter_.problem());

    if (input.closed || player_.finished()) return Request::quit;
    if (transport.menu) return Request::menu;
    return input.pressed("escape") ? Request::back : Request::stay;
}

const render::Drawing& LiveView::paint(render::Size size) {
    const Scene& scene = player_.session().scene();
    return painter_.paint(scene, scene.camera(), size, player_.blend());
}

/// A key that the script binds is the script's alone, until it is released.
void LiveView::offer_to_script(render::Input& input) {
    std::vector<std::string> taken = script_keys_;
    for (const auto& [key, down] : input.changes) {
        if (!down) {
            if (std::erase(script_keys_, key) > 0) player_.session().key(key, false);
        } else if (!(key == "mouse_left" && input.down("control")) && player_.session().key(key, true)) {
            script_keys_.push_back(key);
            taken.push_back(key);
        }
    }
    for (const std::string& key : taken) input.forget(key);
}

void LiveView::apply(const Transport& transport) {
    if (transport.pause) player_.paused = !player_.paused;
    if (transport.slow) player_.speed = player_.speed < 1 ? 1 : slow_motion;
    if (transport.reset) player_.session().reload();
    if (transport.step) {
        player_.paused = true;
        player_.step();
    }
}

void LiveView::drag_bodies(const render::Input& input, Vec3 ray) {
    Scene& scene = player_.session().scene();
    const Vec3 eye = scene.camera().pose.position;
    if (!held_at_ && (input.pressed("mouse_left") || input.pressed("mouse_middle"))) {
        const std::optional<Pick> pick = scene.pick(eye, ray);
        if (pick && scene.grab(*pick)) held_at_ = pick->distance;
    }
    if (!held_at_) {
        flight_.change_pace(input.wheel);
    } else if (input.down("mouse_left") || input.down("mouse_middle")) {
        *held_at_ *= std::pow(1.1F, input.wheel);
        scene.drag(eye + *held_at_ * ray);
    } else {
        scene.let_go();
        held_at_.reset();
    }
}

}  // namespace tetrachord
