// A module with every fault that start-up can find. It does not depend on the module of its types.

#include "core/kit.h"
#include "kit.module.h"
#include "startup_suite.module.h"

template <>
struct warren::RuntimeData<kit::Components::Label> {
  int misplaced;
};

namespace faulty {

struct Twin : warren::System {
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)
  static void Run(warren::World& /*world*/, float /*dt*/) {}
};

}  // namespace faulty

namespace kit {
namespace {

struct Chicken : System {
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Egg", "Rooster")
  static void Run(World& /*world*/, float /*dt*/) { Journal().emplace_back("Chicken"); }
};

struct Egg : System {
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Chicken")
  static void Run(World& /*world*/, float /*dt*/) { Journal().emplace_back("Egg"); }
};

struct TooEarly : System {
  DECLARE_SYSTEM(SYSTEM_EARLY)
  RUN_AFTER("Egg")
  static void Run(World& /*world*/, float /*dt*/) { Journal().emplace_back("TooEarly"); }
};

struct ReadsLabel : System {
  struct Inputs {
    Required<Label> label;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_EARLY)
  static void Run(const Inputs& /*inputs*/, Outputs& /*outputs*/, float /*dt*/) {}
};

TEST(StartupTest, EveryFaultIsReportedWithItsPlaceAndTheRestRuns) {
  Status heard;
  World world({.modules = {modules::startup_suite(), modules::kit()},
               .on_diagnostic = [&](const Diagnostic& diagnostic) { heard.Add(diagnostic); }});
  EXPECT_FALSE(world.StartupStatus());
  EXPECT_EQ(heard.ToString(), world.StartupStatus().ToString());
  EXPECT_THAT(Codes(heard), UnorderedElementsAre("W0410", "W0410", "W0411", "W0412", "W0413"));
  for (const Diagnostic& diagnostic : heard.Diagnostics()) {
    EXPECT_THAT(diagnostic.location.file, testing::EndsWith(".cpp"));
    EXPECT_GT(diagnostic.location.line, 0);
  }
  EXPECT_THAT(heard.ToString(), HasSubstr("kit::Egg -> kit::Chicken -> kit::Egg"));
  EXPECT_THAT(heard.ToString(), HasSubstr("twin.cpp"));
  Journal().clear();
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("TooEarly", "Egg", "Chicken"));
}

TEST(StartupTest, ASystemWhoseTypeTheWorldLacksIsLeftOut) {
  const World world(
      {.modules = {modules::startup_suite()}, .on_diagnostic = [](const Diagnostic&) {}});
  EXPECT_THAT(Codes(world.StartupStatus()), testing::Contains("W0406"));
  EXPECT_EQ(world.Explain(world.Root()).size(), 3);
}

TEST(StartupTest, FaultsGoToStandardErrorByDefault) {
  World world;
  testing::internal::CaptureStderr();
  world.Create(Entity());
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("error: Create was given a null"));
}

}  // namespace
}  // namespace kit
