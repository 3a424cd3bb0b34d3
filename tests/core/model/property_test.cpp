// Random operations on a world, compared after every frame with a naive model of it.
// WARREN_PROPERTY_OPERATIONS sets how many the long run makes.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <set>
#include <unordered_set>

#include "core/kit.h"
#include "core/model/detour.h"
#include "core/model/followed_copy.h"
#include "core/model/mutator.h"
#include "core/model/naive_events.h"
#include "core/thread_executor.h"
#include "kit.module.h"
#include "property_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/save.h"

namespace kit::model {
namespace {

constexpr std::size_t kOperationsPerFrame = 60;

std::vector<Sighting> Sorted(std::vector<Sighting> sightings) {
  std::stable_sort(sightings.begin(), sightings.end(), [](const Sighting& a, const Sighting& b) {
    return a.first.Bits() < b.first.Bits();
  });
  return sightings;
}

class Trial {
 public:
  Trial(std::uint32_t seed, std::size_t size, Executor* executor)
      : world_({.modules = {modules::property_suite()},
                .on_diagnostic = Complain,
                .executor = executor,
                .min_parallel_seconds = 0}),
        model_(world_.Root()),
        mutator_(world_, model_, seed, size),
        events_(model_),
        detours_(seed),
        in_order_(executor == nullptr) {
    Journal().clear();
    CurrentWitness() = &witness_;
    ExpectTestimonies(witness_);
    witness_.issue_commands = [this](Commands& commands) { mutator_.ChangeLater(commands, 15); };
    witness_.run_exclusively = [this](World& /*world*/) {
      mutator_.ChangeNow(5);
      ChooseRetirements();
    };
    const auto store = [this](Entity entity, const Health& health) {
      index_[entity] = health.points;
    };
    world_.Observe<Health>(
        {store, [this](Entity entity, const Health&) { EXPECT_EQ(index_.erase(entity), 1); },
         store});
  }

  void AddCrowd() { mutator_.AddCrowd(); }

  /// Returns the hash after each frame. Without `loads`, the same edits reach the world live, and
  /// nothing is restored.
  std::vector<std::uint64_t> Run(std::size_t operations, bool loads = true) {
    std::vector<std::uint64_t> hashes;
    for (std::size_t done = 0; done < operations && !testing::Test::HasFailure();
         done += kOperationsPerFrame) {
      SCOPED_TRACE("after " + std::to_string(done) + " operations");
      mutator_.ChangeNow(35);
      CheckQueries();
      // The model's events do not outlive an entity that a reload removes.
      const bool before_events = mutator_.Below(2) == 0;
      if (before_events) Interrupt(loads, /*may_remove=*/true);
      Send(5);
      if (!before_events) Interrupt(loads, /*may_remove=*/false);
      ExpectValid(world_);
      if (loads && detours_() % 2 == 0) StrayAndRestore();
      Frame(static_cast<float>(mutator_.Below(2)));
      if (loads && detours_() % 4 == 0) StrayAndRestore();
      hashes.push_back(world_.Hash());
    }
    CheckHash();
    return hashes;
  }

 private:
  static void Complain(const Diagnostic& diagnostic) {
    // The exclusive system's attempts at cycles are reported as well as refused.
    if (diagnostic.code != "W0402") ADD_FAILURE() << diagnostic.ToString();
  }

  /// Each entity for which `value` gives a number.
  template <class Value>
  std::vector<Sighting> Collect(const Value& value) const {
    std::vector<Sighting> sightings;
    for (const Entity entity : model_.All()) {
      if (const std::optional<int> number = value(entity)) sightings.emplace_back(entity, *number);
    }
    return Sorted(sightings);
  }
  int Found(Entity entity, Search search) const {
    const Instance* found = model_.Find(entity, search);
    return found != nullptr ? found->value : kNothing;
  }
  bool Sees(Entity entity, Search search) const { return Found(entity, search) != kNothing; }

