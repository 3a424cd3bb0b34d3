#include <utility>

#include "warren/build_options.h"
#include "warren/text.h"

namespace warren {
namespace {

constexpr std::pair<std::string_view, std::size_t TemplateLimits::*> kNamedLimits[] = {
    {"max_alias_values", &TemplateLimits::max_alias_values},
    {"max_compiled_bytes", &TemplateLimits::max_compiled_bytes},
    {"max_entities", &TemplateLimits::max_entities},
    {"max_file_bytes", &TemplateLimits::max_file_bytes},
    {"max_nesting", &TemplateLimits::max_nesting},
};

}  // namespace

bool SetLimit(std::string_view setting, TemplateLimits& limits) {
  const std::size_t equals = setting.find('=');
  for (const auto& [name, member] : kNamedLimits) {
    if (equals == std::string_view::npos || setting.substr(0, equals) != name) continue;
    const auto limit = ParseInteger<std::size_t>(setting.substr(equals + 1));
    if (limit) limits.*member = *limit;
    return limit.has_value();
  }
  return false;
}

std::string LimitNames() {
  std::string names;
  for (const auto& [name, member] : kNamedLimits) {
    names.append(names.empty() ? "" : ", ").append(name);
  }
  return names;
}

}  // namespace warren
