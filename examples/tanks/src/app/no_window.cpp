#include "app/window.h"

namespace tanks {

std::unique_ptr<Window> Window::Open(std::string& why_not) {
  why_not = "it was built without SDL2";
  return nullptr;
}

}  // namespace tanks
