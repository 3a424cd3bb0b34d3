#include "warren/checkpoint.h"

#include <algorithm>

#include "store/storage_copy.h"
#include "warren/detail/live_values.h"
#include "world/runtime_state.h"
#include "world/world_state.h"

namespace warren {
namespace detail {

struct CheckpointState {
  /// False until a capture has finished.
  bool whole = false;
  std::weak_ptr<Context*> world;
  /// What another world must have too.
  std::vector<const ModuleInfo*> modules;
  std::uint64_t lineage = 0;
  std::shared_ptr<const Reloader::Bookmark> templates;

  double time = 0;
  StorageCopy storage;
  RandomStreams::State random;
  std::map<std::uint64_t, double> fates;
  Queues::Copy queues;
  Lifetimes::Copy lifetimes;
  SystemSet::Copy systems;
  std::uint32_t spawn_count = 0;
  EditOptions keeper;
  Bygones::Graves graves;
  std::vector<Extensions::Saved> extensions;
};

namespace {

using Comparison = StorageCopy::Comparison;

class CheckpointRestorer {
 public:
  CheckpointRestorer(WorldState& world, const CheckpointState& saved)
      : world_(world), saved_(saved), storage_(world.storage), hooks_(world.editor.hooks) {}

  void Run() {
    world_.extensions.Prepare(saved_.extensions);
    world_.extensions.Notify(&Extension::BeforeReplace);
    FindDifferences();
    Dismiss();
    {
      const ActivityScope destructors(world_.context, Activity::kCallback);
      world_.queues.Clear();
      if (saved_.storage.Restore(storage_)) {
        world_.links.Restart();
        world_.lasting.Restart();
      }
    }
    world_.context.time = saved_.time;
    world_.random.all = saved_.random;
    world_.lasting.fates = saved_.fates;
    world_.editor.lifetimes.Restore(saved_.lifetimes);
    world_.systems.Restore(saved_.systems);
    RestoreLineage();
    world_.extensions.Restore(saved_.extensions);
    RestoreRuntimeData();
    Welcome();
    // The checkpoint has all that the hooks asked for the first time, so what they ask now is
    // dropped.
    world_.queues.Clear();
    storage_.CancelReservations();
    world_.queues.Restore(saved_.queues);
  }

 private:
  /// An instance that comes or goes, or that only observers see do so.
  struct Difference {
    Entity entity;
    const ComponentStore* store;
    std::size_t instance;
    bool only_toggled;
  };

  void FindDifferences() {
    for (ComponentId id = kFirstSchemaComponent; id < storage_.Components().Count(); ++id) {
      const ComponentStore& store = storage_.Components()[id];
      if (!store.IsFlagged() && HooksOf(store).restore_runtime == nullptr) continue;
      saved_.storage.Compare(storage_, store, [&](const Comparison& pair) {
        for (std::size_t i = 0; i < pair.live_count; ++i) {
          const bool stays = pair.SavedIndexOf(i) != Comparison::kNone;
          if (!stays || (pair.live_enabled && !pair.saved_enabled))
            leaving_.push_back({pair.entity, &store, i, stays});
        }
        for (std::size_t i = 0; i < pair.saved_count; ++i) {
          const bool stays = pair.LiveIndexOf(i) != Comparison::kNone;
          if (!stays || (!pair.live_enabled && pair.saved_enabled))
            coming_.push_back({pair.entity, &store, i, stays});
          if (stays && HooksOf(store).restore_runtime != nullptr)
            staying_.push_back({pair.entity, &store, i, true});
        }
      });
    }
  }

  /// Puts them in the order of the tree as it is now, parents first.
  void Sort(std::vector<Difference>& differences) const {
    if (differences.size() < 2) return;
    const Entities& entities = storage_.GetEntities();
    std::vector<std::uint32_t> places(entities.SlotCount());
    std::uint32_t place = 0;
    for (EntityIndex entity = kRootIndex; entity != 0; entity = entities.Next(entity, kRootIndex)) {
      places[entity] = place++;
    }
    std::stable_sort(differences.begin(), differences.end(),
                     [&](const Difference& a, const Difference& b) {
                       return places[IndexOf(a.entity)] < places[IndexOf(b.entity)];
                     });
  }

  void Dismiss() {
    Sort(leaving_);
    std::for_each(leaving_.rbegin(), leaving_.rend(), [&](const Difference& last) {
      if (last.only_toggled) {
        hooks_.Notify(&UntypedObserver::on_detach, IndexOf(last.entity), *last.store,
                      last.instance);
      } else {
        hooks_.Dismiss(IndexOf(last.entity), *last.store, last.instance, LoadReason::kRestore);
      }
    });
  }

  void RestoreLineage() {
    Lineage& lineage = world_.templates.lineage;
    // The numbers of spawns only ever rise, so that none is given twice.
    if (saved_.spawn_count > lineage.SpawnCount())
      lineage.NextSpawn(saved_.spawn_count - lineage.SpawnCount());
    if (saved_.keeper.keeps != nullptr) lineage.keeper = saved_.keeper;
    world_.templates.bygones.BuryAll(saved_.graves);
  }

