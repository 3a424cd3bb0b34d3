#pragma once

#include <string>
#include <vector>

namespace warren::generator {

/// The import roots of the protoc that started this process. The plugin protocol leaves them out,
/// so they are read from its command line where the system shows that, which Linux does.
/// The current folder comes last, as it is protoc's default.
std::vector<std::string> ProtocImportRoots();

}  // namespace warren::generator
