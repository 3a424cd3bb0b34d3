#include "generator/model/options_file.h"

#include <algorithm>
#include <charconv>

#include "generator/model/strings.h"
#include "warren/detail/text.h"

namespace warren::generator {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

bool IsQuote(char c) { return c == '"' || c == '\''; }

/// Turns comments into spaces, so that everything else keeps its line and column.
std::string BlankComments(std::string text) {
  std::size_t i = 0;
  const auto blank_until = [&](std::size_t end) {
    for (; i < std::min(end, text.size()); ++i) {
      if (text[i] != '\n' && text[i] != '\t') text[i] = ' ';
    }
  };
  if (text.starts_with("\xEF\xBB\xBF")) blank_until(3);
  while (i < text.size()) {
    if (text[i] == '#' || text.compare(i, 2, "//") == 0) {
      blank_until(text.find('\n', i));
    } else if (text.compare(i, 2, "/*") == 0 && text.find("*/", i + 2) != kNone) {
      blank_until(text.find("*/", i + 2) + 2);
    } else if (IsQuote(text[i])) {
      i = std::min(text.find_first_of(std::string{text[i], '\n'}, i + 1), text.size()) + 1;
    } else {
      ++i;
    }
  }
  return text;
}

class LineParser {
 public:
  LineParser(const Source& source, int number, std::string_view line, Report& report)
      : source_(source), number_(number), line_(line), report_(report) {}

  void Parse(std::vector<OptionsRule>& rules) {
    if (!Skip(" \t\r")) return;
    const std::size_t start = at_;
    OptionsRule rule = {.pattern = std::string(TakeUntil(" \t\r")), .place = From(start)};
    if (!Skip(" \t\r")) {
      Fail(start, "the pattern has no options; write them after it, as in 'max_size:16'");
      return;
    }
    while (Skip(" \t\r,;")) {
      if (!ParseOption(rule)) return;
    }
    rules.push_back(std::move(rule));
  }

 private:
  bool ParseOption(OptionsRule& rule) {
    const std::size_t start = at_;
    Option option = {.name = std::string(TakeUntil(" \t\r:=")), .nanopb = true};
    const NanopbOption* known = FindNanopbOption(option.name);
    if (known == nullptr) {
      std::vector<std::string_view> names;
      for (const NanopbOption& other : NanopbOptions()) names.push_back(other.name);
      return Fail(start, Cat("there is no option '", option.name, "'",
                             detail::DidYouMean(option.name, names)));
    }
    const bool has_colon = Skip(" \t\r") && line_[at_++] == ':';
    if (!has_colon || !Skip(" \t\r")) {
      return Fail(start, Cat("'", option.name, "' has no value; write '", option.name, ":VALUE'"));
    }
    const std::size_t value_start = at_;
    if (const char* expected = ParseValue(known->type, option)) {
      return Fail(value_start, Cat("'", option.name, "' takes ", expected));
    }
    option.place = From(start);
    rule.options.push_back(std::move(option));
    return true;
  }

  /// Null, or what the value should have been.
  const char* ParseValue(NanopbOption::Type type, Option& option) {
    using enum NanopbOption::Type;
    const std::size_t close = IsQuote(line_[at_]) ? line_.find(line_[at_], at_ + 1) : kNone;
    if (close != kNone && (type == kText || type == kIgnored)) {
      option.value = std::string(line_.substr(at_ + 1, close - at_ - 1));
      at_ = close + 1;
      return nullptr;
    }
    std::string_view word = TakeUntil(" \t\r,;");
    if (type == kText) return "text in quotes";
    if (type == kBool) {
      const bool yes = word == "true" || word == "True" || word == "1";
      option.value = yes;
      return yes || word == "false" || word == "False" || word == "0" ? nullptr : "true or false";
    }
    if (type == kInteger) {
      const int base = word.starts_with("0x") ? 16 : 10;
      if (base == 16) word.remove_prefix(2);
      std::int32_t number = 0;
      const auto [end, error] =
          std::from_chars(word.data(), word.data() + word.size(), number, base);
      option.value = std::int64_t{number};
      return error == std::errc() && end == word.data() + word.size() ? nullptr : "a whole number";
    }
    option.value = std::string(word);
    for (const std::string_view size : {"IS_DEFAULT", "IS_8", "IS_16", "IS_32", "IS_64"}) {
      if (word == size) return nullptr;
    }
    return type == kIgnored ? nullptr : "IS_8, IS_16, IS_32 or IS_64";
  }

  /// Whether anything is left afterwards.
  bool Skip(std::string_view characters) {
    at_ = std::min(line_.find_first_not_of(characters, at_), line_.size());
    return at_ < line_.size();
  }

  std::string_view TakeUntil(std::string_view characters) {
    const std::size_t start = at_;
    at_ = std::min(line_.find_first_of(characters, at_), line_.size());
    return line_.substr(start, at_ - start);
  }

  Place From(std::size_t start) const {
    const auto column = [this](std::size_t offset) {
      int result = 0;
      for (const char c : line_.substr(0, offset)) result += c == '\t' ? 8 - result % 8 : 1;
      return result;
    };
    return {&source_, number_, column(start), column(at_)};
  }

  bool Fail(std::size_t start, std::string message) {
    report_.Error("W0110", From(start), std::move(message));
    return false;
  }

  const Source& source_;
  int number_;
  std::string_view line_;
  Report& report_;
  std::size_t at_ = 0;
};

/// The length of the pattern's first element if that matches `c`, and otherwise 0.
std::size_t MatchOne(std::string_view pattern, char c) {
  const std::size_t close = pattern[0] == '[' ? pattern.find(']', 2) : kNone;
  if (close == kNone) return pattern[0] == '?' || pattern[0] == c ? 1 : 0;
  const bool negated = pattern[1] == '!';
  bool found = false;
  for (std::size_t i = negated ? 2 : 1; i < close; ++i) {
    const char low = pattern[i];
    if (i + 2 < close && pattern[i + 1] == '-') i += 2;
    found = found || (c >= low && c <= pattern[i]);
  }
  return found != negated ? close + 1 : 0;
}

}  // namespace

std::vector<OptionsRule> ParseOptionsFile(const Source& source, Report& report) {
  report.Add(source.failure);
  const std::string text = BlankComments(source.text);
  std::vector<OptionsRule> rules;
  int number = 0;
  for (const std::string_view line : Split(text, "\n")) {
    LineParser(source, number++, line, report).Parse(rules);
  }
  return rules;
}

bool MatchesPattern(std::string_view pattern, std::string_view name) {
  std::size_t p = 0;
  std::size_t n = 0;
  std::size_t after_star = kNone;
  std::size_t star_took = 0;
  while (n < name.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      after_star = ++p;
      star_took = n;
      continue;
    }
    const std::size_t matched = p < pattern.size() ? MatchOne(pattern.substr(p), name[n]) : 0;
    if (matched != 0) {
      p += matched;
      ++n;
    } else if (after_star != kNone) {
      p = after_star;
      n = ++star_took;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == kNone;
}

}  // namespace warren::generator
