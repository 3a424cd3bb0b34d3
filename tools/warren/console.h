#pragma once

#include <string_view>

#include "tools/warren/verb.h"
#include "warren/result.h"

namespace warren::command {

inline constexpr Flag kOutputFlag = {
    .name = "--output",
    .value = "FILE",
    .help = "Write to FILE, not to standard output",
    .short_name = "-o",
};

/// Prints the diagnostics to standard error, in colour on a terminal. `kFaults` if any is an error.
Exit Report(const Status& status);

/// Writes to standard output, and reports a failure to.
Exit Print(std::string_view text);

/// Replaces the file that `kOutputFlag` names, or else prints.
Exit Output(const Arguments& arguments, std::string_view text);

}  // namespace warren::command
