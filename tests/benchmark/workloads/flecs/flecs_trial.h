#pragma once

#include <flecs.h>

#include "harness/trial.h"
#include "scenario/flat.h"
#include "scenario/peer_caches.h"

namespace bench {

/// Each source is compiled twice: with flecs as it comes, and with its switch for tuned entries.
#if defined(FLECS_CPP_NO_AUTO_REGISTRATION)
inline constexpr bool kTuned = true;
#else
inline constexpr bool kTuned = false;
#endif

/// A world whose components are registered in advance, as the manual advises.
class RegisteredWorld : public flecs::world {
 public:
  RegisteredWorld() {
    Register(
        std::tuple<Position, Velocity, Counter, Health, Damage, Sprite, Pixel, Burning, Hit>());
    Register(std::tuple<Local, Pose, Team, Bone, Collider, Mesh, Tint, Highlight, Wind>());
    Register(std::tuple<ParentPose, ActorTeam, OwnAndParentPose>());
    Register(Traits());
  }

 private:
  template <class... T>
  void Register(const std::tuple<T...>& /*types*/) {
    (component<T>(), ...);
  }
};

class FlecsTrial : public Trial {
 public:
  std::size_t HandleBytes() const override { return handles_.capacity() * sizeof(flecs::entity_t); }

 protected:
  flecs::entity Wrap(flecs::entity_t id) const { return flecs::entity(world_, id); }

  auto Getter() const {
    return [this]<class T>(flecs::entity_t id, std::type_identity<T>) {
      return Wrap(id).try_get<T>();
    };
  }

  static auto Adder(flecs::entity entity) {
    return [entity]<class T>(const T& value) { entity.set<T>(value); };
  }

  /// A `run` callback that loops over each table's columns as plain arrays.
  template <class... T>
  static auto OverColumns(auto work) {
    return [work](flecs::iter& it) {
      while (it.next()) {
        [&]<std::int8_t... kField>(std::integer_sequence<std::int8_t, kField...>) {
          [&, count = it.count()](T*... columns) {
            for (std::size_t row = 0; row < count; ++row) work(columns[row]...);
          }(&it.field<T>(kField)[0]...);
        }
        (std::make_integer_sequence<std::int8_t, sizeof...(T)>());
      }
    };
  }

  RegisteredWorld world_;
  std::vector<flecs::entity_t> handles_;
};

}  // namespace bench
