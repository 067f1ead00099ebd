#include "tools/tetconvert/report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cereal/external/base64.hpp>
#include <cmath>

#include "formats/os/system.hpp"
#include "formats/os/text.hpp"
#include "formats/wav/wav.hpp"

namespace tetrachord::convert {

extern const std::string_view report_template;  // report.html

namespace {

using Entry = ReportPage::Entry;

constexpr double preview_seconds = 60;  // for each child
constexpr double longest_hit_seconds = 2.5;
constexpr float hit_peak = 0.7F;
constexpr float hit_floor = 1e-3F;  // of the peak

/// Runs one of our programs on the asset, with a file to write as its last argument, and returns that file.
Result<std::string> preview(const std::string& program, std::vector<std::string> arguments,
                            const char* name) {
    const std::optional<Path> found = find_program(program);
    if (!found) return Error::of(program + " is not beside tetconvert, nor on PATH");
    const Result<ScratchFolder> scratch = ScratchFolder::create();
    TETRACHORD_TRY(scratch);
    const Path file = scratch->path() / name;
    arguments.push_back(file.string());
    const Result<Outcome> outcome = run({.program = *found,
                                         .arguments = arguments,
                                         .max_seconds = preview_seconds,
                                         .cancel = &batch::interrupted()});
    TETRACHORD_TRY(outcome);
    if (outcome->succeeded()) return read_file(file, max_wav_bytes);
    const std::size_t said = outcome->err.rfind(program + ": ");
    if (said == std::string::npos) return Error::of(program + " was stopped");
    return Error::of(outcome->err.substr(said, outcome->err.find_last_not_of(".\r\n") + 1 - said));
}

/// In mono, at one peak for all, and cut where it has died away.
Result<std::string> short_hit(const Path& asset, const batch::Figures& figures) {
    // A ball in proportion to the object, as a knuckle is to a mug and a mallet to a bell.
    const double ball = std::clamp(0.03 * length(figures.size), 0.003, 0.03);
    const Result<std::string> bytes =
        preview("tetplay",
                {"strike", asset.string(), fmt::format("--ball={}", ball),
                 fmt::format("--seconds={}", longest_hit_seconds), "--rate=44100", "--gain=-40", "--wav"},
                "hit.wav");
    TETRACHORD_TRY(bytes);
    const Result<Clip> stereo = decode_wav(as_bytes(*bytes));
    TETRACHORD_TRY(stereo);
    Clip mono{.sample_rate = stereo->sample_rate, .channels = 1};
    std::vector<float>& samples = mono.samples;
    float peak = 1e-20F;
    for (std::size_t i = 0; i < stereo->samples.size(); i += stereo->channels)
        peak = std::max(peak, std::abs(samples.emplace_back(stereo->samples[i])));
    const std::size_t fade = mono.sample_rate / 10;
    const auto last = std::find_if(samples.rbegin(), samples.rend(),
                                   [&](float x) { return std::abs(x) > hit_floor * peak; });
    samples.resize(std::min<std::size_t>(samples.size(), samples.rend() - last + fade));
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] *= hit_peak / peak * std::min(1.0F, static_cast<float>(samples.size() - 1 - i) / fade);
    return encode_wav(mono, SampleFormat::int16);
}

/// What is no fault, but is more often a wrong unit, wall or material than what was meant.
std::vector<std::string> doubts_about(const batch::Figures& figures) {
    std::vector<std::string> doubts;
    if (figures.mass > 100) doubts.emplace_back("Heavier than a person can lift.");
    if (figures.lowest_hz > 8000) doubts.emplace_back("So high that it ticks, as a small solid lump does.");
    if (figures.lowest_hz > 0 && figures.lowest_hz < 20)
        doubts.emplace_back("Its lowest mode is below hearing.");
    if (figures.ring_seconds > 60) doubts.emplace_back("Rings for over a minute.");
    return doubts;
}

int suspicion(const Entry& entry) {
    if (!entry.figures) return 1000;
    return static_cast<int>(10 * entry.warnings.size() + doubts_about(*entry.figures).size());
}

std::string escaped(const std::string& text) {
    std::string html;
    for (const char letter : printable(text)) {
        const bool special = std::string_view("&<>\"'").find(letter) != std::string::npos;
        html += special ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
    }
    return html;
}

std::string data_uri(std::string_view type, const std::string& bytes) {
    return fmt::format(
        "data:{};base64,{}", type,
        cereal::base64::encode(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()));
}

std::string number_cell(double value, std::string_view unit) {
    if (!(value > 0)) return "<td></td>";
    return fmt::format(R"(<td class="number" data-key="{}">{} {}</td>)", std::min(value, 1e30),
                       batch::rounded(value), unit);
}

std::string table_row(const Entry& entry) {
    const std::string name = escaped(entry.name);
    std::string row = "<tr><td>";
    if (!entry.picture.empty())
        row += fmt::format(R"(<img alt="" width="160" height="120" src="{}">)",
                           data_uri("image/png", entry.picture));
    row += "</td><td>";
    if (!entry.hit.empty())
        row += fmt::format(
            R"(<button class="play" aria-label="Play {}">&#9654;</button><audio preload="none" src="{}"></audio>)",
            name, data_uri("audio/wav", entry.hit));
    row += fmt::format(R"(</td><td class="name" data-key="{0}">{0}</td>)", name);
    if (const std::optional<batch::Figures>& figures = entry.figures) {
        row += fmt::format(R"(<td data-key="{0}">{0}</td>)", escaped(figures->material));
        row += number_cell(std::max({figures->size.x, figures->size.y, figures->size.z}), "m") +
               number_cell(figures->mass, "kg") + number_cell(figures->lowest_hz, "Hz") +
               number_cell(figures->ring_seconds, "s") + number_cell(figures->bytes / 1e3, "kB");
    } else {
        for (int i = 0; i < 6; ++i) row += "<td></td>";
    }
    row += fmt::format(R"(<td data-key="{}">)", -suspicion(entry));
    const auto add = [&](const char* kind, const std::vector<std::string>& lines) {
        for (const std::string& line : lines)
            row += fmt::format(R"(<p class="{}">{}</p>)", kind, escaped(line));
    };
    if (!entry.figures) add("error", {entry.error});
    add("warning", entry.warnings);
    if (entry.figures) add("doubt", doubts_about(*entry.figures));
    add("note", entry.notes);
    return row + "</td></tr>\n";
}

}  // namespace

