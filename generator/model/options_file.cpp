#include "generator/model/options_file.h"

#include <algorithm>

#include "generator/model/strings.h"
#include "generator/protobuf/options_text.h"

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
      const char quote = text[i++];
      while (i < text.size() && text[i] != quote && text[i] != '\n') i += text[i] == '\\' ? 2 : 1;
      ++i;
    } else {
      ++i;
    }
  }
  return text;
}

/// A pattern, then white space, then the options in protobuf's text format.
void ParseRule(const Source& source, int number, std::string line, std::vector<OptionsRule>& rules,
               Report& report) {
  constexpr std::string_view kSpace = " \t\r\v\f";
  const std::size_t start = line.find_first_not_of(kSpace);
  if (start == kNone) return;
  const std::size_t end = std::min(line.find_first_of(kSpace, start), line.size());
  int column = 0;
  for (std::size_t i = 0; i < start; ++i) column += line[i] == '\t' ? 8 - column % 8 : 1;
  OptionsRule rule = {line.substr(start, end - start),
                      {&source, number, column, column + static_cast<int>(end - start)}};
  if (line.find_first_not_of(kSpace, end) == kNone) {
    report.Error("W0110", rule.place,
                 "the pattern has no options; write them after it, as in 'max_size:16'");
    return;
  }
  line.replace(start, end - start, end - start, ' ');
  if (auto options = ParseOptionsText(line, source, number, report)) {
    rule.options = std::move(*options);
    rules.push_back(std::move(rule));
  }
}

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
    ParseRule(source, number++, std::string(line), rules, report);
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
