#include "lifecycle/link_cleanup.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "warren/detail/codec/slots.h"

namespace warren::detail {
namespace {

class LinkCleaner {
 public:
  explicit LinkCleaner(Editor& editor) : editor_(editor), entities_(editor.storage.GetEntities()) {}

  /// Treats the holders that are waiting under one rule, oldest first. Returns whether any were.
  bool Apply(LinkRule rule) {
    bool any = false;
    for (ReferenceIndex& index : editor_.links.All()) {
      if (index.field->link != rule || index.dangling.empty()) continue;
      any = true;
      std::vector<Entity> holders = std::exchange(index.dangling, {});
      std::erase_if(holders, [&](Entity holder) { return !entities_.Exists(holder); });
      std::ranges::sort(holders, {},
                        [&](Entity holder) { return entities_.SerialOf(IndexOf(holder)); });
      holders.erase(std::unique(holders.begin(), holders.end()), holders.end());
      for (const Entity holder : holders) {
        if (entities_.Exists(holder)) Treat(index, IndexOf(holder));
      }
    }
    return any;
  }

 private:
  bool IsStale(Entity target) const { return target && entities_.IsStale(target); }

  void Treat(const ReferenceIndex& index, EntityIndex holder) {
    const ComponentType& type = index.store.type;
    const FieldInfo& field = *index.field;
    void* cell = index.store.Find(holder);
    stale_.clear();
    for (std::size_t i = 0; cell != nullptr && i < type.InstanceCount(cell); ++i) {
      if (std::ranges::any_of(TargetsIn(type.Info(), type.Instance(cell, i), field),
                              [&](Entity target) { return IsStale(target); }))
        stale_.push_back(i);
    }
    if (stale_.empty()) return;
    if (field.link == LinkRule::kRemove)
      return editor_.RemoveInstances(holder, index.store, stale_);
    if (field.link == LinkRule::kDestroy && holder != kRootIndex) return editor_.Destroy(holder);
    if (field.link == LinkRule::kDestroy) {
      editor_.context.Report(Error(Code::kRootIsFixed, "the link ", type.Info().name, ".",
                                   field.name, " cannot destroy the root, and is cleared instead"),
                             nullptr);
    }
    for (const std::size_t i : stale_) Clear({type.Info(), type.Instance(cell, i)}, field);
    editor_.NoteWrite(holder, index.store);
  }

  void Clear(View instance, const FieldInfo& field) const {
    const std::span<Entity> targets = TargetsIn(*instance.type, instance.data, field);
    const auto is_stale = [&](Entity target) { return IsStale(target); };
    if (field.shape == FieldShape::kList) {
      const auto end = std::remove_if(targets.begin(), targets.end(), is_stale);
      SetCount(instance, field, static_cast<std::size_t>(end - targets.begin()));
    } else if (field.shape == FieldShape::kOptional) {
      ClearField(instance, field);
    } else {
      std::ranges::replace_if(targets, is_stale, Entity());
    }
  }

  Editor& editor_;
  const Entities& entities_;
  std::vector<std::size_t> stale_;
};

}  // namespace

void CleanUpLinks(Editor& editor) {
  editor.lasting.Resolve(Moment::kSettled);
  if (!editor.links.HasNews()) return;
  LinkCleaner cleaner(editor);
  while (editor.links.FindDangling()) {
    // Destruction runs its course first, so that a list is then gone through once.
    if (cleaner.Apply(LinkRule::kDestroy)) continue;
    cleaner.Apply(LinkRule::kRemove);
    cleaner.Apply(LinkRule::kClear);
  }
}

}  // namespace warren::detail
