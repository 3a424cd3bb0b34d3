#include "values/json.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "errors.h"
#include "warren/detail/text.h"

namespace warren::inspector {
namespace {

using Kind = Json::Kind;

constexpr std::size_t kMaxNesting = 64;

template <class Real>
Json RealJson(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  return {Kind::kNumber, detail::FormatNumber(value)};
}

void WriteString(std::string_view text, std::string& out) {
  out += '"';
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::size_t size = byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
    const bool valid = byte < 0x80 || detail::IsValidUtf8(text.substr(0, size));
    if (!valid) {
      out += "\\ufffd";
    } else if (byte < ' ') {
      (out += byte < 16 ? "\\u000" : "\\u001") += "0123456789abcdef"[byte % 16];
    } else {
      if (byte == '"' || byte == '\\') out += '\\';
      out += text.substr(0, size);
    }
    text.remove_prefix(valid ? size : 1);
  }
  out += '"';
}

void AppendUtf8(std::uint32_t point, std::string& out) {
  const unsigned later = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  out += static_cast<char>((later == 0 ? 0 : 0xFF80U >> later) | point >> (6 * later));
  for (unsigned i = later; i-- > 0;) out += static_cast<char>(0x80U | (point >> (6 * i) & 0x3FU));
}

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
    value = Json(Kind::kString, std::move(text));
    return read;
  }

  bool ReadItems(Json& container, std::string_view close, std::size_t depth) {
    if (depth == kMaxNesting) return false;
    if (TakeToken(close)) return true;
    do {
      std::string key;
      Json item;
      if (container.Is(Kind::kObject) && !(ReadString(key) && TakeToken(":"))) return false;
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
    value = Json(Kind::kNumber, std::string(start.substr(0, start.size() - rest_.size())));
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
    return detail::IsValidUtf8(text);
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
    AppendUtf8(point, text);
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

Json::Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
Json::Json(std::string_view text) : kind_(Kind::kString), text_(text) {}
Json::Json(bool value) : kind_(Kind::kBool), text_(value ? "true" : "false") {}
Json::Json(double value) : Json(RealJson(value)) {}
Json::Json(float value) : Json(RealJson(value)) {}
Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json::~Json() = default;

Json& Json::operator=(Json other) noexcept {
  kind_ = other.kind_;
  text_.swap(other.text_);
  key_.swap(other.key_);
  items_.swap(other.items_);
  return *this;
}

Result<Json> Json::Parse(std::string_view text) {
  Parser parser(text);
  if (Json value; parser.ReadDocument(value)) return value;
  return Error(Code::kMalformed,
               {"the body is not JSON in UTF-8, or nests more than ", std::to_string(kMaxNesting),
                " deep, near byte ", std::to_string(text.size() - parser.BytesLeft())});
}

const Json* Json::Find(std::string_view key) const {
  const auto found = std::find_if(items_.begin(), items_.end(),
                                  [&](const Json& member) { return member.key_ == key; });
  return found != items_.end() ? &*found : nullptr;
}

Json& Json::Add(Json item) & {
  items_.push_back(std::move(item));
  return *this;
}

Json& Json::Set(std::string_view key, Json value) & {
  value.key_ = key;
  return Add(std::move(value));
}

Json&& Json::Set(std::string_view key, Json value) && {
  return std::move(Set(key, std::move(value)));
}

std::string Json::ToString() const {
  std::string out;
  Write(out);
  return out;
}

void Json::Write(std::string& out) const {
  if (kind_ == Kind::kString) return WriteString(text_, out);
  if (kind_ != Kind::kArray && kind_ != Kind::kObject) {
    out += kind_ == Kind::kNull ? "null" : text_.c_str();
    return;
  }
  out += kind_ == Kind::kArray ? '[' : '{';
  for (const Json& item : items_) {
    if (&item != items_.data()) out += ',';
    if (kind_ == Kind::kObject) {
      WriteString(item.key_, out);
      out += ':';
    }
    item.Write(out);
  }
  out += kind_ == Kind::kArray ? ']' : '}';
}

}  // namespace warren::inspector
