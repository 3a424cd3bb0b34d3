#pragma once

#include "entities/draft.h"
#include "entities/entity_spec.h"

namespace warren::authoring {

/// Applies one layer's components to a draft.
class ComponentWriter {
 public:
  ComponentWriter(Draft& draft, ValueContext& context, History& history)
      : draft_(draft), context_(context), history_(history) {}

  /// With `expected`, it is an error when a new entity has no such component.
  void Remove(const EntitySpec::RemovedComponent& removed, bool expected);
  void Write(const ComponentSpec& spec);

 private:
  void Edit(const ComponentSpec& spec);
  void RemoveEqual(const ComponentSpec& spec);
  void Append(const ComponentSpec& spec);

  Draft& draft_;
  ValueContext& context_;
  History& history_;
};

}  // namespace warren::authoring
