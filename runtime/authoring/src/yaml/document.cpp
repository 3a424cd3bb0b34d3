#include "yaml/document.h"

#include <algorithm>
#include <limits>

#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "yaml/tree_builder.h"

namespace warren::authoring {
namespace {

const char* ExplainBadByte(char byte) {
  if (byte == '\0') {
    return "there is a zero byte here, as in UTF-16 that has no byte order mark; save the file "
           "with the UTF-8 encoding";
  }
  return static_cast<unsigned char>(byte) < ' '
             ? "there is a control character here; delete it, and save as UTF-8 text"
             : "the text here is not UTF-8; save the file with the UTF-8 encoding";
}

}  // namespace

Document::Document(const std::string& path, const TemplateLimits& limits, Reporter& reporter,
                   const std::string* unsaved) {
  // yaml-cpp counts offsets in an int, and UTF-16 can grow by half when converted.
  const std::size_t max_size =
      std::min<std::size_t>(limits.max_file_bytes, std::numeric_limits<int>::max() / 2);
  if (const auto size = unsaved != nullptr ? unsaved->size() : platform::FileSize(path).value_or(0);
      size > max_size) {
    reporter.FileError(code::kLimit, path,
                       Cat("the file has ", size, " bytes and the limit is ", max_size,
                           "; split it, or raise max_file_bytes"));
    return;
  }
  if (const Result<std::string> bytes =
          unsaved != nullptr ? *unsaved : platform::ReadFile(path, max_size)) {
    file_.emplace(path, *bytes);
  } else {
    reporter.FileError(code::kUnreadable, path, bytes.Diagnostics().front().message);
    return;
  }
  if (const std::optional<std::size_t> offset = file_->FindBadByte()) {
    reporter.Error(code::kUnreadable, {&*file_, static_cast<std::uint32_t>(*offset), 1},
                   ExplainBadByte(file_->Text()[*offset]));
    return;
  }
  root_ = BuildTree(*file_, limits, arena_, reporter);
}

}  // namespace warren::authoring
