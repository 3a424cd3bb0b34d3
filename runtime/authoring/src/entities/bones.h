#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "entities/draft.h"
#include "entities/entity_spec.h"
#include "models/skeletons.h"

namespace warren::authoring {

/// Keeps an entity's bones in step with the models that its components name.
class Bones {
 public:
  enum class Change : std::uint8_t { kNone, kRebuilt, kFailed };

  Bones(ValueContext& context, History& history, Skeletons& skeletons, Ledger& ledger)
      : context_(context), history_(history), skeletons_(skeletons), ledger_(ledger) {}

  /// Call it once the components of `spec` have been written to `draft`. When a model is replaced,
  /// what templates wrote to its bones moves to the new model's bones of the same names.
  Change Update(const EntitySpec& spec, Draft& draft);

 private:
  struct Model {
    /// The joints that have no parent joint, shared by every entity with this model.
    std::vector<DraftPtr> tops;
    Skeleton skeleton;
  };
  using Models = std::map<std::string, Model, std::less<>>;

  bool HasModelField(const TypeInfo& type);
  const Models::value_type& Load(const std::string& name, const Place& place);
  DraftPtr MakeBone(const Joint& joint, const Place& place, std::string& fault);
  void MoveEdits(const std::vector<DraftPtr>& old_tops, std::vector<DraftPtr>& tops,
                 const Place& place);
  void MoveEdits(const Draft& from, Draft& to);

  ValueContext& context_;
  History& history_;
  Skeletons& skeletons_;
  Ledger& ledger_;
  Models models_;
  std::unordered_map<const TypeInfo*, bool> has_model_field_;
};

}  // namespace warren::authoring
