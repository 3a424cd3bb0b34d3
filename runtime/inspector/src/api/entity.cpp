// The calls that describe one entity.

#include <algorithm>
#include <unordered_set>

#include "api/calls.h"
#include "api/instance.h"
#include "values/value_json.h"
#include "warren/build_options.h"
#include "warren/fields.h"
#include "warren/template_origins.h"

namespace warren::inspector {
namespace {

constexpr std::size_t kMostAncestors = 32;

Json AncestorsJson(const World& world, Entity entity) {
  Json ancestors = Json::Array();
  for (Entity above = world.Parent(entity); above && ancestors.Items().size() < kMostAncestors;
       above = world.Parent(above)) {
    ancestors.Add(Summary(world, above));
  }
  return ancestors;
}

Json ComponentJson(const ComponentChange& change) {
  Json instances = Json::Array();
  for (std::size_t i = 0; i < change.after.size(); ++i) {
    Json instance = Json::Object().Set("value", MessageJson(change.after[i]));
    Json changed = Json::Array();
    if (i < change.before.size()) {
      instance.Set("template", MessageJson(change.before[i]));
      for (const std::string& path : ChangedFields(change.before[i], change.after[i])) {
        changed.Add(path);
      }
    }
    instances.Add(std::move(instance).Set("changed", std::move(changed)));
  }
  return Json::Object()
      .Set("type", change.type->full_name)
      .Set("enabled", change.enabled)
      .Set("instances", std::move(instances));
}

Json ReferencesJson(const World& world, std::vector<ComponentChange>& changes) {
  Json references = Json::Object();
  std::unordered_set<Entity> seen;
  const auto note = [&](Entity target) {
    if (seen.insert(target).second) references.Set(EntityId(target).Text(), Summary(world, target));
    return target;
  };
  for (ComponentChange& change : changes) {
    for (Value& value : change.before) RemapReferences(value, note);
    for (Value& value : change.after) RemapReferences(value, note);
  }
  return references;
}

Json VerdictsJson(const World& world, Entity entity) {
  Json verdicts = Json::Array();
  for (const SystemVerdict& verdict : world.Explain(entity)) {
    verdicts.Add(Json::Object()
                     .Set("name", verdict.system)
                     .Set("runs", verdict.runs)
                     .Set("reason", verdict.reason));
  }
  return verdicts;
}

/// Each module's, before those of the modules that it depends on.
std::vector<TemplateOptions> SourcesOf(const World& world) {
  std::vector<TemplateOptions> all;
  for (const detail::ModuleInfo* module : detail::ModulesOf(world)) {
    all.insert(all.begin(), OptionsOfBuild(*module));
  }
  return all;
}

Json OriginJson(const ValueOrigin& origin) {
  Json places = Json::Array();
  for (const SourceLocation& place : origin.places) {
    places.Add(Json::Object().Set("file", place.file).Set("line", place.line));
  }
  return Json::Object()
      .Set("component", origin.type->full_name)
      .Set("instance", origin.instance)
      .Set("field", origin.field)
      .Set("places", std::move(places));
}

}  // namespace

Result<Json> GetEntity(Request& request) {
  const World& world = request.world;
  const Entity entity = request.GetEntity();
  if (!request.Faults()) return request.Faults();
  const Instance instance(world, entity);
  std::vector<ComponentChange> changes = instance.Components();
  Json components = Json::Array();
  Json removed = Json::Array();
  for (const ComponentChange& change : changes) {
    if (change.after.empty()) {
      removed.Add(change.type->full_name);
    } else {
      components.Add(ComponentJson(change));
    }
  }
  Json origin;
  if (!instance.Origin().name.empty()) {
    origin =
        Json::Object().Set("template", instance.Origin().name).Set("node", instance.Origin().node);
  }
  return Summary(world, entity)
      .Set("origin", std::move(origin))
      .Set("ancestors", AncestorsJson(world, entity))
      .Set("components", std::move(components))
      .Set("removed", std::move(removed))
      .Set("references", ReferencesJson(world, changes))
      .Set("systems", VerdictsJson(world, entity));
}

Result<Json> GetOrigins(Request& request) {
  const Entity entity = request.GetEntity();
  if (!request.Faults()) return request.Faults();
  const TemplateOrigin origin = request.world.OriginOf(entity);
  // Compiling reads files and may run an importer, which the game does not wait for.
  request.finish = [origin, schema = request.world.GetSchema(),
                    sources = SourcesOf(request.world)]() -> Result<Json> {
    Json origins = Json::Array();
    const auto traced = TraceTemplate(schema, sources, origin.name, origin.node);
    if (!traced) return Status(traced);
    for (const ValueOrigin& each : *traced) origins.Add(OriginJson(each));
    return Json::Object().Set("origins", std::move(origins));
  };
  return Json();
}

Result<Json> GetYaml(Request& request) {
  const Entity entity = request.GetEntity();
  if (!request.Faults()) return request.Faults();
  return Json::Object().Set("yaml", Instance(request.world, entity).ChangesAsTemplate());
}

}  // namespace warren::inspector
