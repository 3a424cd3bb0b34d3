#include "values/defaults.h"

#include "values/scalar_reader.h"
#include "values/value_reader.h"
#include "warren/fields.h"

namespace warren::authoring {

void Defaults::Load(const std::vector<const YamlNode*>& roots) {
  std::vector<const TypeInfo*> types;
  for (const YamlNode* root : roots) AddEntries(*root, types);
  for (const TypeInfo* type : types) Of(*type);
}

void Defaults::AddEntries(const YamlNode& root, std::vector<const TypeInfo*>& types) {
  if (!root.IsMap() && !root.IsNull()) {
    context_.reporter.Error(code::kShape, root,
                            "a defaults file is a map from message names to their fields, but "
                            "this is " +
                                Describe(root));
  }
  std::unordered_map<const TypeInfo*, const Pair*> own;
  for (const Pair& pair : root.Pairs()) {
    const TypeInfo* type = context_.names.Message(pair.key);
    if (type == nullptr) continue;
    if (const auto [first, added] = own.emplace(type, &pair); added) {
      entries_[type].push_back(&pair);
      types.push_back(type);
    } else {
      context_.reporter.Duplicate(type->name, first->second->key, pair.key);
    }
  }
}

const Defaults::Message& Defaults::Of(const TypeInfo& type) {
  if (const auto found = messages_.find(&type); found != messages_.end()) return found->second;
  // Registered first, because the type's own entry completes a short array from it.
  Message& message = messages_.emplace(&type, Message{{}, Value(type)}).first->second;
  if (entries_.empty()) return message;
  const auto add = [&](const ValuePatch& patch) {
    if (Apply(patch, message.value)) message.patch.bytes += patch.bytes;
  };

  // Lists, optional messages and oneof members take their defaults when something writes them.
  for (const FieldInfo& field : type.fields) {
    if (field.kind != FieldKind::kMessage) continue;
    if (field.shape != FieldShape::kSingle && field.shape != FieldShape::kArray) continue;
    const ValuePatch& nested = Of(*field.message).patch;
    if (nested.bytes.empty()) continue;
    ValuePatch patch;
    if (field.shape == FieldShape::kArray) patch.Clear(field);
    for (std::size_t i = CountValues(message.value, field); i > 0; --i) {
      patch.Edit(field, nested);
    }
    add(patch);
  }
  if (const auto entry = entries_.find(&type); entry != entries_.end()) {
    for (const Pair* pair : entry->second) {
      add(ValueReader(context_).Read(type, pair->value, message.value.Data()));
    }
  }
  return message;
}

void Defaults::AddOrigins(const TypeInfo& type, const std::string& prefix, Origins& origins) {
  for (const FieldInfo& field : type.fields) {
    if (field.kind == FieldKind::kMessage && field.shape == FieldShape::kSingle) {
      AddOrigins(*field.message, field.name.empty() ? prefix : Cat(prefix, field.name, "."),
                 origins);
    }
  }
  if (const auto entry = entries_.find(&type); entry != entries_.end()) {
    for (const Pair* pair : entry->second) {
      ValueReader(context_).RecordOrigins(origins, prefix).Read(type, pair->value, nullptr);
    }
  }
}

}  // namespace warren::authoring
