#include "entities/template_names.h"

#include <algorithm>
#include <vector>

#include "entities/keywords.h"
#include "text.h"
#include "warren/platform/folders.h"
#include "warren/template_inputs.h"

namespace warren::authoring {

bool IsTemplateFile(std::string_view name) {
  return std::any_of(
      std::begin(kTemplateExtensions), std::end(kTemplateExtensions),
      [&](std::string_view extension) { return platform::HasExtension(name, extension); });
}

std::string_view WithoutExtension(std::string_view name) {
  const bool known = IsTemplateFile(name) || platform::HasExtension(name, ".vent");
  return known ? name.substr(0, name.rfind('.')) : name;
}

std::string_view After(char separator, std::string_view name) {
  return name.substr(name.rfind(separator) + 1);
}

std::string_view TopFolder(std::string_view name) { return name.substr(0, name.find('/') + 1); }

// A module has `_` in C++ where its CMake target has `-` or `.`, and either spelling will do.
std::string ModuleKey(std::string_view name) {
  std::string key = Lowercase(name);
  std::replace_if(
      key.begin(), key.end(), [](char c) { return c == '-' || c == '.'; }, '_');
  return key + ":";
}

const YamlNode* FindAlias(const Document& document) {
  if (document.Root() == nullptr || document.Root()->OneOrMany().size() != 1) return nullptr;
  const YamlNode* other_case = nullptr;
  for (const Pair& pair : document.Root()->OneOrMany().front().Pairs()) {
    if (pair.value.Text().empty()) continue;
    if (pair.key.Text() == keyword::kName) return &pair.value;
    if (EqualIgnoringCase(pair.key.Text(), keyword::kName)) other_case = &pair.value;
  }
  return other_case;
}

std::set<std::string> FindLastingNames(const Document& document) {
  std::set<std::string> names;
  std::vector<const YamlNode*> unread;
  if (document.Root() != nullptr) unread.push_back(document.Root());
  const auto read_later = [&](const YamlNode& node) {
    if (node.IsList() || node.IsMap()) unread.push_back(&node);
  };
  while (!unread.empty()) {
    const YamlNode& node = *unread.back();
    unread.pop_back();
    for (const YamlNode& item : node.Items()) read_later(item);
    for (const auto& [key, value] : node.Pairs()) {
      read_later(value);
      const std::string_view type = After(':', After('.', key.Text()));
      if (!EqualIgnoringCase(type, "LastingName")) continue;
      for (const auto& [field, name] : value.Pairs()) {
        if (EqualIgnoringCase(field.Text(), "name")) names.emplace(name.Text());
      }
    }
  }
  return names;
}

}  // namespace warren::authoring
