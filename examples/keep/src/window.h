#pragma once

#include <optional>

#include "keep.h"

struct SDL_Window;

namespace keep {

/// The keyboard and the screen, through SDL2 and OpenGL ES 3.
class Window {
 public:
  Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  /// Why it did not open, or null.
  const char* Fault() const;
  /// Nothing once the player has closed it.
  static std::optional<Controls> ReadKeys();
  void Draw(World& world, Entity hero);

 private:
  SDL_Window* window_ = nullptr;
  unsigned program_ = 0;
};

}  // namespace keep
