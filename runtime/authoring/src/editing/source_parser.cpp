// Builds a `SourceTree`. yaml-cpp says what each value is, and the prescan's tokens where it ends.

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/parser.h>

#include <sstream>
#include <unordered_map>

#include "editing/source_tree.h"
#include "yaml/prescan.h"

namespace warren::authoring {

class SourceParser final : public YAML::EventHandler {
 public:
  SourceParser(SourceTree& tree, std::vector<Token> tokens)
      : tree_(tree), text_(tree.file_.Text()), tokens_(std::move(tokens)) {}

  bool UsedEveryToken() const { return sound_ && next_ == tokens_.size(); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
    if (open_.empty()) return;
    const bool is_key = ExpectsKey();
    SourceNode& node = Begin(Kind::kNull, "", anchor);
    const bool announced = is_key || open_.back()->kind == Kind::kList ||
                           open_.back()->entries.back().mark != SourceNode::kNowhere;
    // Without a word of its own, what follows may be the next key.
    if (announced && Sees('s') && (is_key || !Sees(':', 1))) {
      node.text = node.spelling = Spelled(tokens_[next_]);
      TakeBody(node, 's');
    } else {
      node.spelling = "~";
    }
    Finish(node);
  }

  void OnScalar(const YAML::Mark& /*mark*/, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    SourceNode& node = Begin(Kind::kScalar, tag, anchor);
    node.text = Unmask(value);
    TakeBody(node, 's');
    const std::string_view raw = text_.substr(node.body, node.end - node.body);
    const bool plain = tag == "?";
    const bool fits =
        plain ? raw.find_first_of(raw.starts_with("<%") ? "\n" : "\n,[]{}:?") == raw.npos
              : raw.find_first_of("\"'") == 0 && raw.find('\n') == raw.npos;
    node.spelling = Cat(tag.ends_with(":binary") ? "!!binary " : "",
                        fits ? std::string(raw) : Json(node.text).ToString());
    Finish(node);
  }

  void OnAlias(const YAML::Mark& /*mark*/, YAML::anchor_t anchor) override {
    SourceNode& node = Begin(Kind::kAlias, "", YAML::NullAnchor);
    TakeBody(node, '*');
    node.target = anchors_.at(anchor);
    node.text = node.target->text;
    node.spelling = node.target->spelling;
    Finish(node);
  }

  void OnSequenceStart(const YAML::Mark& /*mark*/, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    OpenCollection(Begin(Kind::kList, tag, anchor), '[');
  }
  void OnSequenceEnd() override { CloseCollection(']'); }

  void OnMapStart(const YAML::Mark& /*mark*/, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    OpenCollection(Begin(Kind::kMap, tag, anchor), '{');
  }
  void OnMapEnd() override { CloseCollection('}'); }

 private:
  using Kind = SourceNode::Kind;

  bool Sees(char kind, std::size_t ahead = 0) const {
    return next_ + ahead < tokens_.size() && tokens_[next_ + ahead].kind == kind;
  }
  bool Take(char kind) {
    if (!Sees(kind)) return false;
    ++next_;
    return true;
  }
  std::string_view Spelled(const Token& token) const {
    return text_.substr(token.begin, token.end - token.begin);
  }
  std::size_t NextBegin() const {
    return next_ < tokens_.size() ? tokens_[next_].begin : text_.size();
  }
  std::size_t LastEnd() const { return next_ != 0 ? tokens_[next_ - 1].end : 0; }

  bool ExpectsKey() const {
    const SourceNode& map = *open_.back();
    return map.kind == Kind::kMap && (map.entries.empty() || map.entries.back().value != nullptr);
  }

  void TakeBody(SourceNode& node, char kind) {
    if (node.begin == node.end) node.begin = NextBegin();
    node.body = NextBegin();
    sound_ = Take(kind) && sound_;
    node.end = LastEnd();
  }

  /// Passes what announces a value, and its anchor and tag. It ends there until it has a body.
  SourceNode& Begin(Kind kind, std::string_view tag, YAML::anchor_t anchor) {
    SourceNode& holder = open_.empty() ? tree_.top_ : *open_.back();
    SourceNode& node = tree_.nodes_.emplace_back(SourceNode{.kind = kind, .written = true});
    node.parent = &holder;
    if (holder.kind == Kind::kMap && !ExpectsKey()) {
      holder.entries.back().value = &node;
      if (Take(':')) holder.entries.back().mark = LastEnd();
    } else {
      SourceNode::Entry& entry = holder.entries.emplace_back();
      entry = {.was = holder.entries.size() - 1, .begin = NextBegin()};
      (holder.kind == Kind::kMap ? entry.key : entry.value) = &node;
      if (holder.kind == Kind::kMap) Take('?');
      if (holder.kind == Kind::kList && holder.block && Take('-')) entry.mark = LastEnd();
    }
    bool tagged = tag.size() > 1;
    bool anchored = anchor != YAML::NullAnchor;
    node.begin = tagged || anchored ? NextBegin() : LastEnd();
    for (; (tagged && Sees('!')) || (anchored && Sees('&')); ++next_) {
      if (Sees('&')) node.anchor = Spelled(tokens_[next_]);
      (Sees('&') ? anchored : tagged) = false;
    }
    node.body = node.end = LastEnd();
    if (anchor != YAML::NullAnchor) anchors_[anchor] = &node;
    return node;
  }

  void Finish(const SourceNode& node) {
    SourceNode& holder = *node.parent;
    if (holder.bracketed && holder.entries.back().value == &node && Take(','))
      holder.entries.back().comma = LastEnd() - 1;
  }

  void OpenCollection(SourceNode& node, char bracket) {
    if (node.begin == node.end) node.begin = NextBegin();
    node.body = NextBegin();
    node.bracketed = Take(bracket);
    node.block = !node.bracketed && (open_.empty() || open_.back()->block);
    open_.push_back(&node);
  }

  void CloseCollection(char bracket) {
    SourceNode& node = *open_.back();
    open_.pop_back();
    if (node.bracketed) sound_ = Take(bracket) && sound_;
    node.end = LastEnd();
    node.former = node.entries;
    Finish(node);
  }

  SourceTree& tree_;
  std::string_view text_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  bool sound_ = true;
  std::vector<SourceNode*> open_;
  std::unordered_map<YAML::anchor_t, const SourceNode*> anchors_;
};

void SourceTree::Parse(const TemplateLimits& limits) {
  Reporter unheard(false);
  std::vector<Token> tokens;
  std::optional<Prescanned> scanned = Prescan(file_, limits, unheard, &tokens);
  if (!scanned) return;
  MarkDocument(scanned->masked);
  std::istringstream stream(std::move(scanned->masked));
  SourceParser handler(*this, std::move(tokens));
  YAML::Parser parser(stream);
  while (parser.HandleNextDocument(handler)) {
  }
  if (!handler.UsedEveryToken()) top_.entries.clear();
  top_.former = top_.entries;
}

}  // namespace warren::authoring
