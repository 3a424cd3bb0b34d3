#include "yaml/prescan.h"

#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "yaml/outline.h"

namespace warren::authoring {
namespace {

// Masks are bytes that UTF-8 never uses, so no text or escape can produce one.
constexpr std::string_view kPunctuation = ",:#?[]{}\n";
constexpr std::string_view kMasks = "\xF5\xF6\xF7\xF8\xF9\xFA\xFB\xFC\xFE";
constexpr char kPadding = '\xFD';
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
// YAML looks no further than this for the ':' of a key that has no '?' before it.
constexpr std::size_t kLongestKey = 1024;
constexpr std::size_t kNone = std::string_view::npos;

class Scanner {
 public:
  Scanner(const SourceFile& file, const TemplateLimits& limits, Reporter& reporter,
          std::vector<Token>* tokens)
      : file_(file),
        text_(file.Text()),
        masked_(text_),
        limits_(limits),
        reporter_(reporter),
        tokens_(tokens) {}

  std::optional<Prescanned> Run() {
    StartLine();
    while (!failed_ && at_ < text_.size()) Scan();
    if (failed_) return std::nullopt;
    Prescanned result = {std::move(masked_), std::nullopt, hiding_comment_};
    if (InFlow()) {
      result.open_bracket = PlaceAt(brackets_.back());
      return result;
    }
    for (const std::uint32_t fold : folds_) {
      reporter_.Warning(code::kDoubtfulText, PlaceAt(fold),
                        "this is read as more of the value above; end that line with a comma, or "
                        "put the text in quotes");
    }
    return result;
  }

 private:
  enum class Previous : std::uint8_t { kOther, kSeparator, kPlain };

  char Peek(std::size_t at) const { return at < text_.size() ? text_[at] : '\n'; }
  bool IsBlank(std::size_t at) const {
    return Peek(at) == ' ' || Peek(at) == '\t' || Peek(at) == '\n';
  }
  bool InFlow() const { return !brackets_.empty(); }
  bool EndsFlowScalar(char c) const {
    return InFlow() && (c == ',' || c == '[' || c == ']' || c == '{' || c == '}');
  }
  bool Sees(std::string_view word) const { return text_.substr(at_).starts_with(word); }
  std::size_t LineEnd(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }
  std::size_t Skip(std::string_view set, std::size_t at) const {
    return std::min(text_.find_first_not_of(set, at), text_.size());
  }
  Place PlaceAt(std::size_t at) const { return {&file_, static_cast<std::uint32_t>(at), 1}; }

  void Fail(std::string_view code, std::size_t at, std::string message) {
    reporter_.Error(code, PlaceAt(at), std::move(message));
    failed_ = true;
  }

  void CheckLimits(std::size_t at) {
    if (outline_.Depth() > limits_.max_nesting) {
      Fail(code::kLimit, at, TooDeep(limits_.max_nesting));
    } else if (outline_.Repeated() > limits_.max_alias_values) {
      Fail(code::kLimit, at, TooRepetitive(limits_.max_alias_values));
    } else if (outline_.Entities() > limits_.max_entities) {
      Fail(code::kLimit, at,
           Cat("this takes the file past ", limits_.max_entities,
               " entities; spawn it in parts, or raise max_entities"));
    }
  }

  void Erase(std::size_t end) {
    for (; at_ < end; ++at_) {
      if (text_[at_] != '\n') masked_[at_] = ' ';
    }
  }

  void StartLine() {
    line_start_ = at_;
    node_column_ = kNone;
    const std::size_t content = Skip(" \t", at_);
    const std::size_t tab = Skip(" ", at_);
    const bool opens_file =
        owner_column_ == kNone && (Peek(content) == '{' || Peek(content) == '[');
    const bool matters = !InFlow() && !file_.IsJson() && !opens_file && Peek(content) != '\n' &&
                         Peek(content) != '#';
    if (matters && tab < content) {
      Fail(code::kSyntax, tab, "this line is indented with a tab; YAML needs spaces");
    } else if (Sees("<<<<<<< ")) {
      Fail(code::kSyntax, at_, "this is a version control conflict marker; resolve the conflict");
    } else if (Sees("```")) {
      Fail(code::kSyntax, at_, "this is a Markdown code fence; delete the line");
    } else if (text_.substr(content).starts_with(kNoBreakSpace)) {
      NoBreakIndent(content);
    } else if (Sees("%") && !InFlow()) {
      at_ = LineEnd(at_);
    } else if ((Sees("---") || Sees("...")) && IsBlank(at_ + 3)) {
      at_ += 3;
      owner_column_ = kNone;
      outline_.NewDocument();
    } else {
      Erase(content);
    }
  }

