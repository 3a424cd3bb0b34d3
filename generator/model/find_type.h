#pragma once

#include "generator/model/model.h"
#include "generator/model/report.h"

// An option names a type as a field of `from` would, or else by a short name that only one type
// has. The type is in the same file or an imported one. Each function reports a failure.
namespace warren::generator {

const Message* FindMessage(const Message& from, const Option& option, Report& report);
const Enum* FindEnum(const Message& from, const Option& option, Report& report);

}  // namespace warren::generator
