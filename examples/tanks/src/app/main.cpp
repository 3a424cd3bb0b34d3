#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>

#include "app/match.h"
#include "app/session.h"
#include "app/window.h"

namespace tanks {
namespace {

// Steps at a fixed rate, however fast the window draws.
void PlayInRealTime(Session& session, Window* window) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::microseconds kFrame(static_cast<int>(kFrameSeconds * 1e6F));
  constexpr int kMostToCatchUp = 10;
  for (Clock::time_point due = Clock::now(); !session.Over(); std::this_thread::sleep_until(due)) {
    const std::optional<Controls> keys = window != nullptr ? window->ReadKeys(session) : Controls{};
    if (!keys) return;
    const Clock::time_point now = Clock::now();
    due = std::max(due, now - kFrame * kMostToCatchUp);
    for (; due <= now && !session.Over(); due += kFrame) session.Step(*keys);
    if (window != nullptr) window->Show(session);
  }
}

int Run(Options options) {
  std::string why_not;
  const std::unique_ptr<Window> window = options.headless ? nullptr : Window::Open(why_not);
  if (!options.headless && !window) {
    std::fprintf(stderr, "tanks: no window (%s), so bots play a headless match\n", why_not.c_str());
    options.headless = true;
  }
  if (options.headless && !options.frames) options.frames = 3600;

  Session session(options);
  if (const warren::Status started = session.Start(); !started) {
    std::fputs(started.ToString().c_str(), stderr);
    return 1;
  }
  if (options.Live()) {
    PlayInRealTime(session, window.get());
  } else {
    while (!session.Over()) session.Step({});
  }
  return session.Finish() ? 0 : 1;
}

}  // namespace
}  // namespace tanks

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // A pipe hears of the addresses at once.
  const std::optional<tanks::Options> options = tanks::ParseOptions({argv + 1, argv + argc});
  if (!options) return 2;
  if (!options->help) return tanks::Run(*options);
  std::fputs(tanks::kUsage, stdout);
  return 0;
}
