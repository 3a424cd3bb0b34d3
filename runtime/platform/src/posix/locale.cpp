#include "warren/platform/locale.h"

#include <clocale>

#if defined(__APPLE__)
#include <xlocale.h>
#endif

namespace warren::platform {

PlainLocale::PlainLocale() {
  static const locale_t kPlain = newlocale(LC_ALL_MASK, "C", nullptr);
  outer_ = uselocale(kPlain);
}

PlainLocale::~PlainLocale() { uselocale(static_cast<locale_t>(outer_)); }

}  // namespace warren::platform
