#include "sample_types.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace warren::test {
namespace {

WARREN_SAMPLE_SUITE(Patches);

TEST_P(Patches, ADiffTurnsOneRandomMessageIntoAnother) {
  const auto same = [](Entity entity) { return entity; };
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Value a(Everything());
    Scramble(a, random, 40);
    Value b = a;
    Scramble(b, random, 1 + static_cast<int>(seed % 20));
    Value c(Everything());
    Scramble(c, random, 20);

    EXPECT_EQ(Diff(a, a).bytes, "");
    EXPECT_EQ(Diff(a, b).bytes.empty(), Equal(a, b));
    EXPECT_EQ(Encode(a) == Encode(b), Equal(a, b));
    Value patched = a;
    ASSERT_TRUE(Apply(Diff(a, b), patched));
    EXPECT_EQ(Encode(patched), Encode(b));
    EXPECT_EQ(detail::HashValue(patched, 0, same), detail::HashValue(b, 0, same));

    patched = a;
    ASSERT_TRUE(Apply({Diff(a, b).bytes + Diff(b, c).bytes}, patched));
    EXPECT_EQ(Encode(patched), Encode(c));
    ASSERT_TRUE(Apply(Diff({}, a), patched));
    EXPECT_EQ(Encode(patched), Encode(a));
  }
}

TEST_P(Patches, ADiffHoldsOnlyWhatChanged) {
  const Value from = Parse("words: 'w' scalars { i32: 1 u32: 2 }");
  const Value to = Parse("words: 'w' scalars { i32: 0 u32: 2 }");
  EXPECT_EQ(ProtocDecode(Diff(from, to).bytes), "scalars { i32: 0 }");
}

TEST_P(Patches, ADiffClearsAListBeforeReplacingIt) {
  EXPECT_EQ(Diff(Parse(""), Parse("words: 'w'")).bytes, "\xC8\xA3\x09\x0A\x52\x01w");
}

TEST_P(Patches, ADiffCanIgnoreTransientFields) {
  const Value from = Parse("parts { cache: 1 }");
  const Value to = Parse("parts { cache: 2 }");
  EXPECT_NE(Diff(from, to).bytes, "");
  EXPECT_EQ(Diff(from, to, {.skip_transient = true}).bytes, "");
}

TEST_P(Patches, ListsAppendAndRemoveUpToTheirCapacity) {
  const FieldInfo& few = Field(Everything(), "few");
  ValuePatch unwanted;
  for (const int number : {8, 20, 21, 22}) unwanted.Set(few, Int(number));
  ValuePatch patch;
  patch.Set(few, Int(10));
  patch.Remove(unwanted);
  Value value(Everything());
  ASSERT_TRUE(Apply(patch, value));
  EXPECT_TRUE(Equal(value, Parse("few: [9, 10]")));

  EXPECT_EQ(Codes(Apply({ProtocEncode("few: [1, 2]")}, value)), "W0303");
  EXPECT_EQ(Count(value, "few"), 2U);
}

TEST_P(Patches, RemovalMatchesWholeElementsAndMapKeysAtAnyDepth) {
  Value value = Parse(R"(words: ['a', 'b', 'a'] pile { id: 1 } pile { id: 1 label: 'x' }
      scores { key: 'a' value: 1 } scores { key: 'b' value: 2 }
      slots { key: 1 } slots { key: -1 } tuned { marks: [1, 2] })");
  ValuePatch patch;
  patch.Remove({ProtocEncode(
      "words: 'a' pile { id: 1 } scores { key: 'a' } slots { key: 1 } tuned { marks: 2 }")});
  ASSERT_TRUE(Apply(patch, value));
  EXPECT_TRUE(Equal(value, Parse(R"(words: 'b' pile { id: 1 label: 'x' }
      scores { key: 'b' value: 2 } slots { key: -1 } tuned { marks: 1 })")));
}

TEST_P(Patches, NestedRemovalsDoNotRecurse) {
  // Built from the inside out, and so backwards.
  std::string reversed;
  for (int depth = 0; depth < 100000; ++depth) {
    std::string header = "\xD2\xA3\x09";
    std::size_t length = reversed.size();
    for (; length > 0x7F; length >>= 7U) header += static_cast<char>(length | 0x80U);
    header += static_cast<char>(length);
    reversed.append(header.rbegin(), header.rend());
  }
  Value value(Everything());
  EXPECT_TRUE(Apply({{reversed.rbegin(), reversed.rend()}}, value));
  EXPECT_TRUE(Equal(value, Value(Everything())));
}

TEST_P(Patches, ClearEmptiesUnsetsOrResets) {
  Value value = Parse("maybe: 1 tiny: 2 axis: [5, 5, 5] text: 'kept' tuned { id: 9 }");
  ValuePatch patch;
  for (const char* name : {"maybe", "tiny", "axis", "few", "number", "tuned"}) {
    patch.Clear(Field(Everything(), name));
  }
  ASSERT_TRUE(Apply(patch, value));
  EXPECT_EQ(Count(value, "maybe"), 0U);
  EXPECT_EQ(At(value, "tiny"), Int(0));
  EXPECT_EQ(At(value, "axis[1]"), Scalar(1.0));
  EXPECT_EQ(Count(value, "few"), 0U);
  EXPECT_EQ(At(value, "text"), Text("kept"));
  EXPECT_EQ(At(value, "tuned.id"), Int(1));
}

TEST_P(Patches, JoinedPatchesEachWriteAnArrayFromItsStart) {
  const FieldInfo& axis = Field(Everything(), "axis");
  ValuePatch first;
  for (const double number : {4.0, 5.0, 6.0}) first.Set(axis, number);
  ValuePatch second;
  second.Set(axis, 7.0);
  Value value(Everything());
  ASSERT_TRUE(Apply({first.bytes + second.bytes}, value));
  EXPECT_TRUE(Equal(value, Parse("axis: [7, 1, 0]")));
}

TEST_P(Patches, AValueThatDoesNotSuitItsFieldIsRefusedWhenApplied) {
  for (const char* name : {"tiny", "ratio", "few", "many", "friends", "spare"}) {
    ValuePatch patch;
    patch.Set(Field(Everything(), name), Text("four"));
    Value value(Everything());
    EXPECT_EQ(Codes(Apply(patch, value)), "W0302") << name;
  }
}

TEST_P(Patches, EditingALiveValueKeepsItsOtherFields) {
  Value value = Parse("spare { id: 2 label: 'x' owner { id: 3 } } maybe: 1");
  ValuePatch nested;
  nested.Set(Field(Type("Part"), "owner"), Entity());
  ValuePatch patch;
  patch.Edit(Field(Everything(), "spare"), nested);
  ASSERT_TRUE(Apply(patch, value));
  EXPECT_TRUE(Equal(value, Parse("spare { id: 2 label: 'x' owner { } } maybe: 1")));
}

}  // namespace
}  // namespace warren::test
