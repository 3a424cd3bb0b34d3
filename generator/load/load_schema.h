#pragma once

#include <string>
#include <vector>

#include "generator/model/model.h"
#include "warren/detail/dynamic_types.h"
#include "warren/result.h"
#include "warren/schema.h"

namespace warren::generator {

/// Schemas that were read from `.proto` files while the program runs. It can be moved.
struct LoadedSchema {
  /// For the tools that need places in files and C++ names.
  Model model;
  detail::DynamicTypes tables;
  /// The same types as the generated code has, in a layout of their own.
  Schema schema;
};

/// Loads Warren's built-in schemas and every `.proto` below the folders, which are the import
/// roots. Reports every fault; a success may hold warnings.
Result<LoadedSchema> LoadSchemaFolders(const std::vector<std::string>& folders);

/// Loads just the named files, such as `a/b.proto`, and what they import.
Result<LoadedSchema> LoadSchemaFiles(const std::vector<std::string>& roots,
                                     const std::vector<std::string>& names);

}  // namespace warren::generator
