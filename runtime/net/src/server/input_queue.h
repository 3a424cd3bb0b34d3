#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "wire/type_table.h"

namespace warren::net {

/// The inputs of one client that wait for their ticks. Each tick takes one, however many come.
class InputQueue {
 public:
  /// Its references are network ids.
  struct Input {
    NetworkId entity;
    Value value;
  };

  /// `spare` is how many should wait.
  explicit InputQueue(std::size_t spare) : spare_(spare) {}

  /// Changes nothing on failure.
  Fault Read(const wire::Report& report, const TypeTable& types);
  /// What the next tick should apply. It lasts until the next call.
  std::span<const Input> Next();

  /// The numbers of the client's ticks, or 0.
  std::uint64_t Received() const { return received_; }
  std::uint64_t Applied() const { return applied_; }

 private:
  using Inputs = std::shared_ptr<const std::vector<Input>>;

  /// Lets go of the oldest when so many wait that the client would feel it.
  void Trim();

  std::size_t spare_;
  std::deque<std::pair<std::uint64_t, Inputs>> waiting_;
  Inputs last_;
  std::uint64_t received_ = 0;
  std::uint64_t applied_ = 0;
  /// For how many ticks more have waited than need to.
  std::size_t ticks_overfull_ = 0;
};

}  // namespace warren::net
