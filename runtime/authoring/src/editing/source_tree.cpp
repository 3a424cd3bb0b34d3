#include "editing/source_tree.h"

#include <algorithm>
#include <unordered_set>

#include "text.h"

namespace warren::authoring {
namespace {

using Entry = SourceNode::Entry;
using Kind = SourceNode::Kind;

const SourceNode& Resolved(const SourceNode& node) {
  return node.kind == Kind::kAlias ? *node.target : node;
}

bool IsMerge(const Entry& entry) { return entry.key != nullptr && entry.key->spelling == "<<"; }

}  // namespace

SourceTree::SourceTree(const SourceFile& file, const TemplateLimits& limits) : file_(file) {
  Parse(limits);
}

void SourceTree::Touch(SourceNode& node) {
  for (SourceNode* each = &node; each != nullptr; each = each->parent) each->edited = true;
}

std::vector<Entry> SourceTree::Merged(const std::vector<Entry>& entries) {
  std::vector<Entry> merged;
  const auto merge = std::ranges::find_if(entries, IsMerge);
  if (merge == entries.end()) return merged;
  std::unordered_set<std::string_view> seen;
  for (const Entry& entry : entries) seen.insert(entry.key->text);
  const SourceNode& sources = Resolved(*merge->value);
  for (const Entry& source : sources.kind == Kind::kList ? sources.former : std::vector{*merge}) {
    const std::vector<Entry>& own = Resolved(*source.value).former;
    for (const std::vector<Entry>& offered : {own, Merged(own)}) {
      for (const Entry& entry : offered) {
        if (seen.insert(entry.key->text).second) merged.push_back(entry);
      }
    }
  }
  return merged;
}

void SourceTree::AddCopy(SourceNode& map, const Entry& entry) {
  SourceNode& value = CopyFormer(*entry.value);
  value.parent = &map;
  map.entries.push_back({entry.key != nullptr ? &CopyFormer(*entry.key) : nullptr, &value});
}

SourceNode& SourceTree::CopyFormer(const SourceNode& node) {
  const SourceNode& source = Resolved(node);
  SourceNode& copy = nodes_.emplace_back(SourceNode{.kind = source.kind,
                                                    .begin = source.begin,
                                                    .text = source.text,
                                                    .spelling = source.spelling});
  for (const Entry& entry : source.former) {
    if (!IsMerge(entry)) AddCopy(copy, entry);
  }
  for (const Entry& entry : Merged(source.former)) AddCopy(copy, entry);
  return copy;
}

SourceNode& SourceTree::Open(Slot slot) {
  SourceNode& value = *slot.holder->entries[slot.index].value;
  if (value.kind != Kind::kAlias) return value;
  SourceNode& own = value.target->kind == Kind::kMap ? Make(Json::Object()) : CopyFormer(value);
  if (own.kind == Kind::kMap) {
    // What is not edited goes on following the anchor.
    SourceNode& key = Make("<<");
    key.spelling = "<<";
    own.entries.push_back({&key, &value});
  }
  Replace(slot, own);
  return own;
}

SourceNode& SourceTree::OpenList(Slot slot, bool block) {
  SourceNode& value = Open(slot);
  if (value.kind == Kind::kList && !value.entries.empty()) return value;
  SourceNode& list = Make(Json::Array(), block);
  Replace(slot, list);
  if (value.kind == Kind::kScalar || value.kind == Kind::kMap) Insert(list, 0, value);
  return list;
}

std::optional<SourceTree::Slot> SourceTree::Find(SourceNode& map, KeyTest is_it) {
  for (std::size_t i = 0; i < map.entries.size(); ++i) {
    if (!IsMerge(map.entries[i]) && is_it(*map.entries[i].key)) return Slot{&map, i};
  }
  for (const Entry& entry : Merged(map.entries)) {
    if (!is_it(*entry.key)) continue;
    AddCopy(map, entry);
    Touch(map);
    return Slot{&map, map.entries.size() - 1};
  }
  return {};
}

SourceTree::Slot SourceTree::Add(SourceNode& map, std::string_view key, KeyTest before) {
  const auto place = std::ranges::find_if(
      map.entries, [&](const Entry& entry) { return before && before(*entry.key); });
  const auto index = static_cast<std::size_t>(place - map.entries.begin());
  map.entries.insert(place, {&Make(key), nullptr});
  Replace({&map, index}, Make({}));
  return {&map, index};
}

void SourceTree::Erase(SourceNode& map, KeyTest is_it) {
  const auto matches = [&](const Entry& entry) { return !IsMerge(entry) && is_it(*entry.key); };
  if (std::erase_if(map.entries, matches) != 0) Touch(map);
  const std::vector<Entry> merged = Merged(map.entries);
  if (std::ranges::none_of(merged, matches)) return;
  std::erase_if(map.entries, IsMerge);
  for (const Entry& entry : merged) {
    if (!matches(entry)) AddCopy(map, entry);
  }
  Touch(map);
}

SourceNode& SourceTree::Make(const Json& value, bool block) {
  SourceNode& node = nodes_.emplace_back(SourceNode{.block = block, .text = value.Text()});
  if (value.Is(Json::Kind::kArray) || value.Is(Json::Kind::kObject)) {
    node.kind = value.Is(Json::Kind::kArray) ? Kind::kList : Kind::kMap;
    for (const Json& item : value.Items()) {
      node.entries.push_back({node.kind == Kind::kMap ? &Make(item.Key()) : nullptr, &Make(item)});
      node.entries.back().value->parent = &node;
    }
    return node;
  }
  node.kind = value.Is(Json::Kind::kNull) ? Kind::kNull : Kind::kScalar;
  node.spelling = file_.IsJson()             ? value.ToString()
                  : node.kind == Kind::kNull ? "~"
                                             : value.ToYaml();
  if (file_.IsJson() && value.Is(Json::Kind::kBytes)) {
    // JSON has no tags, so one is used only for what is not text.
    const std::string bytes = DecodeBase64(value.Text()).value_or("");
    node.spelling = IsValidUtf8(bytes) ? Json(bytes).ToString() : "!!binary " + node.spelling;
  }
  return node;
}

void SourceTree::Replace(Slot slot, SourceNode& value) {
  slot.holder->entries[slot.index].value = &value;
  value.parent = slot.holder;
  Touch(*slot.holder);
}

void SourceTree::Insert(SourceNode& list, std::size_t index, SourceNode& item) {
  list.entries.emplace(list.entries.begin() + static_cast<std::ptrdiff_t>(index));
  Replace({&list, index}, item);
}

void SourceTree::Detach(SourceNode& item) {
  if (item.parent == nullptr) return;
  std::erase_if(item.parent->entries, [&](const Entry& entry) { return entry.value == &item; });
  Touch(*std::exchange(item.parent, nullptr));
}

}  // namespace warren::authoring