  void NoBreakIndent(std::size_t at) {
    if (!InFlow() || file_.IsJson()) {
      return Fail(code::kSyntax, at, "this line is indented with a no-break space; retype it");
    }
    reporter_.Warning(code::kDoubtfulText, PlaceAt(at),
                      "this no-break space is read as text; retype it, or put the text in quotes");
    Erase(at);
  }

  void Comment() {
    const std::string_view comment = text_.substr(at_, LineEnd(at_) - at_);
    if (InFlow() && !hiding_comment_ && !IsBlank(at_ + 1) && comment.find_first_of("]}") != kNone) {
      hiding_comment_ = PlaceAt(at_);
    }
    at_ += comment.size();
  }

  /// Lists what has been passed since `start`.
  void List(std::size_t start, char kind, bool continues = false) {
    if (tokens_ == nullptr || failed_) return;
    const auto end = static_cast<std::uint32_t>(text_.find_last_not_of(" \t\n", at_ - 1) + 1);
    if (continues) {
      tokens_->back().end = end;
    } else {
      tokens_->push_back({kind, static_cast<std::uint32_t>(start), end});
    }
  }

  void Scan() {
    const std::size_t start = at_;
    const char c = text_[at_];
    if (c == '\n') {
      ++at_;
      StartLine();
    } else if (c == ' ' || c == '\t') {
      ++at_;
    } else if (c == ',' && InFlow()) {
      Comma();
      List(start, c);
    } else if (c == '#') {
      Comment();
    } else if (SeesJsonComment()) {
      JsonComment();
    } else if ((c == ':' || c == '-' || c == '?') && (IsBlank(at_ + 1) || (c == ':' && InFlow()))) {
      Indicator(c);
      List(start, c);
    } else {
      if (node_column_ == kNone) node_column_ = at_ - line_start_;
      const bool after_plain = previous_ == Previous::kPlain && InFlow();
      const bool is_sign = std::string_view(InFlow() ? "&*![{]}" : "&*![{").find(c) != kNone;
      Node(c);
      List(start, is_sign ? c : 's', after_plain && previous_ == Previous::kPlain);
      if (std::string_view("&![]{}|>").find(c) == kNone) CheckColon();
    }
  }

  // Text that is indented no further than the key above is a key too. On a file's last line,
  // yaml-cpp lets it go without its ':'.
  void CheckColon() {
    if (failed_ || InFlow() || owner_column_ == kNone || node_column_ > owner_column_) return;
    if (Peek(Skip(" \t", at_)) == ':') return;
    const std::string_view line = scalar_.substr(0, scalar_.find('\n'));
    Fail(code::kSyntax, line_start_ + node_column_,
         line.starts_with('-') ? "this is not a list's item; put a space after the '-'"
         : line.find(':') != kNone
             ? "this is read as one name; put a space after the ':'"
             : "this line has no ':'; write 'name: value', or delete the line");
  }

  void Comma() {
    if (previous_ == Previous::kSeparator) {
      Fail(code::kSyntax, at_, "there is no value before this comma; delete the comma");
    }
    previous_ = Previous::kSeparator;
    outline_.Comma();
    ++at_;
  }

  void Indicator(char c) {
    const bool explicit_key = std::exchange(after_question_mark_, c == '?');
    if (c == ':' && !explicit_key && !scalar_.empty() && at_ - node_start_ > kLongestKey) {
      return Fail(
          code::kSyntax, node_start_,
          Cat("a key can have at most ", kLongestKey, " bytes, with its quotes; shorten it"));
    }
    if (InFlow()) {
      if (c == ':') {
        JoinKeyLine();
        outline_.FlowKey(scalar_);
      }
      CheckLimits(at_);
    } else {
      owner_column_ = c == ':' && node_column_ != kNone ? node_column_ : at_ - line_start_;
      if (c == '-') outline_.Dash(owner_column_);
      if (c == ':') outline_.BlockKey(owner_column_, scalar_);
      CheckLimits(line_start_ + owner_column_);
    }
    previous_ = Previous::kOther;
    node_column_ = kNone;
    ++at_;
  }

  // JSON lets a quoted key's ':' start a later line, and yaml-cpp does not.
  void JoinKeyLine() {
    if (!file_.IsJson()) return;
    const std::size_t end = masked_.find_last_not_of(" \t\n", at_ - 1) + 1;
    if (text_[end - 1] == '"') masked_.replace(end, at_ - end, at_ - end, ' ');
  }

