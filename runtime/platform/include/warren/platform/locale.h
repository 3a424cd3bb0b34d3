#pragma once

namespace warren::platform {

/// While it lives, this thread compares text and spells numbers as the "C" locale does.
class PlainLocale {
 public:
  PlainLocale();
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
  ~PlainLocale();

 private:
  /// The system's handle of the locale to go back to.
  void* outer_;
};

}  // namespace warren::platform
