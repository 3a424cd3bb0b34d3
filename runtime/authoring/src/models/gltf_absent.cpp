#include "models/gltf.h"

namespace warren::authoring {

constexpr const char* kNoJson =
    "Warren was built without nlohmann_json; install that and build Warren again";

Skeleton ReadGltfSkeleton(const std::string& /*path*/) { return {.fault = kNoJson}; }

Geometry ReadGltfGeometry(const std::string& /*path*/, const std::string& /*folder*/) {
  return {.fault = kNoJson};
}

}  // namespace warren::authoring
