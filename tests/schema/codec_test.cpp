#include "warren/codec.h"

#include "sample_types.h"

namespace warren::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using namespace std::string_literals;

WARREN_SAMPLE_SUITE(Codec);

TEST_P(Codec, EveryScalarKindCrossesTheWireAsProtocWritesIt) {
  const std::string bytes = ProtocEncode(
      R"(flag: false i32: -2147483648 i64: -9223372036854775808 u32: 4294967295
         u64: 18446744073709551615 s32: -3 s64: -4000000000000 f32: 4000000000 f64: 6 sf32: -7
         sf64: -8 real: 1.5 wide: -2.25 mood: LOST layers: AIR name: "seven77" story: "é"
         blob: "\000\377" data: "\001" target { id: 9 })",
      "sample.Scalars");
  Value value(Type("Scalars"));
  ASSERT_TRUE(Decode(bytes, value));
  const std::map<std::string, Scalar> expected = {{"flag", false},
                                                  {"i32", Int(INT32_MIN)},
                                                  {"i64", Int(INT64_MIN)},
                                                  {"u32", Uint(UINT32_MAX)},
                                                  {"u64", Uint(UINT64_MAX)},
                                                  {"s32", Int(-3)},
                                                  {"s64", Int(-4000000000000)},
                                                  {"f32", Uint(4000000000)},
                                                  {"f64", Uint(6)},
                                                  {"sf32", Int(-7)},
                                                  {"sf64", Int(-8)},
                                                  {"real", 1.5},
                                                  {"wide", -2.25},
                                                  {"mood", Int(-1)},
                                                  {"layers", Int(4)},
                                                  {"name", Text("seven77")},
                                                  {"story", Text("é")},
                                                  {"blob", Text("\0\xFF"s)},
                                                  {"data", Text("\1")},
                                                  {"target", Entity::FromBits(9)}};
  for (const auto& [path, scalar] : expected) EXPECT_EQ(At(value, path), scalar) << path;
  EXPECT_EQ(Encode(value), bytes);
}

TEST_P(Codec, RandomMessagesSurviveBeingRewrittenByProtoc) {
  std::mt19937 random(1);
  for (int round = 0; round < 6; ++round) {
    Value original(Everything());
    Scramble(original, random, 120);
    // Protobuf cannot say that a list whose default has elements is empty.
    ASSERT_TRUE(SetField(original, "few[0]", Int(round)));
    ASSERT_TRUE(SetField(original, "tuned.marks[0]", Int(round)));
    const std::string text = ProtocDecode(Encode(original));
    EXPECT_TRUE(Equal(Parse(text), original)) << text;
  }
}

TEST_P(Codec, MissingRequiredFieldsTakeTheirDefaults) {
  Value value = Parse("maybe: 9 words: 'old' scalars { i32: 1 }");
  ASSERT_TRUE(Decode("", value));
  EXPECT_EQ(At(value, "scalars.i32"), Int(5));
  EXPECT_EQ(At(value, "maybe"), Int(3));
  EXPECT_EQ(Count(value, "maybe"), 0U);
  EXPECT_EQ(Count(value, "words"), 0U);
}

TEST_P(Codec, AStoredZeroBeatsTheDefault) {
  const Value value = Parse("scalars { i32: 0 flag: false }");
  Value copy(Everything());
  ASSERT_TRUE(Decode(Encode(value), copy));
  EXPECT_EQ(At(copy, "scalars.i32"), Int(0));
  EXPECT_EQ(At(copy, "scalars.flag"), Scalar(false));
}

TEST_P(Codec, PresenceSurvivesEvenAtTheDefaultValue) {
  EXPECT_THAT(ProtocDecode(Encode(Parse("maybe: 3"))), HasSubstr("maybe: 3"));
  EXPECT_THAT(ProtocDecode(Encode(Parse(""))), Not(HasSubstr("maybe")));
}

TEST_P(Codec, FieldOrderAndLargeNumbersLoseNothing) {
  const std::string text = ProtocDecode(Encode(Parse("far: 12 tiny: -128")));
  EXPECT_THAT(text, HasSubstr("far: 12"));
  EXPECT_THAT(text, HasSubstr("tiny: -128"));
}

TEST_P(Codec, AListMayBeLongerThanNanopbsCountsAllow) {
  Value value(Everything());
  ASSERT_TRUE(Decode("\x4A\xF0\xA2\x04" + std::string(70000, '\1'), value));
  Value copy(Everything());
  ASSERT_TRUE(Decode(Encode(value), copy));
  EXPECT_EQ(Count(copy, "switches"), 70000U);
}

TEST_P(Codec, TheFirstOccurrenceOfAListReplacesItsDefaultAndLaterOnesAppend) {
  const std::string unpacked = ProtocEncode("few: 1 tuned { marks: 5 }");
  const std::string packed = "\x3A\x02\x04\x06";
  Value value(Everything());
  ASSERT_TRUE(Decode(unpacked + packed + ProtocEncode("tuned { marks: 6 }"), value));
  EXPECT_THAT(ProtocDecode(Encode(value)), HasSubstr("few: 1 few: 2 few: 3"));
  EXPECT_THAT(ProtocDecode(Encode(value)), HasSubstr("tuned { id: 1 marks: 5 marks: 6 }"));
}

TEST_P(Codec, TheLastOneofMemberAndTheLastEntryOfAKeyWin) {
  Value value(Everything());
  ASSERT_TRUE(Decode(ProtocEncode("part { id: 1 marks: 1 } scores { key: 'a' value: 1 }") +
                         ProtocEncode("text: 'x'") +
                         ProtocEncode("part { marks: 2 } scores { key: 'a' value: 2 }"),
                     value));
  EXPECT_TRUE(Equal(value, Parse("part { id: 7 marks: 2 } scores { key: 'a' value: 2 }")));
}

