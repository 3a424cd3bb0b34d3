#include "entities/catalog.h"

#include <algorithm>
#include <utility>

#include "entities/template_names.h"
#include "warren/platform/file_system.h"

namespace warren::authoring {
namespace {

using platform::Path;

// A template folder answers to its own name and to its module's.
std::set<std::string> KeysOfFolder(const std::string& folder, const TemplateOptions& options) {
  const Path path = (platform::AbsolutePath(folder) / "").Normal().Parent();
  std::set<std::string> keys = {ModuleKey(path.Name())};
  for (const auto& [named, module] : options.module_names) {
    if (platform::IsSameFile(named, folder)) keys.insert(ModuleKey(module));
  }
  return keys;
}

std::string Identity(const Path& path) {
  // Where letter case does not matter, this also gives the file's own spelling.
  const Path real = platform::IsLink(path) ? Path() : platform::RealPath(path);
  if (!real.IsEmpty()) return real.Text();
  // A link to a file is a template of its own, so only the folder is resolved.
  const Path absolute = platform::AbsolutePath(path);
  return (platform::ResolvedPath(absolute.Parent()) / absolute.Name()).Text();
}

std::set<std::string> ShortNames(const TemplateFile& file, std::set<std::string> prefixes) {
  const std::string name = Lowercase(file.name);
  prefixes.emplace(":");
  if (!TopFolder(name).empty()) prefixes.emplace(TopFolder(name));
  for (const std::string& above : Path(name).Parent().Parts()) prefixes.insert(ModuleKey(above));
  std::set<std::string> names;
  for (const std::string& prefix : prefixes) names.insert(Cat(prefix, After('/', name)));
  return names;
}

}  // namespace

std::vector<std::string> DefaultsFiles(const TemplateOptions& options) {
  std::vector<std::string> paths(options.dependency_defaults.rbegin(),
                                 options.dependency_defaults.rend());
  if (!options.defaults_file.empty()) {
    std::erase(paths, options.defaults_file);
    paths.push_back(options.defaults_file);
  }
  return paths;
}

Catalog::Catalog(const TemplateOptions& options)
    : options_(options), tiers_(1 + options.dependency_folders.size()) {
  for (const std::string& path : options.template_folders) AddFolder(path, 0);
  std::size_t tier = 0;
  for (const std::string& path : options.dependency_folders) AddFolder(path, ++tier);
  List();
}

void Catalog::AddFolder(const std::string& path, std::size_t tier) {
  folders_.push_back({path, tier, KeysOfFolder(path, options_)});
}

void Catalog::List() {
  former_ = std::exchange(files_, {});
  by_identity_.clear();
  subfolders_.clear();
  for (const std::string& path : DefaultsFiles(options_)) by_identity_[Identity(path)] = nullptr;
  std::vector<std::string> paths;
  for (const Folder& folder : folders_) paths.push_back(folder.path);
  const auto listings = platform::ListFolders(paths, {});
  for (std::size_t i = 0; i < listings.size(); ++i) AddListing(i, listings[i]);
  for (auto& [path, file] : former_) Unindex(file);
  former_.clear();
}

std::vector<TemplateFile*> Catalog::AddListing(std::size_t folder,
                                               const platform::FolderListing& listing) {
  folders_[folder].failure = listing.failure;
  folders_[folder].templates.clear();
  changes_.others.merge(folders_[folder].others);
  folders_[folder].others.clear();
  std::map<std::string_view, Path> resolved;
  for (const auto& [prefix, path] : listing.folders) {
    const Path& real = resolved[prefix] = platform::ResolvedPath(path);
    const auto [entry, added] =
        subfolders_.try_emplace(real.Text(), Subfolder{folder, prefix, path});
    entry->second.listed_twice = !added;
  }
  std::vector<TemplateFile*> files;
  for (const platform::FolderListing::File& each : listing.files) {
    const std::string_view name = each.name;
    const std::string_view leaf = After('/', name);
    const Path identity = resolved[name.substr(0, name.size() - leaf.size())] / leaf;
    if (TemplateFile* file = Add(folder, each, identity.Text())) files.push_back(file);
  }
  return files;
}

TemplateFile* Catalog::Add(std::size_t folder, const platform::FolderListing::File& listed,
                           const std::string& identity) {
  Folder& home = folders_[folder];
  if (!IsTemplateFile(listed.name)) {
    if (home.tier != 0 || by_identity_.contains(identity)) return nullptr;
    home.others.insert(listed.path);
    if (following_) changes_.others.insert(listed.path);
    return nullptr;
  }
  home.templates.insert(listed.path);
  const auto [entry, added] = by_identity_.emplace(identity, nullptr);
  if (!added) return entry->second;
  const auto former = former_.find(listed.path);
  if (former != former_.end() && former->second.folder == folder) {
    return entry->second = &files_.insert(former_.extract(former)).position->second;
  }
  TemplateFile& file = files_[listed.path];
  file = {std::string(WithoutExtension(listed.name)), listed.path, home.tier, folder};
  Index(file);
  return entry->second = &file;
}

void Catalog::Index(TemplateFile& file) {
  Tier& tier = tiers_[file.tier];
  tier.names.Add(file.name, file);
  for (const std::string& name : ShortNames(file, folders_[*file.folder].keys))
    tier.short_names.Add(name, file);
  tier.unread.insert(&file);
  NoteName(file.name);
  if (following_) changes_.templates.insert(file.path);
}

void Catalog::Unindex(TemplateFile& file) {
  Tier& tier = tiers_[file.tier];
  tier.names.Remove(file.name, file);
  for (const std::string& name : ShortNames(file, folders_[*file.folder].keys))
    tier.short_names.Remove(name, file);
  tier.aliases.Remove(file.alias, file);
  tier.unread.erase(&file);
  SetLastingNames(file, {});
  NoteName(file.name);
  NoteName(file.alias);
  changes_.templates.insert(file.path);
  if (file.tier == 0) changes_.removed.insert(file.name);
}

void Catalog::NoteName(std::string_view name) {
  if (!following_ || name.empty()) return;
  changes_.topics.insert({topic::ExactName(name), topic::SimilarName(name), topic::AnyName()});
}

std::vector<TemplateFile*> Catalog::Own() const {
  std::vector<TemplateFile*> files;
  for (const auto& [name, file] : tiers_.front().names.All()) files.push_back(file);
  return files;
}

TemplateFile* Catalog::Named(std::string_view name) const {
  for (const Tier& tier : tiers_) {
    if (TemplateFile* file = tier.names.First(name)) return file;
  }
  return nullptr;
}

TemplateFile* Catalog::Listed(const std::string& path) {
  const auto found = files_.find(path);
  return found != files_.end() ? &found->second : nullptr;
}

TemplateFile& Catalog::At(const std::string& path) {
  TemplateFile*& file = by_identity_[Identity(path)];
  if (file == nullptr) file = &(files_[path] = {Path(path).Stem(), path});
  return *file;
}

std::vector<TemplateFile*> Catalog::Under(const std::string& path) {
  if (!platform::IsFolder(path)) return {&At(path)};
  AddFolder(path, 0);
  return AddListing(folders_.size() - 1, platform::ListFolders({&path, 1}, {}).front());
}

std::set<std::string> Catalog::OtherFiles(const std::string& prefix) const {
  std::set<std::string> paths;
  for (const Folder& folder : folders_) {
    for (auto path = folder.others.lower_bound(prefix);
         path != folder.others.end() && path->starts_with(prefix); ++path) {
      paths.insert(*path);
    }
  }
  return paths;
}

bool Catalog::IsSkipped(const std::string& path) const {
  return std::any_of(folders_.begin(), folders_.end(), [&](const Folder& folder) {
    if (!folder.others.contains(path)) return false;
    // A template's copies follow it in order.
    const auto next = folder.templates.lower_bound(path);
    return next == folder.templates.begin() || !path.starts_with(*std::prev(next));
  });
}

void Catalog::ReportFolders(Reporter& reporter) const {
  for (const Folder& folder : folders_) {
    if (folder.failure.empty()) continue;
    reporter.FileError(code::kUnreadable, folder.path,
                       "cannot list this template folder: " + folder.failure);
  }
}

void Catalog::SetLastingNames(TemplateFile& file, std::set<std::string> names) {
  if (const auto before = lasting_names_of_.extract(&file)) {
    for (const std::string& name : before.mapped()) {
      if (names.contains(name)) continue;
      lasting_names_.Remove(name, file);
      NoteName(name);
    }
  }
  for (const std::string& name : names) {
    const bool is_new = lasting_names_.First(name) == nullptr;
    lasting_names_.Add(name, file);
    if (is_new && (file.tier == 0 || tiers_[file.tier].aliases_used)) NoteName(name);
  }
  if (!names.empty()) lasting_names_of_[&file] = std::move(names);
}

const NameIndex& Catalog::LastingNames(Ledger& ledger) {
  for (Tier& tier : tiers_) Aliases(tier, ledger);
  return lasting_names_;
}

void Catalog::Survey(TemplateFile& file, const Document& document) {
  SetLastingNames(file, FindLastingNames(document));
  const YamlNode* node = FindAlias(document);
  const std::string before = std::exchange(file.alias, node != nullptr ? node->Text() : "");
  if (!file.folder) return;
  Tier& tier = tiers_[file.tier];
  tier.unread.erase(&file);
  if (before == file.alias) return;
  tier.aliases.Remove(before, file);
  if (!file.alias.empty()) tier.aliases.Add(file.alias, file);
  if (file.tier != 0 && !tier.aliases_used) return;
  NoteName(before);
  NoteName(file.alias);
}

std::unique_ptr<Document> Catalog::Parse(const TemplateFile& file, Reporter& reporter) const {
  const auto unsaved = unsaved_.find(file.path);
  return std::make_unique<Document>(file.path, options_.limits, reporter,
                                    unsaved != unsaved_.end() ? &unsaved->second : nullptr);
}

const NameIndex& Catalog::Aliases(Tier& tier, Ledger& ledger) {
  while (!tier.unread.empty()) {
    TemplateFile& file = **tier.unread.begin();
    // The faults of a file that nothing uses are not this compilation's.
    Reporter unheard(false);
    ledger.Read(file.path);
    Survey(file, *Parse(file, unheard));
  }
  tier.aliases_used = true;
  return tier.aliases;
}

void Catalog::Follow(const std::set<std::string>& paths) {
  following_ = true;
  const auto is_named = [&](const Folder& folder) { return paths.contains(folder.path); };
  if (std::any_of(folders_.begin(), folders_.end(), is_named)) List();
  bool in_doubt = false;
  for (const std::string& path : paths) in_doubt = !FollowFile(path) || in_doubt;
  if (in_doubt) List();
}

bool Catalog::FollowFile(const std::string& path) {
  const Path identity = Identity(path);
  const std::string leaf = identity.Name();
  const auto place = subfolders_.find(identity.Parent().Text());
  if (place == subfolders_.end() || leaf.starts_with('.')) return true;
  const bool exists = !platform::IsVacant(identity) && !platform::IsFolder(identity);
  const auto known = by_identity_.find(identity.Text());
  TemplateFile* file = known != by_identity_.end() ? known->second : nullptr;
  if (file != nullptr && exists) {
    tiers_[file->tier].unread.insert(file);
    changes_.templates.insert(file->path);
    return true;
  }
  const Subfolder& subfolder = place->second;
  if (subfolder.listed_twice) return false;
  const platform::FolderListing::File listed = {subfolder.prefix + leaf,
                                                (Path(subfolder.path) / leaf).Text()};
  if (exists) {
    Add(subfolder.folder, listed, identity.Text());
    return true;
  }
  folders_[subfolder.folder].templates.erase(listed.path);
  if (folders_[subfolder.folder].others.erase(listed.path) != 0)
    changes_.others.insert(listed.path);
  if (file != nullptr) {
    Unindex(*file);
    by_identity_.erase(known);
    files_.erase(listed.path);
  }
  return true;
}

Catalog::Changes Catalog::TakeChanges() { return std::exchange(changes_, {}); }

}  // namespace warren::authoring
