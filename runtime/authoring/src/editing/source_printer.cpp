// Turns an edited `SourceTree` into changes to its file's text.

#include <algorithm>
#include <unordered_set>

#include "editing/source_tree.h"
#include "editing/splicer.h"
#include "text.h"

namespace warren::authoring {

class SourcePrinter {
 public:
  explicit SourcePrinter(SourceTree& tree) : tree_(tree), text_(tree.file_.Text()) {}

  std::vector<Splice> Print() {
    const SourceNode& root = *tree_.top_.entries.front().value;
    const SourceNode& former = *tree_.top_.former.front().value;
    FindIntactAnchors(tree_.top_);
    Splicer out(text_, true);
    out.Copy(0, former.begin);
    const bool stays = &root == &former && !IsEmptied(root);
    if (!stays) out.Write(New(root, 0, true));
    out.Copy(stays ? Old(root, out) : former.end, text_.size());
    return std::move(out).Splices();
  }

 private:
  using Entry = SourceNode::Entry;
  using Kind = SourceNode::Kind;
  static constexpr std::size_t kNowhere = SourceNode::kNowhere;

  std::size_t LineEnd(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }
  std::size_t LineStart(std::size_t at) const {
    return at == 0 ? 0 : text_.rfind('\n', at - 1) + 1;
  }
  std::size_t Column(std::size_t at) const { return at - LineStart(at); }
  std::string_view Between(std::size_t begin, std::size_t end) const {
    return text_.substr(begin, end - begin);
  }
  /// The spaces, tabs and dashes that the line starts with, as spaces and tabs.
  std::string Margin(std::size_t at) const {
    std::string margin(
        Between(LineStart(at), std::min(text_.find_first_not_of(" \t-", LineStart(at)), at)));
    std::ranges::replace(margin, '-', ' ');
    return margin;
  }
  static std::string Break(std::size_t column) { return '\n' + std::string(column, ' '); }
  static bool IsBlank(std::string_view text) {
    return text.find_first_not_of(" \t\n") == text.npos;
  }
  static bool IsEmptied(const SourceNode& node) {
    return node.IsCollection() && node.entries.empty() && !node.bracketed;
  }
  static bool Stays(const SourceNode& holder, const Entry& entry) {
    return entry.was != kNowhere && holder.former[entry.was].value == entry.value &&
           !IsEmptied(*entry.value);
  }

  void FindIntactAnchors(const SourceNode& holder) {
    for (const Entry& entry : holder.entries) {
      if (entry.was != kNowhere && entry.key != nullptr) intact_.insert(entry.key);
      if (!Stays(holder, entry)) continue;
      if (!entry.value->edited) intact_.insert(entry.value);
      FindIntactAnchors(*entry.value);
    }
  }

  /// The first alias of an anchor whose value has changed or gone takes the anchor over.
  std::string Alias(const SourceNode& alias) {
    const SourceNode& target = *alias.target;
    if (moving_ == 0 && intact_.contains(&target)) return Cat("*", target.anchor.substr(1));
    std::string value = Flow(tree_.CopyFormer(target), {});
    if (moving_ != 0) return value;
    intact_.insert(&target);
    return Cat(target.anchor, " ", value);
  }

  /// Any value inside brackets. `margin` is that of its line.
  std::string Flow(const SourceNode& node, const std::string& margin) {
    if (node.kind == Kind::kAlias) return Alias(node);
    if (!node.IsCollection()) return node.spelling;
    if (node.written && node.bracketed) return Moved(node, margin.size(), Margin(node.body).size());
    moving_ += node.written ? 1 : 0;
    const bool by_lines = node.block && node.kind == Kind::kList && !node.entries.empty();
    const std::string inner = by_lines ? margin + "  " : margin;
    std::string text = node.kind == Kind::kList ? "[" : "{";
    for (const Entry& entry : node.entries) {
      if (&entry != node.entries.data()) text += by_lines ? "," : ", ";
      text += Cat(by_lines ? '\n' + inner : "", FlowEntry(entry, inner));
    }
    moving_ -= node.written ? 1 : 0;
    if (by_lines && tree_.file_.IsJson()) text += '\n' + margin;
    return text + (node.kind == Kind::kList ? ']' : '}');
  }

  std::string FlowEntry(const Entry& entry, const std::string& margin) {
    return (entry.key != nullptr ? entry.key->spelling + ": " : "") + Flow(*entry.value, margin);
  }

  /// The file's own text for a value that has a new place, with its lines indented anew.
  std::string Moved(const SourceNode& node, std::size_t to, std::size_t from) {
    Splicer out(text_, false);
    ++moving_;
    const std::size_t end = Body(node, out);
    --moving_;
    if (node.block) out.Copy(end, LineEnd(end));
    std::string text;
    std::size_t surplus = 0;
    bool at_start = false;
    for (const char c : std::move(out).Text()) {
      if (at_start && c == ' ' && surplus > 0) {
        --surplus;
        continue;
      }
      if (at_start && c != '\n' && to > from) text.append(to - from, ' ');
      at_start = c == '\n';
      surplus = at_start && from > to ? from - to : 0;
      text += c;
    }
    return text;
  }

