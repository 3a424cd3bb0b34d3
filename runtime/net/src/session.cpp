#include "session.h"

#include "codes.h"
#include "warren/components.warren.h"
#include "warren/introspection.h"

namespace warren::net {
namespace {

Diagnostic NotNow(std::string_view call) {
  return Error(Code::kNotNow, call,
               " was called inside a system, a hook or Receive; call it from "
               "the game's loop, or an exclusive system");
}

}  // namespace

Status Session::Check(const World& world, std::string_view call, double timeout_seconds) {
  if (!MayChangeStructure(world)) return NotNow(call);
  if (HasNetwork(world)) {
    return Error(Code::kAlreadyNetworked,
                 "the world is already a server or a client; destroy that one first");
  }
  if (!(timeout_seconds > 0)) return Error(Code::kBadOption, "timeout_seconds must be above 0");
  return {};
}

Session::Session(World& world) : world_(world) { world.SetService(&outbox_); }

Session::~Session() {
  world_.SetService<NetworkOutbox>(nullptr);
  if (world_.Has<NetworkSession>(world_.Root())) world_.Remove<NetworkSession>(world_.Root());
}

void Session::Run(std::string_view call, FunctionRef<void()> work) {
  if (running_ || !MayChangeStructure(world_)) return world_.Report(NotNow(call));
  // The game's callbacks may throw.
  const std::unique_ptr<bool, void (*)(bool*)> reset(&running_, [](bool* flag) { *flag = false; });
  running_ = true;
  work();
}

void Session::Publish(ClientId self, ClientId sender) {
  const auto* present = world_.Get<NetworkSession>(world_.Root());
  if (present == nullptr) {
    world_.Add(world_.Root(), NetworkSession{self, sender});
  } else if (present->self != self || present->sender != sender) {
    *world_.Modify<NetworkSession>(world_.Root()) = {self, sender};
  }
}

void Session::ReportUnsendable(const TypeInfo& event, std::string_view why) const {
  world_.Report(
      Error(Code::kUnsendable, "the network event ", event.full_name, " was not sent: ", why));
}

}  // namespace warren::net
