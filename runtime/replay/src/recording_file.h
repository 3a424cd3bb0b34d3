#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "frame.h"
#include "warren/result.h"

// The format of warren/formats/recording.proto.
namespace warren::replay {

/// It borrows its bytes.
struct RecordingFile {
  struct Step {
    FrameView frame;
    /// A scene, which takes the place of playing the frame; or empty.
    std::string_view result = {};
  };

  std::uint64_t first_frame = 0;
  /// A scene.
  std::string_view start = {};
  std::vector<Step> steps = {};
};

inline FrameView ViewOf(const Frame& frame) {
  return {frame.calls, frame.commands, frame.dt, frame.system, frame.hash};
}

std::string EncodeRecording(const RecordingFile& recording);
/// Hashes that another release worked out in another way are left out.
Result<RecordingFile> DecodeRecording(std::string_view bytes, const std::string& file);

}  // namespace warren::replay
