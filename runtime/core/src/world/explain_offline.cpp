// Explains a template without the game's code: a real world is given a stand-in for each system,
// with the same conditions, and a tag for each component that they name.

#include <deque>
#include <unordered_map>

#include "warren/detail/lifetime_ops.h"
#include "warren/detail/manifest.h"
#include "warren/detail/system_entry.h"
#include "warren/text.h"
#include "warren/world.h"

namespace warren::detail {
namespace {

struct Tag {};

class StandIns {
 public:
  explicit StandIns(std::span<const ManifestSystem> systems) {
    for (const ManifestSystem& system : systems) AddSystem(system);
    file_.types = type_list_;
  }
  StandIns(const StandIns&) = delete;
  StandIns& operator=(const StandIns&) = delete;

  Module AsModule() const { return Module(module_); }

  void Equip(World& world, Entity entity, const NodePatch& node) const {
    for (const ComponentPatch& component : node.components) {
      const auto tag = tags_.find(component.type);
      if (tag == tags_.end() || component.remove || component.values.empty()) continue;
      world.Add(entity, Value(tag->second));
    }
  }

 private:
  const TypeInfo* TypeNamed(const std::string& full_name) {
    for (const TypeInfo* provided : {&TypeOf<EntityID>(), &TypeOf<EventManagerHandle>()}) {
      if (provided->full_name == full_name) return provided;
    }
    const auto [tag, added] = tags_.try_emplace(TypeIdOf(full_name));
    if (added) {
      // The prefix keeps it apart from a built-in type.
      const std::string_view name = names_.emplace_back("stand_in." + full_name);
      tag->second = {
          .full_name = name,
          .name = name.substr(name.rfind('.') + 1),
          .id = TypeIdOf(name),
          .kind = TypeKind::kComponent,
          .layout = {.size = 1, .alignment = 1, .empty = true, .defaults = DefaultsOf<Tag>}};
      type_list_.push_back(&tag->second);
    }
    return &tag->second;
  }

  TermSpec TermOf(const ManifestSystem::Condition& condition) {
    const TypeInfo* type = TypeNamed(condition.component);
    return {.role = condition.excluded ? Role::kExcluded : Role::kRequired,
            .source = condition.source,
            .changed = condition.changed,
            .type = type,
            .type_id = type->id,
            .marker = condition.marker.empty() ? nullptr : TypeNamed(condition.marker),
            .stored_size = type->layout.empty ? 0 : type->layout.size};
  }

  void AddSystem(const ManifestSystem& system) {
    std::vector<TermSpec>& terms = terms_.emplace_back();
    for (const auto& condition : system.conditions) terms.push_back(TermOf(condition));
    SystemEntry& entry = entries_.emplace_back();
    entry.signature = names_.emplace_back("[S = " + system.name + "]").c_str();
    entry.file = "the manifest";
    entry.category = static_cast<int>(entries_.size());
    entry.system_class = &classes_.emplace_back();
    const Kernel never_run = [](const Batch& /*batch*/) {};
    if (system.scope == ManifestSystem::Scope::kWorld) {
      entry.phases[kRunPhase].exclusive = [](World& /*world*/, float /*dt*/) {};
    } else if (system.scope == ManifestSystem::Scope::kRoot) {
      entry.root_terms = terms;
      entry.begin_update = never_run;
    } else {
      entry.terms = terms;
      entry.phases[kRunPhase].uniform = never_run;
    }
    LinkSystem(list_, entry);
  }

  std::deque<std::string> names_;
  /// By the id of the type that each stands for.
  std::unordered_map<TypeId, TypeInfo> tags_;
  std::vector<const TypeInfo*> type_list_;
  std::deque<std::vector<TermSpec>> terms_;
  std::deque<SystemClass> classes_;
  std::deque<SystemEntry> entries_;
  SystemList list_;
  FileInfo file_;
  std::array<const FileInfo*, 1> files_ = {&file_};
  ModuleInfo module_ = {.name = "manifest", .files = files_, .systems = &list_};
};

}  // namespace

Status ExplainOffline(std::span<const ManifestSystem> systems, const Patch& spawned,
                      const Patch& root,
                      FunctionRef<void(std::size_t, const std::vector<SystemVerdict>&)> visit) {
  const StandIns stand_ins(systems);
  World world({.modules = {stand_ins.AsModule()}, .on_diagnostic = [](const Diagnostic&) {}});
  if (!world.StartupStatus()) return world.StartupStatus();
  if (!root.nodes.empty()) stand_ins.Equip(world, world.Root(), root.nodes.front());
  std::vector<Entity> entities;
  entities.reserve(spawned.nodes.size());
  for (const NodePatch& node : spawned.nodes) {
    entities.push_back(
        world.Create(node.parent == NodePatch::kTop ? world.Root() : entities[node.parent]));
    stand_ins.Equip(world, entities.back(), node);
  }
  std::unordered_map<std::string_view, std::string> provisos;
  for (const ManifestSystem& system : systems) {
    for (const std::string& condition : system.linked_conditions) {
      std::string& text = provisos[system.name];
      text += Cat(text.empty() ? ", subject to " : " and ", condition);
    }
  }
  for (std::size_t i = 0; i < entities.size(); ++i) {
    std::vector<SystemVerdict> verdicts = world.Explain(entities[i]);
    for (auto& [system, runs, reason] : verdicts) {
      if (const auto proviso = provisos.find(system); runs && proviso != provisos.end())
        reason += proviso->second;
    }
    visit(i, verdicts);
  }
  return {};
}

}  // namespace warren::detail
