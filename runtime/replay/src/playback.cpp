#include <utility>

#include "codes.h"
#include "excursion.h"
#include "recording_file.h"
#include "scene.h"
#include "warren/platform/files.h"
#include "warren/recording.h"

namespace warren {

struct Playback::State {
  State(World& played, std::string all, std::string name)
      : world(played), bytes(std::move(all)), file(std::move(name)) {}

  Status Located(const Status& status) const {
    Status located;
    for (Diagnostic each : status.Diagnostics()) {
      if (next != 0)
        each.message = Cat("in frame ", recording.first_frame + next, ": ", each.message);
      located.Add(At({file}, std::move(each)));
    }
    return located;
  }

  Status PlayNext() {
    const auto& [frame, result] = recording.steps[next++];
    Status status = result.empty() ? player.Play(frame) : replay::LoadScene(world, result, player);
    context.frames = recording.first_frame + next;
    if (!status || !frame.hash || *frame.hash == world.Hash()) return status;
    return Error(replay::Code::kDiffers, "the world's hash is not the recorded one; play it with ",
                 "the build that recorded it, or look for the cause with CheckDeterminism");
  }

  World& world;
  detail::Context& context = detail::WorldState::Of(world).context;
  const std::string bytes;
  const std::string file;
  const std::shared_ptr<void> repetition = replay::DemandRepetition(context);
  replay::CallPlayer player{world, replay::CallPlayer::Templates::kAdd};
  replay::RecordingFile recording;
  std::size_t next = 0;
};

Result<Playback> Playback::Start(World& world, std::string bytes, const std::string& file) {
  auto state = std::make_unique<State>(world, std::move(bytes), file);
  if (Status now = state->context.CheckBetweenFrames("Playback::Open"); !now) return now;
  Result<replay::RecordingFile> recording = replay::DecodeRecording(state->bytes, file);
  Status status = recording;
  if (status) {
    state->recording = std::move(*recording);
    status.Add(state->Located(replay::LoadScene(world, state->recording.start, state->player)));
  }
  if (!status) return ReportUnlessRead(world, status);
  state->context.frames = state->recording.first_frame;
  return {Playback(std::move(state)), status};
}

Result<Playback> Playback::Open(World& world, const std::string& path) {
  Result<std::string> bytes = platform::ReadFile(path, replay::kMaxFileBytes);
  if (!bytes) return ReportUnlessRead<Status>(world, bytes);
  return Start(world, std::move(*bytes), path);
}

Result<Playback> Playback::OpenFromMemory(World& world, std::string bytes) {
  return Start(world, std::move(bytes), {});
}

Playback::Playback(std::unique_ptr<State> state) : state_(std::move(state)) {}
Playback::Playback(Playback&& other) noexcept = default;
Playback& Playback::operator=(Playback&& other) noexcept = default;
Playback::~Playback() = default;

std::size_t Playback::FramesLeft() const { return state_->recording.steps.size() - state_->next; }

Status Playback::Play(std::size_t frames) {
  Status status = state_->context.CheckBetweenFrames("Playback::Play");
  if (!status) return status;
  for (; status && frames != 0 && FramesLeft() != 0; --frames)
    status.Add(state_->Located(state_->PlayNext()));
  return ReportUnlessRead(state_->world, status);
}

}  // namespace warren
