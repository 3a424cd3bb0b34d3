#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "warren/world.h"

namespace warren::inspector {

struct ById {
  bool operator()(const TypeInfo* a, const TypeInfo* b) const { return a->id < b->id; }
  bool operator()(Entity a, Entity b) const { return a.Bits() < b.Bits(); }
};

/// What the designer has made of one component: the template's instances when they began, and those
/// with their edits and none of the game's. References are live handles.
struct Intent {
  std::vector<Value> base;
  std::vector<Value> wanted;
};

/// What the designer has done to one entity, and not saved.
struct Mark {
  TemplateOrigin origin = {};
  /// Where it was when they last touched it, in case the game destroys it.
  Entity parent = {};
  TemplateOrigin parent_origin = {};
  /// Whether they spawned it or moved it.
  bool arranged = false;
  bool destroyed = false;
  std::map<const TypeInfo*, Intent, ById> intents = {};
};

bool AllEqual(std::span<const Value> a, std::span<const Value> b);
/// `value` without its `state` and `transient` fields, which come from `base`.
Value Authored(ConstView value, ConstView base);

/// The unsaved edits. It remembers when each was made, and so can follow the world back in time.
class Ledger {
 public:
  static constexpr std::uint64_t kPresent = std::numeric_limits<std::uint64_t>::max();
  using Marks = std::map<Entity, Mark, ById>;

  explicit Ledger(const World& world) : world_(world) {}

  const Marks& All() const { return marks_; }
  /// Changes whenever they do.
  std::size_t Revision() const { return revision_; }

  void Change(Entity entity, FunctionRef<void(Mark&)> change);
  void MarkArranged(Entity entity);
  void Clear(Entity entity);
  std::optional<Intent> IntentOf(Entity entity, const TypeInfo& type) const;
  void SetIntent(Entity entity, const TypeInfo& type, std::optional<Intent> intent);
  /// Takes in an edit that made a component `to` from `from`. `amend` may then add to it.
  void Note(Entity entity, const TypeInfo& type, std::span<const Value> from,
            std::span<const Value> to, FunctionRef<void(std::vector<Value>&)> amend = {});

  /// An entity that undo brings back has a new handle.
  void NoteRevival(Entity old_handle, Entity new_handle);
  /// What has become of a handle, which is stale if nothing has.
  Entity Current(Entity entity) const;

  /// Makes the marks as they were at the end of a frame, or as they are at present.
  void Travel(std::uint64_t frame);
  std::uint64_t Position() const { return position_; }
  /// Makes that moment the present, and forgets how to travel to before `oldest`.
  void Settle(std::uint64_t oldest);

 private:
  struct Revival {
    Entity entity;
    std::uint64_t frame;
  };

  void Swap(Entity entity, Mark& other);

  const World& world_;
  Marks marks_;
  std::size_t revision_ = 0;
  std::unordered_map<Entity, Revival> revivals_;
  /// By the frame after which they changed: the marks as they were before; or, from `position_` on,
  /// as they were afterwards.
  std::map<std::uint64_t, Marks> log_;
  std::uint64_t position_ = kPresent;
};

}  // namespace warren::inspector
