#include "session.h"

namespace warren::inspector {

class Session::Lifeline : public Profiler {
 public:
  explicit Lifeline(Recovery& recovery) : recovery_(recovery) {}

  void OnZoneBegin(const Zone& /*zone*/) override {}
  void OnZoneEnd(const Zone& /*zone*/) override {}
  void OnWorldEnd() override {
    recovery_.Finish();
    world_lives = false;
  }

  bool world_lives = true;

 private:
  Recovery& recovery_;
};

Session::Session(World& inspected, const InspectorOptions& options)
    : world(inspected),
      paused(options.paused),
      options_(options),
      lifeline_(std::make_shared<Lifeline>(recovery_)),
      began_(FrameCount(world), world.Time()) {
  world.SetService(this);
  AttachProfiler(world, lifeline_);
  AttachProfiler(world, timeline);
  AttachProfiler(world, notices);
  for (const Diagnostic& fault : world.StartupStatus().Diagnostics()) notices->OnDiagnostic(fault);
  RestartHistory();
}

Session::~Session() {
  if (!lifeline_->world_lives) return;
  recovery_.Finish();
  if (MayChangeStructure(world)) holds_.Follow({});
  world.SetService<Session>(nullptr);
}

void Session::BeginFrame() {
  Settle();
  holds_.Follow(ledger.All());
  began_ = {FrameCount(world), world.Time()};
  timeline->BeginFrame(began_.first + 1);
}

void Session::EndFrame() {
  timeline->EndFrame();
  notices->Sift(world);
  recovery_.Poll();
  if (watch) watch->watch.Poll();
  const auto [frame, time] = std::exchange(began_, {FrameCount(world), world.Time()});
  if (began_.first == frame + 1 && began_.second > time && ledger.Position() == Ledger::kPresent)
    dt = static_cast<float>(began_.second - time);
}

void Session::Settle() {
  if (ledger.Position() != Ledger::kPresent) journal.ForgetFrom(ledger.Position());
  ledger.Settle(recorder ? recorder->FirstFrame() : Ledger::kPresent);
}

void Session::RestartHistory() {
  recorder.reset();
  if (options_.history_seconds <= 0) return;
  Result<Recorder> started = Recorder::Start(world, {.seconds = options_.history_seconds,
                                                     .max_bytes = options_.history_bytes,
                                                     .frames_per_hash = 0});
  world.Report(started);
  if (started) recorder = std::move(*started);
}

Status Session::Seek(std::uint64_t frame) {
  recovery_.Begin();
  const bool is_last = frame == recorder->LastFrame();
  Status sought = recorder->Seek(frame);
  if (sought) ledger.Travel(is_last ? Ledger::kPresent : frame);
  return sought;
}

void Session::PrepareEdit() {
  if (ledger.Position() == Ledger::kPresent) return;
  Settle();
  // The frames that were kept do not follow from the edit, and going to one would lose it.
  RestartHistory();
}

std::pair<std::size_t, std::size_t> Session::Revisions() const {
  return {ledger.Revision(), TemplateRevision(world)};
}

const Unsaved& Session::GetUnsaved() {
  const auto now = std::pair(Revisions(), world.EntityCount());
  if (std::exchange(unsaved_of_, now) != now) unsaved_ = Unsaved::Of(world, ledger);
  return unsaved_;
}

}  // namespace warren::inspector
