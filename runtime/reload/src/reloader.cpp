#include <algorithm>
#include <list>
#include <utility>

#include "codes.h"
#include "system_library.h"
#include "template_reloader.h"
#include "warren/introspection.h"
#include "warren/platform/file_system.h"
#include "warren/reload.h"
#include "warren/text.h"
#include "warren/world.h"

namespace warren {
namespace {

using detail::ModuleInfo;
using reload::Code;

constexpr double kMaxSettleSeconds = 86400;

/// The game may change its current folder later.
void MakeAbsolute(std::string& path) {
  if (path.empty()) return;
  path = platform::AbsolutePath(path).Normal().Text();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
}

ReloadOptions Prepare(ReloadOptions options, std::span<const ModuleInfo* const> modules,
                      Status& faults) {
  if (!(options.settle_seconds >= 0 && options.settle_seconds <= kMaxSettleSeconds)) {
    faults.Add(Error(Code::kBadOptions, "ReloadOptions::settle_seconds must be from 0 to ",
                     kMaxSettleSeconds, ", so the default is used"));
    options.settle_seconds = ReloadOptions().settle_seconds;
  }
  std::vector<std::string_view> names;
  for (const ModuleInfo* module : modules) names.push_back(module->name);
  for (ModulePaths& paths : options.paths) {
    const auto found = std::find(names.begin(), names.end(), paths.module);
    if (found == names.end()) {
      faults.Add(Error(Code::kBadOptions, "ReloadOptions::paths names '", paths.module,
                       "', which is not one of this world's modules",
                       DidYouMean(paths.module, names)));
    } else if (!paths.library.empty() && modules[found - names.begin()]->library.empty()) {
      faults.Add(Error(Code::kBadOptions, "ReloadOptions::paths gives a library for ", paths.module,
                       "; add RELOADABLE to its warren_add_module"));
    }
    for (std::string& folder : paths.template_folders) MakeAbsolute(folder);
    for (std::string& folder : paths.model_folders) MakeAbsolute(folder);
    MakeAbsolute(paths.defaults_file);
    MakeAbsolute(paths.library);
  }
  return options;
}

}  // namespace

struct Reloader::State {
  State(World& owner, const ReloadOptions& given)
      : world(owner),
        options(Prepare(given, detail::ModulesOf(world), unreported)),
        templates(world, options, unreported) {}

  World& world;
  /// The faults in the options, which the first poll reports.
  Status unreported;
  ReloadOptions options;
  reload::TemplateReloader templates;
  std::list<reload::SystemLibrary> libraries;
  bool warned_of_misuse = false;
};

Reloader::Reloader(World& world, const ReloadOptions& options)
    : state_(std::make_unique<State>(world, options)) {
  for (const ModuleInfo* module : detail::ModulesOf(world)) {
    if (module->library.empty()) continue;
    std::string path;
    for (const ModulePaths& paths : state_->options.paths) {
      if (paths.module == module->name && !paths.library.empty()) path = paths.library;
    }
    state_->libraries.emplace_back(*module, path, state_->options.settle_seconds);
  }
  world.SetService(this);
}

Reloader::~Reloader() {
  if (state_->world.GetService<Reloader>() == this) state_->world.SetService<Reloader>(nullptr);
}

const Status& Reloader::Faults() const { return state_->templates.Faults(); }

std::vector<ModuleTemplates> TemplateSourcesOf(const World& world) {
  const Reloader* reloader = world.GetService<Reloader>();
  std::vector<ModuleTemplates> sources;
  for (const ModuleInfo* module : detail::ModulesOf(world)) {
    auto found = reload::FindTemplates(
        world, *module, reloader != nullptr ? reloader->state_->options : ReloadOptions());
    if (found && *found) sources.push_back(std::move(**found));
  }
  return sources;
}

ReloadReport Reloader::Poll() {
  World& world = state_->world;
  if (!IsBetweenFrames(world)) {
    const Status misuse = Error(Code::kNotBetweenFrames,
                                "Reloader::Poll was called inside an update, a hook or an "
                                "observer, and does nothing there; call it between frames");
    if (!std::exchange(state_->warned_of_misuse, true)) world.Report(misuse);
    return {.status = misuse};
  }
  ReloadReport report = {.status = std::exchange(state_->unreported, {})};
  for (reload::SystemLibrary& library : state_->libraries) library.Poll(world, report);
  state_->templates.Poll(world, report);
  if (!report.status.Diagnostics().empty()) world.Report(report.status);
  return report;
}

}  // namespace warren
