#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "entities/template_file.h"
#include "warren/platform/folders.h"

namespace warren::authoring {

/// The defaults files in the order that they apply: the module's own is last.
std::vector<std::string> DefaultsFiles(const TemplateOptions& options);

/// The template folders: which file a name means. Files are parsed only when needed.
class Library {
 public:
  /// Adds each file that it reads to `files_read`.
  Library(const TemplateOptions& options, Reporter& reporter, std::set<std::string>& files_read);

  /// The module's own templates, by name.
  std::vector<TemplateFile*> Own();
  /// The template that a world would know by this name, or null.
  TemplateFile* Named(std::string_view name);
  /// The template at `path`, which need not be in any folder.
  TemplateFile& At(const std::string& path);
  /// The templates in a folder, which become the module's own if they are new; or else `At(path)`.
  std::vector<TemplateFile*> Under(const std::string& path);

  /// The other files of the module's folders and of those given to `Under`, by path. An editor's
  /// copy of a template, such as `Tank.yml.bak`, is not among them.
  const std::set<std::string>& Skipped() const { return skipped_; }

  /// Parses the file, once.
  void Open(TemplateFile& file);
  /// Reports another file of its module that answers to one of its names.
  void CheckClashes(TemplateFile& file);

  /// The template that `name` asks to inherit, or null after reporting that there is none. A
  /// template that names itself gets the one that it shadows.
  TemplateFile* Base(const YamlNode& name);
  /// The name to store for a `TemplateRef`, or nothing after reporting that there is none.
  std::optional<std::string> Reference(const YamlNode& name);

 private:
  using Index = std::multimap<std::string, TemplateFile*, std::less<>>;
  struct Tier {
    Index names;
    Index aliases;
    bool aliases_known = false;
    /// In lower case, the last part of each name: after `folder:` for each folder above it and for
    /// its module, after `folder/` for the top one, and after `:` alone.
    Index short_names;
  };

  std::vector<TemplateFile*> Add(const std::string& folder, const platform::FolderListing& listing,
                                 std::size_t tier);
  const Index& Aliases(Tier& tier);
  void AddShortNames(TemplateFile& file, const std::set<std::string>& folder_keys);
  /// Those that `module:name` or a bare name can mean, apart from `skipped`.
  std::vector<TemplateFile*> ByShortName(std::string_view name, const TemplateFile* asker,
                                         std::span<Tier> tiers, const TemplateFile* skipped);
  TemplateFile* Only(const std::vector<TemplateFile*>& files, const YamlNode& name);
  /// Warns if a bare name is exactly that of `found`, though the asker's own module has another.
  void WarnIfCaptured(const YamlNode& name, const TemplateFile& asker, const TemplateFile& found);
  TemplateFile* Find(const YamlNode& name, bool skip_self);

  const TemplateOptions& options_;
  Reporter& reporter_;
  std::set<std::string>& files_read_;
  std::deque<TemplateFile> files_;
  std::set<std::string> skipped_;
  std::vector<Tier> tiers_;
  /// By canonical path. A defaults file is here as null, since it is no template.
  std::unordered_map<std::string, TemplateFile*> by_path_;
  std::unordered_map<const SourceFile*, TemplateFile*> by_source_;
};

}  // namespace warren::authoring
