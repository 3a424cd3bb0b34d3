#include "entities/library.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "entities/keywords.h"
#include "warren/platform/paths.h"
#include "warren/template_inputs.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

namespace fs = std::filesystem;

// As many as a message lists.
constexpr std::size_t kMostCandidates = 12;

bool IsTemplateFile(std::string_view name) {
  return std::any_of(
      std::begin(kTemplateExtensions), std::end(kTemplateExtensions),
      [&](std::string_view extension) { return platform::HasExtension(name, extension); });
}

std::string_view WithoutExtension(std::string_view name) {
  const bool known = IsTemplateFile(name) || platform::HasExtension(name, ".vent");
  return known ? name.substr(0, name.rfind('.')) : name;
}

std::string_view After(char separator, std::string_view name) {
  return name.substr(name.rfind(separator) + 1);
}

// With its slash. Empty for a template that is in no subfolder.
std::string_view TopFolder(std::string_view name) { return name.substr(0, name.find('/') + 1); }

// A module has `_` in C++ where its CMake target has `-` or `.`, and either spelling will do.
std::string ModuleKey(std::string_view name) {
  std::string key = Lowercase(name);
  std::replace_if(
      key.begin(), key.end(), [](char c) { return c == '-' || c == '.'; }, '_');
  return key + ":";
}

// A template folder answers to its own name and to its module's.
std::set<std::string> KeysOfFolder(const std::string& folder, const TemplateOptions& options) {
  const fs::path path = (platform::AbsolutePath(folder) / "").lexically_normal().parent_path();
  std::set<std::string> keys = {ModuleKey(path.filename().string())};
  for (const auto& [named, module] : options.module_names) {
    if (platform::IsSameFile(named, folder)) keys.insert(ModuleKey(module));
  }
  return keys;
}

// A link to a file is a template of its own, so only the folder is resolved.
std::string Identity(const fs::path& path) {
  const fs::path absolute = platform::AbsolutePath(path);
  return (platform::ResolvedPath(absolute.parent_path()) / absolute.filename()).string();
}

