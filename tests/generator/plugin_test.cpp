#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "generator/workspace.h"
#include "warren/platform/path.h"

namespace warren::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::string_view kNamed = "syntax = 'proto2'; message A { required string name = 1; }";

TEST(Plugin, WritesTheGoldenCode) {
  const Workspace workspace;
  workspace.CopyIn(SourcePath("tests/golden/schemas"), "proto");
  const Outcome run = workspace.Protoc({"-Iproto", "game/tank.proto"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.err, "");
  const std::vector<std::string> names = FilesBelow(workspace.Path("out"));
  EXPECT_THAT(
      names, ElementsAre("game/tank.hooks.cpp.stub", "game/tank.warren.cpp", "game/tank.warren.h"));
  for (const std::string& name : names) ExpectGolden("code/" + name, workspace.Read("out/" + name));
}

TEST(Plugin, TheManualsExamplesGenerateAndCompile) {
  const Workspace workspace;
  workspace.CopyIn(SourcePath("docs"), "docs");
  const std::string page = workspace.Read("docs/schemas.md");
  std::vector<std::string> words;
  for (std::size_t at = page.find("```"); at != std::string::npos; at = page.find("```", at + 3)) {
    const std::size_t start = page.find('\n', at) + 1;
    at = page.find("```", start);
    const std::string block = page.substr(start, at - start);
    std::istringstream stream(block);
    const std::vector<std::string> all(std::istream_iterator<std::string>(stream), {});
    if (const auto protoc = std::find(all.begin(), all.end(), "protoc"); protoc != all.end()) {
      // The workspace gives its own of these.
      std::copy_if(protoc + 3, all.end(), std::back_inserter(words),
                   [](const std::string& word) { return !word.starts_with("--warren_out="); });
    } else {
      ASSERT_THAT(all.front(), testing::AnyOf("//", "#")) << "an example starts with its file";
      workspace.Write(all[1], block);
    }
  }
  words.insert(words.end(), {"warren/math.proto", "game/dialogue.proto"});
  EXPECT_EQ(workspace.Protoc(words).err, "");
  EXPECT_THAT(workspace.Read("out/game/tank.warren.h"), HasSubstr("char name[16]"));
  EXPECT_THAT(workspace.Read("out/game/tank.warren.h"), HasSubstr("std::uint8_t crew"));
  const Outcome built = workspace.Compile({"-fsyntax-only", "src/tank.cpp", "src/dialogue.cpp"});
  EXPECT_EQ(built.status, 0) << built.err;
}

TEST(Plugin, EverySampleCompilesUnderTheOtherCompilerToo) {
  if (!HasOtherCompiler()) GTEST_SKIP() << "only one of g++ and clang++ is installed";
  const Workspace workspace;
  workspace.CopyIn(SourcePath("tests/generator/schemas"), ".");
  std::vector<std::string> words = FilesBelow(workspace.Path("."), ".proto");
  words.insert(words.end(),
               {"warren/components.proto", "warren/entity.proto", "warren/math.proto", "-I."});
  ASSERT_EQ(workspace.Protoc(words).status, 0);
  std::string unit;
  for (const std::string& name : FilesBelow(workspace.Path("out")))
    unit += "#include \"" + name + "\"\n";
  workspace.Write("all.cpp", unit);
  const Outcome built =
      workspace.CompileWithOther({"-fsyntax-only", "-I" + SourcePath("tests").string(), "all.cpp"});
  EXPECT_EQ(built.status, 0) << built.err;
}

TEST(Plugin, ReportsEveryFaultAndWritesNothing) {
  const Workspace workspace;
  workspace.Write("good.proto", kNamed);
  workspace.Write(
      "bad.proto",
      "syntax = 'proto2';\nmessage B { required B b = 1; }\nmessage C { required C c = 1; }");
  const Outcome run =
      workspace.Protoc({"-I.", "--warren_opt=depfile_for=out/x", "good.proto", "bad.proto"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("bad.proto:2:24: error: B contains itself"));
  EXPECT_THAT(run.err, HasSubstr("bad.proto:3:24: error: C contains itself"));
  EXPECT_THAT(FilesBelow(workspace.Path("out")), IsEmpty());
}

TEST(Plugin, FindsTheOptionsFileThroughProtocsImportRoots) {
  const Workspace workspace;
  workspace.Write("schemas/a.proto", kNamed);
  workspace.Write("schemas/a.options", "A.name max_size:9");
  const char* two = platform::kOnWindows ? "-I.;schemas" : "-I.:schemas";
  for (const char* root : {"-Ischemas", "--proto_path=schemas", two}) {
    ASSERT_EQ(workspace.Protoc({root, "a.proto"}).status, 0);
    EXPECT_THAT(workspace.Read("out/a.warren.h"), HasSubstr("char name[9]")) << root;
  }
}

TEST(Plugin, WarnsWhenItCannotLookForAnOptionsFile) {
  const Workspace workspace;
  workspace.Write("a,b/a.proto", kNamed);
  workspace.Write("arguments", "-Ia,b\na.proto\n");
  EXPECT_THAT(workspace.Protoc({"@arguments"}).err, HasSubstr("[W0122]"));
  EXPECT_EQ(workspace.Protoc({"@arguments", "--warren_opt=proto_path=a,b"}).err, "");
}

TEST(Plugin, RefusesAnUnknownParameter) {
  const Workspace workspace;
  workspace.Write("a.proto", kNamed);
  const Outcome run = workspace.Protoc({"-I.", "--warren_opt=path=x", "a.proto"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("no parameter 'path=x'; it takes proto_path=DIR [W0121]"));
}

TEST(Plugin, TheDepfileNamesImportsAndOptionsAndOnlyTheirOwnRunWarns) {
  const Workspace workspace;
  workspace.Write("my protos/a.proto", kNamed);
  workspace.Write("my protos/a.options", "A msgid:3");
  workspace.Write("my protos/b.proto",
                  "syntax = 'proto3'; import 'a.proto'; message B { A a = 1; }");
  const Outcome run = workspace.Protoc({"-Imy protos", "--warren_opt=depfile_for=b c", "b.proto"});
  EXPECT_EQ(run.err, "");
  EXPECT_EQ(
      workspace.Read("b c.d"),
      "b\\ c: \\\n  my\\ protos/a.options \\\n  my\\ protos/a.proto \\\n  my\\ protos/b.proto\n");
  EXPECT_THAT(workspace.Protoc({"-Imy protos", "a.proto"}).err, HasSubstr("[W0106]"));
}

TEST(Plugin, ReadsOptionsByNameFromAProjectsOwnCopy) {
  const Workspace workspace;
  workspace.Write("vendor/sizes.proto", R"(syntax = "proto2";
    import "google/protobuf/descriptor.proto";
    message NanoPBOptions { optional uint32 max_size = 77; }
    extend google.protobuf.FieldOptions { optional NanoPBOptions nanopb = 4242; })");
  workspace.Write("a.proto", R"(syntax = "proto3"; import "vendor/sizes.proto";
    message A { string name = 1 [(nanopb).max_size = 5]; })");
  ASSERT_EQ(workspace.Protoc({"-I.", "a.proto"}).status, 0);
  EXPECT_THAT(workspace.Read("out/a.warren.h"), HasSubstr("char name[5]"));
  EXPECT_THAT(workspace.Read("out/a.warren.h"), Not(HasSubstr("sizes")));
}

TEST(Plugin, AFromHeaderTypeOfAnotherLayoutDoesNotCompile) {
  const Workspace workspace;
  workspace.Write("out/types.h", R"(#pragma once
    struct Large { float x, y; };
    struct Loose { char x[4]; };
    struct Swapped { float y, x; };
    struct Whole { int x[2]; };
    struct Padded { float x; double y; };
    struct Fine { unsigned x; float y[2][2]; };)");
  workspace.Write("a.proto", R"(syntax = "proto3"; import "nanopb.proto";
    option (nanopb_fileopt).from_header = "types.h";
    message Large { float x = 1; }
    message Loose { float x = 1; }
    message Swapped { float x = 1; float y = 2; }
    message Whole { repeated float x = 1 [(nanopb) = {max_count: 2 fixed_count: true}]; }
    message Padded { double x = 1; double y = 2; }
    message Fine {
      int32 x = 1;
      repeated float y = 2 [(nanopb) = {max_count: 4 fixed_count: true}];
    })");
  ASSERT_EQ(workspace.Protoc({"-I.", "a.proto"}).status, 0);
  const Outcome built = workspace.Compile({"-fsyntax-only", "out/a.warren.cpp"});
  EXPECT_THAT(built.err, HasSubstr("Large in types.h is not the size that its schema gives"));
  EXPECT_THAT(built.err, HasSubstr("Loose in types.h is less aligned than its fields"));
  for (const std::string name : {"Swapped", "Whole", "Padded"}) {
    EXPECT_THAT(built.err,
                HasSubstr(name + " in types.h does not have its members in the schema's"));
  }
  EXPECT_THAT(built.err, Not(HasSubstr("Fine in")));
}

TEST(Plugin, AMissingHookIsALinkErrorThatNamesTheComponent) {
  const Workspace workspace;
  workspace.Write("a.proto", R"(syntax = "proto3"; package Components; import "nanopb.proto";
    message Engine { option (nanopb_msgopt).has_onloaded = true; })");
  workspace.Write("main.cpp", "#include \"a.warren.cpp\"\nint main() {}\n");
  ASSERT_EQ(workspace.Protoc({"-I.", "a.proto"}).status, 0);
  const Outcome built = workspace.Compile({"main.cpp"});
  EXPECT_NE(built.status, 0);
  EXPECT_THAT(built.err, HasSubstr("OnLoaded<Components::Engine>"));
}

}  // namespace
}  // namespace warren::test
