// Checkpoints and saves of the forest, after the scene module has placed it.

#include "scenario/changes.h"
#include "warren/checkpoint.h"
#include "warren/save.h"
#include "warren/scene.h"
#include "warren/tree_trial.h"

namespace bench {
namespace {

class WarrenRewind : public WarrenTree {
 public:
  WarrenRewind(const Setup& setup, Mishap mishap)
      : WarrenTree(setup, warren::modules::scene, Forest),
        mishap_(mishap),
        picker_(setup.entities) {
    world_.Update(kDt);
  }

  void Step() override {
    const std::vector<std::uint32_t>& actors = picker_.NextFrame();
    DriftNode(actors[0]);
    Must(world_.Capture(checkpoint_));
    for (const std::uint32_t actor : actors) {
      DriftNode(actor);
      if (mishap_ == Mishap::kLosses) Must(world_.Destroy(handles_[LastJoint(actor)]));
    }
    Must(world_.Restore(checkpoint_));
  }

 private:
  Mishap mishap_;
  ActorPicker picker_;
  warren::Checkpoint checkpoint_;
};

class WarrenSave : public WarrenTree {
 public:
  WarrenSave(const Setup& setup, bool snapshot)
      : WarrenTree(setup, warren::modules::scene, Forest), snapshot_(snapshot) {
    world_.Update(kDt);
    hash_ = world_.Hash();
    Save();
  }

  void Step() override { Save(); }
  std::size_t OutputBytes() const override { return bytes_.size(); }
  std::uint64_t Checksum() override {
    Load();
    if (world_.Hash() != hash_) Fail("the world did not load as it was saved");
    return hash_;
  }

 protected:
  void Save() { bytes_ = *warren::SaveToMemory(world_, {.snapshot = snapshot_}); }
  void Load() { Must(warren::LoadFromMemory(world_, bytes_)); }

 private:
  bool snapshot_;
  std::uint64_t hash_ = 0;
  std::string bytes_;
};

/// Each load also destroys the forest that is there.
class WarrenLoad : public WarrenSave {
 public:
  using WarrenSave::WarrenSave;

  void Step() override { Load(); }
};

const Enrolment kWarrenRewinding({{"W17", "warren", Make<WarrenRewind, Mishap::kMoves>},
                                  {"revive", "warren", Make<WarrenRewind, Mishap::kLosses>},
                                  {"save", "warren", Make<WarrenSave, true>},
                                  {"save", "warren-delta", Make<WarrenSave, false>},
                                  {"load", "warren", Make<WarrenLoad, true>},
                                  {"load", "warren-delta", Make<WarrenLoad, false>}});

}  // namespace
}  // namespace bench
