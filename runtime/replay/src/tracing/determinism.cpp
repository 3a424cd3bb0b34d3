#include "warren/determinism.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

#include "codes.h"
#include "excursion.h"
#include "tracing/leaves.h"
#include "tracing/tracer.h"
#include "warren/introspection.h"

namespace warren {
namespace {

using detail::ComponentStore;

/// An entity's component, its place in the tree, or an event that it has received.
struct Reading {
  /// 0 when there is none.
  std::uint64_t digest = 0;
  /// Their references are serials plus one, since threads may reserve handles in any order.
  std::vector<Value> values = {};
  /// What the values do not say.
  std::string remark = {};
};

struct Step {
  /// The entity's serial; and the type, which is null for the tree.
  std::pair<std::uint64_t, const TypeInfo*> key;
  Entity entity;
  std::string author;
  std::shared_ptr<const Reading> before;
  std::shared_ptr<const Reading> after;
};

/// Notes each change that a run makes. A write of the same value is none.
class RunTracer final : public replay::Tracer {
 public:
  explicit RunTracer(World& world) : Tracer(world), world_(world) {
    Follow(nullptr);
    const detail::Storage& storage = Traced().storage;
    for (auto id = detail::kFirstSchemaComponent; id < storage.Components().Count(); ++id) {
      const ComponentStore& store = storage.Components()[id];
      if (store.type.Info().transient) continue;
      if (detail::HooksOf(store).store_runtime != nullptr) {
        stored_late_.push_back(&store);
        continue;
      }
      Follow(&store);
      HasReferences(store.type.Info()) ? referring_.push_back(&store) : ReadAll(store);
    }
    const detail::Entities& entities = storage.GetEntities();
    for (auto each = detail::kRootIndex; each != 0; each = entities.Next(each, detail::kRootIndex))
      OnTouched(entities.HandleOf(each), nullptr);
  }

  /// A reference reads otherwise once its entity has come or gone, though nothing has touched it.
  void BeginRun() {
    Flush();
    for (const ComponentStore* store : referring_) ReadAll(*store);
    steps_.clear();
  }

  /// Returns the steps since the run began.
  std::vector<Step> Take() {
    Flush();
    return std::exchange(steps_, {});
  }

  /// Adds the components that hold their `RuntimeData`'s state, as a hash has just written it.
  void AddStoredLate() {
    for (const ComponentStore* store : stored_late_) {
      std::string writers;
      for (const detail::SystemInstance* system : Traced().systems.InOrder()) {
        if (std::ranges::count(system->writes, store->id) != 0)
          writers += Cat(writers.empty() ? "" : " or ", system->name);
      }
      Traced().storage.ForEachHolder(*store, [&](detail::EntityIndex each, void* /*cell*/) {
        const Entity entity = store->entities.HandleOf(each);
        steps_.push_back({{SerialOf(world_, entity), &store->type.Info()},
                          entity,
                          writers.empty() ? "its RuntimeData" : writers,
                          nothing_,
                          Read(entity, store)});
      });
    }
  }

  void OnZoneBegin(const Zone& zone) override {
    Tracer::OnZoneBegin(zone);
    if (zone.event == nullptr || zone.type->transient) return;
    Reading event = {1};
    AddValue(event, {*zone.type, zone.event});
    steps_.push_back({{SerialOf(world_, zone.entity), zone.type},
                      zone.entity,
                      zone.sender.empty() ? Cat("whatever sent the event of ", zone.Name())
                                          : std::string(zone.sender),
                      nothing_,
                      std::make_shared<const Reading>(std::move(event))});
  }

 private:
  struct Known {
    std::uint64_t serial = 0;
    std::shared_ptr<const Reading> reading = {};
  };

  void ReadAll(const ComponentStore& store) {
    Traced().storage.ForEachHolder(store, [&](detail::EntityIndex each, void* /*cell*/) {
      OnTouched(store.entities.HandleOf(each), &store);
    });
  }

  void AddValue(Reading& reading, ConstView value) const {
    Value& copy = reading.values.emplace_back(value);
    RemapReferences(copy, [&](Entity target) {
      return Entity::FromBits(world_.Exists(target) ? SerialOf(world_, target) + 1 : 0);
    });
    reading.digest = detail::HashValue(copy, reading.digest, [](Entity same) { return same; }) | 1U;
  }

