// The calls that describe the world in space.

#include <functional>
#include <string_view>

#include "api/calls.h"
#include "observing/scenery.h"
#include "values/value_json.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

template <class T>
std::string_view BytesOf(const std::vector<T>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

Json SceneJson(const Scenery& scenery, std::string_view known) {
  const std::hash<std::string_view> hash;
  std::string keys;
  Json meshes = Json::Array();
  for (const Scenery::Mesh& mesh : scenery.meshes) {
    keys += mesh.key;
    meshes.Add(Json::Object().Set("key", mesh.key).Set("entity", EntityId(mesh.entity)));
  }
  const std::string digest =
      Cat(hash(BytesOf(scenery.entities)), "-", hash(BytesOf(scenery.solids)), "-",
          hash(BytesOf(scenery.lines)), "-", hash(keys));
  Json reply = Json::Object().Set("digest", digest);
  if (digest == known) return reply;
  Json entities = Json::Array();
  for (const Entity entity : scenery.entities) entities.Add(EntityId(entity));
  return std::move(reply)
      .Set("entities", std::move(entities))
      .Set("solids", Json::Bytes(BytesOf(scenery.solids)))
      .Set("lines", Json::Bytes(BytesOf(scenery.lines)))
      .Set("meshes", std::move(meshes))
      .Set("truncated", scenery.truncated);
}

}  // namespace

Result<Json> GetScene(Request& request) {
  const std::string known(request.TextIfAny("digest"));
  if (!request.Faults()) return request.Faults();
  request.finish = [known, scenery = Scenery::Of(request.world)] {
    return SceneJson(scenery, known);
  };
  return Json();
}

Result<Json> GetMesh(Request& request) {
  const Entity entity = request.GetEntity();
  if (!request.Faults()) return request.Faults();
  request.finish = [corners = Scenery::TrianglesOf(request.world, entity)] {
    return Json::Object().Set("triangles", Json::Bytes(BytesOf(corners)));
  };
  return Json();
}

}  // namespace warren::inspector
