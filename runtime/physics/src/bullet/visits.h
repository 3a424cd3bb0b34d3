#pragma once

#include <span>
#include <vector>

#include "bullet/space.h"

namespace warren::physics {

/// Which bodies are inside which triggers.
class Visits {
 public:
  /// Looks again at these bodies, of which none other has moved. One that has passed right through
  /// a trigger in this step is inside it until the next.
  void Update(const Space& space, std::span<Body* const> stirred, std::uint64_t step);
  /// Forgets those of the bodies that are not present.
  void DropAbsent();
  void Clear() { visits_.clear(); }
  /// In order of age.
  void Append(std::vector<Contact>& contacts) const;

 private:
  struct Visit {
    const Body* owner;
    std::uint32_t trigger;
    const Body* visitor;

    friend bool operator==(const Visit&, const Visit&) = default;
  };

  std::vector<Visit> visits_;
};

}  // namespace warren::physics
