#include "warren/json.h"

#include <yaml-cpp/binary.h>

#include <algorithm>
#include <cmath>

#include "text.h"
#include "warren/text.h"

namespace warren {
namespace {

constexpr std::size_t kMostMembersOnALine = 4;

template <class Real>
Json RealJson(Real value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  return Json::Number(FormatNumber(value));
}

std::string MendUtf8(std::string_view text) {
  std::string mended;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const std::size_t size = byte < 0xC0 ? 1 : byte < 0xE0 ? 2 : byte < 0xF0 ? 3 : 4;
    const bool valid = IsValidUtf8(text.substr(0, size));
    mended += valid ? text.substr(0, size) : "\\ufffd";
    text.remove_prefix(valid ? size : 1);
  }
  return mended;
}

// These escapes mean the same in JSON and in YAML.
void WriteQuoted(std::string_view text, std::string& out) {
  out += '"';
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (c == '\n') {
      out += "\\n";
    } else if (byte < ' ') {
      out += byte < 16 ? "\\u000" : "\\u001";
      out += "0123456789abcdef"[byte % 16];
    } else {
      if (c == '"' || c == '\\') out += '\\';
      out += c;
    }
  }
  out += '"';
}

void WriteText(std::string_view text, bool yaml, std::string& out) {
  const auto is_plain = [](char c) {
    return authoring::IsWordCharacter(c) || c == '.' || c == '/' || c == '-' || c == '~';
  };
  if (yaml && !text.empty() && text != "-" && text != "~" && authoring::Lowercase(text) != "null" &&
      std::all_of(text.begin(), text.end(), is_plain)) {
    out += text;
  } else {
    WriteQuoted(text, out);
  }
}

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
  comment_.swap(other.comment_);
  items_.swap(other.items_);
  return *this;
}

Json Json::Bytes(std::string_view bytes) {
  return {Kind::kBytes,
          YAML::EncodeBase64(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size())};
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

Json&& Json::Add(Json item) && { return std::move(Add(std::move(item))); }

Json& Json::Set(std::string_view key, Json value) & {
  value.key_ = key;
  return Add(std::move(value));
}

Json&& Json::Set(std::string_view key, Json value) && {
  return std::move(Set(key, std::move(value)));
}

std::string Json::ToString() const {
  std::string text;
  WriteLine(false, text);
  if (!IsValidUtf8(text)) text = MendUtf8(text);
  return text;
}

std::string Json::ToYaml() const {
  std::string text;
  WriteLine(true, text);
  return text;
}

bool Json::FitsOneLine() const {
  return (kind_ == Kind::kArray || items_.size() <= kMostMembersOnALine) &&
         std::all_of(items_.begin(), items_.end(),
                     [](const Json& item) { return item.IsScalar(); });
}

void Json::WriteLine(bool yaml, std::string& out) const {
  if (kind_ == Kind::kNull) {
    out += "null";
  } else if (kind_ == Kind::kBool || kind_ == Kind::kNumber) {
    out += text_;
  } else if (IsScalar()) {
    if (yaml && kind_ == Kind::kBytes) out += "!!binary ";
    WriteText(text_, yaml, out);
  } else {
    out += kind_ == Kind::kArray ? '[' : '{';
    for (const Json& item : items_) {
      if (&item != items_.data()) out += ", ";
      if (kind_ == Kind::kObject) {
        WriteText(item.key_, yaml, out);
        out += ": ";
      }
      item.WriteLine(yaml, out);
    }
    out += kind_ == Kind::kArray ? ']' : '}';
  }
}

void Json::WriteJson(std::size_t indent, std::string& out) const {
  if (FitsOneLine()) return WriteLine(false, out);
  out += kind_ == Kind::kArray ? '[' : '{';
  for (const Json& item : items_) {
    out += &item == items_.data() ? "\n" : ",\n";
    out.append(indent + 2, ' ');
    if (kind_ == Kind::kObject) {
      WriteQuoted(item.key_, out);
      out += ": ";
    }
    item.WriteJson(indent + 2, out);
  }
  out += '\n';
  out.append(indent, ' ');
  out += kind_ == Kind::kArray ? ']' : '}';
}

void Json::WriteYamlLines(std::size_t indent, std::string& out) const {
  for (const Json& item : items_) {
    const std::size_t start = out.size();
    const bool one_line =
        item.FitsOneLine() && std::all_of(item.items_.begin(), item.items_.end(),
                                          [](const Json& inner) { return inner.comment_.empty(); });
    if (kind_ == Kind::kArray && !one_line && item.comment_.empty()) {
      item.WriteYamlLines(indent + 2, out);
      out[start + indent] = '-';
      continue;
    }
    out.append(indent, ' ');
    if (kind_ == Kind::kObject) WriteText(item.key_, true, out);
    out += kind_ == Kind::kObject ? ':' : '-';
    if (one_line) item.WriteLine(true, out += ' ');
    if (!item.comment_.empty()) out += "  # " + item.comment_;
    out += '\n';
    if (!one_line) item.WriteYamlLines(indent + 2, out);
  }
}

}  // namespace warren
