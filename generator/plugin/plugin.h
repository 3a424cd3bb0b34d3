#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generator/model/model.h"
#include "generator/model/report.h"
#include "warren/function_ref.h"

namespace warren::generator {

struct OutputFile {
  std::string name;
  std::string text;
};

/// All that protoc-gen-warren does but talk to protoc. `read` puts the request's files in a model.
/// Any error means no output at all.
Result<std::vector<OutputFile>> RunPlugin(std::string_view parameter,
                                          FunctionRef<void(Model&, Report&)> read);

}  // namespace warren::generator
