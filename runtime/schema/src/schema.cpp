#include "warren/schema.h"

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>

#include "warren/errors.h"
#include "warren/text.h"

namespace warren {
namespace {

constexpr int kSpellingCount = 3;
constexpr int kNoMatch = 2 * kSpellingCount;

// The full name, the short name, and the short name without `Component`.
std::array<std::string_view, kSpellingCount> Spellings(std::string_view full_name) {
  constexpr std::string_view kSuffix = "Component";
  const std::string_view name = full_name.substr(full_name.rfind('.') + 1);
  const bool suffixed = name.size() > kSuffix.size() && name.ends_with(kSuffix);
  return {full_name, name, suffixed ? name.substr(0, name.size() - kSuffix.size()) : name};
}

// The first rule by which `name` means `type`, counting from 0.
int RuleOf(const TypeInfo& type, std::string_view name) {
  int rule = kNoMatch;
  const auto consider = [&](std::string_view full_name, int first_rule) {
    const auto spellings = Spellings(full_name);
    for (int i = 0; i < kSpellingCount; ++i) {
      if (spellings[i] == name) rule = std::min(rule, first_rule + i);
    }
  };
  consider(type.full_name, 0);
  for (const std::string_view old_name : type.renamed_from) consider(old_name, kSpellingCount);
  return rule;
}

template <class Info>
void SortDistinct(std::vector<const Info*>& infos) {
  std::sort(infos.begin(), infos.end(), [](const Info* a, const Info* b) {
    return a->full_name != b->full_name ? a->full_name < b->full_name : std::less<>()(a, b);
  });
  infos.erase(std::unique(infos.begin(), infos.end()), infos.end());
}

Diagnostic Clash(std::string_view first, std::string_view second, const std::string& how) {
  if (first == second) {
    return Error("W0320", "two types are called ", first,
                 "; rename one, or generate its file in one module only");
  }
  return Error("W0320", first, " and ", second, " ", how);
}

const char* Noun(TypeKind kind) {
  if (kind == TypeKind::kComponent) return "component";
  return kind == TypeKind::kEvent ? "event" : "struct";
}

bool CanNameEntities(const TypeInfo& type) {
  return std::any_of(type.fields.begin(), type.fields.end(), [](const FieldInfo& field) {
    return field.name == "name" && field.kind == FieldKind::kString &&
           (field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional);
  });
}

std::vector<const TypeInfo*> ReachNeeds(const TypeInfo& type) {
  std::vector<const TypeInfo*> found = {&type};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const TypeInfo* needed : found[i]->needs) {
      if (std::find(found.begin(), found.end(), needed) == found.end()) found.push_back(needed);
    }
  }
  found.erase(found.begin());
  return found;
}

}  // namespace

struct Schema::Index {
  std::vector<const TypeInfo*> types;
  std::vector<const EnumInfo*> enums;
  std::unordered_map<TypeId, const TypeInfo*> by_id;
  std::unordered_multimap<std::string_view, const TypeInfo*> by_name;
  std::unordered_map<const TypeInfo*, std::vector<const TypeInfo*>> needs;
};

Schema::Schema() : index_(std::make_shared<Index>()) {}

std::span<const TypeInfo* const> Schema::Types() const { return index_->types; }
std::span<const EnumInfo* const> Schema::Enums() const { return index_->enums; }

Result<Schema> Schema::Create(std::span<const FileInfo* const> files) {
  const auto index = std::make_shared<Index>();
  for (const FileInfo* file : files) {
    index->types.insert(index->types.end(), file->types.begin(), file->types.end());
    index->enums.insert(index->enums.end(), file->enums.begin(), file->enums.end());
  }
  SortDistinct(index->types);
  SortDistinct(index->enums);

  Status status;
  for (std::size_t i = 1; i < index->enums.size(); ++i) {
    const std::string_view name = index->enums[i]->full_name;
    if (name == index->enums[i - 1]->full_name) status.Add(Clash(name, name, {}));
  }
  for (const TypeInfo* type : index->types) {
    const TypeInfo* holder = index->by_id.emplace(type->id, type).first->second;
    if (holder != type) {
      status.Add(Clash(holder->full_name, type->full_name, "have the same id; rename one"));
    }
    for (const std::string_view name : Spellings(type->full_name)) {
      index->by_name.emplace(name, type);
    }
    if (!type->needs.empty()) index->needs.emplace(type, ReachNeeds(*type));
  }
  for (const TypeInfo* type : index->types) {
    for (const std::string_view old_name : type->renamed_from) {
      // A type that bears the name today keeps it.
      const TypeInfo* holder = index->by_id.emplace(TypeIdOf(old_name), type).first->second;
      if (holder != type && holder->full_name != old_name) {
        status.Add(Clash(holder->full_name, type->full_name,
                         "are both renamed from " + std::string(old_name) + "; keep one"));
      }
      for (const std::string_view name : Spellings(old_name)) index->by_name.emplace(name, type);
    }
  }
  if (!status) return status;

  Schema schema;
  schema.index_ = index;
  const auto identifiers = schema.Candidates("Identifier", TypeKind::kComponent);
  if (identifiers.size() == 1 && CanNameEntities(*identifiers[0])) {
    schema.identifier_ = identifiers[0];
  }
  return schema;
}

const TypeInfo* Schema::Find(TypeId id) const {
  const auto found = index_->by_id.find(id);
  return found == index_->by_id.end() ? nullptr : found->second;
}

std::span<const TypeInfo* const> Schema::NeedsOf(const TypeInfo& type) const {
  if (type.needs.empty()) return {};
  const auto found = index_->needs.find(&type);
  if (found == index_->needs.end()) return {};
  return found->second;
}

std::vector<const TypeInfo*> Schema::Candidates(std::string_view name, TypeKind kind) const {
  std::vector<const TypeInfo*> candidates;
  std::pair<bool, int> best = {true, kNoMatch};
  const auto [first, last] = index_->by_name.equal_range(name);
  for (auto entry = first; entry != last; ++entry) {
    const TypeInfo* type = entry->second;
    if (type->kind != kind) continue;
    const int rule = RuleOf(*type, name);
    const std::pair<bool, int> rank = {type->built_in && rule != 0, rule};
    if (rank < best) {
      best = rank;
      candidates.clear();
    }
    if (rank == best) candidates.push_back(type);
  }
  SortDistinct(candidates);
  return candidates;
}

Result<const TypeInfo*> Schema::Resolve(std::string_view name, TypeKind kind) const {
  const std::vector<const TypeInfo*> candidates = Candidates(name, kind);
  if (candidates.size() == 1) return candidates[0];
  const std::string quoted = "'" + std::string(name) + "'";
  if (!candidates.empty()) {
    std::string message = quoted + " is ambiguous; write one of ";
    for (const TypeInfo* type : candidates) {
      if (type != candidates[0]) message += ", ";
      message += type->full_name;
    }
    return Error("W0322", message);
  }
  std::vector<std::string_view> names;
  for (const TypeInfo* type : index_->types) {
    if (type->kind != kind) continue;
    for (const std::string_view spelling : Spellings(type->full_name)) names.push_back(spelling);
  }
  return Error("W0321", "there is no ", Noun(kind), " called ", quoted, DidYouMean(name, names));
}

}  // namespace warren
