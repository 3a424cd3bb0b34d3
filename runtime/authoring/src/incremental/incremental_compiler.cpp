#include "warren/incremental_compiler.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include "compiler.h"
#include "entities/skipped_files.h"
#include "incremental/dependencies.h"
#include "incremental/fault_list.h"

namespace warren {

using authoring::Account;
using authoring::Catalog;
using authoring::Compiler;
using authoring::Ledger;
using authoring::Reporter;
using authoring::TemplateFile;

/// An update gives the ordinary compiler the stale templates. Each heir of a stale file is stale
/// too, so the compiler meets them in the order that it would among all the rest, and lists the
/// same faults in that file. The bases that it reads on the way keep the faults that they had.
class IncrementalCompiler::State {
 public:
  State(Schema schema, TemplateOptions options)
      : schema_(std::move(schema)), options_(std::move(options)) {}

  Recompilation Update(const std::set<std::string>& changed);
  const authoring::FaultList& Faults() const { return faults_; }

 private:
  using Paths = std::set<std::string>;

  void Follow(const Paths& changed);
  /// Makes stale what depends on the changes that have been found. False if they found no topic.
  bool TakeChanges();
  /// Adds to `stale_` all that must be compiled with it.
  void Spread();
  /// In the order of a whole compilation.
  std::vector<TemplateFile*> StaleTemplates();
  /// False, keeping nothing, if more turns out to be stale.
  bool TryToCompile();
  /// Makes stale the bases that the compilation found to be other than they were.
  void CheckBases(Ledger& ledger, const Status& faults);
  void Keep(Ledger& ledger, const Status& faults);
  /// Forgets a file, and adds its bases to `bases`.
  void Drop(const std::string& path, Paths& bases);
  void CheckFolders();

  const Schema schema_;
  const TemplateOptions options_;
  const std::string defaults_{Ledger::kDefaults};
  std::optional<authoring::Sources> sources_;
  authoring::Dependencies dependencies_;
  authoring::FaultList faults_;
  /// The warnings for other files that look like templates, by path, though some may be copies.
  std::map<std::string, Diagnostic> lookalikes_;

