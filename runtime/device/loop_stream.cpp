#include "runtime/device/loop_stream.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <utility>

#include "runtime/device/samples.hpp"

namespace tetrachord::device {
namespace {

constexpr double frozen_seconds =
    0.5;                             // an unplugged device may go on answering, with cursors that stand still
constexpr Frame piece_frames = 512;  // rendered before each lock, so that no lock is held for long

}  // namespace

LoopStream::LoopStream(const Settings& settings, Opener open, Pull pull)
    : rate_(settings.sample_rate),
      lead_(rate_ * settings.latency_ms / 1000),
      open_(std::move(open)),
      pull_(std::move(pull)),
      pacer_(settings.sample_rate),
      samples_(2 * piece_frames) {}

void LoopStream::poll(double now) {
    if (!buffer_ && now >= next_opening_) {
        buffer_ = open_(loop_seconds * rate_);
        next_opening_ = now + retry_seconds;
        needs_restart_ = true;
        // Opening can be slow, and `now` is stale by then; the watchdog must not count that time.
        if (buffer_) {
            audible_ = true;
            return;
        }
    }
    Reply reply = Reply::failed;
    if (buffer_) {
        reply = needs_restart_ ? restart(now) : Reply::ok;
        if (reply == Reply::ok) reply = feed(now);
        // Restoring may go on failing for as long as another program holds the device.
        if (reply == Reply::lost) needs_restart_ = true;
        if (reply == Reply::failed || (reply == Reply::lost && buffer_->restore() == Reply::failed))
            buffer_.reset();
    }
    audible_ = reply == Reply::ok;
    if (reply == Reply::ok) {
        pacer_.skip_to(now);
    } else {
        pacer_.drain_until(now, pull_, samples_);
    }
}

LoopBuffer::Reply LoopStream::restart(double now) {
    LoopBuffer::State state;
    Reply reply = buffer_->stop();
    if (reply == Reply::ok) reply = write(0, buffer_->size(), nullptr);
    if (reply == Reply::ok) reply = buffer_->play();
    if (reply == Reply::ok) reply = buffer_->query(state);
    played_ = state.play_cursor;
    written_ = -1;
    restarted_ = last_poll_ = last_progress_ = now;
    needs_restart_ = reply != Reply::ok;
    return reply;
}

LoopBuffer::Reply LoopStream::feed(double now) {
    LoopBuffer::State state;
    if (const Reply reply = buffer_->query(state); reply != Reply::ok) return reply;
    const Frame size = buffer_->size();
    // The cursors wrap, so only the clock can show that a whole lap may have gone by.
    const bool lapped = (now - last_poll_) * static_cast<double>(rate_) > static_cast<double>(size) / 2;
    if (!state.playing || lapped) {
        underruns_ += written_ >= 0 ? 1 : 0;
        // A buffer that stops again before it has played anything will not play at all.
        return lapped || last_progress_ > restarted_ ? restart(now) : Reply::failed;
    }
    last_poll_ = now;

    const Frame advance = (state.play_cursor - played_ % size + size) % size;
    if (advance > 0) last_progress_ = now;
    if (now - last_progress_ > frozen_seconds) return Reply::failed;
    const Frame wipe_from = std::exchange(played_, played_ + advance);

    const Frame committed = played_ + (state.write_cursor - state.play_cursor + size) % size;
    if (written_ < committed) {
        underruns_ += written_ >= 0 ? 1 : 0;
        written_ = committed + lead_ / 2;  // the cursor moves on while the first piece is rendered
        faded_in_ = 0;
    }
    const Reply reply = fill(std::min(committed + lead_, wipe_from + size));
    return reply == Reply::ok ? write(wipe_from, advance, nullptr) : reply;
}

LoopBuffer::Reply LoopStream::fill(Frame end) {
    while (written_ < end) {
        const Frame frames = std::min(piece_frames, end - written_);
        pull_(std::span(samples_).first(2 * frames));
        fade_in(std::span(samples_).first(2 * frames), faded_in_);
        if (const Reply reply = write(written_, frames, samples_.data()); reply != Reply::ok) return reply;
        written_ += frames;
    }
    return Reply::ok;
}

/// Null writes silence.
LoopBuffer::Reply LoopStream::write(Frame from, Frame frames, const float* stereo) {
    assert(from >= 0 && frames >= 0 && frames <= buffer_->size());
    if (frames == 0) return Reply::ok;
    LoopBuffer::Regions regions;
    if (const Reply reply = buffer_->lock(from % buffer_->size(), frames, regions); reply != Reply::ok)
        return reply;
    for (const std::span<std::byte> region : regions) {
        if (stereo == nullptr || region.empty()) {
            std::ranges::fill(region, std::byte{0});
        } else if (buffer_->holds_floats()) {
            std::memcpy(region.data(), stereo, region.size());
            std::advance(stereo, region.size() / sizeof(float));
        } else {
            for (std::size_t at = 0; at < region.size(); at += 2) {
                const std::int16_t word = to_16_bits(*stereo++);
                std::memcpy(&region[at], &word, 2);
            }
        }
    }
    return buffer_->unlock(regions);
}

}  // namespace tetrachord::device
