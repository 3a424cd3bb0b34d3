// Random changes to links, compared after every frame with a plain search.

#include <cstdlib>
#include <numeric>
#include <random>

#include "core/kit.h"
#include "core/model/link_witness.h"
#include "core/thread_executor.h"
#include "link_model_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/fields.h"
#include "warren/save.h"
#include "warren/text.h"
#include "web.warren.h"

namespace kit::model {
namespace {

using namespace web::Components;  // NOLINT(google-build-using-namespace): as a game would.

/// Calls `visit` with the component of that kind and its link.
template <class Visit>
void WithLink(LinkKind kind, const Visit& visit) {
  const TypeInfo* types[] = {&TypeOf<Watch>(), &TypeOf<Aim>(),  &TypeOf<Leash>(),
                             &TypeOf<Squad>(), &TypeOf<Bond>(), &TypeOf<Owned>()};
  visit(*types[kind], types[kind]->fields[0]);
}

class LinkTrial {
 public:
  LinkTrial(std::uint32_t seed, std::size_t size, Executor* executor)
      : world_({.modules = {modules::link_model_suite()},
                .on_diagnostic = [](const Diagnostic& fault) { ADD_FAILURE() << fault.ToString(); },
                .executor = executor,
                .min_parallel_seconds = 0}),
        random_(seed),
        size_(size) {
    world_.SetService(&witness_);
    Enrol(NaiveLinks::kRoot, world_.Root());
    EXPECT_TRUE(world_.AddTemplate(Trio()));
    while (model_.nodes.size() < size) Create();
  }

  void Run(int frames) {
    for (int frame = 0; frame < frames && !testing::Test::HasFailure(); ++frame) {
      SCOPED_TRACE("frame " + std::to_string(frame));
      // Quiet frames let the caches fill.
      for (std::size_t changes = Below(3) == 0 ? 0 : 1 + Below(size_ / 4); changes > 0; --changes)
        Change();
      Interrupt();
      world_.Update(1);
      model_.CleanUp();
      Check();
    }
  }

 private:
  std::size_t Below(std::size_t limit) { return random_() % limit; }
  int Any() {
    return std::next(model_.nodes.begin(), static_cast<int>(Below(model_.nodes.size())))->first;
  }
  /// Now and then null, or stale.
  int AnyTarget() {
    return Below(12) != 0 ? Any() : static_cast<int>(Below(static_cast<std::size_t>(model_.last)));
  }

  void Enrol(int id, Entity entity) {
    handles_[id] = entity;
    world_.Add<Echoed>(entity);
    EXPECT_TRUE(world_.Add(entity, Tag{id}) && world_.Add<Total>(entity) &&
                world_.Add<Pull>(entity));
  }
  void Create() {
    // Chains of the newest go past the tables' depth.
    const int parent = Below(3) != 0 ? model_.nodes.rbegin()->first : Any();
    Enrol(model_.Create(parent), world_.Create(handles_[parent]));
  }

  /// The top aims at one of its two children.
  Template Trio() const {
    return EntityPatch(Aim{Entity::FromBits(aims_at_second_ ? 3 : 2)})
        .AddChild("first", EntityPatch())
        .AddChild("second", EntityPatch())
        .ToTemplate("Trio");
  }
  void Spawn() {
    const int parent = Any();
    const Entity top = *world_.SpawnEntityFromTemplate("Trio", handles_[parent]);
    const int id = model_.Create(parent);
    Enrol(id, top);
    for (const Entity child : ChildrenOf(world_, top)) Enrol(model_.Create(id), child);
    model_.nodes[id].links[kAim] = {{id + (aims_at_second_ ? 2 : 1)}};
  }

  template <class T>
  void SetNumber(int id, std::optional<int>& number) {
    if (number && Below(3) == 0) {
      number.reset();
      world_.Remove<T>(handles_[id]);
    } else {
      world_.Set(handles_[id], T{number.emplace(static_cast<int>(Below(1000)))});
    }
  }

