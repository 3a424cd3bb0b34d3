#include "warren/platform/notifier.h"

#include <unistd.h>

#include <map>
#include <set>

#if defined(__linux__)
#include <sys/inotify.h>
#endif

namespace warren::platform {

struct Notifier::State {
  int descriptor = -1;
  std::map<int, std::set<std::string>> folders;
};

Notifier::Notifier() : state_(std::make_unique<State>()) {}

Notifier::~Notifier() {
  if (state_->descriptor >= 0) close(state_->descriptor);
}

void Notifier::ForgetPaths() { state_->folders.clear(); }

#if defined(__linux__)

void Notifier::Watch(const std::string& folder) {
  auto& [descriptor, folders] = *state_;
  if (descriptor < 0) descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  const int watch = inotify_add_watch(descriptor, folder.c_str(),
                                      IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE);
  if (watch >= 0) folders[watch].insert(folder);
}

std::vector<Notifier::Event> Notifier::Take() {
  auto& [descriptor, folders] = *state_;
  std::vector<Event> events;
  if (descriptor < 0) return events;
  alignas(inotify_event) char buffer[4096];
  for (ssize_t size = 0; (size = read(descriptor, buffer, sizeof buffer)) > 0;) {
    for (const char* next = buffer; next < buffer + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(next);
      next += sizeof event + event.len;
      // A folder that is deleted takes its watch with it, and another may have its name already.
      const bool unwatched = (event.mask & IN_IGNORED) != 0 && folders.erase(event.wd) != 0;
      if (unwatched || (event.mask & IN_Q_OVERFLOW) != 0) events.emplace_back();
      const auto paths = folders.find(event.wd);
      if (event.len == 0 || paths == folders.end()) continue;
      for (const std::string& folder : paths->second) {
        events.push_back({folder + (folder.ends_with('/') ? "" : "/") + event.name,
                          (event.mask & IN_ISDIR) != 0, (event.mask & IN_MODIFY) != 0});
      }
    }
  }
  return events;
}

#else

void Notifier::Watch(const std::string& /*folder*/) {}

std::vector<Notifier::Event> Notifier::Take() { return {}; }

#endif

}  // namespace warren::platform
