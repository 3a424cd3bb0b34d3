// What the network puts into a world is in its recording.

#include <gmock/gmock.h>

#include "net/harness.h"
#include "warren/recording.h"

namespace arena {
namespace {

void ExpectToPlayAlone(Recorder& recorder, const World& original) {
  Place alone;
  Result<Playback> playback = Playback::OpenFromMemory(alone.world, *recorder.SaveToMemory());
  ASSERT_EQ(playback.ToString(), "");
  EXPECT_GT(playback->FramesLeft(), 100U);
  EXPECT_EQ(playback->Play().ToString(), "");
  EXPECT_EQ(alone.world.EntityCount(), original.EntityCount());
}

TEST(NetworkRecording, AServerAndAClientPlayWithoutTheNetwork) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    SCOPED_TRACE(seed);
    Lan lan;
    Recorder of_server = *Recorder::Start(lan.world);
    Player& player = lan.Join({.round_trip_seconds = 0.06, .loss = 0.1});
    Recorder of_client = *Recorder::Start(player.world);
    std::mt19937 random(seed);
    for (int tick = 0; tick < 120; ++tick) {
      Churn(lan.world, random);
      lan.Play();
    }
    lan.Play(300);
    ASSERT_EQ(Describe(player), Describe(lan.host));
    ExpectToPlayAlone(of_server, lan.world);
    ExpectToPlayAlone(of_client, player.world);
  }
}

}  // namespace
}  // namespace arena
