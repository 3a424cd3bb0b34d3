#include "reporter.h"

#include <algorithm>

#include "warren/text.h"

namespace warren::authoring {
namespace {

constexpr std::size_t kMaxListedPerFile = 1000;
constexpr std::size_t kLongestSuggestedName = 200;

}  // namespace

void Reporter::Error(std::string_view code, const Place& place, std::string message) {
  ++errors_met_;
  Add(Severity::kError, code, place, std::move(message));
}

void Reporter::Warning(std::string_view code, const Place& place, std::string message) {
  Add(Severity::kWarning, code, place, std::move(message));
}

void Reporter::Unknown(std::string_view code, const Place& place, std::string message) {
  if (allow_unknown_) {
    Warning(code, place, std::move(message));
  } else {
    Error(code, place, std::move(message));
  }
}

void Reporter::Duplicate(std::string_view name, const Place& first, const Place& second) {
  Error(code::kDuplicate, second,
        Cat(Quote(name), " is written twice, on lines ", first.Line(), " and ", second.Line(),
            "; keep one"));
}

void Reporter::FileError(std::string_view code, const std::string& path, std::string message) {
  ++errors_met_;
  diagnostics_.push_back({std::string(code), std::move(message), {.file = path}});
}

void Reporter::FileWarning(std::string_view code, const std::string& path, std::string message) {
  diagnostics_.push_back(
      {std::string(code), std::move(message), {.file = path}, Severity::kWarning});
}

void Reporter::Add(Severity severity, std::string_view code, const Place& place,
                   std::string message) {
  std::size_t& count = counts_[{place.file, severity}];
  if (count > kMaxListedPerFile) return;
  if (!listed_.emplace(place.file, place.offset, code, severity).second) return;
  if (++count > kMaxListedPerFile) {
    code = code::kLimit;
    message =
        Cat("this file has more than ", kMaxListedPerFile,
            severity == Severity::kError ? " errors" : " warnings", "; fix these to see the rest");
  }
  diagnostics_.push_back({std::string(code), std::move(message),
                          place.file->Locate(place.offset, place.length), severity});
}

std::string Reporter::Suggest(std::string_view name, std::span<const std::string_view> candidates) {
  if (!CanSuggest() || name.size() > kLongestSuggestedName) return {};
  suggestion_work_ += candidates.size();
  return DidYouMean(name, candidates);
}

Status Reporter::Finish() {
  std::stable_sort(diagnostics_.begin(), diagnostics_.end(), [](const auto& a, const auto& b) {
    return std::tie(a.location.file, a.location.line, a.location.column) <
           std::tie(b.location.file, b.location.line, b.location.column);
  });
  Status status;
  for (Diagnostic& diagnostic : diagnostics_) status.Add(std::move(diagnostic));
  diagnostics_.clear();
  return status;
}

}  // namespace warren::authoring
