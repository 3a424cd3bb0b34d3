#pragma once

#include <cstddef>
#include <mutex>
#include <vector>

#include "warren/platform/file_stamp.h"
#include "warren/profiler.h"

namespace warren::inspector {

/// The world's diagnostics, for as long as they may still hold.
class Notices : public Profiler {
 public:
  static constexpr std::size_t kMost = 100;

  struct Notice {
    Diagnostic diagnostic;
    std::size_t count = 1;
    /// Whether it holds edits of templates back, and so cannot be dismissed.
    bool blocks = false;
    /// That of its file when it was last heard.
    platform::FileStamp stamp = {};
  };

  void OnZoneBegin(const Zone& /*zone*/) override {}
  void OnZoneEnd(const Zone& /*zone*/) override {}
  void OnDiagnostic(const Diagnostic& diagnostic) override;

  /// Forgets those that the world's reloader keeps track of itself. Call it each frame.
  void Sift(const World& world);
  /// The reloader's faults, and then those whose files have not changed since they were heard.
  std::vector<Notice> Current(const World& world);
  void Dismiss();

 private:
  std::mutex mutex_;
  std::vector<Notice> heard_;
  bool sifted_ = true;
};

}  // namespace warren::inspector
