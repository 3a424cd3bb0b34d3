#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "faults.h"
#include "finder.h"

namespace warren::lua {

/// One version of a file.
struct Code : ScriptText {
  std::string bytecode;
  /// Of the text.
  std::uint64_t hash = 0;

  /// Places a fault in this text, and says what became of the script.
  Diagnostic Describe(const Fault& fault, std::string_view outcome) const;
};

struct Program;

/// What is known of one filename. It lasts as long as its host.
struct Source {
  std::string filename;
  /// The last version that compiled, or null; and why there is none.
  std::shared_ptr<const Code> latest = {};
  std::string lack = {};
  /// The last whose top level ran as an entity's script, with what that required; or null.
  std::shared_ptr<const Program> proven = {};
  /// The text when it was last read, unless it could not be.
  std::optional<std::string> seen = {};
  /// What went wrong when it was first read, until the world has heard.
  Status untold = {};
};

/// One version of a script: its own file, then those that its top level has asked for.
struct Program {
  struct File {
    bool operator==(const File&) const = default;

    Source* source = nullptr;
    /// Null if there was none to be had.
    std::shared_ptr<const Code> code;
  };

  /// Null when it does not have the file.
  const File* Find(std::string_view filename) const;
  /// Whether none of the files has been edited since.
  bool IsLatest() const;
  /// Of the texts.
  std::uint64_t Hash() const;
  /// As `Code::Describe`, in whichever file the fault is.
  Diagnostic Describe(const Fault& fault, std::string_view outcome) const;

  std::vector<File> files;
};

}  // namespace warren::lua
