#pragma once

#include <deque>
#include <vector>

#include "entities/bones.h"
#include "entities/template_file.h"

namespace warren::authoring {

/// Combines a template with its bases. Each base is a layer that is applied once, bases before
/// heirs; within a layer the order is removals, components, bones, children, then overrides.
class Composer {
 public:
  Composer(ValueContext& context, History& history, Bones& bones, const TemplateLimits& limits)
      : context_(context), history_(history), bones_(bones), limits_(limits) {}

  /// One draft per entry of the file, whose bases have been composed. Empty past a limit.
  std::vector<DraftPtr> Compose(TemplateFile& file);

 private:
  /// These return whether they may have changed the entity's descendants.
  bool Apply(const EntitySpec& spec, DraftPtr& draft);
  bool ApplyLayer(const EntitySpec& spec, Draft& draft);
  void Inherit(std::span<const EntitySpec::Base> bases, DraftPtr& draft);
  std::vector<TemplateFile*> MissingLayers(std::span<const EntitySpec::Base> bases,
                                           const Lineage* lineage);
  void AddToLineage(TemplateFile& file, Draft& draft);
  void RemoveChildren(const EntitySpec& spec, Draft& draft);
  void AddChildren(const EntitySpec& spec, Draft& draft);
  void ApplyOverrides(const EntitySpec& spec, Draft& draft);
  bool ExpectsMatches() const { return replaying_ == 0 && !file_->incomplete; }
  void CheckSize(std::size_t entities, const Place& place);
  void Refuse(const Place& place, std::string message);

  ValueContext& context_;
  History& history_;
  Bones& bones_;
  const TemplateLimits& limits_;
  std::deque<Lineage> lineages_;
  std::size_t visits_ = 0;

  TemplateFile* file_ = nullptr;
  /// Non-zero inside a base's layer. Its names were checked when the base was composed, and an
  /// earlier base may since have removed what they matched.
  int replaying_ = 0;
  std::size_t depth_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace warren::authoring
