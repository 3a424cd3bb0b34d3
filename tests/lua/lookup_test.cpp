// Where a script comes from, and when its file is read.

#include <filesystem>

#include "generator/workspace.h"
#include "lua/stage.h"
#include "platform/host.h"

namespace stage {
namespace {

using detail::ModuleInfo;
using testing::AllOf;

constexpr double kEveryUpdate = 1e-12;

std::string Saying(const std::string& word) { return "function Run() print('" + word + "') end"; }

class LuaLookup : public Stage {
 public:
  /// What one update prints, or reports, with a new entity that has the script.
  std::string Try(const std::string& filename) {
    const Entity entity = Attach(world.Root(), filename);
    std::string said = Step();
    world.Destroy(entity);
    return said;
  }
  std::string Step() {
    world.Update(0);
    std::string said = Heard();
    for (const std::string& line : Printed()) said += line;
    return said;
  }

  test::Workspace workspace;
};

TEST_F(LuaLookup, ListingTheModuleIsEnough) {
  const Result<Entity> entity = world.SpawnEntityFromTemplate(
      EntityPatch(TransformComponent{}, ScriptComponent{"deep/move.lua"}).Send(Ping{6}),
      world.Root());
  world.Update(0);
  EXPECT_EQ(world.Get<TransformComponent>(*entity)->position.x, 6);
}

TEST_F(LuaLookup, TheBuildEmbedsEachLuaFileExactlyAndAnEarlierFolderWins) {
  std::vector<std::string_view> names;
  for (const auto& script : detail::InfoOf(modules::stage()).scripts) names.push_back(script.name);
  EXPECT_THAT(names, ElementsAre("deep/move.lua", "empty.lua", "twice.lua"));
  ConfigureScripts(world, options);
  EXPECT_EQ(Try("empty.lua"), "");
  EXPECT_EQ(Try("twice.lua"), "first \"\\n\" ?\?/ )warren\" 戦車戦車戦車戦車戦車戦車戦車戦車戦車");
  EXPECT_THAT(Try("twise.lua"), HasSubstr("no such script; did you mean 'twice.lua'? [W0701]"));
}

TEST_F(LuaLookup, LiveEditingReadsTheFoldersOfTheBuildAndFindsNothingThatItLeftOut) {
  options.watch_seconds = kEveryUpdate;
  ConfigureScripts(world, options);
  EXPECT_THAT(Try("twice.lua"), testing::StartsWith("first"));
  for (const char* name : {"notes.txt", ".hidden.lua", "./twice.lua", "deep//move.lua"}) {
    EXPECT_THAT(Try(name), HasSubstr("[W0701]")) << name;
  }
  const Entity misfit = Attach(world.Root(), "deep/move.lua");
  world.SendNow(misfit, Ping{});
  EXPECT_THAT(Heard(), HasSubstr("tests/lua/scripts/first/deep/move.lua:1: error"));
}

TEST_F(LuaLookup, TheCurrentFolderIsNotSearched) {
  workspace.Write("stray.lua", Saying("stray"));
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(workspace.Path(""));
  const std::string said = Try("stray.lua");
  std::filesystem::current_path(before);
  EXPECT_THAT(said, HasSubstr("put it below a module's SCRIPTS [W0701]"));
}

TEST_F(LuaLookup, SourcesHideTheFolderWhichHidesTheModules) {
  workspace.Write("twice.lua", Saying("folder"));
  options.folder = workspace.Path("");
  Write("twice.lua", Saying("sources"));
  EXPECT_EQ(Try("twice.lua"), "sources");
  options.sources.clear();
  ConfigureScripts(world, options);
  EXPECT_EQ(Try("twice.lua"), "folder");
  EXPECT_EQ(Try("empty.lua"), "");
}

TEST_F(LuaLookup, UpdateNoticesAFileThatAppearsChangesAndGoes) {
  options.folder = workspace.Path("assets");
  options.watch_seconds = kEveryUpdate;
  ConfigureScripts(world, options);
  Attach(world.Root(), "a.lua");
  Attach(world.Root(), "a.lua");
  const std::string report = Step();
  EXPECT_THAT(report, AllOf(HasSubstr("a.lua: error"), HasSubstr("assets'"), HasSubstr("[W0701]")));
  EXPECT_EQ(report.find("[W0701]"), report.rfind("[W0701]"));
  EXPECT_EQ(Step(), "");
  workspace.Write("assets/a.lua", "\xEF\xBB\xBF" + Saying("a"));
  EXPECT_EQ(Step(), "aa");
  workspace.Write("assets/a.lua", Saying("b"));
  EXPECT_EQ(Step(), "bb");
  std::filesystem::remove(workspace.Path("assets/a.lua"));
  EXPECT_THAT(Step(), AllOf(HasSubstr("[W0701]"), testing::EndsWith("bb")));

  options.watch_seconds = 0;
  ConfigureScripts(world, options);
  workspace.Write("assets/a.lua", Saying("c"));
  EXPECT_EQ(Step(), "bb");
  EXPECT_TRUE(ConfigureScripts(world, options));
  EXPECT_EQ(Step(), "cc");
}

TEST_F(LuaLookup, RefusesBytecodeAndFilesOutsideTheFolder) {
  workspace.Write("outside.lua", Saying("outside"));
  workspace.Write("assets/binary.lua", "\x1bLuaT");
  workspace.Write("assets/folder.lua/inner.lua", "");
  options.folder = workspace.Path("assets");
  ConfigureScripts(world, options);
  for (const std::string& name : {std::string("../outside.lua"), workspace.Path("outside.lua")}) {
    EXPECT_THAT(Try(name), AllOf(HasSubstr("must be relative"), testing::EndsWith("[W0701]\n")));
  }
  EXPECT_THAT(Try("folder.lua"), HasSubstr("not a regular file [W0701]"));
  EXPECT_THAT(Try("binary.lua"), AllOf(HasSubstr("binary chunk"), HasSubstr("[W0702]")));
}

/// A module as `SCRIPTS` makes it. Its one script, a.lua, says the module's name.
struct Scripted {
  Scripted(const char* name, std::string path, const Scripted* base = nullptr)
      : text(Saying(name)), folder(std::move(path)) {
    needs.push_back(&detail::InfoOf(modules::lua()));
    if (base != nullptr) needs.push_back(&base->info);
    info = {.name = name,
            .dependencies = needs,
            .scripts = {&script, 1},
            .systems = &systems,
            .script_folders = {&folder_view, 1}};
  }

