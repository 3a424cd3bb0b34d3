#include "wire/channel.h"

#include <pb_decode.h>
#include <pb_encode.h>
#include <sodium.h>

#include <utility>

#include "wire/keys.h"

namespace warren::net {
namespace {

constexpr std::size_t kTagBytes = crypto_aead_chacha20poly1305_ietf_ABYTES;
constexpr std::size_t kLongestHeading = 11;
static_assert(Channel::kOverheadBytes == kLongestHeading + kTagBytes);
static_assert(crypto_kx_SECRETKEYBYTES == 32 && crypto_kx_SESSIONKEYBYTES == 32 &&
              crypto_aead_chacha20poly1305_ietf_KEYBYTES == 32);

using Nonce = std::array<unsigned char, crypto_aead_chacha20poly1305_ietf_NPUBBYTES>;

Nonce NonceOf(std::uint8_t lane, std::uint64_t counter) {
  Nonce nonce = {};
  for (std::size_t i = 0; i < sizeof counter; ++i) {
    nonce[i] = static_cast<unsigned char>(counter >> (8 * i));
  }
  nonce[sizeof counter] = lane;
  return nonce;
}

Departure OutOfTurn() { return Malformed("a packet is not of the kind that was due"); }

}  // namespace

void SeenNumbers::Add(std::uint64_t number) {
  if (number >= next_) {
    seen_ <<= static_cast<std::size_t>(std::min<std::uint64_t>(number + 1 - next_, seen_.size()));
    next_ = number + 1;
  }
  seen_[next_ - 1 - number] = true;
}

Channel::Channel(Transport& transport, Transport::Peer peer, Role role, const NetworkKey& key,
                 std::string pinned)
    : transport_(transport), peer_(peer), role_(role), key_(key), pinned_(std::move(pinned)) {}

Channel::~Channel() {
  for (Secret* secret : {&exchange_secret_, &receiving_key_, &sending_key_}) {
    sodium_memzero(secret->data(), secret->size());
  }
}

void Channel::Greet() {
  if (!own_exchange_key_.empty()) return;
  wire::Hello hello;
  hello.version = kVersion;
  hello.exchange_key = MakeExchangeKey();
  transport_.Send(peer_, PacketOf(kHello, hello));
}

Fault Channel::Receive(std::string_view bytes, std::optional<std::string>& packet) {
  if (stage_ == Stage::kClear) return ReadClear(bytes, packet);
  if (Fault fault = Unseal(bytes, packet)) return fault;
  if (stage_ == Stage::kOpen || !packet) return {};
  return ReadProof(*std::exchange(packet, std::nullopt));
}

std::string Channel::OtherKey() const { return ToHex(other_key_); }

void Channel::Send(std::string_view packet) { transport_.Send(peer_, Seal(kReliable, packet)); }

void Channel::SendUnreliable(std::string_view packet) {
  transport_.SendUnreliable(peer_, Seal(kUnreliable, packet));
}

void Channel::Close(const Departure& departure) {
  wire::Goodbye goodbye;
  goodbye.reason = static_cast<wire::Reason>(departure.reason);
  goodbye.message = Printable(departure.message);
  const std::string packet = PacketOf(kGoodbye, goodbye);
  stage_ == Stage::kClear ? transport_.Send(peer_, packet) : Send(packet);
  transport_.Close(peer_, static_cast<std::uint32_t>(departure.reason));
}

Fault Channel::ReadClear(std::string_view bytes, std::optional<std::string>& packet) {
  wire::Packet clear;
  if (Fault fault = MalformedUnless(Decode(bytes, clear))) return fault;
  if (clear.which_body == kGoodbye) {
    packet = bytes;
    return {};
  }
  if (role_ == Role::kServer) {
    return clear.which_body == kHello ? Answer(clear.body.hello) : OutOfTurn();
  }
  const bool due = clear.which_body == kOffer && !own_exchange_key_.empty();
  return due ? Accept(clear.body.offer) : OutOfTurn();
}

Fault Channel::Answer(const wire::Hello& hello) {
  if (hello.version != kVersion) {
    return Departure{LeaveReason::kWrongVersion,
                     "the server speaks version " + std::to_string(kVersion) +
                         " of the protocol, and the client " + std::to_string(hello.version)};
  }
  wire::Offer offer;
  offer.exchange_key = MakeExchangeKey();
  if (Fault fault = Exchange(hello.exchange_key)) return fault;
  offer.proof = Prove(key_, Statement(Role::kServer));
  server_key_ = offer.proof.public_key;
  transport_.Send(peer_, PacketOf(kOffer, offer));
  stage_ = Stage::kAwaitingProof;
  return {};
}

Fault Channel::Accept(const wire::Offer& offer) {
  if (Fault fault = Exchange(offer.exchange_key)) return fault;
  server_key_ = other_key_ = offer.proof.public_key;
  if (!Verify(offer.proof, Statement(Role::kServer), server_key_)) {
    return Departure{LeaveReason::kWrongKey, "the server could not prove its key"};
  }
  if (!pinned_.empty() && pinned_ != server_key_) {
    return Departure{LeaveReason::kWrongKey,
                     "the server's key is " + OtherKey() + ", which is not server_key"};
  }
  stage_ = Stage::kOpen;
  Send(PacketOf(kProof, Prove(key_, Statement(Role::kClient), server_key_)));
  return {};
}

Fault Channel::ReadProof(std::string_view bytes) {
  wire::Packet packet;
  if (Fault fault = MalformedUnless(Decode(bytes, packet))) return fault;
  if (packet.which_body != kProof) return OutOfTurn();
  if (!Verify(packet.body.proof, Statement(Role::kClient), server_key_)) {
    return Departure{LeaveReason::kWrongKey, "the client could not prove its key"};
  }
  other_key_ = packet.body.proof.public_key;
  stage_ = Stage::kOpen;
  return {};
}

const std::string& Channel::MakeExchangeKey() {
  own_exchange_key_.resize(crypto_kx_PUBLICKEYBYTES);
  crypto_kx_keypair(BytesIn(own_exchange_key_), exchange_secret_.data());
  return own_exchange_key_;
}

Fault Channel::Exchange(const std::string& theirs) {
  const bool client = role_ == Role::kClient;
  const auto derive = client ? crypto_kx_client_session_keys : crypto_kx_server_session_keys;
  const bool derived =
      theirs.size() == crypto_kx_PUBLICKEYBYTES &&
      derive(receiving_key_.data(), sending_key_.data(), BytesOf(own_exchange_key_),
             exchange_secret_.data(), BytesOf(theirs)) == 0;
  sodium_memzero(exchange_secret_.data(), exchange_secret_.size());
  if (!derived) return Malformed("the other end's exchange key is not valid");
  exchange_keys_ = client ? own_exchange_key_ + theirs : theirs + own_exchange_key_;
  return {};
}

std::string Channel::Statement(Role signer) const {
  return (signer == Role::kServer ? "warren 2 server" : "warren 2 client") + exchange_keys_;
}

std::string Channel::Seal(Lane lane, std::string_view packet) {
  const std::uint64_t counter = sent_[lane]++;
  std::string sealed(kOverheadBytes + packet.size(), static_cast<char>(lane));
  pb_ostream_t stream = pb_ostream_from_buffer(BytesIn(sealed) + 1, kLongestHeading - 1);
  pb_encode_varint(&stream, counter);
  const std::size_t heading = 1 + stream.bytes_written;
  sealed.resize(heading + packet.size() + kTagBytes);
  crypto_aead_chacha20poly1305_ietf_encrypt(BytesIn(sealed) + heading, nullptr, BytesOf(packet),
                                            packet.size(), nullptr, 0, nullptr,
                                            NonceOf(lane, counter).data(), sending_key_.data());
  return sealed;
}

Fault Channel::Unseal(std::string_view bytes, std::optional<std::string>& packet) {
  if (bytes.empty() || (bytes[0] != kReliable && bytes[0] != kUnreliable)) return {};
  const auto lane = static_cast<Lane>(bytes[0]);
  pb_istream_t stream = pb_istream_from_buffer(BytesOf(bytes) + 1, bytes.size() - 1);
  std::uint64_t counter = 0;
  if (!pb_decode_varint(&stream, &counter) || counter == UINT64_MAX ||
      stream.bytes_left < kTagBytes) {
    return {};
  }
  const bool fresh = lane == kReliable ? counter >= reliable_received_
                                       : IsOpen() && unreliable_received_.IsNew(counter);
  if (!fresh) return {};
  bytes.remove_prefix(bytes.size() - stream.bytes_left);
  std::string plain(bytes.size() - kTagBytes, '\0');
  if (crypto_aead_chacha20poly1305_ietf_decrypt(
          BytesIn(plain), nullptr, nullptr, BytesOf(bytes), bytes.size(), nullptr, 0,
          NonceOf(lane, counter).data(), receiving_key_.data()) != 0) {
    return {};
  }
  if (lane == kUnreliable) {
    unreliable_received_.Add(counter);
  } else if (counter != reliable_received_++) {
    // The transport will not send it again, and what follows depends on it.
    return Malformed("a reliable packet was altered or lost on the way");
  }
  packet = std::move(plain);
  return {};
}

}  // namespace warren::net
