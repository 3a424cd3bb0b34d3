#include "editing/workshop.h"

#include <algorithm>

#include "entities/keywords.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::authoring {

void Workshop::Fail(const Place& place, std::string_view code, const std::string& message) {
  if (faults_)
    faults_.Add(At(place.file->Locate(place.offset, place.length), Error(code, message)));
}

Status Workshop::Step() {
  if (!faults_) return faults_;
  DropEmptyLists();
  std::map<std::string, std::vector<Splice>> splices;
  for (auto& [path, tree] : trees_) splices[path] = tree.Splices();
  trees_.clear();
  for (const auto& [path, own] : splices) {
    files_.at(path).Apply(own);
    sources_.catalog.Substitute(path, files_.at(path).Bytes());
  }
  nodes_.clear();
  tops_.clear();
  uses_.clear();
  nests_.clear();
  items_.clear();
  maps_.clear();
  compiler_.reset();
  compiler_ = std::make_unique<Compiler>(module_.schema, module_.options, &sources_);
  compiler_->Context().editing = true;
  // So that the lasting names which they have gained are known.
  for (const auto& [path, file] : files_) compiler_->Open(*sources_.catalog.Listed(path));
  const Compilation compilation = compiler_->Compile(
      {sources_.catalog.Named(name_)},
      [&](const Template& compiled, const FlatTree& tree) { Keep(compiled, tree); });
  if (!compilation.status) faults_.Add(compilation.status);
  return faults_;
}

void Workshop::Keep(const Template& compiled, const FlatTree& tree) {
  compiled_ = compiled;
  for (const FlatTree::Entry& entry : tree.Entries()) {
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    const NodePatch& patch = compiled.patch.nodes[index];
    (entry.parent != NodePatch::kTop ? nodes_[entry.parent].children : tops_).push_back(index);
    Built& node = nodes_.emplace_back(Built{entry.parent, {}, patch.name, {}, patch.events.size()});
    for (const ComponentPatch& component : patch.components) {
      const TypeInfo& type = *module_.schema.Find(component.type);
      for (const ValuePatch& value : component.values)
        node.components[&type].push_back(ValueOf(type, value));
    }
    if (entry.draft == nullptr) continue;
    node.layers = entry.draft->layers;
    node.creator = entry.draft->creator;
    for (const EntitySpec* layer : node.layers) ++uses_[layer];
  }
}

bool Workshop::IsWritable(const TemplateFile& file) {
  const auto [known, is_new] = writable_.try_emplace(&file);
  if (!is_new) return known->second;
  const platform::Path real = platform::ResolvedPath(file.path);
  return known->second =
             file.tier == 0 && !file.name.starts_with("warren/") &&
             std::ranges::any_of(module_.options.template_folders, [&](const auto& folder) {
               return real.IsWithin(platform::ResolvedPath(folder));
             });
}

void Workshop::NoteNests(const std::vector<EntitySpec>& specs, const EntitySpec* owner,
                         bool is_override) {
  for (std::size_t i = 0; i < specs.size(); ++i) {
    nests_[&specs[i]] = {owner, is_override, i};
    NoteNests(specs[i].children, &specs[i], false);
    NoteNests(specs[i].overrides, &specs[i], true);
  }
}

const Workshop::Nest& Workshop::NestOf(const EntitySpec& spec) {
  if (!nests_.contains(&spec)) NoteNests(FileOf(spec)->entries, nullptr, false);
  return nests_.at(&spec);
}

SourceTree& Workshop::TreeOf(const TemplateFile& file) {
  if (const auto found = trees_.find(file.path); found != trees_.end())
    return found->second.IsSound() ? found->second : scrap_;
  const Place start = {file.document->Root()->file};
  if (!IsWritable(file)) {
    Fail(start, code::kNotEditable,
         "this file is outside the template folders of the module, so it is not written to; make "
         "the change in a template that inherits it");
    return scrap_;
  }
  if (!files_.contains(file.path)) {
    const auto bytes = platform::ReadFile(file.path, module_.options.limits.max_file_bytes);
    files_.try_emplace(file.path, file.path, bytes ? *bytes : std::string());
  }
  const SourceFile& source = files_.at(file.path).Source();
  if (source.Text() != file.document->Text()) {
    Fail(start, code::kChangedOnDisk, "this file has changed on disk since it was read; try again");
    return scrap_;
  }
  SourceTree& tree = trees_.try_emplace(file.path, source, module_.options.limits).first->second;
  if (tree.IsSound()) return tree;
  Fail(start, code::kNotEditable, "the layout of this file is too unusual to be edited in place");
  return scrap_;
}

