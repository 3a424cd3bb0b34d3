#pragma once

#include <string>

#include "sample/components.warren.h"

template <>
struct warren::RuntimeData<sample::components::ModelComponent> {
  std::string mesh;
};
