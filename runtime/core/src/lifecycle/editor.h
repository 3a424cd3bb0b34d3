#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "lifecycle/hooks.h"
#include "lifecycle/lifetimes.h"
#include "links/lasting_names.h"
#include "links/link_set.h"
#include "queues/queues.h"

namespace warren::detail {

/// Changes a world's structure, with the hooks, lifetimes and `needs` that go with each change. The
/// world's calls, commands, merges, reloads, loads and `WorldEdit` decide what changes, and all
/// make their changes here.
///
/// What goes has its hooks at once. What comes is appended to `arrivals`, for `Hooks::Welcome`.
class Editor {
 public:
  /// While it lasts, the entities that are changed have had no hooks yet, so none runs for what
  /// goes and no write counts as a change.
  class Unannounced {
   public:
    Unannounced(Editor& editor, bool unannounced) : scope_(editor.unannounced_, unannounced) {}

   private:
    Override<bool> scope_;
  };

  Editor(Context& world, Storage& store, Queues& waiting, LinkSet& link_set, LastingNames& names)
      : context(world),
        storage(store),
        queues(waiting),
        links(link_set),
        lasting(names),
        hooks(world, store, waiting.outbox),
        lifetimes(store) {}

  /// These check their arguments, report any failure and return null for it. They use the handle
  /// `reserved` unless it is null.
  Entity Create(Entity parent, Entity reserved);
  Entity Create(Entity parent, Entity reserved, std::span<const NewComponent> components);
  Entity Reset(Entity entity, Entity reserved);
  /// Why the entity cannot go under `parent`, if it cannot. Both exist.
  Status CheckMove(std::string_view call, Entity entity, Entity parent) const;

  // The rest take living entities, and check nothing.

  Entity CreateBefore(EntityIndex parent, EntityIndex before, Entity reserved = {});
  void Destroy(EntityIndex top);

  /// Makes room for one instance, which the caller must construct at once.
  void* PlaceInstance(EntityIndex entity, const ComponentStore& store, double expiry,
                      std::vector<Arrival>& arrivals);
  /// Places a copy of `value` in the same way, and returns it.
  View PlaceCopy(EntityIndex entity, const ComponentStore& store, const void* value,
                 std::vector<Arrival>& arrivals);
  /// Places the defaults of whatever `store` needs and the entity lacks, unless it is `skipped`.
  /// One that was erased or ignored is kept after all.
  void PlaceNeeds(EntityIndex entity, const ComponentStore& store, std::vector<Arrival>& arrivals,
                  FunctionRef<bool(const TypeInfo&)> skipped = {});
  void NoteWrite(EntityIndex entity, const ComponentStore& store) {
    if (!unannounced_) storage.NoteWrite(entity, store);
  }
  void Remove(EntityIndex entity, const ComponentStore& store);
  /// `indices` ascend.
  void RemoveInstances(EntityIndex entity, const ComponentStore& store,
                       std::span<const std::size_t> indices);
  void Toggle(EntityIndex entity, const ComponentStore& store, bool enabled);

  // What was asked for earlier.
  void DestroyRequested();
  /// Disables ignored components, so that descendants lose sight of them too.
  void DisableHidden();
  /// Removes the components whose lifetime has run out, or that a system erased or ignored.
  void RemoveDue();

  Context& context;
  Storage& storage;
  Queues& queues;
  LinkSet& links;
  LastingNames& lasting;
  Hooks hooks;
  Lifetimes lifetimes;

 private:
  void RemoveIfDue(EntityComponent component);

  bool unannounced_ = false;
  std::vector<std::size_t> expired_instances_;
  std::vector<const ComponentStore*> stores_;
};

}  // namespace warren::detail
