#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler.h"
#include "editing/source_tree.h"

namespace warren::authoring {

using ComponentValues = std::map<const TypeInfo*, std::vector<Value>>;

/// One entity of the template, as its files have it now.
struct Built {
  std::uint32_t parent = NodePatch::kTop;
  std::vector<std::uint32_t> children = {};
  std::string name = {};
  ComponentValues components = {};
  std::size_t events = 0;
  std::vector<const EntitySpec*> layers = {};
  /// Null for a bone.
  const EntitySpec* creator = nullptr;
};

/// The files of one template while it is edited. An edit goes in steps: each changes their trees,
/// and then has them compiled again, which ends every pointer and reference given out before.
class Workshop {
 public:
  Workshop(const ModuleTemplates& module, std::string name)
      : module_(module), name_(std::move(name)) {}

  /// Takes in the changes to the trees, and compiles.
  Status Step();
  const Status& Faults() const { return faults_; }
  void Fail(const Place& place, std::string_view code, const std::string& message);

  const Template& Compiled() const { return compiled_; }
  const std::vector<Built>& Nodes() const { return nodes_; }
  const std::vector<std::uint32_t>& Tops() const { return tops_; }
  ValueContext& Context() { return compiler_->Context(); }

  /// The edited template's file, and that of any other name; or null.
  const TemplateFile& OwnFile() const { return *Named(name_); }
  const TemplateFile* Named(std::string_view name) const { return sources_.catalog.Named(name); }
  const TemplateFile* FileOf(const EntitySpec& spec) {
    return sources_.catalog.Listed(spec.place.file->Path());
  }
  /// Whether it lies in one of the module's own folders, and is not just linked from there.
  bool IsWritable(const TemplateFile& file);

  /// How an entity's map is nested in its file.
  struct Nest {
    /// Null for an entry of the file.
    const EntitySpec* owner = nullptr;
    bool is_override = false;
    std::size_t index = 0;
  };
  const Nest& NestOf(const EntitySpec& spec);
  /// How many of the template's entities it has been applied to.
  std::size_t Uses(const EntitySpec& spec) const { return uses_.at(&spec); }

  /// After a fault, these give scraps that are never written.
  SourceTree& TreeOf(const TemplateFile& file);
  SourceNode& MapOf(const EntitySpec& spec);
  /// The list under a keyword of an entity's map, which is added if need be. It is of entities if
  /// it is a `block`, and otherwise of names.
  SourceNode& ListOf(SourceTree& tree, SourceNode& map, std::string_view keyword, bool block);
  /// Takes the entity's map out of its list, and drops the keyword if that empties it.
  SourceNode& Detach(const EntitySpec& spec);

  std::vector<FileChange> Changes() const;

 private:
  void Keep(const Template& compiled, const FlatTree& tree);
  void NoteNests(const std::vector<EntitySpec>& specs, const EntitySpec* owner, bool is_override);
  /// Those of a list of entities, as they were before any came or went.
  const std::vector<SourceNode*>& ItemsOf(const SourceNode& list, const SourceNode* owner,
                                          bool overrides);
  void DropEmptyLists();

  const ModuleTemplates& module_;
  const std::string name_;
  Sources sources_{module_.options};
  Status faults_;
  std::map<std::string, TextFile> files_;
  std::map<const TemplateFile*, bool> writable_;

  // These last for one step.
  std::unique_ptr<Compiler> compiler_;
  Template compiled_;
  std::vector<Built> nodes_;
  std::vector<std::uint32_t> tops_;
  std::unordered_map<const EntitySpec*, std::size_t> uses_;
  std::unordered_map<const EntitySpec*, Nest> nests_;
  std::map<std::string, SourceTree> trees_;
  std::map<std::pair<const SourceNode*, bool>, std::vector<SourceNode*>> items_;
  std::unordered_map<const EntitySpec*, SourceNode*> maps_;
  std::set<std::pair<SourceTree*, SourceNode*>> thinned_;
  const SourceFile scrap_file_{{}, "{}"};
  SourceTree scrap_{scrap_file_, {}};
};

/// Whether a key is that keyword, as a template may spell it.
inline auto IsKeyword(std::string_view keyword) {
  return [keyword](const SourceNode& key) { return EqualIgnoringCase(key.text, keyword); };
}

}  // namespace warren::authoring
