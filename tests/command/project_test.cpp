#include <gmock/gmock.h>
#include <unistd.h>

#include <chrono>

#include "generator/workspace.h"

// A project that CMake configures with this build's tools. No C++ is compiled.
namespace warren::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class BuiltProject : public testing::Test {
 protected:
  BuiltProject() {
    project.Write("game/CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.25)
project(Game LANGUAGES CXX)
include("${CHECKOUT}/tools/cmake/WarrenAddModule.cmake")
add_library(warren::core INTERFACE IMPORTED)
set_target_properties(warren::core PROPERTIES
  WARREN_MODULE core WARREN_PROTOS "warren/components.proto;warren/script.proto")
warren_add_module(base PROTO_PATH schemas PROTOS schemas/components.proto
  TEMPLATES parts DEFAULTS base.yml SCRIPTS shared)
warren_add_module(play TEMPLATES units SCRIPTS scripts MODELS art LIMITS max_entities=2
  IMPORTERS "rig=test -f CMakeCache.txt && $<1:cp>" DEPENDS base)
add_custom_target(generated DEPENDS base.warren/components.warren.h
  play.warren/warren_module_templates_play.cpp play.warren/warren_module_scripts_play.cpp)
)cmake");
    WriteSchema("optional int32 power = 1;");
    project.Write("game/schemas/unlisted.proto", "This is no part of the game.");
    project.Write("game/base.yml", "Engine: {power: 7}");
    project.Write("game/parts/Car.yml", "Engine:");
    project.Write("game/units/Car.yml", "Inherits: base:Car\nScript: {filename: idle.lua}");
    project.Write("game/shared/idle.lua", "\xEF\xBB\xBF-- Saved on Windows.\r\n");
    project.Write("game/scripts/guard.lua", "function Start() end");
    project.Write("game/art/notes.txt", "");
  }

  void WriteSchema(const std::string& fields) const {
    project.Write(
        "game/schemas/components.proto",
        "syntax = \"proto2\";\npackage game.Components;\nmessage Engine {\n" + fields + "\n}\n");
  }

  void Configure(const std::string& build = "game/build",
                 const std::string& generator = "Ninja") const {
    const Outcome run =
        project.Run({WARREN_CMAKE, "-G" + generator, "-Sgame", "-B" + build,
                     std::string("-DCMAKE_CXX_COMPILER=") + WARREN_COMPILER,
                     "-DCHECKOUT=" + SourcePath("").string(),
                     "-DWARREN_HOST_TOOLS=" + fs::path(WARREN_COMMAND).parent_path().string()});
    ASSERT_EQ(run.status, 0) << run.err;
  }

  Outcome Build() const { return project.Run({"ninja", "-Cgame/build", "-k0", "generated"}); }

  Outcome In(const std::string& folder, const std::string& words) const {
    return project.Run({"sh", "-c", "cd \"$1\" && \"$0\" " + words, WARREN_COMMAND, folder});
  }

 public:
  Workspace project;
};

