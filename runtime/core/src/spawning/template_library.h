#pragma once

#include <deque>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "spawning/bygones.h"
#include "spawning/lineage.h"
#include "warren/module.h"

namespace warren::detail {

/// What a name means. It stays in place when the template is replaced.
struct TemplateSlot {
  std::string name;
  /// For `TemplateLibrary::At`.
  std::size_t index = 0;
  std::shared_ptr<WorldPrefab> prefab = {};
};

/// A world's templates, by name.
class TemplateLibrary {
 public:
  explicit TemplateLibrary(Editor& editor) : editor_(editor) {}

  /// Adds the templates of modules that are listed dependencies first. Those at fault are left out.
  void Load(std::span<const ModuleInfo* const> modules, Status& faults);
  /// Checks a template that has a name, and decodes it.
  Result<std::unique_ptr<WorldPrefab>> Prepare(Template compiled) const;
  /// How it would follow on from the template of its name.
  Lineage::Succession SuccessionTo(const Prefab& prefab) const;
  void Add(const std::shared_ptr<WorldPrefab>& prefab, const Lineage::Succession& succession);
  /// How many times `Add` has been called.
  std::size_t Revision() const { return revision_; }

  /// A name may end in ".vent". These only read, so they are safe on any thread.
  const TemplateSlot* TryFind(std::string_view name) const;
  Result<const TemplateSlot*> Find(std::string_view name) const;

  /// From the last template that brought one of that name, even if that has been replaced; or null.
  std::shared_ptr<const CollisionMesh> FindMesh(const std::string& name) const;

  const TemplateSlot& At(std::size_t index) const { return slots_[index]; }
  /// One entity with no components.
  WorldPrefab& Bare() const { return *bare_; }

  Lineage lineage;
  Bygones bygones{lineage};

 private:
  void Name(const std::string& name, std::shared_ptr<WorldPrefab> prefab);
  void KeepMeshes(const Template& compiled);

  Editor& editor_;
  std::deque<TemplateSlot> slots_;
  std::unordered_map<std::string_view, TemplateSlot*> by_name_;
  std::unordered_map<std::string, std::shared_ptr<const CollisionMesh>> meshes_;
  std::unique_ptr<WorldPrefab> bare_;
  std::size_t revision_ = 0;
};

}  // namespace warren::detail
