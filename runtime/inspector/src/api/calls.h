#pragma once

#include "api/request.h"

// The calls of the API, which docs/inspector-api.md describes. Each runs on the game's thread.
namespace warren::inspector {

using Call = Result<Json> (*)(Request& request);

/// Fails unless the call takes this method, and each of these arguments. Any thread may ask.
Result<Call> FindCall(std::string_view name, bool posted, const Json& arguments);

Result<Json> GetSchema(Request& request);

Result<Json> GetTree(Request& request);
/// An entity's id, and what to call it.
Json Summary(const World& world, Entity entity);

Result<Json> GetEntity(Request& request);
Result<Json> GetOrigins(Request& request);
Result<Json> GetYaml(Request& request);

Result<Json> GetSystems(Request& request);
Result<Json> GetTrace(Request& request);

Result<Json> GetScene(Request& request);
Result<Json> GetMesh(Request& request);

Result<Json> GetState(Request& request);
Result<Json> Dismiss(Request& request);
Result<Json> Pause(Request& request);
Result<Json> Step(Request& request);
Result<Json> Seek(Request& request);
Result<Json> FindChanges(Request& request);
Result<Json> Watch(Request& request);
Result<Json> CheckFrames(Request& request);
Result<Json> GetRecording(Request& request);

Result<Json> SetValue(Request& request);
Result<Json> EraseElement(Request& request);
Result<Json> AddComponent(Request& request);
Result<Json> RemoveComponent(Request& request);
Result<Json> EnableComponent(Request& request);
Result<Json> EnableSystem(Request& request);
Result<Json> SendEvent(Request& request);
Result<Json> Undo(Request& request);
Result<Json> Redo(Request& request);
/// Makes an edit, which gives its inverse, so that it can be undone under that label.
Result<Json> AsStep(Session& session, std::string label,
                    FunctionRef<Result<Change>(Performer&)> edit, std::string_view gesture = {});

Result<Json> Spawn(Request& request);
Result<Json> Destroy(Request& request);
Result<Json> Move(Request& request);
Result<Json> Place(Request& request);
/// As `place` takes it; or null for an entity without a transform.
Json PoseJson(const World& world, Entity entity);

Result<Json> GetUnsaved(Request& request);
Result<Json> Discard(Request& request);
Result<Json> PlanSave(Request& request);
Result<Json> Save(Request& request);
Result<Json> CreateTemplate(Request& request);

}  // namespace warren::inspector
