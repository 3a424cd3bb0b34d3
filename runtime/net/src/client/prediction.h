#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "client/input_log.h"
#include "client/smoother.h"
#include "roles.h"

namespace warren::net {

/// Keeps what a client's ticks made of its own entities, and plays those ticks again when the
/// server turns out to have made something else of them.
class Prediction {
 public:
  Prediction(World& world, Mirror& mirror, InputLog& inputs, Smoother& smoother, const Roles& roles)
      : world_(world), mirror_(mirror), inputs_(inputs), smoother_(smoother), roles_(roles) {}

  /// Call it once the systems have run for the log's last tick.
  void EndTick() { Remember(finished_ = inputs_.Last()); }
  /// The mirror has the server's state of the client's own entities, just after that input.
  void Reconcile(std::uint64_t input);
  /// Stops predicting the entities that the client no longer owns.
  void DropLost();
  /// Stops predicting until the next `Reconcile`, and shows the server's state.
  void Abandon();

  std::uint64_t Corrections() const { return corrections_; }

 private:
  /// The values that one component has had, each from the end of a tick on.
  struct History {
    const TypeInfo* type;
    std::deque<std::pair<std::uint64_t, std::vector<Value>>> changes = {};

    /// Forgets what came before the values at the end of that tick, and returns those.
    std::vector<Value>& From(std::uint64_t tick);
  };
  struct Predicted {
    Entity entity = {};
    /// Of the replicated components that this world has changed, and the predicted systems' others.
    std::map<TypeId, History> histories = {};
  };

  /// Begins to predict the client's other entities. Returns whether there were any.
  bool Adopt();
  void Drop(NetworkId id, const Predicted& predicted);
  void Remember(std::uint64_t tick);
  /// Puts the server's values in the histories. Returns whether any was different.
  bool Compare(std::uint64_t input);
  void Replay(std::uint64_t input);
  bool Holds(Entity entity, const TypeInfo& type, std::span<const Value> values) const;

  World& world_;
  Mirror& mirror_;
  InputLog& inputs_;
  Smoother& smoother_;
  const Roles& roles_;
  std::map<NetworkId, Predicted> predicted_;
  /// The last tick that has run.
  std::uint64_t finished_ = 0;
  std::uint64_t corrections_ = 0;
};

}  // namespace warren::net
