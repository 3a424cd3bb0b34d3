#pragma once

#include <cstddef>

#include "queues/queues.h"

namespace warren::detail {

/// Drops the commands and erasures that reach the world's own outbox during its life, and perhaps
/// the events. What was there before stays.
class Muzzle {
 public:
  enum class Events : bool { kKeep, kDrop };

  Muzzle(Queues& queues, Events events);
  Muzzle(const Muzzle&) = delete;
  Muzzle& operator=(const Muzzle&) = delete;
  ~Muzzle();

 private:
  Queues& queues_;
  Events mode_;
  CommandQueue commands_;
  EventQueue events_;
  EventQueue delayed_events_;
  std::size_t destroys_;
  std::size_t retirements_;
};

}  // namespace warren::detail