const YamlNode* FindAlias(const Document& document) {
  if (document.Root() == nullptr || document.Root()->OneOrMany().size() != 1) return nullptr;
  const YamlNode* other_case = nullptr;
  for (const Pair& pair : document.Root()->OneOrMany().front().Pairs()) {
    if (pair.value.Text().empty()) continue;
    if (pair.key.Text() == keyword::kName) return &pair.value;
    if (EqualIgnoringCase(pair.key.Text(), keyword::kName)) other_case = &pair.value;
  }
  return other_case;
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

Library::Library(const TemplateOptions& options, Reporter& reporter,
                 std::set<std::string>& files_read)
    : options_(options),
      reporter_(reporter),
      files_read_(files_read),
      tiers_(1 + options.dependency_folders.size()) {
  for (const std::string& path : DefaultsFiles(options)) by_path_[Identity(path)] = nullptr;
  std::vector<std::string> folders = options.template_folders;
  const std::size_t own = folders.size();
  folders.insert(folders.end(), options.dependency_folders.begin(),
                 options.dependency_folders.end());
  const auto listings = platform::ListFolders(folders, {});
  for (std::size_t i = 0; i < folders.size(); ++i) {
    Add(folders[i], listings[i], i < own ? 0 : 1 + i - own);
  }
}

std::vector<TemplateFile*> Library::Add(const std::string& folder,
                                        const platform::FolderListing& listing, std::size_t tier) {
  if (!listing.failure.empty()) {
    reporter_.FileError(code::kUnreadable, folder,
                        "cannot list this template folder: " + listing.failure);
  }
  std::vector<TemplateFile*> files;
  const std::set<std::string> folder_keys = KeysOfFolder(folder, options_);
  std::string_view last_template;
  for (const auto& [filename, path] : listing.files) {
    if (!IsTemplateFile(filename)) {
      // The listing is sorted, so a template's copies follow it.
      const bool copy = !last_template.empty() && filename.starts_with(last_template);
      if (tier == 0 && !copy && !by_path_.contains(Identity(path))) skipped_.insert(path);
      continue;
    }
    last_template = filename;
    const auto [entry, added] = by_path_.emplace(Identity(path), nullptr);
    if (added) {
      const std::string name(WithoutExtension(filename));
      entry->second = &files_.emplace_back(TemplateFile{name, path, tier});
      tiers_[tier].names.emplace(name, entry->second);
      tiers_[tier].aliases_known = false;
      AddShortNames(*entry->second, folder_keys);
    }
    if (entry->second != nullptr) files.push_back(entry->second);
  }
  return files;
}

void Library::AddShortNames(TemplateFile& file, const std::set<std::string>& folder_keys) {
  const std::string name = Lowercase(file.name);
  std::set<std::string> prefixes = {":"};
  if (!TopFolder(name).empty()) prefixes.emplace(TopFolder(name));
  for (const fs::path& above : fs::path(name).parent_path())
    prefixes.insert(ModuleKey(above.string()));
  prefixes.insert(folder_keys.begin(), folder_keys.end());
  for (const std::string& prefix : prefixes) {
    tiers_[file.tier].short_names.emplace(Cat(prefix, After('/', name)), &file);
  }
}

std::vector<TemplateFile*> Library::Under(const std::string& path) {
  if (!platform::IsFolder(path)) return {&At(path)};
  return Add(path, platform::ListFolders({&path, 1}, {}).front(), 0);
}

std::vector<TemplateFile*> Library::Own() {
  std::vector<TemplateFile*> files;
  for (const auto& [name, file] : tiers_.front().names) files.push_back(file);
  return files;
}

TemplateFile* Library::Named(std::string_view name) {
  for (const Tier& tier : tiers_) {
    if (const auto found = tier.names.find(name); found != tier.names.end()) return found->second;
  }
  return nullptr;
}

TemplateFile& Library::At(const std::string& path) {
  TemplateFile*& file = by_path_[Identity(path)];
  if (file == nullptr)
    file = &files_.emplace_back(TemplateFile{fs::path(path).stem().string(), path});
  return *file;
}

void Library::Open(TemplateFile& file) {
  if (file.document) return;
  const std::size_t errors = reporter_.ErrorsMet();
  files_read_.insert(file.path);
  file.document = std::make_unique<Document>(file.path, options_.limits, reporter_);
  file.failed = reporter_.ErrorsMet() != errors;
  if (const YamlNode* root = file.document->Root()) by_source_[root->file] = &file;
  if (const YamlNode* alias = FindAlias(*file.document)) file.alias = alias->Text();
}

const Library::Index& Library::Aliases(Tier& tier) {
  if (std::exchange(tier.aliases_known, true)) return tier.aliases;
  tier.aliases.clear();
  for (const auto& [name, file] : tier.names) {
    if (!file->document) {
      // The faults of a file that nothing uses are not this compilation's.
      Reporter unheard(false);
      files_read_.insert(file->path);
      const Document document(file->path, options_.limits, unheard);
      if (const YamlNode* alias = FindAlias(document)) file->alias = alias->Text();
    }
    if (!file->alias.empty()) tier.aliases.emplace(file->alias, file);
  }
  return tier.aliases;
}

void Library::CheckClashes(TemplateFile& file) {
  Tier& tier = tiers_[file.tier];
  const auto rival = [&](const Index& index, const std::string& name) -> const TemplateFile* {
    const auto [first, last] = index.equal_range(name);
    const auto found = std::find_if(first, last, [&](auto& each) { return each.second != &file; });
    return found != last ? found->second : nullptr;
  };
  const auto message = [](const std::string& name, const TemplateFile& other) {
    return Cat("the template ", Quote(name), " is also defined by ", other.path,
               "; rename one of them");
  };
  const auto [first, last] = tier.names.equal_range(file.name);
  if (std::none_of(first, last, [&](auto& each) { return each.second == &file; })) return;
  if (const TemplateFile* other = rival(tier.names, file.name)) {
    reporter_.FileError(code::kNameClash, file.path, message(file.name, *other));
  }
  if (file.alias.empty() || file.alias == file.name) return;
  const TemplateFile* other = rival(tier.names, file.alias);
  if (other == nullptr) other = rival(Aliases(tier), file.alias);
  if (other != nullptr) {
    reporter_.Error(code::kNameClash, *FindAlias(*file.document), message(file.alias, *other));
  }
}

std::vector<TemplateFile*> Library::ByShortName(std::string_view name, const TemplateFile* asker,
                                                std::span<Tier> tiers,
                                                const TemplateFile* skipped) {
  std::vector<TemplateFile*> files;
  if (name.starts_with(':') || name.find('/') != std::string_view::npos) return files;
  std::set<std::string_view> seen;
  const auto search = [&](const Tier& tier, const std::string& key) {
    const auto [first, last] = tier.short_names.equal_range(Lowercase(key));
    for (auto each = first; each != last && files.size() < kMostCandidates; ++each) {
      // Of two templates with one name, the first shadows the other.
      TemplateFile* file = each->second;
      if (file != skipped && seen.insert(file->name).second) files.push_back(file);
    }
  };
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    const std::string key = Cat(ModuleKey(name.substr(0, colon)), name.substr(colon + 1));
    for (const Tier& tier : tiers) search(tier, key);
    return files;
  }
  const Tier& own = tiers_[asker != nullptr ? asker->tier : 0];
  if (asker != nullptr) search(own, Cat(TopFolder(asker->name), name));
  if (files.empty()) search(own, Cat(":", name));
  return files;
}

