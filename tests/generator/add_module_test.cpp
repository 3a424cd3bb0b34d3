#include <gmock/gmock.h>

#include "generator/workspace.h"

namespace warren::test {
namespace {

using testing::HasSubstr;

/// What CMake says of the calls, on one line.
std::string Refusal(const std::string& calls) {
  const Workspace workspace;
  workspace.Write("proto/a.proto", "");
  workspace.Write("b.proto", "");
  workspace.Write("CMakeLists.txt",
                  "cmake_minimum_required(VERSION 3.25)\nproject(Game NONE)\ninclude(\"" +
                      SourcePath("tools/cmake/WarrenAddModule.cmake").string() + "\")\n" + calls);
  const Outcome run = workspace.Run({WARREN_CMAKE, "-S.", "-Bbuild"});
  EXPECT_NE(run.status, 0);
  std::string words;
  for (const char c : run.err) {
    const bool is_space = c == ' ' || c == '\n';
    if (!is_space || !words.ends_with(' ')) words += is_space ? ' ' : c;
  }
  return words;
}

TEST(AddModule, RefusesAnUnknownKeywordWhereverItIs) {
  EXPECT_THAT(Refusal("warren_add_module(game TEMPLATE x)"),
              HasSubstr("unknown argument 'TEMPLATE'"));
  EXPECT_THAT(Refusal("warren_add_module(game SOURCES a.cpp TEMPLATE x)"),
              HasSubstr("unknown argument 'TEMPLATE'"));
}

TEST(AddModule, RefusesAMissingFolder) {
  EXPECT_THAT(Refusal("warren_add_module(game TEMPLATES gone)"), HasSubstr("gone' does not exist"));
}

TEST(AddModule, RefusesAFileForAFolder) {
  EXPECT_THAT(Refusal("warren_add_module(game SCRIPTS b.proto)"),
              HasSubstr("SCRIPTS takes folders, but"));
}

TEST(AddModule, RefusesASchemaOutsideItsImportRoots) {
  EXPECT_THAT(Refusal("warren_add_module(game PROTO_PATH proto PROTOS b.proto)"),
              HasSubstr("is not a .proto file below a PROTO_PATH folder"));
}

TEST(AddModule, RefusesTheNameOfWarrensOwnModule) {
  EXPECT_THAT(Refusal("warren_add_module(core)"), HasSubstr("choose another name"));
}

TEST(AddModule, RefusesAModuleThatIsDeclaredOrLinkedAfterItsUsers) {
  const std::string refusal = "DEPENDS led to the module base only after this call";
  EXPECT_THAT(Refusal("warren_add_module(game DEPENDS base)\nwarren_add_module(base)"),
              HasSubstr(refusal));
  EXPECT_THAT(Refusal("warren_add_module(game DEPENDS $<BUILD_INTERFACE:$<1:base>>)\n"
                      "warren_add_module(base)"),
              HasSubstr(refusal));
  EXPECT_THAT(Refusal("warren_add_module(base)\nadd_library(engine INTERFACE)\n"
                      "warren_add_module(game DEPENDS engine)\n"
                      "target_link_libraries(engine INTERFACE base)"),
              HasSubstr(refusal));
}

TEST(AddModule, RefusesASchemaThatWouldHideADependencys) {
  EXPECT_THAT(
      Refusal("add_library(base INTERFACE)\n"
              "set_target_properties(base PROPERTIES WARREN_MODULE base WARREN_PROTOS b.proto)\n"
              "warren_add_module(game PROTOS b.proto DEPENDS base)"),
      HasSubstr("game and base both have a schema 'b.proto'"));
}

}  // namespace
}  // namespace warren::test
