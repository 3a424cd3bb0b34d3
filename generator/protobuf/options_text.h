#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generator/model/options.h"
#include "generator/model/report.h"

namespace warren::generator {

/// Reads one line of a `NanoPBOptions` in protobuf's text format, or reports why it cannot. `text`
/// has the columns of line number `line` of the source.
std::optional<std::vector<Option>> ParseOptionsText(const std::string& text, const Source& source,
                                                    int line, Report& report);

}  // namespace warren::generator
