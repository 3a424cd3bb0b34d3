#include "cascade.h"

#include <algorithm>
#include <array>
#include <vector>

#include "warren/introspection.h"
#include "warren/script.warren.h"
#include "warren/text.h"

namespace warren::lua {
namespace {

constexpr std::uint64_t kCostOfReceiver = 50;
constexpr std::uint64_t kCostOfHandler = 200;
/// A crowd may pass its events on this often, however large it is.
constexpr std::uint64_t kFreeRelays = 8;

}  // namespace

std::size_t Cascade::CountScripts(const World& world) {
  if (!scripts_) scripts_ = EntitiesWith(world, std::array{&TypeOf<ScriptComponent>()}).size();
  return *scripts_;
}

std::uint64_t Cascade::CostOfBroadcast(const World& world) {
  // A loop must not queue more than a frame can deliver, nor a crowd forbid a few broadcasts.
  constexpr std::size_t kMostCounted = 200;
  return kCostOfReceiver * std::min(CountScripts(world), kMostCounted);
}

Cascade::Turn::Turn(Cascade& cascade, const World& world, std::uint64_t budget, TypeId script,
                    const TypeInfo& heard)
    : cascade_(cascade),
      world_(world),
      budget_(budget),
      script_(script),
      heard_(heard),
      generation_(EventGeneration(world)) {}

bool Cascade::Turn::IsMuted() const {
  return generation_ > 1 && cascade_.muted_.contains({script_, heard_.id});
}

bool Cascade::Turn::IsEcho(const TypeInfo* sent) {
  // What answers `SendNow` waits for a sync point, so it cannot lead back here.
  if (generation_ == 0) return false;
  const std::size_t first = cascade_.answered_.try_emplace(heard_.id, generation_).first->second;
  while (sent != nullptr && !sent->lua_receive) sent = sent->base;
  return first < generation_ || (sent != nullptr && cascade_.answered_.contains(sent->id));
}

std::uint64_t Cascade::Turn::CountReceivers(Entity entity, std::uint32_t targets) {
  if (targets == 0) return cascade_.CountScripts(world_);
  std::uint64_t count = 1;
  for (Entity above = entity; (targets & ON_PARENTS) != 0 && (above = world_.Parent(above));)
    ++count;
  if ((targets & ON_CHILDREN) == 0) return count;
  for (std::vector<Entity> waiting = {entity}; !waiting.empty(); ++count) {
    const ChildRange children = world_.Children(waiting.back());
    waiting.pop_back();
    for (const Entity child : children) waiting.push_back(child);
  }
  return count;
}

bool Cascade::Turn::Spend(lua_State* lua, std::uint64_t work) {
  echoed_ = true;
  cascade_.echoes_work_ += work;
  const std::uint64_t free = kFreeRelays * cascade_.first_generations_work_;
  if (cascade_.muted_.empty()) {
    if (cascade_.echoes_work_ <= free || cascade_.echoes_work_ - free <= budget_) return true;
    fault_ = FaultHere(lua, "W0710",
                       Cat("handlers of ", heard_.name, " set each other off past the limit of ",
                           budget_, " instructions; break the loop, or raise max_instructions"));
  }
  cascade_.muted_.emplace(script_, heard_.id);
  return false;
}

bool Cascade::Turn::MaySend(lua_State* lua, const TypeInfo& sent, Entity entity,
                            std::uint32_t targets) {
  if (targets == 0) paid_for_receivers_ += cascade_.CostOfBroadcast(world_);
  if (!IsEcho(&sent)) return true;
  return Spend(lua,
               cascade_.muted_.empty() ? kCostOfReceiver * CountReceivers(entity, targets) : 0);
}

void Cascade::Turn::NoteCommand(lua_State* lua) {
  if (IsEcho(nullptr)) Spend(lua, 0);
}

std::optional<Fault> Cascade::Turn::End(std::uint64_t work) {
  const std::uint64_t own = kCostOfHandler + work - paid_for_receivers_;
  if (generation_ == 1) cascade_.first_generations_work_ += own;
  if (echoed_) cascade_.echoes_work_ += own;
  return std::move(fault_);
}

}  // namespace warren::lua
