#include "tools/warren/console.h"

#include <cstdio>
#include <cstdlib>

#include "warren/detail/files.h"
#include "warren/errors.h"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace warren::command {
namespace {

std::string_view Environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

bool ErrorsGoToTerminal() { return isatty(fileno(stderr)) != 0; }

Exit Report(const Status& status) {
  const bool colour =
      ErrorsGoToTerminal() && Environment("NO_COLOR").empty() && Environment("TERM") != "dumb";
  for (const Diagnostic& diagnostic : status.Diagnostics()) {
    const std::string text = diagnostic.ToString(colour) + "\n";
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
  return status ? Exit::kFine : Exit::kFaults;
}

Exit Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0) {
    return Exit::kFine;
  }
  return Report(Error("W0905", "cannot write to standard output; check where it leads"));
}

Exit Output(const Arguments& arguments, std::string_view text) {
  if (!arguments.Has(kOutputFlag)) return Print(text);
  return Report(detail::ReplaceFile(arguments.Get(kOutputFlag), text));
}

}  // namespace warren::command
