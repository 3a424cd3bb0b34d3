// The recording's format. data/version1.recording must play in every release.

#include <random>

#include "replay/fuzz_target.h"
#include "replay/habitat.h"
#include "warren/envelope.h"
#include "warren/platform/files.h"

namespace kit {
namespace {

constexpr const char* kFrozen = WARREN_SOURCE_DIR "/tests/replay/data/version1.recording";

class RecordingFileTest : public testing::Test {
 public:
  const std::string good = *platform::ReadFile(kFrozen, 1 << 20);
  World world{{.modules = {modules::base_templates()}, .on_diagnostic = [](const Diagnostic&) {}}};
};

TEST_F(RecordingFileTest, TheFirstVersionPlaysWithItsHashes) {
  Result<Playback> playback = Playback::Open(world, kFrozen);
  ASSERT_EQ(playback.ToString(), "");
  EXPECT_EQ(playback->FramesLeft(), 30U);
  EXPECT_EQ(playback->Play().ToString(), "");
}

TEST_F(RecordingFileTest, OneThatIsCutOrDamagedOrForAnotherGameChangesNothing) {
  world.Create(world.Root(), Health{});
  const std::uint64_t hash = world.Hash();
  for (std::size_t i = 0; i < good.size(); i += 37) {
    std::string flipped = good;
    flipped[i] = static_cast<char>(~flipped[i]);
    EXPECT_FALSE(Playback::OpenFromMemory(world, flipped)) << i;
    EXPECT_FALSE(Playback::OpenFromMemory(world, good.substr(0, i))) << i;
  }
  const StoredFormat format = {"WREC", 1, "recording"};
  EXPECT_THAT(Codes(Playback::OpenFromMemory(world, SealEnvelope(format, "\xff"))),
              ElementsAre("W0540"));
  EXPECT_EQ(world.Hash(), hash);

  World bare;
  EXPECT_THAT(Codes(Playback::OpenFromMemory(bare, good)), testing::Contains("W0541"));
  EXPECT_EQ(bare.EntityCount(), 1U);
}

TEST_F(RecordingFileTest, ChangedPayloadsAreRefusedOrPlayed) {
  const std::string payload(OpenEnvelope({"WREC", 1, "recording"}, good, "")->payload);
  ASSERT_TRUE(test::FuzzRecording(payload));
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string changed = payload;
    changed[random() % changed.size()] = static_cast<char>(random());
    refused += test::FuzzRecording(changed) ? 0 : 1;
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace kit
