#pragma once

#include <string>

namespace warren::platform {

/// While it lives, this thread compares text and spells numbers as the "C" locale does.
class PlainLocale {
 public:
  PlainLocale();
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale();

 private:
#if defined(_WIN32)
  /// The name of the locale to go back to, if it was another, and whether that was the thread's
  /// own.
  std::string outer_;
  int outer_mode_ = 0;
#else
  /// The system's handle of the locale to go back to.
  void* outer_;
#endif
};

}  // namespace warren::platform
