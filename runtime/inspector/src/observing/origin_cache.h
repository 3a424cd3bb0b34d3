#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "warren/platform/file_stamp.h"
#include "warren/template_origins.h"

namespace warren::inspector {

/// Where templates set their values. Any thread may ask.
class OriginCache {
 public:
  /// Compiles again when a file that it read has changed, or the world's `revision` of its
  /// templates has. While the files are broken, it gives what it last found.
  Result<std::vector<ValueOrigin>> Find(std::span<const ModuleTemplates> modules,
                                        const std::string& name, std::size_t node,
                                        std::size_t revision);

 private:
  struct Entry {
    std::vector<ValueOrigin> origins;
    std::map<std::string, platform::FileStamp> files;
    std::size_t revision = 0;
  };

  std::mutex mutex_;
  std::map<std::pair<std::string, std::size_t>, Entry> entries_;
};

}  // namespace warren::inspector
