#pragma once

#include <cstddef>
#include <span>

#include "warren/detail/binder.h"
#include "warren/detail/index_iterator.h"

namespace warren {

namespace detail {

struct LingeringSpans {
  std::span<const void* const> broadcast = {};
  std::span<const void* const> targeted = {};
};

LingeringSpans FindLingering(const void* index, Entity entity);
void EndLingering(Outbox& outbox, const void* event, bool at_once);

}  // namespace detail

/// The events of type `E`, or derived from it, that were sent to this entity with a
/// lifetime which has not run out. Handlers do not affect it. It may be empty. Those sent to
/// everyone come first, then oldest first.
template <class E>
class Lingering {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kLingering,
                                             .type = &detail::EventInfo<E>()};

  template <detail::Binder B>
  constexpr Lingering(const B& binder) : outbox_(binder.IsOutput() ? binder.GetOutbox() : nullptr) {
    const void* index = binder.template Bind<Lingering>();
    if (index != nullptr) events_ = detail::FindLingering(index, binder.CurrentEntity());
  }

  std::size_t size() const { return events_.broadcast.size() + events_.targeted.size(); }
  bool empty() const { return size() == 0; }
  const E& operator[](std::size_t index) const {
    if (index >= size()) detail::AbortOnMisuse(TypeOf<E>(), "has no live event at that index");
    const std::size_t shared = events_.broadcast.size();
    return *static_cast<const E*>(index < shared ? events_.broadcast[index]
                                                 : events_.targeted[index - shared]);
  }
  detail::IndexIterator<Lingering, E> begin() const { return {this, 0}; }
  detail::IndexIterator<Lingering, E> end() const { return {this, size()}; }

  /// For an output. Ends an event, for all its receivers, at the end of the update.
  void Erase(std::size_t index) { End(index, false); }
  /// As `Erase`, and hides it from later systems and handlers.
  void Ignore(std::size_t index) { End(index, true); }

 private:
  void End(std::size_t index, bool at_once) {
    if (outbox_ == nullptr)
      detail::AbortOnMisuse(TypeOf<E>(), "is an input, so it cannot be ended");
    detail::EndLingering(*outbox_, &(*this)[index], at_once);
  }

  detail::LingeringSpans events_;
  /// Null for an input.
  detail::Outbox* outbox_;
};

}  // namespace warren
