// The calls that describe one entity.

#include <algorithm>
#include <unordered_set>

#include "api/calls.h"
#include "values/instance.h"
#include "values/value_json.h"
#include "warren/components.warren.h"
#include "warren/fields.h"
#include "warren/reload.h"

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

/// The paths of the fields that the designer has edited and not saved.
Json UnsavedJson(const std::optional<Intent>& intent, std::size_t instance) {
  if (!intent || instance >= std::min(intent->base.size(), intent->wanted.size()))
    return Json::Array();
  return ArrayOf(ChangedFields(intent->base[instance], intent->wanted[instance]));
}

Json ComponentJson(const ComponentChange& change, const std::optional<Intent>& intent) {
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
    instances.Add(std::move(instance)
                      .Set("changed", std::move(changed))
                      .Set("unsaved", UnsavedJson(intent, i)));
  }
  return Json::Object()
      .Set("type", change.type->full_name)
      .Set("enabled", change.enabled)
      .Set("unsaved", intent.has_value())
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

/// The present values, without what no designer wrote.
std::vector<ComponentChange> LastingChanges(World& world, Entity entity, const Instance& instance) {
  std::unordered_set<const TypeInfo*> computed;
  for (const SystemDescription& system : DescribeSystems(world))
    computed.insert(system.computes.begin(), system.computes.end());
  if (world.Has<TransformComponent>(entity)) computed.insert(&TypeOf<MatrixComponent>());
  std::vector<ComponentChange> changes = instance.Components();
  for (ComponentChange& change : changes) {
    const TypeInfo& type = *change.type;
    if (type.transient || computed.contains(&type)) change.after = change.before;
    std::vector<Value> lasting;
    for (std::size_t i = 0; i < change.after.size(); ++i) {
      const bool is_new = i >= change.before.size();
      if (is_new && world.RemainingLifetime(entity, type, i) != kForever) continue;
      lasting.push_back(Authored(change.after[i], is_new ? Value(type) : change.before[i]));
    }
    if (lasting.empty() && !change.after.empty()) {
      change.obstacle = "has a lifetime";
    } else {
      change.after = std::move(lasting);
    }
  }
  return changes;
}

/// The template's values, with the designer's unsaved edits.
std::vector<ComponentChange> OwnChanges(const Ledger& ledger, Entity entity,
                                        const Instance& instance) {
  std::vector<ComponentChange> changes = instance.Components();
  for (ComponentChange& change : changes) {
    const std::optional<Intent> intent = ledger.IntentOf(entity, *change.type);
    change.after = intent ? intent->wanted : change.before;
    change.enabled = true;
  }
  return changes;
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
      components.Add(ComponentJson(change, request.session.ledger.IntentOf(entity, *change.type)));
    }
  }
  Json origin;
  if (!instance.Origin().name.empty()) {
    origin =
        Json::Object().Set("template", instance.Origin().name).Set("node", instance.Origin().node);
  }
  return Summary(world, entity)
      .Set("origin", std::move(origin))
      .Set("pose", PoseJson(world, entity))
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
  request.finish = [origin, &cache = request.session.origins,
                    revision = TemplateRevision(request.world),
                    sources = TemplateSourcesOf(request.world)]() -> Result<Json> {
    Json origins = Json::Array();
    const auto traced = cache.Find(sources, origin.name, origin.node, revision);
    if (!traced) return Status(traced);
    for (const ValueOrigin& each : *traced) origins.Add(OriginJson(each));
    return Json::Object().Set("origins", std::move(origins));
  };
  return Json();
}

Result<Json> GetYaml(Request& request) {
  const Entity entity = request.GetEntity();
  const bool edits = request.Has("edits") && request.Flag("edits");
  if (!request.Faults()) return request.Faults();
  const Instance instance(request.world, entity);
  return Json::Object().Set("yaml", instance.ChangesAsTemplate(
                                        edits ? OwnChanges(request.session.ledger, entity, instance)
                                              : LastingChanges(request.world, entity, instance)));
}

}  // namespace warren::inspector
