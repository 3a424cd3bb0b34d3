// The calls that describe the systems and their timings.

#include <algorithm>
#include <array>

#include "api/calls.h"
#include "values/value_json.h"

namespace warren::inspector {
namespace {

Json TypeNames(std::span<const TypeInfo* const> types) {
  Json names = Json::Array();
  for (const TypeInfo* type : types) names.Add(type->full_name);
  return names;
}

/// For each frame, the sum over all threads of the zones whose labels are `wanted`.
Json Totals(const Profile& profile, FunctionRef<bool(const Profile::Label&)> wanted,
            bool calls = false) {
  std::vector<std::int64_t> sums(profile.frames.size());
  for (std::size_t label = 0; label < profile.labels.size(); ++label) {
    if (!wanted(profile.labels[label])) continue;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::vector<Profile::Total>& totals = profile.frames[i].totals;
      if (label < totals.size()) sums[i] += calls ? totals[label].calls : totals[label].nanoseconds;
    }
  }
  return ArrayOf(sums);
}

std::string_view KindName(Zone::Kind kind) {
  constexpr std::array kNames = {"frame",    "system",    "handler", "hook",
                                 "commands", "extension", "upkeep"};
  return kNames[static_cast<std::size_t>(kind)];
}

bool IsBetweenSystems(const Profile::Label& label) {
  return label.kind != Zone::Kind::kSystem && label.kind != Zone::Kind::kFrame;
}

Json ZonesJson(const Profile& profile) {
  Json zones = Json::Array();
  for (const Profile::Label& label : profile.labels) {
    if (!IsBetweenSystems(label)) continue;
    const auto is_it = [&](const Profile::Label& each) { return &each == &label; };
    zones.Add(Json::Object()
                  .Set("name", label.name)
                  .Set("kind", KindName(label.kind))
                  .Set("nanoseconds", Totals(profile, is_it))
                  .Set("calls", Totals(profile, is_it, true)));
  }
  return zones;
}

Json SystemJson(const SystemDescription& system, const Profile& profile) {
  const auto is_it = [&](const Profile::Label& label) {
    return label.kind == Zone::Kind::kSystem && label.name == system.name;
  };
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
      .Set("nanoseconds", Totals(profile, is_it));
}

Json SystemsJson(std::span<const SystemDescription> descriptions, std::span<const Ambiguity> pairs,
                 const Profile& profile) {
  Json systems = Json::Array();
  Json ambiguities = Json::Array();
  Json frames = Json::Array();
  for (const SystemDescription& system : descriptions) {
    systems.Add(SystemJson(system, profile));
  }
  for (const Ambiguity& pair : pairs) {
    ambiguities.Add(Json::Object()
                        .Set("first", pair.first)
                        .Set("second", pair.second)
                        .Set("components", ArrayOf(pair.components)));
  }
  for (const Profile::Frame& frame : profile.frames) frames.Add(frame.number);
  return Json::Object()
      .Set("systems", std::move(systems))
      .Set("ambiguities", std::move(ambiguities))
      .Set("frames", std::move(frames))
      .Set("zones", ZonesJson(profile))
      .Set("sync", Totals(profile, &IsBetweenSystems));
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

Json TraceJson(const Profile& profile) {
  Json events = Json::Array();
  std::uint32_t threads = 1;
  for (const Profile::Frame& frame : profile.frames) {
    for (const Profile::Span& span : frame.spans) {
      const Profile::Label& label = profile.labels[span.label];
      const bool whole = label.kind == Zone::Kind::kFrame;
      const std::string_view category = label.kind == Zone::Kind::kSystem
                                            ? std::string_view{label.function}
                                            : KindName(label.kind);
      Json event = TraceEvent(whole && label.name == "Update" ? "Frame" : label.name, category,
                              span.thread, span.start, span.end);
      if (whole) event.Set("args", Json::Object().Set("frame", frame.number));
      events.Add(std::move(event));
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
                    profile = request.session.timeline->Recorded()] {
    return SystemsJson(systems, pairs, profile);
  };
  return Json();
}

Result<Json> GetTrace(Request& request) {
  request.finish = [profile = request.session.timeline->Recorded()] { return TraceJson(profile); };
  return Json();
}

}  // namespace warren::inspector