  void Node(char c) {
    const std::size_t start = node_start_ = at_;
    const Previous previous = std::exchange(previous_, Previous::kOther);
    scalar_ = {};
    if (c == '"' || c == '\'') {
      Quoted(c);
      scalar_ = text_.substr(start + 1, at_ - start - 2);
      outline_.Scalar();
    } else if (c == '[' || c == '{') {
      brackets_.push_back(at_++);
      previous_ = Previous::kSeparator;
      outline_.OpenBracket(c == '[');
      CheckLimits(start);
    } else if ((c == ']' || c == '}') && InFlow()) {
      brackets_.pop_back();
      outline_.CloseBracket();
      ++at_;
    } else if (c == '&' || c == '*' || c == '!') {
      Property(c);
    } else if ((c == '|' || c == '>') && !InFlow()) {
      at_ = LineEnd(at_);
      SkipContinuation(true);
      if (c == '>' && Peek(Skip("123456789", start + 1)) == '+') MaskLastLines(LineEnd(start));
    } else {
      if (previous == Previous::kPlain && InFlow())
        folds_.push_back(static_cast<std::uint32_t>(start));
      Plain();
      previous_ = Previous::kPlain;
      scalar_ = Trim(text_.substr(start, at_ - start));
      if (previous != Previous::kPlain) outline_.Scalar();
    }
  }

  // An anchor, an alias or a tag.
  void Property(char c) {
    const std::size_t start = at_;
    while (!IsBlank(at_) && !EndsFlowScalar(text_[at_])) ++at_;
    const std::string_view name = text_.substr(start + 1, at_ - start - 1);
    if (c == '&') {
      outline_.Anchor(name, std::string_view("[{#\n").find(Peek(Skip(" \t", at_))) != kNone);
    } else if (c == '*') {
      outline_.Alias(name);
      CheckLimits(start);
    }
  }

  bool SeesJsonComment() const { return file_.IsJson() && (Sees("//") || Sees("/*")); }

  void JsonComment() {
    if (Sees("//")) {
      Erase(LineEnd(at_));
    } else if (const std::size_t end = text_.find("*/", at_ + 2); end != kNone) {
      Erase(end + 2);
    } else {
      Fail(code::kSyntax, at_, "this comment is never closed; add '*/'");
    }
  }

  void Plain() {
    const std::size_t start = at_;
    do {
      // Inside brackets, yaml-cpp takes any '?' for the mark of a key.
      if (Sees("?")) Mask();
      if (!Sees("<%") || !MaskExpression()) ++at_;
      if (Peek(at_) == ':' && (IsBlank(at_ + 1) || EndsFlowScalar(Peek(at_ + 1)))) return;
      if (Sees(kNoBreakSpace) &&
          (Peek(at_ - 1) == ':' || (at_ == start + 1 && Peek(start) == '-'))) {
        return Fail(code::kSyntax, at_, "this is a no-break space; retype it as an ordinary one");
      }
      if (Peek(at_) == '#' && IsBlank(at_ - 1)) return;
      if (EndsFlowScalar(Peek(at_)) || SeesJsonComment()) return;
    } while (Peek(at_) != '\n');
    if (!InFlow()) SkipContinuation(false);
  }

  void Mask() {
    const std::size_t index = kPunctuation.find(text_[at_]);
    if (index != kNone) masked_[at_] = kMasks[index];
  }

  bool MaskExpression() {
    std::size_t end = at_ + 2;
    while (Peek(end) != '\n' && !(Peek(end) == '%' && Peek(end + 1) == '>')) {
      if (Peek(end) == '<' && Peek(end + 1) == '%') return false;
      ++end;
    }
    if (Peek(end) == '\n') return false;
    for (; at_ < end + 2; ++at_) Mask();
    return true;
  }

  // yaml-cpp loses one of the empty lines that `>+` keeps.
  void MaskLastLines(std::size_t header_end) {
    const std::size_t content = Skip(" \n", header_end);
    if (content >= at_) return;
    const std::size_t indent = content - text_.rfind('\n', content) - 1;
    const std::size_t end = std::min(at_ + 1, text_.size());
    std::size_t first = LineEnd(text_.find_last_not_of(" \n", at_));
    // A line of more spaces than the indentation is not empty.
    for (std::size_t at = first; at + 1 < end; at = LineEnd(at + 1)) {
      if (LineEnd(at + 1) - (at + 1) > indent) first = LineEnd(at + 1);
    }
    for (std::size_t at = first; at < end; ++at) {
      masked_[at] =
          text_[at] == '\n' && LineEnd(at + 1) < end && at + 1 < end ? kMasks.back() : kPadding;
    }
    if (first < end) masked_[end - 1] = '\n';
  }

