#include "warren/platform/terminal.h"

#include <unistd.h>

#include <cstdio>

#include "warren/platform/process.h"

namespace warren::platform {

bool ErrorsGoToTerminal() { return isatty(STDERR_FILENO) != 0; }

bool ErrorsTakeColour() {
  return ErrorsGoToTerminal() && EnvironmentVariable("NO_COLOR").empty() &&
         EnvironmentVariable("TERM") != "dumb";
}

bool WriteOutput(std::string_view text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() &&
         std::fflush(stdout) == 0;
}

void WriteErrors(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace warren::platform