TEST_P(Codec, BadValuesAreRefusedAndChangeNothing) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"\x10", "W0301"},
      {"\x52\xFF\xFF\xFF\xFF\x0F", "W0301"},
      {"\x00\x00"s, "W0301"},
      {"\x42\x03xyz", "W0301"},
      {"\x15wxyz", "W0302"},
      {ProtocEncode("few: [1, 2, 3, 4]"), "W0303"},
      {ProtocEncode("axis: [1, 2, 3, 4]"), "W0303"},
      {ProtocEncode("slots { key: 1 } slots { key: 2 } slots { key: 3 }"), "W0303"},
      {ProtocEncode("scalars { name: 'éééé' }"), "W0304"},
      {ProtocEncode("scalars { name: 'a\\0b' }"), "W0304"},
      {ProtocEncode("scalars { blob: '12345' }"), "W0304"},
      {ProtocEncode("key: '1'"), "W0304"},
      {"\x52\x01\xFF", "W0305"},
      {"\x0A\x02\x70\x03", "W0306"},
      {"\x0A\x02\x78\x02", "W0306"},
      {ProtocEncode("tiny: 128"), "W0307"}};
  const Value before = Parse("maybe: 1 words: 'kept'");
  const std::string good_start = ProtocEncode("maybe: 2 words: 'new'");
  for (const auto& [bytes, code] : cases) {
    Value value = before;
    EXPECT_EQ(Codes(Decode(good_start + bytes, value)), code) << testing::PrintToString(bytes);
    EXPECT_TRUE(Equal(value, before));
  }
}

TEST_P(Codec, AnErrorNamesTheFieldAndTheFix) {
  Value value(Everything());
  EXPECT_EQ(Decode(ProtocEncode("parts { label: '12345678' }"), value).ToString(),
            "error: sample.Everything.parts.label holds at most 7 bytes, but is given 8; change "
            "the value or max_size [W0304]\n");
}

TEST_P(Codec, StoredDataKeepsWhatItCanWithAWarning) {
  const std::string bytes = "\x52\x01\xFF\x0A\x02\x70\x03" + ProtocEncode("ratio: 2");
  Value value(Everything());
  const Status status = Decode(bytes, value, {.lenient = true, .check_range = true});
  EXPECT_TRUE(status);
  EXPECT_EQ(Codes(status), "W0305? W0306? W0308?");
  EXPECT_EQ(At(value, "words[0]"), Text("\xFF"));
  EXPECT_EQ(At(value, "scalars.mood"), Int(3));
  EXPECT_EQ(At(value, "ratio"), Scalar(2.0));
  EXPECT_EQ(Codes(Decode(ProtocEncode("tiny: 128"), value, {.lenient = true})), "W0307");
}

TEST_P(Codec, RangesAreCheckedOnRequest) {
  Value value(Everything());
  EXPECT_TRUE(Decode(ProtocEncode("ratio: 2"), value));
  EXPECT_TRUE(Decode(ProtocEncode("ratio: 0.1"), value, {.check_range = true}));
  EXPECT_EQ(Codes(Decode(ProtocEncode("ratio: nan"), value, {.check_range = true})), "W0308");
}

TEST_P(Codec, UnknownFieldsAreSkippedHoweverDeeplyTheyNest) {
  std::string bytes = "\xF8\x01\x05\xFA\x01\x02xy";
  for (int i = 0; i < 200000; ++i) bytes += "\xFB\x01";
  Value value(Everything());
  EXPECT_EQ(Codes(Decode(bytes, value)), "W0301");
  for (int i = 0; i < 200000; ++i) bytes += "\xFC\x01";
  ASSERT_TRUE(Decode(bytes + "\x10\x09", value));
  EXPECT_EQ(At(value, "maybe"), Int(9));
}

TEST_P(Codec, ReferencesAreTranslatedAndTransientFieldsLeftOutOnRequest) {
  const auto next = [](Entity entity) { return Entity::FromBits(entity.Bits() + 1); };
  Value value = Parse("friends { id: 4 } friends { } spare { cache: 1 }");
  const std::string bytes = Encode(value, {.references = next, .skip_transient = true});
  EXPECT_THAT(ProtocDecode(bytes), HasSubstr("friends { id: 5 } friends { }"));
  EXPECT_THAT(ProtocDecode(bytes), Not(HasSubstr("cache")));
  ASSERT_TRUE(Decode(bytes, value, {.references = next}));
  EXPECT_EQ(At(value, "friends[0]"), Scalar(Entity::FromBits(6)));
  EXPECT_EQ(At(value, "friends[1]"), Scalar(Entity()));
}

TEST_P(Codec, DamagedBytesAreRefusedWholeOrGiveAValueThatCanBeStored) {
  std::mt19937 random(2);
  Value original(Everything());
  Scramble(original, random, 100);
  const std::string bytes = Diff({}, original).bytes;
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    ValuePatch damaged = {bytes};
    damaged.bytes[random() % bytes.size()] = static_cast<char>(random());
    Value value = original;
    if (round % 2 == 0 ? Decode(damaged.bytes, value) : Apply(damaged, value)) {
      Value copy(Everything());
      ASSERT_TRUE(Apply(Diff({}, value), copy));
      ASSERT_TRUE(Equal(copy, value));
    } else {
      ++refused;
      ASSERT_TRUE(Equal(value, original));
    }
  }
  EXPECT_GT(refused, 40);
}

}  // namespace
}  // namespace warren::test
