#include "observing/origin_cache.h"

#include <algorithm>

namespace warren::inspector {

Result<std::vector<ValueOrigin>> OriginCache::Find(std::span<const ModuleTemplates> modules,
                                                   const std::string& name, std::size_t node,
                                                   std::size_t revision) {
  constexpr std::size_t kMostEntries = 1000;
  const std::lock_guard lock(mutex_);
  if (entries_.size() > kMostEntries) entries_.clear();
  const auto known = entries_.find({name, node});
  if (known != entries_.end()) {
    bool changed = std::exchange(known->second.revision, revision) != revision;
    for (auto& [path, stamp] : known->second.files) {
      const platform::FileStamp now = platform::FileStamp::Of(path);
      changed = std::exchange(stamp, now) != now || changed;
    }
    if (!changed) return known->second.origins;
  }
  Result<TemplateTrace> traced = TraceTemplate(modules, name, node);
  if (!traced) {
    if (known != entries_.end()) return known->second.origins;
    return Status(traced);
  }
  Entry& entry = entries_[{name, node}];
  entry.origins = std::move(traced->origins);
  entry.revision = revision;
  // A stamp from before the compile is kept, so that a change during it is not missed.
  for (const std::string& path : traced->files_read)
    entry.files.try_emplace(path, platform::FileStamp::Of(path));
  return entry.origins;
}

}  // namespace warren::inspector
