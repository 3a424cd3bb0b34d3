#include "warren/template_changes.h"

#include <algorithm>
#include <bit>

#include "entities/keywords.h"
#include "output/value_printer.h"
#include "text.h"
#include "values/names.h"
#include "warren/fields.h"

namespace warren::authoring {
namespace {

std::vector<const void*> ValuesOf(ConstView message, const FieldInfo& field) {
  std::vector<const void*> values;
  ForEachValue(message, field, [&](const void* value) { values.push_back(value); });
  return values;
}

bool SameValue(const FieldInfo& field, const void* a, const void* b) {
  if (field.kind == FieldKind::kMessage) return Equal({*field.message, a}, {*field.message, b});
  const Scalar first = ReadScalar(field, a);
  const Scalar second = ReadScalar(field, b);
  if (!std::holds_alternative<double>(first)) return first == second;
  return std::bit_cast<std::uint64_t>(std::get<double>(first)) ==
         std::bit_cast<std::uint64_t>(std::get<double>(second));
}

/// Gives any message of the type that field's value.
ValuePatch PatchOf(ConstView message, const FieldInfo& field) {
  ValuePatch patch;
  patch.Clear(field);
  for (const void* value : ValuesOf(message, field)) {
    if (field.kind == FieldKind::kMessage) {
      patch.Edit(field, Diff({}, {*field.message, value}));
    } else {
      patch.Set(field, ReadScalar(field, value));
    }
  }
  return patch;
}

using DifferenceVisitor = FunctionRef<void(const std::string& path, const FieldInfo& field,
                                           ConstView before, ConstView after)>;

/// Visits each differing field with the two messages that hold it.
void ForEachDifference(ConstView before, ConstView after, const std::string& prefix,
                       DifferenceVisitor visit) {
  for (const FieldInfo& field : after.type->fields) {
    const std::vector<const void*> old_values = ValuesOf(before, field);
    const std::vector<const void*> new_values = ValuesOf(after, field);
    const std::string path = Cat(prefix, field.name);
    if (field.kind == FieldKind::kMessage && IsSingular(field) && !IsTemplateRef(*field.message) &&
        !old_values.empty() && !new_values.empty()) {
      ForEachDifference({*field.message, old_values[0]}, {*field.message, new_values[0]},
                        path + ".", visit);
    } else if (!std::equal(old_values.begin(), old_values.end(), new_values.begin(),
                           new_values.end(),
                           [&](const void* a, const void* b) { return SameValue(field, a, b); })) {
      visit(path, field, before, after);
    }
  }
}

/// Whether writing the field over `before` cannot give `after`: a template has no way to unset a
/// value, and it merges maps.
bool NeedsFreshStart(const FieldInfo& field, ConstView before, ConstView after) {
  if (field.shape == FieldShape::kMap) {
    return CountValues(before, field) != 0 && CountValues(after, field) != 0;
  }
  return IsSingular(field) && CountValues(after, field) == 0;
}

class ChangeWriter {
 public:
  ChangeWriter(const Schema& schema, ReferenceSpeller spell) : schema_(schema), spell_(spell) {}

  void Add(const ComponentChange& change) {
    name_ = ShownName(schema_, *change.type);
    if (!change.obstacle.empty()) return Note({}, Cat("is left out: it ", change.obstacle));
    if (!change.enabled) Note({}, "is disabled, which a template cannot say");
    if (change.after.empty()) {
      removed_.Add(name_);
    } else if (std::equal(change.before.begin(), change.before.end(), change.after.begin(),
                          change.after.end(), Equal)) {
      return;
    } else if (change.type->multi) {
      Json instances = Json::Array();
      for (const Value& instance : change.after) instances.Add(Whole(instance));
      entity_.emplace_back(name_, std::move(instances));
    } else if (change.before.empty()) {
      entity_.emplace_back(name_, Whole(change.after.front()));
    } else {
      AddEdit(change.before.front(), change.after.front());
    }
  }

  std::string Finish(const std::string& base, const std::string& path) {
    const bool overrides = !path.empty() && (!entity_.empty() || !removed_.IsEmpty());
    Json top = Json::Object();
    Json target = Json::Object().Set(keyword::kEntityWithId, path);
    Json& entity = overrides ? target : top;
    if (!base.empty()) top.Set(keyword::kInherits, base);
    if (!removed_.IsEmpty()) entity.Set(keyword::kRemoveComponents, std::move(removed_));
    for (auto& [name, value] : entity_) entity.Set(name, std::move(value));
    if (overrides) top.Set(keyword::kOverrides, Json::Array().Add(std::move(target)));
    top.WriteYamlLines(0, notes_);
    return top.IsEmpty() ? notes_ + "{}\n" : notes_;
  }

