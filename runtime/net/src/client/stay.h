#pragma once

#include <string_view>

#include "client/prediction.h"
#include "client/value_inbox.h"
#include "client/verdicts.h"
#include "session.h"
#include "warren/network_client.h"

namespace warren::net {

/// What a client has from before it is welcomed.
struct ClientParts {
  World& world;
  const NetworkClientOptions& options;
  Session& session;
  const Roles& roles;
  ServerClock& clock;
  Smoother& smoother;
};

/// A client's stay on a server, from its welcome on: what it makes of frames and values, and what
/// it has to report.
class Stay {
 public:
  Stay(const ClientParts& client, const wire::Welcome& welcome, TypeTable types);

  /// 0 until the first frame has been applied.
  ClientId Id() const { return joined_ ? id_ : 0; }
  const Mirror& GetMirror() const { return mirror_; }
  std::size_t MaxPacketBytes() const { return max_packet_bytes_; }
  double RoundTrip() const { return round_trip_; }
  std::uint64_t Corrections() const { return prediction_.Corrections(); }

  /// Call these two around each batch of packets.
  void BeginReceiving();
  void EndReceiving();
  /// Each applies all of what is complete, or none of it, whatever the game throws.
  Fault Read(const wire::FramePart& part, HeldExceptions& exceptions);
  Fault Read(const wire::Values& values, HeldExceptions& exceptions);
  /// The connection is over. The replicas stay, as the server last had them.
  void End();

  bool HasNews() const { return inbox_.HasNews(); }
  bool HasInputs() const { return inputs_.HasUnsent(); }
  wire::Report MakeReport();

 private:
  void BeginTick(float dt);
  void EndTick();
  void Hear(const wire::Stamp& stamp);
  void Apply(StagedFrame staged, bool is_frame, HeldExceptions& exceptions);
  Fault ApplyReady(HeldExceptions& exceptions);

  const ClientParts client_;
  ClientId id_;
  std::size_t max_packet_bytes_;
  Mirror mirror_;
  ValueInbox inbox_;
  InputLog inputs_;
  Verdicts verdicts_;
  Prediction prediction_;
  /// The parts of a frame that have arrived so far.
  std::string frame_;
  double round_trip_ = 0;
  bool joined_ = false;
  bool ended_ = false;
  WorldWatch watch_;
};

}  // namespace warren::net
