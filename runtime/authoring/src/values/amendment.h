#pragma once

#include "values/value_context.h"

namespace warren::authoring {

/// The lists of `{append: […], remove: […]}`. Either may be absent.
struct Amendment {
  const YamlNode* append = nullptr;
  const YamlNode* remove = nullptr;
};

/// Whether the node is a map that has one of those keys, or a list under a misspelling of one.
/// Where the map could also be a `message`, that type's fields do not count.
bool IsAmendment(const YamlNode& node, const TypeInfo* message = nullptr);

/// A faulty key is reported and left out.
Amendment ReadAmendment(const YamlNode& map, ValueContext& context);

}  // namespace warren::authoring
