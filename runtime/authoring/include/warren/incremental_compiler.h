#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "warren/authoring.h"

namespace warren {

/// What one update did.
struct Recompilation {
  /// Those that were compiled, without an error. Some may be the same as before.
  std::vector<Template> templates = {};
  /// The names of those that have gone, or were compiled and have an error.
  std::set<std::string> removed = {};
  /// The files whose faults may be different now.
  std::set<std::string> files_checked = {};
  std::set<std::string> files_read = {};
};

/// Compiles a module's templates again and again, each time only those that the changes affect.
/// Its updates add up to what `CompileTemplates` would give.
class IncrementalCompiler {
 public:
  /// Reads nothing yet.
  IncrementalCompiler(Schema schema, TemplateOptions options);
  IncrementalCompiler(IncrementalCompiler&&) noexcept;
  IncrementalCompiler& operator=(IncrementalCompiler&&) noexcept;
  ~IncrementalCompiler();

  /// The first call compiles everything. For a later one, `changed` has the files that have come,
  /// gone or been edited, each starting with its folder as the options spell it. When a folder or
  /// a link to one has, it also has the options' folder that this is below. Others do no harm.
  Recompilation Update(const std::set<std::string>& changed);

  /// Every fault that the templates have now.
  Status Faults() const;
  /// Every error, but only the warnings in `files`.
  Status Faults(const std::set<std::string>& files) const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace warren
