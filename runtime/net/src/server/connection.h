#pragma once

#include <optional>
#include <span>
#include <string>

#include "server/client_view.h"
#include "server/controls.h"
#include "server/input_queue.h"
#include "server/ownership.h"
#include "session.h"
#include "warren/network_server.h"
#include "wire/channel.h"

namespace warren::net {

/// What a server's connections share.
struct ServerParts {
  World& world;
  const NetworkServerOptions& options;
  Transport& transport;
  Session& session;
  const TypeTable& types;
  Ownership& ownership;
  Controls& controls;
  Shadow& shadow;
  const Landmarks& landmarks;
};

/// A server's dealings with one peer.
class Connection {
 public:
  Connection(const ServerParts& server, Transport::Peer peer);

  Transport::Peer Peer() const { return peer_; }
  /// 0 until it has joined.
  ClientId Id() const { return feed_ ? feed_->Client() : 0; }
  std::string Player() const { return channel_.OtherKey(); }
  ClientView& View() { return view_; }
  /// Set once it has been closed.
  const Fault& Ended() const { return ended_; }

  /// Call it at the start of each `Receive`, with the seconds since the last.
  void Wait(double elapsed);
  /// Handles a packet. If it is a request to join that passes the checks, sets `wants_in`.
  Fault Read(std::string_view bytes, double now, bool& wants_in);
  bool HasTimedOut() const;
  void Welcome(ClientId id, double now);
  void Close(Departure departure);

  /// Writes the client's inputs for the next tick to the world.
  void ApplyInputs();
  /// Sends its share of a frame.
  Fault Send(const wire::Stamp& stamp, const Delta& delta, std::span<const OutgoingEvent> events,
             double now);
  void Beat(const wire::Stamp& stamp, double now);

 private:
  Fault Check(const wire::Join& join) const;
  Fault Deliver(const wire::Event& event);
  bool MayAddress(Entity target, const TypeInfo& event);
  /// The entity of a network id, if the client sees it.
  Entity Seen(NetworkId id) const;
  void Localize(Value& value) const;
  bool KeepsUp();
  void SendFrame(std::string_view frame);
  wire::Values Heading(const wire::Stamp& stamp) const;

  const ServerParts& server_;
  Transport::Peer peer_;
  Channel channel_;
  ClientView view_;
  InputQueue inputs_;
  std::optional<ValueFeed> feed_;
  Fault ended_;
  /// How many more events and reports it may send.
  double events_allowed_;
  double reports_allowed_;
  /// How long a silence its events may still be catching up on.
  double outage_seconds_ = 0;
  /// Since it was last heard from; or until it has joined, since it opened.
  double silent_seconds_ = 0;
  /// When the handshake began.
  double greeted_ = 0;
  bool has_first_frame_ = false;
  bool warned_of_ownership_ = false;
  /// Since its backlog was last within the limit.
  std::size_t largest_frame_ = 0;
};

}  // namespace warren::net
