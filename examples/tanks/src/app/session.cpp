#include "app/session.h"

#include <warren/lua.h>
#include <warren/save.h>

#include <cinttypes>
#include <cstdio>
#include <filesystem>

#include "app/match.h"
#include "tanks_motion.module.h"
#include "tanks_play.module.h"
#include "tanks_view.module.h"
#include "view/screen.h"

namespace tanks {

using warren::Status;

Session::Session(const Options& options)
    : options_(options), executor_(options.threads), world_(MakeWorldOptions()) {}

// A client has only the systems that move its tank, and a headless run none that draw.
warren::WorldOptions Session::MakeWorldOptions() {
  warren::WorldOptions world = {.modules = {warren::modules::tanks_motion()}};
  if (!options_.join) world.modules.push_back(warren::modules::tanks_play());
  if (!options_.headless) world.modules.push_back(warren::modules::tanks_view());
  if (options_.threads != 1) world.executor = &executor_;
  world.on_diagnostic = [this](const warren::Diagnostic& fault) {
    std::fprintf(stderr, "%s\n", fault.ToString().c_str());
    Show(fault.message);
    faulted_ = faulted_ || fault.severity == warren::Severity::kError;
  };
  return world;
}

Status Session::Start() {
  if (Status started = options_.join ? Join() : Host(); !started) return started;
  if (!options_.inspect) return {};
  warren::Result<warren::Inspector> inspector = warren::Inspector::Start(world_);
  if (!inspector) return Status(inspector);
  inspector_ = *std::move(inspector);
  std::printf("Inspector: %s\n", inspector_->Address().c_str());
  return {};
}

// Null is the usual one.
std::unique_ptr<warren::Transport> Session::MakeTransport() const {
  if (options_.lag + options_.loss == 0) return nullptr;
  return *SimulateLink(warren::MakeEnetTransport(warren::NetworkClientOptions().timeout_seconds),
                       {.round_trip_seconds = options_.lag / 1000.0, .loss = options_.loss / 100.0},
                       options_.seed);
}

Status Session::Host() {
  // A copy of the program that is away from its sources has nothing to watch.
  std::error_code unreadable;
  if (options_.Live() && std::filesystem::exists(TANKS_SOURCES, unreadable)) {
    reloader_.emplace(world_);
  }
  world_.Report(ConfigureScripts(
      world_, {.watch_seconds = reloader_ ? 0.25 : 0, .random_seed = options_.seed}));

  Status started =
      options_.load.empty() ? StartMatch(world_) : Status(warren::Load(world_, options_.load));
  if (!started) return started;
  world_.Report(started);
  // No one could lift a saved pause.
  if (options_.headless && world_.Has<Paused>(world_.Root())) TogglePause();
  if (!options_.host) return {};

  const auto name = [](warren::ClientId client) { return "Player " + std::to_string(client + 1); };
  warren::Result<warren::NetworkServer> server = warren::NetworkServer::Listen(
      world_, {.address = *options_.host,
               .on_join = [this, name](auto&, auto client) { Tell(name(client) + " has joined"); },
               .on_leave = [this, name](auto&, auto client,
                                        const auto&) { Tell(name(client) + " has left"); },
               .transport = MakeTransport(),
               .has_player = true});
  if (!server) return Status(server);
  server_ = *std::move(server);
  Tell("Hosting on " + options_.host->host + ":" + std::to_string(server_->Port()));
  return {};
}

Status Session::Join() {
  warren::Result<warren::NetworkClient> client = warren::NetworkClient::Connect(
      world_, {.address = *options_.join, .transport = MakeTransport()});
  if (!client) return Status(client);
  client_ = *std::move(client);
  Tell("Joining " + options_.join->host + ":" + std::to_string(options_.join->port));
  return {};
}

void Session::Step(const Controls& keys) {
  const bool advance = !inspector_ || inspector_->Poll();
  if (client_) {
    Follow(keys, advance);
  } else {
    Play(keys, advance);
  }
  if (advance) ++frame_;
}

void Session::Obey(const Controls& keys, std::uint32_t player) {
  if (const Entity seat = FindSeat(world_, player))
    world_.SendNow(seat, Steer{keys}, warren::ON_CHILDREN);
}

void Session::Play(const Controls& keys, bool advance) {
  if (reloader_) {
    const warren::ReloadReport report = reloader_->Poll();
    for (const std::string& name : report.templates) Tell("Reloaded " + name);
    for (const std::string& name : report.modules) Tell("Reloaded " + name);
  }
  if (server_) server_->Receive();

  std::vector<std::uint32_t> players;
  if (server_) players = server_->Clients();
  if (!options_.headless && !options_.bots) players.insert(players.begin(), 0);
  SeatPlayers(world_, players);
  Obey(keys, 0);

  // With a step of 0, timers and physics wait, while edits still show.
  if (advance) world_.Update(world_.Has<Paused>(world_.Root()) ? 0 : kFrameSeconds);
  if (server_) server_->Send();
}

void Session::Follow(const Controls& keys, bool advance) {
  client_->Receive();
  if (advance && client_->Id() != 0) {
    Obey(keys, client_->Id());
    world_.Update(world_.Has<Paused>(world_.Root()) ? 0 : kFrameSeconds);
  }
  client_->Send();
}

bool Session::Over() const {
  return (options_.frames && frame_ >= *options_.frames) || (client_ && client_->Ended());
}

bool Session::Finish() {
  if (client_ && client_->Ended()) {
    std::fprintf(stderr, "tanks: %s\n", client_->Ended()->message.c_str());
    if (client_->Ended()->reason != warren::LeaveReason::kServerStopped) return false;
  }
  // An edit at fault is part of a live session, but not of an unattended one.
  if (options_.Live()) faulted_ = false;
  if (options_.headless && !options_.save.empty()) Save();

  const Match* match = world_.Get<Match>(FindArena(world_));
  if (match == nullptr) {
    std::fputs("tanks: there is no match to report on\n", stderr);
    return false;
  }
  std::printf("score %d:%d hash %016" PRIx64 "\n", match->red, match->blue, world_.Hash());
  return !faulted_;
}

void Session::TogglePause() {
  if (client_) return;
  const Entity root = world_.Root();
  world_.Report(world_.Has<Paused>(root) ? world_.Remove<Paused>(root) : world_.Add<Paused>(root));
}

std::string Session::SaveFile() const {
  return options_.save.empty() ? "tanks.save" : options_.save;
}

void Session::Save() {
  if (client_) return;
  const Status saved = warren::Save(world_, SaveFile());
  if (saved) Tell("Saved " + SaveFile());
  world_.Report(saved);
}

void Session::Load() {
  if (client_) return;
  const warren::Result<Entity> loaded = warren::Load(world_, SaveFile());
  if (loaded) Tell("Loaded " + SaveFile());
  world_.Report(loaded);
}

void Session::AskForRematch() {
  if (!client_) world_.Events().RegisterEventWithEntity(FindArena(world_), Rematch{});
}

void Session::Draw(warren::GPUHandles& screen) {
  screen.canvas.Clear();
  screen.seat = FindSeat(world_, client_ ? client_->Id() : 0);
  screen.notice = std::chrono::steady_clock::now() < notice_ends_ ? notice_ : "";
  screen.in_charge = !client_;
  screen.seconds = world_.Time();
  if (client_) screen.smoothed = [this](Entity each) { return client_->Smoothing().Matrix(each); };
  world_.GPUUpdate(&screen);
}

void Session::Tell(const std::string& line) {
  std::puts(line.c_str());
  Show(line);
}

void Session::Show(const std::string& line) {
  notice_ = line;
  notice_ends_ = std::chrono::steady_clock::now() + std::chrono::seconds(4);
}

}  // namespace tanks
