#include "core/kit.h"
#include "kit.module.h"

namespace kit {
namespace {

class QueriesTest : public WorldTest {
 public:
  QueriesTest() : WorldTest(modules::kit()) {}

  std::vector<Entity> Matching(const QueryFilter& filter) {
    return world.CreateQuery(filter)->Entities();
  }

  Entity tank = Make(root, Actor{}, Health{10});
  Entity turret = Make(tank, Speed{});
  Entity burning = Make(root, Health{20}, Burning{3});
  Entity plain = Make(root, Health{30});
};

TEST_F(QueriesTest, FiltersCombine) {
  EXPECT_THAT(Matching(QueryFilter().Include<Health>().Exclude<Actor>()),
              UnorderedElementsAre(burning, plain));
  EXPECT_THAT(Matching(QueryFilter().Any<Speed, Burning>()), UnorderedElementsAre(turret, burning));
  EXPECT_THAT(Matching(QueryFilter().Any<Speed, Burning>().Any<Health>()), ElementsAre(burning));
  EXPECT_THAT(Matching(QueryFilter().Only<Health>()), ElementsAre(plain));
  EXPECT_THAT(Matching(QueryFilter().Only<Health, Burning>()), ElementsAre(burning));
  EXPECT_THAT(Matching(QueryFilter().Include<Health, FromParentWith<Actor>>()),
              ElementsAre(turret));
}

TEST_F(QueriesTest, RowsCarryWhatTheTermsFoundByTypeOrByName) {
  const CachedQuery query =
      *world.CreateQuery(QueryFilter()
                             .Include("Speed")
                             .Exclude("Shield")
                             .Include("EntityID", QueryLookup::ParentWith("Actor"))
                             .Optional("Health", FromParents())
                             .Optional("kit.Components.Burning"));
  int rows = 0;
  query.ForEach([&](const QueryRow& row) {
    ++rows;
    EXPECT_EQ(row.GetEntity(), turret);
    EXPECT_EQ(row.Get<EntityID>()->id, tank);
    EXPECT_EQ(row.Get<Burning>(), nullptr);
    EXPECT_EQ(*GetField(row.Get(2), "points"), Scalar(std::int64_t{10}));
    EXPECT_EQ(row.Get(4).data, nullptr);
  });
  EXPECT_EQ(rows, 1);
  EXPECT_THAT(Matching(QueryFilter().Include("Health", QueryLookup::UnderCompInc("Speed"))),
              UnorderedElementsAre(tank, burning, plain));
}

TEST_F(QueriesTest, AQueryFollowsTheWorldWithoutAnUpdate) {
  const CachedQuery query = *world.CreateQuery(QueryFilter().Include<Shield, FromSelfOrParents>());
  EXPECT_EQ(query.Count(), 0);
  world.Add<Shield>(tank);
  EXPECT_THAT(query.Entities(), ElementsAre(tank, turret));
  world.SetParent(turret, plain);
  EXPECT_THAT(query.Entities(), ElementsAre(tank));
  world.SetEnabled<Shield>(tank, false);
  EXPECT_EQ(query.Count(), 0);
}

TEST_F(QueriesTest, APredicateSeesValuesAndWhatItCapturesAsTheyAreNow) {
  int least = 25;
  const CachedQuery query = *world.CreateQuery(QueryFilter().Include<Health>().Where(
      [&](const QueryRow& row) { return row.Get<Health>()->points > least; }));
  EXPECT_THAT(query.Entities(), ElementsAre(plain));
  world.Modify<Health>(tank)->points = 999;
  EXPECT_THAT(query.Entities(), UnorderedElementsAre(tank, plain));
  least = 998;
  EXPECT_THAT(query.Entities(), ElementsAre(tank));
}

TEST_F(QueriesTest, APredicateOverALookupSeesChangesToAncestors) {
  const CachedQuery query = *world.CreateQuery(QueryFilter().Optional<Shield, FromParents>().Where(
      [](const QueryRow& row) { return row.Get<Shield>() != nullptr; }));
  EXPECT_EQ(query.Count(), 0);
  world.Add<Shield>(tank);
  EXPECT_THAT(query.Entities(), ElementsAre(turret));
}

TEST_F(QueriesTest, AVisitorMayWriteButNotRestructure) {
  world.CreateQuery(QueryFilter().Only<Health>())->ForEach([&](const QueryRow& row) {
    world.Modify<Health>(row.GetEntity())->points = 1;
    world.Destroy(row.GetEntity());
  });
  EXPECT_THAT(Reported(), ElementsAre("W0407"));
  EXPECT_EQ(world.Get<Health>(plain)->points, 1);
}

TEST_F(QueriesTest, BadFiltersSayWhatIsWrong) {
  const auto misspelt = world.CreateQuery(QueryFilter().Include("Helth").Exclude("Sheild"));
  EXPECT_EQ(misspelt.Diagnostics().size(), 2);
  EXPECT_THAT(misspelt.ToString(), HasSubstr("did you mean 'Health'?"));
  QueryFilter long_filter;
  for (int i = 0; i < 49; ++i) long_filter.Include<Health>();
  EXPECT_THAT(Codes(world.CreateQuery(long_filter)), ElementsAre("W0420"));
}

TEST(QueryLifetimeTest, AQueryThatOutlivesItsWorldMatchesNothing) {
  const CachedQuery query = *World().CreateQuery(QueryFilter());
  EXPECT_EQ(query.Count(), 0);
}

}  // namespace
}  // namespace kit
