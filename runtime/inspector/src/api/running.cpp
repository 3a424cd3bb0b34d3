// The calls about how the game runs: forwards, backwards, and until a field changes.

#include <algorithm>

#include "api/calls.h"
#include "codes.h"
#include "values/instance.h"
#include "values/value_json.h"
#include "warren/determinism.h"

namespace warren::inspector {
namespace {

Diagnostic NoHistory() {
  return Error(Code::kNoHistory, "the inspector keeps no history; give it history_seconds");
}

FieldAddress ReadField(Request& request) {
  return {request.GetEntity(), request.Type("component", TypeKind::kComponent),
          std::string(request.TextIfAny("field")), request.Count("instance", 0)};
}

Json ChangeJson(const FieldChange& change) {
  return Json::Object()
      .Set("frame", change.frame)
      .Set("author", change.author)
      .Set("sender", change.sender)
      .Set("before", change.before)
      .Set("after", change.after);
}

Json WatchJson(const Session& session) {
  if (!session.watch) return {};
  const FieldAddress& field = session.watch->field;
  return Json::Object()
      .Set("entity", EntityId(field.entity))
      .Set("label", LabelOf(session.world, field.entity))
      .Set("component", field.type->full_name)
      .Set("field", field.path)
      .Set("caught", session.watch->caught ? ChangeJson(*session.watch->caught) : Json());
}

Json NoticesJson(Session& session) {
  Json notices = Json::Array();
  for (const Notices::Notice& notice : session.notices->Current(session.world)) {
    notices.Add(
        DiagnosticJson(notice.diagnostic).Set("count", notice.count).Set("blocks", notice.blocks));
  }
  return notices;
}

Json NextStep(const Session& session, Journal::Way way) {
  const std::string* label = session.journal.Next(way, session.ledger.Position());
  return label != nullptr ? Json(*label) : Json();
}

}  // namespace

Result<Json> GetState(Request& request) {
  Session& session = request.session;
  const std::deque<Profile::Frame>& frames = session.timeline->Recorded().frames;
  std::size_t unsaved = 0;
  for (const auto& [name, batch] : session.GetUnsaved().batches) unsaved += batch.items.size();
  Json history;
  if (session.recorder) {
    history = Json::Object()
                  .Set("first", session.recorder->FirstFrame())
                  .Set("last", session.recorder->LastFrame())
                  .Set("bytes", session.recorder->Bytes());
  }
  return Json::Object()
      .Set("paused", session.paused)
      .Set("frame", FrameCount(request.world))
      .Set("time", request.world.Time())
      .Set("entities", request.world.EntityCount())
      .Set("root", EntityId(request.world.Root()))
      .Set("nanoseconds", frames.empty() ? 0 : frames.back().nanoseconds)
      .Set("templates", TemplateRevision(request.world))
      .Set("undo", NextStep(session, Journal::Way::kUndo))
      .Set("redo", NextStep(session, Journal::Way::kRedo))
      .Set("unsaved", unsaved)
      .Set("history", std::move(history))
      .Set("watch", WatchJson(session))
      .Set("diagnostics", NoticesJson(session));
}

Result<Json> Dismiss(Request& request) {
  request.session.notices->Dismiss();
  return Json::Object();
}

Result<Json> Pause(Request& request) {
  const bool paused = request.Flag("paused");
  if (!request.Faults()) return request.Faults();
  request.session.paused = paused;
  request.session.steps = 0;
  return Json::Object();
}

Result<Json> Step(Request& request) {
  const std::size_t frames = request.Count("frames", 1);
  if (!request.Faults()) return request.Faults();
  request.session.paused = true;
  request.session.steps += frames;
  return Json::Object();
}

Result<Json> Seek(Request& request) {
  Session& session = request.session;
  request.Any("frame");
  const std::uint64_t wanted = request.Count("frame", 0);
  if (!request.Faults()) return request.Faults();
  if (!session.recorder) return NoHistory();
  session.paused = true;
  session.steps = 0;
  // The window moves on while a request is on its way.
  const std::uint64_t last = session.recorder->LastFrame();
  const std::uint64_t frame = std::clamp(wanted, session.recorder->FirstFrame(), last);
  const Status sought = session.Seek(frame);
  if (!sought) return sought;
  for (const Diagnostic& warning : sought.Diagnostics()) session.notices->OnDiagnostic(warning);
  return Json::Object().Set("frame", frame);
}

Result<Json> FindChanges(Request& request) {
  constexpr std::size_t kMost = 1000;
  Session& session = request.session;
  const FieldAddress field = ReadField(request);
  const std::size_t count = std::min(request.Count("count", 1), kMost);
  if (!request.Faults()) return request.Faults();
  if (!session.recorder) return NoHistory();
  const Result<std::vector<FieldChange>> found = session.recorder->FindChanges(field, count);
  if (!found) return Status(found);
  Json changes = Json::Array();
  for (const FieldChange& change : *found) changes.Add(ChangeJson(change));
  return Json::Object()
      .Set("changes", std::move(changes))
      .Set("since", session.recorder->FirstFrame());
}

Result<Json> Watch(Request& request) {
  Session& session = request.session;
  if (!request.Has("entity")) {
    session.watch.reset();
    return Json::Object();
  }
  const FieldAddress field = ReadField(request);
  if (!request.Faults()) return request.Faults();
  Result<FieldWatch> watch =
      FieldWatch::Create(request.world, field, [&session](const FieldChange& change) {
        session.watch->caught = change;
        session.paused = true;
        session.steps = 0;
      });
  if (!watch) return Status(watch);
  session.watch = Session::Watch{field, std::move(*watch)};
  return Json::Object();
}

Result<Json> CheckFrames(Request& request) {
  constexpr std::size_t kMostFrames = 3600;
  const std::size_t frames = request.Count("frames", DeterminismOptions().frames);
  if (!request.Faults()) return request.Faults();
  if (frames > kMostFrames) return Error(Code::kMalformed, "'frames' is at most ", kMostFrames);
  const auto checked = CheckDeterminism(request.world, {frames, request.session.dt});
  if (!checked) return Status(checked);
  const std::optional<Divergence>& found = *checked;
  if (!found) return Json::Object().Set("divergence", Json());
  return Json::Object().Set("divergence", Json::Object()
                                              .Set("frame", found->frame)
                                              .Set("system", found->system)
                                              .Set("entity", EntityId(found->entity))
                                              .Set("field", found->field)
                                              .Set("first", found->first)
                                              .Set("second", found->second)
                                              .Set("text", found->ToString()));
}

Result<Json> GetRecording(Request& request) {
  Session& session = request.session;
  if (!session.recorder) return NoHistory();
  Result<std::string> bytes = session.recorder->SaveToMemory();
  if (!bytes) return Status(bytes);
  request.finish = [file = std::move(*bytes)] {
    return Json::Object().Set("bytes", Json::Bytes(file));
  };
  return Json();
}

}  // namespace warren::inspector
