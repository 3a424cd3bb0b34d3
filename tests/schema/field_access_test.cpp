#include "warren/field_access.h"

#include <tuple>

#include "sample_types.h"

namespace warren::test {
namespace {

WARREN_SAMPLE_SUITE(Paths);

TEST_P(Paths, EveryKindAndShapeIsWrittenAndReadBack) {
  const std::vector<std::pair<std::string, Scalar>> writes = {
      {"scalars.flag", false},
      {"scalars.i32", Int(-1)},
      {"scalars.i64", Int(INT64_MIN)},
      {"scalars.u32", Uint(2)},
      {"scalars.u64", Uint(UINT64_MAX)},
      {"scalars.s32", Int(-3)},
      {"scalars.s64", Int(-4)},
      {"scalars.f32", Uint(5)},
      {"scalars.f64", Uint(6)},
      {"scalars.sf32", Int(-7)},
      {"scalars.sf64", Int(-8)},
      {"scalars.real", 0.5},
      {"scalars.wide", 0.1},
      {"scalars.mood", Int(2)},
      {"scalars.layers", Int(4)},
      {"scalars.name", Text("seven77")},
      {"scalars.story", Text("long")},
      {"scalars.blob", Text("1234")},
      {"scalars.data", Text("d")},
      {"scalars.target", Entity::FromBits(9)},
      {"maybe", Int(3)},
      {"spare.id", Int(7)},
      {"tiny", Int(127)},
      {"key", Text("ab")},
      {"few[2]", Int(1)},
      {"many[0]", 2.0},
      {"switches[0]", true},
      {"words[0]", Text("w")},
      {"tags[0]", Text("abc")},
      {"parts[0].marks[0]", Uint(1)},
      {"pile[0].label", Text("p")},
      {"axis[2]", 3.0},
      {"pair[1].id", Int(1)},
      {"scores[a.b]", Int(4)},
      {"slots[-1].id", Int(5)},
      {"friends[0]", Entity::FromBits(2)},
      {"text", Text("t")}};
  Value value(Everything());
  for (const auto& [path, scalar] : writes) {
    EXPECT_EQ(SetField(value, path, scalar).ToString(), "");
    EXPECT_EQ(At(value, path), scalar) << path;
  }
  EXPECT_TRUE(Equal(value, Parse(R"(
      scalars { flag: false i32: -1 i64: -9223372036854775808 u32: 2 u64: 18446744073709551615
                s32: -3 s64: -4 f32: 5 f64: 6 sf32: -7 sf64: -8 real: 0.5 wide: 0.1 mood: ANGRY
                layers: AIR name: 'seven77' story: 'long' blob: '1234' data: 'd' target { id: 9 } }
      maybe: 3 spare { } tiny: 127 key: 'ab' few: [8, 9, 1] many: 2 switches: true words: 'w'
      tags: 'abc' parts { marks: 1 } pile { label: 'p' } axis: [0, 1, 3] pair { } pair { id: 1 }
      scores { key: 'a.b' value: 4 } slots { key: -1 value { id: 5 } } friends { id: 2 }
      text: 't')")));
}

TEST_P(Paths, NumbersConvertWhenNothingIsLostAndEnumsTakeNames) {
  Value value(Type("Scalars"));
  ASSERT_TRUE(SetField(value, "u32", 2.0));
  ASSERT_TRUE(SetField(value, "real", Int(-3)));
  ASSERT_TRUE(SetField(value, "mood", Text("LOST")));
  EXPECT_TRUE(Equal(value, Parse("u32: 2 real: -3 mood: LOST", "Scalars")));
  EXPECT_TRUE(SetField(value, "layers", Int(5)));
}

TEST_P(Paths, ARefusedWriteChangesNothing) {
  const std::vector<std::tuple<std::string, Scalar, std::string>> cases = {
      {"", Int(1), "W0310"},
      {"spare", Int(1), "W0310"},
      {"spare.", Int(1), "W0310"},
      {"maybe.x", Int(1), "W0310"},
      {"maybe[0]", Int(1), "W0310"},
      {"few", Int(1), "W0310"},
      {"few[", Int(1), "W0310"},
      {"few[-1]", Int(1), "W0310"},
      {"few[0]x", Int(1), "W0310"},
      {"slots[x].id", Int(1), "W0310"},
      {"spare.nothing", Int(1), "W0311"},
      {"many[1]", 1.0, "W0312"},
      {"axis[3]", 1.0, "W0312"},
      {"pile[0].marks[1]", Int(1), "W0312"},
      {"tags[2]", Text("c"), "W0303"},
      {"slots[3].id", Int(1), "W0303"},
      {"spare.label", Text("éééé"), "W0304"},
      {"text", Text("\xC3"), "W0305"},
      {"scores[\xFF]", Int(1), "W0305"},
      {"scalars.mood", Int(0), "W0306"},
      {"scalars.mood", Text("SAD"), "W0306"},
      {"tiny", Int(-129), "W0307"},
      {"scalars.u64", Int(-1), "W0307"},
      {"scalars.i64", Uint(UINT64_MAX), "W0307"},
      {"maybe", 1.5, "W0307"},
      {"scalars.u64", 1e30, "W0307"},
      {"scalars.real", 1e300, "W0307"},
      {"ratio", 0.2, "W0308"},
      {"ratio", -0.1, "W0308"},
      {"scores[new]", true, "W0313"},
      {"scalars.flag", Int(1), "W0313"},
      {"friends[0]", Uint(1), "W0313"}};
  const Value before = Parse("number: 1 tags: ['a', 'b'] slots { key: 1 } slots { key: 2 }");
  for (const auto& [path, scalar, code] : cases) {
    Value value = before;
    EXPECT_EQ(Codes(SetField(value, path, scalar)), code) << path;
    EXPECT_TRUE(Equal(value, before)) << path;
  }
}

TEST_P(Paths, ReadingNeverCreates) {
  const Value value(Everything());
  EXPECT_EQ(Codes(GetField(value, "few[2]")), "W0312");
  EXPECT_EQ(Codes(GetField(value, "scores[alice]")), "W0312");
  EXPECT_EQ(At(value, "part.id"), Int(7));
}

TEST_P(Paths, AMisspeltFieldGetsASuggestion) {
  EXPECT_EQ(GetField(Value(Everything()), "spare.lable").ToString(),
            "error: sample.Everything.spare.lable does not exist: Part has no field 'lable'; did "
            "you mean 'label'? [W0311]\n");
}

TEST_P(Paths, SwitchingAOneofResetsTheOldMember) {
  Value value = Parse("part { id: 1 }");
  ASSERT_TRUE(SetField(value, "number", Int(2)));
  EXPECT_EQ(Count(value, "part"), 0U);
  ASSERT_TRUE(SetField(value, "part.label", Text("x")));
  EXPECT_EQ(At(value, "part.id"), Int(7));
  EXPECT_EQ(At(value, "number"), Int(4));
}

TEST_P(Paths, ADerivedEventReachesItsBasesFieldsByName) {
  Value burn(Type("Burn"));
  ASSERT_TRUE(SetField(burn, "lasting", true));
  ASSERT_TRUE(SetField(burn, "force", 2.0));
  Value copy(Type("Burn"));
  ASSERT_TRUE(Decode(Encode(burn), copy));
  EXPECT_EQ(At(copy, "force"), Scalar(2.0));
  EXPECT_EQ(At(copy, "lasting"), Scalar(true));
  EXPECT_EQ(At(copy, "direct"), Scalar(false));
}

}  // namespace
}  // namespace warren::test
