#include "generator/model/find_type.h"

#include <algorithm>

#include "generator/model/built_in_names.h"
#include "generator/model/strings.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

template <class T>
std::vector<const T*> Visible(const File& from, std::deque<T> File::*declarations) {
  std::vector<const File*> files = {&from};
  std::vector<const T*> visible;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (const T& declaration : files[i]->*declarations) visible.push_back(&declaration);
    for (const File* import : files[i]->imports) {
      if (std::find(files.begin(), files.end(), import) == files.end()) files.push_back(import);
    }
  }
  return visible;
}

template <class T>
const T* Find(const std::vector<const T*>& visible, std::string_view scope, const Option& option,
              std::string_view noun, Report& report) {
  std::string_view name = option.Text();
  if (name.starts_with('.')) {
    name.remove_prefix(1);
    scope = {};
  }
  for (;; scope = ScopeOf(scope)) {
    const std::string full_name = Qualify(scope, name);
    for (const T* type : visible) {
      if (type->info.full_name == full_name) return type;
    }
    if (scope.empty()) break;
  }

  const T* found = nullptr;
  std::vector<std::string> matches;
  std::vector<std::string_view> names;
  for (const T* type : visible) {
    names.insert(names.end(), {type->info.name, type->info.full_name});
    if (type->info.name != option.Text()) continue;
    found = type;
    matches.emplace_back(type->info.full_name);
  }
  if (matches.size() == 1) return found;
  if (matches.empty()) {
    std::string suggestion = DidYouMean(name, names);
    if (suggestion.empty()) suggestion = SuggestBuiltIn(name, {noun});
    report.Error("W0112", option.place,
                 Cat("there is no ", noun, " '", name, "' in this file or its imports",
                     suggestion.empty() ? "; import the file that declares it" : suggestion));
  } else {
    report.Error("W0112", option.place,
                 Cat("'", name, "' is ambiguous; write ", Join(matches, " or ")));
  }
  return nullptr;
}

}  // namespace

const Message* FindMessage(const Message& from, const Option& option, Report& report) {
  std::vector<const Message*> visible = Visible(*from.file, &File::messages);
  std::erase_if(visible, [](const Message* m) { return m->skipped || m->entry_of != nullptr; });
  return Find(visible, from.info.full_name, option, "message", report);
}

const Enum* FindEnum(const Message& from, const Option& option, Report& report) {
  return Find(Visible(*from.file, &File::enums), from.info.full_name, option, "enum", report);
}

}  // namespace warren::generator
