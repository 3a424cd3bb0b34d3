#pragma once

#include <string>

#include "models/skeleton.h"

namespace warren::authoring {

/// Reads the joints of the default scene of a `.gltf` or `.glb` file, and opens no other file.
Skeleton ReadGltfSkeleton(const std::string& path);

}  // namespace warren::authoring
