// Whatever a host does to a world, a recording gives it back.

#include <cstdlib>
#include <map>

#include "replay/habitat.h"
#include "replay/host.h"
#include "warren/determinism.h"

namespace kit {
namespace {

TEST(RecordingProperty, RandomCallsAreSoughtAndPlayedToTheSameHashes) {
  const char* asked = std::getenv("WARREN_REPLAY_ROUNDS");
  for (unsigned seed = 0; seed < (asked != nullptr ? std::stoul(asked) : 8); ++seed) {
    SCOPED_TRACE(seed);
    Habitat live(6);
    RandomHost host(live.world, seed);
    std::mt19937 random(seed);
    std::map<std::uint64_t, std::uint64_t> hashes;
    const auto play = [&](int frames) {
      for (int frame = 0; frame < frames; ++frame) {
        for (auto calls = random() % 5; calls > 0; --calls) {
          const std::uint64_t before = FrameCount(live.world);
          host.Act();
          if (FrameCount(live.world) != before) hashes[before + 1] = live.world.Hash();
        }
        if (random() % 20 == 0) CheckDeterminism(live.world, {.frames = 1});
        live.world.Update(static_cast<float>(random() % 4) / 60);
        hashes[FrameCount(live.world)] = live.world.Hash();
      }
    };
    play(10);
    // The start may have the host's calls waiting in it.
    for (int i = 0; i < 5; ++i) host.Act();
    Recorder recorder = *Recorder::Start(live.world, {.seconds = seed % 2 == 0 ? 1000 : 0.8});
    for (int turn = 0; turn < 3; ++turn) {
      play(40);
      const std::uint64_t first = recorder.FirstFrame() + 1;
      for (int look = 0; look < 3; ++look) {
        const std::uint64_t frame = first + random() % (recorder.LastFrame() + 1 - first);
        ASSERT_EQ(recorder.Seek(frame).ToString(), "") << frame;
        ASSERT_EQ(live.world.Hash(), hashes[frame]) << frame;
      }
    }
    play(10);

    const Result<std::string> file = recorder.SaveToMemory();
    ASSERT_EQ(file.ToString(), "");
    EXPECT_EQ(live.world.Hash(), hashes[recorder.LastFrame()]);
    Habitat other;
    Result<Playback> playback = Playback::OpenFromMemory(other.world, *file);
    ASSERT_EQ(playback.ToString(), "");
    while (playback->FramesLeft() != 0) {
      ASSERT_EQ(playback->Play(1).ToString(), "");
      ASSERT_EQ(other.world.Hash(), hashes[FrameCount(other.world)]);
    }
    EXPECT_EQ(FrameCount(other.world), recorder.LastFrame());
  }
}

}  // namespace
}  // namespace kit
