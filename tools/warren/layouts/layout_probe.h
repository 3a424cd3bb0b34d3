#pragma once

#include <optional>
#include <string>

#include "generator/model/model.h"

// C++ cannot list the members of a type, but a compiler's debug information does. So the build
// compiles a probe that mentions every type that systems share with their host, and reads it back.
namespace warren::command {

/// The source of the probe.
std::string EmitLayoutProbe(const generator::Model& model);

/// The layouts in the compiled probe, as `library_format.h` of the reload module spells them: of
/// each component, event and `RuntimeData`, and of all that those hold or point to. Nothing when
/// the file `object` has no debug information that can be read.
std::optional<std::string> DescribeLayouts(const generator::Model& model,
                                           const std::string& object);

}  // namespace warren::command
