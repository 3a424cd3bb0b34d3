#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/errors.h"
#include "warren/detail/words.h"
#include "warren/result.h"

namespace warren::detail {

/// A place in a query's text. After the first fault it is at the end, and reads nothing more.
class QueryScanner {
 public:
  explicit QueryScanner(std::string_view text) : text_(text) {}

  const Status& Faults() const { return faults_; }
  /// What is left, after any spaces.
  std::string_view Rest() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return text_.substr(at_);
  }
  bool Take(std::string_view symbol) {
    const bool there = Rest().starts_with(symbol);
    if (there) at_ += symbol.size();
    return there;
  }
  void Expect(std::string_view symbol) {
    if (!Take(symbol)) Fail(Rest().substr(0, 1), Cat("'", symbol, "' is expected here"));
  }
  /// Letters, digits and underscores, and any of `more`. It may be empty.
  std::string_view Word(std::string_view more = {}) {
    const std::string_view rest = Rest();
    const auto* end = std::find_if(rest.data(), rest.data() + rest.size(), [&](char c) {
      return !IsWordCharacter(c) && more.find(c) == std::string_view::npos;
    });
    at_ += static_cast<std::size_t>(end - rest.data());
    return {rest.data(), static_cast<std::size_t>(end - rest.data())};
  }
  /// Text in either kind of quotes, in which a backslash stands before a quote or another one.
  std::string Quoted() {
    const std::string_view rest = Rest();
    std::string text;
    for (std::size_t i = 1; i < rest.size(); ++i) {
      if (rest[i] == rest.front()) {
        at_ += i + 1;
        return text;
      }
      text += rest[rest[i] == '\\' && i + 1 < rest.size() ? ++i : i];
    }
    Fail(rest, "this quote is never closed");
    return text;
  }
  /// Goes back to a part of the text.
  void ReturnTo(std::string_view part) {
    if (faults_) at_ = static_cast<std::size_t>(part.data() - text_.data());
  }

  /// `part` is a view into the text.
  void Fail(std::string_view part, const std::string& message) {
    constexpr std::size_t kLongestQuoted = 500;
    const auto characters = [](std::string_view bytes) {
      return static_cast<std::uint32_t>(std::count_if(
          bytes.begin(), bytes.end(), [](unsigned char c) { return (c & 0xC0U) != 0x80U; }));
    };
    at_ = text_.size();
    if (!faults_) return;
    const auto before = static_cast<std::size_t>(part.data() - text_.data());
    std::string line(text_.size() <= kLongestQuoted && IsValidUtf8(text_) ? text_ : "");
    std::replace_if(
        line.begin(), line.end(), [](unsigned char c) { return c < ' '; }, ' ');
    faults_.Add(At({"query", 1, characters(text_.substr(0, before)) + 1, characters(part), line},
                   Error(Code::kQueryText, message)));
  }

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  Status faults_;
};

}  // namespace warren::detail
