#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generator/model/options.h"
#include "generator/model/report.h"

namespace warren::generator {

/// One line of a nanopb `.options` file: a pattern, and the options of the names that match it.
struct OptionsRule {
  std::string pattern = {};
  Place place = {};
  std::vector<Option> options = {};
};

std::vector<OptionsRule> ParseOptionsFile(const Source& source, Report& report);

/// Shell wildcards: `*`, `?`, `[abc]`, `[a-c]` and `[!abc]`.
bool MatchesPattern(std::string_view pattern, std::string_view name);

}  // namespace warren::generator
