#pragma once

#include <algorithm>
#include <entt/entity/registry.hpp>

#include "harness/trial.h"

namespace bench {

/// Sources are compiled twice: with EnTT as it comes, and without its signals for tuned entries.
#if defined(ENTT_NO_MIXIN)
inline constexpr bool kTuned = true;
#else
inline constexpr bool kTuned = false;
#endif

/// Storages that are looked up once.
template <class... Components>
class Storages {
 public:
  explicit Storages(entt::registry& registry) : storages_(registry.storage<Components>()...) {}

  template <class T>
  entt::storage_for_t<T>& Of() {
    return std::get<entt::storage_for_t<T>&>(storages_);
  }

 private:
  std::tuple<entt::storage_for_t<Components>&...> storages_;
};

/// Yields a `T` of 0, of 1 and so on, for `insert`.
template <class T>
struct Numbered {
  using value_type = T;
  using difference_type = std::ptrdiff_t;

  T operator*() const { return {next}; }
  Numbered& operator++() {
    ++next;
    return *this;
  }
  Numbered operator++(int) { return {next++}; }
  bool operator==(const Numbered& other) const = default;

  std::uint32_t next = 0;
};

class RegistryTrial : public Trial {
 public:
  std::size_t HandleBytes() const override { return handles_.capacity() * sizeof(entt::entity); }

 protected:
  auto Getter() const {
    return [this]<class T>(entt::entity entity, std::type_identity<T>) {
      return registry_.try_get<T>(entity);
    };
  }

  auto Adder(entt::entity entity) {
    return [this, entity]<class T>(const T& value) { registry_.emplace<T>(entity, value); };
  }

  /// Visits the first `count` elements of storages that are in one order, as those of an owning
  /// group are. It goes page by page, so that the loop is over plain arrays and vectorises.
  template <class... T>
  void EachPacked(std::size_t count, const auto& work) {
    constexpr std::size_t kPage = ENTT_PACKED_PAGE;
    [&](T* const*... pages) {
      for (std::size_t first = 0; first < count; first += kPage) {
        [&, rows = std::min(kPage, count - first)](T*... columns) {
          for (std::size_t row = 0; row < rows; ++row) work(columns[row]...);
        }(pages[first / kPage]...);
      }
    }(registry_.storage<T>().raw()...);
  }

  entt::registry registry_;
  std::vector<entt::entity> handles_;
};

}  // namespace bench
