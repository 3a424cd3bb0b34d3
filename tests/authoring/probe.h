#pragma once

#include <string>
#include <string_view>

#include "warren/schema.h"
#include "warren/template.h"

namespace warren::test {

/// Answers a question about a compiled template, in the notation of cases/README.md: `tree`,
/// `left has`, `. events` or `#2 Gun.rate`. It uses nothing of the compiler.
std::string Probe(const Schema& schema, const Template& compiled, std::string_view question);

}  // namespace warren::test
