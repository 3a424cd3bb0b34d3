#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <type_traits>

#include "sample/all_types.warren.h"
#include "sample/defaults.warren.h"
#include "sample/events.warren.h"
#include "sample/foreign.warren.h"
#include "sample/modern.warren.h"
#include "sample/names.warren.h"
#include "sample/zeros.warren.h"
#include "warren/codec.h"
#include "warren/field_access.h"

namespace warren::test {
namespace {

using testing::ElementsAre;
using testing::Pair;

template <class Actual, class Expected>
constexpr bool kIs = std::is_same_v<Actual, Expected>;

TEST(GeneratedStruct, BoundedFieldsAreInlineAndNamedAsInNanopb) {
  using sample::Bounded;
  EXPECT_TRUE(std::is_trivially_copyable_v<Bounded>);
  EXPECT_TRUE(std::is_aggregate_v<Bounded>);
  EXPECT_TRUE((kIs<decltype(Bounded::list_string), char[3][6]>));
  EXPECT_TRUE((kIs<decltype(Bounded::list_bytes), Bytes<6>[3]>));
  EXPECT_TRUE((kIs<decltype(Bounded::list_bool_count), std::uint32_t>));
  EXPECT_TRUE((kIs<decltype(Bounded::list_entity), Entity[3]>));
  EXPECT_TRUE((kIs<decltype(Bounded::corners), sample::Point[2]>));
  EXPECT_TRUE((kIs<decltype(Bounded::palette), sample::Colour[3]>));
  EXPECT_TRUE((kIs<decltype(Bounded::hash), std::uint8_t[6]>));
  EXPECT_TRUE((kIs<decltype(Bounded::word), char[4]>));
  EXPECT_TRUE((kIs<decltype(Bounded::tiny), std::int8_t>));
  EXPECT_TRUE((kIs<decltype(Bounded::small), std::uint16_t[3]>));
  EXPECT_TRUE((kIs<decltype(Bounded::ByNameEntry::key), char[6]>));
}

TEST(GeneratedStruct, EmptyBracesResetAStructWhoseArraysHoldEnums) {
  sample::Swatches swatches;
  swatches.list[1].colour = sample::Colour_RED;
  swatches = {};
  EXPECT_EQ(swatches.list[1].colour, sample::Colour_BLUE);
}

TEST(GeneratedStruct, UnboundedFieldsAreStandardContainers) {
  using sample::Unbounded;
  EXPECT_TRUE((kIs<decltype(Unbounded::list_bytes), std::vector<std::string>>));
  EXPECT_TRUE((kIs<decltype(Unbounded::list_bool), std::vector<std::uint8_t>>));
  EXPECT_TRUE((kIs<decltype(Unbounded::by_name), std::map<std::string, sample::Point>>));
  EXPECT_TRUE((kIs<decltype(Unbounded::by_truth), std::map<bool, bool>>));
  EXPECT_TRUE(std::is_empty_v<sample::Empty>);
}

TEST(GeneratedStruct, BracesListTheValuesInTheSchemasOrder) {
  const sample::Events::ScaleModel event = {0.5F, {7, 8}};
  EXPECT_EQ(event.fScale, 0.5F);
  EXPECT_THAT(event.parts, ElementsAre(7, 8));
}

TEST(GeneratedStruct, AnUnsetOptionalHasItsDefault) {
  constexpr sample::Point kPoint;
  EXPECT_EQ(kPoint.y, 4);
  EXPECT_FALSE(kPoint.has_y);
}

TEST(GeneratedStruct, ExtremeDefaultsAreExact) {
  const sample::Extremes value;
  EXPECT_EQ(value.lowest, INT64_MIN);
  EXPECT_EQ(value.highest, UINT64_MAX);
  EXPECT_EQ(value.low, INT32_MIN);
  EXPECT_EQ(value.tenth, 0.1F);
  EXPECT_EQ(value.huge, 1e300);
  EXPECT_EQ(value.endless, -INFINITY);
  EXPECT_TRUE(std::isnan(value.undefined));
  EXPECT_STREQ(value.awkward, "a\"b\\c\n?\?/é, = d");
  EXPECT_EQ(value.binary, std::string("\0\3771", 3));
  EXPECT_EQ(value.bounded.size, 2);
  EXPECT_THAT(value.bounded.bytes, ElementsAre(0, 255, 0, 0));
  EXPECT_THAT(value.exact, ElementsAre('a', 'b'));
  EXPECT_EQ(value.layer, sample::LAYER_AIR);
}

TEST(GeneratedStruct, AnEnumDefaultsToItsFirstValue) {
  EXPECT_EQ(sample::Extremes().first, sample::Colour_RED);
  EXPECT_THAT(sample::Bounded().palette, testing::Each(sample::Colour_RED));
}

TEST(GeneratedStruct, FlagsCombineWithoutACast) {
  constexpr sample::Layer kBoth = sample::LAYER_GROUND | sample::LAYER_AIR;
  constexpr sample::Layer kGround = kBoth & ~sample::LAYER_AIR;
  EXPECT_EQ(kBoth, 3);
  EXPECT_EQ(kGround, sample::LAYER_GROUND);
}

TEST(GeneratedStruct, InitGivesMessagesListsAndMapsTheirDefaults) {
  const sample::Shape shape;
  EXPECT_EQ(shape.origin.x, 1);
  EXPECT_EQ(shape.sides_count, 3);
  EXPECT_THAT(shape.sides, ElementsAre(1, 2, 3, 0));
  EXPECT_THAT(shape.weights, ElementsAre(5, 6, 0));
  EXPECT_THAT(shape.tags, ElementsAre("a", "b"));
  EXPECT_EQ(shape.anchors.at("top").x, 2);
  EXPECT_EQ(shape.anchors.at("centre").y, 4);
  EXPECT_EQ(shape.scores_count, 2);
  EXPECT_EQ(shape.scores[0].key, -1);
  EXPECT_THAT(shape.totals, ElementsAre(Pair(1, 0), Pair(2, 3)));
}

TEST(GeneratedStruct, InitMayFillPartOfAnArrayOfUnboundedValues) {
  const sample::Album album = {};
  EXPECT_EQ(album.tracks_count, 1);
  EXPECT_THAT(album.tracks[0].notes, ElementsAre(1));
  EXPECT_THAT(album.credits, ElementsAre("me", ""));
}

TEST(GeneratedStruct, InitEditsTheDefaultsBeneathIt) {
  const sample::Drawing drawing;
  EXPECT_FALSE(drawing.has_shape);
  EXPECT_EQ(drawing.shape.origin.x, 1);
  EXPECT_EQ(drawing.shape.origin.y, 8);
  EXPECT_EQ(drawing.shape.sides_count, 1);
  EXPECT_THAT(drawing.shape.weights, ElementsAre(0.5, 6, 0));
  EXPECT_EQ(drawing.shape.which_fill, sample::Shape_texture_tag);
  EXPECT_STREQ(drawing.shape.fill.texture, "oak");
  EXPECT_TRUE(drawing.shape.has_name);
}

TEST(GeneratedStruct, ReflectionReachesTheMembersThatCppDoes) {
  sample::Choice choice;
  ASSERT_TRUE(SetField(choice, "as_message.y", std::int64_t{9}));
  EXPECT_EQ(choice.which_value, sample::Choice_as_message_tag);
  EXPECT_EQ(choice.which_other, 0);
  EXPECT_EQ(choice.value.as_message.y, 9);
  EXPECT_TRUE(choice.value.as_message.has_y);

  sample::Bounded bounded;
  ASSERT_TRUE(SetField(bounded, "by_name[home].x", 2.0));
  EXPECT_EQ(bounded.by_name_count, 1);
  EXPECT_STREQ(bounded.by_name[0].key, "home");
  EXPECT_EQ(bounded.by_name[0].value.x, 2);
}

TEST(GeneratedStruct, NestedTypesHaveFlatNamesAndAliases) {
  EXPECT_TRUE((kIs<sample::Modern::Inner, sample::Modern_Inner>));
  EXPECT_EQ(sample::Modern::Inner().mode, sample::Modern_Mode_OFF);
}

TEST(GeneratedStruct, Proto3OptionalPresenceSurvivesTheWire) {
  sample::Modern sent;
  sample::Modern received;
  sent.has_tracked = true;
  ASSERT_TRUE(Decode(Encode(sent), received));
  EXPECT_TRUE(received.has_tracked);
  EXPECT_EQ(received.tracked, 0);
  sent.has_tracked = false;
  ASSERT_TRUE(Decode(Encode(sent), received));
  EXPECT_FALSE(received.has_tracked);
}

TEST(GeneratedStruct, ReservedNamesGainAnUnderscoreInCppOnly) {
  sample::template_::class_ value;
  ASSERT_TRUE(SetField(value, "new", std::int64_t{1}));
  ASSERT_TRUE(SetField(value, "errno[0]", std::int64_t{2}));
  ASSERT_TRUE(SetField(value, "linux", true));
  ASSERT_TRUE(SetField(value, "Layout.Layout", std::int64_t{3}));
  EXPECT_TRUE(value.has_new && value.new_ == 1);
  EXPECT_TRUE(value.errno_count == 1 && value.errno_[0] == 2);
  EXPECT_TRUE(value.union_.linux_);
  EXPECT_EQ(value.Layout.Layout, 3);
  EXPECT_EQ(value.warren, sample::template_::EOF_);
  EXPECT_EQ(TypeOf<sample::template_::class_>().full_name, "sample.template.class");
}

TEST(GeneratedStruct, AFromHeaderFieldHoldsTheSchemasDefaults) {
  sample::Wheel wheel;
  EXPECT_EQ(wheel.spin.Angle(), 0);
  EXPECT_EQ(wheel.tilted.Angle(), 3);
  EXPECT_EQ(wheel.tilted.Scale(), 1);
  EXPECT_EQ(wheel.pair[1].Scale(), 1);
  ASSERT_TRUE(SetField(wheel, "history[0].angle", 2.0));
  ASSERT_TRUE(SetField(wheel, "named[left].angle", 4.0));
  EXPECT_EQ(wheel.history.at(0).Angle(), 2);
  EXPECT_EQ(wheel.history.at(0).Scale(), 1);
  EXPECT_EQ(wheel.named.at("left").Scale(), 1);
}

TEST(GeneratedStruct, AFromHeaderTypeWithoutFieldsIsCopiedWhole) {
  const sample::Handle handle = {"another name that needs the heap"};
  const Value copy(handle);
  EXPECT_FALSE(copy.Type().layout.empty);
  EXPECT_EQ(static_cast<const sample::Handle*>(copy.Data())->resource, handle.resource);
}

TEST(GeneratedStruct, CopyingTheBaseOfAnEventLeavesItsOwnFields) {
  sample::Events::Burn burn;
  sample::Events::Damage& base = burn;
  EXPECT_EQ(base.amount, 5);
  std::memset(static_cast<void*>(&base), 0, sizeof(base));
  EXPECT_TRUE(burn.spreads);
}

TEST(GeneratedStruct, AnEventAndItsBaseShareFieldNumbersOnTheWire) {
  sample::Events::Burn sent;
  sent.amount = 2;
  sent.spreads = false;
  sample::Events::Burn received;
  ASSERT_TRUE(Decode(Encode(sent), received));
  EXPECT_EQ(received.amount, 2);
  EXPECT_FALSE(received.spreads);
}

TEST(GeneratedStruct, AnInitSetsZerosAndEmptyValuesInProto3) {
  const auto place = [](const sample::zeros::Panel& panel) {
    return std::pair(panel.knobs.x, panel.knobs.y);
  };
  const sample::zeros::Desk desk;
  EXPECT_THAT(place(desk.zeroed), Pair(1, 0));
  EXPECT_FALSE(desk.zeroed.knobs.on);
  EXPECT_EQ(desk.zeroed.knobs.label, "");
  EXPECT_EQ(desk.zeroed.knobs.mode, sample::Modern_Mode_OFF);
  EXPECT_THAT(desk.zeroed.knobs.steps, ElementsAre());
  EXPECT_THAT(place(desk.spares.at(0)), Pair(0, 1));
  EXPECT_THAT(place(desk.spares.at(1)), Pair(1, 0));
  EXPECT_THAT(place(desk.named.at("a")), Pair(1, 0));
  EXPECT_THAT(place(desk.named.at("b")), Pair(0, 1));
}

TEST(GeneratedStruct, AnInitEditsTheNearestInitBeneathIt) {
  const sample::zeros::Knobs knobs = sample::zeros::Room().desk.wide.knobs;
  EXPECT_EQ(knobs.x, 5);
  EXPECT_EQ(knobs.y, 0);
  EXPECT_EQ(knobs.label, "a");
}

}  // namespace
}  // namespace warren::test
