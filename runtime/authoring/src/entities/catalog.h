#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "entities/name_index.h"
#include "ledger.h"
#include "warren/platform/folders.h"

namespace warren::authoring {

/// The defaults files in the order that they apply: the module's own is last.
std::vector<std::string> DefaultsFiles(const TemplateOptions& options);

/// Which files the template folders hold, and under what names. It can outlast a compilation.
class Catalog {
 public:
  /// The module's own templates, or those of one dependency folder.
  struct Tier {
    NameIndex names;
    /// In lower case, the last part of each name: after `folder:` for each folder above it and for
    /// its module, after `folder/` for the top one, and after `:` alone.
    NameIndex short_names;
    /// It is out of date for the `unread` files.
    NameIndex aliases;
    std::set<TemplateFile*> unread;
    bool aliases_used = false;
  };
  struct Changes {
    /// The paths of the files that have come, gone or been edited.
    std::set<std::string> templates;
    std::set<std::string> others;
    /// The names of the module's own templates whose files have gone.
    std::set<std::string> removed;
    std::set<std::string> topics;
  };

  explicit Catalog(const TemplateOptions& options);

  /// The module's own templates, by name.
  std::vector<TemplateFile*> Own() const;
  /// The template that a world would know by this name, or null.
  TemplateFile* Named(std::string_view name) const;
  /// The template whose path is exactly this, or null.
  TemplateFile* Listed(const std::string& path);
  /// The template at `path`, which need not be in any folder.
  TemplateFile& At(const std::string& path);
  /// The templates in a folder, which become the module's own if they are new; or else `At(path)`.
  std::vector<TemplateFile*> Under(const std::string& path);

  /// The paths that start with `prefix`, of the files in the module's folders that are no
  /// templates.
  std::set<std::string> OtherFiles(const std::string& prefix) const;
  /// Whether it is one of those, and not an editor's copy of a template, such as `Tank.yml.bak`.
  bool IsSkipped(const std::string& path) const;
  /// Reports the folders that could not be listed.
  void ReportFolders(Reporter& reporter) const;

  std::span<Tier> Tiers() { return tiers_; }
  /// Has compilations read these bytes in place of the file's.
  void Substitute(const std::string& path, std::string bytes) { unsaved_[path] = std::move(bytes); }
  std::unique_ptr<Document> Parse(const TemplateFile& file, Reporter& reporter) const;
  /// Parses the tier's files whose aliases are not known.
  const NameIndex& Aliases(Tier& tier, Ledger& ledger);
  /// Takes the file's alias and lasting names from its text.
  void Survey(TemplateFile& file, const Document& document);
  /// Parses every file for which they are not known.
  const NameIndex& LastingNames(Ledger& ledger);

  /// Looks again at these files, and at all the template folders if one is among them. Call it
  /// between compilations, and never after `At` or `Under`.
  void Follow(const std::set<std::string>& paths);
  /// What `Follow` and `Survey` have found since the last call.
  Changes TakeChanges();

 private:
  struct Folder {
    std::string path;
    std::size_t tier;
    /// What `module:` can be for its templates.
    std::set<std::string> keys;
    std::string failure = {};
    /// The paths of its files that have a template's extension, and of the rest.
    std::set<std::string> templates = {};
    std::set<std::string> others = {};
  };
  /// A template folder, or one below it.
  struct Subfolder {
    std::size_t folder;
    /// What the names of its files start with.
    std::string prefix;
    std::string path;
    bool listed_twice = false;
  };

  void AddFolder(const std::string& path, std::size_t tier);
  void List();
  std::vector<TemplateFile*> AddListing(std::size_t folder, const platform::FolderListing& listing);
  /// Null unless it is a template.
  TemplateFile* Add(std::size_t folder, const platform::FolderListing::File& listed,
                    const std::string& identity);
  void Index(TemplateFile& file);
  void Unindex(TemplateFile& file);
  void SetLastingNames(TemplateFile& file, std::set<std::string> names);
  void NoteName(std::string_view name);
  /// False if only listing the folders can tell what it means.
  bool FollowFile(const std::string& path);

  const TemplateOptions& options_;
  std::vector<Folder> folders_;
  std::vector<Tier> tiers_;
  /// By path. While the folders are listed, those that have not been met again are in `former_`.
  std::map<std::string, TemplateFile> files_;
  std::map<std::string, TemplateFile> former_;
  /// By canonical path. A defaults file is here as null, since it is no template.
  std::unordered_map<std::string, TemplateFile*> by_identity_;
  std::unordered_map<std::string, Subfolder> subfolders_;
  NameIndex lasting_names_;
  /// The same by file, for those that have any.
  std::unordered_map<const TemplateFile*, std::set<std::string>> lasting_names_of_;
  std::map<std::string, std::string> unsaved_;
  bool following_ = false;
  Changes changes_;
};

}  // namespace warren::authoring