  void Send(int count) {
    for (; count > 0; --count) {
      NaiveEvents::Sent event = {mutator_.AnyEntity(),
                                 static_cast<std::uint32_t>(1 + mutator_.Below(7)),
                                 mutator_.NextValue()};
      if (count == 1) {
        std::vector<Sighting> taken;
        const auto expected = events_.Deliver(event, taken);
        const auto sent = world_.SendNow(event.target, Damage{event.amount}, event.targets);
        EXPECT_EQ(sent->event.amount, expected.event.amount);
        EXPECT_EQ(sent->cancelled, expected.cancelled);
        EXPECT_EQ(std::exchange(witness_.damage, {}), taken);
        continue;
      }
      // Distinct fractions keep two events from being due at the same moment.
      const float delay = mutator_.Below(3) == 0 ? 0.1F * static_cast<float>(count) + 1 : 0;
      event.lifetime = static_cast<float>(mutator_.Below(3));
      event.due = world_.Time() + delay;
      event.delayed = delay != 0;
      events_.Queue(event);
      world_.Events().RegisterEventWithEntity(event.target, FireDamage{{event.amount}, 0},
                                              event.targets, {delay, event.lifetime});
    }
  }

  /// Merges, reloads, or saves and loads, perhaps across an edit of the template.
  void Interrupt(bool loads, bool may_remove) {
    const std::size_t choice = mutator_.Below(6);
    const bool edits = choice == 1 || choice == 2;
    const bool saves = loads && choice >= 2 && choice <= 4;
    HearHooks(true);
    if (choice == 0) mutator_.Merge();
    const std::uint64_t hash = world_.Hash();
    const std::string bytes = saves ? *SaveToMemory(world_, {.snapshot = choice == 4}) : "";
    if (edits) {
      const Template edited = mutator_.EditTemplate(may_remove && choice == 1);
      EXPECT_TRUE(saves ? world_.AddTemplate(edited) : world_.ReloadTemplates({edited}));
    }
    if (saves) {
      EXPECT_THAT(Codes(LoadFromMemory(world_, bytes)), IsEmpty());
      EXPECT_TRUE(edits || world_.Hash() == hash);
    }
    // A merge and a reload run `OnLoaded` again.
    HearHooks(saves);
    Renaming renaming;
    renaming[model_.Root()] = world_.Root();
    for (const Entity entity : model_.Subtree(model_.Root())) {
      const std::vector<Entity> children = ChildrenOf(world_, renaming.at(entity));
      ASSERT_EQ(children.size(), model_[entity].children.size());
      for (std::size_t i = 0; i < children.size(); ++i) {
        const Entity old = model_[entity].children[i];
        ASSERT_TRUE(saves || old == children[i] || !world_.Exists(old));
        renaming[old] = children[i];
      }
    }
    model_.Rename(renaming);
    events_.Rename(renaming);
    mutator_.Rename(renaming);
  }

  /// The model hears nothing of what happens between the capture and the restore.
  void StrayAndRestore() {
    HearHooks(true);
    const std::uint64_t hash = world_.Hash();
    ASSERT_TRUE(world_.Capture(checkpoint_));
    Witness blind;
    ExpectTestimonies(blind);
    blind.issue_commands = [](Commands& /*commands*/) {};
    blind.run_exclusively = [](World& /*world*/) {};
    CurrentWitness() = &blind;
    for (std::size_t round = detours_() % 3 / 2; round < 2; ++round) {
      Stray(world_, detours_);
      if (detours_() % 2 == 0) copy_.CatchUpAndCompare();
      ASSERT_TRUE(world_.Restore(checkpoint_));
      ExpectValid(world_);
      ASSERT_EQ(world_.Hash(), hash);
    }
    CurrentWitness() = &witness_;
    HearHooks(true);
  }

