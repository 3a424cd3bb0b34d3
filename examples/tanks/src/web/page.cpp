// Tanks in a browser: one player against the bots.

#include <emscripten.h>
#include <emscripten/html5.h>
#include <warren/save.h>
#include <warren/text.h>

#include <algorithm>
#include <set>
#include <string>

#include "app/match.h"
#include "tanks_play.module.h"
#include "tanks_view.module.h"
#include "view/screen.h"
#include "web/painter.h"

// clang-format off
EM_JS(void, ShowStatus, (const char* text), {
  document.getElementById('status').textContent = UTF8ToString(text);
})
// clang-format on

namespace tanks {
namespace {

class Page {
 public:
  warren::Status Start() { return StartMatch(world_); }

  /// Returns whether the key is one of the game's.
  bool Key(const std::string& code, bool down) {
    const bool pressed = down ? held_.insert(code).second : (held_.erase(code), false);
    if (pressed && code == "Space") tapped_fire_ = true;
    if (pressed && code == "KeyP") TogglePause();
    if (pressed && code == "F5") Save();
    if (pressed && code == "F9" && !saved_.empty()) world_.Report(LoadFromMemory(world_, saved_));
    if (pressed && code == "Enter")
      world_.Events().RegisterEventWithEntity(FindArena(world_), Rematch{});
    return code == "Space" || code == "F5" || code == "F9" || code.starts_with("Arrow");
  }

  /// Steps at a fixed rate, however often the browser draws.
  void Frame(double seconds) {
    constexpr double kMostToCatchUp = 10 * kFrameSeconds;
    for (due_ = std::max(due_, seconds - kMostToCatchUp); due_ <= seconds; due_ += kFrameSeconds) {
      Step();
    }
    screen_.canvas.Clear();
    screen_.seat = FindSeat(world_, 0);
    screen_.seconds = world_.Time();
    world_.GPUUpdate(&screen_);
    Paint(screen_.canvas);
    ShowStatus(Describe().c_str());
  }

 private:
  float Either(const char* a, const char* b) const {
    return held_.contains(a) || held_.contains(b);
  }

  void Step() {
    constexpr std::uint32_t kPlayers[] = {0};
    SeatPlayers(world_, kPlayers);
    const Controls keys = {.throttle = Either("KeyW", "ArrowUp") - Either("KeyS", "ArrowDown"),
                           .steering = Either("KeyD", "ArrowRight") - Either("KeyA", "ArrowLeft"),
                           .fire = std::exchange(tapped_fire_, false) || held_.contains("Space")};
    world_.SendNow(FindSeat(world_, 0), Steer{keys}, warren::ON_CHILDREN);
    world_.Update(world_.Has<Paused>(world_.Root()) ? 0 : kFrameSeconds);
  }

  void TogglePause() {
    const Entity root = world_.Root();
    world_.Report(world_.Has<Paused>(root) ? world_.Remove<Paused>(root)
                                           : world_.Add<Paused>(root));
  }

  void Save() {
    const warren::Result<std::string> bytes = SaveToMemory(world_);
    if (bytes) saved_ = *bytes;
    world_.Report(bytes);
  }

  /// What the picture shows, in words.
  std::string Describe() const {
    const Match& match = *world_.Get<Match>(FindArena(world_));
    std::string text = warren::Cat("Red ", match.red, ", blue ", match.blue, ".");
    for (const Entity child : world_.Children(screen_.seat)) {
      if (!world_.Has<Tank>(child)) continue;
      const Vector3f at = world_.Get<MatrixComponent>(child)->matrix.Position();
      text += warren::Cat(" Your tank is at ", std::lround(at.x), ", ", std::lround(at.y), ".");
    }
    return text;
  }

  warren::World world_{{.modules = {warren::modules::tanks_play(), warren::modules::tanks_view()}}};
  GPUHandles screen_;
  std::set<std::string> held_;
  bool tapped_fire_ = false;
  double due_ = 0;
  std::string saved_;
};

}  // namespace
}  // namespace tanks

int main() {
  static tanks::Page page;
  const warren::Status started = page.Start();
  if (!started || !tanks::StartPainting("#field")) {
    ShowStatus(started ? "This browser has no WebGL." : started.ToString().c_str());
    return 1;
  }
  const auto on_key = [](int type, const EmscriptenKeyboardEvent* event, void*) {
    return page.Key(event->code, type == EMSCRIPTEN_EVENT_KEYDOWN);
  };
  emscripten_set_keydown_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, nullptr, false, on_key);
  emscripten_set_keyup_callback(EMSCRIPTEN_EVENT_TARGET_WINDOW, nullptr, false, on_key);
  emscripten_set_main_loop([] { page.Frame(emscripten_get_now() / 1000); }, 0, false);
}
