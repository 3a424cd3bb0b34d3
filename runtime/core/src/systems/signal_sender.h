#pragma once

#include <cstdint>

#include "systems/system_context.h"

namespace warren::detail {

/// Ends a call that raised signals. Inside an update, the handlers' exceptions wait for the end of
/// that, so that the module which raised them finishes its step.
inline void RethrowToHost(Context& context) {
  context.IsUpdating() ? context.exceptions.PassOutward() : context.exceptions.Rethrow();
}

/// Calls the handlers of signals. While it lasts, the world's structure cannot change.
class SignalSender {
 public:
  explicit SignalSender(const SystemContext& world);

  /// Calls each handler of the signal that `receiver` and `other` match, and whose mask shares a
  /// bit with `group`, in system order.
  void Send(TypeId signal, Entity receiver, Entity other, const void* value,
            std::uint32_t group = UINT32_MAX);
  /// Calls one handler if they match, and returns whether it did.
  bool Send(const BoundSignal& handler, Entity receiver, Entity other, const void* value);
  /// The same, when the caller has bound the other entity's terms.
  bool Call(const BoundSignal& handler, Entity receiver, Entity other, void* const* other_terms,
            const void* value);

  /// Whether destruction has been requested for the entity or one of its ancestors.
  bool IsDoomed(Entity entity) const;

 private:
  bool Bind(const Matcher& matcher, Entity entity, void** terms) const;
  void CollectDestroys();

  const SystemContext& world_;
  /// False inside a destruction, whose list of requests must not grow.
  const bool may_request_;
  const ActivityScope scope_;
};

}  // namespace warren::detail