  static bool TakesLines(const SourceNode& node) { return node.block && !node.entries.empty(); }

  /// A value that starts at that column, outside brackets.
  std::string New(const SourceNode& node, std::size_t column, bool may_take_lines) {
    if (!may_take_lines || !TakesLines(node)) return Flow(node, std::string(column, ' '));
    if (node.written) return Moved(node, column, Column(node.body));
    std::string text;
    for (const Entry& entry : node.entries)
      text += Cat(text.empty() ? "" : Break(column), BlockEntry(entry, column));
    return text;
  }

  std::string BlockEntry(const Entry& entry, std::size_t column) {
    const std::string value = New(*entry.value, column + 2, true);
    if (entry.key == nullptr) return "- " + value;
    return Cat(entry.key->spelling, ":", TakesLines(*entry.value) ? Break(column + 2) : " ", value);
  }

  // These write what stands where the file has it, and return how far in the file that reaches.

  std::size_t Old(const SourceNode& node, Splicer& out) {
    const bool keeps_anchor = node.anchor.empty() || (moving_ == 0 && intact_.contains(&node));
    const auto anchor =
        keeps_anchor ? node.body : static_cast<std::size_t>(node.anchor.data() - text_.data());
    const std::size_t after = keeps_anchor ? node.body : anchor + node.anchor.size();
    const bool ends_line = !keeps_anchor && after == LineEnd(after);
    out.Copy(node.begin, anchor);
    out.Copy(std::min(after + (keeps_anchor || ends_line ? 0 : 1), node.body), node.body);
    return Body(node, out);
  }

  std::size_t Body(const SourceNode& node, Splicer& out) {
    if (node.kind == Kind::kAlias) {
      out.Write(Alias(node));
      return node.end;
    }
    const auto in_place = [&](const Entry& entry) {
      return entry.was == static_cast<std::size_t>(&entry - node.entries.data());
    };
    if (node.entries.size() != node.former.size() || !std::ranges::all_of(node.entries, in_place))
      return node.block ? RelayBlock(node, out) : RelayFlow(node, out);
    std::size_t at = node.body;
    for (const Entry& entry : node.entries) {
      out.Copy(at, entry.begin);
      at = OldEntry(node, entry, out);
    }
    out.Copy(at, node.end);
    return std::max(at, node.end);
  }

  std::size_t OldEntry(const SourceNode& holder, const Entry& entry, Splicer& out) {
    const SourceNode& was = *holder.former[entry.was].value;
    const SourceNode& value = *entry.value;
    if (Stays(holder, entry)) {
      out.Copy(entry.begin, was.begin);
      return Old(was, out);
    }
    const std::size_t column = Column(entry.begin) + 2;
    const bool below = holder.block && entry.key != nullptr && TakesLines(value);
    const std::string text =
        holder.block ? New(value, column, true) : Flow(value, Margin(entry.begin));
    const bool starts_later = holder.block && was.block && LineEnd(entry.mark) < was.body;
    if (!below && !starts_later) {
      out.Copy(entry.begin, was.begin);
      const bool bare = was.begin == was.end;
      out.Write(Cat(bare && entry.mark == kNowhere ? ":" : "", bare ? " " : "", text));
      return was.end;
    }
    // A comment on the key's line stays there.
    const std::size_t rest =
        starts_later ? (was.anchor.empty() ? entry.mark : was.begin + was.anchor.size()) : was.end;
    const bool own_line = !was.block || starts_later;
    out.Copy(entry.begin, entry.mark);
    if (!below) out.Write(" " + text);
    if (own_line && text.find('\n') != text.npos && !below) return LineEnd(was.end);
    if (own_line) out.Copy(rest, LineEnd(rest));
    if (below) out.Write(Break(column) + text);
    return LineEnd(was.end);
  }

  /// Each entry has its own lines. The comments between them stay, whatever goes.
  std::size_t RelayBlock(const SourceNode& node, Splicer& out) {
    const std::size_t column = Column(node.body);
    bool started = false;
    std::size_t passed = 0;
    const auto gap_before = [&](std::size_t index) {
      return std::pair(LineEnd(node.former[index - 1].value->end),
                       LineStart(node.former[index].begin) - 1);
    };
    const auto pass_to = [&](std::size_t index) {
      for (passed = std::max<std::size_t>(passed, 1);
           passed <= index && passed < node.former.size(); ++passed) {
        const auto [begin, end] = gap_before(passed);
        if (begin >= end || (!started && IsBlank(Between(begin, end)))) continue;
        out.Copy(started ? begin : text_.find_first_not_of(" \t\n", begin), end);
        started = true;
      }
    };
    for (const Entry& entry : node.entries) {
      if (entry.was != kNowhere) pass_to(entry.was);
      if (std::exchange(started, true)) out.Write(Break(column));
      if (entry.was == kNowhere) {
        out.Write(BlockEntry(entry, column));
        continue;
      }
      const std::size_t end = OldEntry(node, entry, out);
      out.Copy(end, LineEnd(end));
    }
    pass_to(node.former.size());
    return LineEnd(node.end);
  }

