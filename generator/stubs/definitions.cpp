#include "generator/stubs/definitions.h"

#include <algorithm>

#include "generator/model/cpp_names.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

/// The offset just past the first `end` from `from` on, or past everything.
std::size_t Past(std::string_view code, std::string_view end, std::size_t from) {
  const std::size_t at = code.find(end, from);
  return at == std::string_view::npos ? code.size() : at + end.size();
}

std::size_t PastLiteral(std::string_view code, std::size_t open) {
  std::size_t i = open + 1;
  while (i < code.size() && code[i] != code[open] && code[i] != '\n') i += code[i] == '\\' ? 2 : 1;
  return i + 1;
}

/// Names, each with its qualifiers, and single marks.
std::vector<std::string_view> Tokenize(std::string_view code) {
  std::vector<std::string_view> tokens;
  for (std::size_t i = 0; i < code.size();) {
    const std::string_view rest = code.substr(i);
    if (rest.starts_with("//")) {
      i = Past(code, "\n", i);
    } else if (rest.starts_with("/*")) {
      i = Past(code, "*/", i + 2);
    } else if (rest.starts_with("R\"")) {
      i = Past(code, Cat(")", rest.substr(2, rest.find('(') - 2), "\""), i);
    } else if (rest[0] == '"' || rest[0] == '\'') {
      i = PastLiteral(code, i);
    } else {
      std::size_t length = 0;
      while (length < rest.size() && (IsWordCharacter(rest[length]) || rest[length] == ':'))
        ++length;
      const std::string_view token = rest.substr(0, std::max<std::size_t>(length, 1));
      if (!Trim(token).empty()) tokens.push_back(token);
      i += token.size();
    }
  }
  return tokens;
}

std::string_view Unqualified(std::string_view name) { return name.substr(name.rfind(':') + 1); }

}  // namespace

void Definitions::Scan(std::string_view code) {
  const std::vector<std::string_view> tokens = Tokenize(code);
  for (std::size_t i = 0; i + 4 < tokens.size(); ++i) {
    const std::string_view what = Unqualified(tokens[i + 1]);
    const bool is_data = (tokens[i] == "struct" || tokens[i] == "class") && what == "RuntimeData";
    const bool is_hook = tokens[i] == "void" &&
                         (what == "OnActivate" || what == "OnLoaded" || what == "OnDeactivate");
    if (!is_data && !is_hook) continue;
    // The type is the first name in angle brackets: the hook's own, or its parameter's.
    for (std::size_t j = i + 2; j < std::min(i + 16, tokens.size() - 1) && tokens[j] != "{"; ++j) {
      if (tokens[j] != "<" || tokens[j + 1] == ">") continue;
      found_.push_back({std::string(what), std::string(tokens[j + 1])});
      break;
    }
  }
}

bool Definitions::Has(std::string_view what, const Message& component) const {
  const std::string name = QualifiedName(component);
  return std::any_of(found_.begin(), found_.end(), [&](const Definition& definition) {
    return definition.what == what &&
           (name == definition.type || name.ends_with("::" + definition.type));
  });
}

}  // namespace warren::generator
