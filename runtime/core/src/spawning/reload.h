#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lifecycle/editor.h"
#include "spawning/template_library.h"
#include "warren/introspection.h"

namespace warren::detail {

/// Replaces templates, and brings what was spawned from them up to date.
class Reloader {
 public:
  /// The templates that have been reloaded since some time, by name, as they were then.
  using Bookmark = std::map<std::string, std::shared_ptr<Prefab>>;

  Reloader(Editor& editor, TemplateLibrary& templates) : editor_(editor), templates_(templates) {}

  /// Fails as by `Context::Fail`.
  Status Run(std::vector<Template> compiled, const KnownEdit& edit = {});

  /// One for now, which is kept up to date for as long as anyone holds it.
  const std::shared_ptr<Bookmark>& Now() const { return now_; }
  /// Has the entities that a restore has put back follow the reloads that they missed, as one edit.
  void CatchUp(const Bookmark& then);

 private:
  struct Replacement {
    std::shared_ptr<WorldPrefab> prefab;
    Lineage::Succession succession;
  };

  /// `adopt` is called once nothing can fail.
  Status Carry(std::span<const Replacement> replacements, FunctionRef<void()> adopt,
               std::span<const Adoption> adoptions = {});
  void UpdateBookmarks(std::span<const Replacement> replacements);

  Editor& editor_;
  TemplateLibrary& templates_;
  std::shared_ptr<Bookmark> now_ = std::make_shared<Bookmark>();
  std::vector<std::weak_ptr<Bookmark>> earlier_;
};

}  // namespace warren::detail
