#include "yaml/prescan.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace warren::authoring {
namespace {

// Masks are bytes that UTF-8 never uses, so no text or escape can produce one.
constexpr std::string_view kPunctuation = ",:#?[]{}";
constexpr std::string_view kMasks = "\xF5\xF6\xF7\xF8\xF9\xFA\xFB\xFC";
constexpr char kPadding = '\xFD';
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::size_t kNone = std::string_view::npos;

class Scanner {
 public:
  Scanner(const SourceFile& file, std::size_t max_nesting, Reporter& reporter)
      : file_(file),
        text_(file.Text()),
        masked_(text_),
        max_nesting_(max_nesting),
        reporter_(reporter) {}

  std::optional<Prescanned> Run() {
    StartLine();
    while (!failed_ && at_ < text_.size()) Token();
    if (failed_) return std::nullopt;
    Prescanned result = {std::move(masked_), std::nullopt};
    if (InFlow()) result.open_bracket = PlaceAt(brackets_.back());
    return result;
  }

 private:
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
      Fail(code::kSyntax, content, "this line is indented with a no-break space; retype it");
    } else if (Sees("%") && !InFlow()) {
      at_ = LineEnd(at_);
    } else if ((Sees("---") || Sees("...")) && IsBlank(at_ + 3)) {
      at_ += 3;
      owner_column_ = kNone;
    } else {
      Erase(content);
    }
  }

  void Token() {
    const char c = text_[at_];
    if (c == '\n') {
      ++at_;
      StartLine();
    } else if (c == ' ' || c == '\t' || (c == ',' && InFlow())) {
      ++at_;
    } else if (c == '#') {
      at_ = LineEnd(at_);
    } else if (SeesJsonComment()) {
      JsonComment();
    } else if ((c == ':' || c == '-' || c == '?') && (IsBlank(at_ + 1) || (c == ':' && InFlow()))) {
      if (!InFlow()) {
        owner_column_ = c == ':' && node_column_ != kNone ? node_column_ : at_ - line_start_;
      }
      node_column_ = kNone;
      ++at_;
    } else {
      if (node_column_ == kNone) node_column_ = at_ - line_start_;
      Node(c);
    }
  }

  void Node(char c) {
    if (c == '"' || c == '\'') {
      Quoted(c);
    } else if (c == '[' || c == '{') {
      brackets_.push_back(at_++);
      if (brackets_.size() > max_nesting_) Fail(code::kLimit, at_ - 1, TooDeep(max_nesting_));
    } else if ((c == ']' || c == '}') && InFlow()) {
      brackets_.pop_back();
      ++at_;
    } else if (c == '&' || c == '*' || c == '!') {
      while (!IsBlank(at_) && !EndsFlowScalar(text_[at_])) ++at_;
    } else if ((c == '|' || c == '>') && !InFlow()) {
      at_ = LineEnd(at_);
      SkipContinuation(true);
    } else {
      Plain();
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

  bool MaskExpression() {
    std::size_t end = at_ + 2;
    while (Peek(end) != '\n' && !(Peek(end) == '%' && Peek(end + 1) == '>')) {
      if (Peek(end) == '<' && Peek(end + 1) == '%') return false;
      ++end;
    }
    if (Peek(end) == '\n') return false;
    for (; at_ < end + 2; ++at_) {
      const std::size_t index = kPunctuation.find(text_[at_]);
      if (index != kNone) masked_[at_] = kMasks[index];
    }
    return true;
  }

  // Passes over the further lines of a scalar, where quotes and brackets are only text.
  void SkipContinuation(bool literal) {
    if (owner_column_ == kNone) return;
    while (at_ < text_.size()) {
      const std::size_t content = Skip(" ", at_ + 1);
      const char first = Peek(content);
      if (first != '\n' && content - (at_ + 1) <= owner_column_) return;
      if (!literal && (first == '#' || first == '\t')) return;
      at_ = LineEnd(content);
    }
  }

  void Quoted(char quote) {
    const std::size_t start = at_++;
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '\n' && !ContinuesQuote(at_ + 1)) break;
      if (c == '\\' && quote == '"' && Peek(at_ + 1) != '\n') {
        MaskSurrogatePair();
        ++at_;
      } else if (c == quote) {
        ++at_;
        if (quote == '"' || Peek(at_) != '\'') return;
      }
    }
    Fail(code::kSyntax, start,
         Concat({"this quote is never closed; add the closing ", {&quote, 1}}));
  }

  // YAML indents the further lines of a quoted value. yaml-cpp does not insist, and would take the
  // keys that follow an unclosed quote as its text.
  bool ContinuesQuote(std::size_t line) const {
    if (file_.IsJson()) return false;
    const std::size_t content = Skip(" \t", line);
    return owner_column_ == kNone || Peek(content) == '\n' || content - line > owner_column_;
  }

  std::uint32_t EscapedUnit(std::size_t at) const {
    if (at + 6 > text_.size() || !text_.substr(at).starts_with("\\u")) return 0;
    std::uint32_t unit = 0;
    std::from_chars(text_.data() + at + 2, text_.data() + at + 6, unit, 16);
    return unit;
  }

  // JSON spells some characters as two \u escapes, which yaml-cpp refuses. It takes one \U.
  void MaskSurrogatePair() {
    const std::uint32_t high = EscapedUnit(at_);
    if (high >> 10U != 0x36) return;
    const std::uint32_t low = EscapedUnit(at_ + 6);
    if (low >> 10U != 0x37) return;
    const std::uint32_t point = 0x10000 + ((high & 0x3FFU) << 10U) + (low & 0x3FFU);
    masked_[at_ + 1] = 'U';
    for (unsigned digit = 0; digit < 8; ++digit) {
      masked_[at_ + 9 - digit] = "0123456789ABCDEF"[(point >> (4 * digit)) & 0xFU];
    }
    masked_[at_ + 10] = masked_[at_ + 11] = kPadding;
    at_ += 10;
  }

  const SourceFile& file_;
  std::string_view text_;
  std::string masked_;
  std::size_t max_nesting_;
  Reporter& reporter_;
  bool failed_ = false;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  /// Where the node being read began, in case it turns out to be a key.
  std::size_t node_column_ = kNone;
  /// The column of the key or dash that the current value belongs to.
  std::size_t owner_column_ = kNone;
  std::vector<std::size_t> brackets_;
};

}  // namespace

std::optional<Prescanned> Prescan(const SourceFile& file, std::size_t max_nesting,
                                  Reporter& reporter) {
  return Scanner(file, max_nesting, reporter).Run();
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
  return Concat({"maps and lists nest more than ", std::to_string(max_nesting),
                 " deep here; move part into another template, or raise max_nesting"});
}

}  // namespace warren::authoring
