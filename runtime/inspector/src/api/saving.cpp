// The calls that write the designer's edits to the files of templates.

#include <tuple>

#include "api/calls.h"
#include "codes.h"
#include "values/instance.h"
#include "values/value_json.h"
#include "warren/components.warren.h"
#include "warren/reload.h"

namespace warren::inspector {
namespace {

Json ItemsJson(std::span<const Unsaved::Item> items) {
  Json array = Json::Array();
  for (const Unsaved::Item& item : items) {
    array.Add(Json::Object()
                  .Set("entity", EntityId(item.entity))
                  .Set("label", item.label)
                  .Set("what", item.what));
  }
  return array;
}

Json FilesJson(std::span<const FileChange> changes) {
  Json files = Json::Array();
  for (const FileChange& change : changes) {
    Json hunks = Json::Array();
    for (const FileChange::Hunk& hunk : change.hunks) {
      hunks.Add(Json::Object()
                    .Set("line", hunk.line)
                    .Set("removed", ArrayOf(hunk.removed))
                    .Set("added", ArrayOf(hunk.added)));
    }
    files.Add(Json::Object().Set("file", change.path).Set("hunks", std::move(hunks)));
  }
  return files;
}

/// A rotation is written in rounded degrees. Where an entity has the one that was saved, it takes
/// the template's, and so goes on following that.
void AdoptRounding(Session& session, Entity entity) {
  World& world = session.world;
  const TypeInfo& type = TypeOf<TransformComponent>();
  const std::optional<Intent> intent = session.ledger.IntentOf(entity, type);
  const auto* live = world.Get<TransformComponent>(entity);
  if (!intent || intent->wanted.empty() || live == nullptr ||
      !Equal(live->rotation, intent->wanted.front().As<TransformComponent>()->rotation))
    return;
  for (const Value& saved : Instance(world, entity).TemplateValuesOf(type)) {
    const Quaternionf& rotation = saved.As<TransformComponent>()->rotation;
    if (!Equal(live->rotation, rotation))
      world.Modify<TransformComponent>(entity)->rotation = rotation;
  }
}

Status Reload(Session& session, SavePlan& plan) {
  World& world = session.world;
  KnownEdit edit = {plan.name, plan.planned.nodes, plan.batch.newcomers};
  for (Adoption& each : edit.adoptions) each.origin.node = edit.nodes[each.origin.node];
  // A reload would take the designer's instances for play's, and add the template's beside them.
  std::vector<std::tuple<Entity, const TypeInfo*, Holding>> kept;
  Performer performer(world, session.ledger);
  for (const Entity entity : plan.batch.marked) {
    for (const auto& [type, intent] : session.ledger.All().at(entity).intents) {
      if (type->multi && world.Exists(entity))
        kept.emplace_back(entity, type, performer.HoldingOf(entity, *type));
    }
  }
  Status reloaded = ReloadEdited(world, std::move(plan.planned.templates), edit);
  for (const auto& [entity, type, holding] : kept) performer.Put(entity, *type, holding);
  return reloaded;
}

}  // namespace

Result<Json> GetUnsaved(Request& request) {
  const Unsaved unsaved = Unsaved::Of(request.world, request.session.ledger);
  Json templates = Json::Array();
  for (const auto& [name, batch] : unsaved.batches)
    templates.Add(Json::Object().Set("name", name).Set("edits", ItemsJson(batch.items)));
  return Json::Object()
      .Set("templates", std::move(templates))
      .Set("left_out", ItemsJson(unsaved.left_out));
}

Result<Json> Discard(Request& request) {
  Session& session = request.session;
  const std::optional<Entity> entity = ParseEntity(request.Text("entity"));
  if (!request.Faults()) return request.Faults();
  if (!entity || !session.ledger.All().contains(*entity))
    return Error(Code::kNothingToDo, "that entity has no unsaved edits");
  session.PrepareEdit();
  session.ledger.Clear(*entity);
  return Json::Object();
}

Result<Json> PlanSave(Request& request) {
  Session& session = request.session;
  const std::string name(request.Text("template"));
  const std::string into = request.Has("into") ? std::string(request.Text("into")) : name;
  if (!request.Faults()) return request.Faults();
  Unsaved unsaved = Unsaved::Of(request.world, session.ledger);
  if (!unsaved.batches.contains(name))
    return Error(Code::kNothingToDo, "there are no unsaved edits of '", name, "'");
  const auto plan = std::make_shared<SavePlan>();
  plan->number = session.plan ? session.plan->number + 1 : 1;
  plan->name = name;
  plan->revisions = session.Revisions();
  plan->batch = std::move(unsaved.batches[name]);
  plan->batch.edit.into = into;
  session.plan = plan;
  // Compiling reads files and may run an importer, which the game does not wait for.
  request.finish = [plan, edited = *FindTemplate(request.world, name),
                    sources = TemplateSourcesOf(request.world)]() -> Result<Json> {
    Result<PlannedEdit> planned = PlanEdit(sources, edited, plan->batch.edit);
    if (!planned) return Status(planned);
    Json warnings = Json::Array();
    for (const Diagnostic& warning : planned.Diagnostics()) warnings.Add(warning.message);
    Json reply = Json::Object()
                     .Set("plan", plan->number)
                     .Set("warnings", std::move(warnings))
                     .Set("files", FilesJson(planned->files))
                     .Set("destinations", ArrayOf(planned->destinations));
    plan->planned = std::move(*planned);
    plan->ready = true;
    return reply;
  };
  return Json();
}

Result<Json> Save(Request& request) {
  Session& session = request.session;
  const std::size_t number = request.Count("plan", 0);
  if (!request.Faults()) return request.Faults();
  const std::shared_ptr<SavePlan> plan = session.plan;
  if (!plan || plan->number != number || !plan->ready || plan->revisions != session.Revisions()) {
    return Error(Code::kStalePlan, "the edits or the templates have changed since that was shown, ",
                 "so nothing was saved; look at the change again");
  }
  if (Status written = WriteEdit(plan->planned); !written) return written;
  session.PrepareEdit();
  const Status reloaded = Reload(session, *plan);
  for (const Entity entity : plan->batch.marked) {
    if (reloaded) AdoptRounding(session, entity);
    session.ledger.Clear(entity);
  }
  plan->ready = false;
  session.journal.NoteSave();
  // Going back would bring the edits back as unsaved, beside their saved selves.
  session.RestartHistory();
  if (!reloaded) return reloaded;
  return Json::Object().Set("files", FilesJson(plan->planned.files));
}

Result<Json> CreateTemplate(Request& request) {
  const std::string name(request.Text("name"));
  const std::string base(request.TextIfAny("base"));
  if (!request.Faults()) return request.Faults();
  Result<PlannedEdit> planned = PlanNewTemplate(TemplateSourcesOf(request.world), name, base);
  if (!planned) return Status(planned);
  if (Status written = WriteEdit(*planned); !written) return written;
  request.session.PrepareEdit();
  if (Status added = request.world.ReloadTemplates(planned->templates); !added) return added;
  return Json::Object().Set("files", FilesJson(planned->files));
}

}  // namespace warren::inspector
