#pragma once

#include <limits>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>

#include "models/pose.h"
#include "warren/function_ref.h"

// What reading a skeleton and reading a mesh have in common.
namespace warren::authoring {

using nlohmann::json;

inline constexpr std::size_t kMaxModelSize = std::numeric_limits<int>::max();
inline constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

/// Calls `read` with the JSON of a `.gltf` or `.glb` file, and the latter's own buffer. Returns why
/// it could not, or what was malformed; or nothing.
std::string ReadGltf(const std::string& path, FunctionRef<void(json&, std::string_view)> read);
/// For a message.
std::string Explain(const json::exception& error);

/// Null when there is none.
const json& MemberOf(const json& object, const char* key);
/// Throws if the member is anything but a list.
std::span<const json> ListOf(const json& object, const char* key);
/// `kNone` unless the value is a place in a list of that size.
std::size_t IndexBelow(const json& value, std::size_t size);
/// Sets the joint to the parts of a node's transform, and `matrix` to the whole. False if it is
/// malformed.
bool ReadTransform(const json& node, Joint& joint, Matrix& matrix);

}  // namespace warren::authoring
