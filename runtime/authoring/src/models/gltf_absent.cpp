#include "models/gltf.h"

namespace warren::authoring {

Skeleton ReadGltfSkeleton(const std::string& /*path*/, const std::string& /*folder*/,
                          std::set<std::string>& /*files_read*/) {
  return {.fault = "Warren was built without tinygltf; install that and build Warren again"};
}

}  // namespace warren::authoring