TemplateFile* Library::Only(const std::vector<TemplateFile*>& files, const YamlNode& name) {
  if (files.size() > 1) {
    std::vector<std::string_view> choices;
    choices.reserve(files.size());
    for (const TemplateFile* file : files) choices.push_back(file->name);
    reporter_.Error(code::kAmbiguous, name,
                    Cat(Quote(name.Text()), " is ambiguous; write ", QuoteChoices(choices)));
    return nullptr;
  }
  const std::string_view written = After(':', WithoutExtension(name.Text()));
  if (const std::string_view meant = After('/', files.front()->name); written != meant) {
    reporter_.Warning(code::kLetterCase, name,
                      Cat(Quote(written), " is read as ", Quote(meant), "; write it that way"));
  }
  return files.front();
}

void Library::WarnIfCaptured(const YamlNode& name, const TemplateFile& asker,
                             const TemplateFile& found) {
  const std::string_view text = name.Text();
  if (asker.tier != 0 || text.find(':') != std::string_view::npos) return;
  const std::string_view folder = TopFolder(asker.name);
  if (found.tier == 0 && (folder.empty() || TopFolder(found.name) == folder)) return;
  for (const TemplateFile* own : ByShortName(text, &asker, {}, &asker)) {
    if (found.tier == 0 && TopFolder(own->name) != folder) continue;
    const std::string exact =
        found.name != text ? found.name : fs::path(found.path).filename().string();
    return reporter_.Warning(
        code::kAmbiguous, name,
        Cat(Quote(text), " is read as ", found.path, ", which has that exact name, and not as ",
            own->path, " of this file's own module; write ", QuoteChoices({exact, own->name})));
  }
}

TemplateFile* Library::Find(const YamlNode& name, bool skip_self) {
  const auto source = by_source_.find(name.file);
  const TemplateFile* asker = source != by_source_.end() ? source->second : nullptr;
  // A dependency was compiled without the module that uses it.
  const std::span<Tier> tiers =
      std::span(tiers_).subspan(asker != nullptr && asker->tier > 0 ? 1 : 0);
  TemplateFile* self = nullptr;
  const auto search = [&](const Index& index) -> TemplateFile* {
    auto found = index.find(name.Text());
    if (found == index.end()) found = index.find(WithoutExtension(name.Text()));
    if (found == index.end()) return nullptr;
    if (!skip_self || found->second != asker) return found->second;
    self = found->second;
    return nullptr;
  };
  for (Tier& tier : tiers) {
    TemplateFile* file = search(tier.names);
    if (file == nullptr) file = search(Aliases(tier));
    if (file == nullptr) continue;
    if (asker != nullptr) WarnIfCaptured(name, *asker, *file);
    return file;
  }
  const std::vector<TemplateFile*> files =
      ByShortName(WithoutExtension(name.Text()), asker, tiers, skip_self ? asker : nullptr);
  if (!files.empty()) return Only(files, name);
  if (self != nullptr) return self;

  std::vector<std::string_view> names;
  for (const Tier& tier : tiers) {
    if (!reporter_.CanSuggest()) break;
    for (const auto& [each, file] : tier.names) names.push_back(each);
    for (const auto& [each, file] : tier.aliases) names.push_back(each);
  }
  std::string hint = reporter_.Suggest(WithoutExtension(name.Text()), names);
  if (hint.empty() && name.Text().find(',') != std::string_view::npos) {
    hint = "; a list of names needs brackets, as in [A, B]";
  }
  reporter_.Unknown(
      code::kUnknownTemplate, name,
      Cat("there is no template ", Quote(name.Text()), hint,
          hint.empty() ? "; a template's name is its path under a template folder" : ""));
  return nullptr;
}

TemplateFile* Library::Base(const YamlNode& name) { return Find(name, true); }

std::optional<std::string> Library::Reference(const YamlNode& name) {
  const TemplateFile* file = Find(name, false);
  if (file == nullptr) return std::nullopt;
  const bool by_alias = name.Text() == file->alias || WithoutExtension(name.Text()) == file->alias;
  return by_alias && !file->alias.empty() ? file->alias : file->name;
}

}  // namespace warren::authoring
