#include "warren/result.h"

#include <cstdio>
#include <cstdlib>
#if defined(WARREN_CODE_LOG)
#include <fstream>
#endif

namespace warren {

void Status::Add(Diagnostic diagnostic) {
#if defined(WARREN_CODE_LOG)
  std::ofstream(WARREN_CODE_LOG, std::ios::app) << diagnostic.code + '\n';
#endif
  failed_ = failed_ || diagnostic.severity == Severity::kError;
  diagnostics_.push_back(std::move(diagnostic));
}

void Status::Add(const Status& other) {
  // By index, since `other` may be this object.
  const std::size_t count = other.Diagnostics().size();
  reported_ = reported_ || other.reported_;
  for (std::size_t i = 0; i < count; ++i) Add(other.diagnostics_[i]);
}

std::string Status::ToString() const {
  std::string text;
  for (const Diagnostic& diagnostic : Diagnostics()) text += diagnostic.ToString() + '\n';
  return text;
}

void detail::AbortOnFailedResult(const Status& status) {
  const std::string text = "warren: read the value of a failed Result\n" + status.ToString();
  std::fputs(text.c_str(), stderr);
  std::abort();
}

}  // namespace warren
