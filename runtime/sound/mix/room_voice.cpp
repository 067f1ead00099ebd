#include "runtime/sound/mix/room_voice.hpp"

#include <algorithm>
#include <cmath>

namespace tetrachord::sound {
namespace {

constexpr int highest_order = 2;
constexpr float nearest_image = 0.25F;  // m

// The images are found again once either end has moved or turned so far, and are faded to slowly, so that a
// tone does not flutter as the sources' centre wanders.
constexpr float noticed_move = 0.2F;    // m
constexpr float noticed_turn = 0.998F;  // the cosine of half the angle: 7 degrees
constexpr float image_fade_seconds = 0.15F;
constexpr float centre_memory_seconds = 0.2F;

constexpr float room_silence = 3e-7F;  // rms, so that its peaks are under -120 dBFS

double volume_of(DVec3 size) {
    return size.x * size.y * size.z;
}

/// The mean time between two reflections.
double free_path_seconds(DVec3 size) {
    return 2 * volume_of(size) / (size.x * size.y + size.y * size.z + size.z * size.x) / sound_speed;
}

/// When the reverberation takes over from the images.
double late_frames(const RoomDef& room, int sample_rate) {
    return (highest_order + 0.5) * free_path_seconds(room.size) * sample_rate;
}

}  // namespace

double absorption(const RoomDef& room) noexcept {
    return -std::expm1(-2 * t60_times_decay * free_path_seconds(room.size) / room.t60);
}

RoomVoice::RoomVoice(const RoomDef& def, int sample_rate)
    : Voice(def.voice, 0),
      size_(def.size),
      sample_rate_(static_cast<float>(sample_rate)),
      longest_early_(
          static_cast<std::size_t>((highest_order + 1.0) * length(size_) / sound_speed * sample_rate)),
      input_(size_.y, static_cast<float>(std::sqrt(1 - absorption(def))), sample_rate_,
             longest_travel_frames(sample_rate)),
      reverb_(def.t60, def.treble, sample_rate),
      sent_(longest_early_),
      crowd_(longest_early_) {
    leave_buses();
    input_.pose = pose();
    // A shell of images at any time holds 4 pi c / V of the direct sound's energy at 1 m, in each second.
    const double lead = late_frames(def, sample_rate) - reverb_.onset_frames();
    late_delay_ = static_cast<std::size_t>(std::max(0.0, lead));
    late_gain_ = static_cast<float>(std::sqrt(4 * pi * sound_speed / (volume_of(size_) * sample_rate)) *
                                    std::exp(-t60_times_decay * lead / (def.t60 * sample_rate_)));
}

RoomVoice::Images RoomVoice::images_for(Vec3 source, const Pose& listener) const noexcept {
    Images images{source, listener};
    const Vec3 corner = size_ * Vec3(-0.5F, 0, -0.5F);
    const Vec3 from = clamp(source - corner, Vec3(0), size_);
    const Pose ears{clamp(listener.position - corner, Vec3(0), size_), listener.rotation};
    std::size_t count = 0;
    constexpr int side = 2 * highest_order + 1;
    for (int i = 0; i < side * side * side; ++i) {
        const glm::ivec3 cell = glm::ivec3(i % side, i / side % side, i / (side * side)) - highest_order;
        const int order = std::abs(cell.x) + std::abs(cell.y) + std::abs(cell.z);
        if (order == 0 || order > highest_order) continue;
        const Vec3 mirrored(abs(cell) % 2);
        const Vec3 place = (Vec3(cell) + mirrored) * size_ + (1.0F - 2.0F * mirrored) * from;
        const float further = std::max(0.0F, distance(place, ears.position) - distance(from, ears.position));
        Image& image = cell == glm::ivec3(0, -1, 0) ? images.floor : images.others.at(count++);
        image = {
            static_cast<std::size_t>(std::lround(further * input_.frames_per_metre)),
            ear_gains(ears, place, nearest_image) * std::pow(input_.reflectance, static_cast<float>(order))};
    }
    assert(count == images.others.size());
    return images;
}

void RoomVoice::follow_sources(const RenderContext& context, bool at_once) noexcept {
    const Vec3 source =
        input_.weight > 1e-30 ? pose().to_local(input_.moment / input_.weight) : images_.source;
    const double kept = 1 - block_frames / (centre_memory_seconds * sample_rate_);
    input_.moment *= kept;
    input_.weight *= kept;

    const Pose listener{pose().to_local(context.listener.position),
                        conjugate(pose().rotation) * context.listener.rotation};
    const bool moved = distance(source, images_.source) > noticed_move ||
                       distance(listener.position, images_.listener.position) > noticed_move ||
                       std::abs(dot(listener.rotation, images_.listener.rotation)) < noticed_turn;
    if (!at_once && (!moved || faded_ < 1)) return;
    fading_ = std::exchange(images_, images_for(source, listener));
    faded_ = at_once ? 1 : 0;
}

void RoomVoice::add_early(const RenderContext& context, const Images& images, Ramp share,
                          StereoBlock& out) const noexcept {
    const auto add = [&](const DelayLine& line, const Image& image) {
        const std::span past = line.read(image.delay);
        context.kernels.add_ramped(past, share.from * image.gains.x, share.to * image.gains.x,
                                   out.left.data());
        context.kernels.add_ramped(past, share.from * image.gains.y, share.to * image.gains.y,
                                   out.right.data());
    };
    add(crowd_, images.floor);
    for (const Image& image : images.others) add(sent_, image);
}

Channels RoomVoice::render(RenderContext& context, StereoBlock& out) noexcept {
    input_.pose = pose();
    input_.last_block = std::exchange(input_.block, {});
    const bool fed = input_.send.busy(context.start) || input_.floor.left.busy(context.start);
    if (!fed && !ringing_) return Channels::silent;
    const auto early = static_cast<Frame>(longest_early_);
    follow_sources(context, !ringing_ || context.start > last_input_ + early);
    ringing_ = true;

    Block sent;
    input_.crowd.take(context.start, sent);
    crowd_.write(sent);
    input_.send.take(context.start, sent);
    input_.floor.take(context.start, out);
    sent_.write(sent);
    if (context.kernels.mean_square(sent) > 0) last_input_ = context.start + block_frames;

    const Ramp share{faded_, std::min(1.0F, faded_ + block_frames / (image_fade_seconds * sample_rate_))};
    add_early(context, images_, share, out);
    if (faded_ < 1) add_early(context, fading_, {1 - share.from, 1 - share.to}, out);
    faded_ = share.to;

    StereoBlock late;
    reverb_.process(sent_.read(late_delay_), late);
    context.kernels.add_ramped(late.left, late_gain_, late_gain_, out.left.data());
    context.kernels.add_ramped(late.right, late_gain_, late_gain_, out.right.data());

    const float level =
        std::sqrt(context.kernels.mean_square(out.left) + context.kernels.mean_square(out.right));
    if (level * loudness(context) > room_silence) last_heard_ = context.start;
    const Frame quiet = context.start - std::max(last_heard_, last_input_ + early);
    if (!fed && static_cast<double>(quiet) > reverb_.memory_frames()) reset();
    return Channels::stereo;
}

void RoomVoice::reset() noexcept {
    reverb_.clear();
    sent_.clear();
    crowd_.clear();
    input_.moment = DVec3(0);
    input_.weight = 0;
    ringing_ = false;
}

}  // namespace tetrachord::sound
