#pragma once

#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/context.h"
#include "base/override.h"
#include "links/reference_index.h"

namespace warren::detail {

/// Knows the entity of each `LastingName`. When one goes, the references to it in components come
/// to await its name, and when the name is back they get the new handle. That takes an index of
/// every reference in the world, which is made when the first name appears.
class LastingNames {
 public:
  LastingNames(Context& context, Storage& storage);

  const ComponentStore& Store() const { return store_; }
  /// The name in an instance of that component.
  static std::string_view NameIn(const void* value);

  /// Reads the names that have come, gone or changed.
  void CatchUp(Moment moment) {
    if (changed_.HasNews(moment)) changed_.Take(moment, [&](EntityIndex slot) { Reread(slot); });
  }
  /// As of then: the entity that a reference awaits, if it is there, or else the reference.
  Entity Bound(Entity reference) const;
  /// The same for each reference in a value.
  void Bind(View value) const;
  /// Likewise: a reference that awaits the entity's name, or plain null if it has none.
  Entity AwaitingNameOf(Entity entity) const;
  /// Fails if an entity other than `taker` has the name.
  Status CheckFree(std::string_view name, Entity taker = {});
  /// Fails if an entity whose serial is above `serial` has a name that an older one has.
  Status CheckNewerThan(std::uint64_t serial) {
    return changed_.HasNews(Moment::kOpen) ? FindClash(serial) : Status();
  }
  static Diagnostic Taken(std::string_view name);

  /// Gives every reference that awaits a name which is there its entity.
  void Resolve(Moment moment) {
    if (IsInUse()) ResolveNew(moment);
  }
  /// Called before a subtree is destroyed. Links that clean up are left to do so. Entities that are
  /// `unborn` have not been in play, so their going is no death.
  void Release(std::span<const EntityIndex> subtree, bool unborn) {
    if (IsInUse()) ReleaseEach(subtree, unborn);
  }
  /// While it lasts, what is destroyed will be back, so `Release` has links await it too.
  [[nodiscard]] Override<bool> Unloading() { return {unloading_, true}; }
  /// Visits each component that refers to the entity.
  void ForEachReferrer(Entity target, FunctionRef<void(EntityIndex, const ComponentStore&)> visit);
  /// After a restore that has changed more than values.
  void Restart();
  /// Whether the name that a reference awaits is not there, and is among the `fates` as destroyed
  /// at that time or later.
  bool HasDiedSince(Entity reference, double time) const;

  /// For the names that links of unloaded sections lead to, by `RawBits`: the world time at which
  /// the entity was destroyed, or infinity. Saves and checkpoints keep it.
  std::map<std::uint64_t, double> fates;

 private:
  struct Named {
    Entity entity;
    std::uint64_t serial;
    std::uint64_t key;
  };
  using Rewrite = FunctionRef<void(const FieldInfo&, Entity&)>;

  bool IsInUse() const { return !indexes_.empty() || changed_.HasNews(Moment::kSettled); }
  Status FindClash(std::uint64_t serial);
  void Reread(EntityIndex slot);
  void Forget(EntityIndex slot);
  void IndexReferences(Moment moment);
  void ResolveNew(Moment moment);
  /// Null unless several entities have the name.
  Entity SecondOf(Entity name) const;
  void ReleaseEach(std::span<const EntityIndex> subtree, bool unborn);
  /// Calls `rewrite` for each reference of those that refer to any of `targets`.
  void RewriteHolders(const ReferenceIndex& index, std::span<const Entity> targets,
                      Rewrite rewrite);

  Context& context_;
  Storage& storage_;
  const ComponentStore& store_;
  ChangedHolders changed_;
  std::unordered_map<EntityIndex, Named> by_slot_;
  /// By the name's key and the serial. Should several have one name, it means the oldest.
  std::map<std::pair<std::uint64_t, Holder>, Entity> by_name_;
  /// References to the names that have had a new entity since the last `Resolve`.
  std::vector<Entity> arrived_;
  /// Those of them that had several. A load may yet drop one, so the next sync point reports them.
  std::vector<Entity> contested_;
  std::deque<ReferenceIndex> indexes_;
  bool unloading_ = false;
};

}  // namespace warren::detail
