#include "tools/warren/cmake_inputs.h"

#include <algorithm>

#include "tools/warren/build_settings.h"
#include "warren/detail/words.h"
#include "warren/platform/files.h"
#include "warren/platform/path.h"

namespace warren::command {
namespace {

constexpr std::size_t kMaxBuildFileBytes = std::size_t{256} << 20U;

/// The text of the file between `start` and `end`. Empty if there is none.
std::string Excerpt(const platform::Path& file, std::string_view start, std::string_view end) {
  const Result<std::string> text = platform::ReadFile(file.Text(), kMaxBuildFileBytes);
  const std::size_t found = text ? text->find(start) : std::string::npos;
  if (found == std::string::npos) return {};
  const std::size_t first = found + start.size();
  return text->substr(first, text->find(end, first) - first);
}

void AddNinjaInputs(const platform::Path& file, std::vector<std::string>& inputs) {
  const std::string line = Excerpt(file, ": RERUN_CMAKE ", "\n");
  inputs.emplace_back();
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == ' ' || line[i] == '\r') {
      inputs.emplace_back();
    } else {
      if (line[i] == '$') ++i;
      inputs.back() += line[i];
    }
  }
}

void AddMakefileInputs(const platform::Path& file, std::vector<std::string>& inputs) {
  const std::string list = Excerpt(file, "set(CMAKE_MAKEFILE_DEPENDS", "\n  )");
  const std::vector<std::string_view> pieces = detail::Split(list, "\"");
  for (std::size_t i = 1; i < pieces.size(); i += 2) inputs.emplace_back(pieces[i]);
}

}  // namespace

std::vector<std::string> CMakeInputsOf(const platform::Path& build) {
  std::vector<std::string> inputs;
  AddNinjaInputs(build / "build.ninja", inputs);
  AddNinjaInputs(build / "CMakeFiles/common.ninja", inputs);
  AddMakefileInputs(build / "CMakeFiles/Makefile.cmake", inputs);
  std::erase_if(inputs, [&](const std::string& input) {
    return !platform::Path(input).IsAbsolute() || IsWithin(input, build);
  });
  return inputs;
}

}  // namespace warren::command
