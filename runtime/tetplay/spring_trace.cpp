#include "runtime/tetplay/spring_trace.hpp"

#include <fmt/format.h>

#include "runtime/scene/components/soft_system.hpp"

namespace tetrachord {

Status SpringTrace::record(Session& session) {
    if (status_ && !path_.empty()) status_ = append_rows(session);
    return status_;
}

Status SpringTrace::append_rows(Session& session) {
    auto* soft = session.scene().find_system<SoftSystem>();
    const std::pair source{session.generation(), soft != nullptr ? soft->traces_begun() : 0};
    if (std::exchange(source_, source) != source) file_.reset();
    if (soft == nullptr || source.second == 0) return {};

    std::string text;
    if (!file_) {
        Result<OutputFile> file = OutputFile::create(path_);
        TETRACHORD_TRY(file);
        file_ = *std::move(file);
        rows_ = 0;
        bytes_ = 0;
        text = "time_s,length_m,stretch_m,rate_m_s,tension_n\n";
    }
    for (const auto& [tick, sample] : soft->take_samples()) {
        if (rows_ == max_rows) break;
        ++rows_;
        fmt::format_to(std::back_inserter(text), "{:.7f},{},{},{},{}\n", tick + sample.time, sample.length,
                       sample.stretch, sample.rate, sample.tension);
    }
    return file_->write(std::exchange(bytes_, bytes_ + text.size()), text);
}

Status SpringTrace::commit(Session& session) {
    if (path_.empty()) return {};
    TETRACHORD_TRY(record(session));
    if (file_) return file_->commit();
    return Error{path_.string(), "the scene traces no spring", "Add trace = true to one of its springs"};
}

}  // namespace tetrachord
