#include "generator/model/built_in_names.h"

#include <algorithm>
#include <vector>

#include "generator/model/sources.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

struct BuiltInName {
  std::string_view keyword;
  std::string_view package;
  std::string_view name;
  std::string_view file;
};

// These files are Warren's own, so each top-level declaration is known to start a line.
void ListNames(const BuiltInFile& file, std::vector<BuiltInName>& names) {
  const bool declares_options = file.text.find("\nextend ") != std::string_view::npos;
  std::string_view package;
  for (const std::string_view line : Split(file.text, "\n")) {
    const std::vector<std::string_view> words = Split(line.substr(0, line.find(';')), " ");
    if (words.size() < 2) continue;
    if (words[0] == "package") {
      package = words[1];
    } else if (words[0] == "extend") {
      const std::string_view rest = file.text.substr(line.data() - file.text.data());
      std::vector<std::string_view> fields = Split(rest.substr(0, rest.find('}')), " =");
      fields.pop_back();
      for (const std::string_view field : fields) {
        names.push_back({words[0], package, Split(field, " ").back(), file.name});
      }
    } else if (!declares_options && (words[0] == "message" || words[0] == "enum")) {
      names.push_back({words[0], package, words[1], file.name});
    }
  }
}

}  // namespace

std::string SuggestBuiltIn(std::string_view name,
                           std::initializer_list<std::string_view> keywords) {
  static const std::vector<BuiltInName> kNames = [] {
    std::vector<BuiltInName> names;
    for (const BuiltInFile& file : BuiltInFiles()) ListNames(file, names);
    return names;
  }();
  std::vector<std::string_view> candidates;
  for (const BuiltInName& each : kNames) {
    if (std::count(keywords.begin(), keywords.end(), each.keyword) != 0) {
      candidates.push_back(each.name);
    }
  }
  const std::string nearest = DidYouMean(Split(name, ".").back(), candidates);
  if (nearest.empty()) return {};
  for (const BuiltInName& each : kNames) {
    if (nearest.find(Cat("'", each.name, "'")) == std::string::npos) continue;
    const std::string full_name = Qualify(each.package, each.name);
    return Cat(name == full_name ? "; it" : Cat("; did you mean '", full_name, "'? It"),
               " needs import \"", each.file, "\"");
  }
  return {};
}

}  // namespace warren::generator
