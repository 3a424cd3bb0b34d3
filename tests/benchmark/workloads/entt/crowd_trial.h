#pragma once

#include "entt/registry_trial.h"
#include "scenario/flat.h"

namespace bench {

inline constexpr auto kMove = [](Position& p, const Velocity& v) { Move(p, v, kDt); };

class EnttCrowd : public RegistryTrial {
 public:
  EnttCrowd(const Setup& setup, Crowd crowd) {
    for (std::size_t i = 0; i < setup.entities; ++i) {
      const entt::entity entity = handles_.emplace_back(registry_.create());
      Furnish(crowd, i, Adder(entity));
      if (crowd == Crowd::kScattered) FurnishTraits(i, Adder(entity));
    }
  }

  void Step() override { registry_.view<Position, const Velocity>().each(kMove); }
  std::uint64_t Checksum() override { return FlatChecksum(handles_, Getter()); }
};

}  // namespace bench
