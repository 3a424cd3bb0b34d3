#pragma once

#include <set>
#include <string>

#include "models/skeleton.h"

namespace warren::authoring {

/// Reads the joints of a `.gltf` or `.glb` file. The files that it refers to must be under
/// `folder`, and each one that is read is added to `files_read`.
Skeleton ReadGltfSkeleton(const std::string& path, const std::string& folder,
                          std::set<std::string>& files_read);

}  // namespace warren::authoring
