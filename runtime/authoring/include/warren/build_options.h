#pragma once

#include <string>
#include <string_view>

#include "warren/authoring.h"

namespace warren {

/// Applies `NAME=N`. False when it is not of that form, with one of `LimitNames`.
bool SetLimit(std::string_view setting, TemplateLimits& limits);
std::string LimitNames();

/// What a module's templates were compiled with. `Module` is core's description of a module, which
/// this library cannot name.
template <class Module>
TemplateOptions OptionsOfBuild(const Module& module) {
  const auto& built = module.sources;
  TemplateOptions options = {
      .template_folders = {built.template_folders.begin(), built.template_folders.end()},
      .dependency_folders = {built.dependency_folders.begin(), built.dependency_folders.end()},
      .defaults_file = std::string(built.defaults_file),
      .dependency_defaults = {built.dependency_defaults.begin(), built.dependency_defaults.end()},
      .model_folders = {built.model_folders.begin(), built.model_folders.end()}};
  for (const std::string_view importer : built.importers) {
    const std::size_t equals = importer.find('=');
    options.importers[std::string(importer.substr(0, equals))] = importer.substr(equals + 1);
  }
  for (const std::string_view setting : built.limits) SetLimit(setting, options.limits);
  const auto name_folders = [&](const Module& owner) {
    for (const std::string_view folder : owner.sources.template_folders) {
      options.module_names[std::string(folder)] = owner.name;
    }
  };
  name_folders(module);
  for (const Module* dependency : module.dependencies) name_folders(*dependency);
  return options;
}

}  // namespace warren
