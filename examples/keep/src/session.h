#pragma once

#include <warren/inspector.h>
#include <warren/net.h>
#include <warren/parallel.h>
#include <warren/recording.h>

#include "keep.h"
#include "options.h"

namespace keep {

/// One run of the game: a world, and whatever drives it.
class Session {
 public:
  explicit Session(const Options& options);

  Status Start();
  /// Plays one tick, with the controls of the player here.
  void Step(const Controls& controls);
  bool Over() const;
  /// Writes the files that were asked for and the last line, and returns whether all went well.
  bool Finish();

  World& GetWorld() { return world_; }
  /// The host plays the red hero, and a client the blue one.
  Entity MyHero() const { return world_.FindNamed(client_ ? "blue" : "red"); }

 private:
  Status Begin();
  Status Host();
  Status Join();
  std::unique_ptr<Transport> MakeTransport() const;

  Options options_;
  std::uint64_t frames_ = 0;
  bool faulted_ = false;
  TbbExecutor executor_;
  World world_;
  std::optional<Recorder> recorder_;
  std::optional<Playback> playback_;
  std::optional<Inspector> inspector_;
  std::optional<NetworkServer> server_;
  std::optional<NetworkClient> client_;
};

}  // namespace keep
