#pragma once

#include <set>
#include <string>

#include "models/skeleton.h"
#include "warren/authoring.h"

namespace warren::authoring {

/// The skeleton of the model called `name`, found on the model path and converted by its importer
/// if it has one. A format that is neither glTF nor imported has no joints, and is not looked for.
Skeleton LoadSkeleton(const std::string& name, const TemplateOptions& options,
                      std::set<std::string>& files_read);

}  // namespace warren::authoring
