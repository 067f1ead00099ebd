#include "tools/tetview/window/scope.hpp"

#include <fmt/core.h>

#include <bit>
#include <complex>

#include "runtime/render/widgets.hpp"
#include "tools/tetview/facts.hpp"
#include "tools/tetview/window/colours.hpp"

namespace tetrachord::view {
namespace {

namespace gui = render::gui;

constexpr std::size_t window_samples = 2048;
constexpr std::size_t hop_samples = 256;
constexpr std::size_t max_columns = 400;
constexpr float silence = 1e-5F;  // -100 dBFS
constexpr float plotted_range_db = 75;

ImVec2 to_gui(Vec2 point) {
    return {point.x, point.y};
}

}  // namespace

double Scope::seconds() const {
    return static_cast<double>(max_columns * hop_samples) / sample_rate_;
}

void Scope::add(std::span<const float> samples) {
    if (recent_.empty()) recent_.resize(window_samples - hop_samples);
    for (const float sample : samples) {
        recent_.push_back(sample);
        if (recent_.size() < window_samples) continue;
        if (std::ranges::any_of(recent_, [](float x) { return std::abs(x) > silence; })) add_column();
        recent_.erase(recent_.begin(), recent_.begin() + hop_samples);
    }
}

void Scope::add_column() {
    std::vector<std::complex<float>> spectrum;
    spectrum.reserve(window_samples);
    for (std::size_t i = 0; i < window_samples; ++i) {
        // Hann's window, scaled so that a full-scale sine reads 1.
        spectrum.emplace_back(recent_[i] * (1 - std::cos(static_cast<float>(2 * pi) * i / window_samples)) *
                              2 / window_samples);
    }
    fourier_transform(spectrum);

    Column& column = columns_.emplace_back();
    const auto extremes =
        std::ranges::minmax(std::span(recent_).subspan((window_samples - hop_samples) / 2, hop_samples));
    column.low = extremes.min;
    column.high = extremes.max;
    const auto bin_at = [&](double row) {
        const double hz = frequency_at(row / rows);
        return std::min<std::size_t>(std::lround(hz * window_samples / sample_rate_), window_samples / 2);
    };
    for (std::size_t row = 0, first = bin_at(0); row < rows; ++row) {
        const std::size_t next = bin_at(row + 1.0);
        float power = 1e-20F;
        for (std::size_t bin = first; bin < std::max(next, first + 1); ++bin)
            power = std::max(power, norm(spectrum[bin]));
        column.levels_db[row] = 10 * std::log10(power);
        first = next;
    }
    if (columns_.size() > max_columns) columns_.pop_front();
    texture_.reset();
}

void Scope::show() {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float gap = gui::em(0.3F);
    const Vec2 wave(room.x, std::round(0.28F * room.y));
    show_waveform({at.x, at.y}, wave);
    show_spectrogram({at.x, at.y + wave.y + gap}, {room.x, room.y - wave.y - gap});
}

void Scope::show_waveform(Vec2 corner, Vec2 size) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(to_gui(corner), to_gui(corner + size), gui::well);
    float peak = silence;
    for (const Column& column : columns_) peak = std::max({peak, column.high, -column.low});
    const Vec2 scale(size.x / max_columns, -0.47F * size.y / peak);
    const Vec2 origin = corner + Vec2(0, size.y / 2);
    for (int i = 0; const Column& column : columns_) {
        list.AddRectFilled(to_gui(origin + scale * Vec2(i, column.high) - Vec2(0, 0.5F)),
                           to_gui(origin + scale * Vec2(i + 1, column.low) + Vec2(0, 0.5F)), gui::cool);
        ++i;
    }
    const std::string words =
        columns_.empty() ? "Click the object to hear it"
                         : fmt::format("peak {:.0f} dBFS, {:.1f} s across", 20 * std::log10(peak), seconds());
    list.AddText({corner.x + size.x - ImGui::CalcTextSize(words.c_str()).x - gui::em(0.3F), corner.y},
                 gui::faint, words.c_str());
}

void Scope::show_spectrogram(Vec2 corner, Vec2 size) {
    if (!texture_) {
        float top_db = -200;
        for (const Column& column : columns_) top_db = std::max(top_db, std::ranges::max(column.levels_db));
        render::Image image{{max_columns, rows}, std::vector(max_columns * rows, colour_at(level_ramp, 0))};
        for (std::size_t x = 0; x < columns_.size(); ++x) {
            for (std::size_t row = 0; row < rows; ++row) {
                const float share = 1 + (columns_[x].levels_db[row] - top_db) / plotted_range_db;
                image.pixels[(rows - 1 - row) * max_columns + x] = colour_at(level_ramp, share);
            }
        }
        texture_.emplace(std::move(image), render::Texture::Content::data);
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Vec2 half_texel(0.5F / max_columns, 0.5F / rows);
    // ImTextureID is a pointer or an integer, by ImGui's version.
    list.AddImage(std::bit_cast<ImTextureID>(std::uintptr_t{texture_->name()}), to_gui(corner),
                  to_gui(corner + size), to_gui(half_texel), to_gui(1.0F - half_texel));
    for (const double hz : {100, 1000, 10000}) {
        const std::string label = with_unit(hz, "Hz");
        const ImVec2 extent = ImGui::CalcTextSize(label.c_str());
        const Vec2 tick = corner + size * Vec2(1, 1 - frequency_share(hz));
        list.AddLine(to_gui(tick), {tick.x - gui::em(0.3F), tick.y}, gui::faint);
        list.AddText({tick.x - extent.x - gui::em(0.5F), tick.y - extent.y / 2}, gui::faint, label.c_str());
    }
}

}  // namespace tetrachord::view
