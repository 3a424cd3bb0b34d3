// The calls that change the world, or how it runs.

#include "api/calls.h"
#include "codes.h"
#include "values/edit.h"
#include "values/value_json.h"

namespace warren::inspector {
namespace {

Result<Json> Done(const Status& status) {
  if (!status) return status;
  return Json::Object();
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
  Overwrite(world, entity, instance, edited);
  return Done({});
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

Result<Json> GetState(Request& request) {
  const Session& session = request.session;
  const std::deque<Recording::Frame>& frames = session.timeline->Recorded().frames;
  return Json::Object()
      .Set("paused", session.paused)
      .Set("frame", session.frame)
      .Set("time", request.world.Time())
      .Set("entities", request.world.EntityCount())
      .Set("root", EntityId(request.world.Root()))
      .Set("nanoseconds", frames.empty() ? 0 : frames.back().end - frames.back().start);
}

Result<Json> Pause(Request& request) {
  const bool paused = request.Flag("paused");
  if (!request.Faults()) return request.Faults();
  request.session.paused = paused;
  request.session.steps = 0;
  return Done({});
}

Result<Json> Step(Request& request) {
  const std::size_t frames = request.Count("frames", 1);
  if (!request.Faults()) return request.Faults();
  request.session.paused = true;
  request.session.steps += frames;
  return Done({});
}

Result<Json> SetValue(Request& request) { return Edit(request, &request.Any("value")); }

Result<Json> EraseElement(Request& request) { return Edit(request, nullptr); }

Result<Json> AddComponent(Request& request) {
  const Entity entity = request.GetEntity();
  Result<Value> value = ReadMessage(request, "component", TypeKind::kComponent);
  return Done(value ? request.world.Add(entity, *value) : Status(value));
}

Result<Json> RemoveComponent(Request& request) {
  const Entity entity = request.GetEntity();
  const TypeInfo* type = request.Type("component", TypeKind::kComponent);
  const std::size_t instance = request.Count("instance", 0);
  if (!request.Faults()) return request.Faults();
  return Done(request.Has("instance") ? request.world.Remove(entity, *type, instance)
                                      : request.world.Remove(entity, *type));
}

Result<Json> EnableComponent(Request& request) {
  const Entity entity = request.GetEntity();
  const TypeInfo* type = request.Type("component", TypeKind::kComponent);
  const bool enabled = request.Flag("enabled");
  if (!request.Faults()) return request.Faults();
  return Done(request.world.SetEnabled(entity, *type, enabled));
}

Result<Json> EnableSystem(Request& request) {
  const std::string_view name = request.Text("system");
  const bool enabled = request.Flag("enabled");
  if (!request.Faults()) return request.Faults();
  return Done(request.world.SetSystemEnabled(name, enabled));
}

Result<Json> Spawn(Request& request) {
  World& world = request.world;
  const std::string_view name = request.Text("template");
  const Entity parent = request.Has("parent") ? request.GetEntity("parent") : world.Root();
  if (!request.Faults()) return request.Faults();
  const Result<Entity> spawned = world.SpawnEntityFromTemplate(name, parent);
  if (!spawned) return Status(spawned);
  return Json::Object().Set("entity", EntityId(*spawned));
}

Result<Json> Destroy(Request& request) {
  const Entity entity = request.GetEntity();
  return Done(request.Faults() ? request.world.Destroy(entity) : request.Faults());
}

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
  const Result<Delivery<Value>> sent = request.world.SendNow(entity, std::move(*event), targets);
  if (!sent) return Status(sent);
  return Json::Object().Set("value", MessageJson(sent->event)).Set("cancelled", sent->cancelled);
}

}  // namespace warren::inspector
