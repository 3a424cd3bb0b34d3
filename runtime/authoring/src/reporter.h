#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "codes.h"
#include "text.h"
#include "warren/result.h"
#include "yaml/source_file.h"

namespace warren::authoring {

/// Collects the diagnostics of one compilation. A fault that is met again, through an alias or
/// another heir, is listed once.
class Reporter {
 public:
  static constexpr std::size_t kMaxSuggestionWork = 1'000'000;

  explicit Reporter(bool allow_unknown) : allow_unknown_(allow_unknown) {}

  void Error(std::string_view code, const Place& place, std::string message);
  void Warning(std::string_view code, const Place& place, std::string message);
  /// An error, or a warning when unknown names are allowed.
  void Unknown(std::string_view code, const Place& place, std::string message);
  /// An error that cites both places.
  void Duplicate(std::string_view name, const Place& first, const Place& second);
  /// An error in a file or folder as a whole.
  void FileError(std::string_view code, const std::string& path, std::string message);
  void FileWarning(std::string_view code, const std::string& path, std::string message);
  /// Notes that an error which is already listed has been met again.
  void RepeatError() { ++errors_met_; }

  /// Grows with every error met, listed or not. A step failed if it changed this.
  std::size_t ErrorsMet() const { return errors_met_; }

  /// "; did you mean 'x'?" or nothing. It gives up after a fixed amount of work in all, so that
  /// many faults among many names stay quick.
  std::string Suggest(std::string_view name, std::span<const std::string_view> candidates);
  bool CanSuggest() const { return suggestion_work_ < kMaxSuggestionWork; }
  std::size_t SuggestionWork() const { return suggestion_work_; }

  /// The diagnostics so far, in the order that they were met.
  std::span<const Diagnostic> Listed() const { return diagnostics_; }
  /// The diagnostics, by file and position.
  Status Finish();

 private:
  void Add(Severity severity, std::string_view code, const Place& place, std::string message);

  bool allow_unknown_;
  std::size_t errors_met_ = 0;
  std::size_t suggestion_work_ = 0;
  std::vector<Diagnostic> diagnostics_;
  std::set<std::tuple<const SourceFile*, std::uint32_t, std::string_view, Severity>> listed_;
  std::map<std::pair<const SourceFile*, Severity>, std::size_t> counts_;
};

}  // namespace warren::authoring
