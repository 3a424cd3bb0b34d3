#include "template_reloader.h"

#include <algorithm>
#include <utility>

#include "codes.h"
#include "warren/build_options.h"
#include "warren/platform/file_stamp.h"
#include "warren/template_inputs.h"
#include "warren/world.h"

namespace warren::reload {
namespace {

using detail::ModuleInfo;
using Paths = std::vector<std::string>;

/// A module lists its indirect dependencies too.
bool DependsOn(const ModuleInfo& module, const ModuleInfo& other) {
  return std::count(module.dependencies.begin(), module.dependencies.end(), &other) != 0;
}

/// Puts `given` in the place of the `built` folders.
void Relocate(Paths& folders, std::span<const std::string_view> built, const Paths& given) {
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
  for (const Paths* folders : {&options.template_folders, &options.dependency_folders}) {
    for (const std::string& folder : *folders) {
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

TemplateReloader::TemplateReloader(const World& world, const ReloadOptions& options,
                                   Status& warnings)
    : settle_seconds_(options.settle_seconds) {
  const std::span<const ModuleInfo* const> modules = detail::ModulesOf(world);
  WatchList list;
  for (const ModuleInfo* module : modules) {
    TemplateOptions own = OptionsOf(*module, options.paths);
    const Paths& folders = own.template_folders;
    if (module->templates.empty() && folders.empty()) continue;
    Source& source = sources_.emplace_back(Source{module, SchemaOf(*module, *modules.front()), {}});
    std::vector<Template>& built = loaded_.emplace_back();
    for (const std::string_view bytes : module->templates) {
      if (auto decoded = DecodeTemplate(bytes, module->name)) built.push_back(std::move(*decoded));
    }
    if (folders.empty() || IsInstalled(*module, own, modules)) continue;
    const auto exists = [](const std::string& path) {
      return platform::FileStamp::Of(path).Exists();
    };
    if (std::none_of(folders.begin(), folders.end(), exists)) {
      warnings.Add(AsWarning(At(
          {folders.front()},
          Error(Code::kNoSources, "this folder does not exist, so the templates of ", module->name,
                " are not reloaded; say where they are in ReloadOptions::paths"))));
      continue;
    }
    Watch(own, list);
    source.options = std::move(own);
  }
  if (list.folders.empty()) return;
  // The files may have been edited since the build.
  watcher_.emplace(std::move(list), options.settle_seconds).Trigger();
}

void TemplateReloader::WatchImporters() {
  std::set<std::string> files;
  for (const Source& source : sources_) {
    if (!source.options) continue;
    for (const auto& [extension, command] : source.options->importers) {
      files.merge(FilesOfImporter(command));
    }
  }
  if (files == importer_files_) return;
  importer_files_ = files;
  importers_.emplace(WatchList{std::move(files)}, settle_seconds_);
}

void TemplateReloader::ConfirmImporters() {
  const bool changed = importers_ && !importers_->Confirm();
  // What changes during two compilations running is an importer's own output, such as its log.
  if (changed && importers_changed_) importers_->Accept();
  importers_changed_ = changed && !importers_changed_;
}

TemplateReloader::Claims TemplateReloader::Resolve(const Templates& templates,
                                                   Status& faults) const {
  Claims claims;
  // Last to first, so that a module is met before those that it shadows.
  for (std::size_t i = sources_.size(); i-- > 0;) {
    const ModuleInfo& module = *sources_[i].module;
    const auto claim = [&](const std::string& name, const Template& compiled) {
      const ModuleInfo& holder =
          *claims.try_emplace(name, Claim{&module, &compiled}).first->second.module;
      if (&holder == &module || DependsOn(holder, module)) return;
      faults.Add(Error(Code::kTemplateClash, "the modules ", module.name, " and ", holder.name,
                       " both have a template '", name,
                       "'; rename one, or let one module depend on the other"));
    };
    for (const Template& compiled : templates[i]) {
      claim(compiled.name, compiled);
      for (const std::string& alias : compiled.aliases) claim(alias, compiled);
    }
  }
  return claims;
}

Status TemplateReloader::WithoutOldWarnings(const Status& faults) {
  Status fresh;
  std::set<std::string> warnings;
  for (const Diagnostic& fault : faults.Diagnostics()) {
    const std::string key = fault.location.file + '\n' + fault.message;
    // The build has shown the warnings of the first compilation.
    const bool shown = !warnings_ || warnings_->contains(key);
    if (fault.severity == Severity::kWarning) warnings.insert(key);
    if (fault.severity == Severity::kError || !shown) fresh.Add(fault);
  }
  // A file with an error is not read to its end, so its warnings may only seem to have gone.
  if (!faults && warnings_) warnings.merge(*warnings_);
  warnings_ = std::move(warnings);
  return fresh;
}

void TemplateReloader::Poll(World& world, ReloadReport& report) {
  if (importers_ && importers_->Poll()) watcher_->Trigger();
  if (!watcher_ || !watcher_->Poll()) return;
  WatchImporters();
  Status faults;
  Templates templates;
  // Each module reports the faults of the bases that it uses, so one may be heard several times.
  std::set<std::string> heard;
  for (const Source& source : sources_) {
    if (!source.options) {
      templates.push_back(loaded_[templates.size()]);
      continue;
    }
    Compilation compilation = CompileTemplates(source.schema, *source.options);
    for (const Diagnostic& fault : compilation.status.Diagnostics()) {
      if (heard.insert(fault.ToString()).second) faults.Add(fault);
    }
    templates.push_back(std::move(compilation.templates));
  }
  ConfirmImporters();
  if (!watcher_->Confirm()) return;
  const Claims after = Resolve(templates, faults);
  report.status.Add(WithoutOldWarnings(faults));
  if (!faults) return;

  Status reported_at_start;
  const Claims before = Resolve(loaded_, reported_at_start);
  std::map<std::string_view, const Template*> differing;
  for (const auto& [name, claim] : after) {
    const auto old = before.find(name);
    const Template* compiled = claim.compiled;
    const bool same = old != before.end() && *old->second.compiled == *compiled;
    if (!same && after.at(compiled->name).compiled == compiled)
      differing[compiled->name] = compiled;
  }
  std::vector<Template> changed;
  for (const auto& [name, compiled] : differing) {
    std::erase_if(changed.emplace_back(*compiled).aliases, [&, own = compiled](const auto& alias) {
      return after.at(alias).compiled != own;
    });
  }
  loaded_.swap(templates);  // First, since the world has them even when a hook throws.
  const Status applied = changed.empty() ? Status() : world.ReloadTemplates(std::move(changed));
  report.status.Add(applied);
  if (!applied) return loaded_.swap(templates);

  for (const auto& [name, compiled] : differing) report.templates.emplace_back(name);
  for (const auto& [name, claim] : before) {
    if (after.contains(name)) continue;
    report.status.Add(AsWarning(Error(Code::kTemplateGone, "no file defines the template '", name,
                                      "' any more; this world keeps its last version")));
  }
}

}  // namespace warren::reload