  // Passes over the further lines of a scalar, where quotes and brackets are only text.
  void SkipContinuation(bool literal) {
    if (owner_column_ == kNone) return;
    while (at_ < text_.size()) {
      const std::size_t content = Skip(" ", at_ + 1);
      const char first = Peek(content);
      if (first != '\n' && content - (at_ + 1) <= owner_column_) return;
      if (!literal && (first == '#' || first == '\t')) return;
      if (!literal && first == '-' && IsBlank(content + 1)) {
        reporter_.Warning(code::kDoubtfulText, PlaceAt(content),
                          "this line is read as more of the text above; line its '-' up with the "
                          "others, or put the text in quotes");
      }
      at_ = LineEnd(content);
    }
  }

  void Quoted(char quote) {
    const std::size_t start = at_++;
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '\n' && !ContinuesQuote(at_ + 1)) break;
      if (c == '\\' && quote == '"' && Peek(at_ + 1) != '\n') {
        MaskEscape();
        ++at_;
      } else if (c == quote) {
        // yaml-cpp loses the empty lines before a quote that starts a line.
        const std::size_t before = text_.find_last_not_of(" \t", at_ - 1);
        if (text_[before] == '\n' && before + 1 < at_) masked_[at_ - 1] = kPadding;
        ++at_;
        if (quote == '"' || Peek(at_) != '\'') return;
      }
    }
    Fail(code::kSyntax, start,
         Cat("this quote is never closed; add the closing ", std::string(1, quote)));
  }

  // YAML indents the further lines of a quoted value. yaml-cpp does not insist, and would take the
  // keys that follow an unclosed quote as its text.
  bool ContinuesQuote(std::size_t line) const {
    if (file_.IsJson()) return false;
    const std::size_t content = Skip(" \t", line);
    return owner_column_ == kNone || Peek(content) == '\n' || content - line > owner_column_;
  }

  std::uint16_t EscapedUnit(std::size_t at) const {
    std::uint16_t unit = 0;
    if (at + 6 <= text_.size() && text_.substr(at).starts_with("\\u")) {
      std::from_chars(text_.data() + at + 2, text_.data() + at + 6, unit, 16);
    }
    return unit;
  }

  // yaml-cpp reads `\_` and `\N` as Latin-1, and refuses JSON's pairs of `\u`. It is given the
  // characters themselves.
  void MaskEscape() {
    if (Sees("\\_")) masked_.replace(at_, 2, kNoBreakSpace);
    if (Sees("\\N")) masked_.replace(at_, 2, "\xC2\x85");
    const std::uint16_t pair[] = {EscapedUnit(at_), EscapedUnit(at_ + 6)};
    if (pair[0] >> 10U != 0x36 || pair[1] >> 10U != 0x37) return;
    std::fill_n(utf8::utf16to8(pair, pair + 2, &masked_[at_]), 8, kPadding);
    at_ += 10;
  }

  const SourceFile& file_;
  std::string_view text_;
  std::string masked_;
  const TemplateLimits& limits_;
  Reporter& reporter_;
  std::vector<Token>* tokens_;
  bool failed_ = false;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  /// Where the node being read began, in case it turns out to be a key.
  std::size_t node_column_ = kNone;
  /// The column of the key or dash that the current value belongs to.
  std::size_t owner_column_ = kNone;
  std::vector<std::size_t> brackets_;
  /// The last token, where a separator is a comma or an opening bracket.
  Previous previous_ = Previous::kOther;
  /// The last scalar, in case it turns out to be a key.
  std::string_view scalar_;
  std::size_t node_start_ = 0;
  bool after_question_mark_ = false;
  /// Lines that continue a value inside brackets. An unclosed bracket would explain them.
  std::vector<std::uint32_t> folds_;
  std::optional<Place> hiding_comment_;
  Outline outline_;
};

}  // namespace

std::optional<Prescanned> Prescan(const SourceFile& file, const TemplateLimits& limits,
                                  Reporter& reporter, std::vector<Token>* tokens) {
  return Scanner(file, limits, reporter, tokens).Run();
}

int MarkDocument(std::string& masked) {
  const std::size_t first = masked.find_first_not_of(" \n");
  if (first == kNone || (masked[first] != '{' && masked[first] != '[')) return 0;
  masked.replace(0, first, "--- ");
  return static_cast<int>(first) - 4;
}

std::string Unmask(std::string_view scalar) {
  std::string text;
  for (const char c : scalar) {
    if (c == kPadding) continue;
    const std::size_t index = kMasks.find(c);
    text += index == kNone ? c : kPunctuation[index];
  }
  return text;
}

std::string TooDeep(std::size_t max_nesting) {
  return Cat("maps and lists nest more than ", max_nesting,
             " deep here; move part into another template, or raise max_nesting");
}

std::string TooRepetitive(std::size_t max_alias_values) {
  return Cat("aliases repeat more than ", max_alias_values,
             " values; use Inherits, or raise max_alias_values");
}

}  // namespace warren::authoring
