#include "entities/composer.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "entities/component_writer.h"
#include "entities/descendant_index.h"

namespace warren::authoring {
namespace {

// Bound the stack and the time, for templates that multiply edits rather than entities.
constexpr std::size_t kMaxMergeDepth = 400;
constexpr std::size_t kStepsPerEntity = 2;
constexpr std::size_t kPiecesPerStep = 4;
constexpr std::size_t kFreeSteps = 100'000;

// The name that the entity will have, before it is built.
std::optional<std::string_view> NameOf(const EntitySpec& spec) {
  if (spec.name) return spec.name;
  for (auto base = spec.bases.rbegin(); base != spec.bases.rend(); ++base) {
    if (base->file != nullptr && base->file->entity_name) return base->file->entity_name;
  }
  return std::nullopt;
}

DraftPtr LiveDraft(NodeTarget target, const YamlNode* selector) {
  DraftPtr draft;
  Own(draft).target = target;
  if (selector != nullptr) draft->name = selector->Text();
  return draft;
}

void Adopt(Draft& parent, DraftPtr child) {
  parent.size += child->size;
  parent.children.push_back(std::move(child));
}

void WriteNames(const EntitySpec& spec, Draft& draft, Reporter& reporter) {
  if (draft.IsLive()) {
    if (spec.renamed_from.empty()) return;
    return reporter.Error(code::kMisplacedKey, *spec.renamed_from.front(),
                          "'RenamedFrom' belongs to an entity that a template creates, and this "
                          "changes one that exists");
  }
  // An heir with a name of its own never had its base's earlier ones.
  if (spec.name && std::exchange(draft.name, *spec.name) != *spec.name) draft.renamed_from.clear();
  for (const YamlNode* name : spec.renamed_from) draft.renamed_from.push_back(name->Text());
}

std::string AdviseOnSelector(std::string_view selector, const DescendantIndex& index,
                             Reporter& reporter) {
  std::string cause;
  std::string hint;
  if (reporter.CanSuggest()) {
    const DescendantIndex::Miss miss = index.FindMiss(selector);
    if (miss.name != selector) cause = Cat(", as there is no child ", Quote(miss.name));
    hint = reporter.Suggest(miss.name, miss.choices);
  }
  if (hint.empty()) hint = "; give an Identifier name, or a path of them that starts at a child";
  return cause + hint;
}

}  // namespace

std::vector<DraftPtr> Composer::Compose(TemplateFile& file) {
  file_ = &file;
  steps_ = 0;
  std::vector<DraftPtr> drafts;
  std::size_t total = 0;
  for (const EntitySpec& spec : file.entries) {
    DraftPtr draft;
    if (spec.merge) {
      draft = LiveDraft(spec.selector != nullptr ? NodeTarget::kDescendants : NodeTarget::kSelf,
                        spec.selector);
    }
    // The last heir takes its base's draft, and so edits it in place.
    TemplateFile* first = spec.bases.empty() ? nullptr : spec.bases.front().file;
    if (first != nullptr && --first->heirs == 0 && !first->pinned && !spec.merge) {
      draft = std::move(first->draft);
    }
    Apply(spec, draft);
    if (context_.editing) Own(draft).creator = &spec;
    total += draft->size;
    CheckSize(total, spec.place);
    if (file.oversized) return {};
    drafts.push_back(std::move(draft));
  }
  if (drafts.size() == 1 && !drafts.front()->IsLive()) {
    AddToLineage(file, Own(drafts.front()));
    if (!drafts.front()->name.empty()) file.entity_name = drafts.front()->name;
    if (file.heirs > 0 || file.pinned) file.draft = drafts.front();
  }
  return drafts;
}

void Composer::Refuse(const Place& place, std::string message) {
  if (!std::exchange(file_->oversized, true)) {
    context_.reporter.Error(code::kLimit, place, std::move(message));
  }
}

void Composer::CheckSize(std::size_t entities, const Place& place) {
  if (entities <= limits_.max_entities) return;
  Refuse(place, Cat("this takes ", Quote(file_->name), " past ", limits_.max_entities,
                    " entities; spawn it in parts, or raise max_entities"));
}

bool Composer::Apply(const EntitySpec& spec, DraftPtr& draft) {
  if (++depth_ > kMaxMergeDepth) {
    Refuse(spec.place,
           "entities merge into inherited ones too deeply here; use a path in Overrides");
  }
  if (!file_->oversized) Inherit(spec.bases, draft);
  const bool only_inherits = draft && !context_.editing && spec.components.empty() &&
                             spec.events.empty() && spec.children.empty() &&
                             spec.overrides.empty() && spec.removed_components.empty() &&
                             spec.removed_children.empty() && spec.renamed_from.empty();
  const bool reshaped = !only_inherits && ApplyLayer(spec, Own(draft));
  --depth_;
  return reshaped || !spec.bases.empty();
}

void Composer::AddToLineage(TemplateFile& file, Draft& draft) {
  const std::size_t last = draft.lineage != nullptr ? draft.lineage->last_order : 0;
  draft.lineage =
      &lineages_.emplace_back(Lineage{&file, draft.lineage, std::max(last, file.order)});
}

void Composer::Inherit(std::span<const EntitySpec::Base> bases, DraftPtr& draft) {
  if (bases.empty()) return;
  if (!draft && bases.front().file != nullptr) draft = bases.front().file->draft;
  ++replaying_;
  for (TemplateFile* layer : MissingLayers(bases, draft ? draft->lineage : nullptr)) {
    ApplyLayer(layer->entries.front(), Own(draft));
    AddToLineage(*layer, *draft);
  }
  --replaying_;
}

std::vector<TemplateFile*> Composer::MissingLayers(std::span<const EntitySpec::Base> bases,
                                                   const Lineage* lineage) {
  const std::size_t visit = ++visits_;
  // The lineage is read only as far as need be, which keeps a long chain of diamonds linear.
  const auto claim = [&](TemplateFile& file) {
    for (; file.visit != visit && lineage != nullptr && lineage->last_order >= file.order;
         lineage = lineage->earlier) {
      lineage->file->visit = visit;
    }
    return std::exchange(file.visit, visit) != visit;
  };
  struct Frame {
    TemplateFile* file;
    std::span<const EntitySpec::Base> bases;
  };
  std::vector<TemplateFile*> layers;
  std::vector<Frame> stack = {{nullptr, bases}};
  while (!stack.empty()) {
    Frame& frame = stack.back();
    if (frame.bases.empty()) {
      if (frame.file != nullptr) layers.push_back(frame.file);
      stack.pop_back();
      continue;
    }
    TemplateFile* base = frame.bases.front().file;
    frame.bases = frame.bases.subspan(1);
    if (base != nullptr && claim(*base)) stack.push_back({base, base->entries.front().bases});
  }
  return layers;
}

bool Composer::ApplyLayer(const EntitySpec& spec, Draft& draft) {
  steps_ += 1 + spec.events.size() / kPiecesPerStep;
  if (steps_ > kFreeSteps && (steps_ - kFreeSteps) / kStepsPerEntity > limits_.max_entities) {
    Refuse(spec.place, Cat(Quote(file_->name),
                           " edits its entities too many times; split it, "
                           "or raise max_entities"));
  }
  if (file_->oversized) return false;
  draft.edited = true;
  if (context_.editing) draft.layers.push_back(&spec);
  RemoveChildren(spec, draft);
  ComponentWriter writer(draft, context_, history_);
  for (const auto& removed : spec.removed_components) writer.Remove(removed, ExpectsMatches());
  for (const ComponentSpec& component : spec.components) {
    steps_ += component.pieces.size() / kPiecesPerStep;
    writer.Write(component);
  }
  WriteNames(spec, draft, context_.reporter);
  draft.events.insert(draft.events.end(), spec.events.begin(), spec.events.end());

  const Bones::Change bones = bones_.Update(spec, draft);
  file_->incomplete = file_->incomplete || bones == Bones::Change::kFailed;
  CheckSize(draft.size, spec.place);
  if (!spec.children.empty()) AddChildren(spec, draft);
  if (!spec.overrides.empty() && !file_->oversized) ApplyOverrides(spec, draft);
  return bones != Bones::Change::kNone || !spec.children.empty() || !spec.overrides.empty() ||
         !spec.removed_children.empty();
}

void Composer::RemoveChildren(const EntitySpec& spec, Draft& draft) {
  if (spec.removed_children.empty()) return;
  std::unordered_map<std::string_view, bool> found;
  for (const YamlNode* name : spec.removed_children) found[name->Text()] = false;
  std::vector<std::string_view> kept;
  std::erase_if(draft.children, [&](const DraftPtr& child) {
    if (child->IsLive()) return false;
    const auto entry = found.find(child->name);
    if (entry == found.end()) {
      kept.push_back(child->name);
      return false;
    }
    draft.size -= child->size;
    entry->second = true;
    return true;
  });
  for (const YamlNode* name : spec.removed_children) {
    if (std::exchange(found[name->Text()], true) || !ExpectsMatches()) continue;
    if (draft.IsLive()) {
      Adopt(draft, LiveDraft(NodeTarget::kChild, name));
      draft.children.back()->remove = true;
    } else {
      const bool is_path = name->Text().find('/') != std::string_view::npos;
      context_.reporter.Error(code::kNoMatch, *name,
                              Cat("there is no inherited child ", Quote(name->Text()), " to remove",
                                  is_path ? "; remove a deeper entity in an override of its parent"
                                          : context_.reporter.Suggest(name->Text(), kept)));
    }
  }
}

void Composer::AddChildren(const EntitySpec& spec, Draft& draft) {
  // The nth child of a name merges into the nth inherited one.
  std::unordered_map<std::string_view, std::vector<std::size_t>> inherited;
  for (const EntitySpec& child : spec.children) {
    const std::optional<std::string_view> name = NameOf(child);
    if (name && !name->empty() && !draft.children.empty()) inherited[*name];
  }
  for (std::size_t slot = inherited.empty() ? 0 : draft.children.size(); slot-- > 0;) {
    const auto entry = inherited.find(draft.children[slot]->name);
    if (entry != inherited.end() && !draft.children[slot]->IsLive()) entry->second.push_back(slot);
  }
  for (const EntitySpec& child : spec.children) {
    if (file_->oversized) return;
    std::size_t slot = draft.children.size();
    if (const auto entry = inherited.find(NameOf(child).value_or(""));
        entry != inherited.end() && !entry->second.empty()) {
      slot = entry->second.back();
      entry->second.pop_back();
      draft.size -= draft.children[slot]->size;
    } else {
      draft.children.emplace_back();
    }
    const bool creates = !draft.children[slot];
    Apply(child, draft.children[slot]);
    if (creates && context_.editing) Own(draft.children[slot]).creator = &child;
    draft.size += draft.children[slot]->size;
    CheckSize(draft.size, child.place);
  }
}

void Composer::ApplyOverrides(const EntitySpec& spec, Draft& draft) {
  DescendantIndex index(draft, spec.overrides);
  for (const EntitySpec& change : spec.overrides) {
    if (change.selector == nullptr) continue;
    const std::string_view selector = change.selector->Text();
    const std::vector<DescendantIndex::Id> targets = index.Find(selector);
    // Targets that were one shared draft still are afterwards.
    std::unordered_map<DraftPtr, std::pair<DraftPtr, bool>> results;
    const auto edit = [&](DraftPtr& found) {
      if (found.use_count() == 1) return Apply(change, found);
      auto& [result, reshaped] = results[found];
      if (!result) reshaped = Apply(change, result = found);
      found = result;
      return reshaped;
    };
    for (const DescendantIndex::Id target : targets) {
      index.Edit(target, edit);
      CheckSize(draft.size, *change.selector);
      if (file_->oversized) return;
    }
    if (!targets.empty() || !ExpectsMatches()) continue;
    if (draft.IsLive()) {
      DraftPtr live = LiveDraft(NodeTarget::kDescendants, change.selector);
      Apply(change, live);
      Adopt(draft, std::move(live));
      continue;
    }
    context_.reporter.Error(code::kNoMatch, *change.selector,
                            Cat("no entity below this one matches ", Quote(selector),
                                AdviseOnSelector(selector, index, context_.reporter)));
  }
}

}  // namespace warren::authoring
