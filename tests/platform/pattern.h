#pragma once

#include <gmock/gmock.h>

#include <regex>
#include <string>

namespace warren::test {

/// As `ContainsRegex`, which on Windows knows no classes and no alternatives.
MATCHER_P(HasPattern, pattern, "") {
  return std::regex_search(std::string(arg), std::regex(pattern));
}

}  // namespace warren::test
