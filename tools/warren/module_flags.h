#pragma once

#include "tools/warren/verb.h"

// The flags that stand for what `warren_add_module` was told. The build passes them to the command,
// and writes them down for it.
namespace warren::command {

constexpr Flag Repeatable(std::string_view name, std::string_view value, std::string_view help) {
  return {.name = name, .value = value, .help = help, .repeatable = true};
}

inline constexpr Flag kProtoFlag =
    Repeatable("--proto", "DIR", "Load every .proto below DIR, and do not use a build's settings");
inline constexpr Flag kImportRootFlag =
    Repeatable("--import-root", "DIR", "Where schemas are looked up");
inline constexpr Flag kSchemaFlag =
    Repeatable("--schema", "NAME", "A schema to load, as it is imported");
inline constexpr Flag kTemplatesFlag = Repeatable(
    "--templates", "DIR", "Look up template names in DIR, and do not use a build's settings");
inline constexpr Flag kDependencyTemplatesFlag = Repeatable(
    "--dependency-templates", "DIR", "The templates of another module, which your own shadow");
inline constexpr Flag kDefaultsFlag = {
    .name = "--defaults", .value = "FILE", .help = "Default values by message name"};
inline constexpr Flag kDependencyDefaultsFlag = Repeatable(
    "--dependency-defaults", "FILE", "The defaults of another module, which your own edit");
inline constexpr Flag kModelsFlag = Repeatable("--models", "DIR", "Look up models in DIR");
inline constexpr Flag kImporterFlag =
    Repeatable("--importer", "EXT=COMMAND", "Convert such models by running COMMAND MODEL OUT.glb");
inline constexpr Flag kLimitFlag =
    Repeatable("--limit", "NAME=N", "Change a limit, such as max_entities");
inline constexpr Flag kModuleFlag =
    Repeatable("--module", "NAME=DIR", "Let NAME:file mean a template in the template folder DIR");
inline constexpr Flag kScriptsFlag = Repeatable("--scripts", "DIR", "Look up Lua scripts in DIR");
inline constexpr Flag kDependencyScriptsFlag =
    Repeatable("--dependency-scripts", "DIR", "The Lua scripts of another module");

inline constexpr Flag kOwnSchemaFlag =
    Repeatable("--own-schema", "NAME", "One of the module's PROTOS");
inline constexpr Flag kModuleFolderFlag = {
    .name = "--folder", .value = "DIR", .help = "Where the module is declared", .required = true};

inline constexpr Flag kBuildFlag = {
    .name = "--build",
    .value = "DIR",
    .help = "Use the settings of the CMake build in DIR; by default the project's newest"};
inline constexpr Flag kTargetFlag = {.name = "--target",
                                     .value = "NAME",
                                     .help = "Use the settings of only this module of the build"};

/// `own`, then the flags that say how templates are compiled, apart from their schemas.
inline std::vector<Flag> WithCompilerFlags(std::vector<Flag> own) {
  own.insert(own.end(), {kTemplatesFlag, kDependencyTemplatesFlag, kDefaultsFlag,
                         kDependencyDefaultsFlag, kModelsFlag, kImporterFlag, kLimitFlag,
                         kModuleFlag, kScriptsFlag, kDependencyScriptsFlag});
  return own;
}

}  // namespace warren::command
