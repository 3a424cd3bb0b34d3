#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "generator/model/model.h"

namespace warren::generator {

enum class Language : std::uint8_t { kEnglish, kJapanese };

/// Markdown by path: `a/b.proto.md` for each schema, and an index, `README.md`. What is documented
/// only in the other language is shown in that one.
std::map<std::string, std::string> EmitReferencePages(const Model& model, Language language);

}  // namespace warren::generator
