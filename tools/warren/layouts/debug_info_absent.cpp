#include "tools/warren/layouts/debug_info.h"

namespace warren::command {

std::optional<DebugInfo> ReadDebugInfo(const std::string& /*path*/) { return std::nullopt; }

}  // namespace warren::command