  void ChangeLink(int id, LinkKind kind) {
    if (kind == kOwned && (id == NaiveLinks::kRoot || Below(3) != 0)) return;
    std::optional<LinkedNode::Link>& link = model_.nodes[id].links[kind];
    const Entity entity = handles_[id];
    WithLink(kind, [&](const TypeInfo& type, const FieldInfo& field) {
      if (link && Below(8) == 0) {
        world_.Remove(entity, type);
        return link.reset();
      }
      if (link && Below(8) == 0) {
        world_.SetEnabled(entity, type, link->enabled = !link->enabled);
        return;
      }
      if (!link || kind == kBond) world_.Add(entity, Value(type));
      std::vector<int>& targets = (link ? *link : link.emplace(LinkedNode::Link())).targets;
      const bool appends = kind == kBond || (kind == kSquad && targets.size() < 4);
      if (appends || targets.empty()) targets.push_back(0);
      targets.back() = AnyTarget();
      const std::size_t last = targets.size() - 1;
      EXPECT_TRUE(SetField(world_.Modify(entity, type, kind == kBond ? last : 0),
                           kind == kSquad ? Cat("members[", last, "]") : std::string(field.name),
                           handles_[targets.back()]));
    });
  }

  void Change() {
    const int id = Any();
    LinkedNode& node = model_.nodes[id];
    const std::size_t choice = Below(20);
    if (choice < 3) {
      if (model_.nodes.size() < size_) choice == 0 ? Spawn() : Create();
    } else if (choice == 3) {
      if (id == NaiveLinks::kRoot || model_.nodes.size() < size_ * 3 / 4) return;
      world_.Destroy(handles_[id]);
      model_.Destroy(id);
    } else if (choice == 4) {
      const int parent = Any();
      if (model_.SetParent(id, parent)) world_.SetParent(handles_[id], handles_[parent]);
    } else if (choice < 8) {
      SetNumber<Weight>(id, node.weight);
    } else if (choice == 8) {
      SetNumber<Mark>(id, node.mark);
    } else if (choice == 9) {
      (node.hub = !node.hub) ? world_.Add<Hub>(handles_[id]) : world_.Remove<Hub>(handles_[id]);
    } else if (choice == 10) {
      CheckReferrers(id);
    } else {
      ChangeLink(id, static_cast<LinkKind>(Below(kLinkKinds)));
    }
  }

  /// Each of these comes before the clean-up.
  void Interrupt() {
    switch (Below(8)) {
      case 0:
        return SaveAndLoad();
      case 1:
        return StrayAndRestore();
      case 2:
        aims_at_second_ = !aims_at_second_;
        EXPECT_TRUE(world_.ReloadTemplates({Trio()}));
        return RereadAims();
      default:
        return;
    }
  }

  void SaveAndLoad() {
    const std::uint64_t hash = world_.Hash();
    EXPECT_THAT(Codes(LoadFromMemory(world_, *SaveToMemory(world_, {.snapshot = Below(2) == 0}))),
                IsEmpty());
    EXPECT_EQ(world_.Hash(), hash);
    world_.CreateQuery(QueryFilter().Include<Tag>())->ForEach([&](const QueryRow& row) {
      handles_[row.Get<Tag>()->id] = row.GetEntity();
    });
  }

  void StrayAndRestore() {
    ASSERT_TRUE(world_.Capture(checkpoint_));
    const NaiveLinks model = model_;
    const std::map<int, Entity> handles = handles_;
    for (std::size_t changes = Below(2) * Below(size_); changes > 0; --changes) Change();
    for (std::size_t frames = Below(4); frames > 0; --frames) world_.Update(1);
    ASSERT_TRUE(world_.Restore(checkpoint_));
    model_ = model;
    handles_ = handles;
    witness_.seen.clear();
  }

  /// Which values a reload changes is for other tests to say.
  void RereadAims() {
    for (auto& [id, node] : model_.nodes) {
      const Aim* aim = world_.Get<Aim>(handles_[id]);
      std::optional<LinkedNode::Link>& link = node.links[kAim];
      ASSERT_EQ(aim != nullptr, link.has_value());
      if (!link) continue;
      const Tag* tag = world_.Get<Tag>(aim->who);
      link->targets = {tag != nullptr ? tag->id : aim->who ? -1 : 0};
    }
  }

