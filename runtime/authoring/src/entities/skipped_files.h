#pragma once

#include <string>

#include "reporter.h"
#include "warren/schema.h"

namespace warren::authoring {

/// For a file in a template folder that has no template's extension: warns if its first key is one
/// that an entity can have.
void WarnIfLikeTemplate(const std::string& path, const Schema& schema, Reporter& reporter);

}  // namespace warren::authoring
