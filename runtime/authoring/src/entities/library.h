#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "entities/catalog.h"

namespace warren::authoring {

/// Which file a name means, in one compilation. Files are parsed only when needed.
class Library {
 public:
  Library(Catalog& catalog, Reporter& reporter, Ledger& ledger)
      : catalog_(catalog), reporter_(reporter), ledger_(ledger) {}
  Library(const Library&) = delete;
  Library& operator=(const Library&) = delete;
  /// Leaves the files that it opened ready for another compilation.
  ~Library();

  /// Parses the file, once.
  void Open(TemplateFile& file);
  /// Reports another file of its module that answers to one of its names.
  void CheckClashes(TemplateFile& file);

  /// The template that `name` asks to inherit, or null after reporting that there is none. A
  /// template that names itself gets the one that it shadows.
  TemplateFile* Base(const YamlNode& name);
  /// The name to store for a `TemplateRef`, or nothing after reporting that there is none.
  std::optional<std::string> Reference(const YamlNode& name);
  /// Reports a lasting name that no template gives.
  void CheckLastingName(const YamlNode& name);

 private:
  using Tier = Catalog::Tier;

  /// Those that `module:name` or a bare name can mean, apart from `skipped`.
  std::vector<TemplateFile*> ByShortName(std::string_view name, const TemplateFile* asker,
                                         std::span<Tier> tiers, const TemplateFile* skipped);
  TemplateFile* Only(const std::vector<TemplateFile*>& files, const YamlNode& name);
  /// Warns if a bare name is exactly that of `found`, though the asker's own module has another.
  void WarnIfCaptured(const YamlNode& name, const TemplateFile& asker, const TemplateFile& found);
  TemplateFile* Find(const YamlNode& name, bool skip_self);

  Catalog& catalog_;
  Reporter& reporter_;
  Ledger& ledger_;
  std::vector<TemplateFile*> opened_;
  std::unordered_map<const SourceFile*, TemplateFile*> by_source_;
};

}  // namespace warren::authoring
