#include "yaml/outline.h"

#include <utility>

#include "entities/keywords.h"
#include "warren/text.h"

namespace warren::authoring {

void Outline::BlockKey(std::size_t column, std::string_view name) {
  EnterBlock(false, column);
  AddKey(name, open_.back().of_entities);
}

void Outline::Dash(std::size_t column) {
  EnterBlock(true, column);
  ++values_;
  ExpectItem();
}

void Outline::OpenBracket(bool list) {
  Scalar();
  Open(list, true, 0);
  ExpectItem();
}

void Outline::CloseBracket() {
  Close();
  anchor_ = {};
  role_ = Role::kOther;
}

void Outline::FlowKey(std::string_view name) {
  if (!open_.back().list) return AddKey(name, open_.back().of_entities);
  // In `[a: b]`, the item is a map of one key.
  const bool entity = role_ == Role::kEntity;
  if (entity) ++entities_;
  AddKey(name, entity);
  --values_;
}

void Outline::Comma() { ExpectItem(); }

void Outline::Scalar() {
  if (!open_.empty() && open_.back().list && open_.back().bracketed) ++values_;
}

void Outline::Anchor(std::string_view name, bool on_collection) {
  sizes_.erase(name);
  if (on_collection) anchor_ = name;
}

void Outline::Alias(std::string_view name) {
  Scalar();
  const auto found = sizes_.find(name);
  const std::size_t size = found != sizes_.end() ? found->second : 1;
  values_ += size - 1;
  repeated_ += size;
}

void Outline::NewDocument() {
  while (!open_.empty() && !open_.back().bracketed) Close();
  role_ = Role::kEntities;
}

void Outline::EnterBlock(bool list, std::size_t column) {
  // A list may have the column of the key that holds it, and then ends at the next key.
  while (!open_.empty() && (open_.back().column > column ||
                            (open_.back().column == column && open_.back().list && !list))) {
    Close();
  }
  if (open_.empty() || open_.back().column != column || open_.back().list != list) {
    Open(list, false, column);
  }
}

void Outline::Open(bool list, bool bracketed, std::size_t column) {
  const bool of_entities = list ? role_ == Role::kEntities : role_ != Role::kOther;
  if (of_entities && !list) ++entities_;
  open_.push_back({list, bracketed, column, of_entities, std::exchange(anchor_, {}), values_});
}

void Outline::Close() {
  const Collection& done = open_.back();
  if (!done.anchor.empty()) sizes_[done.anchor] = 1 + values_ - done.values_before;
  open_.pop_back();
}

void Outline::AddKey(std::string_view name, bool of_entity) {
  values_ += 2;
  anchor_ = {};
  const bool children = of_entity && EqualIgnoringCase(name, keyword::kChildren);
  role_ = children ? Role::kEntities : Role::kOther;
}

void Outline::ExpectItem() {
  anchor_ = {};
  role_ = open_.back().list && open_.back().of_entities ? Role::kEntity : Role::kOther;
}

}  // namespace warren::authoring
