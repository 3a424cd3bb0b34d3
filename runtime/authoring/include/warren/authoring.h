#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "warren/result.h"
#include "warren/schema.h"
#include "warren/template.h"

namespace warren {

/// Input past one of these is refused quickly, with an error that names the limit.
struct TemplateLimits {
  /// The bytes of one template file.
  std::size_t max_file_bytes = std::size_t{16} << 20;
  /// How deep YAML maps and lists nest.
  std::size_t max_nesting = 256;
  /// How many values the aliases of one file may repeat.
  std::size_t max_alias_values = 1'000'000;
  /// The entities of one template, with those that it inherits.
  std::size_t max_entities = kDefaultMaxTemplateEntities;
  /// The bytes of one compiled template's names and values.
  std::size_t max_compiled_bytes = std::size_t{256} << 20;
};

struct TemplateOptions {
  /// The module's own template folders. Two templates of one name in them are an error.
  std::vector<std::string> template_folders = {};
  /// The template folders of its dependencies. The module's templates shadow these, and an earlier
  /// folder shadows a later one.
  std::vector<std::string> dependency_folders = {};
  /// Default values by message name. Empty for none.
  std::string defaults_file = {};
  /// The defaults files of its dependencies. Its own edits these, and an earlier one a later one.
  std::vector<std::string> dependency_defaults = {};
  /// Where models are looked up, in order.
  std::vector<std::string> model_folders = {};
  /// By file extension (`fbx`), a shell command that converts a model to binary glTF. It is given
  /// two more arguments: the model, and the `.glb` file to write.
  std::map<std::string, std::string> importers = {};
  /// Makes an unknown name a warning, and skips it.
  bool allow_unknown = false;
  TemplateLimits limits = {};
  /// Called as each template is read, if set.
  std::function<void(std::size_t done, std::size_t total)> progress = {};
  /// By template folder, its module's name, which a template can write in `module:name`.
  std::map<std::string, std::string> module_names = {};
  /// Folders of Lua scripts. If there are any, a `ScriptComponent` that names none of their scripts
  /// gets a warning.
  std::vector<std::string> script_folders = {};
};

/// What one module's templates are compiled with.
struct ModuleTemplates {
  Schema schema;
  TemplateOptions options;
};

struct Compilation {
  /// Every fault, each once. It is false when any is an error.
  Status status;
  /// The templates that compiled without an error.
  std::vector<Template> templates;
  /// Every file that was read, sorted. The result also depends on which files the folders hold.
  std::vector<std::string> files_read;
};

/// Compiles the files at `paths`, in order; a folder stands for the templates in it. A file outside
/// the template folders is named after itself, and a folder outside them becomes one. With no
/// paths, compiles every template in `options.template_folders`, in order of name.
Compilation CompileTemplates(const Schema& schema, const TemplateOptions& options,
                             const std::vector<std::string>& paths = {});

}  // namespace warren
