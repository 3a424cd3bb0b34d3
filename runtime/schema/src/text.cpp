#include "warren/text.h"

#include <fast_float/fast_float.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <tuple>
#include <vector>

namespace warren {
namespace {

char Lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

// Counts insertions, deletions, substitutions and swaps of neighbours, ignoring case.
std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t change = Lower(a[i - 1]) == Lower(b[j - 1]) ? 0 : 1;
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + change});
      if (i > 1 && j > 1 && Lower(a[i - 1]) == Lower(b[j - 2]) &&
          Lower(a[i - 2]) == Lower(b[j - 1])) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

constexpr std::size_t kFar = SIZE_MAX;

// The edit distance, or kFar when it is too great for a slip.
std::size_t SlipDistance(std::string_view name, std::string_view candidate) {
  const std::size_t limit = std::max<std::size_t>(1, (name.size() + 1) / 3);
  if (candidate.size() > name.size() + limit || name.size() > candidate.size() + limit) return kFar;
  const std::size_t distance = EditDistance(name, candidate);
  return distance <= limit && distance < std::max(name.size(), candidate.size()) ? distance : kFar;
}

std::string_view LastSegment(std::string_view path) { return path.substr(path.rfind('/') + 1); }

template <class Number>
std::string Shortest(Number value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

}  // namespace

bool IsValidUtf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

bool LooksLikeUtf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         text.substr(0, 2).find('\0') != std::string_view::npos;
}

bool EqualIgnoringCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return Lower(x) == Lower(y); });
}

std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates) {
  // The distance takes quadratic time, and nobody types a name this long.
  constexpr std::size_t kLongestName = 256;
  if (name.size() > kLongestName) return {};
  const std::string_view last = LastSegment(name);
  // Ties go by the whole path and then by name, so that the order of the candidates never shows.
  std::tuple best = {kFar, kFar, std::string_view()};
  for (const std::string_view candidate : candidates) {
    const std::size_t whole = SlipDistance(name, candidate);
    // A path may lack its folder, or have the wrong one.
    const bool has_folder = last != name || LastSegment(candidate) != candidate;
    const std::size_t part = has_folder ? SlipDistance(last, LastSegment(candidate)) : kFar;
    best = std::min(best, {std::min(whole, part), whole, candidate});
  }
  return std::get<0>(best) == kFar ? std::string()
                                   : Cat("; did you mean '", std::get<2>(best), "'?");
}

std::string FormatNumber(double value) { return Shortest(value); }
std::string FormatNumber(float value) { return Shortest(value); }

// The libc++ of clang 19, and Apple's, have no std::from_chars for these.
template <class Real>
std::optional<Real> ParseReal(std::string_view text) {
  Real value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
  const bool has_size = text.find_first_of("123456789") < text.find_first_of("eE");
  if (stop != end || error != std::errc() || (has_size && (value == 0 || std::isinf(value)))) {
    return std::nullopt;
  }
  return value;
}

template std::optional<float> ParseReal(std::string_view text);
template std::optional<double> ParseReal(std::string_view text);

}  // namespace warren
