#include "generator/model/report.h"

#include <algorithm>
#include <tuple>

#include "generator/model/strings.h"

namespace warren::generator {
namespace {

auto Key(const Diagnostic& d) {
  return std::tie(d.location.file, d.location.line, d.location.column, d.code, d.message);
}

}  // namespace

void Report::Error(const char* code, const Place& place, std::string message) {
  diagnostics_.push_back({code, std::move(message), Locate(place)});
  failed_ = true;
}

void Report::Warning(const char* code, const Place& place, std::string message) {
  diagnostics_.push_back({code, std::move(message), Locate(place), Severity::kWarning});
}

void Report::Add(const Status& status) {
  diagnostics_.insert(diagnostics_.end(), status.Diagnostics().begin(), status.Diagnostics().end());
  failed_ = failed_ || !status;
}

Status Report::Finish() const {
  std::vector<Diagnostic> sorted = diagnostics_;
  std::sort(sorted.begin(), sorted.end(),
            [](const Diagnostic& a, const Diagnostic& b) { return Key(a) < Key(b); });
  Status status;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i == 0 || Key(sorted[i]) != Key(sorted[i - 1])) status.Add(sorted[i]);
  }
  return status;
}

std::string Cite(const Place& place) {
  return place.line < 0 ? place.source->path : Cat(place.source->path, ":", place.line + 1);
}

}  // namespace warren::generator