  void ChooseRetirements() {
    witness_.retire.clear();
    witness_.looked_up = mutator_.AnyEntity();
    for (std::size_t tries = mutator_.Below(2) * 12; tries > 0; --tries) {
      const Entity entity = mutator_.AnyEntity();
      const RetireOrder order = {std::array{kHealth, kBurning, kActor, kSelected, kBuff}[tries % 5],
                                 mutator_.Below(2) == 0};
      Slot& slot = model_[entity].slots[order.kind];
      if (!slot.Counts() || !witness_.retire.emplace(entity, order).second) continue;
      slot.instances.front().expiry = 0;
      if (order.ignore && slot.instances.size() > 1) {
        slot.instances.erase(slot.instances.begin());
      } else {
        slot.hidden = order.ignore;
      }
    }
  }

  void Frame(float dt) {
    std::vector<Sighting> taken;
    events_.DeliverDue(world_.Time() + dt, taken);
    world_.Update(dt);
    EXPECT_EQ(std::exchange(witness_.damage, {}), taken);

    CheckLookups(false);
    CheckOtherInputs();
    model_.DisableHidden();
    CheckLookups(true);
    CheckMirror();
    for (const Entity entity : model_.Subtree(model_.Root())) {
      Slot& counter = model_[entity].slots[kCounter];
      if (counter.Counts())
        counter.instances[0].value = Found(entity, {kCounter, From::kParents}) + 1;
    }
    model_.Expire(world_.Time());
    events_.Expire(world_.Time());
    CheckState();
    CheckHooksAndObservers();
    copy_.CatchUpAndCompare();
    ExpectValid(world_);
  }

  void CheckLookups(bool late) {
    for (auto& [key, testimony] : witness_.testimonies) {
      const Use use = testimony.use;
      const Search search = testimony.search;
      if ((use == Use::kOptionalLate) != late) continue;
      const std::vector<Sighting> seen = std::exchange(testimony.sightings, {});
      ASSERT_EQ(Sorted(seen), Collect([&](Entity entity) -> std::optional<int> {
                  if (!Sees(entity, {kSpeed})) return std::nullopt;
                  const int found = Found(entity, search);
                  if (use == (found == kNothing ? Use::kRequired : Use::kExcluded))
                    return std::nullopt;
                  return found;
                }))
          << "kind " << +search.kind << ", lookup " << static_cast<int>(search.from) << ", marker "
          << +search.marker << ", use " << static_cast<int>(use);
      if (in_order_ && use == Use::kOptional) CheckAncestorsCameFirst(seen);
    }
  }

  /// Any system visits ancestors first near the top of the tree. `CountHolders` shows that one
  /// which needs it does so at any depth.
  void CheckAncestorsCameFirst(const std::vector<Sighting>& seen) const {
    std::unordered_set<Entity> visited;
    for (const auto& [entity, value] : seen) {
      visited.insert(entity);
      const std::vector<Entity> ancestors = model_.Ancestors(entity);
      if (ancestors.size() > 8) continue;
      for (const Entity ancestor : ancestors) {
        ASSERT_TRUE(visited.contains(ancestor) || !Sees(ancestor, {kSpeed}));
      }
    }
  }

  void CheckOtherInputs() {
    EXPECT_EQ(witness_.lookup_result, Found(witness_.looked_up, {kHealth}));
    EXPECT_EQ(Sorted(std::exchange(witness_.queried, {})),
              Collect([&](Entity entity) -> std::optional<int> {
                const int found = Found(entity, {kHealth, From::kParents});
                const bool matches =
                    found != kNothing && Sees(entity, {kSelected}) && !Sees(entity, {kActor});
                return matches ? std::optional(found) : std::nullopt;
              }));
    std::vector<Sighting> buffs;
    for (const Entity entity : model_.All()) {
      if (!Sees(entity, {kBuff})) continue;
      for (const Instance& buff : model_[entity].slots[kBuff].instances) {
        buffs.emplace_back(entity, buff.value);
      }
    }
    EXPECT_EQ(Sorted(std::exchange(witness_.buffs, {})), Sorted(buffs));
    EXPECT_EQ(Sorted(std::exchange(witness_.lingering, {})), Sorted(events_.Lingering()));
  }

