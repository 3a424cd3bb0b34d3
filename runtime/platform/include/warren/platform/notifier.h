#pragma once

#include <memory>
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
    /// Whether the file has been written to, and not yet closed. Only Linux says.
    bool unfinished = false;
  };

  Notifier();
  Notifier(const Notifier&) = delete;
  Notifier& operator=(const Notifier&) = delete;
  ~Notifier();

  /// Not those below it. Asking twice is harmless. What happens in a folder that is watched by
  /// several paths is told once for each.
  void Watch(const std::string& folder);
  /// Forgets the paths, which may have come to mean other folders. No event is lost for a folder
  /// that is watched again before the next `Take`.
  void ForgetPaths();
  /// What has happened since the last call. It never waits.
  std::vector<Event> Take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warren::platform
