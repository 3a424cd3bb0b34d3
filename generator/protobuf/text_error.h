#pragma once

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/stubs/common.h>

#include <string>

namespace warren::generator {

/// Keeps the first error of protobuf's text parser.
class FirstTextError : public google::protobuf::io::ErrorCollector {
 public:
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  void RecordError(int at_line, int at_column, absl::string_view message) override {
#else
  void AddError(int at_line, int at_column, const std::string& message) override {
#endif
    if (!text.empty()) return;
    text = std::string(message);
    if (text.ends_with('.')) text.pop_back();
    line = at_line;
    column = at_column;
  }

  /// Without a full stop.
  std::string text;
  /// From 0; negative when there is no error.
  int line = -1;
  int column = -1;
};

}  // namespace warren::generator
