#include "text.h"

#include <yaml-cpp/binary.h>

#include <algorithm>

namespace warren::authoring {

std::optional<std::string> DecodeBase64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char c) { return c == ' ' || c == '\n'; });
  const std::vector<unsigned char> bytes = YAML::DecodeBase64(digits);
  if (YAML::EncodeBase64(bytes.data(), bytes.size()) != digits) return std::nullopt;
  return std::string(bytes.begin(), bytes.end());
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string Quote(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 100);
  while (size > 0 && size < text.size() && IsContinuationByte(text[size])) --size;
  std::string quoted = Cat("'", text.substr(0, size), size < text.size() ? "...'" : "'");
  std::replace_if(
      quoted.begin(), quoted.end(), [](char c) { return static_cast<unsigned char>(c) < ' '; },
      ' ');
  return quoted;
}

std::string QuoteChoices(const std::vector<std::string_view>& choices) {
  const std::size_t shown = std::min<std::size_t>(choices.size(), 12);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) {
    if (i > 0) text += i + 1 == choices.size() ? " or " : ", ";
    text += Quote(choices[i]);
  }
  if (shown < choices.size()) text += " or " + std::to_string(choices.size() - shown) + " more";
  return text;
}

}  // namespace warren::authoring
