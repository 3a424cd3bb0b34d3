#include "entities/library.h"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "entities/keywords.h"
#include "warren/detail/template_inputs.h"
#include "warren/detail/text.h"

namespace warren::authoring {
namespace {

namespace fs = std::filesystem;

std::string_view WithoutExtension(std::string_view name) {
  const auto has = [&](std::string_view extension) {
    return detail::HasExtension(name, extension);
  };
  const bool known = has(".vent") || std::any_of(std::begin(detail::kTemplateExtensions),
                                                 std::end(detail::kTemplateExtensions), has);
  return known ? name.substr(0, name.rfind('.')) : name;
}

// A link to a file is a template of its own, so only the folder is resolved.
std::string Identity(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  return (fs::weakly_canonical(absolute.parent_path(), error) / absolute.filename()).string();
}

const YamlNode* FindAlias(const Document& document) {
  if (document.Root() == nullptr || document.Root()->OneOrMany().size() != 1) return nullptr;
  const YamlNode* other_case = nullptr;
  for (const Pair& pair : document.Root()->OneOrMany().front().Pairs()) {
    if (pair.value.Text().empty()) continue;
    if (pair.key.Text() == keyword::kName) return &pair.value;
    if (detail::EqualIgnoringCase(pair.key.Text(), keyword::kName)) other_case = &pair.value;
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
  const auto listings = detail::ListFolders(folders, detail::kTemplateExtensions);
  for (std::size_t i = 0; i < folders.size(); ++i) {
    Add(folders[i], listings[i], i < own ? 0 : 1 + i - own);
  }
}

std::vector<TemplateFile*> Library::Add(const std::string& folder,
                                        const detail::FolderListing& listing, std::size_t tier) {
  if (!listing.failure.empty()) {
    reporter_.FileError(code::kUnreadable, folder,
                        "cannot list this template folder: " + listing.failure);
  }
  std::vector<TemplateFile*> files;
  for (const auto& [filename, path] : listing.files) {
    const auto [entry, added] = by_path_.emplace(Identity(path), nullptr);
    if (added) {
      const std::string name(WithoutExtension(filename));
      entry->second = &files_.emplace_back(TemplateFile{name, path, tier});
      tiers_[tier].names.emplace(name, entry->second);
      tiers_[tier].aliases_known = false;
    }
    if (entry->second != nullptr) files.push_back(entry->second);
  }
  return files;
}

std::vector<TemplateFile*> Library::Under(const std::string& path) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {&At(path)};
  return Add(path, detail::ListFolders({&path, 1}, detail::kTemplateExtensions).front(), 0);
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
    if (TemplateFile* file = search(tier.names)) return file;
    if (TemplateFile* file = search(Aliases(tier))) return file;
  }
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
  const bool exact = name.Text() == file->name || name.Text() == file->alias;
  return std::string(exact ? name.Text() : WithoutExtension(name.Text()));
}

}  // namespace warren::authoring