const std::vector<SourceNode*>& Workshop::ItemsOf(const SourceNode& list, const SourceNode* owner,
                                                  bool overrides) {
  const auto [items, is_new] = items_.try_emplace({owner, overrides});
  for (std::size_t i = 0; is_new && i < list.entries.size(); ++i)
    items->second.push_back(list.entries[i].value);
  return items->second;
}

SourceNode& Workshop::ListOf(SourceTree& tree, SourceNode& map, std::string_view word, bool block) {
  std::optional<SourceTree::Slot> slot = tree.Find(map, IsKeyword(word));
  if (!slot) {
    // Removals are written first, since they apply first.
    slot = tree.Add(map, word, [&](const SourceNode& key) {
      if (!block)
        return !IsKeyword(keyword::kInherits)(key) && !IsKeyword(keyword::kEntityWithId)(key);
      return word == keyword::kChildren && IsKeyword(keyword::kOverrides)(key);
    });
  }
  SourceNode& list = tree.OpenList(*slot, block);
  if (block) ItemsOf(list, &map, word == keyword::kOverrides);
  return list;
}

SourceNode& Workshop::MapOf(const EntitySpec& spec) {
  SourceTree& tree = TreeOf(*FileOf(spec));
  if (!faults_) return scrap_.Make(Json::Object());
  if (const auto known = maps_.find(&spec); known != maps_.end()) return *known->second;
  const Nest nest = NestOf(spec);
  SourceNode* owner = nest.owner != nullptr ? &MapOf(*nest.owner) : nullptr;
  SourceTree::Slot slot = tree.Root();
  if (owner != nullptr)
    slot =
        *tree.Find(*owner, IsKeyword(nest.is_override ? keyword::kOverrides : keyword::kChildren));
  SourceNode& value = tree.Open(slot);
  if (value.kind == SourceNode::Kind::kMap) return *(maps_[&spec] = &value);

  SourceNode* item =
      ItemsOf(value, owner != nullptr ? owner : &value, nest.is_override)[nest.index];
  if (item->kind == SourceNode::Kind::kAlias) {
    const auto place = std::ranges::find(value.entries, item, &SourceNode::Entry::value);
    item = &tree.Open({&value, static_cast<std::size_t>(place - value.entries.begin())});
  }
  return *(maps_[&spec] = item);
}

SourceNode& Workshop::Detach(const EntitySpec& spec) {
  SourceNode& map = MapOf(spec);
  if (const Nest nest = NestOf(spec); faults_ && nest.owner != nullptr) {
    SourceTree& tree = TreeOf(*FileOf(spec));
    SourceNode& owner = MapOf(*nest.owner);
    ListOf(tree, owner, nest.is_override ? keyword::kOverrides : keyword::kChildren, true);
    thinned_.emplace(&tree, &owner);
  }
  SourceTree::Detach(map);
  return map;
}

void Workshop::DropEmptyLists() {
  for (const auto& [tree, map] : std::exchange(thinned_, {})) {
    for (const std::string_view word : {keyword::kChildren, keyword::kOverrides}) {
      const auto is_emptied = [&](const SourceNode::Entry& entry) {
        return IsKeyword(word)(*entry.key) && entry.value->edited && entry.value->entries.empty();
      };
      if (std::ranges::any_of(map->entries, is_emptied)) tree->Erase(*map, IsKeyword(word));
    }
  }
}

std::vector<FileChange> Workshop::Changes() const {
  std::vector<FileChange> changes;
  for (const auto& [path, file] : files_) {
    FileChange change = file.Change();
    if (change.before != change.after) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace warren::authoring
