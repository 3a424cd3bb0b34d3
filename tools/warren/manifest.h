#pragma once

#include <string>
#include <vector>

#include "warren/detail/manifest.h"

namespace warren::command {

Result<std::vector<detail::ManifestSystem>> ReadManifest(const std::string& path);

/// The manifest that the build wrote below `folder`, for one of `modules`, or for any if none is
/// given. Of one module's, it takes the newest.
Result<std::string> FindManifest(const std::string& folder,
                                 const std::vector<std::string>& modules);

}  // namespace warren::command
