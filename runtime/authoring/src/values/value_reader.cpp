#include "values/value_reader.h"

#include <algorithm>
#include <utility>

#include "values/scalar_reader.h"
#include "warren/detail/awaited.h"
#include "warren/fields.h"

namespace warren::authoring {

ValueReader& ValueReader::RecordOrigins(Origins& origins, std::string prefix) {
  origins_ = &origins;
  prefix_ = std::move(prefix);
  return *this;
}

ValueReader& ValueReader::ResolveWith(Resolver resolver) {
  resolver_ = resolver;
  return *this;
}

ValueReader& ValueReader::CheckRemovals(bool check) {
  check_removals_ = check;
  return *this;
}

Piece ValueReader::ReadPiece(const TypeInfo& type, const Place& key, const YamlNode& node) {
  ValuePatch patch = Read(type, node, nullptr);
  return {&type, key, &node, std::move(patch), contextual_, std::move(mentions_)};
}

ValuePatch ValueReader::Read(const TypeInfo& type, const YamlNode& node, const void* current) {
  if (IsTemplateRef(type)) return ReadTemplateRef(type, node);
  if (const std::optional<Parts> rotation = RotationParts(type); rotation && !node.IsNull()) {
    return ReadRotation(type, *rotation, node);
  }
  const std::optional<Parts> colour = ColourParts(type);
  if (colour && !node.IsMap() && !node.IsList()) return ReadColour(type, *colour, node);
  const std::size_t errors = context_.reporter.ErrorsMet();
  ValuePatch patch;
  if (node.IsMap()) {
    ReadFields(type, node, current, patch);
  } else if (node.IsList() && IsPositional(type)) {
    ReadPositional(type, node, current, patch);
  } else if (!node.IsNull()) {
    const std::vector<WritableField> fields = WritableFields(type);
    context_.reporter.Error(
        code::kShape, node,
        fields.empty() ? Cat(type.name, " has no fields; write nothing after the ':'")
                       : Cat(type.name, " needs its fields by name, as in {",
                             fields.front().info->name, ": ...}, but has ", Describe(node)));
  }
  if (colour && context_.reporter.ErrorsMet() == errors) CheckChannels(type, *colour, node);
  return patch;
}

std::optional<ValuePatch> ValueReader::ReadInside(const FieldInfo& field, const YamlNode& node,
                                                  const void* current) {
  if (nesting_.Into(field).TooDeep()) {
    context_.reporter.Error(code::kNestedTooDeep, node,
                            Cat("this ", field.message->name, " ", Nesting::Fault()));
    return std::nullopt;
  }
  const Nesting outer = std::exchange(nesting_, nesting_.Into(field));
  ValuePatch patch = Read(*field.message, node, current);
  nesting_ = outer;
  return patch;
}

void ValueReader::ReadPositional(const TypeInfo& type, const YamlNode& list, const void* current,
                                 ValuePatch& out) {
  const std::vector<WritableField> fields = WritableFields(type);
  const std::span<const YamlNode> items = list.Items();
  if (items.size() != fields.size()) {
    const std::string counts =
        Cat(type.name, " has ", fields.size(), " fields, but this list has ", items.size());
    if (items.size() > fields.size()) {
      context_.reporter.Error(code::kCapacity, list,
                              counts + "; remove the extra values, and write 1.5 rather than 1,5");
      return;
    }
    context_.reporter.Warning(code::kShortList, list,
                              Cat(counts, "; those from ", Quote(fields[items.size()].info->name),
                                  " on are left as they were"));
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    ReadInherited(type, fields[i], items[i], items[i], current, out);
  }
}

void ValueReader::ReadFields(const TypeInfo& type, const YamlNode& map, const void* current,
                             ValuePatch& out) {
  std::vector<std::pair<WritableField, const YamlNode*>> written;
  for (const Pair& pair : map.Pairs()) {
    const std::optional<WritableField> field = context_.names.Field(type, pair.key);
    if (!field) continue;
    const FieldInfo& info = *field->info;
    const auto clash = std::find_if(written.begin(), written.end(), [&](const auto& earlier) {
      const FieldInfo& other = *earlier.first.info;
      return &other == &info || (info.shape == FieldShape::kOneof && other.oneof == info.oneof &&
                                 earlier.first.depth == field->depth);
    });
    if (clash == written.end()) {
      written.emplace_back(*field, &pair.key);
      ReadInherited(type, *field, pair.key, pair.value, current, out);
    } else if (clash->first.info == &info) {
      context_.reporter.Duplicate(info.name, *clash->second, pair.key);
    } else {
      context_.reporter.Error(
          code::kDuplicate, pair.key,
          Cat(Quote(info.name), " and ", Quote(clash->first.info->name), " on line ",
              clash->second->Line(), " are alternatives; keep one"));
    }
  }
}

void ValueReader::ReadInherited(const TypeInfo& type, WritableField field, const Place& key,
                                const YamlNode& value, const void* current, ValuePatch& out) {
  if (field.depth > 0) {
    const FieldInfo& base = type.fields.front();
    ValuePatch nested;
    ReadInherited(*base.message, {field.info, field.depth - 1}, key, value,
                  current != nullptr ? ValueAddress({type, current}, base) : nullptr, nested);
    out.Edit(base, nested);
    return;
  }
  const FieldInfo& info = *field.info;
  const Slot slot = {type, info, current, key};
  if (info.shape == FieldShape::kList) {
    ReadList(slot, value, out);
  } else if (info.shape == FieldShape::kArray) {
    ReadArray(slot, value, out);
  } else if (info.shape == FieldShape::kMap) {
    ReadMap(slot, value, out);
  } else if (info.kind == FieldKind::kMessage && !IsTemplateRef(*info.message)) {
    ReadNested(slot, value, out);
  } else if (ReadElement(info, info.name, value, out)) {
    Record(slot, true);
  }
}

void ValueReader::ReadNested(const Slot& slot, const YamlNode& node, ValuePatch& out) {
  const TypeInfo& type = *slot.field.message;
  const std::size_t prefix_size = prefix_.size();
  if (origins_ != nullptr) {
    Record(slot, true);
    prefix_ += Cat(slot.field.name, ".");
  }
  ValuePatch nested;
  const void* current = nullptr;
  if (slot.current == nullptr) {
    const bool may_be_absent = slot.field.shape != FieldShape::kSingle;
    contextual_ = contextual_ || (may_be_absent && !context_.defaults.Of(type).patch.bytes.empty());
  } else if (CountValues({slot.owner, slot.current}, slot.field) != 0) {
    current = ValueAddress({slot.owner, slot.current}, slot.field);
  } else {
    const Defaults::Message& defaults = context_.defaults.Of(type);
    nested = defaults.patch;
    current = defaults.value.Data();
    if (origins_ != nullptr) context_.defaults.AddOrigins(type, prefix_, *origins_);
  }
  if (const std::optional<ValuePatch> written = ReadInside(slot.field, node, current)) {
    out.Edit(slot.field, {nested.bytes + written->bytes});
  }
  prefix_.resize(prefix_size);
}

bool ValueReader::ReadElement(const FieldInfo& field, std::string_view label, const YamlNode& node,
                              ValuePatch& out) {
  if (field.kind == FieldKind::kEntity) return ReadReference(field, label, node, out);
  if (field.kind == FieldKind::kMessage) {
    const Defaults::Message& defaults = context_.defaults.Of(*field.message);
    Origins* origins = std::exchange(origins_, nullptr);
    const std::optional<ValuePatch> written = ReadInside(field, node, defaults.value.Data());
    origins_ = origins;
    if (written) out.Edit(field, {defaults.patch.bytes + written->bytes});
    return written.has_value();
  }
  const std::optional<Scalar> value =
      ScalarReader(field, label, node, context_.names, context_.reporter).Read();
  if (!value) return false;
  out.Set(field, *value);
  const auto* text = std::get_if<std::string>(&*value);
  if (text != nullptr && (field.model || field.name == "name")) {
    mentions_.push_back({&field, *text, node});
  }
  return true;
}

bool ValueReader::ReadReference(const FieldInfo& field, std::string_view label,
                                const YamlNode& node, ValuePatch& out) {
  if (const std::span<const Pair> pairs = node.Pairs();
      pairs.size() == 1 && pairs[0].key.Text() == kNamedKey && pairs[0].value.IsScalar() &&
      !pairs[0].value.Text().empty()) {
    const YamlNode& name = pairs[0].value;
    const warren::Entity reference = detail::Awaiting(name.Text());
    context_.check_lasting_name(name);
    context_.lasting_names.emplace(detail::RawBits(reference), name.Text());
    out.Set(field, reference);
    return true;
  }
  if (node.IsList() || node.IsMap()) {
    context_.reporter.Error(code::kShape, node,
                            Cat(Quote(label),
                                " needs an entity's path, as in turret/barrel, or a lasting "
                                "name, as in {named: boss}, but has ",
                                Describe(node)));
    return false;
  }
  if (node.IsNull() || node.Text().empty()) {
    WarnIfLostToComment(label, node, context_.reporter);
    out.Set(field, warren::Entity());
    return true;
  }
  out.Set(field, resolver_ ? resolver_(node) : context_.paths.Add(node));
  mentions_.push_back({&field, std::string(node.Text()), node});
  return true;
}

ValuePatch ValueReader::ReadTemplateRef(const TypeInfo& type, const YamlNode& node) {
  const FieldInfo& field = type.fields.front();
  const std::span<const Pair> pairs = node.Pairs();
  const YamlNode& name =
      pairs.size() == 1 && pairs[0].key.Text() == field.name ? pairs[0].value : node;
  ValuePatch patch;
  if (name.IsList() || name.IsMap()) {
    context_.reporter.Error(code::kShape, name,
                            "a template's name is needed here, but this is " + Describe(name));
  } else if (name.IsNull() || name.Text().empty()) {
    WarnIfLostToComment(type.name, name, context_.reporter);
    patch.Set(field, std::string());
  } else if (std::optional<std::string> found = context_.find_template(name)) {
    if (field.max_size == 0 || found->size() < field.max_size) {
      patch.Set(field, *found);
    } else {
      context_.reporter.Error(code::kCapacity, name,
                              Cat("a TemplateRef holds at most ", field.max_size - 1,
                                  " bytes; give the template a shorter name"));
    }
  }
  return patch;
}

Origin* ValueReader::Record(const Slot& slot, bool replaces) {
  if (origins_ == nullptr) return nullptr;
  const auto [entry, added] = origins_->try_emplace(Cat(prefix_, slot.field.name));
  Origin& origin = entry->second;
  if (replaces) origin = {};
  if (added) origin.amends = !replaces;
  origin.places.push_back(slot.key);
  return &origin;
}

}  // namespace warren::authoring
