#include "net/forgery.h"

#include <sodium.h>

#include <algorithm>

#include "wire/keys.h"
#include "wire/state_writer.h"

namespace arena {
namespace {

using net::BytesIn;
using net::BytesOf;

NetworkClientOptions Welcomed(Hub& hub, NetworkClientOptions options) {
  wire::Welcome welcome = {.client = 1, .max_packet_bytes = 1000};
  for (const TypeInfo* type : ForgedTypes()) welcome.types.push_back(type->id);
  const wire::Frame frame = {.placements = {{2, 1, 10}, {3, 2, 10}, {4, 2, 20}},
                             .changes = {{2, ForgedState(0, Health{})}},
                             .stamp = {1}};
  hub.ToClient(1, PacketOf(welcome));
  hub.ToClient(1, FramePacket(Encode(frame)));
  options.transport = hub.NewTransport();
  return options;
}

}  // namespace

ForgedServer::ForgedServer(NetworkClientOptions options)
    : player(Welcomed(hub, std::move(options))) {
  player.Step();
  Said();
}

const std::vector<const TypeInfo*>& ForgedTypes() {
  static const std::vector<const TypeInfo*> kTypes = {&TypeOf<Health>(),
                                                      &TypeOf<Label>(),
                                                      &TypeOf<Aim>(),
                                                      &TypeOf<Buff>(),
                                                      &TypeOf<TransformComponent>(),
                                                      &TypeOf<Probe>(),
                                                      &TypeOf<Identifier>(),
                                                      &TypeOf<Note>(),
                                                      &TypeOf<Order>(),
                                                      &TypeOf<Keys>()};
  return kTypes;
}

std::string PacketOf(const wire::Event& event) {
  return Encode(wire::Packet{{.event = event}, wire::Packet_event_tag});
}

std::string PacketOf(const wire::Join& join) {
  return Encode(wire::Packet{{.join = join}, wire::Packet_join_tag});
}

std::string PacketOf(const wire::Welcome& welcome) {
  return Encode(wire::Packet{{.welcome = welcome}, wire::Packet_welcome_tag});
}

std::string FramePacket(std::string frame, bool more) {
  return Encode(
      wire::Packet{{.frame_part = {std::move(frame), more}}, wire::Packet_frame_part_tag});
}

wire::Join HonestJoin() {
  Hub hub;
  Player player({.transport = hub.NewTransport()});
  player.Step();
  wire::Packet packet;
  Decode(hub.boxes[0].back().packet, packet);
  return packet.body.join;
}

std::uint32_t TypeNumber(const Hub& hub, Transport::Peer peer, const TypeInfo& type) {
  wire::Packet packet;
  Decode(hub.boxes.at(peer).front().packet, packet);
  const std::vector<TypeId>& ids = packet.body.welcome.types;
  return static_cast<std::uint32_t>(std::find(ids.begin(), ids.end(), type.id) - ids.begin());
}

std::string PacketOf(const wire::Values& values) {
  return Encode(wire::Packet{{.values = values}, wire::Packet_values_tag});
}

std::string PacketOf(const wire::Report& report) {
  return Encode(wire::Packet{{.report = report}, wire::Packet_report_tag});
}

std::string ForgedState(std::uint32_t type, ConstView value, ConstView before) {
  const net::Packing packing(*value.type);
  net::StateWriter state;
  net::Serial serial = 0;
  for (const ConstView each : {before, value}) {
    if (each.data == nullptr) continue;
    net::Packed packed = {type};
    packing.Pack({&each, 1}, net::Packing::Audience::kAnyone, packed);
    state.Set(packing, packed, ++serial);
  }
  net::BitWriter bits;
  state.Write(serial - 1, false, bits);
  return bits.Bytes();
}

BareClient::BareClient(Lan& lan)
    : transport_(lan.network.NewTransport()),
      peer_(*transport_->Connect({.port = lan.host.server.Port()})) {
  std::array<unsigned char, crypto_kx_SECRETKEYBYTES> secret = {};
  wire::Hello hello = {2, std::string(crypto_kx_PUBLICKEYBYTES, '\0')};
  crypto_kx_keypair(BytesIn(hello.exchange_key), secret.data());
  transport_->Send(peer_, Encode(wire::Packet{{.hello = hello}, wire::Packet_hello_tag}));
  lan.Play();
  wire::Packet packet;
  while (const std::optional<Transport::Event> event = transport_->Poll()) {
    if (event->kind == Transport::Event::Kind::kPacket) Decode(event->packet, packet);
  }
  const wire::Offer& offer = packet.body.offer;
  statement_ = "warren 2 client" + hello.exchange_key + offer.exchange_key + offer.proof.public_key;
  std::array<unsigned char, crypto_kx_SESSIONKEYBYTES> receiving_key = {};
  if (crypto_kx_client_session_keys(receiving_key.data(), sending_key_.data(),
                                    BytesOf(hello.exchange_key), secret.data(),
                                    BytesOf(offer.exchange_key)) != 0) {
    std::abort();
  }
}

std::string BareClient::Proof(const std::string& claimed_key) const {
  std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret = {};
  wire::Proof proof = {std::string(crypto_sign_PUBLICKEYBYTES, '\0'),
                       std::string(crypto_sign_BYTES, '\0')};
  crypto_sign_keypair(BytesIn(proof.public_key), secret.data());
  crypto_sign_detached(BytesIn(proof.signature), nullptr, BytesOf(statement_), statement_.size(),
                       secret.data());
  proof.public_key = net::KeyFromHex(claimed_key).value_or(proof.public_key);
  return Encode(wire::Packet{{.proof = proof}, wire::Packet_proof_tag});
}

void BareClient::SendSealed(const std::string& packet) {
  constexpr unsigned char kOneByteCounters = 128;
  if (sent_ == kOneByteCounters) return;
  const std::array<unsigned char, 12> nonce = {sent_, 0, 0, 0, 0, 0, 0, 0, 1};
  std::string sealed = {1, static_cast<char>(sent_++)};
  sealed.resize(2 + packet.size() + crypto_aead_chacha20poly1305_ietf_ABYTES);
  crypto_aead_chacha20poly1305_ietf_encrypt(BytesIn(sealed) + 2, nullptr, BytesOf(packet),
                                            packet.size(), nullptr, 0, nullptr, nonce.data(),
                                            sending_key_.data());
  transport_->Send(peer_, sealed);
}

}  // namespace arena