  void CheckReferrers(int id) {
    for (int kind = 0; kind < kLinkKinds; ++kind) {
      WithLink(static_cast<LinkKind>(kind), [&](const TypeInfo& type, const FieldInfo& field) {
        std::vector<int> found;
        for (const Entity each : world_.Referrers(handles_[id], type, field))
          found.push_back(world_.Get<Tag>(each)->id);
        EXPECT_EQ(found, model_.Referrers(id, static_cast<LinkKind>(kind))) << type.name;
      });
    }
  }

  void CheckLinks(int id, const LinkedNode& node) {
    for (int kind = 0; kind < kLinkKinds; ++kind) {
      WithLink(static_cast<LinkKind>(kind), [&](const TypeInfo& type, const FieldInfo& field) {
        const auto& link = node.links[static_cast<std::size_t>(kind)];
        ASSERT_EQ(world_.Get(handles_[id], type).data != nullptr, link.has_value()) << type.name;
        std::vector<int> held;
        for (std::size_t i = 0; world_.Get(handles_[id], type, i).data != nullptr; ++i) {
          ForEachValue(world_.Get(handles_[id], type, i), field, [&](const void* value) {
            const Entity target = *static_cast<const Entity*>(value);
            held.push_back(world_.Exists(target) ? world_.Get<Tag>(target)->id : target ? -1 : 0);
          });
        }
        std::vector<int> expected = link ? link->targets : std::vector<int>();
        for (int& target : expected)
          target = target == 0 || model_.nodes.contains(target) ? target : -1;
        EXPECT_EQ(held, expected) << type.name << " of " << id;
      });
    }
  }

  int PullOf(int id, LinkSightings& seen) const {
    int sum = 0;
    for (const char* name : {"hunters", "above"})
      sum = std::accumulate(seen[name][id].begin(), seen[name][id].end(), sum);
    for (const int child : model_.nodes.at(id).children) sum += PullOf(child, seen);
    EXPECT_EQ(world_.Get<Pull>(handles_.at(id))->value, sum) << id;
    return sum;
  }

  void Check() {
    ASSERT_EQ(world_.EntityCount(), model_.nodes.size());
    LinkSightings expected = model_.Sightings();
    LinkSightings seen = std::exchange(witness_.seen, {});
    ASSERT_EQ(seen.size(), expected.size());
    for (const auto& [name, sightings] : expected) ASSERT_EQ(seen[name], sightings) << name;
    std::vector<int> hunters;
    query_.ForEach([&](const QueryRow& row) {
      const int id = hunters.emplace_back(row.Get<Tag>()->id);
      EXPECT_THAT(expected["prey"][id], ElementsAre(row.Get<Weight>()->value));
      EXPECT_EQ(world_.Get<Echoed>(row.GetEntity())->value, row.Get<Weight>()->value);
    });
    EXPECT_EQ(hunters.size(), expected["prey"].size());
    for (const auto& [id, node] : model_.nodes) CheckLinks(id, node);
    EXPECT_EQ(world_.Get<Total>(world_.Root())->value, model_.TotalOf(NaiveLinks::kRoot));
    PullOf(NaiveLinks::kRoot, expected);
    CheckReferrers(Any());
  }

  LinkWitness witness_;
  World world_;
  CachedQuery query_ =
      *world_.CreateQuery(QueryFilter().Include<Tag>().Include<Weight, FromLink<&Aim::who>>());
  NaiveLinks model_;
  std::map<int, Entity> handles_;
  std::mt19937 random_;
  std::size_t size_;
  bool aims_at_second_ = false;
  Checkpoint checkpoint_;
};

TEST(LinkPropertyTest, SmallWorldsAgreeWithAPlainSearch) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
  const char* operations = std::getenv("WARREN_PROPERTY_OPERATIONS");
  const int frames = operations != nullptr ? std::stoi(operations) / 50 : 120;
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    LinkTrial(seed, 6U << seed, nullptr).Run(frames);
  }
}

TEST(LinkPropertyTest, TwoThreadsAgreeWithAPlainSearch) {
  ThreadExecutor executor(2);
  LinkTrial(4, 60, &executor).Run(40);
  LinkTrial(5, 600, &executor).Run(3);
}

}  // namespace
}  // namespace kit::model
