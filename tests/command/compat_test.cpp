#include <gmock/gmock.h>

#include "generator/workspace.h"

namespace warren::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Compat : public testing::Test {
 protected:
  void WriteSchema(const std::string& body) {
    workspace_.Write("proto/a.proto",
                     "syntax = 'proto2'; package g; import 'nanopb.proto'; import 'usagipb.proto'; "
                     "import 'warren/options.proto';\n" +
                         body);
  }

  void Lock(const std::string& body) {
    WriteSchema(body);
    const Outcome run = workspace_.Warren({"lock", "-o", "schema.lock"});
    ASSERT_EQ(run.status, 0) << run.err;
  }

  std::string Check(const std::string& body) {
    WriteSchema(body);
    const Outcome run = workspace_.Warren({"compat", "schema.lock"});
    EXPECT_EQ(run.status, run.err.find("error:") == std::string::npos ? 0 : 1);
    return run.err;
  }

  std::string Change(const std::string& before, const std::string& after) {
    std::filesystem::remove(workspace_.Path("schema.lock"));
    Lock(before);
    return Check(after);
  }

  std::string ChangeFields(const std::string& before, const std::string& after) {
    return Change("message A {" + before + "}", "message A {" + after + "}");
  }

  /// From one type to another, each with any options, of the field `x`.
  std::string ChangeType(const std::string& before, const std::string& after) {
    const auto field = [](const std::string& type) {
      const std::size_t options = std::min(type.find('['), type.size());
      const bool labelled = type.starts_with("repeated") || type.starts_with("map");
      return (labelled ? "" : "required ") + type.substr(0, options) + " x = 1 " +
             type.substr(options) + ";";
    };
    return ChangeFields(field(before), field(after));
  }

  Workspace workspace_;
};

TEST_F(Compat, TheLockIsTheGoldenOne) {
  workspace_.CopyIn(SourcePath("tests/golden/schemas"), "proto");
  ExpectGolden("schema.lock", workspace_.Warren({"lock"}).out);
}

TEST_F(Compat, TheLocksOfEveryReleasedVersionAreStillRead) {
  workspace_.CopyIn(SourcePath("tests/golden/schemas"), "proto");
  workspace_.Write("other/a.proto", "syntax = 'proto3';");
  for (const char* file : {"version1.lock", "version2.lock"}) {
    const std::string lock = (SourcePath("tests/command/data") / file).string();
    EXPECT_EQ(workspace_.Warren({"compat", lock}).status, 0) << file;
    EXPECT_THAT(workspace_.Warren({"compat", lock, "--proto", "other"}).err, HasSubstr("[W013"));
  }
}

TEST_F(Compat, AddingRemovingAndReorderingFieldsPass) {
  EXPECT_EQ(Change("message A { required int32 x = 1; required int32 y = 2; optional bool z = 3; }",
                   "message B {} message A { required string n = 4; required int32 y = 2; "
                   "optional int32 x = 1 [default = 3]; }"),
            "");
}

TEST_F(Compat, WiderTypesAndLargerCapacitiesPass) {
  EXPECT_EQ(ChangeType("int32", "int64"), "");
  EXPECT_EQ(ChangeType("uint32", "int64"), "");
  EXPECT_EQ(ChangeType("sint32 [(nanopb).int_size = IS_8]", "sint32"), "");
  EXPECT_EQ(ChangeType("string [(nanopb).max_size = 8]", "bytes [(nanopb).max_size = 7]"), "");
  EXPECT_EQ(ChangeType("string [(nanopb).max_size = 8]", "string"), "");
  EXPECT_EQ(ChangeType("repeated bool [(nanopb).max_count = 2]",
                       "repeated bool [(nanopb).max_count = 3]"),
            "");
}

