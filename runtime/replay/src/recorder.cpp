#include <cmath>
#include <list>
#include <utility>

#include "calls/tap.h"
#include "codes.h"
#include "excursion.h"
#include "recording_file.h"
#include "scene.h"
#include "warren/introspection.h"
#include "warren/platform/files.h"
#include "warren/recording.h"
#include "warren/save.h"
#include "window.h"
#include "world/runtime_state.h"

namespace warren {

using replay::Window;

class Recorder::State final : public replay::Tap::Subscriber,
                              public std::enable_shared_from_this<State> {
 public:
  State(World& world, const RecorderOptions& options)
      : window(options),
        world_(world),
        context_(detail::WorldState::Of(world).context),
        options_(options),
        last_(context_.frames) {}

  void Begin() {
    const detail::Queues& queues = detail::WorldState::Of(world_).queues;
    // No file can hold a command that is waiting, so the recording then starts after the next
    // frame.
    if (queues.outbox.commands.Empty() && queues.outbox.destroys.empty() &&
        !queues.destruction.AnyRequested()) {
      AddStretch(false);
    }
    tap_.Subscribe(shared_from_this());
  }

  std::uint64_t First() const { return window.Empty() ? last_ : window.Stretches().front().start; }
  std::uint64_t Last() const { return last_; }

  Status Seek(std::uint64_t frame) {
    if (Status ready = Check("Recorder::Seek"); !ready) return ready;
    if (frame < First() || frame > last_) {
      return context_.Fail(Error(replay::Code::kNotHeld, "the recorder holds the frames from ",
                                 First(), " to ", last_, ", and not ", frame));
    }
    if (frame == last_ && !position_) return {};
    if (!position_) {
      if (Status captured = world_.Capture(present_); !captured) return captured;
      present_has_calls_ = tap_.HasCalls();
    }
    position_ = frame != last_ ? std::optional(frame) : std::nullopt;
    Status status;
    context_.exceptions.Hold([&] {
      const replay::Rehearsal rehearsal(context_);
      status = position_ ? Replay(window.StretchOf(frame), frame, {}) : world_.Restore(present_);
    });
    if (!position_) present_ = {};
    context_.frames = frame;
    tap_.Interrupt();
    // A frame that has come out differently does not follow from those before it.
    tap_.Subscribe(shared_from_this(),
                   position_ ? status.Diagnostics().empty() : !present_has_calls_);
    context_.exceptions.Rethrow();
    return status;
  }

  Result<std::vector<FieldChange>> FindChanges(const FieldAddress& field, std::size_t count) {
    if (Status ready = Check("Recorder::FindChanges"); !ready) return ready;
    std::vector<FieldChange> found;
    Status warnings;
    warnings.Add(replay::TakeExcursion(world_, [&](const Checkpoint& here) {
      warnings.Add(LookBack(field, count, here, found));
    }));
    if (!warnings) return warnings;
    found.erase(found.begin(),
                found.end() - static_cast<std::ptrdiff_t>(std::min(count, found.size())));
    return {std::move(found), warnings};
  }

  Result<std::string> Encode() {
    if (Status ready = Check("Recorder::Save"); !ready) return ready;
    if (window.Empty())
      return context_.Fail(Error(replay::Code::kNotHeld, "the recorder holds no frame to save"));
    std::list<std::string> scenes;
    if (Status written = WriteMissingScenes(scenes); !written) return context_.Fail(written);
    const std::uint64_t start = StartOfFile();
    replay::RecordingFile file = {start};
    auto written = scenes.begin();
    for (const Window::Stretch& stretch : window.Stretches()) {
      if (stretch.start < start) continue;
      if (NeedsScene(stretch, start)) {
        (stretch.start == start ? file.start : file.steps.back().result) =
            stretch.scene.empty() ? *written++ : stretch.scene;
      }
      for (const replay::Frame& frame : stretch.frames) file.steps.push_back({ViewOf(frame)});
    }
    return replay::EncodeRecording(file);
  }

  Status Check(std::string_view call) const {
    if (!alive_.expired()) return context_.CheckBetweenFrames(call);
    return Error(replay::Code::kNotHeld, call, " was called after its world had been destroyed");
  }

  Status Watched(Status status) const { return ReportUnlessRead(world_, std::move(status)); }

  Window window;

 private:
  void OnFrame(replay::Frame frame, bool whole) override {
    if (position_) {
      window.DropAfter(*position_);
      last_ = *std::exchange(position_, {});
      present_ = {};
    }
    ++last_;
    if (window.Empty()) {
      const bool shrunk = world_.EntityCount() < unfit_entities_ / 2;
      if (shrunk || frames_to_rest_ == 0 || --frames_to_rest_ == 0) AddStretch(false);
      return;
    }
    if (!whole) frame = {.dt = frame.dt};
    if (--frames_to_hash_ == 0) {
      frame.hash = world_.Hash();
      frames_to_hash_ = FramesToNextHash();
    }
    window.Append(std::move(frame));
    const bool reloaded = window.Stretches().back().template_revision != TemplateRevision(world_);
    if (!whole || reloaded || window.WantsStretch()) AddStretch(!whole);
    if (window.Trim() && std::isinf(options_.seconds) && !std::exchange(warned_, true)) {
      world_.Report(AsWarning(Error(replay::Code::kNoRoom, "the recording has reached ",
                                    options_.max_bytes, " bytes, so its oldest frames are being ",
                                    "dropped; save it sooner, or raise the limit")));
    }
  }

  /// Without a `frames_per_hash`, the frames between two hashes grow with what one costs.
  std::size_t FramesToNextHash() const {
    if (options_.frames_per_hash != 0) return options_.frames_per_hash;
    constexpr std::size_t kEntitiesPerFrame = 10'000;
    constexpr std::size_t kBytesLikeAnEntity = 50;
    std::size_t size = world_.EntityCount() - 1;
    if (world_.GetSchema().Find(TypeOf<SectionState>().id) != nullptr) {
      for (const Entity section : EntitiesWith(world_, std::array{&TypeOf<SectionState>()}))
        size += world_.Get<SectionState>(section)->stored.size() / kBytesLikeAnEntity;
    }
    return size / kEntitiesPerFrame + 1;
  }

  void AddStretch(bool leap) {
    constexpr std::size_t kFramesBetweenTries = 600;
    const Status added = window.AddStretch(world_, last_, leap);
    // This takes what physics has put in a component for the checkpoint out of it again.
    detail::StoreRuntimeData(detail::WorldState::Of(world_).storage, detail::kRootIndex,
                             StoreFor::kHash);
    if (added) return;
    frames_to_rest_ = kFramesBetweenTries;
    unfit_entities_ = world_.EntityCount();
    if (!std::exchange(warned_, true)) world_.Report(AsWarning(added.Diagnostics().front()));
  }

  /// `restored` is called before the first frame is played.
  Status Replay(const Window::Stretch& stretch, std::uint64_t end, FunctionRef<void()> restored) {
    Status status = world_.Restore(stretch.checkpoint);
    context_.frames = stretch.start;
    if (restored) restored();
    // An edit of a template reaches back in time, so the hashes are of another past.
    bool checks = stretch.template_revision == TemplateRevision(world_);
    replay::CallPlayer player(world_, replay::CallPlayer::Templates::kSkip);
    for (std::size_t i = 0; status && stretch.start + i < end; ++i) {
      const replay::Frame& frame = stretch.frames[i];
      status.Add(player.Play(ViewOf(frame)));
      if (!status || !checks || !frame.hash || *frame.hash == world_.Hash()) continue;
      checks = false;
      status.Add(AsWarning(Error(replay::Code::kDiffers, "frame ", context_.frames,
                                 " came out differently when it was run again, so this is not ",
                                 "quite what happened; look for the cause with CheckDeterminism")));
    }
    return status;
  }

  /// Plays a stretch at a time, the latest first, until it has `found` that many changes.
  Status LookBack(const FieldAddress& field, std::size_t count, const Checkpoint& here,
                  std::vector<FieldChange>& found) {
    std::vector<FieldChange> latest;
    Result<FieldWatch> watch = FieldWatch::Create(
        world_, field, [&](const FieldChange& change) { latest.push_back(change); });
    if (!watch) return watch;
    const std::uint64_t now = position_.value_or(last_);
    const std::deque<Window::Stretch>& stretches = window.Stretches();
    Status warnings;
    for (std::size_t i = stretches.size(); i-- > 0 && found.size() < count;) {
      if (stretches[i].start > now) continue;
      const Window::Stretch* next = i + 1 < stretches.size() ? &stretches[i + 1] : nullptr;
      const bool is_latest = next == nullptr || next->start > now;
      const bool leaps = !is_latest && next->leap;
      const std::uint64_t end = is_latest ? now : next->start - (leaps ? 1 : 0);
      bool existed = false;
      const Status replayed = Replay(stretches[i], end, [&] {
        watch->Poll();
        latest.clear();
        existed = world_.Exists(field.entity);
      });
      if (warnings.Diagnostics().empty()) warnings.Add(replayed);
      // What no frame tells is the host's, unless the frames have come out differently.
      if (replayed.Diagnostics().empty() && (is_latest || leaps))
        world_.Restore(is_latest ? here : next->checkpoint);
      watch->Poll();
      found.insert(found.begin(), latest.begin(), latest.end());
      if (!existed && (!latest.empty() || world_.Exists(field.entity))) break;
    }
    return warnings;
  }

  /// A checkpoint follows edits of templates, and so no longer gives the frames that came after it.
  std::uint64_t StartOfFile() const {
    const std::deque<Window::Stretch>& stretches = window.Stretches();
    const auto sound = std::ranges::find_if(stretches, [&](const Window::Stretch& stretch) {
      return !stretch.scene.empty() || stretch.template_revision == TemplateRevision(world_);
    });
    return (sound != stretches.end() ? *sound : stretches.back()).start;
  }

  static bool NeedsScene(const Window::Stretch& stretch, std::uint64_t start) {
    return stretch.start == start || (stretch.leap && stretch.start > start);
  }

  Status WriteMissingScenes(std::list<std::string>& scenes) {
    const auto is_missing = [start = StartOfFile()](const Window::Stretch& stretch) {
      return NeedsScene(stretch, start) && stretch.scene.empty();
    };
    Status status;
    if (std::ranges::none_of(window.Stretches(), is_missing)) return status;
    status.Add(replay::TakeExcursion(world_, [&](const Checkpoint& /*here*/) {
      for (const Window::Stretch& stretch : window.Stretches()) {
        if (!status || !is_missing(stretch)) continue;
        status.Add(world_.Restore(stretch.checkpoint));
        Result<std::string> scene = replay::WriteScene(world_);
        status.Add(scene);
        if (scene) scenes.push_back(std::move(*scene));
      }
    }));
    return status;
  }

  World& world_;
  detail::Context& context_;
  const std::weak_ptr<detail::Context*> alive_ = context_.Weak();
  const std::shared_ptr<void> repetition_ = replay::DemandRepetition(context_);
  replay::Tap& tap_ = GetExtension<replay::Tap>(world_);
  const RecorderOptions options_;
  std::uint64_t last_;
  std::size_t frames_to_hash_ = FramesToNextHash();

  /// While the world is in the past: its frame, and the present that it left.
  std::optional<std::uint64_t> position_;
  Checkpoint present_;
  bool present_has_calls_ = false;

  /// After a world that did not fit.
  std::size_t frames_to_rest_ = 0;
  std::size_t unfit_entities_ = 0;
  bool warned_ = false;
};

Result<Recorder> Recorder::Start(World& world, const RecorderOptions& options) {
  detail::Context& context = detail::WorldState::Of(world).context;
  if (Status now = context.CheckBetweenFrames("Recorder::Start"); !now) return now;
  if (!(options.seconds >= 0)) {
    return context.Fail(Error(replay::Code::kBadArgument, "a recorder was asked to keep ",
                              options.seconds, " seconds; give a number that is not negative"));
  }
  const auto state = std::make_shared<State>(world, options);
  state->Begin();
  return Recorder(state);
}

Recorder::Recorder(std::shared_ptr<State> state) : state_(std::move(state)) {}
Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

std::uint64_t Recorder::FirstFrame() const { return state_->First(); }

std::uint64_t Recorder::LastFrame() const { return state_->Last(); }

std::size_t Recorder::Bytes() const { return state_->window.Bytes(); }

Status Recorder::Seek(std::uint64_t frame) { return state_->Seek(frame); }

Result<std::vector<FieldChange>> Recorder::FindChanges(const FieldAddress& field,
                                                       std::size_t count) {
  return state_->FindChanges(field, count);
}

Result<std::string> Recorder::SaveToMemory() { return state_->Encode(); }

Status Recorder::Save(const std::string& path) {
  const Result<std::string> bytes = state_->Encode();
  return bytes ? state_->Watched(platform::StoreFile(path, *bytes, /*durable=*/true))
               : Status(bytes);
}

}  // namespace warren
