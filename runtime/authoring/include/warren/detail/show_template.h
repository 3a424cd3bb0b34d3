#pragma once

#include <string>

#include "warren/authoring.h"

namespace warren::detail {

struct ShowOptions {
  /// JSON, rather than YAML.
  bool json = false;
  /// Adds the file and line that wrote each value.
  bool origins = false;
};

/// Compiles the file and describes its resolved entities, with every default filled in. A `~Merge`
/// entry shows only the fields that it writes.
Result<std::string> ShowTemplate(const Schema& schema, const TemplateOptions& options,
                                 const std::string& file, const ShowOptions& show = {});

}  // namespace warren::detail
