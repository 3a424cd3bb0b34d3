#include "yaml/tree_builder.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <exception>
#include <memory>
#include <sstream>
#include <unordered_map>

#include "yaml/prescan.h"

namespace warren::authoring {
namespace {

constexpr std::string_view kStandardTag = "tag:yaml.org,2002:";
constexpr std::size_t kBytesPerValue = 16;

// The only way to stop yaml-cpp from inside a handler. The fault has been reported.
struct Stop : std::exception {};

// A node, with its size and height once aliases are expanded.
struct Measured {
  YamlNode node;
  std::size_t weight = 1;
  std::size_t height = 0;
};

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(const SourceFile& file, const TemplateLimits& limits,
              std::pmr::memory_resource& arena, Reporter& reporter, int shift)
      : file_(file), limits_(limits), arena_(arena), reporter_(reporter), shift_(shift) {}

  YamlNode Root() const { return root_.value_or(YamlNode{{&file_}}); }

  Place PlaceOf(const YAML::Mark& mark, std::size_t length = 1) const {
    const int offset = std::clamp(mark.pos + shift_, 0, static_cast<int>(file_.Text().size()));
    return {&file_, static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(length)};
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp yields empty documents for ever at a token that it cannot use.
    if (mark.pos == document_.pos) Fail(code::kSyntax, PlaceOf(mark), "this is not expected here");
    document_ = mark;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    YamlNode node = {PlaceOf(mark)};
    const std::string_view word = NullWordAt(node.offset);
    if (!word.empty()) {
      node.length = static_cast<std::uint32_t>(word.size());
      if (ExpectsKey()) node.kind = YamlNode::Kind::kScalar;
      if (ExpectsKey() || (word != "~" && !file_.IsJson())) SetText(node, word);
    } else if (!open_.empty() && !ExpectsKey()) {
      // The mark is that of the next token, which may be far below.
      static_cast<Place&>(node) =
          open_.back().self.node.IsMap() ? Place(pending_.back()) : DashBefore(node.offset);
    }
    Add({node}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    YamlNode node = {PlaceOf(mark, value.size() + (tag == "!" ? 2 : 0))};
    node.kind = YamlNode::Kind::kScalar;
    node.style = StyleOf(tag, node);
    SetText(node, Unmask(value));
    Add({node, 1 + value.size() / kBytesPerValue}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      Fail(code::kSyntax, PlaceOf(mark), "this alias is inside its own anchor; move it outside");
    }
    aliased_ += found->second.weight;
    if (aliased_ > limits_.max_alias_values) {
      Fail(code::kLimit, PlaceOf(mark), TooRepetitive(limits_.max_alias_values));
    }
    CheckDepth(found->second.height, mark);
    Add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Open(YamlNode::Kind::kList, mark, tag, anchor);
  }
  void OnSequenceEnd() override { Close(Pending()); }

  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Open(YamlNode::Kind::kMap, mark, tag, anchor);
  }
  void OnMapEnd() override { Close<Pair>(MakePairs(Pending())); }

 private:
  struct Collection {
    Measured self;
    YAML::anchor_t anchor;
    std::size_t first;
  };

  [[noreturn]] void Fail(std::string_view code, const Place& place, std::string message) {
    reporter_.Error(code, place, std::move(message));
    throw Stop();
  }

  std::span<const YamlNode> Pending() const {
    return std::span(pending_).subspan(open_.back().first);
  }
  bool ExpectsKey() const {
    return !open_.empty() && open_.back().self.node.IsMap() && Pending().size() % 2 == 0;
  }

  Place DashBefore(std::size_t offset) const {
    std::string_view before = file_.Text().substr(0, offset);
    std::size_t last = before.find_last_not_of(" \t\n");
    // Comments may lie between.
    while (last != std::string_view::npos &&
           (before.size() == file_.Text().size() || before.find('\n', last) != before.npos)) {
      const std::size_t line = before.rfind('\n', last) + 1;
      const std::size_t comment = before.find('#', line);
      if (comment == std::string_view::npos) break;
      before = before.substr(0, comment);
      last = before.find_last_not_of(" \t\n");
    }
    return {&file_, static_cast<std::uint32_t>(std::min(last, offset)), 1};
  }

