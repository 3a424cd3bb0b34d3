#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warren::detail {

bool IsValidUtf8(std::string_view text);

/// Compares ASCII letters without their case, whatever the locale.
bool EqualIgnoringCase(std::string_view a, std::string_view b);

/// "; did you mean 'x'?" for the candidate nearest to `name`, or nothing when none is near.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates);

/// The shortest text that reads back as the same number, whatever the locale.
std::string FormatNumber(double value);
std::string FormatNumber(float value);

/// The CRC-32 of zlib.
std::uint32_t Crc32(std::string_view bytes);

}  // namespace warren::detail
