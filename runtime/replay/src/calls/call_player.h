#pragma once

#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "calls/references.h"
#include "calls/stored_call.h"
#include "frame.h"

namespace warren::replay {

/// That of one function of a system which has a filter, ready to be asked; or null.
detail::RelationWatch* RelationsOf(detail::WorldState& world, const detail::SystemInstance& system,
                                   std::size_t phase);

/// Makes recorded calls on a world. A call that fails did so when it was recorded too, so a failure
/// here means that the recording holds something which this world cannot read.
class CallPlayer {
 public:
  /// A world that has had the calls before has their templates still.
  enum class Templates : bool { kAdd, kSkip };

  CallPlayer(World& world, Templates templates)
      : world_(detail::WorldState::Of(world)), references_(world_), templates_(templates) {}

  /// Makes the frame's calls, and updates the world.
  Status Play(const FrameView& frame);
  /// Makes the calls of a message.
  Status Play(std::string_view message);
  /// After a restore or a load.
  void Restart();

 private:
  using Calls = std::span<const StoredCall>;
  /// A call's arguments, as this world knows them.
  struct Arguments {
    Entity entity;
    Entity parent;
    Entity other;
    const TypeInfo* type = nullptr;
    std::vector<Value> values = {};
    std::vector<Template> templates = {};
  };

  /// Takes calls from the front, up to their end or that of the edit.
  void PlayCalls(Calls& calls, WorldEdit* edit);
  void PlayCall(const StoredCall& call, Arguments& arguments, Calls& rest, WorldEdit* edit);
  bool Resolve(const StoredCall& call, Arguments& arguments);
  Status ChangeEntity(const StoredCall& call, Arguments& arguments);
  Status ChangeComponent(const StoredCall& call, Arguments& arguments);
  Status ChangeWorld(const StoredCall& call, Arguments& arguments);
  static Status Edit(const StoredCall& call, const Arguments& arguments, WorldEdit& edit);
  Status BeginEdit(const StoredCall& call, Calls& rest);
  void Queue(const StoredCall& call, const Arguments& arguments);
  Status SetRules(const StoredCall& call);
  void SetBacklog(const StoredCall& call);

  detail::WorldState& world_;
  References references_;
  Templates templates_;
  Status faults_;
  /// What the host's commands of the present frame did, by mark.
  std::unordered_map<std::uint64_t, std::vector<StoredCall>> commands_;
  /// A queued command may outlast the player.
  std::shared_ptr<CallPlayer*> self_ = std::make_shared<CallPlayer*>(this);
};

}  // namespace warren::replay
