#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace warren::platform {

/// Hears from the operating system what happens in folders. Where that has no such service, has run
/// out of watches or cannot see a change, as on a network drive, it hears nothing.
class Notifier {
 public:
  struct Event {
    /// Empty when events may have been lost.
    std::string path;
    bool is_folder = false;
    /// Whether the file has been written to, and not yet closed.
    bool unfinished = false;
  };

  Notifier() = default;
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  ~Notifier();

  /// Not those below it. Asking twice is harmless. What happens in a folder that is watched by
  /// several paths is told once for each.
  void Watch(const std::string& folder);
  /// Forgets the paths, which may have come to mean other folders. No event is lost for a folder
  /// that is watched again before the next `Take`.
  void ForgetPaths() { folders_.clear(); }
  /// What has happened since the last call. It never waits.
  std::vector<Event> Take();

 private:
  int descriptor_ = -1;
  std::map<int, std::set<std::string>> folders_;
};

}  // namespace warren::platform
