#pragma once

#include <warren/inspector.h>
#include <warren/net.h>
#include <warren/parallel.h>
#include <warren/reload.h>

#include <chrono>
#include <optional>
#include <string>

#include "app/options.h"
#include "schema.h"

namespace tanks {

/// One run of the game: a world, with its network connection and its tools.
class Session {
 public:
  explicit Session(const Options& options);

  /// Starts, loads or joins a match.
  warren::Status Start();
  /// Plays one frame, with the keys that the player here holds.
  void Step(const Controls& keys);
  /// Whether the frames have run out, or the server has gone.
  bool Over() const;
  /// Saves if asked, prints the score and the hash, and returns whether all went well.
  bool Finish();

  // These do nothing on a client.
  void TogglePause();
  void Save();
  void Load();
  void AskForRematch();

  /// Fills in `screen`, and runs the systems that draw.
  void Draw(warren::GPUHandles& screen);

 private:
  warren::WorldOptions MakeWorldOptions();
  std::unique_ptr<warren::Transport> MakeTransport() const;
  void Obey(const Controls& keys, std::uint32_t player);
  warren::Status Host();
  warren::Status Join();
  void Play(const Controls& keys, bool advance);
  void Follow(const Controls& keys, bool advance);
  std::string SaveFile() const;
  /// Prints a line, and shows it in the window for a while.
  void Tell(const std::string& line);
  void Show(const std::string& line);

  Options options_;
  std::uint64_t frame_ = 0;
  bool faulted_ = false;
  std::string notice_;
  std::chrono::steady_clock::time_point notice_ends_;

  warren::TbbExecutor executor_;
  warren::World world_;
  std::optional<warren::Reloader> reloader_;
  std::optional<warren::Inspector> inspector_;
  std::optional<warren::NetworkServer> server_;
  std::optional<warren::NetworkClient> client_;
};

}  // namespace tanks
