#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace warren::authoring {

/// Follows a file's maps and lists from its punctuation alone, so that a file past a limit is
/// refused before it is parsed. For valid YAML, no figure is above the true one.
class Outline {
 public:
  /// The ':' after `name`, outside brackets. `column` is where the key starts.
  void BlockKey(std::size_t column, std::string_view name);
  void Dash(std::size_t column);

  void OpenBracket(bool list);
  void CloseBracket();
  /// The ':' after `name`, inside brackets.
  void FlowKey(std::string_view name);
  void Comma();
  void Scalar();

  /// `on_collection` is false when a scalar follows, which is then what the anchor names.
  void Anchor(std::string_view name, bool on_collection);
  void Alias(std::string_view name);
  void NewDocument();

  /// How many maps and lists are open.
  std::size_t Depth() const { return open_.size(); }
  /// The entries of the file and of their `Children`, at any depth.
  std::size_t Entities() const { return entities_; }
  /// The values that aliases repeat.
  std::size_t Repeated() const { return repeated_; }

 private:
  enum class Role : std::uint8_t { kOther, kEntity, kEntities };
  struct Collection {
    bool list;
    bool bracketed;
    std::size_t column;
    /// Whether it is an entity, or a list of them.
    bool of_entities;
    std::string_view anchor;
    std::size_t values_before;
  };

  void EnterBlock(bool list, std::size_t column);
  void Open(bool list, bool bracketed, std::size_t column);
  void Close();
  void AddKey(std::string_view name, bool of_entity);
  void ExpectItem();

  std::vector<Collection> open_;
  /// What the next value is.
  Role role_ = Role::kEntities;
  std::string_view anchor_;
  /// The values in each anchored collection, with its aliases expanded.
  std::unordered_map<std::string_view, std::size_t> sizes_;
  std::size_t values_ = 0;
  std::size_t entities_ = 0;
  std::size_t repeated_ = 0;
};

}  // namespace warren::authoring
