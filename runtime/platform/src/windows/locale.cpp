#include "warren/platform/locale.h"

#include <clocale>
#include <string_view>

namespace warren::platform {

// With the old msvcrt.dll, threads have no locale of their own, and this sets that of the process.
PlainLocale::PlainLocale() {
  const std::string_view current = std::setlocale(LC_ALL, nullptr);
  if (current == "C") return;
  outer_ = current;
  outer_mode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::setlocale(LC_ALL, "C");
}

PlainLocale::~PlainLocale() {
  if (outer_.empty()) return;
  std::setlocale(LC_ALL, outer_.c_str());
  if (outer_mode_ > 0) _configthreadlocale(outer_mode_);
}

}  // namespace warren::platform
