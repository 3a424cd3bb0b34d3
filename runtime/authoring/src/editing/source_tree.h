#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "editing/text_file.h"
#include "warren/json.h"

namespace warren::authoring {

/// One value of a file as it is written, with its place; or one that an edit has made.
struct SourceNode {
  enum class Kind : std::uint8_t { kNull, kScalar, kAlias, kList, kMap };
  static constexpr std::size_t kNowhere = SIZE_MAX;

  struct Entry {
    /// Null in a list.
    SourceNode* key = nullptr;
    SourceNode* value = nullptr;
    /// Its index in `former`, unless it is new.
    std::size_t was = kNowhere;
    /// Where it starts, where its ':' or '-' ends, and where the comma after it is.
    std::size_t begin = 0;
    std::size_t mark = kNowhere;
    std::size_t comma = kNowhere;
  };

  bool IsCollection() const { return kind == Kind::kList || kind == Kind::kMap; }

  Kind kind = Kind::kNull;
  /// Whether it is in the file. A copy of a key keeps its `begin` too.
  bool written = false;
  /// Whether it is laid out by indentation, or is to be where that is possible.
  bool block = false;
  /// False for the map in `[a: 1]`.
  bool bracketed = false;
  /// Whether its value is no longer what the file has.
  bool edited = false;
  /// Where its anchor or tag starts, where it does itself, and where its last token ends.
  std::size_t begin = kNowhere;
  std::size_t body = 0;
  std::size_t end = 0;
  /// With its '&'.
  std::string_view anchor = {};

  /// What a scalar means, and how it can be written inside brackets.
  std::string text = {};
  std::string spelling = {};
  const SourceNode* target = nullptr;
  SourceNode* parent = nullptr;
  std::vector<Entry> entries = {};
  /// As the file has them.
  std::vector<Entry> former = {};
};

/// A file's values, which can be edited and then turned into changes to its text. An edit affects
/// one place: what shared the value through an anchor keeps the old one.
class SourceTree {
 public:
  using KeyTest = FunctionRef<bool(const SourceNode& key)>;
  /// Where a value is. It lasts until its collection gains or loses an entry.
  struct Slot {
    SourceNode* holder;
    std::size_t index;
  };

  /// The file must outlive it, and have compiled.
  SourceTree(const SourceFile& file, const TemplateLimits& limits);
  SourceTree(const SourceTree&) = delete;
  SourceTree& operator=(const SourceTree&) = delete;

  /// False if the layout could not be followed. Nothing else may then be called.
  bool IsSound() const { return top_.entries.size() == 1; }
  Slot Root() { return {&top_, 0}; }

  /// The value, as one that may be edited and is no alias.
  SourceNode& Open(Slot slot);
  /// The same as a list: one value becomes a list of one, and none an empty list.
  SourceNode& OpenList(Slot slot, bool block);
  /// A key that only `<<` gives the map becomes its own.
  std::optional<Slot> Find(SourceNode& map, KeyTest is_it);
  /// Adds a key with no value, before the first that passes the test or else last.
  Slot Add(SourceNode& map, std::string_view key, KeyTest before = {});
  void Erase(SourceNode& map, KeyTest is_it);

  /// A value for `Replace` or `Insert`.
  SourceNode& Make(const Json& value, bool block = false);
  static void Replace(Slot slot, SourceNode& value);
  static void Insert(SourceNode& list, std::size_t index, SourceNode& item);
  /// Takes an item out of its list. It may be inserted elsewhere.
  static void Detach(SourceNode& item);

  std::vector<Splice> Splices();

 private:
  friend class SourceParser;
  friend class SourcePrinter;

  /// A new value that equals what the file has for `node`.
  SourceNode& CopyFormer(const SourceNode& node);
  /// The entries that `<<` gives a map, and that it does not override.
  static std::vector<SourceNode::Entry> Merged(const std::vector<SourceNode::Entry>& entries);
  void AddCopy(SourceNode& map, const SourceNode::Entry& entry);
  static void Touch(SourceNode& node);
  void Parse(const TemplateLimits& limits);

  const SourceFile& file_;
  std::deque<SourceNode> nodes_;
  /// A list that holds the file's one value.
  SourceNode top_ = {.kind = SourceNode::Kind::kList};
};

}  // namespace warren::authoring
