#pragma once

#include <memory>
#include <string>

#include "app/session.h"

namespace tanks {

class Window {
 public:
  /// Null, with the reason in `why_not`, when there can be no window.
  static std::unique_ptr<Window> Open(std::string& why_not);

  virtual ~Window() = default;

  /// Acts on the keys that have been pressed, and returns those that drive. Returns nothing once
  /// the player has quit.
  virtual std::optional<Controls> ReadKeys(Session& session) = 0;
  virtual void Show(Session& session) = 0;
};

}  // namespace tanks
