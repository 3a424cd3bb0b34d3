#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "warren/result.h"

namespace warren::authoring {

/// The faults that a module's templates have now, by the file that each is in.
class FaultList {
 public:
  /// Whether one with that place and code is listed, whatever its words.
  bool Has(const Diagnostic& fault) const;
  /// Add those of one file in order of position.
  void Add(const Diagnostic& fault);
  void Clear(const std::string& file);
  /// The files that have gained or lost any since the last call.
  std::set<std::string> TakeChanges();

  Status All() const;
  Status ErrorsAndWarningsIn(const std::set<std::string>& files) const;

 private:
  std::map<std::string, std::vector<Diagnostic>> by_file_;
  std::set<std::string> with_errors_;
  std::set<std::string> changes_;
};

}  // namespace warren::authoring
