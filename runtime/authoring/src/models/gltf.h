#pragma once

#include <string>

#include "models/geometry.h"
#include "models/skeleton.h"

namespace warren::authoring {

/// Reads the joints of the default scene of a `.gltf` or `.glb` file, and opens no other file.
Skeleton ReadGltfSkeleton(const std::string& path);

/// Reads the file and its buffers, which must be in `folder` or below it.
Geometry ReadGltfGeometry(const std::string& path, const std::string& folder);

}  // namespace warren::authoring
