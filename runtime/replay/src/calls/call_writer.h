#pragma once

#include <cstddef>
#include <string>

#include "calls/references.h"
#include "calls/stored_call.h"

namespace warren::replay {

/// Turns what is done to a world into a list of calls.
class CallWriter {
 public:
  CallWriter(detail::WorldState& world, References& references, std::string& calls)
      : world_(world), references_(references), calls_(calls) {}

  /// Leaves out one that is sure to fail, and could not be read back.
  void Write(const detail::HostCall& call, double due = 0);
  /// The instance as it is now, if it is there.
  void WriteValue(Entity entity, const TypeInfo& type, std::size_t instance);
  /// The queue's events from the entry `first` of `segment` on.
  void WriteEvents(const detail::EventSegment* segment, std::size_t first, bool delayed);

 private:
  detail::WorldState& world_;
  References& references_;
  std::string& calls_;
};

}  // namespace warren::replay
