#pragma once

#include <string>

namespace sample {

/// Has private members, defaults that differ from its schema's, and a copy of its own.
class Spin {
 public:
  Spin() = default;
  Spin(const Spin& other) : angle_(other.angle_), scale_(other.scale_) {}
  Spin& operator=(const Spin& other) = default;
  ~Spin() = default;

  float Angle() const { return angle_; }
  float Scale() const { return scale_; }

 private:
  float angle_ = -1;
  float scale_ = -1;
};

/// Its schema has no fields.
struct Handle {
  std::string resource = "a name too long to be stored inline";
};

}  // namespace sample