TEST_F(BuiltProject, TheVerbsUseItsSettingsFromAnyFolder) {
  Configure("game/out/build/debug");
  for (const char* folder : {"game", "game/art", "game/out/build/debug/CMakeFiles"}) {
    const Outcome run = In(folder, "check");
    EXPECT_EQ(run.out + run.err, "Checked the schemas, 2 templates and 2 scripts.\n") << folder;
  }
  EXPECT_THAT(In("game/units", "show Car.yml --origins").out,
              HasSubstr("power: 7  # ../base.yml:1"));
  for (const char* verb : {"json-schema", "lock"}) {
    EXPECT_THAT(In("game/art", verb).out, HasSubstr("game.Components.Engine")) << verb;
  }
  EXPECT_EQ(In("game/art", "compile ../units/Car.yml -o Car.vent").status, 0);
  EXPECT_EQ(In("game", "check schemas/components.proto").status, 0);
  EXPECT_THAT(In("game", "check schemas/unlisted.proto").err, HasSubstr("under PROTOS"));
  project.Write("game/out/build/debug/play.systems",
                "magic: 'warren-systems' version: 1 system {name: 'Drive'}");
  project.Write("game/out/build/debug/other.systems", "");
  EXPECT_THAT(In("game/units", "explain Car.yml").out, HasSubstr("Drive"));

  project.Write("game/mod/Van.yml", "Inherits: play:Car");
  EXPECT_THAT(In("game/mod", "show Van.yml").out,
              AllOf(HasSubstr("power: 7"), HasSubstr("idle.lua")));
  project.Write("game/units/Big.yml", "Children: [{}, {}]");
  EXPECT_THAT(In("game", "check").err,
              AllOf(StartsWith("units/Big.yml:1"), HasSubstr("max_entities")));
  EXPECT_EQ(In("game", "check --limit max_entities=3").status, 0);
  EXPECT_EQ(In("game", "check --target base").status, 0);
  EXPECT_THAT(In("game", "check --target bass").err, HasSubstr("it has base, play [W0903]"));

  ASSERT_EQ(In("game/art", "lock -o ../schema.lock").status, 0);
  WriteSchema("optional string power = 1;");
  EXPECT_THAT(In("game/units", "compat ../schema.lock").err, HasSubstr("power"));
  WriteSchema("optional Absent power = 1;");
  const std::string faults = In("game", "check").err;
  ASSERT_THAT(faults, HasSubstr("[W0101]"));
  EXPECT_EQ(faults.find("[W0101]"), faults.rfind("[W0101]"));
}

TEST_F(BuiltProject, AModuleWithItsOwnProtoFolderIsAProjectToo) {
  project.Write("game/CMakeLists.txt",
                project.Read("game/CMakeLists.txt") + "add_subdirectory(tool)");
  project.Write("game/tool/CMakeLists.txt",
                "warren_add_module(tool PROTO_PATH proto PROTOS proto/components.proto)");
  project.Write("game/tool/proto/components.proto", R"(syntax = "proto2"; package tool.Components;
      import "nanopb.proto";
      message Brush { option (nanopb_msgopt).has_onloaded = true; })");
  Configure();
  EXPECT_EQ(In("game", "check").status, 0);
  EXPECT_THAT(In("game", "lock").err, HasSubstr("base and tool each have a schema"));
  const std::string lock = In("game/tool", "lock").out;
  EXPECT_THAT(lock, AllOf(HasSubstr("Brush"), Not(HasSubstr("Engine"))));
  EXPECT_EQ(lock, In("game/tool", "lock --proto proto").out);
  EXPECT_THAT(In("game/art", "stubs").err, HasSubstr("choose it with --target"));
  EXPECT_EQ(In("game/art", "stubs --target tool").status, 0);
  EXPECT_THAT(project.Read("game/tool/src/components.hooks.cpp"), HasSubstr("Brush"));
}

TEST_F(BuiltProject, AnImporterRunsInTheBuildFolder) {
  if (!WARREN_READS_GLTF) GTEST_SKIP() << "nlohmann_json is absent";
  Configure("beside");
  project.Write("game/art/a.rig", R"({"asset": {"version": "2.0"}, "nodes": [{"name": "hip"}],
                                      "skins": [{"joints": [0]}]})");
  project.Write("game/units/Rig.yml", "Model: {name: a.rig}");
  EXPECT_THAT(In("game/units", "show Rig.yml").out, HasSubstr("name: hip"));
}

