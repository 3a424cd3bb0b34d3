#pragma once

#include "warren/field_access.h"
#include "warren/json.h"

// How entities and the values of fields are spelled in the API.
namespace warren::inspector {

/// Such as "12", or "12v3" once its slot has been used again. Null for a null handle.
Json EntityId(Entity entity);

template <class Range>
Json ArrayOf(const Range& values) {
  Json array = Json::Array();
  for (const auto& value : values) array.Add(value);
  return array;
}

Json DiagnosticJson(const Diagnostic& diagnostic);

/// Leaves out optional fields and oneof members that are not set.
Json MessageJson(ConstView message);

/// What `json` means for one value of the field. `SetField` has still to check it.
Result<Scalar> ParseScalar(const FieldInfo& field, const Json& json);

}  // namespace warren::inspector
