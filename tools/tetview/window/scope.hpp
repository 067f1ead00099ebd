// The waveform and spectrogram of the last seconds that had sound in them.
#pragma once

#include <deque>
#include <optional>

#include "runtime/render/resources.hpp"
#include "tools/tetview/author/comparison.hpp"

namespace tetrachord::view {

class Scope {
public:
    static constexpr std::size_t rows = 128;

    struct Column {
        float low = 0;  // the samples' extremes
        float high = 0;
        std::array<float, rows> levels_db{};  // of full scale, by frequency_share
    };

    explicit Scope(int sample_rate) : sample_rate_(sample_rate) {}

    /// Silence is passed over, so that the last sound stays on view.
    void add(std::span<const float> samples);

    [[nodiscard]] const std::deque<Column>& columns() const { return columns_; }

    /// The time that the plots hold.
    [[nodiscard]] double seconds() const;

    /// Fills the present panel.
    void show();

private:
    void add_column();
    void show_waveform(Vec2 corner, Vec2 size) const;
    void show_spectrogram(Vec2 corner, Vec2 size);

    int sample_rate_;
    std::vector<float> recent_;  // a window's worth, and then what has no column yet
    std::deque<Column> columns_;
    std::optional<render::Texture> texture_;  // of the columns as they are
};

}  // namespace tetrachord::view
