#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "file_watcher.h"
#include "warren/module.h"
#include "warren/reload.h"

namespace warren::reload {

/// Follows the library of one `RELOADABLE` module, for one world.
class SystemLibrary {
 public:
  /// An empty `path` is the build's.
  SystemLibrary(const detail::ModuleInfo& module, const std::string& path, double settle_seconds);
  SystemLibrary(const SystemLibrary&) = delete;
  SystemLibrary& operator=(const SystemLibrary&) = delete;
  /// Deletes the files of the copies, which stay loaded.
  ~SystemLibrary();

  void Poll(World& world, ReloadReport& report);

 private:
  Diagnostic Refusal(std::string_view code, const std::string& reason, std::string_view fix) const;
  /// Whether the file is whole, and suits the program.
  Status Check(std::string_view file) const;
  Result<const detail::SystemList*> Load(std::string_view file);

  const detail::ModuleInfo& module_;
  std::string path_;
  FileWatcher watcher_;
  /// The hash of the file whose systems are running, if any.
  std::size_t running_ = 0;
  std::vector<std::string> copies_;
};

}  // namespace warren::reload
