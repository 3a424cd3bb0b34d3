#include "tools/warren/console.h"

#include "warren/errors.h"
#include "warren/platform/files.h"
#include "warren/platform/terminal.h"

namespace warren::command {

Exit Report(const Status& status) {
  const bool colour = platform::ErrorsTakeColour();
  for (const Diagnostic& diagnostic : status.Diagnostics()) {
    platform::WriteErrors(diagnostic.ToString(colour) + "\n");
  }
  return status ? Exit::kFine : Exit::kFaults;
}

Exit Print(std::string_view text) {
  if (platform::WriteOutput(text)) return Exit::kFine;
  return Report(Error("W0905", "cannot write to standard output; check where it leads"));
}

Exit Output(const Arguments& arguments, std::string_view text) {
  if (!arguments.Has(kOutputFlag)) return Print(text);
  return Report(platform::StoreFile(arguments.Get(kOutputFlag), text));
}

}  // namespace warren::command