 private:
  void Note(std::string_view path, std::string_view what) {
    notes_ += Cat("# ", name_, path.empty() ? "" : ".", path, " ", what, "\n");
  }

  /// Whether a template may hold the field's value. If not, it says why.
  bool CanWrite(const std::string& path, const FieldInfo& field, ConstView message) {
    const ValuePatch patch = PatchOf(message, field);
    bool named = true;
    const auto check = [&](Entity target) {
      named = named && spell_(target);
      return target;
    };
    Value trial(*message.type);
    const bool valid = static_cast<bool>(Apply(patch, trial, {check, false, true}));
    if (!valid) Note(path, "is left out: its schema refuses the value");
    if (valid && !named) Note(path, "is left out: it points outside what a template can name");
    return valid && named;
  }

  /// Selects a field for printing, with the messages around it and all that is inside it.
  void Select(const std::string& path, const FieldInfo& field, ConstView message, Origins& only) {
    if (IsSingular(field) && CountValues(message, field) == 0) return;
    if (IsSingular(field) && field.kind == FieldKind::kMessage && !IsTemplateRef(*field.message)) {
      const ConstView inner(*field.message, ValueAddress(message, field));
      for (const FieldInfo& each : inner.type->fields) {
        Select(Cat(path, ".", each.name), each, inner, only);
      }
    } else if (!CanWrite(path, field, message)) {
      return;
    }
    for (std::size_t end = path.size(); end != std::string::npos; end = path.rfind('.', end - 1)) {
      only[path.substr(0, end)];
    }
  }

  Json Print(ConstView message, const Origins& only) const {
    const auto path = [&](Entity target) { return spell_(target).value_or(""); };
    return ValuePrinter{.path = path, .only = &only, .exact = true}.Message(message);
  }

  Json Whole(ConstView message) {
    Origins only;
    for (const FieldInfo& field : message.type->fields) {
      Select(std::string(field.name), field, message, only);
    }
    return Print(message, only);
  }

  void AddEdit(ConstView before, ConstView after) {
    bool afresh = false;
    ForEachDifference(before, after, {},
                      [&](const std::string&, const FieldInfo& field, ConstView a, ConstView b) {
                        afresh = afresh || NeedsFreshStart(field, a, b);
                      });
    if (afresh) {
      removed_.Add(name_);
      entity_.emplace_back(name_, Whole(after));
      return;
    }
    Origins only;
    ForEachDifference(before, after, {},
                      [&](const std::string& path, const FieldInfo& field, ConstView,
                          ConstView owner) { Select(path, field, owner, only); });
    if (!only.empty()) entity_.emplace_back(name_, Print(after, only));
  }

  const Schema& schema_;
  ReferenceSpeller spell_;
  /// Of the current component.
  std::string_view name_;
  std::string notes_;
  Json removed_ = Json::Array();
  std::vector<std::pair<std::string_view, Json>> entity_;
};

}  // namespace
}  // namespace warren::authoring

namespace warren {

std::vector<std::string> ChangedFields(ConstView before, ConstView after) {
  std::vector<std::string> paths;
  authoring::ForEachDifference(
      before, after, {}, [&](const std::string& path, const FieldInfo&, ConstView, ConstView) {
        paths.push_back(path);
      });
  return paths;
}

void CopyField(ConstView from, const FieldInfo& field, View to) {
  if (field.shape == FieldShape::kSingle && field.kind == FieldKind::kMessage)
    return Assign({*field.message, MutableAddress(to, field)},
                  {*field.message, ValueAddress(from, field)});
  Apply(authoring::PatchOf(from, field), to, {.lenient = true});
}

void CarryChanges(ConstView before, ConstView after, View target, FieldTest enters) {
  for (const FieldInfo& field : after.type->fields) {
    if (enters && !enters(field)) continue;
    const std::vector<const void*> old_values = authoring::ValuesOf(before, field);
    const std::vector<const void*> values = authoring::ValuesOf(after, field);
    const auto same = [&](const void* a, const void* b) {
      return authoring::SameValue(field, a, b);
    };
    if (std::ranges::equal(old_values, values, same)) continue;
    const bool divides = field.kind == FieldKind::kMessage && authoring::IsSingular(field) &&
                         !field.message->indivisible && old_values.size() + values.size() == 2 &&
                         CountValues(target, field) == 1;
    if (!divides) {
      CopyField(after, field, target);
      continue;
    }
    CarryChanges({*field.message, old_values.front()}, {*field.message, values.front()},
                 {*field.message, MutableAddress(target, field)}, enters);
  }
}

std::string ChangesAsTemplate(const Schema& schema, const EntityChanges& changes,
                              ReferenceSpeller spell) {
  authoring::ChangeWriter writer(schema, spell);
  for (const ComponentChange& change : changes.components) writer.Add(change);
  return writer.Finish(changes.base, changes.path);
}

}  // namespace warren
