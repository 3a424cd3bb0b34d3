#if defined(__unix__)
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <csignal>

#include "core/kit.h"
#include "fuzz/replay.h"
#include "generator/workspace.h"
#include "saga2.module.h"
#include "save/fuzz_target.h"
#include "warren/envelope.h"
#include "warren/save.h"

namespace kit {
namespace {

using testing::AnyOf;

class DamageTest : public WorldTest {
 public:
  DamageTest() : WorldTest(modules::saga2()) { world.SpawnEntityFromTemplate("Hero", root); }

  /// The codes of a load that must fail and change nothing.
  std::vector<std::string> Refusal(std::string_view bytes, const LoadOptions& options = {}) {
    const Result<Entity> loaded = LoadFromMemory(world, bytes, options);
    EXPECT_FALSE(loaded);
    EXPECT_TRUE(world.Find(root, "hero"));
    return Codes(loaded);
  }

  const std::string good =
      *platform::ReadFile(WARREN_SOURCE_DIR "/tests/save/data/version2-delta.save", 1 << 20);
  const std::string payload{OpenEnvelope({"WSAV", 2, "save"}, good, "")->payload};
  test::Workspace folder;
};

TEST_F(DamageTest, ASaveThatIsCutOrFlippedAtAnyByteIsRefused) {
  const std::uint64_t hash = world.Hash();
  for (std::size_t i = 0; i < good.size(); ++i) {
    EXPECT_THAT(Refusal(good.substr(0, i)), ElementsAre(AnyOf("W0330", "W0331"))) << i;
    for (const unsigned mask : {0x01U, 0x80U, 0xFFU}) {
      std::string flipped = good;
      flipped[i] = static_cast<char>(static_cast<unsigned char>(flipped[i]) ^ mask);
      EXPECT_THAT(Refusal(flipped), ElementsAre(AnyOf("W0330", "W0331", "W0332"))) << i;
    }
  }
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(DamageTest, OtherRefusalsSayWhy) {
  EXPECT_THAT(Refusal(SealEnvelope({"WSAV", 3, "save"}, payload)), ElementsAre("W0332"));
  EXPECT_THAT(Refusal(SealEnvelope({"WSAV", 1, "save"}, "")), ElementsAre("W0501"));
  EXPECT_THAT(Refusal(good, {.max_bytes = 100}), ElementsAre("W0503"));
  const Status missing = Load(world, folder.Path("none.save"));
  EXPECT_THAT(missing.ToString(), HasSubstr("none.save: error: cannot read"));
}

TEST_F(DamageTest, DamageBehindAGoodChecksumIsRefusedOrLoadsWhole) {
  std::size_t loaded = 0;
  for (std::size_t i = 0; i < payload.size(); ++i) {
    std::string changed = payload;
    changed[i] = static_cast<char>(changed[i] + (i % 2 == 0 ? 1 : -1));
    loaded += test::FuzzSave(changed) ? 1 : 0;
  }
  EXPECT_GT(loaded, 0U);
  EXPECT_LT(loaded, payload.size());
  test::Replay("save", test::FuzzSave, 7);
}

#if defined(__unix__) && !defined(__EMSCRIPTEN__)
/// Saves a larger world in a process whose files cannot grow past `limit`, and gives its status.
int SaveInChild(World& world, const std::string& path, rlim_t limit, void (*on_limit)(int)) {
  const pid_t child = fork();
  if (child == 0) {
    for (int i = 0; i < 500; ++i) world.SpawnEntityFromTemplate("Hero", world.Root());
    const rlimit size = {limit, limit};
    static_cast<void>(std::signal(SIGXFSZ, on_limit));
    setrlimit(RLIMIT_FSIZE, &size);
    _exit(Codes(Save(world, path, {.snapshot = true})) == std::vector<std::string>{"W0342"} ? 42
                                                                                            : 0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

TEST_F(DamageTest, AFullDiskOrAKillInMidSaveLeavesTheOldFileWhole) {
  const std::string path = folder.Path("slot/one.save");
  ASSERT_TRUE(Save(world, path));
  const std::string old = folder.Read("slot/one.save");

  const int full = SaveInChild(world, path, 5000, SIG_IGN);
  EXPECT_TRUE(WIFEXITED(full) && WEXITSTATUS(full) == 42);
  EXPECT_THAT(test::FilesBelow(folder.Path("slot")), ElementsAre("one.save"));
  for (const rlim_t written : {0, 1, 5000, 50'000}) {
    const int killed = SaveInChild(world, path, written, [](int) { kill(getpid(), SIGKILL); });
    EXPECT_TRUE(WIFSIGNALED(killed) && WTERMSIG(killed) == SIGKILL) << written;
    EXPECT_EQ(folder.Read("slot/one.save"), old);
  }
  EXPECT_TRUE(Load(world, path));
  EXPECT_TRUE(Save(world, path));
}
#endif

}  // namespace
}  // namespace kit
