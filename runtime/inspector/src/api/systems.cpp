// The calls that describe the systems and their timings.

#include <algorithm>

#include "api/calls.h"

namespace warren::inspector {
namespace {

template <class Range>
Json ArrayOf(const Range& values) {
  Json array = Json::Array();
  for (const auto& value : values) array.Add(value);
  return array;
}

Json TypeNames(std::span<const TypeInfo* const> types) {
  Json names = Json::Array();
  for (const TypeInfo* type : types) names.Add(type->full_name);
  return names;
}

/// For each name and each frame, the nanoseconds spent on all threads.
class Totals {
 public:
  explicit Totals(const Recording& recording)
      : names_(recording.names),
        totals_(names_.size() + 1, std::vector<std::int64_t>(recording.frames.size())) {
    for (std::size_t frame = 0; frame < recording.frames.size(); ++frame) {
      for (const Recording::Span& span : recording.frames[frame].spans) {
        totals_[span.name][frame] += span.end - span.start;
      }
    }
  }

  /// A name that has done no work has the last row, of zeros.
  Json Of(std::string_view name) const {
    return ArrayOf(totals_[std::find(names_.begin(), names_.end(), name) - names_.begin()]);
  }

 private:
  const std::vector<std::string>& names_;
  std::vector<std::vector<std::int64_t>> totals_;
};

Json SystemJson(const SystemDescription& system, const Totals& totals) {
  return Json::Object()
      .Set("name", system.name)
      .Set("file", system.location.file)
      .Set("line", system.location.line)
      .Set("category", system.category)
      .Set("enabled", system.enabled)
      .Set("functions", ArrayOf(system.functions))
      .Set("conditions", ArrayOf(system.conditions))
      .Set("reads", TypeNames(system.reads))
      .Set("writes", TypeNames(system.writes))
      .Set("matched", system.per_entity ? Json(system.matched) : Json())
      .Set("nanoseconds", totals.Of(system.name));
}

Json SystemsJson(std::span<const SystemDescription> descriptions, std::span<const Ambiguity> pairs,
                 const Recording& recording) {
  const Totals totals(recording);
  Json systems = Json::Array();
  Json ambiguities = Json::Array();
  Json frames = Json::Array();
  for (const SystemDescription& system : descriptions) {
    systems.Add(SystemJson(system, totals));
  }
  for (const Ambiguity& pair : pairs) {
    ambiguities.Add(Json::Object()
                        .Set("first", pair.first)
                        .Set("second", pair.second)
                        .Set("components", ArrayOf(pair.components)));
  }
  for (const Recording::Frame& frame : recording.frames) frames.Add(frame.number);
  return Json::Object()
      .Set("systems", std::move(systems))
      .Set("ambiguities", std::move(ambiguities))
      .Set("frames", std::move(frames))
      .Set("sync", totals.Of(""));
}

/// A complete event of Chrome's trace format, which counts in microseconds.
Json TraceEvent(std::string_view name, std::string_view category, std::uint32_t thread,
                std::int64_t start, std::int64_t end) {
  return Json::Object()
      .Set("name", name)
      .Set("cat", category)
      .Set("ph", "X")
      .Set("ts", static_cast<double>(start) / 1e3)
      .Set("dur", static_cast<double>(end - start) / 1e3)
      .Set("pid", 1)
      .Set("tid", thread);
}

Json TraceJson(const Recording& recording) {
  Json events = Json::Array();
  std::uint32_t threads = 1;
  for (const Recording::Frame& frame : recording.frames) {
    events.Add(TraceEvent("Frame", "frame", 0, frame.start, frame.end)
                   .Set("args", Json::Object().Set("frame", frame.number)));
    for (const Recording::Span& span : frame.spans) {
      const std::string_view name = recording.names[span.name];
      events.Add(TraceEvent(name.empty() ? "Sync point" : name, span.phase, span.thread, span.start,
                            span.end));
      threads = std::max(threads, span.thread + 1);
    }
  }
  for (std::uint32_t thread = 0; thread < threads; ++thread) {
    const std::string name = thread == 0 ? "Game" : "Worker " + std::to_string(thread);
    events.Add(Json::Object()
                   .Set("name", "thread_name")
                   .Set("ph", "M")
                   .Set("pid", 1)
                   .Set("tid", thread)
                   .Set("args", Json::Object().Set("name", name)));
  }
  return Json::Object().Set("traceEvents", std::move(events)).Set("displayTimeUnit", "ns");
}

}  // namespace

Result<Json> GetSystems(Request& request) {
  request.finish = [systems = DescribeSystems(request.world), pairs = request.world.Ambiguities(),
                    recording = request.session.timeline->Recorded()] {
    return SystemsJson(systems, pairs, recording);
  };
  return Json();
}

Result<Json> GetTrace(Request& request) {
  request.finish = [recording = request.session.timeline->Recorded()] {
    return TraceJson(recording);
  };
  return Json();
}

}  // namespace warren::inspector