TEST_F(Compat, WhatALoadConvertsPasses) {
  EXPECT_EQ(ChangeType("int32", "sint32"), "");
  EXPECT_EQ(ChangeType("repeated float", "repeated double"), "");
  EXPECT_EQ(ChangeType("bool", "repeated fixed32 [(nanopb).max_count = 2]"), "");
  EXPECT_THAT(ChangeType("int32", "float"),
              ContainsRegex("warning: g.A.x .* past 16777216.*W0139"));
}

TEST_F(Compat, AFieldThatASaveOfVersionOneMayHoldIsNeverConverted) {
  workspace_.Write("schema.lock",
                   "magic: 'warren-lock' version: 1 type { name: 'g.A' kind: 'struct' "
                   "field { number: 1 name: 'x' kind: 'int32' bits: 32 } }");
  Lock("message A { required int32 x = 1; required int32 y = 2; }");
  EXPECT_EQ(Check("message A { required int64 x = 1; required sint32 y = 2; }"), "");
  EXPECT_THAT(Check("message A { required sint32 x = 1; }"),
              ContainsRegex("g.A.x .* saves of version 1.*W0135"));
}

TEST_F(Compat, SavedDataMayNotBecomeTransient) {
  const std::string saved =
      "message A { required int32 x = 1; } message B { option (warren.message).kind = COMPONENT; }";
  const std::string unsaved =
      "message A { required int32 x = 1 [(warren.field).transient = true]; } "
      "message B { option (warren.message) = {kind: COMPONENT transient: true}; }";
  const std::string faults = Change(saved, unsaved);
  EXPECT_THAT(faults, ContainsRegex("error: g.A.x has become 'transient'.*W0138"));
  EXPECT_THAT(faults, ContainsRegex("error: g.B has become 'transient'.*W0138"));
  EXPECT_EQ(Change(unsaved, unsaved) + Change(unsaved, saved), "");
}

TEST_F(Compat, AnIncompatibleTypeFails) {
  EXPECT_THAT(ChangeType("double", "float"),
              ContainsRegex("a.proto:2:27: error: g.A.x was double and is now float.*W0135"));
  for (const auto& [before, after] :
       {std::pair{"int64", "int32"},
        {"int32", "uint64"},
        {"uint32", "int32"},
        {"float", "fixed32"},
        {"int32", "int32 [(nanopb).int_size = IS_16]"},
        {"bytes", "string"},
        {"bytes", "bytes [(nanopb) = {max_size: 2 fixed_length: true}]"},
        {"repeated int32", "int32"},
        {"map<int32, float>", "map<int32, bool>"}}) {
    EXPECT_THAT(ChangeType(before, after), ContainsRegex("g.A.x.*W0135"))
        << before << " to " << after;
  }
  EXPECT_THAT(Change("message B {} message C {} message A { required B x = 1; }",
                     "message B {} message C {} message A { required C x = 1; }"),
              ContainsRegex("g.A.x was g.B and is now g.C.*W0135"));
}

TEST_F(Compat, ASmallerCapacityFails) {
  EXPECT_THAT(ChangeType("string [(nanopb).max_size = 8]", "string [(nanopb).max_size = 7]"),
              ContainsRegex("'max_size' of g.A.x fell from 8 to 7.*W0136"));
  EXPECT_THAT(ChangeType("repeated bool", "repeated bool [(nanopb).max_count = 9]"),
              ContainsRegex("'max_count' of g.A.x fell from unbounded to 9.*W0136"));
  EXPECT_THAT(ChangeFields("optional bool x = 1; optional bool y = 2;",
                           "oneof o { bool x = 1; bool y = 2; }"),
              ContainsRegex("g.A.y now shares a oneof with x.*W0136"));
  EXPECT_THAT(Change("message A { option (warren.message) = {kind: COMPONENT multi: true}; }",
                     "message A { option (warren.message).kind = COMPONENT; }"),
              ContainsRegex("g.A was 'multi'.*W0136"));
}

