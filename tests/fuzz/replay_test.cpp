#include "fuzz/replay.h"

#include "fuzz/targets.h"

namespace warren::test {
namespace {

TEST(FuzzCorpus, TemplatesReplayCleanly) { Replay("template", FuzzTemplate, 41); }
TEST(FuzzCorpus, VentFilesReplayCleanly) { Replay("vent", FuzzVent, 3); }

}  // namespace
}  // namespace warren::test