void ReportPage::add_asset(const batch::Job& job, const batch::Figures& figures) {
    const Path asset = std::filesystem::absolute(job.output);
    Entry entry{.figures = figures};
    const auto keep = [&](const char* what, Result<std::string> made) {
        if (!made) entry.notes.push_back(fmt::format("No {}: {}", what, made.error().message()));
        return made ? *std::move(made) : std::string();
    };
    entry.picture = keep(
        "picture",
        preview("tetview", {asset.string(), "--no-panels", "--width=240", "--height=180", "--screenshot"},
                "picture.png"));
    if (figures.sounds) entry.hit = keep("hit", short_hit(asset, figures));
    const std::scoped_lock lock(mutex_);
    entries_[{job.input, job.output}] = std::move(entry);
}

void ReportPage::add_result(const batch::Job& job, const Result<batch::Done>& result) {
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[{job.input, job.output}];
    entry.name = job.piece ? job.output.string() : job.input.string();
    if (!result) {
        entry.error = result.error().message();
        return;
    }
    entry.warnings = result->warnings;
    entry.notes.insert(entry.notes.end(), result->lines.begin(), result->lines.end());
}

std::string ReportPage::html() const {
    const std::scoped_lock lock(mutex_);
    std::vector<const Entry*> ranked;
    ranked.reserve(entries_.size());
    for (const auto& [job, entry] : entries_) ranked.push_back(&entry);
    std::ranges::stable_sort(ranked, std::greater(), [](const Entry* entry) { return suspicion(*entry); });
    const auto failed = std::ranges::count_if(ranked, [](const Entry* entry) { return !entry->figures; });
    const auto warned =
        std::ranges::count_if(ranked, [](const Entry* entry) { return !entry->warnings.empty(); });

    constexpr std::string_view slot = "<!-- -->";  // first for the counts, then for the rows
    const std::size_t first = report_template.find(slot);
    const std::size_t second = report_template.rfind(slot);
    std::string page(report_template.substr(0, first));
    page +=
        fmt::format("{} cooked, {} with warnings, {} failed.", std::ssize(ranked) - failed, warned, failed);
    page += report_template.substr(first + slot.size(), second - first - slot.size());
    for (const Entry* entry : ranked) page += table_row(*entry);
    return page.append(report_template.substr(second + slot.size()));
}

}  // namespace tetrachord::convert
