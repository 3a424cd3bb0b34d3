#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <thread>

#include "session.h"
#include "window.h"

namespace keep {
namespace {

/// Steps at a fixed rate, however long `show` takes. That returns the controls, or nothing to stop.
void PlayInRealTime(Session& session, const std::function<std::optional<Controls>()>& show) {
  using Clock = std::chrono::steady_clock;
  constexpr auto kTick =
      std::chrono::round<Clock::duration>(std::chrono::duration<float>(kTickSeconds));
  Clock::time_point next = Clock::now();
  while (!session.Over()) {
    const std::optional<Controls> controls = show();
    if (!controls) return;
    std::this_thread::sleep_until(next);
    const Clock::time_point now = Clock::now();
    // After a long stall, the game slows down instead of racing to catch up.
    for (next = std::max(next, now - 10 * kTick); next <= now && !session.Over(); next += kTick) {
      session.Step(*controls);
    }
  }
}

bool PlayInWindow([[maybe_unused]] Session& session) {
#ifdef KEEP_HAS_WINDOW
  Window window;
  const char* fault = window.Fault();
  if (fault == nullptr) {
    PlayInRealTime(session, [&] {
      window.Draw(session.GetWorld(), session.MyHero());
      return Window::ReadKeys();
    });
    return true;
  }
#else
  const char* fault = "it was built without SDL2 or OpenGL ES";
#endif
  std::fprintf(stderr, "keep: no window (%s); try --headless\n", fault);
  return false;
}

bool Play(Options options) {
  const bool watched = options.host || options.join || options.inspect;
  if (options.headless && !watched && !options.frames && options.replay.empty()) {
    options.frames = 3600;
  }
  Session session(options);
  const Status started = session.Start();
  session.GetWorld().Report(started);
  if (!started) return false;
  if (!options.headless) return PlayInWindow(session) && session.Finish();
  if (watched) PlayInRealTime(session, [] { return Controls{}; });
  while (!session.Over()) session.Step({});
  return session.Finish();
}

}  // namespace
}  // namespace keep

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // So that a pipe gets the addresses at once.
  const std::optional<keep::Options> options = keep::ParseOptions(argc, argv);
  if (!options) return 2;
  if (!options->help) return keep::Play(*options) ? 0 : 1;
  std::fputs(keep::kUsage, stdout);
  return 0;
}