TEST_F(BuiltProject, OnlySettingsThatBelongToTheFolderAreUsed) {
  Configure();
  project.Write("game/mod/templates/Van.yml", "Lifetime:");
  EXPECT_EQ(In("game/mod", "check").out, "Checked the schemas and 1 template.\n");
  EXPECT_EQ(In("game", "check --templates mod/templates").out,
            "Checked the schemas and 1 template.\n");
  EXPECT_EQ(In("game", "check --templates units --build build").status, 2);

  project.CopyIn(project.Path("game"), "copy");
  for (const char* words : {"check", "show units/Car.yml", "json-schema"}) {
    const Outcome run = In("copy", words);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err,
                AllOf(HasSubstr("configured for another folder"), HasSubstr("CMake again")));
  }
  EXPECT_THAT(In(".", "check copy/units").err, HasSubstr("configured for another folder"));
  EXPECT_THAT(In("copy", "check --build build").err, HasSubstr("[W0909]"));
  EXPECT_EQ(In("copy", "check --build ../game/build").status, 0);

  const fs::path index = project.Path("game/build/.warren/modules.txt");
  fs::last_write_time(index, fs::last_write_time(index) - std::chrono::hours(1));
  EXPECT_THAT(In("game", "lock").err,
              AllOf(StartsWith("CMakeLists.txt: warning"), HasSubstr("[W0910]")));
  project.Write("game/build/.warren/play/settings.txt", "--from-the-future");
  EXPECT_THAT(In("game", "check").err, HasSubstr("run CMake again [W0909]"));
#if defined(__unix__)
  // Only root can give a folder away.
  if (chown(index.parent_path().c_str(), geteuid() + 1, getegid()) == 0) {
    EXPECT_THAT(In("game", "check").err, HasSubstr("nothing to check"));
  }
#endif
}

TEST_F(BuiltProject, ANamedFileLeadsToItsProject) {
  EXPECT_THAT(In("game", "check parts/Car.yml").err,
              HasSubstr("no schemas of the project were loaded"));
  for (const char* verb : {"json-schema", "lua-annotations"}) {
    const Outcome run = In("game", verb);
    EXPECT_EQ(run.status, 2);
    EXPECT_THAT(run.err, HasSubstr("run CMake"));
  }
  Configure();
  project.Write("other/proto/a.proto", "syntax = 'proto3';");
  EXPECT_THAT(In(".", "show game/units/Car.yml").out, HasSubstr("power: 7"));
  EXPECT_THAT(In("other", "show ../game/units/Car.yml").out, HasSubstr("power: 7"));
  ASSERT_EQ(In("game", "lock -o schema.lock").status, 0);
  EXPECT_EQ(In(".", "compat game/schema.lock").err, "");
  EXPECT_THAT(In("other", "compat ../game/schema.lock").err, HasSubstr("Engine"));
  project.Write("mod/templates/Van.yml", "Engine:");
  EXPECT_THAT(In("game", "show ../mod/templates/Van.yml").out, HasSubstr("power: 7"));
}

TEST_F(BuiltProject, OneThatIsNotYetConfiguredIsFoundFromItsFoldersAndFiles) {
  project.Write("new/CMakeLists.txt", "");
  project.Write("new/src/main.cpp", "");
  project.Write("new/proto/a.proto", "syntax = 'proto3'; package a.Components; message Sail {}");
  project.Write("new/templates/Hull.yml", "Sail:");
  project.Write("new/templates/sea/Boat.yml", "Inherits: Hull");
  for (const char* folder : {"new/src", "new/templates/sea"}) {
    EXPECT_EQ(In(folder, "check").out, "Checked the schemas and 2 templates.\n");
    EXPECT_THAT(In(folder, "json-schema").out, HasSubstr("a.Components.Sail"));
  }
  EXPECT_THAT(In(".", "show new/templates/sea/Boat.yml").out, HasSubstr("Sail"));
}

