#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/authoring.h"

// Writes changes back to the files of templates, for an editor. Only the bytes that must change do.
namespace warren {

/// What is to become of one entity of a template. Entities are numbered as `Patch::nodes` are, and
/// new ones on from there. In a value, a reference is that number plus one.
struct EntityEdit {
  /// The instances that it is to have. With none, it loses the component.
  struct Component {
    const TypeInfo* type = nullptr;
    std::vector<Value> instances = {};
  };

  std::uint32_t node = 0;
  /// Deletes it, with the descendants that are not moved elsewhere.
  bool remove = false;
  /// Where it moves to, or is placed if it is new. It goes last unless it is `before` a sibling.
  std::optional<std::uint32_t> parent = {};
  std::optional<std::uint32_t> before = {};
  /// For a new entity, the template that it inherits, if any.
  std::string base = {};
  /// For one that such a base brings: the new entity that inherits it, and its number in the base.
  /// Those that are not listed are left out.
  std::optional<std::uint32_t> heir = {};
  std::uint32_t base_node = 0;
  /// A new name in its `Identifier` is written with `RenamedFrom`.
  std::vector<Component> components = {};
};

struct TemplateEdit {
  std::vector<EntityEdit> entities = {};
  /// The template to write to: the edited one, or one that it uses. When it is empty, each change
  /// goes where its value was set. What cannot go there goes to the edited template.
  std::string into = {};
  /// Those that the values have from `NamedReference`.
  std::vector<std::string> lasting_names = {};
};

/// The reference that `{named: ...}` gives.
Entity NamedReference(std::string_view lasting_name);

struct FileChange {
  /// Lines that take the place of others.
  struct Hunk {
    /// Of the first that goes, or the one that they come before.
    std::uint32_t line = 0;
    std::vector<std::string> removed = {};
    std::vector<std::string> added = {};
  };

  std::string path = {};
  /// Its bytes as they were read, unless it is new; and as they will be.
  std::optional<std::string> before = {};
  std::string after = {};
  std::vector<Hunk> hunks = {};
};

/// An edit that has been compiled, and not yet written.
struct PlannedEdit {
  static constexpr std::uint32_t kGone = UINT32_MAX;

  std::vector<FileChange> files = {};
  /// The templates of those files, and their heirs.
  std::vector<Template> templates = {};
  /// By an entity's number in the edit, its number in the new template, or `kGone`.
  std::vector<std::uint32_t> nodes = {};
  /// What else `TemplateEdit::into` could have been.
  std::vector<std::string> destinations = {};
};

/// Works out the new files, and checks that they compile to the edited values. `modules` come after
/// those that they depend on, and only files in the folders of `edited`'s module are changed. It
/// fails if they no longer compile to `edited`. A success warns of an order that no file can give.
Result<PlannedEdit> PlanEdit(std::span<const ModuleTemplates> modules, const Template& edited,
                             const TemplateEdit& edit);
/// Plans a template of one entity, which inherits `base` unless that is empty, in the first folder
/// of the last module.
Result<PlannedEdit> PlanNewTemplate(std::span<const ModuleTemplates> modules,
                                    const std::string& name, const std::string& base);
/// Replaces each file atomically. It changes none if any is no longer as it was read.
Status WriteEdit(const PlannedEdit& planned);

}  // namespace warren
