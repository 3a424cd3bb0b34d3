#pragma once

#include <any>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cascade.h"
#include "runaways.h"
#include "variables.h"
#include "warren/extension.h"
#include "warren/introspection.h"
#include "warren/lua.h"

namespace warren::detail {
struct BoundFunction;
}

namespace warren::lua {

/// What all of a world's scripts share. It outlasts the host, which goes when a checkpoint from
/// before its time is restored.
struct Commons {
  ScriptOptions options;
  std::map<std::string, std::shared_ptr<const detail::BoundFunction>, std::less<>> functions;
  Runaways runaways;
  Cascade cascade;
  /// The entities whose running scripts have been stored for the save that is being made.
  std::vector<Entity> stored;
};

/// Scripts write components of any type, which no `Outputs` could list, so they need the world
/// itself. They write from a serial system, and change its structure only by commands.
struct WorldAccess : Extension {
  explicit WorldAccess(World& owner) : world(owner) {}
  WARREN_DECLARE_EXTENSION

  void BeforeSystems() override { commons->cascade = {}; }
  void AfterSystems() override { commons->runaways.EndUpdate(commons->options.max_instructions); }
  void BeforeReplace() override { commons->runaways = {}; }
  void OnCapture(std::any& state) override {
    if (auto* earlier = std::any_cast<Runaways>(&state)) {
      *earlier = commons->runaways;
    } else {
      state = commons->runaways;
    }
  }
  void OnRestore(const std::any& state) override {
    if (const auto* captured = std::any_cast<Runaways>(&state)) commons->runaways = *captured;
  }
  void OnSave(const SavedPart& part) override {
    for (const Entity entity : std::exchange(commons->stored, {})) {
      if (part.whole || !part.has(entity)) continue;
      void* component = ModifyUnrecorded(world, entity, TypeOf<ScriptComponent>(), 0).data;
      if (component != nullptr)
        ForgetStrangers(*static_cast<ScriptComponent*>(component), part.has);
    }
  }

  World& world;
  std::shared_ptr<Commons> commons = std::make_shared<Commons>();
};

}  // namespace warren::lua