TEST_F(Compat, ARenamedFieldNeedsRenamedFrom) {
  Lock("message A { required int32 x = 1; }");
  EXPECT_THAT(Check("message A { required int32 y = 1; }"),
              ContainsRegex("g.A.y.*renamed_from = \"x\".*W0133"));
  EXPECT_EQ(Check("message A { required int32 y = 1 [(warren.field).renamed_from = 'x']; }"), "");
}

TEST_F(Compat, ARenamedTypeNeedsRenamedFrom) {
  Lock("message A {} message Holder { required A a = 1; }");
  EXPECT_THAT(Check("message B {} message Holder { required B a = 1; }"),
              ContainsRegex("g.A is gone.*W0132"));
  EXPECT_EQ(Check("message B { option (warren.message).renamed_from = 'A'; } "
                  "message Holder { required B a = 1; }"),
            "");
}

TEST_F(Compat, AReusedOrChangedNumberFails) {
  Lock("message A { required int32 x = 1; }");
  EXPECT_THAT(Check("message A { required string y = 1; }"),
              ContainsRegex("g.A.y has the number 1.*W0134"));
  EXPECT_THAT(Check("message A { required int32 x = 2; }"),
              ContainsRegex("g.A.x had the number 1.*W0134"));
}

TEST_F(Compat, ANumberStaysTakenThroughLaterLocks) {
  Lock("message A { required int32 x = 1; }");
  Lock("message A {}");
  const std::string renamed = "message B { option (warren.message).renamed_from = 'A'; ";
  Lock(renamed + "}");
  EXPECT_THAT(Check(renamed + "required int32 y = 1; }"), ContainsRegex("that of x .*W0134"));
  EXPECT_EQ(Check(renamed + "required int32 x = 1; }"), "");
}

TEST_F(Compat, ARemovedOrRenumberedEnumValueFails) {
  const std::string user = " message A { required E e = 1; }";
  Lock("enum E { option (usagipb_enumopt).is_bitmask = true; X = 1; Y = 2; }" + user);
  const std::string flags = "option (usagipb_enumopt).is_bitmask = true;";
  EXPECT_EQ(Check("enum E { " + flags + " Z = 4; X = 1; Y = 2; }" + user), "");
  EXPECT_THAT(Check("enum E { " + flags + " X = 1; }" + user),
              ContainsRegex("g.E no longer has Y = 2.*W0137"));
  EXPECT_THAT(Check("enum F { " + flags + " X = 1; Y = 4; } message A { required F e = 1; }"),
              ContainsRegex("g.F no longer has Y = 2.*W0137"));
  EXPECT_THAT(Check("enum E { X = 1; Y = 2; }" + user), ContainsRegex("is_bitmask.*W0137"));
}

TEST_F(Compat, AnEventKeepsItsKindAndItsBase) {
  const std::string base = "message B { option (warren.message).kind = EVENT; } ";
  Lock(base + "message A { option (warren.message) = {kind: EVENT extends: 'B'}; }");
  const std::string faults = Check(base + "message A {}");
  EXPECT_THAT(faults, ContainsRegex("g.A was of kind event.*W0135"));
  EXPECT_THAT(faults, ContainsRegex("g.A no longer extends g.B.*W0135"));
}

TEST_F(Compat, AFileThatIsNoLockIsNeitherReadNorOverwritten) {
  for (const std::string text : {"My notes", "version: 1"}) {
    workspace_.Write("schema.lock", text);
    EXPECT_THAT(Check(""), HasSubstr("[W0130]"));
    EXPECT_EQ(workspace_.Warren({"lock", "-o", "schema.lock"}).status, 1);
    EXPECT_EQ(workspace_.Read("schema.lock"), text);
  }
}

TEST_F(Compat, ALockOfALaterVersionAsksForANewerWarren) {
  workspace_.Write("schema.lock", "magic: 'warren-lock' version: 3 novelty: 1");
  EXPECT_THAT(Check(""), HasSubstr("[W0131]"));
}

}  // namespace
}  // namespace warren::test
