#include <gmock/gmock.h>

#include <set>

#include "generator/load/load_schema.h"
#include "generator/model/options_file.h"
#include "generator/model/strings.h"
#include "generator/workspace.h"
#include "platform/host.h"
#include "platform/pattern.h"

namespace warren::test {
namespace {

using testing::HasSubstr;

std::string FaultsOf(const Workspace& workspace) {
  return generator::LoadSchemaFolders({workspace.Path(".")}).ToString();
}

class GoldenFaults : public testing::TestWithParam<const char*> {};

TEST_P(GoldenFaults, AreTheSameFromTheCommandAndThePlugin) {
  const std::string name = GetParam();
  const Workspace workspace;
  for (const std::string extension : {".proto", ".options"}) {
    const auto from = SourcePath("tests/golden/errors/" + name + extension);
    if (exists(from)) copy(from, workspace.Path(name + extension));
  }
  const Outcome command = workspace.Warren({"lock", "--proto", "."});
  ExpectGolden("errors/" + name + ".txt", command.err);
  EXPECT_EQ(command.status, name == "warnings" ? 0 : 1);
  const Outcome plugin = workspace.Protoc({"-I.", name + ".proto"});
  EXPECT_THAT(plugin.err, HasSubstr(command.err));
  EXPECT_EQ(plugin.status, command.status);
}

INSTANTIATE_TEST_SUITE_P(Files, GoldenFaults,
                         testing::Values("defaults", "field_options", "message_options", "names",
                                         "options_file", "structure", "warnings"),
                         [](const auto& instance) { return std::string(instance.param); });

// Protobuf words these faults, differently in each version.
TEST(SchemaFaults, ProtobufsOwnAreLocatedAndDoNotHideThoseOfOtherFiles) {
  const Workspace workspace;
  workspace.Write("a.proto", "syntax = 'proto3';\nmessage A {\n\tMissing m = 1;\n}");
  workspace.Write("b.proto", "syntax = 'proto3';\nimport 'gone.proto';");
  workspace.Write("c.proto", "syntax = 'proto2';\nmessage C { required C c = 1; }");
  const std::string faults = FaultsOf(workspace);
  EXPECT_THAT(faults, warren::test::HasPattern("a.proto:3:2: error: .*Missing.*W0101"));
  EXPECT_THAT(faults,
              warren::test::HasPattern("b.proto:2:1: error: .*gone.proto.*import root.*W0101"));
  EXPECT_THAT(faults, HasSubstr("[W0105]"));
}

TEST(SchemaFaults, EveryBuiltInTypeIsSuggestedWithItsImport) {
  const Result<generator::LoadedSchema> loaded = generator::LoadSchemaFolders({});
  std::string fields;
  std::vector<std::string> advice;
  const auto use = [&](const generator::File& file, const auto& type) {
    if (generator::ScopeOf(type.info.full_name) != "warren") return;
    fields += Cat(type.info.name, " f", advice.size(), " = ", advice.size() + 1, ";\n");
    advice.push_back(Cat("\"", type.info.name, "\" is not defined; did you mean '",
                         type.info.full_name, "'? It needs import \"", file.name, "\""));
  };
  for (const generator::File& file : loaded->model.files) {
    if (file.name == "warren/options.proto") continue;
    for (const generator::Message& type : file.messages) use(file, type);
    for (const generator::Enum& type : file.enums) use(file, type);
  }
  const Workspace workspace;
  workspace.Write("a.proto", "syntax = 'proto3'; message A {\n" + fields + "}");
  const std::string faults = FaultsOf(workspace);
  EXPECT_GT(advice.size(), 25U);
  for (const std::string& each : advice) EXPECT_THAT(faults, HasSubstr(each));
}

TEST(SchemaFaults, AMisspeltTypeOrAnOptionWithoutItsImportSaysWhatToWrite) {
  const auto faults_of = [](const std::string& body) {
    const Workspace workspace;
    workspace.Write("a.proto", "syntax = 'proto3'; message A { " + body + " }");
    return FaultsOf(workspace);
  };
  EXPECT_THAT(faults_of("warren.Vector3 v = 1;"),
              HasSubstr("mean 'warren.Vector3f'? It needs import \"warren/math.proto\" [W0101]"));
  EXPECT_THAT(faults_of("int32 a = 1 [(warren.field).min = 1];"),
              HasSubstr("unknown; it needs import \"warren/options.proto\" [W0101]"));
  EXPECT_THAT(faults_of("option (message).multi = true;"),
              HasSubstr("mean 'warren.message'? It needs import \"warren/options.proto\""));
  EXPECT_THAT(faults_of("string a = 1 [(nanopb).max_size = 4];"),
              HasSubstr("; it needs import \"nanopb.proto\""));
  EXPECT_THAT(faults_of("enum E { option (usagi_enum).doc_en = ''; Z = 0; }"),
              HasSubstr("; it needs import \"usagipb.proto\""));
  for (const char* body : {"Missing a = 1;", "FieldOptions a = 1;", "option (mine) = 1;"}) {
    EXPECT_THAT(faults_of(body), AllOf(HasSubstr("[W0101]"), Not(HasSubstr("needs import"))));
  }
  EXPECT_THAT(faults_of("} import 'warren/options.proto'; message B {"
                        "option (warren.message) = {kind: COMPONENT, needs: 'Elsewhere'};"),
              HasSubstr("; import the file that declares it [W0112]"));
}

TEST(SchemaFaults, AnInitThatCannotBeReadSaysWhatToWrite) {
  const Workspace workspace;
  workspace.Write("a.proto", R"(syntax = "proto3"; import "warren/options.proto";
message P { int32 x = 1; }
message A {
  P p = 1 [(warren.field).init = "z: 1"];
  repeated int32 bare = 2 [(warren.field).init = "1"];
  repeated int32 extra = 3 [(warren.field).init = "[1] bare: 2"];
  repeated int32 stray = 4 [(warren.field).init = "[] bare: 2"];
})");
  const std::string faults = FaultsOf(workspace);
  EXPECT_THAT(faults, warren::test::HasPattern(
                          "a.proto:4:12: error: 'init' cannot be read: [^\n]*\"z\"[^\n]*W0114"));
  for (const std::string line : {"5", "6", "7"}) {
    EXPECT_THAT(faults,
                warren::test::HasPattern("a.proto:" + line + ":[^\n]*write a list[^\n]*W0114"));
  }
}

TEST(SchemaFaults, AMissingFolderOrFileIsNamed) {
  const Workspace workspace;
  EXPECT_THAT(generator::LoadSchemaFolders({workspace.Path("gone")}).ToString(),
              warren::test::HasPattern("cannot read the schema folder '.*gone'.*W0102"));
  EXPECT_THAT(generator::LoadSchemaFiles({workspace.Path(".")}, {"gone.proto"}).ToString(),
              warren::test::HasPattern("gone.proto.*W0102"));
}

TEST(SchemaFaults, AFileInUtf16IsOneFaultThatSaysSo) {
  const auto utf16 = [](std::string_view text) {
    std::string bytes = "\xFF\xFE";
    for (const char c : text) bytes += {c, '\0'};
    return bytes;
  };
  const Workspace workspace;
  workspace.Write("a.proto", utf16("message A {}\r\n"));
  workspace.Write("b.proto", "message B { optional string s = 1; }");
  workspace.Write("b.options", utf16("B.s max_size:8\r\n"));
  EXPECT_THAT(FaultsOf(workspace),
              warren::test::HasPattern("^[^\n]*a.proto: error: [^\n]*UTF-16[^\n]*W0102.\n"
                                       "[^\n]*b.options: error: [^\n]*UTF-16[^\n]*W0102.\n$"));
}

TEST(SchemaFaults, AStockOptionWithNoEffectIsOneWarningAFile) {
  const Workspace workspace;
  workspace.Write("a.proto", R"(import "nanopb.proto";
    message A {
      optional int32 a = 1 [(nanopb).initializer = "{0}"];
      optional int32 b = 2 [(nanopb).initializer = "{1}"];
    })");
  workspace.Write("a.options", "* enum_intsize:IS_8");
  const auto loaded = generator::LoadSchemaFolders({workspace.Path(".")});
  ASSERT_TRUE(loaded) << loaded.ToString();
  ASSERT_EQ(loaded.Diagnostics().size(), 2U);
  EXPECT_THAT(loaded.Diagnostics()[0].message, HasSubstr("'enum_intsize' has no effect"));
  EXPECT_THAT(loaded.Diagnostics()[1].message, HasSubstr("'initializer' has no effect"));
}

TEST(SchemaFaults, TwoRootsMayNotHoldTheSameName) {
  const Workspace workspace;
  workspace.Write("one/a.proto", "message A {}");
  workspace.Write("two/a.proto", "message B {}");
  EXPECT_THAT(
      generator::LoadSchemaFolders({workspace.Path("one"), workspace.Path("two")}).ToString(),
      warren::test::HasPattern("one/a.proto: error: .*two/a.proto.*W0103"));
  EXPECT_TRUE(generator::LoadSchemaFolders({workspace.Path("one"), workspace.Path("one/")}));
}

TEST(SchemaFaults, AProjectsCopiesOfTheOptionFilesAreNone) {
  const Workspace workspace;
  workspace.CopyIn(SourcePath("proto"), "vendor");
  std::filesystem::remove_all(workspace.Path("vendor/warren"));
  workspace.Write("a.proto", "import 'nanopb.proto'; import 'usagipb.proto'; message A {}");
  EXPECT_EQ(FaultsOf(workspace), "");
}

TEST(SchemaFaults, ALongChainOfMessagesIsNone) {
  std::string schema = "syntax = 'proto3';\n";
  for (int i = 0; i < 3000; ++i) schema += Cat("message M", i, " { M", i + 1, " m = 1; }\n");
  const Workspace workspace;
  workspace.Write("a.proto", schema + "message M3000 {}");
  EXPECT_EQ(workspace.Protoc({"-I.", "a.proto"}).status, 0);
}

TEST(OptionsFile, PatternsAreShellWildcards) {
  using generator::MatchesPattern;
  EXPECT_TRUE(MatchesPattern("*.*bytes", "a.b.req_bytes"));
  EXPECT_TRUE(MatchesPattern("a?c*", "abc"));
  EXPECT_TRUE(MatchesPattern("[a-c]x[!0-9]", "bxy"));
  EXPECT_FALSE(MatchesPattern("[a-c]x[!0-9]", "bx5"));
  EXPECT_FALSE(MatchesPattern("[a-c]", "d"));
  EXPECT_FALSE(MatchesPattern("*.name", "A.names"));
  EXPECT_FALSE(MatchesPattern("A.name", "p.A.name"));
}

TEST(OptionsFile, TakesEveryOptionOfNanopbProto) {
  std::set<std::string> declared;
  generator::Sources sources({});
  for (const std::string_view line : generator::Split(sources.Open("nanopb.proto").text, "\n")) {
    if (line.starts_with("  optional ") || line.starts_with("  repeated ")) {
      declared.emplace(generator::Split(generator::Trim(line), " ")[2]);
    }
  }
  std::set<std::string> known;
  for (const auto& row : generator::NanopbOptions()) known.emplace(row.name);
  EXPECT_EQ(known, declared);
}

TEST(SchemaFaults, AnInitMayNotSetAnExtension) {
  const Workspace workspace;
  workspace.Write("a.proto", R"(syntax = "proto2"; import "warren/options.proto";
message P { extensions 5; }
extend P { optional int32 extra = 5; }
message A { required P p = 1 [(warren.field).init = "[extra]: 1"]; })");
  EXPECT_THAT(FaultsOf(workspace), warren::test::HasPattern("a.proto:4:[^\n]*extra[^\n]*W0114"));
}

TEST(SchemaFolders, HoldFilesInAnyCaseAndBehindLinksEachOnce) {
  const Workspace workspace;
  workspace.Write("proto/Upper.PROTO", "syntax = 'proto3'; message Upper { string s = 1; }");
  workspace.Write("proto/Upper.OPTIONS", "Upper.s max_size:8");
  workspace.Write("pack/unused.proto", "syntax = 'proto3'; message Unused {}");
  workspace.Write("pack/used.proto", "syntax = 'proto3'; message Used {}");
  workspace.Write("proto/user.proto",
                  "syntax = 'proto3'; import 'second/used.proto'; message User { Used u = 1; }");
  test::MakeLink("../pack", workspace.Path("proto/first"));
  test::MakeLink("../pack", workspace.Path("proto/second"));
  const auto loaded = generator::LoadSchemaFolders({workspace.Path("proto")});
  ASSERT_TRUE(loaded) << loaded.ToString();
  const TypeInfo* upper = loaded->schema.Find(TypeIdOf("Upper"));
  ASSERT_NE(upper, nullptr);
  EXPECT_EQ(upper->fields[0].max_size, 8U);
  EXPECT_NE(loaded->schema.Find(TypeIdOf("Unused")), nullptr);
  EXPECT_EQ(workspace.Warren({"check", "proto/first/unused.proto", "proto/Upper.PROTO"}).status, 0);
}

}  // namespace
}  // namespace warren::test
