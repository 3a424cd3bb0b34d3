#include "tools/warren/verb.h"

#include <algorithm>

#include "generator/model/strings.h"
#include "warren/errors.h"
#include "warren/text.h"

namespace warren::command {
namespace {

std::map<std::string_view, Verb>& Registry() {
  static std::map<std::string_view, Verb> verbs;
  return verbs;
}

Result<const Flag*> FindFlag(const Verb& verb, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Flag& flag : verb.flags) {
    if (flag.name == name || flag.short_name == name) return &flag;
    names.push_back(flag.name);
  }
  return Error("W0902", "'", verb.name, "' has no option '", name, "'", DidYouMean(name, names));
}

Status Store(const Flag& flag, std::string_view value, Arguments& arguments) {
  if (flag.value.empty() != value.empty()) {
    return Error("W0903", flag.value.empty() ? Cat(flag.name, " takes no value")
                                             : Cat(flag.name, " needs a value: ", flag.value));
  }
  if (value == "-") {
    return Error("W0903", flag.name, " does not take '-'; write ./- for that path");
  }
  if (!flag.choices.empty() && std::count(flag.choices.begin(), flag.choices.end(), value) == 0) {
    const std::vector<std::string> choices(flag.choices.begin(), flag.choices.end());
    return Error("W0903", flag.name, " takes ", generator::Join(choices, " or "), ", not '", value,
                 "'");
  }
  if (arguments.Has(flag) && !flag.repeatable) {
    return Error("W0903", flag.name, " can be given only once");
  }
  arguments.values[flag.name].emplace_back(value);
  return {};
}

Status CheckComplete(const Verb& verb, const Arguments& arguments) {
  if (arguments.operands.size() > verb.max_operands) {
    return Error("W0904", "'", verb.name, "' did not expect '",
                 arguments.operands[verb.max_operands], "'");
  }
  if (arguments.operands.size() < verb.min_operands) {
    return Error("W0904", "'", verb.name, "' needs ", verb.operands);
  }
  for (const Flag& flag : verb.flags) {
    if (flag.required && !arguments.Has(flag)) {
      return Error("W0904", "'", verb.name, "' needs ", flag.name, " ", flag.value);
    }
  }
  return {};
}

}  // namespace

std::vector<std::string> Arguments::All(const Flag& flag) const {
  return Has(flag) ? values.at(flag.name) : std::vector<std::string>();
}

std::string Arguments::Get(const Flag& flag, std::string_view otherwise) const {
  return Has(flag) ? values.at(flag.name).front() : std::string(otherwise);
}

Registration::Registration(Verb verb) {
  const std::string_view name = verb.name;
  Registry().emplace(name, std::move(verb));
}

const std::map<std::string_view, Verb>& Verbs() { return Registry(); }

Result<Arguments> ParseArguments(const Verb& verb, std::span<const std::string_view> words) {
  Arguments arguments;
  bool flags_ended = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (flags_ended || word.size() < 2 || word[0] != '-') {
      arguments.operands.emplace_back(word);
      continue;
    }
    flags_ended = word == "--";
    if (flags_ended) continue;
    const std::size_t equals = word.find('=');
    const Result<const Flag*> flag = FindFlag(verb, word.substr(0, equals));
    if (!flag) return Status(flag);
    std::string_view value;
    if (equals != std::string_view::npos) {
      value = word.substr(equals + 1);
    } else if (!(*flag)->value.empty() && i + 1 < words.size() && !words[i + 1].starts_with("--")) {
      value = words[++i];
    }
    if (Status stored = Store(**flag, value, arguments); !stored) return stored;
  }
  if (Status complete = CheckComplete(verb, arguments); !complete) return complete;
  return arguments;
}

}  // namespace warren::command
