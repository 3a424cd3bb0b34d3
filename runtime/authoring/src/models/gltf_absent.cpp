#include "models/gltf.h"

namespace warren::authoring {

Skeleton ReadGltfSkeleton(const std::string& /*path*/) {
  return {.fault = "Warren was built without nlohmann_json; install that and build Warren again"};
}

}  // namespace warren::authoring
