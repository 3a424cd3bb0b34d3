#pragma once

#include <memory>
#include <vector>

#include "lifecycle/editor.h"
#include "spawning/template_library.h"

namespace warren::detail {

/// What one call of `ReloadTemplates` replaced, and the calls that came after it. The world holds
/// only the one that is yet to happen, so the others last for as long as a checkpoint is behind.
struct Reload {
  struct Replacement {
    std::shared_ptr<WorldPrefab> prefab;
    Lineage::Succession succession;
  };

  Reload() = default;
  Reload(const Reload&) = delete;
  Reload& operator=(const Reload&) = delete;
  ~Reload();

  std::vector<Replacement> replacements;
  /// Null until it has happened.
  std::shared_ptr<Reload> next;
};

/// Replaces templates, and brings what was spawned from them up to date.
class Reloader {
 public:
  Reloader(Editor& editor, TemplateLibrary& templates) : editor_(editor), templates_(templates) {}

  /// Fails as by `Context::Fail`.
  Status Run(std::vector<Template> compiled);

  const std::shared_ptr<Reload>& Upcoming() const { return upcoming_; }
  /// Has entities that a restore has put back follow `missed`, and every later reload.
  void CatchUp(const Reload& missed);

 private:
  /// `adopt` is called once nothing can fail.
  Status Carry(const std::vector<Reload::Replacement>& replacements, FunctionRef<void()> adopt);

  Editor& editor_;
  TemplateLibrary& templates_;
  std::shared_ptr<Reload> upcoming_ = std::make_shared<Reload>();
};

}  // namespace warren::detail
