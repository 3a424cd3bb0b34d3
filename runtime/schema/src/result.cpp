#include "warren/result.h"

#include <cstdio>
#include <cstdlib>
#if defined(WARREN_CODE_LOG)
#include <fstream>
#endif

namespace warren {

Status::Body* Status::Copy(const Body& body) { return new Body(body); }

void Status::Free(Body* body) { delete body; }

const std::vector<Diagnostic>& Status::Diagnostics() const {
  static const std::vector<Diagnostic> kNone;
  if (!body_) return kNone;
  NoteRead();
  return body_->diagnostics;
}

void Status::Add(Diagnostic diagnostic) {
#if defined(WARREN_CODE_LOG)
  std::ofstream(WARREN_CODE_LOG, std::ios::app) << diagnostic.code + '\n';
#endif
  if (!body_) body_.reset(new Body());
  body_->failed = body_->failed || diagnostic.severity == Severity::kError;
  body_->reported = false;
  body_->diagnostics.push_back(std::move(diagnostic));
}

void Status::Add(const Status& other) {
  // By index, since `other` may be this object.
  const std::size_t count = other.Diagnostics().size();
  if (count == 0) return;
  const bool reported = other.body_->reported && (!body_ || body_->reported);
  for (std::size_t i = 0; i < count; ++i) Add(other.body_->diagnostics[i]);
  body_->reported = reported;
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
