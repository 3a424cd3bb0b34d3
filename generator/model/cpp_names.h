#pragma once

#include <string>
#include <string_view>

#include "generator/model/model.h"

// The C++ names that are made from a declaration's `cpp_name`. AssignCppNames checks that no two
// of them clash.
namespace warren::generator {

/// `name`, with an underscore after it if it is a keyword or a macro of a standard or
/// Warren header.
std::string EscapeName(std::string_view name);

/// With its namespace: `::game::Health`.
std::string QualifiedName(const Message& message);
std::string QualifiedName(const Enum& enumeration);

/// The struct that gives a `from_header` type its offsets and defaults.
std::string ShadowName(const Message& message);

/// The struct that holds the members of the field's oneof.
std::string OneofStructName(const Message& message, const Field& field);

/// The constant that `which_x` holds when the field is the one that is set.
std::string TagName(const Message& message, const Field& field);

/// The field's `has_x`, `x_count` or `which_x`; nothing if it has none.
std::string StateName(const Field& field);

/// Whether the field is the first member of a oneof.
bool OpensOneof(const Message& message, const Field& field);

}  // namespace warren::generator
