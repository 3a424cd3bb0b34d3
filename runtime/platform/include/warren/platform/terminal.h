#pragma once

#include <string_view>

namespace warren::platform {

/// Whether standard error is a terminal.
bool ErrorsGoToTerminal();
/// Whether it is one that shows colour, and the user has not asked for none.
bool ErrorsTakeColour();

/// Writes UTF-8 to standard output, and says whether all of it arrived.
bool WriteOutput(std::string_view text);
void WriteErrors(std::string_view text);

}  // namespace warren::platform
