#include "spawning/template_library.h"

#include <algorithm>
#include <map>
#include <utility>

#include "lifecycle/editor.h"

namespace warren::detail {
namespace {

struct Claim {
  const ModuleInfo* module;
  std::shared_ptr<WorldPrefab> prefab;
};

bool DependsOn(const ModuleInfo& module, const ModuleInfo& other) {
  return std::any_of(
      module.dependencies.begin(), module.dependencies.end(),
      [&](const ModuleInfo* next) { return next == &other || DependsOn(*next, other); });
}

std::vector<std::string> NamesOf(const Template& compiled) {
  std::vector<std::string> names = {compiled.name};
  for (const std::string& alias : compiled.aliases) {
    if (std::find(names.begin(), names.end(), alias) == names.end()) names.push_back(alias);
  }
  return names;
}

}  // namespace

void TemplateLibrary::Load(std::span<const ModuleInfo* const> modules, Status& faults) {
  bare_ = *WorldPrefab::Compile(editor_, {.patch = {{NodePatch()}}});
  std::map<std::string, std::vector<Claim>> claims;
  for (const ModuleInfo* module : modules) {
    for (const std::string_view bytes : module->templates) {
      Result<Template> decoded =
          DecodeTemplate(bytes, Cat("module ", module->name),
                         editor_.context.options.limits.max_template_entities);
      faults.Add(decoded);
      if (!decoded) continue;
      Result<std::unique_ptr<WorldPrefab>> compiled =
          WorldPrefab::Compile(editor_, std::move(*decoded));
      faults.Add(compiled);
      if (!compiled) continue;
      const std::shared_ptr<WorldPrefab> prefab = std::move(*compiled);
      KeepMeshes(prefab->source);
      for (const std::string& name : NamesOf(prefab->source)) {
        std::vector<Claim>& rivals = claims[name];
        std::erase_if(rivals,
                      [&](const Claim& rival) { return DependsOn(*module, *rival.module); });
        rivals.push_back({module, prefab});
      }
    }
  }
  for (const auto& [name, rivals] : claims) {
    if (rivals.size() == 1) {
      Name(name, rivals.front().prefab);
      if (name == rivals.front().prefab->source.name) lineage.Adopt(rivals.front().prefab, {});
      continue;
    }
    faults.Add(Error(Code::kTemplateClash, "the modules ", rivals[0].module->name, " and ",
                     rivals[1].module->name, " both have a template '", name,
                     "', so neither is used; rename one, or let one module depend on the other"));
  }
}

Result<std::unique_ptr<WorldPrefab>> TemplateLibrary::Prepare(Template compiled) const {
  if (compiled.name.empty()) return Error(Code::kMalformedPatch, "a template needs a name");
  return WorldPrefab::Compile(editor_, std::move(compiled));
}

Lineage::Succession TemplateLibrary::SuccessionTo(const Prefab& prefab) const {
  std::shared_ptr<Prefab> old = lineage.Current(prefab.name);
  if (old == nullptr) return {};
  const std::set<std::uint32_t> keys = bygones.KeysOf(*old);
  if (!keys.empty()) old = bygones.Recall(*old, keys);
  return {old, MatchNodes(*old, prefab, editor_.context.schema.Identifier())};
}

void TemplateLibrary::Add(const std::shared_ptr<WorldPrefab>& prefab,
                          const Lineage::Succession& succession) {
  ++revision_;
  KeepMeshes(prefab->source);
  lineage.Adopt(prefab, succession);
  for (const std::string& name : NamesOf(prefab->source)) Name(name, prefab);
}

void TemplateLibrary::KeepMeshes(const Template& compiled) {
  for (const auto& [mesh] : compiled.meshes) meshes_[mesh->name] = mesh;
}

std::shared_ptr<const CollisionMesh> TemplateLibrary::FindMesh(const std::string& name) const {
  const auto found = meshes_.find(name);
  return found != meshes_.end() ? found->second : nullptr;
}

void TemplateLibrary::Name(const std::string& name, std::shared_ptr<WorldPrefab> prefab) {
  auto found = by_name_.find(name);
  if (found == by_name_.end()) {
    TemplateSlot& slot = slots_.emplace_back(TemplateSlot{name, slots_.size()});
    found = by_name_.emplace(slot.name, &slot).first;
  }
  found->second->prefab = std::move(prefab);
}

const TemplateSlot* TemplateLibrary::TryFind(std::string_view name) const {
  constexpr std::string_view kExtension = ".vent";
  auto found = by_name_.find(name);
  if (found == by_name_.end() && name.ends_with(kExtension)) {
    found = by_name_.find(name.substr(0, name.size() - kExtension.size()));
  }
  return found != by_name_.end() ? found->second : nullptr;
}

Result<const TemplateSlot*> TemplateLibrary::Find(std::string_view name) const {
  if (const TemplateSlot* slot = TryFind(name)) return slot;
  std::vector<std::string_view> names;
  for (const TemplateSlot& slot : slots_) names.push_back(slot.name);
  return Error(Code::kUnknownTemplate, "this world has no template '", name, "'",
               DidYouMean(name, names));
}

}  // namespace warren::detail
