#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "editing/ledger.h"
#include "warren/world_edit.h"

namespace warren::inspector {

/// What an entity has of one type.
struct Holding {
  std::vector<Value> values = {};
  std::vector<float> lifetimes = {};
  bool enabled = true;
};
using Holdings = std::map<const TypeInfo*, Holding, ById>;

/// Something to be done to a world, which gives what undoes it.
struct Change {
  /// Only what differs between the two is written, so that the game's changes to the rest stay.
  struct Write {
    Entity entity;
    const TypeInfo* type;
    Holding from;
    Holding to;
    /// Whether it is the designer's, and not what followed from theirs; and what they then intend.
    bool intended = false;
    std::optional<Intent> intent = {};
  };
  struct Place {
    Entity entity;
    Entity parent;
    Entity before;
  };
  struct Memento {
    Place place;
    TemplateOrigin origin;
    Holdings holdings;
    /// What its template gave it then.
    Holdings inherited;
    Mark mark;
    /// Whether it was of the same spawn as its parent.
    bool with_parent;
  };
  struct Toggle {
    std::string system;
    bool enabled;
  };

  bool IsEmpty() const {
    return revive.empty() && !move && writes.empty() && destroy.empty() && !toggle;
  }

  /// Parents first.
  std::vector<Memento> revive = {};
  std::optional<Place> move = {};
  std::vector<Write> writes = {};
  std::vector<Entity> destroy = {};
  std::optional<Toggle> toggle = {};
};

/// Carries out changes, and keeps the ledger in step.
class Performer {
 public:
  Performer(World& world, Ledger& ledger) : world_(world), ledger_(ledger) {}

  /// `saved_since` says that a save has come between the change's making and now.
  Result<Change> Perform(const Change& change, bool saved_since = false);

  /// Calls `edit`, and gives what undoes its writes to those entities. `amend` is for the intent of
  /// `type`, which is noted even if the edit left it as it was.
  Result<Change> Track(std::span<const Entity> entities, FunctionRef<Status()> edit,
                       const TypeInfo* type = nullptr,
                       FunctionRef<void(std::vector<Value>&)> amend = {});

  Change::Place PlaceOf(Entity entity) const;
  Holding HoldingOf(Entity entity, const TypeInfo& type) const;
  /// Gives it those instances, if it is there, without a word to the ledger.
  void Put(Entity entity, const TypeInfo& type, const Holding& holding);

 private:
  Holdings HoldingsOf(Entity entity) const;
  /// With each reference as it is now.
  std::vector<Value> Current(std::vector<Value> values) const;
  void SetLifetimes(Entity entity, const TypeInfo& type, const Holding& holding);

  Status Check(const Change& change) const;
  Status MoveTo(WorldEdit& edit, const Change::Place& place) const;
  void Revive(WorldEdit& edit, std::span<const Change::Memento> mementos, Change& inverse);
  void RestoreMark(const Change::Memento& memento);
  Change::Write Rewrite(WorldEdit& edit, const Change::Write& write);
  Status Destroy(std::span<const Entity> tops, Change& inverse);

  World& world_;
  Ledger& ledger_;
};

}  // namespace warren::inspector
