#include "observing/notices.h"

#include <algorithm>
#include <span>
#include <utility>

#include "warren/reload.h"
#include "warren/world.h"

namespace warren::inspector {
namespace {

bool IsSame(const Diagnostic& a, const Diagnostic& b) {
  return a.message == b.message && a.location.file == b.location.file &&
         a.location.line == b.location.line;
}

std::span<const Diagnostic> FaultsOfReloader(const World& world) {
  const Reloader* reloader = world.GetService<Reloader>();
  return reloader != nullptr ? reloader->Faults().Diagnostics() : std::span<const Diagnostic>();
}

platform::FileStamp StampOf(const Diagnostic& diagnostic) {
  const std::string& file = diagnostic.location.file;
  return file.empty() ? platform::FileStamp() : platform::FileStamp::Of(file);
}

}  // namespace

void Notices::OnDiagnostic(const Diagnostic& diagnostic) {
  const std::lock_guard lock(mutex_);
  sifted_ = false;
  const auto known = std::ranges::find_if(
      heard_, [&](const Notice& each) { return IsSame(each.diagnostic, diagnostic); });
  if (known != heard_.end()) {
    ++known->count;
    known->stamp = StampOf(diagnostic);
    return;
  }
  if (heard_.size() == kMost) heard_.erase(heard_.begin());
  heard_.push_back({.diagnostic = diagnostic, .stamp = StampOf(diagnostic)});
}

void Notices::Sift(const World& world) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(sifted_, true)) return;
  for (const Diagnostic& fault : FaultsOfReloader(world))
    std::erase_if(heard_, [&](const Notice& each) { return IsSame(each.diagnostic, fault); });
}

std::vector<Notices::Notice> Notices::Current(const World& world) {
  std::vector<Notice> all;
  for (const Diagnostic& fault : FaultsOfReloader(world)) {
    if (all.size() < kMost) all.push_back({.diagnostic = fault, .blocks = true});
  }
  const std::lock_guard lock(mutex_);
  std::erase_if(heard_, [](const Notice& each) { return each.stamp != StampOf(each.diagnostic); });
  all.insert(all.end(), heard_.begin(), heard_.end());
  return all;
}

void Notices::Dismiss() {
  const std::lock_guard lock(mutex_);
  heard_.clear();
}

}  // namespace warren::inspector
