// Scripts in a program that runs out of memory. It replaces operator new and realloc.

#include <cstdlib>
#include <new>

#include "lua/variables_fixture.h"

namespace {

/// How many more allocations succeed, and how many then fail.
std::size_t allowed = SIZE_MAX;
std::size_t failing = 0;
bool any_failed = false;
/// Whether only Lua's own allocations count.
bool only_lua = false;

bool MayAllocate() {
  if (allowed > 0) return --allowed, true;
  if (failing == 0) return true;
  --failing;
  any_failed = true;
  return false;
}

}  // namespace

// NOLINTBEGIN(cppcoreguidelines-no-malloc, bugprone-reserved-identifier, cert-dcl37-c,
// cert-dcl51-cpp, readability-identifier-naming): the linker fixes the names.
extern "C" void* __real_realloc(void* block, std::size_t size);
extern "C" void* __wrap_realloc(void* block, std::size_t size) {
  return MayAllocate() ? __real_realloc(block, size) : nullptr;
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return only_lua || MayAllocate() ? std::malloc(size) : nullptr;
}
void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
// NOLINTEND(cppcoreguidelines-no-malloc, bugprone-reserved-identifier, cert-dcl37-c,
// cert-dcl51-cpp, readability-identifier-naming)

namespace stage {
namespace {

constexpr const char* kKeeper = R"(
  local kept
  function Start() kept = {gold = 100, self} end
  local function work() return self.Tally.text .. ("x"):rep(2000) .. #Copy(self.Bag).items end
  function OnEvent.Ping(ping)
    assert(pcall(work) and coroutine.resume(coroutine.create(work)) and coroutine.wrap(work)())
    string.gsub("a", "a", function() assert(pcall(work)) end)
    assert(ping.amount == 0)
    self.Tally.count = kept.gold
  end)";

/// Every point would take a minute.
constexpr std::size_t kStride = 17;

class LuaLowMemory : public LuaVariables {
 public:
  Entity Keeper() { return *world.Children(world.Root()).begin(); }

  /// Pings the script while `count` allocations fail, after the first few. Says whether any did.
  bool PingWithout(std::size_t first, std::size_t count, int amount = 0) {
    Ping ping;
    ping.amount = amount;
    allowed = first;
    failing = count;
    any_failed = false;
    try {
      world.SendNow(Keeper(), ping);
    } catch (const std::bad_alloc&) {
      EXPECT_LT(first, 8U) << "only the world's own work may throw";
    }
    failing = 0;
    return any_failed;
  }

  /// Lets memory run out at points throughout a ping, for a moment and for good.
  void Sweep(const std::function<void()>& before, int amount = 0) {
    Write("a.lua", kKeeper);
    Attach(world.Root(), "a.lua");
    PingWithout(0, 0);
    save = *SaveToMemory(world);
    std::size_t first = 0;
    for (bool failed = true; failed && !HasFailure(); first += kStride) {
      for (const std::size_t count : {std::size_t{2}, SIZE_MAX}) {
        SCOPED_TRACE(first);
        before();
        world.Modify<Tally>(Keeper())->count = 0;
        failed = PingWithout(first, count, amount);
        if (amount != 0) {
          PingWithout(0, 0, amount);
          SaveAndLoad();
        }
        PingWithout(0, 0);
        EXPECT_EQ(CountOf(Keeper()), 100);
        const std::string said = Heard();
        if (amount == 0) {
          EXPECT_THAT(said, testing::Not(HasSubstr("the script")));
        }
      }
    }
    EXPECT_GT(first, 20U);
  }

  std::string save;
};

TEST_F(LuaLowMemory, ALoadedScriptKeepsItsVariables) {
  Sweep([&] { LoadFromMemory(world, save); });
}

TEST_F(LuaLowMemory, SoDoesAnEditedOne) {
  int version = 0;
  Sweep([&] { Write("a.lua", kKeeper + ("--" + std::to_string(++version))); });
}

TEST_F(LuaLowMemory, SoDoesOneThatIsBeingSwitchedOff) {
  Sweep([&] { PingWithout(0, 0); }, 1);
}

TEST_F(LuaLowMemory, ANewScriptIsFoundAndStartedLater) {
  Sweep([&] {
    world.Destroy(Keeper());
    Make(kKeeper);
  });
}

TEST_F(LuaLowMemory, ACrowdWaitsAndTheShortageIsReportedOnce) {
  Write("a.lua", "function Start() n = 0 end function Run() n = n + 1; self.Tally.count = n end");
  for (int i = 0; i < 50; ++i) Attach(world.Root(), "a.lua");
  Frame();
  SaveAndLoad();
  allowed = 0;
  failing = SIZE_MAX;
  only_lua = true;
  for (int frame = 0; frame < 3; ++frame) EXPECT_NO_THROW(world.Update(1));
  failing = 0;
  only_lua = false;
  SaveAndLoad();
  Frame();
  for (const Entity entity : world.Children(world.Root())) EXPECT_EQ(CountOf(entity), 2);
  const std::string said = Heard();
  EXPECT_THAT(said, HasSubstr("[W0708]"));
  EXPECT_EQ(std::ranges::count(said, '\n'), 1);
}

TEST(LuaLowMemoryAtFirst, AScriptThatWasAddedWithoutMemoryHearsAnEventBeforeAnyUpdate) {
  int added = 0;
  for (std::size_t first = 0; first == 0 || any_failed; ++first) {
    std::string heard;
    World world({.modules = {modules::stage()},
                 .on_diagnostic = [&](const Diagnostic& one) { heard += one.code; }});
    const Entity entity = world.Create(world.Root());
    // The storage has room after this.
    world.Add<ScriptComponent>(entity);
    world.Remove<ScriptComponent>(entity);
    allowed = first;
    failing = SIZE_MAX;
    any_failed = false;
    try {
      world.Add(entity, ScriptComponent{"missing.lua"});
    } catch (const std::bad_alloc&) {
      heard.clear();
    }
    failing = 0;
    if (!world.Has<ScriptComponent>(entity)) continue;
    ++added;
    world.SendNow(entity, Ping());
    EXPECT_EQ(heard, "W0701") << first;
  }
  EXPECT_GT(added, 0);
}

}  // namespace
}  // namespace stage