  /// A copy that is kept up to date only through `Changed` is never behind.
  void CheckMirror() {
    for (const auto& [entity, points] : std::exchange(witness_.mirrored, {}))
      mirror_[entity] = points;
    std::erase_if(mirror_, [&](const auto& entry) { return !model_.Exists(entry.first); });
    for (const Entity entity : model_.All()) {
      if (!Sees(entity, {kHealth}) || !Sees(entity, {kBurning, From::kSelfOrParents})) continue;
      ASSERT_EQ(mirror_[entity], Found(entity, {kHealth}));
    }
    for (const From from :
         {From::kParents, From::kSelfOrParents, From::kParentWith, From::kUnder, From::kRoot}) {
      std::unordered_map<Entity, int>& mirror = inherited_[from];
      for (const auto& [entity, points] : std::exchange(witness_.inherited[from], {}))
        mirror[entity] = points;
      for (const Entity entity : model_.All()) {
        const int found = Found(entity, {kHealth, from, kActor});
        ASSERT_TRUE(found == kNothing || mirror[entity] == found) << static_cast<int>(from);
      }
    }
  }

  void CheckState() {
    ASSERT_EQ(world_.EntityCount(), model_.All().size());
    for (const Entity entity : mutator_.Dead()) ASSERT_FALSE(world_.Exists(entity));
    for (const Entity entity : model_.All()) {
      const Node& node = model_[entity];
      ASSERT_EQ(world_.Parent(entity), node.parent);
      ASSERT_EQ(ChildrenOf(world_, entity), node.children);
      for (int kind = 0; kind < kKindCount; ++kind) {
        const Slot& slot = node.slots[kind];
        WithType(static_cast<Kind>(kind), [&]<class T>(const T& /*type*/) {
          const T* value = world_.Get<T>(entity);
          const bool same = world_.IsEnabled<T>(entity) == slot.Counts() &&
                            (value != nullptr ? ValueOf(*value) : kNothing) ==
                                (slot.instances.empty() ? kNothing : slot.instances[0].value);
          if (!same) ADD_FAILURE() << TypeOf<T>().name << " differs on " << entity.Bits();
        });
      }
      ASSERT_EQ(world_.GetAll<Buff>(entity).size(), node.slots[kBuff].instances.size());
    }
  }

  void HearHooks(bool loads_are_new) {
    for (const std::string& line : Said()) {
      const int id = std::stoi(line.substr(line.find(' ')));
      if (line.starts_with("load") && loads_are_new) loaded_.insert(id);
      if (!line.starts_with("deactivate")) continue;
      ASSERT_TRUE(loaded_.contains(id));
      loaded_.erase(loaded_.find(id));
    }
  }

  void CheckHooksAndObservers() {
    HearHooks(true);
    std::multiset<int> probes;
    for (const Entity entity : model_.All()) {
      for (const Instance& probe : model_[entity].slots[kProbe].instances)
        probes.insert(probe.value);
    }
    EXPECT_EQ(loaded_, probes);
    EXPECT_EQ(Sorted({index_.begin(), index_.end()}), Collect([&](Entity entity) {
                return Sees(entity, {kHealth}) ? std::optional(Found(entity, {kHealth}))
                                               : std::nullopt;
              }));
  }

