#pragma once

#include <string>
#include <vector>

#include "warren/detail/manifest.h"

namespace warren::command {

Result<std::vector<detail::ManifestSystem>> ReadManifest(const std::string& path);

/// The manifest that the build wrote below `build/`. Of one module's, it takes the newest.
Result<std::string> FindManifest();

}  // namespace warren::command