  // yaml-cpp reports these words as it does a missing value, but a key or a string needs the text.
  std::string_view NullWordAt(std::size_t offset) const {
    const std::string_view rest = file_.Text().substr(offset);
    for (const std::string_view word : {"~", "null", "Null", "NULL"}) {
      if (!rest.starts_with(word)) continue;
      const std::size_t next = rest.find_first_not_of(" \t", word.size());
      const std::string_view ends = ExpectsKey() ? ":" : "\n#,]}";
      if (next == std::string_view::npos || ends.find(rest[next]) != std::string_view::npos) {
        return word;
      }
    }
    return {};
  }

  YamlNode::Style StyleOf(std::string_view tag, const Place& place) {
    if (tag == "?" || tag.empty()) return YamlNode::Style::kPlain;
    if (tag == "!") return YamlNode::Style::kQuoted;
    if (!tag.starts_with(kStandardTag)) {
      Fail(code::kSyntax, place, "a value that starts with '!' is a YAML tag; put it in quotes");
    }
    return tag.ends_with(":binary") ? YamlNode::Style::kBinary : YamlNode::Style::kQuoted;
  }

  template <class T>
  void Store(YamlNode& node, std::span<const T> items) {
    node.size = static_cast<std::uint32_t>(items.size());
    if (items.empty()) return;
    T* copy = static_cast<T*>(arena_.allocate(items.size_bytes(), alignof(T)));
    std::uninitialized_copy(items.begin(), items.end(), copy);
    node.data = copy;
  }
  void SetText(YamlNode& node, std::string_view text) { Store<char>(node, text); }

  void CheckDepth(std::size_t height, const YAML::Mark& mark) {
    if (open_.size() + height > limits_.max_nesting) {
      Fail(code::kLimit, PlaceOf(mark), TooDeep(limits_.max_nesting));
    }
  }

  void CheckOnlyDocument(const Place& place) {
    if (!open_.empty() || !root_) return;
    const std::string_view start = file_.Text().substr(PlaceOf(document_).offset);
    Fail(code::kSyntax, place,
         start.starts_with("---")
             ? "a second document starts here; write several entities as one list"
             : "this is outside the entity above; check the indentation of the file's first line "
               "and the brackets");
  }

  void Open(YamlNode::Kind kind, const YAML::Mark& mark, const std::string& tag,
            YAML::anchor_t anchor) {
    YamlNode node = {PlaceOf(mark)};
    node.kind = kind;
    node.style = StyleOf(tag, node);
    CheckOnlyDocument(node);
    CheckDepth(1, mark);
    open_.push_back({{node, 1, 1}, anchor, pending_.size()});
  }

  template <class T>
  void Close(std::span<const T> items) {
    Collection done = open_.back();
    Store(done.self.node, items);
    open_.pop_back();
    pending_.resize(done.first);
    Add(done.self, done.anchor);
  }

  void Add(const Measured& value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = value;
    if (open_.empty()) {
      if (value.node.IsNull()) return;
      CheckOnlyDocument(value.node);
      root_ = value.node;
      return;
    }
    if (ExpectsKey() && !value.node.IsScalar()) {
      Fail(code::kSyntax, value.node, "a name is expected here, before the ':'");
    }
    pending_.push_back(value.node);
    Measured& parent = open_.back().self;
    parent.weight += value.weight;
    parent.height = std::max(parent.height, value.height + 1);
  }

