#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "finder.h"
#include "machine.h"
#include "warren/lua.h"

namespace warren::lua {

/// One version of a script.
struct Code : ScriptText {
  std::string bytecode;
  /// Of the text.
  std::uint64_t hash = 0;

  /// Places a fault in this text, and says what became of the script.
  Diagnostic Describe(const Fault& fault, std::string_view outcome) const;
};

/// What is known of one filename. It lasts as long as its host.
struct Source {
  /// The last version that compiled, and the last whose top level ran. Either may be null.
  std::shared_ptr<const Code> latest;
  std::shared_ptr<const Code> proven;
  /// The text when it was last read, unless it could not be.
  std::optional<std::string> seen;
};

/// A world's options and compiled scripts. It is a service of the world for as long as it lives.
class Host : public std::enable_shared_from_this<Host> {
 public:
  Host(World& world, std::shared_ptr<ScriptOptions> options);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// The world's host, which is made if need be: a script can get an event before any update.
  static std::shared_ptr<Host> Share(const World& world, const ComponentLoadHandles& handles);

  World& GetWorld() const { return world_; }
  const ScriptOptions& Options() const { return *options_; }
  /// Takes new options, and returns what `Reload` does.
  Status Configure(ScriptOptions options);

  /// Reads and compiles the script on its first use, and reports any fault in that.
  Source& Find(const std::string& filename);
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
  Status Refresh(const std::string& filename, Source& source, bool first) const;

  World& world_;
  std::shared_ptr<ScriptOptions> options_;
  std::map<std::string, Source> sources_;
  Shortage shortage_ = Shortage::kNone;
  /// In this update.
  bool short_of_memory_ = false;
  std::chrono::steady_clock::time_point watched_ = std::chrono::steady_clock::now();
};

}  // namespace warren::lua
