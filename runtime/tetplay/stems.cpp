#include "runtime/tetplay/stems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

#include "formats/os/ledger.hpp"
#include "formats/os/text.hpp"

namespace tetrachord {
namespace {

constexpr std::size_t longest_stem_name = 200;  // bytes; most file systems allow 255
constexpr std::size_t most_open_stems = 200;    // a process may often hold only 1,024 files open

/// Windows opens a device for these names, whatever extension follows.
bool is_windows_device(const std::string& name) {
    const std::string base = lower_case(name.substr(0, name.find('.')));
    const bool port = base.size() == 4 && (base.starts_with("com") || base.starts_with("lpt")) &&
                      base[3] >= '0' && base[3] <= '9';
    return port || base == "con" || base == "prn" || base == "aux" || base == "nul";
}

/// A name that is a plain file's on any system, and is unlike those `taken` even where case is ignored.
std::string stem_file_name(const std::string& entity, std::set<std::string>& taken) {
    std::size_t length = std::min(entity.size(), longest_stem_name);
    while (length > 0 && (entity[length] & 0xC0) == 0x80) --length;  // not inside a UTF-8 character
    std::string plain = entity.substr(0, length);
    const auto forbidden = [](char letter) {
        return std::string_view("/\\:*?\"<>|").find(letter) != std::string::npos;
    };
    std::ranges::replace_if(plain, forbidden, '_');
    if (plain.starts_with('.')) plain[0] = '_';
    if (plain.empty() || is_windows_device(plain)) plain.insert(0, "_");
    std::string name = plain;
    for (int number = 2; !taken.insert(lower_case(name)).second; ++number)
        name = fmt::format("{}_{}", plain, number);
    return name + ".wav";
}

}  // namespace

Result<Stems> Stems::create(const Path& folder, Frame frames, int sample_rate) {
    Stems stems(folder, frames, sample_rate);
    Result<WavFile> trial = WavFile::create(folder / "NAME.wav", stems.layout_);
    TETRACHORD_TRY(trial);
    TETRACHORD_TRY(trial->reserve(frames));
    return stems;
}

Status Stems::claim(const Path& file) {
    return claimed_.insert(file).second ? claim_output(file) : Status();
}

/// Which of several like names gains a number is known only at the end, so `finish` has the last word.
Status Stems::add_track(const std::string& entity) {
    std::set<std::string> none_taken;
    const Path likely = folder_ / stem_file_name(entity, none_taken);
    if (likely_names_.insert(lower_case(likely.string())).second) TETRACHORD_TRY(claim(likely));
    Result<WavFile> wav = WavFile::create(likely, layout_);
    TETRACHORD_TRY(wav);
    const bool parked = tracks_.size() >= most_open_stems;
    if (parked) TETRACHORD_TRY(wav->file().park());
    tracks_.emplace(entity, Track{*std::move(wav), parked});
    return {};
}

Status Stems::record(Session& session, Frame position, std::size_t count) {
    std::vector<float> stereo(2 * count);
    std::map<std::string, std::vector<float>> sums;  // an entity may have several voices
    for (const Stem& stem : session.scene().stems()) {
        if (!tracks_.contains(stem.name)) TETRACHORD_TRY(add_track(stem.name));
        session.engine().read_tap(stem.voice_id(), stereo);
        if (std::ranges::all_of(stereo, [](float sample) { return sample == 0; })) continue;
        std::vector<float>& sum = sums.try_emplace(stem.name, stereo.size()).first->second;
        std::ranges::transform(sum, stereo, sum.begin(), std::plus());
    }
    const Frame wanted = std::clamp(frames_ - position, Frame{0}, static_cast<Frame>(count));
    for (const auto& [name, sum] : sums) {
        Track& track = tracks_.at(name);
        TETRACHORD_TRY(track.wav.write(position, std::span(sum).first(2 * wanted)));
        if (track.parked) TETRACHORD_TRY(track.wav.file().park());
    }
    return {};
}

Status Stems::finish() {
    std::set<std::string> taken;
    for (auto& [name, track] : tracks_) {
        const Path file = folder_ / stem_file_name(name, taken);
        TETRACHORD_TRY(claim(file));
        TETRACHORD_TRY(track.wav.finish(frames_));
        TETRACHORD_TRY(track.wav.file().redirect(file));
        if (track.parked) TETRACHORD_TRY(track.wav.file().park());
    }
    return {};
}

Status Stems::commit() {
    for (auto& [name, track] : tracks_) TETRACHORD_TRY(track.wav.file().commit());
    return {};
}

}  // namespace tetrachord