  /// What lies around one entry inside brackets.
  struct Surroundings {
    /// Where the space before it starts.
    std::size_t lead;
    /// What follows its comma up to the end of the line, if that is only a comment.
    std::size_t tail_begin;
    std::size_t tail_end;
  };

  std::vector<Surroundings> Survey(const SourceNode& node) const {
    std::vector<Surroundings> all;
    std::size_t at = node.body + (node.bracketed ? 1 : 0);
    for (const Entry& entry : node.former) {
      const std::size_t begin = entry.comma != kNowhere ? entry.comma + 1 : entry.value->end;
      const std::size_t next = &entry != &node.former.back() ? (&entry)[1].begin : node.end;
      const bool has_tail =
          LineEnd(begin) < next && Between(begin, LineEnd(begin)).find("/*") == text_.npos;
      all.push_back({at, begin, has_tail ? LineEnd(begin) : begin});
      at = all.back().tail_end;
    }
    all.push_back({at, at, at});
    return all;
  }

  /// What goes before an entry that does not follow the one that it did.
  std::string Separator(const SourceNode& node, const Entry& entry, bool first,
                        bool in_comment) const {
    const std::size_t model = node.former.empty() ? node.body : node.former.back().begin;
    const bool by_lines = !node.former.empty() && IsBlank(Between(LineStart(model), model));
    if (by_lines) return Cat("\n", Between(LineStart(model), model));
    if (in_comment || (entry.was == kNowhere && entry.key == nullptr && entry.value->block))
      return Cat("\n", Margin(node.body), "  ");
    return !first || text_[node.body + 1] == ' ' ? " " : "";
  }

  std::size_t RelayFlow(const SourceNode& node, Splicer& out) {
    const std::vector<Surroundings> around = Survey(node);
    const bool trailing_comma = !node.former.empty() && node.former.back().comma != kNowhere;
    bool in_comment = false;
    std::size_t passed = 0;
    // The lines of comment before entries that have gone stay.
    const auto pass_to = [&](std::size_t index) {
      for (; passed < index; ++passed) {
        const std::size_t end =
            std::max(LineStart(node.former[passed].begin), around[passed].lead + 1) - 1;
        if (IsBlank(Between(around[passed].lead, end))) continue;
        out.Copy(around[passed].lead, end);
        in_comment = true;
      }
    };
    out.Write(node.kind == Kind::kList ? "[" : "{");
    for (const Entry& entry : node.entries) {
      const bool first = &entry == node.entries.data();
      const bool comma = trailing_comma || &entry != &node.entries.back();
      if (entry.was == kNowhere) {
        const std::string lead = Separator(node, entry, first, std::exchange(in_comment, false));
        out.Write(Cat(lead, FlowEntry(entry, lead.size() > 1 ? lead.substr(1) : Margin(node.body)),
                      comma ? "," : ""));
        continue;
      }
      pass_to(entry.was);
      const Surroundings& own = around[passed++];
      const std::string_view lead = Between(own.lead, entry.begin);
      const bool usable =
          lead.find('\n') != lead.npos ? true : !in_comment && first == (entry.was == 0);
      if (!usable) out.Write(Separator(node, entry, first, in_comment));
      if (usable || !IsBlank(lead)) out.Copy(own.lead, entry.begin);
      const std::size_t end = OldEntry(node, entry, out);
      if (entry.comma != kNowhere) out.Copy(end, entry.comma);
      out.Write(comma ? "," : "");
      out.Copy(own.tail_begin, own.tail_end);
      in_comment = !IsBlank(Between(own.tail_begin, own.tail_end));
    }
    pass_to(node.former.size());
    const std::size_t close = node.end - (node.bracketed ? 1 : 0);
    if (in_comment && LineEnd(around.back().lead) > close)
      out.Write(Cat("\n", Margin(node.body), "  "));
    out.Copy(around.back().lead, close);
    out.Write(node.kind == Kind::kList ? "]" : "}");
    return node.end;
  }

  SourceTree& tree_;
  std::string_view text_;
  /// The values that an alias may name.
  std::unordered_set<const SourceNode*> intact_;
  /// Non-zero inside a value that has a new place, where anchors would be out of order.
  int moving_ = 0;
};

std::vector<Splice> SourceTree::Splices() {
  return top_.edited ? SourcePrinter(*this).Print() : std::vector<Splice>();
}

}  // namespace warren::authoring
