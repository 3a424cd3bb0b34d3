#include "incremental/fault_list.h"

#include <algorithm>
#include <utility>

namespace warren::authoring {

bool FaultList::Has(const Diagnostic& fault) const {
  const auto found = by_file_.find(fault.location.file);
  return found != by_file_.end() &&
         std::any_of(found->second.begin(), found->second.end(), [&](const Diagnostic& each) {
           return each.location.line == fault.location.line &&
                  each.location.column == fault.location.column && each.code == fault.code &&
                  each.severity == fault.severity;
         });
}

void FaultList::Add(const Diagnostic& fault) {
  const std::string& file = fault.location.file;
  by_file_[file].push_back(fault);
  if (fault.severity == Severity::kError) with_errors_.insert(file);
  changes_.insert(file);
}

void FaultList::Clear(const std::string& file) {
  if (by_file_.erase(file) == 0) return;
  with_errors_.erase(file);
  changes_.insert(file);
}

std::set<std::string> FaultList::TakeChanges() { return std::exchange(changes_, {}); }

Status FaultList::All() const {
  Status status;
  for (const auto& [file, faults] : by_file_) {
    for (const Diagnostic& fault : faults) status.Add(fault);
  }
  return status;
}

Status FaultList::ErrorsAndWarningsIn(const std::set<std::string>& files) const {
  std::set<std::string> wanted = with_errors_;
  wanted.insert(files.begin(), files.end());
  Status status;
  for (const std::string& file : wanted) {
    const auto found = by_file_.find(file);
    if (found == by_file_.end()) continue;
    const bool whole = files.contains(file);
    for (const Diagnostic& fault : found->second) {
      if (whole || fault.severity == Severity::kError) status.Add(fault);
    }
  }
  return status;
}

}  // namespace warren::authoring
