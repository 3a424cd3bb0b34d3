#include "template_reloader.h"

#include <algorithm>
#include <utility>

#include "codes.h"
#include "warren/build_options.h"
#include "warren/introspection.h"
#include "warren/platform/file_stamp.h"
#include "warren/template_inputs.h"
#include "warren/world.h"

namespace warren::reload {
namespace {

using detail::ModuleInfo;
using Folders = std::vector<std::string>;

/// Puts `given` in the place of the `built` folders.
void Relocate(Folders& folders, std::span<const std::string_view> built, const Folders& given) {
  if (given.empty()) return;
  auto place = std::find_first_of(folders.begin(), folders.end(), built.begin(), built.end());
  if (place == folders.end()) place = folders.begin();
  const auto index = place - folders.begin();
  for (const std::string_view folder : built) std::erase(folders, folder);
  folders.insert(folders.begin() + index, given.begin(), given.end());
}

/// The model folders that a module records, without those of its dependencies.
std::vector<std::string_view> OwnModelFolders(const ModuleInfo& module) {
  std::vector<std::string_view> own(module.sources.model_folders.begin(),
                                    module.sources.model_folders.end());
  for (const ModuleInfo* dependency : module.dependencies) {
    for (const std::string_view folder : dependency->sources.model_folders) std::erase(own, folder);
  }
  return own;
}

TemplateOptions OptionsOf(const ModuleInfo& module, std::span<const ModulePaths> overrides) {
  const detail::TemplateSources& built = module.sources;
  TemplateOptions options = OptionsOfBuild(module);
  for (const ModulePaths& given : overrides) {
    for (const std::string& folder : given.template_folders)
      options.module_names[folder] = given.module;
    if (given.module == module.name) {
      Relocate(options.template_folders, built.template_folders, given.template_folders);
      Relocate(options.model_folders, OwnModelFolders(module), given.model_folders);
      if (!given.defaults_file.empty()) options.defaults_file = given.defaults_file;
    }
    for (const ModuleInfo* dependency : module.dependencies) {
      if (given.module != dependency->name) continue;
      Relocate(options.dependency_folders, dependency->sources.template_folders,
               given.template_folders);
      Relocate(options.model_folders, OwnModelFolders(*dependency), given.model_folders);
      if (given.defaults_file.empty()) continue;
      Relocate(options.dependency_defaults, {&dependency->sources.defaults_file, 1},
               {given.defaults_file});
    }
  }
  return options;
}

/// An installed module records the folders that it was built from, but others use its copies.
bool IsInstalled(const ModuleInfo& module, const TemplateOptions& options,
                 std::span<const ModuleInfo* const> modules) {
  return std::any_of(modules.begin(), modules.end(), [&](const ModuleInfo* user) {
    const std::span<const std::string_view> own = module.sources.template_folders;
    const std::span<const std::string_view> bases = user->sources.dependency_folders;
    return DependsOn(*user, module) && !bases.empty() && !own.empty() &&
           own.front() == options.template_folders.front() &&
           std::count(bases.begin(), bases.end(), own.front()) == 0;
  });
}

/// A name that is unique for the module may be ambiguous in the whole world.
Schema SchemaOf(const ModuleInfo& module, const ModuleInfo& core) {
  std::vector<const ModuleInfo*> visible = {&core, &module};
  visible.insert(visible.end(), module.dependencies.begin(), module.dependencies.end());
  std::vector<const FileInfo*> files;
  for (const ModuleInfo* each : visible) {
    files.insert(files.end(), each->files.begin(), each->files.end());
  }
  return *Schema::Create(files);
}

void Watch(const TemplateOptions& options, WatchList& list) {
  for (const Folders* folders : {&options.template_folders, &options.dependency_folders}) {
    for (const std::string& folder : *folders) {
      // The compiler warns of those that look like templates.
      if (folders == &options.template_folders) list.noted_folders.insert(folder);
      for (const std::string_view extension : kTemplateExtensions) {
        list.folders[folder].emplace(extension);
      }
    }
  }
  for (const std::string& folder : options.model_folders) {
    list.folders[folder].insert({".gltf", ".glb", ".bin"});
    for (const auto& [extension, command] : options.importers) {
      list.folders[folder].insert(extension.starts_with('.') ? extension : "." + extension);
    }
  }
  if (!options.defaults_file.empty()) list.files.insert(options.defaults_file);
  list.files.insert(options.dependency_defaults.begin(), options.dependency_defaults.end());
}

}  // namespace

Result<std::optional<ModuleTemplates>> FindTemplates(const World& world, const ModuleInfo& module,
                                                     const ReloadOptions& options) {
  const std::span<const ModuleInfo* const> modules = detail::ModulesOf(world);
  TemplateOptions own = OptionsOf(module, options.paths);
  const Folders& folders = own.template_folders;
  if (folders.empty() || IsInstalled(module, own, modules)) return std::optional<ModuleTemplates>();
  const auto exists = [](const std::string& path) {
    return platform::FileStamp::Of(path).Exists();
  };
  if (std::none_of(folders.begin(), folders.end(), exists)) {
    return At({folders.front()},
              Error(Code::kNoSources, "this folder does not exist, so the templates of ",
                    module.name, " are not reloaded; say where they are in ReloadOptions::paths"));
  }
  return std::optional(ModuleTemplates{SchemaOf(module, *modules.front()), std::move(own)});
}

TemplateReloader::TemplateReloader(const World& world, const ReloadOptions& options,
                                   Status& warnings)
    : settle_seconds_(options.settle_seconds) {
  WatchList list;
  for (const ModuleInfo* module : detail::ModulesOf(world)) {
    Result<std::optional<ModuleTemplates>> found = FindTemplates(world, *module, options);
    if (module->templates.empty() && found && !*found) continue;
    const std::size_t number = claims_.AddModule(*module);
    if (!found) warnings.Add(AsWarning(found.Diagnostics().front()));
    if (!found || !*found) continue;
    auto& [schema, own] = **found;
    Watch(own, list);
    for (const auto& [extension, command] : own.importers) importer_commands_.insert(command);
    sources_.push_back({number, {std::move(schema), std::move(own)}});
  }
  if (list.folders.empty()) return;
  // The files may have been edited since the build.
  watcher_.emplace(std::move(list), options.settle_seconds).Trigger();
}

TemplateReloader::Paths TemplateReloader::WatchImporters() {
  Paths files;
  for (const std::string& command : importer_commands_) files.merge(FilesOfImporter(command));
  if (files == importer_files_) return importers_ ? importers_->TakeChanges() : Paths();
  importer_files_ = files;
  const std::unique_ptr<FileWatcher> old = std::exchange(
      importers_, std::make_unique<FileWatcher>(WatchList{std::move(files)}, settle_seconds_));
  if (!old) return {};
  old->Confirm();
  old->Accept();
  return old->TakeChanges();
}

void TemplateReloader::ConfirmImporters() {
  const bool changed = importers_ && !importers_->Confirm();
  // What changes during two compilations running is an importer's own output, such as its log.
  if (changed && importers_changed_) {
    importers_->Accept();
    importers_->TakeChanges();
  }
  importers_changed_ = changed && !importers_changed_;
}

bool TemplateReloader::Compile() {
  Paths changed = watcher_->TakeChanges();
  changed.merge(WatchImporters());
  Paths read;
  for (Source& source : sources_) {
    Recompilation update = source.compiler.Update(changed);
    for (const std::string& name : update.removed) claims_.Remove(source.module, name);
    for (Template& compiled : update.templates) claims_.Put(source.module, std::move(compiled));
    checked_.merge(update.files_checked);
    read.merge(update.files_read);
  }
  ConfirmImporters();
  return watcher_->Confirm(read);
}

Status TemplateReloader::TakeFaults() {
  // The build has shown the warnings of the first compilation.
  const bool first = !warnings_;
  if (first) warnings_.emplace();
  Status faults;
  std::map<std::string, std::set<std::string>> warnings;
  // Each module reports the faults of the bases that it uses, so one may be heard several times.
  std::set<std::string> heard;
  for (const Source& source : sources_) {
    const Status own = source.compiler.Faults(checked_);
    for (const Diagnostic& fault : own.Diagnostics()) {
      if (fault.severity == Severity::kWarning) {
        warnings[fault.location.file].insert(fault.message);
        if (first || (*warnings_)[fault.location.file].contains(fault.message)) continue;
      }
      if (heard.insert(fault.ToString()).second) faults.Add(fault);
    }
  }
  faults.Add(claims_.Clashes());
  // A file with an error is not read to its end, so its warnings may only seem to have gone.
  if (faults) {
    for (const std::string& file : std::exchange(checked_, {})) warnings_->erase(file);
  }
  for (auto& [file, messages] : warnings) (*warnings_)[file].merge(messages);
  return faults;
}

void TemplateReloader::Apply(World& world, ReloadReport& report) {
  auto [changed, gone] = claims_.Compare();
  std::vector<std::string> names;
  for (const Template& compiled : changed) names.push_back(compiled.name);
  // An editor that writes a file gives the world its templates at once.
  std::erase_if(changed, [&](const Template& compiled) {
    const Template* held = FindTemplate(world, compiled.name);
    return held != nullptr && *held == compiled;
  });
  // First, since the world has them even when a hook throws.
  TemplateClaims::Backlog backlog = claims_.Close();
  const Status applied = changed.empty() ? Status() : world.ReloadTemplates(std::move(changed));
  report.status.Add(applied);
  if (!applied) errors_.Add(applied);
  if (!applied) return claims_.Reopen(std::move(backlog));

  report.templates = std::move(names);
  for (const std::string& name : gone) {
    report.status.Add(AsWarning(Error(Code::kTemplateGone, "no file defines the template '", name,
                                      "' any more; this world keeps its last version")));
  }
}

void TemplateReloader::Poll(World& world, ReloadReport& report) {
  if (importers_ && importers_->Poll()) watcher_->Trigger();
  if (!watcher_ || !watcher_->Poll() || !Compile()) return;
  const Status faults = TakeFaults();
  report.status.Add(faults);
  errors_ = {};
  for (const Diagnostic& fault : faults.Diagnostics()) {
    if (fault.severity == Severity::kError) errors_.Add(fault);
  }
  if (faults) Apply(world, report);
}

}  // namespace warren::reload
