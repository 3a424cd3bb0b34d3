#include "compiler.h"

#include <optional>
#include <unordered_map>
#include <utility>

#include "entities/emitter.h"
#include "entities/lasting_names.h"
#include "entities/mesh_colliders.h"
#include "entities/script_names.h"
#include "entities/skipped_files.h"
#include "entities/spec_reader.h"
#include "warren/platform/path.h"

namespace warren::authoring {
namespace {

constexpr std::size_t kLongestNamedCycle = 8;

void CollectBases(EntitySpec& spec, bool nested, TemplateFile& file) {
  for (EntitySpec::Base& base : spec.bases) {
    file.bases.push_back(&base);
    if (base.file != nullptr && nested) base.file->pinned = true;
  }
  for (EntitySpec& child : spec.children) CollectBases(child, true, file);
  for (EntitySpec& change : spec.overrides) CollectBases(change, true, file);
}

}  // namespace

Compiler::Compiler(const Schema& schema, const TemplateOptions& options, Sources* kept)
    : options_(options),
      own_sources_(kept == nullptr ? std::make_unique<Sources>(options) : nullptr),
      sources_(kept == nullptr ? *own_sources_ : *kept),
      context_(schema, options.allow_unknown),
      ledger_(context_.reporter),
      history_(context_),
      library_(sources_.catalog, context_.reporter, ledger_),
      bones_(context_, history_, sources_.skeletons, ledger_),
      composer_(context_, history_, bones_, options.limits) {
  context_.find_template = [this](const YamlNode& name) { return library_.Reference(name); };
  context_.check_lasting_name = [this](const YamlNode& name) { library_.CheckLastingName(name); };
  const std::size_t errors = context_.reporter.ErrorsMet();
  std::vector<const YamlNode*> roots;
  for (const std::string& path : DefaultsFiles(options)) {
    const Document& document = defaults_.emplace_back(path, options.limits, context_.reporter);
    ledger_.Read(path, document.Text());
    if (document.Root() != nullptr) roots.push_back(document.Root());
  }
  context_.defaults.Load(roots);
  defaults_failed_ = context_.reporter.ErrorsMet() != errors;
}

void Compiler::WarnOfSkippedFiles(const std::string& folder) {
  const std::string prefix = (platform::Path(folder) / "").Text();
  for (const std::string& path : sources_.catalog.OtherFiles(prefix)) {
    if (sources_.catalog.IsSkipped(path))
      WarnIfLikeTemplate(path, context_.schema, context_.reporter);
  }
}

void Compiler::Open(TemplateFile& file) {
  ledger_.TurnTo(file.path);
  library_.Open(file);
}

void Compiler::Read(TemplateFile& file) {
  file.stage = TemplateFile::Stage::kReading;
  Open(file);
  const std::size_t errors = context_.reporter.ErrorsMet();
  library_.CheckClashes(file);
  if (const YamlNode* root = file.document->Root()) {
    file.entries = ReadEntitySpecs(*root, context_, history_, library_);
  }
  for (EntitySpec& entry : file.entries) CollectBases(entry, false, file);
  for (const EntitySpec::Base* base : file.bases) {
    if (base->file != nullptr) ledger_.Inherit(base->file->path);
  }
  file.failed = file.failed || defaults_failed_ || context_.reporter.ErrorsMet() != errors;
}

void Compiler::ReportCycle(const EntitySpec::Base& base, std::span<TemplateFile* const> path) {
  std::string names = base.file->name;
  for (std::size_t shown = 0; !path.empty(); ++shown, path = path.first(path.size() - 1)) {
    if (shown == kLongestNamedCycle) {
      names.insert(0, base.file->name + " -> ... -> ");
      break;
    }
    names.insert(0, path.back()->name + " -> ");
    if (path.back() == base.file) break;
  }
  context_.reporter.Error(code::kCycle, base.place,
                          Cat("templates inherit in a circle (", names, "); remove one step"));
}

void Compiler::ReadWithBases(TemplateFile& file) {
  using Stage = TemplateFile::Stage;
  if (file.stage != Stage::kListed) return;
  Read(file);
  std::vector<TemplateFile*> path = {&file};
  std::vector<std::size_t> next_base = {0};
  while (!path.empty()) {
    TemplateFile& heir = *path.back();
    ledger_.TurnTo(heir.path);
    if (next_base.back() == heir.bases.size()) {
      LinkBases(heir);
      heir.stage = Stage::kRead;
      ordered_.push_back(&heir);
      heir.order = ordered_.size();
      path.pop_back();
      next_base.pop_back();
      continue;
    }
    EntitySpec::Base& base = *heir.bases[next_base.back()++];
    if (base.file == nullptr) continue;
    if (base.file->stage == Stage::kReading) {
      ReportCycle(base, path);
      // Where a circle is broken depends on which heir enters it first.
      ledger_.Entangle(heir.path);
      base.file = nullptr;
      heir.failed = true;
    } else if (base.file->stage == Stage::kListed) {
      Read(*base.file);
      path.push_back(base.file);
      next_base.push_back(0);
    }
  }
}

void Compiler::LinkBases(TemplateFile& file) {
  for (EntitySpec::Base* base : file.bases) {
    if (base->file == nullptr) {
      file.incomplete = file.incomplete || file.failed;
      continue;
    }
    const std::vector<EntitySpec>& entries = base->file->entries;
    if (entries.size() == 1 && !entries.front().merge) continue;
    // A base without entries has had its own fault reported.
    if (!entries.empty()) {
      context_.reporter.Error(
          code::kUnusableBase, base->place,
          Cat(Quote(base->file->name),
              entries.size() > 1 ? " holds several entities" : " is a merge",
              ", but a base is one plain entity; move what is shared into its own template"));
    }
    base->file = nullptr;
    file.failed = file.incomplete = true;
  }
  for (const EntitySpec& entry : file.entries) {
    if (!entry.bases.empty() && entry.bases.front().file != nullptr)
      ++entry.bases.front().file->heirs;
  }
}

void Compiler::InheritFaults(TemplateFile& file) {
  for (const EntitySpec::Base* base : file.bases) {
    if (base->file == nullptr) continue;
    file.failed = file.failed || base->file->failed;
    file.incomplete = file.incomplete || base->file->incomplete;
    file.oversized = file.oversized || base->file->oversized;
  }
}

Compilation Compiler::Compile(const std::vector<TemplateFile*>& wanted, Listener listener) {
  std::unordered_map<const TemplateFile*, std::optional<Template>> results;
  // Parsing a template is one half of its progress. Composing it, which runs importers, is the
  // other.
  std::size_t halves = 0;
  const auto advance = [&] {
    if (++halves % 2 == 0 && options_.progress) options_.progress(halves / 2, wanted.size());
  };
  for (TemplateFile* file : wanted) {
    Open(*file);
    results[file];
    advance();
  }
  for (TemplateFile* file : wanted) ReadWithBases(*file);

  ScriptNames scripts(options_.script_folders, history_, context_.reporter);
  MeshColliders meshes(sources_.skeletons, history_, context_.reporter, ledger_);
  for (TemplateFile* file : ordered_) {
    if (results.contains(file)) advance();
    ledger_.TurnTo(file->path);
    InheritFaults(*file);
    if (file->oversized) continue;
    const std::size_t errors = context_.reporter.ErrorsMet();
    const std::vector<DraftPtr> drafts = composer_.Compose(*file);
    file->failed = file->failed || context_.reporter.ErrorsMet() != errors;
    const auto result = results.find(file);
    if (result == results.end() || drafts.empty()) continue;

    // A fault that only emitting finds, such as a dangling reference, is one that an heir can mend.
    FlatTree tree(drafts);
    Template compiled = Emit(*file, tree, context_, history_, options_.limits);
    if (!file->failed && !compiled.patch.nodes.empty())
      CheckLastingNames(tree, history_, context_.reporter);
    compiled.meshes = meshes.Collect(tree);
    if (file->failed || context_.reporter.ErrorsMet() != errors) continue;
    scripts.Check(tree);
    if (listener) listener(compiled, tree);
    result->second = std::move(compiled);
  }

  ledger_.TurnTo(Ledger::kDefaults);
  if (own_sources_) sources_.catalog.ReportFolders(context_.reporter);
  Compilation compilation = {
      context_.reporter.Finish(), {}, {ledger_.Files().begin(), ledger_.Files().end()}};
  for (const TemplateFile* file : wanted) {
    if (auto compiled = std::exchange(results[file], {})) {
      compilation.templates.push_back(std::move(*compiled));
    }
  }
  return compilation;
}

}  // namespace warren::authoring

namespace warren {

Compilation CompileTemplates(const Schema& schema, const TemplateOptions& options,
                             const std::vector<std::string>& paths) {
  authoring::Compiler compiler(schema, options);
  if (paths.empty()) {
    compiler.WarnOfSkippedFiles({});
    return compiler.Compile(compiler.Templates().Own());
  }
  std::vector<authoring::TemplateFile*> wanted;
  for (const std::string& path : paths) {
    for (authoring::TemplateFile* file : compiler.Templates().Under(path)) wanted.push_back(file);
    compiler.WarnOfSkippedFiles(path);
  }
  return compiler.Compile(wanted);
}

}  // namespace warren
