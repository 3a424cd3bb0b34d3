#include <algorithm>

#include "generator/model/strings.h"
#include "tools/warren/console.h"
#include "tools/warren/help.h"
#include "tools/warren/verb.h"
#include "warren/platform/process.h"
#include "warren/platform/terminal.h"
#include "warren/text.h"

namespace warren::command {
namespace {

bool AsksForHelp(std::string_view word) { return word == "--help" || word == "-h"; }

Exit WrongUse(const Status& status, std::string_view help_command) {
  Report(status);
  platform::WriteErrors(Cat("Try '", help_command, " --help'.\n"));
  return Exit::kWrongUse;
}

Exit UnknownVerb(std::string_view name) {
  std::vector<std::string_view> names;
  for (const auto& [known, verb] : Verbs()) {
    if (!verb.hidden) names.push_back(known);
  }
  return WrongUse(
      Diagnostic{"W0901", Cat("there is no verb '", name, "'", DidYouMean(name, names))}, "warren");
}

Exit Run(std::vector<std::string_view> words) {
  if (words.empty()) {
    platform::WriteErrors(CommandHelp());
    return Exit::kWrongUse;
  }
  if (words[0] == "--version") return Print("warren " WARREN_VERSION "\n");
  if (words[0] == "help" || AsksForHelp(words[0])) {
    if (words.size() == 1) return Print(CommandHelp());
    words = {words[1], "--help"};
  }
  const auto found = Verbs().find(words[0]);
  if (found == Verbs().end()) return UnknownVerb(words[0]);
  const Verb& verb = found->second;
  if (std::any_of(words.begin(), std::find(words.begin(), words.end(), "--"), AsksForHelp)) {
    return Print(VerbHelp(verb));
  }
  const Result<Arguments> arguments = ParseArguments(verb, std::span(words).subspan(1));
  return arguments ? verb.run(*arguments) : WrongUse(arguments, Cat("warren ", verb.name));
}

}  // namespace
}  // namespace warren::command

int main(int argc, char** argv) {
  const std::vector<std::string> words = warren::platform::Arguments(argc, argv);
  return static_cast<int>(warren::command::Run({words.begin(), words.end()}));
}
