#include "raycasts.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>
#include <utility>

#include "physics_signals.h"
#include "warren/detail/signal_handlers.h"
#include "warren/math.h"

namespace warren {
namespace detail {
namespace {

using Waiting = SignalState::WaitingRaycast;
using Cast = FunctionRef<void(const AsyncRaycastRequest&, std::vector<RaycastHit>&)>;

bool AnyWaiting(const World& world) {
  const auto* state = world.Get<SignalState>(world.Root());
  return state != nullptr && !state->raycasts.empty();
}

/// Leaves the nearest hit on each entity that the request wants, nearest first.
void Select(const World& world, const AsyncRaycastRequest& request, std::vector<RaycastHit>& hits) {
  std::erase_if(hits, [&](const RaycastHit& hit) {
    return std::isnan(hit.distance) || !world.Exists(hit.entity) ||
           (MasksOf(world, hit.entity).uGroup & request.uFilter) == 0;
  });
  std::stable_sort(hits.begin(), hits.end(), [](const RaycastHit& a, const RaycastHit& b) {
    return a.distance < b.distance;
  });
  std::unordered_set<Entity> seen;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < hits.size() && kept < request.uMaxHits; ++i) {
    if (request.uMaxHits == 1 || seen.insert(hits[i].entity).second) hits[kept++] = hits[i];
  }
  hits.resize(kept);
}

/// Without `cast`, no ray hits anything.
void Answer(WorldState& world, std::span<const Waiting> requests, Cast cast) {
  std::vector<std::pair<TypeId, const BoundSignal*>> casters;
  for (const SystemInstance* system : world.systems.InOrder()) {
    const BoundSignal* handler = system->HandlerOfSignal(kRaycastSignal);
    if (handler != nullptr) casters.emplace_back(TypeIdOf(system->name), handler);
  }
  SignalSender sender(world.calls);
  std::vector<RaycastHit> hits;
  for (const Waiting& waiting : requests) {
    const auto caster = std::find_if(casters.begin(), casters.end(), [&](const auto& known) {
      return known.first == waiting.system;
    });
    if (caster == casters.end() || !world.context.api.Exists(waiting.entity)) continue;
    const BoundSignal& handler = *caster->second;
    const AsyncRaycastRequest& request = waiting.request;
    const float length = Length(request.vTo - request.vFrom);
    hits.clear();
    if (!std::isfinite(length)) {
      world.context.Report(Error("W0602", "raycast ", request.uRaycastId,
                                 " has no finite length, and hits nothing; check vFrom and vTo"),
                           &handler.system->name);
    } else if (cast && length > 0) {
      world.context.exceptions.Hold([&] { cast(request, hits); });
    }
    std::erase_if(hits, [&](const RaycastHit& hit) { return sender.IsDoomed(hit.entity); });
    Select(world.context.api, request, hits);
    const RaycastResult result = {request, hits};
    sender.Send(handler, waiting.entity, Entity(), &result);
  }
}

}  // namespace

void QueueRaycast(const Caller& caller, const AsyncRaycastRequest& request) {
  const Waiting waiting = {caller.entity, TypeIdOf(*caller.outbox->sender), request};
  caller.outbox->command_api.Defer(
      [waiting](World& world) { SignalStateOf(world).raycasts.push_back(waiting); });
}

void ExpireRaycasts(WorldState& world) {
  if (!AnyWaiting(world.context.api)) return;
  std::vector<Waiting>& all = SignalStateOf(world.context.api).raycasts;
  const auto fresh =
      std::find_if(all.begin(), all.end(), [](const Waiting& each) { return !each.waited; });
  const std::vector<Waiting> overdue(all.begin(), fresh);
  all.erase(all.begin(), fresh);
  if (!overdue.empty()) {
    world.context.Report(
        AsWarning(Error("W0601", "no physics engine answered ", overdue.size(),
                        " raycasts within a frame, so they hit nothing; give the world "
                        "warren::modules::physics(), or call AnswerRaycasts each frame")),
        nullptr);
    Answer(world, overdue, {});
    world.sync.Run();
  }
  for (Waiting& waiting : SignalStateOf(world.context.api).raycasts) waiting.waited = true;
}

}  // namespace detail

Status AnswerRaycasts(World& world, detail::Cast cast) {
  detail::WorldState& state = detail::WorldState::Of(world);
  if (!state.context.CanChange(world.Root()))
    return state.context.Refuse("AnswerRaycasts", world.Root());
  if (!detail::AnyWaiting(world)) return {};
  const auto requests = std::exchange(detail::SignalStateOf(world).raycasts, {});
  detail::Answer(state, requests, cast);
  detail::RethrowToHost(state.context);
  return {};
}

}  // namespace warren
