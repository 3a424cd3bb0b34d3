#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "frame.h"
#include "warren/checkpoint.h"
#include "warren/recording.h"

namespace warren::replay {

/// The frames that a recorder holds, within its limits.
class Window {
 public:
  /// A checkpoint, and the frames that follow it. The next stretch starts where it ends.
  struct Stretch {
    std::uint64_t End() const { return start + frames.size(); }

    std::uint64_t start = 0;
    Checkpoint checkpoint = {};
    /// Whether the last frame of the stretch before cannot be played, and only leads here.
    bool leap = false;
    /// The checkpoint as a scene, if it has been written.
    std::string scene = {};
    std::size_t template_revision = 0;
    std::deque<Frame> frames = {};
    double seconds = 0;
    std::size_t own_bytes = 0;
    std::size_t frame_bytes = 0;
  };

  explicit Window(const RecorderOptions& options) : options_(options) {}

  const std::deque<Stretch>& Stretches() const { return stretches_; }
  bool Empty() const { return stretches_.empty(); }
  std::size_t Bytes() const { return bytes_; }
  /// The last that starts at that frame or before. There must be one.
  const Stretch& StretchOf(std::uint64_t frame) const;

  /// There must be a stretch.
  void Append(Frame frame);
  bool WantsStretch() const;
  /// Starts one from the world as it is now. After a failure the window is empty.
  Status AddStretch(World& world, std::uint64_t frame, bool leap);
  /// Drops the oldest stretches while there is too much. Returns whether any went for lack of room.
  bool Trim();
  void DropAfter(std::uint64_t frame);

 private:
  RecorderOptions options_;
  std::deque<Stretch> stretches_;
  std::size_t bytes_ = 0;
  double seconds_ = 0;
};

}  // namespace warren::replay