TEST_F(BuiltProject, FaultsThatCMakeWouldMendSaySo) {
  project.Write("game/my options.cmake", "");
  project.Write("game/CMakeLists.txt",
                project.Read("game/CMakeLists.txt") + "include(\"my options.cmake\")");
  for (const char* generator : {"Ninja", "Unix Makefiles"}) {
    fs::remove_all(project.Path("game/build"));
    Configure("game/build", generator);
    EXPECT_EQ(In("game", "check").err, "");
    const fs::path included = project.Path("game/my options.cmake");
    const auto written = fs::last_write_time(included);
    fs::last_write_time(included, written + std::chrono::hours(1));
    EXPECT_THAT(In("game", "check").err,
                AllOf(StartsWith("my options.cmake: warning"), HasSubstr("[W0910]")));
    fs::last_write_time(included, written);
  }
  project.Write("game/units/Boat.yml", "Outrigger:");
  EXPECT_THAT(In("game", "check").err, HasSubstr("under PROTOS in CMake [W0204]"));
  fs::rename(project.Path("game/schemas/components.proto"), project.Path("game/schemas/new.proto"));
  EXPECT_THAT(In("game", "check").err, HasSubstr("change PROTOS and run CMake again"));
}

TEST_F(BuiltProject, TheBuildGivesChecksHintsAndKeepsTheEditorsFilesFresh) {
  Configure();
  WriteSchema("optional Vector3f thrust = 1;");
  const std::string said = In("game", "check").err;
  ASSERT_THAT(said, HasSubstr("warren/math.proto"));
  const Outcome failed = Build();
  EXPECT_NE(failed.status, 0);
  EXPECT_THAT(failed.out, HasSubstr(said));
  // The editor's files repeat what the generator's own step has said.
  EXPECT_THAT(project.Run({"ninja", "-Cgame/build", "base.warren/components.warren.h"}).out,
              HasSubstr(said));

  WriteSchema("optional int32 power = 1;");
  ASSERT_EQ(Build().status, 0);
  EXPECT_THAT(Build().out, HasSubstr("no work to do"));
  project.Write("game/units/Bad.yml", "Engine: {torqe: 1}");
  project.Write("game/schemas/components.proto", R"(syntax = "proto2"; package game.Components;
      import "nanopb.proto";
      message Engine {
        option (nanopb_msgopt).lua_generate = true;
        optional int32 power = 1;
        optional int32 torque = 2;
      })");
  EXPECT_THAT(Build().out, HasSubstr("did you mean 'torque'?"));
  for (const char* file : {"templates.schema.json", "warren.meta.lua"}) {
    EXPECT_THAT(project.Read(std::string("game/build/.warren/play/") + file), HasSubstr("torque"));
  }
}

TEST_F(BuiltProject, ScriptsAndTheirNamesAreChecked) {
  project.Write("game/units/Guard.yml", "Children:\n  - Script: {filename: gaurd.lua}");
  Configure();
  const Outcome warned = Build();
  EXPECT_EQ(warned.status, 0);
  EXPECT_THAT(warned.out, HasSubstr("Guard.yml:2:14: warning: there is no script 'gaurd.lua'; did "
                                    "you mean 'guard.lua'? [W0701]"));
  EXPECT_THAT(warned.out, Not(HasSubstr("idle.lua'")));
  fs::remove(project.Path("game/shared/idle.lua"));
  EXPECT_THAT(Build().out, HasSubstr("Car.yml:2:10: warning: there is no script 'idle.lua'"));

  if (!WARREN_CHECKS_LUA) GTEST_SKIP() << "Lua is absent";
  project.Write("game/scripts/guard.lua", "function Start()\r\n  local = 1\r\nend\r\n");
  const std::string fault = "scripts/guard.lua:2: error: <name> expected near '=' [W0702]";
  const Outcome failed = Build();
  EXPECT_NE(failed.status, 0);
  EXPECT_THAT(failed.out, HasSubstr(fault));
  EXPECT_THAT(In("game", "check").err, HasSubstr(fault));
  EXPECT_THAT(In("game", "check scripts/guard.lua").err, HasSubstr(fault));
}

}  // namespace
}  // namespace warren::test
