#pragma once

#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "generator/load/load_schema.h"
#include "generator/workspace.h"
#include "warren/save.h"

namespace warren::test {

/// One version of a game, made from text, so that a test can have several.
class GameBuild {
 public:
  /// `messages` are of the package `g.Components`. `level` is the template `Level`.
  explicit GameBuild(const std::string& messages, const std::string& level = {});

  const TypeInfo& Type(const std::string& name) const;
  Template Compile(const std::string& level) const;
  std::vector<Entity> Spawn() { return *world->SpawnAll("Level", world->Root()); }
  Entity Root() const { return world->Root(); }
  Entity Find(const std::string& path) const { return world->Find(world->Root(), path); }

  /// A path starts with the component's name. `Get` gives `-` for what is not there.
  std::string Get(Entity entity, const std::string& path, std::size_t instance = 0) const;
  void Set(Entity entity, const std::string& path, const Scalar& value);
  /// That of each child, joined by spaces.
  std::string OfChildren(Entity parent, const std::string& path) const;

  std::string Save(const SaveOptions& options = {}) const { return *SaveToMemory(*world, options); }
  /// Returns the diagnostics.
  std::string Load(const std::string& bytes, const LoadOptions& options = {}) {
    return LoadFromMemory(*world, bytes, options).ToString();
  }

  Workspace folder;

 private:
  std::optional<generator::LoadedSchema> loaded_;
  std::vector<const TypeInfo*> types_;
  FileInfo file_;
  const FileInfo* files_ = &file_;
  detail::ModuleInfo module_;

 public:
  std::optional<World> world;
};

}  // namespace warren::test
