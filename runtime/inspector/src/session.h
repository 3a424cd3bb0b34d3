#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "editing/holds.h"
#include "editing/journal.h"
#include "editing/recovery.h"
#include "editing/unsaved.h"
#include "observing/notices.h"
#include "observing/origin_cache.h"
#include "observing/timeline.h"
#include "warren/inspector.h"
#include "warren/recording.h"

namespace warren::inspector {

/// A save that the designer has been shown.
struct SavePlan {
  std::size_t number = 0;
  std::string name;
  /// Those of the ledger and of the world's templates, when it was made.
  std::pair<std::size_t, std::size_t> revisions;
  Unsaved::Batch batch;
  /// A server thread fills this in, and then sets `ready`.
  PlannedEdit planned;
  std::atomic<bool> ready = false;
};

/// What the inspector keeps between requests. Only the game's thread touches it. It is a service of
/// its world.
class Session {
 public:
  Session(World& inspected, const InspectorOptions& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// These two go round each stretch of the game's own time.
  void BeginFrame();
  void EndFrame();

  /// Begins the history afresh, from now.
  void RestartHistory();
  /// Takes the world, and its edits with it, to a frame that `recorder` holds.
  Status Seek(std::uint64_t frame);
  /// Call it before an edit. If the world has gone back in time, that moment becomes the present.
  void PrepareEdit();
  const Unsaved& GetUnsaved();
  std::pair<std::size_t, std::size_t> Revisions() const;

  World& world;
  bool paused;
  /// The frames that may still run, while paused.
  std::uint64_t steps = 0;
  /// That of the last frame.
  float dt = 1.0F / 60;

  const std::shared_ptr<Timeline> timeline = std::make_shared<Timeline>();
  const std::shared_ptr<Notices> notices = std::make_shared<Notices>();
  OriginCache origins;

  Ledger ledger{world};
  Journal journal{world, ledger};
  std::shared_ptr<SavePlan> plan;

  std::optional<Recorder> recorder;
  struct Watch {
    FieldAddress field;
    FieldWatch watch;
    std::optional<FieldChange> caught = {};
  };
  std::optional<Watch> watch;

 private:
  class Lifeline;

  void Settle();

  const InspectorOptions options_;
  Recovery recovery_{*this};
  Holds holds_{world};
  const std::shared_ptr<Lifeline> lifeline_;
  /// The world's frame count and time, when the game was last let run.
  std::pair<std::uint64_t, double> began_;
  Unsaved unsaved_;
  /// The revisions and the count of entities that `unsaved_` is of.
  std::pair<std::pair<std::size_t, std::size_t>, std::size_t> unsaved_of_;
};

}  // namespace warren::inspector
