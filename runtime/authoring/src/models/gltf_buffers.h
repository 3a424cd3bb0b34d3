#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "models/geometry.h"
#include "models/gltf_json.h"

namespace warren::authoring {

/// What is wrong with a model. It never leaves the glTF reader.
struct GltfFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The element of one of the model's lists that `index` names. Throws if there is none.
const json& ElementOf(const json& model, const char* list, const json& index);

/// The binary data of a model.
class GltfBuffers {
 public:
  /// A buffer that cannot be read is a fault only of the accessors that use it.
  GltfBuffers(const json& model, std::string_view binary, const std::string& path,
              const std::string& folder, Geometry& geometry);

  /// The numbers of an accessor that has `width` in each element. Throws if it is unsound.
  std::vector<double> Read(const json& model, const json& index, std::size_t width) const;

 private:
  struct Buffer {
    std::string bytes = {};
    std::string fault = {};
  };

  /// Fills `numbers` from where `source` says.
  void Decode(const json& model, const json& source, const json& format, std::size_t width,
              std::vector<double>& numbers) const;

  std::vector<Buffer> buffers_;
};

}  // namespace warren::authoring
