#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "warren/result.h"

namespace warren {

class World;

struct InspectorOptions {
  /// On 127.0.0.1. With 0, the system picks a free one.
  std::uint16_t port = 0;
  /// Whether the game starts paused.
  bool paused = false;
  /// How far the page can go back, in world time; and the most memory that this may take. With 0
  /// seconds, the world is not recorded.
  double history_seconds = 10;
  std::size_t history_bytes = std::size_t{256} << 20U;
};

/// Serves a page, and a JSON API, that show and edit one world. It touches the world only inside
/// `Poll`, and stops serving when it is destroyed.
class Inspector {
 public:
  /// Fails when it cannot listen, or the world has an inspector already.
  static Result<Inspector> Start(World& world, const InspectorOptions& options = {});

  Inspector(Inspector&& other) noexcept;
  Inspector& operator=(Inspector&& other) noexcept;
  ~Inspector();

  /// The address to open in a browser. It holds this run's secret token.
  const std::string& Address() const;

  /// Answers the waiting requests, and returns whether the game should advance: false while it is
  /// paused, apart from once for each step. Call it once a frame, on the world's thread and outside
  /// `Update`. While paused it waits a few milliseconds for a request, so that no loop spins.
  bool Poll();

 private:
  struct State;
  explicit Inspector(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace warren
