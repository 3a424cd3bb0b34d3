#pragma once

#include <flecs.h>

#include "harness/trial.h"

namespace bench {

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

  flecs::world world_;
  std::vector<flecs::entity_t> handles_;
};

}  // namespace bench
