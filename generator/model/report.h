#pragma once

#include <string>
#include <vector>

#include "generator/model/sources.h"
#include "warren/result.h"

namespace warren::generator {

/// Collects the faults of one run.
class Report {
 public:
  void Error(const char* code, const Place& place, std::string message);
  void Warning(const char* code, const Place& place, std::string message);
  void Add(const Status& status);

  bool Failed() const { return failed_; }

  /// Each fault once, in order of file and line.
  Status Finish() const;

 private:
  std::vector<Diagnostic> diagnostics_;
  bool failed_ = false;
};

/// `file:line`, for a message that cites a second place.
std::string Cite(const Place& place);

}  // namespace warren::generator
