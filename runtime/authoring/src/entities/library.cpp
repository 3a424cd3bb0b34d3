#include "entities/library.h"

#include <algorithm>
#include <utility>

#include "entities/template_names.h"
#include "warren/platform/path.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

using platform::Path;

// As many as a message lists.
constexpr std::size_t kMostCandidates = 12;

}  // namespace

Library::~Library() {
  for (TemplateFile* file : opened_) {
    *file = {std::move(file->name), std::move(file->path), file->tier, file->folder,
             std::move(file->alias)};
  }
}

void Library::Open(TemplateFile& file) {
  if (file.document) return;
  const std::size_t errors = reporter_.ErrorsMet();
  opened_.push_back(&file);
  file.document = catalog_.Parse(file, reporter_);
  file.failed = reporter_.ErrorsMet() != errors;
  ledger_.Read(file.path, file.document->Text());
  if (const YamlNode* root = file.document->Root()) by_source_[root->file] = &file;
  catalog_.Survey(file, *file.document);
}

void Library::CheckClashes(TemplateFile& file) {
  if (!file.folder) return;
  Tier& tier = catalog_.Tiers()[file.tier];
  const auto rival = [&](const NameIndex& index, const std::string& name) -> const TemplateFile* {
    ledger_.Use(topic::ExactName(name));
    for (const auto& [key, each] : index.All(name)) {
      if (each != &file) return each;
    }
    return nullptr;
  };
  const auto message = [](const std::string& name, const TemplateFile& other) {
    return Cat("the template ", Quote(name), " is also defined by ", other.path,
               "; rename one of them");
  };
  if (const TemplateFile* other = rival(tier.names, file.name)) {
    reporter_.FileError(code::kNameClash, file.path, message(file.name, *other));
  }
  if (file.alias.empty() || file.alias == file.name) return;
  const TemplateFile* other = rival(tier.names, file.alias);
  if (other == nullptr) other = rival(catalog_.Aliases(tier, ledger_), file.alias);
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
    for (const auto& [short_name, file] : tier.short_names.All(Lowercase(key))) {
      if (files.size() == kMostCandidates) break;
      // Of two templates with one name, the first shadows the other.
      if (file != skipped && seen.insert(file->name).second) files.push_back(file);
    }
  };
  if (const std::size_t colon = name.find(':'); colon != std::string_view::npos) {
    const std::string key = Cat(ModuleKey(name.substr(0, colon)), name.substr(colon + 1));
    for (const Tier& tier : tiers) search(tier, key);
    return files;
  }
  const Tier& own = catalog_.Tiers()[asker != nullptr ? asker->tier : 0];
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
    const std::string exact = found.name != text ? found.name : Path(found.path).Name();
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
      catalog_.Tiers().subspan(asker != nullptr && asker->tier > 0 ? 1 : 0);
  TemplateFile* self = nullptr;
  ledger_.Use(topic::SimilarName(name.Text()));
  const auto search = [&](const NameIndex& index) -> TemplateFile* {
    TemplateFile* found = index.First(name.Text());
    if (found == nullptr) found = index.First(WithoutExtension(name.Text()));
    if (found == nullptr || !skip_self || found != asker) return found;
    self = found;
    return nullptr;
  };
  for (Tier& tier : tiers) {
    TemplateFile* file = search(tier.names);
    if (file == nullptr) file = search(catalog_.Aliases(tier, ledger_));
    if (file == nullptr) continue;
    if (asker != nullptr) WarnIfCaptured(name, *asker, *file);
    return file;
  }
  const std::vector<TemplateFile*> files =
      ByShortName(WithoutExtension(name.Text()), asker, tiers, skip_self ? asker : nullptr);
  if (!files.empty()) return Only(files, name);
  if (self != nullptr) return self;

  ledger_.Use(topic::AnyName());
  std::vector<std::string_view> names;
  for (const Tier& tier : tiers) {
    if (!reporter_.CanSuggest()) break;
    for (const auto& [each, file] : tier.names.All()) names.push_back(each);
    for (const auto& [each, file] : tier.aliases.All()) names.push_back(each);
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

void Library::CheckLastingName(const YamlNode& name) {
  ledger_.Use(topic::ExactName(name.Text()));
  const NameIndex& known = catalog_.LastingNames(ledger_);
  if (known.First(name.Text()) != nullptr) return;
  ledger_.Use(topic::AnyName());
  std::vector<std::string_view> names;
  if (reporter_.CanSuggest()) {
    for (const auto& [each, file] : known.All()) names.push_back(each);
  }
  const std::string hint = reporter_.Suggest(name.Text(), names);
  reporter_.Unknown(code::kUnknownLastingName, name,
                    Cat("no template has an entity with the lasting name ", Quote(name.Text()),
                        hint.empty() ? "; give one a LastingName" : hint));
}

}  // namespace warren::authoring
