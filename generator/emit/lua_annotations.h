#pragma once

#include <string>

#include "warren/schema.h"

namespace warren::generator {

/// A definition file for the Lua language server: what scripts can call, and every type that they
/// can reach in this schema.
std::string EmitLuaAnnotations(const Schema& schema);

}  // namespace warren::generator