  std::string text;
  std::string folder;
  std::string_view folder_view = folder;
  detail::EmbeddedScript script = {"a.lua", text};
  detail::SystemList systems;
  std::vector<const ModuleInfo*> needs;
  ModuleInfo info;
};

/// A world whose root runs a script.
class Player {
 public:
  Player(std::vector<Module> modules, double watch_seconds,
         const ScriptComponent& script = {"a.lua"})
      : world_({.modules = std::move(modules),
                .on_diagnostic = [this](const Diagnostic& fault) { said_ += fault.ToString(); }}) {
    ConfigureScripts(world_, {.watch_seconds = watch_seconds,
                              .on_print = [this](std::string_view line) { said_ += line; }});
    world_.Add(world_.Root(), script);
  }
  std::string Step() {
    world_.Update(0);
    return std::exchange(said_, {});
  }

 private:
  std::string said_;
  World world_;
};

TEST_F(LuaLookup, AModuleShadowsItsDependencyButNotAStranger) {
  const Scripted base("base", workspace.Path("gone"));
  const Scripted game("game", workspace.Path("gone"), &base);
  const Scripted other("other", workspace.Path("gone"));
  EXPECT_EQ(Player({Module(base.info), Module(game.info)}, 0).Step(), "game");
  EXPECT_EQ(Player({Module(game.info), Module(base.info)}, kEveryUpdate).Step(), "game");
  EXPECT_THAT(Player({Module(game.info), Module(other.info)}, 0).Step(),
              HasSubstr("the modules game and other both have this script"));
}

TEST_F(LuaLookup, OnlyLiveEditingFollowsAModulesFolderAndNeverFallsBackOnTheBuildsCopy) {
  const Scripted game("built", workspace.Path("scripts"));
  workspace.Write("scripts/a.lua", Saying("edited"));
  Player shipped({Module(game.info)}, 0);
  Player live({Module(game.info)}, kEveryUpdate);
  EXPECT_EQ(live.Step(), "edited");
  workspace.Write("scripts/a.lua", Saying("again"));
  EXPECT_EQ(live.Step(), "again");
  EXPECT_EQ(shipped.Step(), "built");
  std::filesystem::remove(workspace.Path("scripts/a.lua"));
  EXPECT_THAT(live.Step(), testing::EndsWith("[W0701]again"));
}

TEST_F(LuaLookup, LiveEditingFollowsLinkedFoldersAndTakesAnyCase) {
  const Scripted game("built", workspace.Path("scripts"));
  workspace.Write("scripts/a.lua", "");
  workspace.Write("pack/b.LUA", Saying("found"));
  test::MakeLink("../pack", workspace.Path("scripts/linked"));
  EXPECT_EQ(Player({Module(game.info)}, kEveryUpdate, {"linked/b.LUA"}).Step(), "found");
}

TEST_F(LuaLookup, LiveEditingGivesAFolderOneNameAsTheBuildDoes) {
  const Scripted game("built", workspace.Path("scripts"));
  workspace.Write("scripts/real/b.lua", Saying("found"));
  test::MakeLink("real", workspace.Path("scripts/linked"));
  EXPECT_EQ(Player({Module(game.info)}, kEveryUpdate, {"real/b.lua"}).Step(), "found");
  EXPECT_THAT(Player({Module(game.info)}, kEveryUpdate, {"linked/b.lua"}).Step(),
              HasSubstr("W0701"));
}

}  // namespace
}  // namespace stage
