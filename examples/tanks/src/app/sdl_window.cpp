// The only file that knows SDL.

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <string_view>

#include "app/window.h"
#include "view/screen.h"

namespace tanks {
namespace {

class SdlWindow final : public Window {
 public:
  ~SdlWindow() override {
    if (renderer_ != nullptr) SDL_DestroyRenderer(renderer_);
    if (window_ != nullptr) SDL_DestroyWindow(window_);
    SDL_Quit();
  }

  bool Create() {
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    // With no display, SDL falls back on a driver that shows nothing.
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (SDL_getenv("SDL_VIDEODRIVER") == nullptr && (driver == "offscreen" || driver == "dummy")) {
      SDL_SetError("there is no display");
      return false;
    }
    window_ =
        SDL_CreateWindow("Tanks", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, Canvas::kWidth,
                         Canvas::kHeight, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (window_ != nullptr) renderer_ = SDL_CreateRenderer(window_, -1, 0);
    if (renderer_ == nullptr) return false;
    SDL_RenderSetLogicalSize(renderer_, Canvas::kWidth, Canvas::kHeight);
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    return true;
  }

  std::optional<Controls> ReadKeys(Session& session) override {
    bool tapped_fire = false;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      if (event.type == SDL_QUIT) return std::nullopt;
      if (event.type != SDL_KEYDOWN || event.key.repeat != 0) continue;
      const SDL_Keycode key = event.key.keysym.sym;
      if (key == SDLK_ESCAPE) return std::nullopt;
      if (key == SDLK_p) session.TogglePause();
      if (key == SDLK_F5) session.Save();
      if (key == SDLK_F9) session.Load();
      if (key == SDLK_RETURN) session.AskForRematch();
      if (key == SDLK_SPACE) tapped_fire = true;
    }
    const Uint8* held = SDL_GetKeyboardState(nullptr);
    const auto either = [held](SDL_Scancode a, SDL_Scancode b) {
      return held[a] != 0 || held[b] != 0 ? 1.0F : 0.0F;
    };
    return Controls{.throttle = either(SDL_SCANCODE_W, SDL_SCANCODE_UP) -
                                either(SDL_SCANCODE_S, SDL_SCANCODE_DOWN),
                    .steering = either(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) -
                                either(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
                    .fire = tapped_fire || held[SDL_SCANCODE_SPACE] != 0};
  }

  void Show(Session& session) override {
    session.Draw(screen_);
    SDL_SetRenderDrawColor(renderer_, 14, 17, 22, 255);
    SDL_RenderClear(renderer_);
    for (const auto& [vertices, indices] : screen_.canvas.Layers()) {
      if (vertices.empty()) continue;
      constexpr int kStride = sizeof(Canvas::Vertex);
      SDL_RenderGeometryRaw(renderer_, nullptr, &vertices[0].at.x, kStride,
                            reinterpret_cast<const SDL_Color*>(vertices[0].colour.data()), kStride,
                            nullptr, 0, vertices.size(), indices.data(), indices.size(),
                            sizeof(int));
    }
    SDL_RenderPresent(renderer_);
  }

 private:
  SDL_Window* window_ = nullptr;
  SDL_Renderer* renderer_ = nullptr;
  warren::GPUHandles screen_;
};

}  // namespace

std::unique_ptr<Window> Window::Open(std::string& why_not) {
  auto window = std::make_unique<SdlWindow>();
  if (window->Create()) return window;
  why_not = SDL_GetError();
  return nullptr;
}

}  // namespace tanks
