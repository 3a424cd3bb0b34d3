#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "generator/model/strings.h"

namespace warren::generator {

/// Writes indented C++ and keeps it within 100 columns where it can.
class Printer {
 public:
  template <class... Parts>
  void Line(const Parts&... parts) {
    Write(Cat(parts...));
  }

  /// A line, after which lines are indented until `Close`.
  template <class... Parts>
  void Open(const Parts&... parts) {
    Line(parts...);
    indent_ += 2;
  }
  void Close(std::string_view text);

  /// Separates paragraphs. It is dropped at the start or end of a block, and never doubled.
  void Blank() { blank_ = !text_.empty() && !(indent_ > 0 && text_.ends_with("{\n")); }

  /// `///` lines.
  void Comment(std::string_view text);

  /// Moves into a namespace such as `::a::b`, or out of any with an empty name.
  void EnterNamespace(std::string_view name);

  /// Leaves the namespace, and gives the text.
  std::string Finish();

 private:
  /// Breaks a long line after commas and equals signs.
  void Write(std::string_view line);
  void WriteUnbroken(std::size_t indent, std::string_view line);

  std::string text_;
  std::string namespace_;
  std::size_t indent_ = 0;
  bool blank_ = false;
};

/// A C++ string literal for any bytes.
std::string Quote(std::string_view bytes);

/// `#include` for a name that is bare, or already in angle brackets.
std::string IncludeLine(std::string_view header);

}  // namespace warren::generator
