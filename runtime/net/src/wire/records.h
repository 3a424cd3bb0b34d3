#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warren/codec.h"
#include "warren/fields.h"
#include "warren/formats/net.warren.h"
#include "warren/network_id.h"
#include "wire/fault.h"

// Reading and writing the messages of warren/formats/net.proto.
namespace warren::net {

namespace wire = formats::net;

inline constexpr std::uint32_t kVersion = 2;
inline constexpr NetworkId kRootId = 1;
/// What a packet that may be lost should hold, besides its heading, to fit in one datagram.
inline constexpr std::size_t kDatagramBytes = 1080;
/// The most ticks of input in one report.
inline constexpr std::size_t kMostInputsPerReport = 64;
/// How many packets before the newest a report can acknowledge.
inline constexpr std::size_t kMostAcknowledged = 1024;

/// Counts a server's calls of `Send`.
using Serial = std::uint64_t;

/// The field numbers of `wire::Packet`.
enum Body : std::uint32_t {
  kHello = wire::Packet_hello_tag,
  kWelcome = wire::Packet_welcome_tag,
  kGoodbye = wire::Packet_goodbye_tag,
  kEvent = wire::Packet_event_tag,
  kFramePart = wire::Packet_frame_part_tag,
  kOffer = wire::Packet_offer_tag,
  kProof = wire::Packet_proof_tag,
  kJoin = wire::Packet_join_tag,
  kValues = wire::Packet_values_tag,
  kReport = wire::Packet_report_tag,
};
/// The field numbers of `wire::Frame`.
enum Section : std::uint32_t { kPlacements = 1, kChanges, kEvents, kRemovals, kStamp };

/// Appends a message as a field of another, so that a frame can be joined from shared pieces.
void AppendRecord(std::string& out, std::uint32_t number, ConstView record);
std::string PacketOf(Body body, ConstView message);

/// Visits each length-delimited field of a message, up to the first fault.
Fault ForEachRecord(std::string_view bytes,
                    FunctionRef<Fault(std::uint32_t, std::string_view)> visit);

/// In the values that these take and give, an entity reference's bits are a `NetworkId`.
inline Entity AsReference(NetworkId id) { return Entity::FromBits(id); }
std::string PatchFromDefaults(ConstView value);
/// Visits each record of a patch that `Diff` made, with the number of the field that it edits.
void SplitPatch(std::string_view patch, FunctionRef<void(std::uint32_t, std::string_view)> visit);
Fault ApplyReceived(std::string_view patch, View value, const DecodeOptions& options);

/// `targets` is as in `NetworkEvent`, and so is the result of `TargetsOf`.
wire::Event EventRecord(NetworkId entity, std::uint32_t targets, std::uint32_t type,
                        ConstView value);
/// Nothing when the record's are not valid.
std::optional<std::uint32_t> TargetsOf(const wire::Event& event);

}  // namespace warren::net
