#include "program.h"

#include <algorithm>
#include <utility>

#include "digests.h"
#include "warren/errors.h"

namespace warren::lua {

Diagnostic Code::Describe(const Fault& fault, std::string_view outcome) const {
  SourceLocation location = {path, static_cast<std::uint32_t>(std::max(fault.line, 0))};
  if (location.line != 0) {
    std::string_view rest = text;
    for (std::uint32_t line = 1; line < location.line && !rest.empty(); ++line) {
      rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    }
    location.text = rest.substr(0, rest.find_first_of("\r\n"));
  }
  return At(std::move(location), Error(fault.code, fault.message, " (", outcome, ")"));
}

const Program::File* Program::Find(std::string_view filename) const {
  for (const File& file : files) {
    if (file.source->filename == filename) return &file;
  }
  return nullptr;
}

bool Program::IsLatest() const {
  return std::ranges::all_of(files,
                             [](const File& file) { return file.code == file.source->latest; });
}

std::uint64_t Program::Hash() const {
  std::uint64_t hash = files.front().code->hash;
  for (const File& file : std::span(files).subspan(1)) {
    hash = Combine(Combine(hash, TypeIdOf(file.source->filename)), file.code ? file.code->hash : 0);
  }
  return hash;
}

Diagnostic Program::Describe(const Fault& fault, std::string_view outcome) const {
  const File* file = Find(fault.file);
  return (file != nullptr && file->code ? *file : files.front()).code->Describe(fault, outcome);
}

}  // namespace warren::lua
