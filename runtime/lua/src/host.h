#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <string>

#include "program.h"
#include "world_access.h"

namespace warren::lua {

/// A world's options and compiled scripts. It is a service of the world for as long as it lives.
class Host : public std::enable_shared_from_this<Host> {
 public:
  Host(World& world, std::shared_ptr<Commons> commons);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// The world's host, which is made if need be: a script can get an event before any update.
  static std::shared_ptr<Host> Share(const World& world, const ComponentLoadHandles& handles);

  World& GetWorld() const { return world_; }
  Commons& GetCommons() const { return *commons_; }
  /// Takes new options, and returns what `Reload` does.
  Status Configure(ScriptOptions options);

  /// Reads and compiles the script on its first use. It calls none of the game's code.
  Source& Find(const std::string& filename);
  /// Reports any fault in that, once.
  void Tell(Source& source) const;
  /// Starts an update. It reloads, and reports the faults, if it is time to.
  void Watch();
  /// Reports that memory has run out, as soon as it can, and not again until an update has gone by
  /// without that.
  void NoteShortage();

 private:
  enum class Shortage : std::uint8_t { kNone, kUntold, kTold };

  void TellOfShortage();
  /// Reads every script again, and returns the faults that are new.
  Status Reload();
  Status Refresh(Source& source, bool first) const;

  World& world_;
  std::shared_ptr<Commons> commons_;
  std::map<std::string, Source> sources_;
  Shortage shortage_ = Shortage::kNone;
  /// In this update.
  bool short_of_memory_ = false;
  std::chrono::steady_clock::time_point watched_ = std::chrono::steady_clock::now();
};

}  // namespace warren::lua
