#include "runtime/render/window.hpp"

#include <SFML/System/Clock.hpp>
#include <SFML/System/Err.hpp>
#include <SFML/System/Sleep.hpp>
#include <SFML/Window/Context.hpp>
#include <SFML/Window/Event.hpp>
#include <SFML/Window/Window.hpp>
#include <cstdlib>

#include "formats/os/system.hpp"
#include "runtime/render/desktop.hpp"
#include "runtime/render/gl.hpp"

namespace tetrachord::render {
namespace {

/// Empty for a key that has none.
std::string key_name(sf::Keyboard::Key key) {
    using Key = sf::Keyboard;
    static constexpr std::pair<Key::Key, const char*> names[] = {{Key::Space, "space"},
                                                                 {Key::Enter, "enter"},
                                                                 {Key::Backspace, "backspace"},
                                                                 {Key::Up, "up"},
                                                                 {Key::Down, "down"},
                                                                 {Key::Left, "left"},
                                                                 {Key::Right, "right"},
                                                                 {Key::Hyphen, "minus"},
                                                                 {Key::Subtract, "minus"},
                                                                 {Key::Equal, "equals"},
                                                                 {Key::Add, "equals"},
                                                                 {Key::Comma, "comma"},
                                                                 {Key::Period, "period"},
                                                                 {Key::Escape, "escape"},
                                                                 {Key::Tab, "tab"},
                                                                 {Key::LShift, "shift"},
                                                                 {Key::RShift, "shift"},
                                                                 {Key::LControl, "control"},
                                                                 {Key::RControl, "control"},
                                                                 {Key::Delete, "delete"},
                                                                 {Key::Home, "home"},
                                                                 {Key::End, "end"},
                                                                 {Key::PageUp, "page_up"},
                                                                 {Key::PageDown, "page_down"}};
    if (key >= Key::A && key <= Key::Z) return {static_cast<char>('a' + (key - Key::A))};
    if (key >= Key::Num0 && key <= Key::Num9) return std::to_string(key - Key::Num0);
    if (key >= Key::Numpad0 && key <= Key::Numpad9) return std::to_string(key - Key::Numpad0);
    const auto found = std::ranges::find(names, key, &std::pair<Key::Key, const char*>::first);
    return found != std::end(names) ? found->second : "";
}

std::string button_name(sf::Mouse::Button button) {
    if (button == sf::Mouse::Left) return "mouse_left";
    if (button == sf::Mouse::Right) return "mouse_right";
    return button == sf::Mouse::Middle ? "mouse_middle" : "";
}

bool is_button(const sf::Event& event) {
    return event.type == sf::Event::MouseButtonPressed || event.type == sf::Event::MouseButtonReleased;
}

void set_key(Input& input, const std::string& key, bool down) {
    if (key.empty() || down == (std::ranges::find(input.held, key) != input.held.end())) return;
    input.changes.push_back({key, down});
    if (down) {
        input.held.push_back(key);
    } else {
        std::erase(input.held, key);
    }
}

void take_event(Input& input, const sf::Event& event) {
    if (event.type == sf::Event::KeyPressed || event.type == sf::Event::KeyReleased) {
        set_key(input, key_name(event.key.code), event.type == sf::Event::KeyPressed);
    } else if (is_button(event)) {
        input.pointer = {event.mouseButton.x, event.mouseButton.y};
        set_key(input, button_name(event.mouseButton.button), event.type == sf::Event::MouseButtonPressed);
    } else if (event.type == sf::Event::MouseMoved) {
        const Vec2 pointer(event.mouseMove.x, event.mouseMove.y);
        input.motion += pointer - std::exchange(input.pointer, pointer);
    } else if (event.type == sf::Event::MouseWheelScrolled) {
        if (event.mouseWheelScroll.wheel == sf::Mouse::VerticalWheel)
            input.wheel += event.mouseWheelScroll.delta;
    } else if (event.type == sf::Event::TextEntered) {
        input.typed += static_cast<char32_t>(event.text.unicode);
    } else if (event.type == sf::Event::LostFocus) {
        // Their releases will go to another window.
        while (!input.held.empty()) set_key(input, std::string(input.held.back()), false);
    } else if (event.type == sf::Event::Closed) {
        input.closed = true;
    }
}

float chosen_scale(float of_desktop) {
    const std::string setting = environment_path("TETRACHORD_SCALE").string();
    const float scale = setting.empty() ? of_desktop : std::strtof(setting.c_str(), nullptr);
    return scale >= 0.5F && scale <= 4 ? scale : 1;
}

sf::String from_utf8(const std::string& text) {
    return sf::String::fromUtf8(text.begin(), text.end());
}

}  // namespace

struct Window::State {
    sf::Window window;
    float scale = 1;
    bool software = false;
    sf::Clock since_poll;
    sf::Clock since_present;
    Input input;
    std::optional<sf::Event> put_off;
};

Window::Window() : state_(std::make_unique<State>()) {}
Window::~Window() = default;

Result<std::unique_ptr<Window>> Window::open(const std::string& title, Size size,
                                             const std::string& otherwise) {
    const Result<float> scale = desktop_scale();
    if (!scale) return Error::of(scale.error().fault, otherwise);
    sf::err().rdbuf(nullptr);  // it warns of what is either harmless or reported below

    std::unique_ptr<Window> self(new Window);
    State& state = *self->state_;
    state.scale = chosen_scale(*scale);
    const sf::VideoMode desktop = sf::VideoMode::getDesktopMode();
    size = min(Size(Vec2(size) * state.scale), Size(desktop.width, desktop.height));
    state.window.create(sf::VideoMode(size.x, size.y), from_utf8(title), sf::Style::Default,
                        sf::ContextSettings(24, 0, 0, 3, 3, sf::ContextSettings::Core));
    if (const Status status = load_gl(&sf::Context::getFunction); !status) {
        return Error::of(status.error().fault, otherwise);
    }
    state.window.setKeyRepeatEnabled(false);
    state.window.setVerticalSyncEnabled(true);
    state.software = gl_is_software();
    // With no window manager to place it, SFML 2.5 can leave it hanging off the bottom of the screen.
    if (state.window.getPosition().y + size.y > static_cast<int>(desktop.height)) {
        state.window.setPosition(
            (sf::Vector2i(desktop.width, desktop.height) - sf::Vector2i(size.x, size.y)) / 2);
    }
    return self;
}

Size Window::size() const {
    const sf::Vector2u size = state_->window.getSize();
    return {size.x, size.y};
}

float Window::scale() const {
    return state_->scale;
}

Input Window::poll() {
    Input& input = state_->input;
    input = {
        .held = input.held, .pointer = input.pointer, .seconds = state_->since_poll.restart().asSeconds()};

    // A button's change has a frame to itself, so that however slow the frames, no click or drag is lost.
    if (state_->put_off) {
        take_event(input, *std::exchange(state_->put_off, std::nullopt));
        return input;
    }
    for (sf::Event event{}; state_->window.pollEvent(event);) {
        if (is_button(event) && input.motion != Vec2(0)) {
            state_->put_off = event;
        } else {
            take_event(input, event);
        }
        if (is_button(event)) break;
    }
    return input;
}

void Window::present(const std::function<void()>& meanwhile) {
    const sf::Time moment = sf::milliseconds(3);
    if (state_->software) {
        GLsync drawn = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        while (gl.ClientWaitSync(drawn, GL_SYNC_FLUSH_COMMANDS_BIT, 1000 * moment.asMicroseconds()) ==
               GL_TIMEOUT_EXPIRED) {
            meanwhile();
        }
        gl.DeleteSync(drawn);
    }
    state_->window.display();

    // Drawing in software competes with the sound for the processor; a card without vertical sync would spin.
    const sf::Time shortest_frame = sf::seconds(state_->software ? 1.0F / 30 : 1.0F / 250);
    while (state_->since_present.getElapsedTime() < shortest_frame) {
        meanwhile();
        sf::sleep(std::min(moment, shortest_frame - state_->since_present.getElapsedTime()));
    }
    state_->since_present.restart();
}

void Window::set_title(const std::string& title) {
    state_->window.setTitle(from_utf8(title));
}

}  // namespace tetrachord::render
