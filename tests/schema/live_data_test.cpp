// Values as C++ code leaves them, carelessly or not.

#include <cstring>

#include "sample.warren.h"
#include "sample_types.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace warren::test {
namespace {

std::uint64_t HashOf(ConstView message) {
  return detail::HashValue(message, 0, [](Entity entity) { return entity; });
}

TEST(LiveData, CountsBeyondTheirCapacityAreCutToIt) {
  sample::Everything value;
  value.few_count = 1000000;
  value.slots_count = 1000000;
  value.scalars.blob.size = 1000000;
  sample::Everything copy;
  ASSERT_TRUE(Decode(Encode(value), copy));
  EXPECT_EQ(copy.few_count, 3U);
  EXPECT_EQ(copy.scalars.blob.size, 4U);
  EXPECT_TRUE(Equal(value, copy));
  EXPECT_EQ(HashOf(value), HashOf(copy));
}

TEST(LiveData, AStringWithNoTerminatorIsNeverCutWithoutAWord) {
  sample::Everything value;
  std::memset(value.scalars.name, 'x', sizeof value.scalars.name);
  EXPECT_THAT(Encode(value), testing::HasSubstr("xxxxxxxx"));
  sample::Everything copy;
  EXPECT_FALSE(Decode(Encode(value), copy));
  const Status lenient = Decode(Encode(value), copy, {.lenient = true});
  EXPECT_THAT(lenient.ToString(), testing::ContainsRegex("warning: .*scalars.name.*W0304"));
  EXPECT_STREQ(copy.scalars.name, "xxxxxxx");
}

TEST(LiveData, AnAbsentComponentsViewIsAnErrorToReadOrWrite) {
  EXPECT_FALSE(GetField(ConstView(), "id"));
  EXPECT_FALSE(SetField(View(), "id", true));
}

TEST(LiveData, AnEmptiedListDoesNotComeBackAsItsDefault) {
  sample::Everything value;
  ASSERT_EQ(value.few_count, 2U);
  value.few_count = 0;
  ASSERT_TRUE(Apply(Diff({}, sample::Part{}), value.tuned));
  sample::Everything copy;
  ASSERT_TRUE(Decode(Encode(value), copy));
  EXPECT_EQ(copy.few_count, 0U);
  EXPECT_TRUE(Equal(value, copy));
}

TEST(LiveData, AnOptionalFieldIsPresentOnceItDiffersFromItsDefault) {
  sample::Everything value;
  value.maybe = 4;
  value.spare.id = 1;
  sample::Everything copy;
  ASSERT_TRUE(Decode(Encode(value), copy));
  EXPECT_TRUE(copy.has_maybe);
  EXPECT_EQ(copy.spare.id, 1);
  EXPECT_TRUE(Equal(value, copy));
  EXPECT_EQ(HashOf(value), HashOf(copy));
}

TEST(LiveData, UnusedCapacityInactiveMembersAndEntryOrderDoNotCount) {
  sample::Everything a;
  a.few[2] = 77;
  a.scalars.name[3] = 'x';
  a.choice.text = "inactive";
  a.slots_count = 2;
  a.slots[0].key = 1;
  a.slots[1].key = -1;
  sample::Everything b;
  b.slots_count = 2;
  b.slots[0].key = -1;
  b.slots[1].key = 1;
  EXPECT_TRUE(Equal(a, b));
  EXPECT_EQ(Encode(a), Encode(b));
  EXPECT_EQ(HashOf(a), HashOf(b));
}

TEST(LiveData, FloatsAreComparedByTheirBits) {
  sample::Scalars a;
  sample::Scalars b;
  b.real = -0.0F;
  EXPECT_FALSE(Equal(a, b));
  a.real = b.real = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(Equal(a, b));
}

TEST(LiveData, OverwritingABaseEventSparesTheDerivedFields) {
  sample::Burn burn;
  burn.force = 5;
  burn.lasting = true;
  ASSERT_TRUE(Decode("", static_cast<sample::Hit&>(burn)));
  EXPECT_EQ(burn.force, 1);
  EXPECT_TRUE(burn.lasting);

  burn.force = 5;
  ValuePatch reset;
  reset.Clear(*FindField(TypeOf<sample::Burn>(), kBaseFieldNumber));
  ASSERT_TRUE(Apply(reset, burn));
  EXPECT_EQ(burn.force, 1);
  EXPECT_TRUE(burn.lasting);
}

TEST(LiveData, ReferencesAreRemappedAtAnyDepth) {
  sample::Everything value;
  value.friends = {Entity::FromBits(1), Entity()};
  value.pile.emplace_back().owner = Entity::FromBits(2);
  ASSERT_TRUE(SetField(value, "slots[1].owner", Entity::FromBits(3)));
  const auto shift = [](Entity entity) { return Entity::FromBits(entity.Bits() + 10); };
  const std::uint64_t mapped_hash = detail::HashValue(value, 0, shift);

  RemapReferences(value, shift);
  EXPECT_EQ(value.friends, (std::vector{Entity::FromBits(11), Entity()}));
  EXPECT_EQ(value.pile[0].owner.Bits(), 12U);
  EXPECT_EQ(value.slots[0].value.owner.Bits(), 13U);
  EXPECT_EQ(HashOf(value), mapped_hash);
  EXPECT_TRUE(HasReferences(TypeOf<sample::Everything>()));
  EXPECT_FALSE(HasReferences(TypeOf<sample::Burn>()));
}

TEST(LiveData, TheHashSeesEveryChangeButATransientOne) {
  std::mt19937 random(3);
  sample::Everything value;
  for (int edit = 0; edit < 300; ++edit) {
    const sample::Everything before = value;
    Scramble(value, random, 1);
    EXPECT_EQ(HashOf(value) == HashOf(before),
              Diff(before, value, {.skip_transient = true}).bytes.empty());
  }
}

}  // namespace
}  // namespace warren::test
