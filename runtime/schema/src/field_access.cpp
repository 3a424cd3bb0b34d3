#include "warren/field_access.h"

#include <vector>

#include "warren/detail/codec/checks.h"
#include "warren/detail/codec/lifetime.h"
#include "warren/detail/codec/maps.h"
#include "warren/fields.h"
#include "warren/nesting.h"
#include "warren/text.h"

namespace warren {
namespace detail {
namespace {

// One field along a path, with the index or key of a repeated one.
struct Step {
  const FieldInfo* field;
  Raw subscript = {};
};

template <class Integer>
bool ParseBits(std::string_view text, std::uint64_t& bits) {
  const std::optional<Integer> number = ParseInteger<Integer>(text);
  bits = static_cast<std::uint64_t>(number.value_or(0));
  return number.has_value();
}

bool ParseSubscript(FieldKind kind, std::string_view text, Raw& subscript) {
  if (kind == FieldKind::kString) {
    subscript.text = text;
    return true;
  }
  if (kind == FieldKind::kBool) {
    subscript.number = text == "true" ? 1 : 0;
    return text == "true" || text == "false";
  }
  return IsSigned(kind) ? ParseBits<std::int64_t>(text, subscript.number)
                        : ParseBits<std::uint64_t>(text, subscript.number);
}

// Follows a path without changing anything. Where a write would create a value, it goes on through
// the defaults that the value would have, so that the write itself cannot fail.
class PathResolver {
 public:
  PathResolver(ConstView root, std::string_view path, bool writing)
      : root_(root), path_(path), rest_(path), writing_(writing), value_(root.data) {}

  std::optional<Refusal> Resolve() {
    for (const TypeInfo* type = root_.type;; type = leaf_->message) {
      const std::string_view name = rest_.substr(0, rest_.find_first_of(".["));
      rest_.remove_prefix(name.size());
      if (name.empty()) return Refusal{"W0310", "lacks a field name"};
      if (auto refusal = EnterField(*type, name)) return refusal;
      if (rest_.empty()) break;
      if (rest_[0] != '.') return Refusal{"W0310", "indexes a field that is not a list or a map"};
      if (leaf_->kind != FieldKind::kMessage) {
        return Refusal{"W0310", "goes on past '" + std::string(name) + "', which has no fields"};
      }
      rest_.remove_prefix(1);
    }
    if (leaf_->kind != FieldKind::kMessage) return {};
    return Refusal{"W0310", "is a whole message; name one of its fields"};
  }

  const FieldInfo& Leaf() const { return *leaf_; }
  const void* Address() const { return value_; }
  const std::vector<Step>& Steps() const { return steps_; }

  Diagnostic Error(const Refusal& refusal) const {
    return {refusal.code,
            std::string(root_.type->full_name) + '.' + std::string(path_) + ' ' + refusal.reason};
  }

 private:
  std::optional<Refusal> EnterField(const TypeInfo& type, std::string_view name) {
    for (const TypeInfo* owner = &type; owner != nullptr; owner = owner->base) {
      for (const FieldInfo& field : owner->fields) {
        if (field.name == name) return Enter(*owner, field);
      }
      if (owner->base != nullptr) Enter(*owner, owner->fields.front());
    }
    std::vector<std::string_view> names;
    for (const TypeInfo* owner = &type; owner != nullptr; owner = owner->base) {
      for (const FieldInfo& field : owner->fields) names.push_back(field.name);
    }
    return Refusal{"W0311", "does not exist: " + std::string(type.name) + " has no field '" +
                                std::string(name) + "'" + DidYouMean(name, names)};
  }

  std::optional<Refusal> Enter(const TypeInfo& owner, const FieldInfo& field) {
    steps_.push_back({&field});
    leaf_ = &field;
    nesting_ = nesting_.Into(field);
    if (writing_ && nesting_.TooDeep()) return NestedTooDeep();
    if (!IsRepeated(field)) {
      const bool inactive = field.shape == FieldShape::kOneof && !IsActiveMember(field, value_);
      value_ = ValueAddress({owner, inactive ? Defaults(owner) : value_}, field);
      return {};
    }
    // A key may hold any character, so it ends at the first bracket that can end it.
    std::size_t close = rest_.find("].");
    if (close == std::string_view::npos && rest_.ends_with(']')) close = rest_.size() - 1;
    if (!rest_.starts_with('[') || close == std::string_view::npos) {
      return Refusal{"W0310",
                     "needs an index or key in brackets after '" + std::string(field.name) + "'"};
    }
    const bool map = field.shape == FieldShape::kMap;
    Raw& subscript = steps_.back().subscript;
    if (!ParseSubscript(map ? KeyField(field).kind : FieldKind::kUInt64, rest_.substr(1, close - 1),
                        subscript)) {
      return Refusal{"W0310", map ? "has a key of the wrong type" : "has a malformed index"};
    }
    rest_.remove_prefix(close + 1);
    return map ? EnterEntry(field, subscript) : EnterElement(field, subscript.number);
  }

