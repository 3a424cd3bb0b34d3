// The calls that change components and systems, and that undo edits.

#include "api/calls.h"
#include "codes.h"
#include "values/edit.h"
#include "values/instance.h"
#include "values/value_json.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

/// Makes one edit of an entity's components, which can be undone.
Result<Json> Undoably(Request& request, Entity entity, std::string_view verb, const TypeInfo& type,
                      FunctionRef<Status()> edit,
                      FunctionRef<void(std::vector<Value>&)> amend = {}) {
  const std::string_view gesture = request.TextIfAny("gesture");
  if (!request.Faults()) return request.Faults();
  const auto track = [&](Performer& performer) {
    return performer.Track({&entity, 1}, edit, amend ? &type : nullptr, amend);
  };
  return AsStep(request.session, Cat(verb, " ", type.name, " of ", LabelOf(request.world, entity)),
                track, gesture);
}

Result<Json> Take(Request& request, Journal::Way way) {
  request.session.PrepareEdit();
  const Result<Entity> concerned = request.session.journal.Take(way);
  if (!concerned) return Status(concerned);
  return Json::Object().Set("entity", EntityId(*concerned));
}

/// A null `value` erases.
Result<Json> Edit(Request& request, const Json* value) {
  const Entity entity = request.GetEntity();
  const TypeInfo* type = request.Type("component", TypeKind::kComponent);
  const std::size_t instance = request.Count("instance", 0);
  const std::span<const Json> path = request.List("path");
  if (!request.Faults()) return request.Faults();
  World& world = request.world;
  const ConstView current = world.Get(entity, *type, instance);
  if (current.data == nullptr) {
    return Error(Code::kGone, "the entity has no such ", type->name, " to edit");
  }
  Value edited(current);
  const Editor editor(world);
  const Status status =
      value != nullptr ? editor.Set(edited, path, *value) : editor.Erase(edited, path);
  if (!status) return status;
  const auto write = [&] {
    Overwrite(world, entity, instance, edited);
    return Status();
  };
  // A value that the game gave it becomes the designer's when they write it, though nothing
  // changes.
  const auto adopt = [&](std::vector<Value>& wanted) {
    if (value == nullptr || instance >= wanted.size()) return;
    Value copy = wanted[instance];
    if (editor.Set(copy, path, *value)) wanted[instance] = std::move(copy);
  };
  return Undoably(request, entity, "Edit", *type, write, adopt);
}

/// A message of the type that the argument `name` names, with the fields of any `value`.
Result<Value> ReadMessage(Request& request, std::string_view name, TypeKind kind) {
  const TypeInfo* type = request.Type(name, kind);
  if (!request.Faults()) return request.Faults();
  Value message(*type);
  if (!request.Has("value")) return message;
  const Status written = Editor(request.world).Set(message, {}, request.Any("value"));
  if (!written) return written;
  return message;
}

}  // namespace

Result<Json> SetValue(Request& request) { return Edit(request, &request.Any("value")); }

Result<Json> EraseElement(Request& request) { return Edit(request, nullptr); }

Result<Json> AddComponent(Request& request) {
  const Entity entity = request.GetEntity();
  Result<Value> value = ReadMessage(request, "component", TypeKind::kComponent);
  if (!value) return Status(value);
  return Undoably(request, entity, "Add", value->Type(),
                  [&] { return request.world.Add(entity, *value); });
}

Result<Json> RemoveComponent(Request& request) {
  const Entity entity = request.GetEntity();
  const TypeInfo* type = request.Type("component", TypeKind::kComponent);
  const std::size_t instance = request.Count("instance", 0);
  if (!request.Faults()) return request.Faults();
  return Undoably(request, entity, "Remove", *type, [&] {
    return request.Has("instance") ? request.world.Remove(entity, *type, instance)
                                   : request.world.Remove(entity, *type);
  });
}

Result<Json> EnableComponent(Request& request) {
  const Entity entity = request.GetEntity();
  const TypeInfo* type = request.Type("component", TypeKind::kComponent);
  const bool enabled = request.Flag("enabled");
  if (!request.Faults()) return request.Faults();
  return Undoably(request, entity, enabled ? "Enable" : "Disable", *type,
                  [&] { return request.world.SetEnabled(entity, *type, enabled); });
}

Result<Json> EnableSystem(Request& request) {
  const std::string_view name = request.Text("system");
  const bool enabled = request.Flag("enabled");
  if (!request.Faults()) return request.Faults();
  return AsStep(request.session, Cat(enabled ? "Enable " : "Disable ", name),
                [&](Performer& performer) {
                  return performer.Perform({.toggle = {{std::string(name), enabled}}});
                });
}

Result<Json> AsStep(Session& session, std::string label,
                    FunctionRef<Result<Change>(Performer&)> edit, std::string_view gesture) {
  session.PrepareEdit();
  Performer performer(session.world, session.ledger);
  Result<Change> inverse = edit(performer);
  if (!inverse) return Status(inverse);
  session.journal.Push(std::move(label), std::move(*inverse), gesture);
  return Json::Object();
}

Result<Json> Undo(Request& request) { return Take(request, Journal::Way::kUndo); }

Result<Json> Redo(Request& request) { return Take(request, Journal::Way::kRedo); }

Result<Json> SendEvent(Request& request) {
  const Entity entity = request.GetEntity();
  std::uint32_t targets = request.Has("targets") ? 0U : std::uint32_t{ON_ENTITY};
  for (const Json& target : request.List("targets")) {
    const std::string& name = target.Text();
    if (name != "entity" && name != "parents" && name != "children") {
      return Error(Code::kMalformed, "a target is 'entity', 'parents' or 'children'");
    }
    targets |= name == "entity" ? ON_ENTITY : name == "parents" ? ON_PARENTS : ON_CHILDREN;
  }
  Result<Value> event = ReadMessage(request, "event", TypeKind::kEvent);
  if (!event) return Status(event);
  request.session.PrepareEdit();
  const Result<Delivery<Value>> sent = request.world.SendNow(entity, std::move(*event), targets);
  if (!sent) return Status(sent);
  return Json::Object().Set("value", MessageJson(sent->event)).Set("cancelled", sent->cancelled);
}

}  // namespace warren::inspector
