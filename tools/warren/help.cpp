#include "tools/warren/help.h"

#include <algorithm>

#include "generator/model/strings.h"

namespace warren::command {
namespace {

using Rows = std::vector<std::pair<std::string, std::string>>;

std::string Table(const Rows& rows) {
  std::size_t width = 0;
  for (const auto& [left, right] : rows) width = std::max(width, left.size());
  std::string text;
  for (const auto& [left, right] : rows) {
    text += Cat("  ", left, std::string(width - left.size() + 2, ' '), right, "\n");
  }
  return text;
}

std::string WithValue(std::string_view name, const Flag& flag) {
  return Cat(name, flag.value.empty() ? "" : " ", flag.value);
}

}  // namespace

std::string CommandHelp() {
  Rows rows;
  for (const auto& [name, verb] : Verbs()) {
    if (!verb.hidden) rows.emplace_back(name, verb.summary);
  }
  return Cat("Usage: warren VERB [OPTION...]\n\nVerbs:\n", Table(rows),
             "\n'warren VERB --help' gives a verb's options and examples.\n"
             "Exit status: 0 fine, 1 faults found, 2 wrong use.\n");
}

std::string VerbHelp(const Verb& verb) {
  std::string text =
      Cat("Usage: warren ", verb.name, verb.operands.empty() ? "" : " ", verb.operands);
  Rows rows;
  for (const Flag& flag : verb.flags) {
    const bool has_short = !flag.short_name.empty();
    if (flag.required) text += " " + WithValue(has_short ? flag.short_name : flag.name, flag);
    rows.emplace_back(Cat(flag.short_name, has_short ? ", " : "", WithValue(flag.name, flag)),
                      Cat(flag.help, flag.repeatable ? " (repeatable)" : ""));
  }
  rows.emplace_back("-h, --help", "Print this help");
  text += Cat(" [OPTION...]\n\n", verb.summary, ".\n\nOptions:\n", Table(rows), "\nExamples:\n");
  for (const std::string_view example : verb.examples) text += Cat("  ", example, "\n");
  return text;
}

}  // namespace warren::command
