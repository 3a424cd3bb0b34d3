#include "generator/model/strings.h"

#include <algorithm>

namespace warren::generator {

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

bool IsIdentifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         std::all_of(text.begin(), text.end(), IsWordCharacter);
}

std::string_view ScopeOf(std::string_view full_name) {
  const std::size_t dot = full_name.rfind('.');
  return full_name.substr(0, dot == std::string_view::npos ? 0 : dot);
}

std::string Qualify(std::string_view scope, std::string_view name) {
  return Cat(scope, scope.empty() ? "" : ".", name);
}

}  // namespace warren::generator