  std::shared_ptr<const Reading> Read(Entity entity, const ComponentStore* store) const {
    if (!world_.Exists(entity)) return nothing_;
    Reading reading;
    if (store == nullptr) {
      const Entity parent = world_.Parent(entity);
      return std::make_shared<const Reading>(
          Reading{SerialOf(world_, parent) + 1, {}, "#" + SpellEntity(parent)});
    }
    const TypeInfo& type = store->type.Info();
    for (std::size_t i = 0; world_.Get(entity, type, i).data != nullptr; ++i) {
      AddValue(reading, world_.Get(entity, type, i));
      const double expiry = Traced().editor.lifetimes.ExpiryOf({entity, store}, i);
      if (std::isfinite(expiry)) reading.remark += Cat("timed to ", expiry, " s and ");
    }
    if (reading.values.empty()) return nothing_;
    reading.remark += world_.IsEnabled(entity, type) ? "enabled" : "disabled";
    reading.digest = (reading.digest ^ TypeIdOf(reading.remark)) | 1U;
    return std::make_shared<const Reading>(std::move(reading));
  }

  void OnTouched(Entity entity, const ComponentStore* store) override {
    const TypeInfo* type = store != nullptr ? &store->type.Info() : nullptr;
    const auto place = known_.try_emplace({entity.Bits(), type}, Known{0, nothing_}).first;
    Known& known = place->second;
    if (world_.Exists(entity)) known.serial = SerialOf(world_, entity);
    const std::shared_ptr<const Reading> now = Read(entity, store);
    if (now->digest != known.reading->digest)
      steps_.push_back({{known.serial, type}, entity, AuthorsName(), known.reading, now});
    known.reading = now;
    if (now == nothing_) known_.erase(place);
  }

  const World& world_;
  const std::shared_ptr<const Reading> nothing_ = std::make_shared<const Reading>();
  std::vector<const ComponentStore*> stored_late_;
  std::vector<const ComponentStore*> referring_;
  std::map<std::pair<std::uint64_t, const TypeInfo*>, Known> known_;
  std::vector<Step> steps_;
};

/// Fills in the field and the two values.
void Contrast(const World& world, const TypeInfo* type, const Reading& first, const Reading& second,
              Divergence& divergence) {
  const auto spell = [&](Entity serial) {
    const detail::Entities& entities = detail::WorldState::Of(world).storage.GetEntities();
    auto each = detail::kRootIndex;
    while (each != 0 && entities.SerialOf(each) + 1 != serial.Bits())
      each = entities.Next(each, detail::kRootIndex);
    return each != 0 ? "#" + SpellEntity(entities.HandleOf(each))
                     : Cat("entity ", serial.Bits() - 1);
  };
  const auto summary = [](const Reading& reading) {
    if (reading.digest == 0) return std::string(replay::kAbsent);
    if (reading.values.size() > 1)
      return Cat(reading.values.size(), " instances, ", reading.remark);
    return reading.remark.empty() ? "sent" : reading.remark;
  };
  divergence.field = type != nullptr ? type->name : "the parent";
  divergence.first = summary(first);
  divergence.second = summary(second);
  for (std::size_t i = 0; i < std::min(first.values.size(), second.values.size()); ++i) {
    const auto a = replay::LeavesOf(first.values[i], {}, spell, false);
    const auto b = replay::LeavesOf(second.values[i], {}, spell, false);
    const auto [left, right] = std::ranges::mismatch(a, b);
    if (left == a.end() && right == b.end()) continue;
    const bool longer = left != a.end() && (right == b.end() || a.size() >= b.size());
    const std::string& path = longer ? left->path : right->path;
    divergence.field += Cat(".", path);
    divergence.first = left != a.end() && left->path == path ? left->text : replay::kAbsent;
    divergence.second = right != b.end() && right->path == path ? right->text : replay::kAbsent;
    return;
  }
}

/// Threads may order the steps of different keys in different ways, so each key's are compared.
std::optional<Divergence> CompareRuns(const World& world, const std::vector<Step>& first,
                                      const std::vector<Step>& second) {
  constexpr std::size_t kNone = SIZE_MAX;
  std::map<decltype(Step::key), std::array<std::vector<std::size_t>, 2>> places;
  for (std::size_t i = 0; i < first.size(); ++i) places[first[i].key][0].push_back(i);
  for (std::size_t i = 0; i < second.size(); ++i) places[second[i].key][1].push_back(i);
  std::pair earliest = {kNone, kNone};
  for (const auto& [key, lists] : places) {
    const auto [a, b] =
        std::ranges::mismatch(lists[0], lists[1], [&](std::size_t i, std::size_t k) {
          return first[i].after->digest == second[k].after->digest;
        });
    const std::pair found = {a != lists[0].end() ? *a : kNone, b != lists[1].end() ? *b : kNone};
    if (std::min(found.first, found.second) < std::min(earliest.first, earliest.second))
      earliest = found;
  }
  const auto [a, b] = earliest;
  if (a == kNone && b == kNone) return {};
  const Step& step = a <= b ? first[a] : second[b];
  // Where only one run made a change, the other still had what was there before.
  const bool both = a != kNone && b != kNone && first[a].author == second[b].author;
  Divergence divergence = {FrameCount(world), step.author, step.entity, NameOf(world, step.entity)};
  if (divergence.entity_name.empty()) divergence.entity_name = world.OriginOf(step.entity).name;
  Contrast(world, step.key.second, both || a <= b ? *first[a].after : *step.before,
           both || a > b ? *second[b].after : *step.before, divergence);
  return divergence;
}

class Checker {
 public:
  Checker(World& world, const DeterminismOptions& options, const Checkpoint& start)
      : world_(world), options_(options), start_(start), first_frame_(FrameCount(world)) {}

