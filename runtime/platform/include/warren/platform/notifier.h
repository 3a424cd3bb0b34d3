#pragma once

#include <map>
#include <string>
#include <vector>

namespace warren::platform {

/// Hears from the operating system what happens in folders. Where that has no such service, has run
/// out of watches or cannot see a change, as on a network drive, it hears nothing.
class Notifier {
 public:
  struct Event {
    /// Empty when events were lost.
    std::string path;
    bool is_folder = false;
    /// Whether the file has been written to, and not yet closed.
    bool unfinished = false;
  };

  Notifier() = default;
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  ~Notifier();

  /// Not those below it. Asking twice is harmless.
  void Watch(const std::string& folder);
  /// What has happened since the last call. It never waits.
  std::vector<Event> Take();

 private:
  int descriptor_ = -1;
  std::map<int, std::string> folders_;
};

}  // namespace warren::platform
