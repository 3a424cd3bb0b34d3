#include "values/json_parser.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <iterator>

#include "codes.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

constexpr std::size_t kMaxNesting = 64;

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  bool ReadDocument(Json& value) { return ReadValue(value, 0) && SkipSpace().empty(); }
  std::size_t BytesLeft() const { return rest_.size(); }

 private:
  std::string_view SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_;
  }
  bool Take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }
  bool TakeToken(std::string_view word) { return !SkipSpace().empty() && Take(word); }
  bool TakeDigits() {
    const std::size_t count = std::min(rest_.find_first_not_of("0123456789"), rest_.size());
    rest_.remove_prefix(count);
    return count != 0;
  }

  bool ReadValue(Json& value, std::size_t depth) {
    if (TakeToken("null")) return true;
    for (const bool flag : {true, false}) {
      if (!Take(flag ? "true" : "false")) continue;
      value = flag;
      return true;
    }
    if (Take("[")) return ReadItems(value = Json::Array(), "]", depth);
    if (Take("{")) return ReadItems(value = Json::Object(), "}", depth);
    if (!rest_.starts_with('"')) return ReadNumber(value);
    std::string text;
    const bool read = ReadString(text);
    value = text;
    return read;
  }

  bool ReadItems(Json& container, std::string_view close, std::size_t depth) {
    if (depth == kMaxNesting) return false;
    if (TakeToken(close)) return true;
    do {
      std::string key;
      Json item;
      if (container.Is(Json::Kind::kObject) && !(ReadString(key) && TakeToken(":"))) return false;
      if (!ReadValue(item, depth + 1)) return false;
      container.Set(key, std::move(item));
    } while (TakeToken(","));
    return TakeToken(close);
  }

  bool ReadNumber(Json& value) {
    const std::string_view start = rest_;
    Take("-");
    if (!Take("0") && !TakeDigits()) return false;
    if (Take(".") && !TakeDigits()) return false;
    if (Take("e") || Take("E")) {
      if (!Take("+")) Take("-");
      if (!TakeDigits()) return false;
    }
    value = Json::Number(std::string(start.substr(0, start.size() - rest_.size())));
    return true;
  }

  bool ReadString(std::string& text) {
    if (!TakeToken("\"")) return false;
    while (!Take("\"")) {
      if (rest_.empty() || static_cast<unsigned char>(rest_.front()) < ' ') return false;
      if (Take("\\")) {
        if (!ReadEscape(text)) return false;
      } else {
        text += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    return IsValidUtf8(text);
  }

  bool ReadEscape(std::string& text) {
    constexpr std::string_view kLetters = "\"\\/bfnrt";
    for (std::size_t i = 0; i < kLetters.size(); ++i) {
      if (!Take(kLetters.substr(i, 1))) continue;
      text += "\"\\/\b\f\n\r\t"[i];
      return true;
    }
    std::uint32_t point = 0;
    if (!Take("u") || !ReadCodeUnit(point)) return false;
    if (point >> 10U == 0xD800U >> 10U) {
      std::uint32_t low = 0;
      if (!Take("\\u") || !ReadCodeUnit(low) || low >> 10U != 0xDC00U >> 10U) return false;
      point = 0x10000 + ((point & 0x3FFU) << 10U | (low & 0x3FFU));
    }
    // A lone low surrogate comes out as bad UTF-8, which ReadString refuses.
    utf8::unchecked::append(point, std::back_inserter(text));
    return true;
  }

  bool ReadCodeUnit(std::uint32_t& unit) {
    if (rest_.size() < 4) return false;
    const char* end = rest_.data() + 4;
    if (std::from_chars(rest_.data(), end, unit, 16).ptr != end) return false;
    rest_.remove_prefix(4);
    return true;
  }

  std::string_view rest_;
};

}  // namespace

Result<Json> ParseJson(std::string_view text) {
  Parser parser(text);
  if (Json value; parser.ReadDocument(value)) return value;
  return Error(Code::kMalformed, "the body is not JSON in UTF-8, or nests more than ", kMaxNesting,
               " deep, near byte ", text.size() - parser.BytesLeft());
}

}  // namespace warren::inspector