  std::optional<Divergence> Run() {
    // Tracing reads every value, which takes a hundred times as long as a frame.
    constexpr std::size_t kFewEntities = 2000;
    const bool small = world_.EntityCount() <= kFewEntities;
    if (small) {
      if (auto found = Trace(0, options_.frames, 1)) return found;
      GoTo(start_, 0);
    }
    std::vector<std::uint64_t> hashes;
    while (hashes.size() < options_.frames) hashes.push_back(Play(hashes.size()));
    GoTo(start_, 0);
    for (std::size_t frame = 0; frame < options_.frames && faults; ++frame) {
      const std::uint64_t hash = Play(frame);
      if (hash == hashes[frame]) continue;
      // The cause may have lain in something that is not hashed for a frame or more.
      const std::size_t from = frame - std::min<std::size_t>(frame, small ? 8 : 1);
      GoTo(start_, 0);
      for (std::size_t earlier = 0; earlier < from; ++earlier) Play(earlier);
      return Trace(from, frame + 1, frame + 1 - from)
          .value_or(OfHashes(frame, hashes[frame], hash));
    }
    return {};
  }

  Status faults;

 private:
  std::uint64_t Play(std::size_t frame) {
    if (options_.input) options_.input(world_, frame);
    world_.Update(options_.dt);
    return world_.Hash();
  }

  void GoTo(const Checkpoint& checkpoint, std::size_t frame) {
    faults.Add(world_.Restore(checkpoint));
    detail::WorldState::Of(world_).context.frames = first_frame_ + frame;
  }

  Divergence OfHashes(std::size_t frame, std::uint64_t first, std::uint64_t second) const {
    return {.frame = first_frame_ + frame + 1,
            .system =
                "something that draws random numbers, delays events or orders children, or "
                "that differs only now and then,",
            .field = "the world's hash",
            .first = Cat(first),
            .second = Cat(second)};
  }

  /// Runs those frames twice, `stride` at a time, and compares each change.
  std::optional<Divergence> Trace(std::size_t from, std::size_t to, std::size_t stride) {
    const auto tracer = std::make_shared<RunTracer>(world_);
    AttachProfiler(world_, tracer);
    const auto run = [&](std::size_t frame) {
      tracer->BeginRun();
      const std::uint64_t hash = Play(frame);
      tracer->AddStoredLate();
      return std::pair(hash, tracer->Take());
    };
    Checkpoint before;
    for (; from < to; from += stride) {
      faults.Add(world_.Capture(before));
      if (!faults) break;
      std::vector<std::pair<std::uint64_t, std::vector<Step>>> first;
      while (first.size() < stride) first.push_back(run(from + first.size()));
      GoTo(before, from);
      for (std::size_t i = 0; i < stride; ++i) {
        const auto second = run(from + i);
        if (auto found = CompareRuns(world_, first[i].second, second.second)) return found;
        if (first[i].first != second.first) return OfHashes(from + i, first[i].first, second.first);
      }
    }
    return {};
  }

  World& world_;
  const DeterminismOptions& options_;
  const Checkpoint& start_;
  const std::uint64_t first_frame_;
};

}  // namespace

std::string Divergence::ToString() const {
  const std::string id = "#" + SpellEntity(entity);
  const std::string whose = entity_name.empty() ? id : Cat(entity_name, " (", id, ")");
  return Cat("frame ", frame, ": ", system, " left ", field, entity ? " of " + whose : "", " as ",
             first, ", and the second time as ", second);
}

Result<std::optional<Divergence>> CheckDeterminism(World& world,
                                                   const DeterminismOptions& options) {
  detail::Context& context = detail::WorldState::Of(world).context;
  if (Status now = context.CheckBetweenFrames("CheckDeterminism"); !now) return now;
  if (!std::isfinite(options.dt) || options.dt < 0) {
    return context.Fail(Error(replay::Code::kBadArgument, "CheckDeterminism was given a dt of ",
                              options.dt, "; give finite seconds that are not negative"));
  }
  const std::shared_ptr<void> repetition = replay::DemandRepetition(context);
  std::optional<Divergence> divergence;
  Status status;
  status.Add(replay::TakeExcursion(world, [&](const Checkpoint& start) {
    Checker checker(world, options, start);
    divergence = checker.Run();
    status.Add(checker.faults);
  }));
  if (!status) return context.Fail(status);
  return divergence;
}

}  // namespace warren