  std::vector<Pair> MakePairs(std::span<const YamlNode> nodes) {
    std::vector<Pair> pairs;
    std::unordered_map<std::string_view, const YamlNode*> keys;
    const YamlNode* merged = nullptr;
    for (std::size_t i = 0; i + 1 < nodes.size(); i += 2) {
      const YamlNode& key = nodes[i];
      if (const auto [first, added] = keys.emplace(key.Text(), &key); !added) {
        reporter_.Duplicate(key.Text(), *first->second, key);
      } else if (key.Text() == "<<" && key.style == YamlNode::Style::kPlain) {
        merged = &nodes[i + 1];
      } else {
        pairs.push_back({key, nodes[i + 1]});
      }
    }
    if (merged == nullptr) return pairs;
    for (const YamlNode& source : merged->IsList() ? merged->Items() : std::span(merged, 1)) {
      if (!source.IsMap()) Fail(code::kSyntax, *merged, "'<<' needs a map, as in '<<: *anchor'");
      for (const Pair& pair : source.Pairs()) {
        if (keys.emplace(pair.key.Text(), &pair.key).second) pairs.push_back(pair);
      }
    }
    return pairs;
  }

  const SourceFile& file_;
  const TemplateLimits& limits_;
  std::pmr::memory_resource& arena_;
  Reporter& reporter_;
  /// Turns an offset in the parser's input into one in the file.
  int shift_;
  YAML::Mark document_ = YAML::Mark::null_mark();
  std::optional<YamlNode> root_;
  std::vector<Collection> open_;
  /// The finished children of every open collection.
  std::vector<YamlNode> pending_;
  std::unordered_map<YAML::anchor_t, Measured> anchors_;
  std::size_t aliased_ = 0;
};

std::string Explain(const std::string& fault) {
  namespace yaml = YAML::ErrorMsg;
  if (fault == yaml::MAP_VALUE) {
    return "a ':' is not expected here; check this line's indentation and the ':' of the line "
           "above, and put text that contains ': ' in quotes";
  }
  if (fault == yaml::END_OF_MAP || fault == yaml::END_OF_SEQ || fault == yaml::BLOCK_ENTRY) {
    return "this does not fit the lines above; check its indentation, its '-' and its quotes";
  }
  if (fault == yaml::END_OF_MAP_FLOW || fault == yaml::END_OF_SEQ_FLOW || fault == yaml::FLOW_END) {
    return "this is not expected here; check the commas and brackets before it";
  }
  if (fault.starts_with(yaml::UNKNOWN_ANCHOR)) {
    return "no anchor of this name is defined above; put text that starts with '*' in quotes";
  }
  if (fault.starts_with(yaml::INVALID_ESCAPE) || fault == yaml::INVALID_HEX) {
    return "'\\' starts an escape inside double quotes; write '\\\\', or use single quotes";
  }
  return Cat("this is not valid YAML (", fault, "); put text with punctuation in quotes");
}

}  // namespace

std::optional<YamlNode> BuildTree(const SourceFile& file, const TemplateLimits& limits,
                                  std::pmr::memory_resource& arena, Reporter& reporter) {
  std::optional<Prescanned> scanned = Prescan(file, limits, reporter);
  if (!scanned) return std::nullopt;

  TreeBuilder builder(file, limits, arena, reporter, MarkDocument(scanned->masked));
  std::istringstream stream(std::move(scanned->masked));
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
    return builder.Root();
  } catch (const Stop&) {
    return std::nullopt;
  } catch (const YAML::Exception& fault) {
    if (fault.msg == YAML::ErrorMsg::BAD_FILE) {
      reporter.Error(code::kLimit, builder.PlaceOf(fault.mark),
                     "this nests deeper than the YAML parser can read; move part into another "
                     "template");
    } else if (scanned->open_bracket && scanned->hiding_comment) {
      reporter.Error(code::kSyntax, *scanned->hiding_comment,
                     "this '#' starts a comment, which hides the closing bracket; put the value "
                     "in quotes, as in \"#ff8800\"");
    } else if (scanned->open_bracket) {
      reporter.Error(code::kSyntax, *scanned->open_bracket,
                     "this bracket is never closed; add its partner");
    } else {
      reporter.Error(code::kSyntax, builder.PlaceOf(fault.mark), Explain(fault.msg));
    }
    return std::nullopt;
  }
}

}  // namespace warren::authoring