  // These last for one update.
  Paths stale_;
  Paths other_files_;
  bool names_changed_ = false;
  Recompilation result_;
};

Recompilation IncrementalCompiler::State::Update(const Paths& changed) {
  if (sources_) {
    Follow(changed);
  } else {
    sources_.emplace(options_);
    sources_->catalog.Follow({});
    other_files_ = sources_->catalog.OtherFiles({});
    stale_ = {defaults_};
  }
  while (!stale_.empty() && !TryToCompile()) {
  }
  CheckFolders();
  result_.files_checked = faults_.TakeChanges();
  return std::exchange(result_, {});
}

void IncrementalCompiler::State::Follow(const Paths& changed) {
  sources_->catalog.Follow(changed);
  sources_->skeletons.Follow(changed);
  TakeChanges();
  for (const std::string& path : authoring::DefaultsFiles(options_)) {
    if (!changed.contains(path)) continue;
    stale_.insert(defaults_);
    names_changed_ = true;  // It may be in a template folder, and have a copy there.
  }
  for (const std::string& folder : options_.script_folders) {
    const auto script = changed.lower_bound(folder);
    if (script != changed.end() && script->starts_with(folder)) stale_.insert(defaults_);
  }
}

bool IncrementalCompiler::State::TakeChanges() {
  Catalog::Changes changes = sources_->catalog.TakeChanges();
  stale_.merge(changes.templates);
  other_files_.merge(changes.others);
  result_.removed.merge(changes.removed);
  dependencies_.AddUsers(changes.topics, stale_);
  dependencies_.AddUsers(sources_->skeletons.TakeChanges(), stale_);
  names_changed_ = names_changed_ || !changes.topics.empty();
  return !changes.topics.empty();
}

void IncrementalCompiler::State::Spread() {
  const Account* defaults = dependencies_.Find(defaults_);
  // Once suggestions run out, which faults have one depends on all the others.
  if (stale_.contains(defaults_) || defaults == nullptr || defaults->entangled ||
      dependencies_.SuggestionWork() >= Reporter::kMaxSuggestionWork / 2) {
    stale_.merge(dependencies_.All());
    for (const TemplateFile* file : sources_->catalog.Own()) stale_.insert(file->path);
  } else {
    dependencies_.Spread(stale_);
  }
}

std::vector<TemplateFile*> IncrementalCompiler::State::StaleTemplates() {
  std::vector<TemplateFile*> files;
  for (const std::string& path : stale_) {
    TemplateFile* file = sources_->catalog.Listed(path);
    if (file != nullptr && file->tier == 0) files.push_back(file);
  }
  std::sort(files.begin(), files.end(), [](const TemplateFile* a, const TemplateFile* b) {
    return std::tie(a->name, a->folder, a->path) < std::tie(b->name, b->folder, b->path);
  });
  return files;
}

bool IncrementalCompiler::State::TryToCompile() {
  Compiler compiler(schema_, options_, &*sources_);
  Ledger& ledger = compiler.Notes();
  // An edit may have changed an alias, and so what other files' names mean.
  for (TemplateFile* file : StaleTemplates()) compiler.Open(*file);
  for (Catalog::Tier& tier : sources_->catalog.Tiers()) {
    if (tier.aliases_used) sources_->catalog.Aliases(tier, ledger);
  }
  TakeChanges();
  Spread();

  const std::vector<TemplateFile*> wanted = StaleTemplates();
  Compilation compilation = compiler.Compile(wanted);
  result_.files_read.insert(compilation.files_read.begin(), compilation.files_read.end());
  const std::size_t count = stale_.size();
  CheckBases(ledger, compilation.status);
  if (TakeChanges() || stale_.size() != count) return false;

  Keep(ledger, compilation.status);
  if (!stale_.contains(defaults_) &&
      dependencies_.SuggestionWork() >= Reporter::kMaxSuggestionWork / 2) {
    return false;
  }
  for (const TemplateFile* file : wanted) result_.removed.insert(file->name);
  for (const Template& compiled : compilation.templates) result_.removed.erase(compiled.name);
  result_.templates = std::move(compilation.templates);
  stale_.clear();
  return true;
}

void IncrementalCompiler::State::CheckBases(Ledger& ledger, const Status& faults) {
  for (const auto& [path, account] : ledger.AllAccounts()) {
    const Account* before = dependencies_.Find(path);
    // The text differs when the file was edited too lately to be among the changes.
    if (before != nullptr && (before->entangled || before->hash != account.hash)) {
      stale_.insert(path);
    }
  }
  for (const Diagnostic& fault : faults.Diagnostics()) {
    const std::string owner(ledger.OwnerOf(fault.location.file));
    if (!stale_.contains(owner) && dependencies_.Find(owner) != nullptr && !faults_.Has(fault)) {
      stale_.insert(owner);
    }
  }
}

void IncrementalCompiler::State::Drop(const std::string& path, Paths& bases) {
  bases.merge(dependencies_.Remove(path));
  if (path != defaults_) return faults_.Clear(path);
  for (const std::string& file : authoring::DefaultsFiles(options_)) faults_.Clear(file);
}

void IncrementalCompiler::State::Keep(Ledger& ledger, const Status& faults) {
  Paths bases;
  for (const std::string& path : stale_) Drop(path, bases);
  for (const Diagnostic& fault : faults.Diagnostics()) {
    const std::string owner(ledger.OwnerOf(fault.location.file));
    if (dependencies_.Find(owner) == nullptr) faults_.Add(fault);
  }
  for (auto& [path, account] : ledger.AllAccounts()) {
    if (dependencies_.Find(path) == nullptr) dependencies_.Add(path, std::move(account));
  }
  // A dependency's file counts only while something inherits it.
  while (!bases.empty()) {
    const std::string path = std::move(bases.extract(bases.begin()).value());
    const TemplateFile* file = sources_->catalog.Listed(path);
    if (file != nullptr && file->tier != 0 && !dependencies_.HasHeirs(path)) Drop(path, bases);
  }
}

void IncrementalCompiler::State::CheckFolders() {
  const Catalog& catalog = sources_->catalog;
  for (const auto* folders : {&options_.template_folders, &options_.dependency_folders}) {
    for (const std::string& folder : *folders) faults_.Clear(folder);
  }
  Reporter reporter(false);
  catalog.ReportFolders(reporter);
  for (const Diagnostic& fault : reporter.Listed()) faults_.Add(fault);

  if (!std::exchange(names_changed_, false) && other_files_.empty()) return;
  for (const auto& [path, warning] : lookalikes_) faults_.Clear(path);
  for (const std::string& path : std::exchange(other_files_, {})) {
    lookalikes_.erase(path);
    Reporter own(false);
    WarnIfLikeTemplate(path, schema_, own);
    if (!own.Listed().empty()) lookalikes_.emplace(path, own.Listed().front());
  }
  for (const auto& [path, warning] : lookalikes_) {
    if (catalog.IsSkipped(path)) faults_.Add(warning);
  }
}

IncrementalCompiler::IncrementalCompiler(Schema schema, TemplateOptions options)
    : state_(std::make_unique<State>(std::move(schema), std::move(options))) {}
IncrementalCompiler::IncrementalCompiler(IncrementalCompiler&&) noexcept = default;
IncrementalCompiler& IncrementalCompiler::operator=(IncrementalCompiler&&) noexcept = default;
IncrementalCompiler::~IncrementalCompiler() = default;

Recompilation IncrementalCompiler::Update(const std::set<std::string>& changed) {
  return state_->Update(changed);
}

Status IncrementalCompiler::Faults() const { return state_->Faults().All(); }

Status IncrementalCompiler::Faults(const std::set<std::string>& files) const {
  return state_->Faults().ErrorsAndWarningsIn(files);
}

}  // namespace warren
