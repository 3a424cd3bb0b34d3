#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include "kit.warren.h"
#include "kit_events.warren.h"
#include "warren/warren.h"

namespace kit {

// NOLINTBEGIN(google-build-using-namespace): the tests are written as a game would be.
using namespace warren;
using namespace Components;
using namespace Events;
// NOLINTEND(google-build-using-namespace)
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// What hooks, systems and handlers have said on this thread.
std::vector<std::string>& Journal();
void Say(const std::string& what, int number);
/// Empties the journal, and returns what it held.
std::vector<std::string> Said();

/// A service through which a test gives `Probe`'s hooks more to do.
struct ProbeScript {
  std::function<void(Component<Probe>&, ComponentLoadHandles&)> on_loaded = {};
  std::function<void(Component<Probe>&, ComponentLoadHandles&)> on_deactivate = {};
};

/// `OnActivate` has no services, so a test gives it more to do here. It is this thread's.
std::function<void()>& OnProbeActivated();

/// The codes of a call's diagnostics.
std::vector<std::string> Codes(const Status& status);
std::vector<Entity> ChildrenOf(const World& world, Entity entity);

/// A world whose diagnostics are collected. A test fails if it leaves any unread.
class WorldTest : public testing::Test {
 public:
  explicit WorldTest(Module module, WorldLimits limits = {});
  ~WorldTest() override;

  /// A new child with these components.
  template <class... T>
  Entity Make(Entity parent, T... components) {
    const Entity entity = world.Create(parent);
    const bool added = (true && ... && static_cast<bool>(world.Add(entity, std::move(components))));
    EXPECT_TRUE(added);
    return entity;
  }
  /// The codes that the handler has heard since the last call. Their text goes to `messages`.
  std::vector<std::string> Reported();
  /// Disables every system but these.
  void Only(const std::vector<std::string>& systems);

  std::vector<Diagnostic> heard;
  std::string messages;
  ProbeScript script;
  World world;
  Entity root = world.Root();
};

}  // namespace kit

namespace warren {
void PrintTo(Entity entity, std::ostream* out);
void PrintTo(const Status& status, std::ostream* out);
}  // namespace warren
