#pragma once

#include <memory>

#include "base/zones.h"
#include "warren/checkpoint.h"
#include "warren/network_outbox.h"
#include "world/world_state.h"

namespace warren::replay {

/// `MustRepeat` holds for as long as the result lasts.
inline std::shared_ptr<void> DemandRepetition(detail::Context& context) {
  std::shared_ptr<void> demand = context.repeating.lock();
  if (!demand) context.repeating = demand = std::make_shared<char>();
  return demand;
}

inline constexpr std::string_view kRehearsalZone = "Running frames again";

/// While it lasts, what the world does is not play: no recorder notes it, and neither the network
/// nor an earlier watch hears it.
class Rehearsal {
 public:
  explicit Rehearsal(detail::Context& context)
      : unrecorded_(context.Host(), detail::HostCall::Kind::kLook),
        network_(context.ServiceSlot(detail::kServiceKey<NetworkOutbox>),
                 context.FindService(detail::kServiceKey<NetworkOutbox>) != nullptr
                     ? static_cast<void*>(&unsent_)
                     : nullptr),
        input_(context.input_stand_in, &no_input_),
        zone_(context, Zone::Kind::kUpkeep, kRehearsalZone) {}

 private:
  detail::HostScope unrecorded_;
  NetworkOutbox unsent_;
  detail::Override<void*> network_;
  const std::function<void(std::uint32_t)> no_input_ = [](std::uint32_t /*mark*/) {};
  detail::Override<const std::function<void(std::uint32_t)>*> input_;
  detail::ZoneScope zone_;
};

/// Calls `work` as a rehearsal, and puts the world back as it was, even if the game throws.
inline Status TakeExcursion(World& world, FunctionRef<void(const Checkpoint& here)> work) {
  detail::Context& context = detail::WorldState::Of(world).context;
  // First, since that marks the commands which are waiting, and the checkpoint must keep the marks.
  const Rehearsal rehearsal(context);
  Checkpoint here;
  if (Status captured = world.Capture(here); !captured) return captured;
  const std::uint64_t frames = context.frames;
  context.exceptions.Hold([&] { work(here); });
  context.exceptions.Hold([&] { world.Restore(here); });
  context.frames = frames;
  context.exceptions.Rethrow();
  return {};
}

}  // namespace warren::replay
