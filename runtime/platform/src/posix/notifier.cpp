#include "warren/platform/notifier.h"

#include <unistd.h>

#if defined(__linux__)
#include <sys/inotify.h>
#endif

namespace warren::platform {

Notifier::~Notifier() {
  if (descriptor_ >= 0) close(descriptor_);
}

#if defined(__linux__)

void Notifier::Watch(const std::string& folder) {
  if (descriptor_ < 0) descriptor_ = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
  const int watch = inotify_add_watch(descriptor_, folder.c_str(),
                                      IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE);
  if (watch >= 0) folders_[watch].insert(folder);
}

std::vector<Notifier::Event> Notifier::Take() {
  std::vector<Event> events;
  if (descriptor_ < 0) return events;
  alignas(inotify_event) char buffer[4096];
  for (ssize_t size = 0; (size = read(descriptor_, buffer, sizeof buffer)) > 0;) {
    for (const char* next = buffer; next < buffer + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(next);
      next += sizeof event + event.len;
      // A folder that is deleted takes its watch with it, and another may have its name already.
      const bool unwatched = (event.mask & IN_IGNORED) != 0 && folders_.erase(event.wd) != 0;
      if (unwatched || (event.mask & IN_Q_OVERFLOW) != 0) events.emplace_back();
      const auto paths = folders_.find(event.wd);
      if (event.len == 0 || paths == folders_.end()) continue;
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