  /// Between frames, so that the tables have holes and the caches are out of date.
  void CheckQueries() {
    const auto even = [](const QueryRow& row) { return row.Get<Shield>()->strength % 2 == 0; };
    if (queries_.empty() || mutator_.Below(50) == 0) {
      queries_ = {*world_.CreateQuery(QueryFilter()
                                          .Include<Probe, FromUnderCompInc<Shield>>()
                                          .Exclude<Actor, FromParents>()
                                          .Any<Health, Selected>()),
                  *world_.CreateQuery(QueryFilter().Only({"Speed", "Health"})),
                  *world_.CreateQuery(QueryFilter().Include<Shield>().Where(even))};
    }
    const std::function<bool(Entity)> rules[] = {
        [&](Entity entity) {
          return Sees(entity, {kProbe, From::kUnder, kShield}) &&
                 !Sees(entity, {kActor, From::kParents}) &&
                 (Sees(entity, {kHealth}) || Sees(entity, {kSelected}));
        },
        [&](Entity entity) {
          const auto& slots = model_[entity].slots;
          return Sees(entity, {kSpeed}) && Sees(entity, {kHealth}) &&
                 std::count_if(slots.begin(), slots.end(), std::mem_fn(&Slot::Counts)) == 2;
        },
        [&](Entity entity) { return Found(entity, {kShield}) % 2 == 0; }};
    for (std::size_t i = 0; i < queries_.size(); ++i) {
      std::vector<Sighting> seen;
      for (const Entity entity : queries_[i].Entities()) seen.emplace_back(entity, 0);
      EXPECT_EQ(Sorted(seen), Collect([&](Entity entity) {
                  return rules[i](entity) ? std::optional(0) : std::nullopt;
                }))
          << "query " << i;
    }
  }

  /// A world built straight from the model, with other handles and no history, has the same hash.
  void CheckHash() {
    witness_.issue_commands = [](Commands& /*commands*/) {};
    witness_.run_exclusively = [this](World& /*world*/) {
      witness_.retire.clear();
      witness_.looked_up = model_.Root();
    };
    for (int i = 0; i < 3; ++i) Frame(8);
    World copy({.modules = {modules::kit()}});
    copy.Update(static_cast<float>(world_.Time()));
    std::unordered_map<Entity, Entity> twins;
    for (const Entity entity : model_.Subtree(model_.Root())) {
      const Node& node = model_[entity];
      const Entity twin = twins[entity] =
          node.parent ? copy.Create(twins[node.parent]) : copy.Root();
      for (int kind = 0; kind < kKindCount; ++kind) {
        const Slot& slot = node.slots[kind];
        WithType(static_cast<Kind>(kind), [&]<class T>(const T& /*type*/) {
          for (const Instance& one : slot.instances) copy.Add(twin, WithValue<T>(one.value));
          if (!slot.enabled) copy.SetEnabled<T>(twin, false);
        });
      }
    }
    EXPECT_EQ(copy.Hash(), world_.Hash());
  }

  Witness witness_;
  World world_;
  NaiveWorld model_;
  Mutator mutator_;
  NaiveEvents events_;
  std::mt19937 detours_;
  Checkpoint checkpoint_;
  FollowedCopy copy_{world_};
  bool in_order_;
  std::vector<CachedQuery> queries_;
  std::unordered_map<Entity, int> index_;
  std::unordered_map<Entity, int> mirror_;
  std::map<From, std::unordered_map<Entity, int>> inherited_;
  std::multiset<int> loaded_;
};

TEST(PropertyTest, SmallWorldsAgreeWithTheModel) {
  for (std::uint32_t seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Trial(seed, 8U << seed, nullptr).Run(1500);
  }
}

TEST(PropertyTest, SavingLoadingAndRestoringChangeNoFuture) {
  const std::vector<std::uint64_t> unbroken = Trial(8, 60, nullptr).Run(2400, /*loads=*/false);
  EXPECT_EQ(Trial(8, 60, nullptr).Run(2400), unbroken);
}

TEST(PropertyTest, WorldsWithCrowdsAgreeWithTheModel) {
  Trial trial(5, 4600, nullptr);
  trial.AddCrowd();
  trial.AddCrowd();
  trial.Run(600);
}

TEST(PropertyTest, ParallelWorldsAgreeWithTheModel) {
  ThreadExecutor executor(3);
  Trial(6, 150, &executor).Run(1500);
}

TEST(PropertyTest, ALongRunAgreesWithTheModel) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
  const char* operations = std::getenv("WARREN_PROPERTY_OPERATIONS");
  Trial(7, 60, nullptr).Run(operations != nullptr ? std::stoul(operations) : 3000);
}

}  // namespace
}  // namespace kit::model
