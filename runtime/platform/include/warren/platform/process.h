#pragma once

#include <span>
#include <string>
#include <vector>

#include "warren/platform/path.h"

namespace warren::platform {

/// What parts the folders of a list such as `PATH`.
inline constexpr char kFolderListSeparator = kOnWindows ? ';' : ':';

/// The arguments of `main` after the program's name, as UTF-8.
std::vector<std::string> Arguments(int argc, char** argv);

/// Empty when it is not set.
std::string EnvironmentVariable(const char* name);

/// The folders in which a shell looks for a program, in order.
std::vector<std::string> ProgramFolders();

/// The file that this process was started from. Empty where the system does not say.
std::string ProgramPath();

/// The command line of the process that started this one. Empty likewise.
std::vector<std::string> ParentArguments();

/// Runs `command` in the system's shell, which is `sh` or `cmd.exe`, followed by the arguments.
/// Those are paths, and reach it as they are. It has no input, and all that it prints goes to the
/// file `log`. Waits, and says if it succeeded.
bool RunCommand(const std::string& command, std::span<const std::string> arguments,
                const std::string& log);

}  // namespace warren::platform
