#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warren/detail/words.h"
#include "warren/text.h"

// Text helpers that never consult the locale.
namespace warren::authoring {

using detail::IsWordCharacter;
using detail::Split;
using detail::Trim;

inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
/// Whether `c` is a later byte of a UTF-8 character.
inline bool IsContinuationByte(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

std::string Lowercase(std::string_view text);
/// Empty if the text is not base64.
std::optional<std::string> DecodeBase64(std::string_view text);

/// A user's text in quotes, for a message: on one line, and shortened when it is long.
std::string Quote(std::string_view text);

/// `'a', 'b' or 'c'`, shortened when there are many.
std::string QuoteChoices(const std::vector<std::string_view>& choices);

}  // namespace warren::authoring
