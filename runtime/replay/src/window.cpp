#include "window.h"

#include <algorithm>
#include <cmath>

#include "codes.h"
#include "scene.h"
#include "warren/introspection.h"

namespace warren::replay {
namespace {

/// Going back runs at most this many frames again, if there is room for the checkpoints.
constexpr std::size_t kFramesPerStretch = 30;

std::size_t BytesOf(const Frame& frame) {
  return sizeof frame + frame.calls.capacity() + frame.commands.capacity();
}

}  // namespace

const Window::Stretch& Window::StretchOf(std::uint64_t frame) const {
  return *std::prev(std::ranges::upper_bound(stretches_, frame, {}, &Stretch::start));
}

void Window::Append(Frame frame) {
  Stretch& last = stretches_.back();
  const Frame& added = last.frames.emplace_back(std::move(frame));
  last.seconds += added.dt;
  seconds_ += added.dt;
  last.frame_bytes += BytesOf(added);
  bytes_ += BytesOf(added);
}

bool Window::WantsStretch() const {
  const Stretch& last = stretches_.back();
  if (last.frame_bytes > options_.max_bytes / 4) return true;
  // The checkpoints are spaced so that they take at most about half of the room.
  const double share =
      static_cast<double>(last.own_bytes) / static_cast<double>(options_.max_bytes);
  return last.frames.size() >= kFramesPerStretch && last.seconds >= 2 * share * options_.seconds;
}

Status Window::AddStretch(World& world, std::uint64_t frame, bool leap) {
  Stretch stretch = {.start = frame, .leap = leap, .template_revision = TemplateRevision(world)};
  Status status = world.Capture(stretch.checkpoint);
  // A recording of everything is there to be saved, which then need not disturb the world.
  if (status && std::isinf(options_.seconds)) {
    Result<std::string> scene = WriteScene(world);
    if (scene) stretch.scene = std::move(*scene);
  }
  stretch.own_bytes = stretch.checkpoint.Bytes() + stretch.scene.size();
  if (status && stretch.own_bytes > options_.max_bytes / 2) {
    status = Error(Code::kNoRoom, "a copy of the world takes ", stretch.own_bytes,
                   " bytes, over half of the recorder's ", options_.max_bytes,
                   ", so nothing is recorded; raise the limit");
  }
  if (!status) {
    *this = Window(options_);
    return status;
  }
  bytes_ += stretches_.emplace_back(std::move(stretch)).own_bytes;
  return {};
}

bool Window::Trim() {
  bool crowded = false;
  while (stretches_.size() > 1) {
    const Stretch& first = stretches_.front();
    const bool old = seconds_ - first.seconds >= options_.seconds;
    if (!old && bytes_ <= options_.max_bytes) break;
    crowded = crowded || !old;
    seconds_ -= first.seconds;
    bytes_ -= first.own_bytes + first.frame_bytes;
    stretches_.pop_front();
  }
  return crowded;
}

void Window::DropAfter(std::uint64_t frame) {
  while (stretches_.back().End() > frame) {
    Stretch& last = stretches_.back();
    if (last.frames.empty()) {
      bytes_ -= last.own_bytes;
      stretches_.pop_back();
      continue;
    }
    last.seconds -= last.frames.back().dt;
    seconds_ -= last.frames.back().dt;
    last.frame_bytes -= BytesOf(last.frames.back());
    bytes_ -= BytesOf(last.frames.back());
    last.frames.pop_back();
  }
}

}  // namespace warren::replay