  std::optional<Refusal> EnterElement(const FieldInfo& field, std::uint64_t index) {
    const std::size_t size = ListSize(field, value_);
    if (index < size) {
      value_ = ListAt(field, value_, index);
      return {};
    }
    if (!writing_ || index > size || field.shape == FieldShape::kArray) {
      return Refusal{"W0312", "does not exist: '" + std::string(field.name) + "' has " +
                                  std::to_string(size) + " elements"};
    }
    return EnterNew(field);
  }

  std::optional<Refusal> EnterEntry(const FieldInfo& field, const Raw& key) {
    if (const void* entry = FindEntry(field, value_, key)) {
      value_ = entry;
    } else if (!writing_) {
      return Refusal{"W0312", "does not exist: '" + std::string(field.name) + "' has no such key"};
    } else if (auto bad_key = CheckValue(KeyField(field), key, /*check_range=*/false)) {
      bad_key->reason = "has a key that " + bad_key->reason;
      return bad_key;
    } else if (auto full = EnterNew(field)) {
      return full;
    }
    leaf_ = &MappedField(field);
    nesting_ = nesting_.Into(*leaf_);
    value_ = Offset(value_, leaf_->layout.offset);
    return {};
  }

  std::optional<Refusal> EnterNew(const FieldInfo& field) {
    if (field.max_count != 0 && ListSize(field, value_) >= field.max_count) {
      return TooManyElements(field);
    }
    if (field.kind == FieldKind::kMessage) value_ = Defaults(*field.message);
    return {};
  }

  ConstView root_;
  std::string_view path_;
  std::string_view rest_;
  bool writing_;
  const void* value_;
  const FieldInfo* leaf_ = nullptr;
  std::vector<Step> steps_;
  Nesting nesting_;
};

void* FindOrAddEntry(const FieldInfo& map, void* message, const Raw& key) {
  if (FindEntry(map, message, key) == nullptr) {
    const Draft entry({*map.message, Defaults(*map.message)});
    StoreRaw(KeyField(map), MarkPresent(entry.Get(), KeyField(map)), key);
    PutEntry(map, message, entry.Get().data);
  }
  return const_cast<void*>(FindEntry(map, message, key));
}

// Makes every value along a resolved path exist, and returns the address of the last.
void* Create(View message, const std::vector<Step>& steps) {
  for (const auto& [field, subscript] : steps) {
    if (field->shape == FieldShape::kMap) {
      const View entry(*field->message, FindOrAddEntry(*field, message.data, subscript));
      message.type = MappedField(*field).message;
      message.data = MarkPresent(entry, MappedField(*field));
      continue;
    }
    if (!IsRepeated(*field)) {
      message.data = MarkPresent(message, *field);
    } else {
      if (subscript.number == ListSize(*field, message.data)) {
        ResizeList(*field, message.data, subscript.number + 1);
      }
      message.data = ListAt(*field, message.data, subscript.number);
    }
    message.type = field->message;
  }
  return message.data;
}

}  // namespace
}  // namespace detail

namespace {

Diagnostic NoMessage(std::string_view path) {
  return {"W0312", "there is no message to find '" + std::string(path) +
                       "' in, as when a component is absent"};
}

}  // namespace

Result<Scalar> GetField(ConstView message, std::string_view path) {
  if (message.data == nullptr) return NoMessage(path);
  detail::PathResolver resolver(message, path, /*writing=*/false);
  if (const auto refusal = resolver.Resolve()) return resolver.Error(*refusal);
  return ReadScalar(resolver.Leaf(), resolver.Address());
}

Status SetField(View message, std::string_view path, const Scalar& value) {
  if (message.data == nullptr) return NoMessage(path);
  detail::PathResolver resolver(message, path, /*writing=*/true);
  detail::Raw raw;
  std::optional<detail::Refusal> refusal = resolver.Resolve();
  if (!refusal) refusal = detail::ConvertScalar(resolver.Leaf(), value, raw);
  if (!refusal) refusal = detail::CheckValue(resolver.Leaf(), raw, /*check_range=*/true);
  if (refusal) return resolver.Error(*refusal);
  detail::StoreRaw(resolver.Leaf(), detail::Create(message, resolver.Steps()), raw);
  return {};
}

}  // namespace warren
