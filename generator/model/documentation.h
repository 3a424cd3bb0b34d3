#pragma once

#include "generator/model/model.h"

namespace warren::generator {

/// The `doc_en` option or else the comment, and the `doc_jp` option: trimmed lines of valid UTF-8.
Documentation DocumentationOf(Model& model, const Declaration& declaration);

}  // namespace warren::generator
