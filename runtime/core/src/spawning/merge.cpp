#include "spawning/merge.h"

#include <algorithm>

#include "lifecycle/editor.h"
#include "spawning/patch_check.h"
#include "spawning/template_values.h"
#include "warren/fields.h"

namespace warren::detail {

Status StagedPatch::Stage(std::span<const std::string> type_names) {
  Status status = CheckPatch(editor_, patch_, type_names);
  if (status) status = targets_.Find(entity_);
  for (std::size_t i = 0; i < targets_.Bindings().size() && status; ++i) status = StageBinding(i);
  return status;
}

Status StagedPatch::CheckReach(const PatchTargets::Binding& binding) const {
  const NodePatch& node = patch_.nodes[binding.node];
  const Entities& entities = editor_.storage.GetEntities();
  if (node.remove && IndexOf(binding.entity) == kRootIndex) return RootIsFixed("a patch's remove");
  if (target_ == Target::kLive) return {};
  const Entity changed = binding.new_under ? binding.new_under : binding.entity;
  const bool changes = binding.new_under || node.remove || !node.components.empty();
  if ((node.remove && binding.entity == entity_) ||
      (changes && entities.Exists(changed) &&
       !editor_.storage.IsInSubtree(IndexOf(changed), IndexOf(entity_)))) {
    return Error(Code::kMalformedPatch,
                 "spawn parameters cannot remove the new entity, or change one outside it");
  }
  return {};
}

Status StagedPatch::StageBinding(std::size_t index) {
  const PatchTargets::Binding& binding = targets_.Bindings()[index];
  const NodePatch& node = patch_.nodes[binding.node];
  Status status = CheckReach(binding);
  const auto [entry, added] = edit_of_.emplace(binding.entity, edits_.size());
  EntityEdit& edit =
      added ? edits_.emplace_back(EntityEdit{binding.entity}) : edits_[entry->second];
  edit.destroyed = edit.destroyed || node.remove;
  if (binding.new_under && NeedsIdentifier(editor_, node)) {
    const TypeInfo& type = *editor_.context.schema.Identifier();
    Result<Value> identifier = MakeIdentifier(type, node.name);
    if (!identifier) return identifier;
    edit.components.push_back({editor_.storage.Find(type.id), false, {*identifier}});
  }
  for (const ComponentPatch& component : node.components) {
    status.Add(StageComponent(index, component, edit));
  }
  for (const EventPatch& event : node.events) {
    Value& value =
        events_.emplace_back(binding.entity, Value(*editor_.context.schema.Find(event.type)))
            .second;
    status.Add(ApplyValue(index, event.value, value));
  }
  return status;
}

Status StagedPatch::StageComponent(std::size_t binding, const ComponentPatch& patch,
                                   EntityEdit& edit) {
  const ComponentStore& store = StoreOf(editor_, patch);
  const TypeInfo& type = store.type.Info();
  auto staged = std::find_if(edit.components.begin(), edit.components.end(),
                             [&](const ComponentEdit& other) { return other.store == &store; });
  if (staged == edit.components.end()) {
    staged = edit.components.insert(staged, {&store});
    const void* present = store.Find(IndexOf(edit.entity));
    staged->drops_old = editor_.lifetimes.IsRetired({edit.entity, &store});
    if (present != nullptr && !type.multi && !staged->drops_old)
      staged->values.emplace_back(ConstView(type, present));
  }
  if (patch.remove || type.multi) {
    staged->drops_old = true;
    staged->values.clear();
  }
  if (patch.remove) return {};

  Status status;
  const std::size_t count = type.multi ? patch.values.size() : 1;
  for (std::size_t i = 0; i < count; ++i) {
    if (i == staged->values.size()) {
      status.Add(ApplyValue(binding, patch.initial, staged->values.emplace_back(type)));
    }
    if (i < patch.values.size())
      status.Add(ApplyValue(binding, patch.values[i], staged->values[i]));
  }
  return status;
}

Status StagedPatch::ApplyValue(std::size_t binding, const ValuePatch& patch, Value& value) const {
  bool dangling = false;
  const auto resolve = [&](Entity reference) {
    if (!IsNodeReference(reference)) return reference;
    dangling = dangling || reference.Bits() > patch_.nodes.size();
    return dangling ? Entity() : targets_.Resolve(binding, IndexOf(reference) - 1);
  };
  Status status = Apply(patch, value, {.references = resolve});
  if (dangling) status.Add(DanglingNodeReference(value.Type()));
  return status;
}

void StagedPatch::CommitRemovals() {
  const Storage& storage = editor_.storage;
  for (const EntityEdit& edit : edits_) {
    if (!storage.GetEntities().Exists(edit.entity)) continue;
    const EntityIndex entity = IndexOf(edit.entity);
    if (edit.destroyed) {
      editor_.Destroy(entity);
      continue;
    }
    for (const ComponentEdit& component : edit.components) {
      if (!component.drops_old || component.store->Find(entity) == nullptr) continue;
      editor_.Remove(entity, *component.store);
    }
  }
}

void StagedPatch::CommitValues(EntityEdit& edit, std::vector<Arrival>& arrivals) {
  const EntityIndex entity = IndexOf(edit.entity);
  editor_.hooks.Collect(entity, true, arrivals);
  std::vector<const ComponentStore*> added;
  for (ComponentEdit& component : edit.components) {
    const ComponentStore& store = *component.store;
    if (component.values.empty()) continue;
    if (void* present = store.Find(entity)) {
      Assign({store.type.Info(), present}, component.values.front());
      editor_.NoteWrite(entity, store);
      continue;
    }
    for (Value& value : component.values) {
      store.type.MoveInstance(editor_.PlaceInstance(entity, store, kNever, arrivals), value.Data());
    }
    added.push_back(&store);
  }
  for (const ComponentStore* store : added) editor_.PlaceNeeds(entity, *store, arrivals);
}

std::span<const Arrival> StagedPatch::Commit() {
  const Editor::Unannounced scope(editor_, target_ == Target::kBeingSpawned);
  const Storage& storage = editor_.storage;
  for (const PatchTargets::Binding& binding : targets_.Bindings()) {
    if (binding.new_under) editor_.CreateBefore(IndexOf(binding.new_under), 0, binding.entity);
  }
  CommitRemovals();
  std::erase_if(edits_, [&](const EntityEdit& edit) {
    return edit.components.empty() || !storage.GetEntities().Exists(edit.entity);
  });
  if (edits_.size() > 1) {
    std::stable_sort(edits_.begin(), edits_.end(), [&](const EntityEdit& a, const EntityEdit& b) {
      return storage.GetTables().Of(IndexOf(a.entity)).depth <
             storage.GetTables().Of(IndexOf(b.entity)).depth;
    });
  }
  std::vector<Arrival>& arrivals = editor_.hooks.NewArrivals();
  for (EntityEdit& edit : edits_) CommitValues(edit, arrivals);
  return arrivals;
}

void StagedPatch::QueueEvents() const {
  for (const auto& [entity, event] : events_) {
    if (editor_.storage.GetEntities().Exists(entity))
      editor_.queues.initializers.Push(entity, event);
  }
}

Status Merge(Editor& editor, Names& names, const Template& source, Entity entity) {
  StagedPatch staged(editor, names, source.patch, entity, StagedPatch::Target::kLive);
  const Status status = staged.Stage(source.type_names);
  if (!status) return InTemplate(source.name, status);
  const std::span<const Arrival> arrivals = staged.Commit();
  staged.QueueEvents();
  editor.hooks.Welcome(arrivals, LoadReason::kMerge);
  return {};
}

}  // namespace warren::detail