  void RestoreRuntimeData() {
    const ActivityScope scope(world_.context, Activity::kCallback);
    for (const Difference& each : staying_) {
      world_.context.exceptions.Hold(
          [&] { HooksOf(*each.store).restore_runtime(ViewOf(each).data); });
    }
  }

  void Welcome() {
    Sort(coming_);
    std::vector<Arrival> arrivals;
    for (const Difference& each : coming_) {
      if (!each.only_toggled) arrivals.push_back({IndexOf(each.entity), each.store, each.instance});
    }
    hooks_.Load(arrivals, LoadReason::kRestore);
    for (const Difference& each : coming_) {
      // A hook's writes to stored fields are in the checkpoint already.
      const ConstView value = saved_.storage.ValueOf(each.entity, *each.store, each.instance);
      if (!EqualWhenStored(ViewOf(each), value)) Assign(ViewOf(each), value);
    }
    for (const Difference& each : coming_) {
      hooks_.Notify(&UntypedObserver::on_attach, IndexOf(each.entity), *each.store, each.instance);
    }
  }

  static View ViewOf(const Difference& difference) {
    const ComponentStore& store = *difference.store;
    return {store.type.Info(),
            store.type.Instance(store.Find(IndexOf(difference.entity)), difference.instance)};
  }

  WorldState& world_;
  const CheckpointState& saved_;
  Storage& storage_;
  Hooks& hooks_;
  std::vector<Difference> leaving_;
  std::vector<Difference> coming_;
  std::vector<Difference> staying_;
};

}  // namespace

CheckpointBase::CheckpointBase() = default;
CheckpointBase::CheckpointBase(CheckpointBase&& other) noexcept = default;
CheckpointBase& CheckpointBase::operator=(CheckpointBase&& other) noexcept = default;
CheckpointBase::~CheckpointBase() = default;

CheckpointBase::operator bool() const { return state_ && state_->whole; }

std::size_t CheckpointBase::Bytes() const {
  if (!state_) return 0;
  return sizeof(CheckpointState) + state_->storage.Bytes() + state_->queues.Bytes() +
         state_->random.streams.capacity() * sizeof(RandomStreams::Stream) +
         (state_->lifetimes.alarms.capacity() + state_->lifetimes.expiries.capacity()) *
             sizeof(Lifetimes::Copy::Entry);
}

}  // namespace detail

Status World::Capture(detail::CheckpointBase& checkpoint) const {
  detail::WorldState& world = *state_;
  if (Status now = world.context.CheckBetweenFrames("World::Capture"); !now) return now;
  if (!world.queues.CanCapture()) {
    return world.context.Fail(
        Error(detail::Code::kCheckpoint,
              "a deferred action that cannot be copied is waiting for the next sync point; call "
              "Update(0) first, or have it capture only plain values"));
  }
  Status status =
      detail::StoreRuntimeData(world.storage, detail::kRootIndex, StoreFor::kCheckpoint);
  if (!status) return world.context.Fail(status);
  if (!checkpoint.state_) checkpoint.state_ = std::make_unique<detail::CheckpointState>();
  detail::CheckpointState& saved = *checkpoint.state_;
  saved.whole = false;
  world.extensions.Capture(saved.extensions);
  saved.world = world.context.Weak();
  saved.modules = world.modules;
  saved.lineage = world.templates.lineage.Fingerprint();
  saved.templates = world.reloader.Now();
  saved.time = world.context.time;
  saved.random = world.random.all;
  saved.fates = world.lasting.fates;
  saved.storage.Capture(world.storage);
  world.queues.Capture(saved.queues);
  world.editor.lifetimes.Capture(saved.lifetimes);
  world.systems.Capture(saved.systems);
  saved.spawn_count = world.templates.lineage.SpawnCount();
  saved.keeper = world.templates.lineage.keeper;
  saved.graves = world.templates.bygones.AllGraves();
  saved.whole = true;
  return status;
}

Status World::Restore(const detail::CheckpointBase& checkpoint) {
  detail::WorldState& world = *state_;
  if (Status now = world.context.CheckBetweenFrames("World::Restore"); !now) return now;
  if (!checkpoint) {
    return world.context.Fail(
        Error(detail::Code::kCheckpoint,
              "Restore was given a checkpoint that holds no world; capture it first"));
  }
  const detail::CheckpointState& saved = *checkpoint.state_;
  const bool own = saved.world.lock() == world.context.Weak().lock();
  if (!own &&
      (saved.modules != world.modules || saved.lineage != world.templates.lineage.Fingerprint())) {
    return world.context.Fail(
        Error(detail::Code::kCheckpoint,
              "Restore was given a checkpoint of a world that has other modules or "
              "templates; carry that world over with a save"));
  }
  const detail::HostScope host(world.context.Host(), detail::HostCall::Kind::kOpaque);
  detail::CheckpointRestorer(world, saved).Run();
  if (own) world.reloader.CatchUp(*saved.templates);
  world.context.exceptions.Rethrow();
  return {};
}

}  // namespace warren
