#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warren/codec.h"
#include "warren/fields.h"
#include "warren/formats/net.warren.h"
#include "warren/network_id.h"
#include "warren/transport.h"
#include "wire/fault.h"

// Reading and writing the messages of warren/formats/net.proto.
namespace warren::net {

namespace wire = formats::net;

inline constexpr std::uint32_t kVersion = 1;
inline constexpr NetworkId kRootId = 1;

/// The field numbers of `wire::Packet`.
enum Body : std::uint32_t {
  kHello = wire::Packet_hello_tag,
  kWelcome = wire::Packet_welcome_tag,
  kGoodbye = wire::Packet_goodbye_tag,
  kEvent = wire::Packet_event_tag,
  kFramePart = wire::Packet_frame_part_tag,
};
/// The field numbers of `wire::Frame`.
enum Section : std::uint32_t { kPlacements = 1, kChanges, kEvents, kRemovals };

/// Appends a message as a field of another, so that a frame can be joined from shared pieces.
void AppendRecord(std::string& out, std::uint32_t number, ConstView record);
std::string PacketOf(Body body, ConstView message);

/// Tells the peer why, and closes the connection.
void SayGoodbye(Transport& transport, Transport::Peer peer, const Departure& departure);

/// Visits each length-delimited field of a message, up to the first fault.
Fault ForEachRecord(std::string_view bytes,
                    FunctionRef<Fault(std::uint32_t, std::string_view)> visit);

/// In the values that these take and give, an entity reference's bits are a `NetworkId`.
inline Entity AsReference(NetworkId id) { return Entity::FromBits(id); }
std::string PatchFromDefaults(ConstView value);
Fault ApplyReceived(std::string_view patch, View value, const DecodeOptions& options);

/// `targets` is as in `NetworkEvent`, and so is the result of `TargetsOf`.
wire::Event EventRecord(NetworkId entity, std::uint32_t targets, std::uint32_t type,
                        ConstView value);
/// Nothing when the record's are not valid.
std::optional<std::uint32_t> TargetsOf(const wire::Event& event);

}  // namespace warren::net
