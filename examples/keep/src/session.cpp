#include "session.h"

#include <warren/save.h>

#include <cinttypes>
#include <cstdio>

#include "keep_game.module.h"

namespace keep {
namespace {

template <class T>
Status Hold(Result<T> made, std::optional<T>& place) {
  if (made) place = std::move(*made);
  return made;
}

}  // namespace

Session::Session(const Options& options)
    : options_(options),
      executor_(options.threads),
      world_({.modules = {modules::keep_game()},
              .on_diagnostic =
                  [this](const Diagnostic& fault) {
                    std::fprintf(stderr, "%s\n", fault.ToString().c_str());
                    if (fault.severity == Severity::kError) faulted_ = true;
                  },
              .executor = options.threads == 1 ? nullptr : &executor_,
              .seed = options.seed}) {}

Status Session::Start() {
  Status status;
  if (!options_.replay.empty()) {
    status.Add(Hold(Playback::Open(world_, options_.replay), playback_));
  } else if (!options_.join) {
    status.Add(Begin());
  }
  if (status && !options_.record.empty()) status.Add(Hold(Recorder::Start(world_), recorder_));
  if (status && options_.host) status.Add(Host());
  if (status && options_.join) status.Add(Join());
  if (status && options_.inspect) status.Add(Hold(Inspector::Start(world_), inspector_));
  if (inspector_) std::printf("Inspector: %s\n", inspector_->Address().c_str());
  return status;
}

Status Session::Begin() {
  const Status status =
      options_.load.empty() ? world_.SetRootTemplate("Keep") : Status(Load(world_, options_.load));
  if (!status) return status;
  // A bot plays each hero that has no owner. A save may name the owners of another day.
  for (const Entity hero : {world_.FindNamed("red"), world_.FindNamed("blue")}) {
    if (world_.Has<NetworkOwner>(hero)) world_.Remove<NetworkOwner>(hero);
  }
  if (!options_.headless && !options_.bots) world_.Add(MyHero(), NetworkOwner{});
  return status;
}

Status Session::Host() {
  const auto join = [this](NetworkServer& /*server*/, ClientId client) {
    std::puts("A friend has joined");
    world_.Set(world_.FindNamed("blue"), NetworkOwner{client});
  };
  const auto leave = [this](NetworkServer& /*server*/, ClientId /*client*/, const Departure& why) {
    std::printf("Your friend has gone: %s\n", why.message.c_str());
    world_.Remove<NetworkOwner>(world_.FindNamed("blue"));
  };
  const Status status = Hold(NetworkServer::Listen(world_, {.address = *options_.host,
                                                            .on_join = join,
                                                            .on_leave = leave,
                                                            .max_clients = 1,
                                                            .transport = MakeTransport(),
                                                            .has_player = true}),
                             server_);
  if (server_) std::printf("Hosting on %s:%u\n", options_.host->host.c_str(), server_->Port());
  return status;
}

Status Session::Join() {
  return Hold(
      NetworkClient::Connect(world_, {.address = *options_.join, .transport = MakeTransport()}),
      client_);
}

// Null is the usual one.
std::unique_ptr<Transport> Session::MakeTransport() const {
  if (options_.lag + options_.loss == 0) return nullptr;
  return *SimulateLink(
      MakeEnetTransport(NetworkClientOptions().timeout_seconds),
      {.round_trip_seconds = options_.lag / 1000.0, .loss = options_.loss / 100.0});
}

void Session::Step(const Controls& controls) {
  const bool advance = !inspector_ || inspector_->Poll();
  if (server_) server_->Receive();
  if (client_) client_->Receive();
  if (advance && playback_) {
    world_.Report(playback_->Play(1));
  } else if (advance) {
    if (world_.Has<NetworkOwner>(MyHero())) *world_.Modify<Controls>(MyHero()) = controls;
    world_.Update(kTickSeconds);
  }
  if (advance) ++frames_;
  if (server_) server_->Send();
  if (client_) client_->Send();
}

bool Session::Over() const {
  if (playback_ && (playback_->FramesLeft() == 0 || faulted_)) return true;
  return frames_ == options_.frames || (client_ && client_->Ended());
}

bool Session::Finish() {
  if (client_ && client_->Ended()) {
    std::fprintf(stderr, "keep: %s\n", client_->Ended()->message.c_str());
    if (client_->Ended()->reason != LeaveReason::kServerStopped) return false;
  }
  if (recorder_) world_.Report(recorder_->Save(options_.record));
  if (!options_.save.empty()) world_.Report(Save(world_, options_.save));
  const Quest* quest = world_.Get<Quest>(world_.Root());
  std::printf("victories %u hash %016" PRIx64 "\n", quest != nullptr ? quest->victories : 0,
              world_.Hash());
  return !faulted_;
}

}  // namespace keep
