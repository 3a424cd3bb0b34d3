// Queries as text.

#include <random>

#include "core/kit.h"
#include "warren/introspection.h"
#include "web.module.h"
#include "web.warren.h"

namespace kit {
namespace {

class QueryTextTest : public WorldTest {
 public:
  QueryTextTest() : WorldTest(modules::web()) {
    const Entity tank = Make(root, Identifier{"tank"}, Health{80}, Shield{80}, Speed{0.1F});
    const Entity turret = Make(tank, Identifier{"turret"}, Health{20}, Buff{1, "a"}, Buff{5, "b"});
    Make(turret, Identifier{"barrel"}, Label{"it's long", {3, 4}}, Target{tank});
    Make(root, Identifier{"mine"}, Health{1}, Target{}, web::Components::Aim{tank});
    first = tank;
  }

  /// The names of the matches in order, or the fault.
  std::string Ask(std::string_view text) {
    const Result<CachedQuery> query = world.CreateQuery(text);
    if (!query) return query.ToString();
    std::vector<std::string> names;
    for (const Entity entity : query->Entities()) names.push_back(NameOf(world, entity));
    std::ranges::sort(names);
    std::string all;
    for (const std::string& name : names) all += (all.empty() ? "" : " ") + name;
    return all;
  }

  Entity first;
};

TEST_F(QueryTextTest, TermsLookupsAndLinks) {
  for (const auto& [text, names] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Health", "mine tank turret"},
           {" Health ,!Shield\n", "mine turret"},
           {"Health, ?Shield", "mine tank turret"},
           {"Shield | Label", "barrel tank"},
           {"Shield(parents)", "barrel turret"},
           {"Health, !Shield(FromSelfOrParents)", "mine"},
           {"Speed(parentWith<Shield>), Label", "barrel"},
           {"Shield(link<Aim.who>)", "mine"},
           {"Health(referrers<Aim.who>)", "tank"},
           {"Label(children)", "turret"},
           {"kit.Components.Speed", "tank"}})
    EXPECT_EQ(Ask(text), names) << text;
}

TEST_F(QueryTextTest, Comparisons) {
  for (const auto& [text, names] : std::initializer_list<std::pair<std::string, const char*>>{
           {"Health.points < 50", "mine turret"},
           {"Health.points >= 20, Health.points != 80", "turret"},
           {"Health.points == Shield.strength", "tank"},
           {"Speed.value == 0.1", "tank"},
           {"Health(parents).points > 50", "turret"},
           {"Health(link<Aim.who>).points == 80", "mine"},
           {"Identifier.name == \"mine\"", "mine"},
           {"Identifier.name ~ 'rr'", "barrel turret"},
           {"Label.numbers[1] == 4", "barrel"},
           {"Label.numbers[2] == 0", ""},
           {"Buff.power > 4", "turret"},
           {"Target.entity == null", "mine"},
           {"Target.entity == #" + SpellEntity(first), "barrel"}})
    EXPECT_EQ(Ask(text), names) << text;
}

TEST_F(QueryTextTest, AQueryFollowsTheWorld) {
  const CachedQuery query = *world.CreateQuery("Health.points < 50");
  world.Modify<Health>(first)->points = 0;
  EXPECT_EQ(query.Count(), 3U);
}

TEST_F(QueryTextTest, AFaultHasItsColumnAndItsFix) {
  for (const auto& [text, column, hint] :
       std::initializer_list<std::tuple<const char*, unsigned, const char*>>{
           {"Health, Sheild", 9, "did you mean 'Shield'"},
           {"Health.pints < 5", 8, "did you mean 'points'"},
           {"Health.points < many", 17, "number"},
           {"Health(parent)", 8, "arents"},
           {"Health(link<Target.entity>)", 20, "no link"},
           {"Label.numbers[-1] == 0", 15, "from 0"},
           {"Health Shield", 8, "','"}}) {
    const Result<CachedQuery> query = world.CreateQuery(text);
    ASSERT_FALSE(query) << text;
    EXPECT_EQ(query.Diagnostics().front().location.column, column) << text;
    EXPECT_THAT(query.Diagnostics().front().message, HasSubstr(hint)) << text;
  }
}

TEST_F(QueryTextTest, AnyTextIsAQueryOrAFault) {
  const std::vector<std::string> pieces = {
      "Health", ".points", "Label", ".numbers", "[",  "]",    "1",       "-",    "1e99",
      "(",      ")",       "<",     ">",        "==", "link", "Aim.who", ",",    "|",
      "!",      "?",       "~",     "'",        "\"", " ",    "#",       "\xff", "parents"};
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string text = "Health";
    for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
    const Result<CachedQuery> query = world.CreateQuery(text);
    accepted += query && query->Count() <= world.EntityCount() ? 1 : 0;
    if (!query) {
      ASSERT_NE(query.Diagnostics().front().location.column, 0U) << text;
    }
  }
  EXPECT_GT(accepted, 500);
}

}  // namespace
}  // namespace kit
