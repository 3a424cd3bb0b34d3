#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/context.h"
#include "warren/detail/system_entry.h"
#include "warren/profiler.h"

namespace warren::detail {

inline constexpr std::array<std::string_view, kPhaseCount> kPhaseNames = {"Run", "LateUpdate",
                                                                          "GPUUpdate"};

/// Tells the world's profilers of one scope. Without any, it does not call `describe`.
class ZoneScope {
 public:
  template <class Describe>
  ZoneScope(const Context& context, const Describe& describe) : context_(context) {
    if (context.IsProfiled()) [[unlikely]] {
      Tell(&Profiler::OnZoneBegin, zone_.emplace(describe()));
    }
  }
  /// For the world's own work.
  ZoneScope(const Context& context, Zone::Kind kind, std::string_view function)
      : ZoneScope(context, [&] { return Zone{.kind = kind, .function = function}; }) {}
  /// For a system's turn.
  ZoneScope(const Context& context, std::string_view system, Phase phase)
      : ZoneScope(context, [&] {
          return Zone{Zone::Kind::kSystem, system, kPhaseNames[phase]};
        }) {}
  ZoneScope(const ZoneScope&) = delete;
  ZoneScope& operator=(const ZoneScope&) = delete;
  ~ZoneScope() {
    if (zone_) [[unlikely]] {
      Tell(&Profiler::OnZoneEnd, *zone_);
    }
  }

 private:
  void Tell(void (Profiler::*member)(const Zone&), const Zone& zone) const;

  const Context& context_;
  std::optional<Zone> zone_;
};

}  // namespace warren::detail
