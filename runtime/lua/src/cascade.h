#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "faults.h"
#include "warren/world.h"

namespace warren::lua {

/// Holds handlers that set each other off to about one budget in a sync point.
///
/// A handler answers its event when it sends one with no delay, or gives a command. The answer is
/// an echo if it is of a type that has been answered, or if the handler's event was answered in an
/// earlier generation too. Only echoes are counted, so work that leads nowhere back is never cut.
class Cascade {
 public:
  /// One call of a script's handlers.
  class Turn {
   public:
    /// `script` tells the filenames apart.
    Turn(Cascade& cascade, const World& world, std::uint64_t budget, TypeId script,
         const TypeInfo& heard);

    /// Whether the script's answers to this event have been cut off, so that it must not hear it.
    bool IsMuted() const;
    /// Counts an event that the handler sends, and says whether it may go. No `targets` is
    /// everyone.
    bool MaySend(lua_State* lua, const TypeInfo& sent, Entity entity, std::uint32_t targets);
    void NoteCommand(lua_State* lua);
    /// Counts the call's instructions. It returns a fault if this call ended the cascade.
    std::optional<Fault> End(std::uint64_t work);

   private:
    bool IsEcho(const TypeInfo* sent);
    /// Returns whether there was room for it.
    bool Spend(lua_State* lua, std::uint64_t work);
    std::uint64_t CountReceivers(Entity entity, std::uint32_t targets);

    Cascade& cascade_;
    const World& world_;
    std::uint64_t budget_;
    TypeId script_;
    const TypeInfo& heard_;
    std::size_t generation_;
    bool echoed_ = false;
    /// The part of the call's instructions that is not its own work.
    std::uint64_t paid_for_receivers_ = 0;
    std::optional<Fault> fault_;
  };

  /// What a broadcast counts as in any call, for the scripts that it will reach.
  std::uint64_t CostOfBroadcast(const World& world);

 private:
  /// They are counted once between two sync points.
  std::size_t CountScripts(const World& world);

  /// The generation in which each type was first answered.
  std::map<TypeId, std::size_t> answered_;
  /// Scripts, each with a type of event.
  std::set<std::pair<TypeId, TypeId>> muted_;
  std::uint64_t first_generations_work_ = 0;
  std::uint64_t echoes_work_ = 0;
  std::optional<std::size_t> scripts_;
};

}  // namespace warren::lua
