#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "warren/network_key.h"
#include "warren/transport.h"
#include "wire/records.h"

namespace warren::net {

/// Remembers which of the latest numbers have been seen.
class SeenNumbers {
 public:
  /// False too for one that is too old to tell.
  bool IsNew(std::uint64_t number) const {
    return number >= next_ || (next_ - number <= seen_.size() && !Has(number));
  }
  bool Has(std::uint64_t number) const {
    return number < next_ && next_ - number <= seen_.size() && seen_[next_ - 1 - number];
  }
  /// It must be new, and below the largest number there is.
  void Add(std::uint64_t number);
  /// One more than the highest.
  std::uint64_t Next() const { return next_; }

 private:
  std::uint64_t next_ = 0;
  std::bitset<kMostAcknowledged + 1> seen_;
};

/// One end of a private connection on a transport: the handshake, and then sealed packets.
class Channel {
 public:
  enum class Role : bool { kServer, kClient };
  /// The most that sealing adds to a packet.
  static constexpr std::size_t kOverheadBytes = 27;

  /// `pinned` is the public key that a client demands of its server, as bytes, unless it is empty.
  Channel(Transport& transport, Transport::Peer peer, Role role, const NetworkKey& key,
          std::string pinned = {});
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// A client's first call, once the transport has opened.
  void Greet();
  /// Takes a packet from the transport. `packet` stays empty if that was part of the handshake, or
  /// was forged or replayed. Before the channel is open, it can only be a goodbye.
  Fault Receive(std::string_view bytes, std::optional<std::string>& packet);
  /// Whether it has yet to have keys.
  bool IsClear() const { return stage_ == Stage::kClear; }
  /// Whether the other end has proved its key.
  bool IsOpen() const { return stage_ == Stage::kOpen; }
  /// That key, as `NetworkKey::Public` gives it.
  std::string OtherKey() const;

  /// The channel must be open.
  void Send(std::string_view packet);
  void SendUnreliable(std::string_view packet);
  /// Tells the other end why, and closes the connection.
  void Close(const Departure& departure);

 private:
  enum class Stage : std::uint8_t { kClear, kAwaitingProof, kOpen };
  enum Lane : std::uint8_t { kReliable = 1, kUnreliable = 2 };
  using Secret = std::array<unsigned char, 32>;

  Fault ReadClear(std::string_view bytes, std::optional<std::string>& packet);
  Fault Answer(const wire::Hello& hello);
  Fault Accept(const wire::Offer& offer);
  Fault ReadProof(std::string_view bytes);
  /// Makes this end's exchange key, and returns the public half.
  const std::string& MakeExchangeKey();
  Fault Exchange(const std::string& theirs);
  std::string Statement(Role signer) const;
  std::string Seal(Lane lane, std::string_view packet);
  Fault Unseal(std::string_view bytes, std::optional<std::string>& packet);

  Transport& transport_;
  Transport::Peer peer_;
  Role role_;
  NetworkKey key_;
  std::string pinned_;
  Stage stage_ = Stage::kClear;
  std::string own_exchange_key_;
  /// The client's exchange key, and then the server's.
  std::string exchange_keys_;
  std::string server_key_;
  std::string other_key_;
  Secret exchange_secret_ = {};
  Secret receiving_key_ = {};
  Secret sending_key_ = {};
  /// By lane.
  std::array<std::uint64_t, 3> sent_ = {};
  std::uint64_t reliable_received_ = 0;
  SeenNumbers unreliable_received_;
};

}  // namespace warren::net
