#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "warren/field_watch.h"
#include "warren/result.h"

namespace warren {

struct RecorderOptions {
  /// How much of the past to keep, in world time. By default it is all that fits.
  double seconds = std::numeric_limits<double>::infinity();
  /// The oldest frames go when the recording would take more memory than this.
  std::size_t max_bytes = std::size_t{256} << 20U;
  /// How often the world's hash is noted. With 0, a world of up to 10,000 entities is hashed in
  /// each frame, and a larger one that much less often. Unloaded sections count too.
  std::size_t frames_per_hash = 1;
};

/// Records a world from now on: each frame's `dt`, and every call by which the host or the network
/// changes it. Frames are numbered as by `FrameCount`. Use it between frames. It may outlive its
/// world, and a world may have several.
class Recorder {
 public:
  static Result<Recorder> Start(World& world, const RecorderOptions& options = {});

  Recorder(Recorder&& other) noexcept;
  Recorder& operator=(Recorder&& other) noexcept;
  ~Recorder();

  /// The frames at whose ends it can put the world. They are equal while it holds nothing.
  std::uint64_t FirstFrame() const;
  std::uint64_t LastFrame() const;
  /// The memory that it holds.
  std::size_t Bytes() const;

  /// Makes the world as it was at the end of that frame. The later frames are kept until the next
  /// `Update`, which takes their place. A success has a warning if the frames that it had to run
  /// again did not give their hashes.
  Status Seek(std::uint64_t frame);
  /// The last changes to a field up to the present frame, at most `count` of them and oldest first.
  /// It runs recorded frames again, and leaves the world as it was.
  Result<std::vector<FieldChange>> FindChanges(const FieldAddress& field, std::size_t count = 1);

  /// Writes the frames that it holds, for `Playback`. The file is replaced atomically.
  Status Save(const std::string& path);
  Result<std::string> SaveToMemory();

 private:
  class State;
  explicit Recorder(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

/// Plays a recording in a world that has the recorded one's modules, templates and services. The
/// world must outlive it.
class Playback {
 public:
  /// Checks the whole recording, and then replaces what the world holds with its start.
  static Result<Playback> Open(World& world, const std::string& path);
  static Result<Playback> OpenFromMemory(World& world, std::string bytes);

  Playback(Playback&& other) noexcept;
  Playback& operator=(Playback&& other) noexcept;
  ~Playback();

  std::size_t FramesLeft() const;
  /// Plays that many frames, or those that are left. It stops with an error after the first whose
  /// hash is not the recorded one.
  Status Play(std::size_t frames = SIZE_MAX);

 private:
  struct State;
  explicit Playback(std::unique_ptr<State> state);
  static Result<Playback> Start(World& world, std::string bytes, const std::string& file);

  std::unique_ptr<State> state_;
};

}  // namespace warren
