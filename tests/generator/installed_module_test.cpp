#include <gmock/gmock.h>

#include "generator/workspace.h"
#include "platform/host.h"

namespace warren::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kPreamble = R"(cmake_minimum_required(VERSION 3.25)
project(Sample CXX)
find_package(Warren REQUIRED)
)";

class InstalledModule : public testing::Test {
 protected:
  void CMake(std::vector<std::string> words) const {
    words.insert(words.begin(), WARREN_CMAKE);
    const Outcome run = workspace_.Run(words);
    ASSERT_EQ(run.status, 0) << run.out << run.err;
  }

  void Build(const std::string& project, std::vector<std::string> settings) const {
    settings.insert(settings.end(), {"-S" + project, "-B" + project + "/build",
                                     std::string("-DCMAKE_CXX_COMPILER=") + WARREN_COMPILER,
                                     std::string("-DCMAKE_CXX_FLAGS=") + WARREN_CXX_FLAGS,
                                     "-DCMAKE_PREFIX_PATH=" + workspace_.Path("prefix")});
    ASSERT_NO_FATAL_FAILURE(CMake(settings));
    CMake({"--build", project + "/build"});
  }

  Workspace workspace_;
};

TEST_F(InstalledModule, LendsItsSchemasTemplatesAndSystemsToACrossCompiledGame) {
  workspace_.Write("parts/CMakeLists.txt", std::string(kPreamble) + R"(
    warren_add_module(parts PROTO_PATH proto PROTOS proto/wheel.proto SOURCES unreferenced.cpp
                      TEMPLATES entities DEFAULTS defaults.yml SCRIPTS scripts)
    warren_install_module(parts EXPORT Parts)
    install(EXPORT Parts NAMESPACE acme:: FILE PartsConfig.cmake DESTINATION lib/cmake/Parts))");
  workspace_.Write("parts/proto/wheel.proto",
                   "syntax = 'proto3'; package Components; message Wheel { string make = 1; }");
  workspace_.Write("parts/proto/wheel.options", "*.make max_size:8");
  workspace_.Write("parts/defaults.yml", "Wheel: {make: Acme}");
  workspace_.Write("parts/scripts/roll.lua", "return");
  workspace_.Write("parts/pack/Plain.yml", "Wheel:");
  workspace_.Write("parts/entities/Base.yml", "Inherits: linked/Plain");
  test::MakeLink("../pack", workspace_.Path("parts/entities/linked"));
  workspace_.Write("parts/unreferenced.cpp",
                   "#include <cstdio>\nstatic const int kRan = std::puts(\"linked whole\");\n");
  workspace_.Write("game/CMakeLists.txt", std::string(kPreamble) + R"(
    find_package(Parts REQUIRED)
    warren_add_module(game PROTOS car.proto TEMPLATES entities DEPENDS acme::parts)
    add_executable(app main.cpp)
    target_link_libraries(app PRIVATE game))");
  workspace_.Write("game/car.proto",
                   "syntax = 'proto3'; package Components; import 'wheel.proto'; "
                   "message Car { Wheel spare = 1; }");
  workspace_.Write("game/entities/Car.yml", "Inherits: Base\nCar:\n");
  workspace_.Write("game/main.cpp", R"(#include <cstdio>
    #include "car.warren.h"
    #include "game.module.h"
    int main() {
      const auto& game = warren::detail::InfoOf(warren::modules::game());
      std::printf("%s %zu %d", game.dependencies[0]->name.data(), sizeof(Components::Car{}.spare),
                  game.templates[0].find("Acme") != std::string_view::npos);
    })");

  ASSERT_NO_FATAL_FAILURE(
      CMake({"--install", WARREN_BUILD_DIR, "--prefix", workspace_.Path("prefix")}));
  ASSERT_NO_FATAL_FAILURE(Build("parts", {}));
  ASSERT_NO_FATAL_FAILURE(
      CMake({"--install", "parts/build", "--prefix", workspace_.Path("prefix")}));
  std::filesystem::remove_all(workspace_.Path("parts"));
  // A cross-compiled package has no tools of its own.
  std::filesystem::rename(workspace_.Path("prefix/bin"), workspace_.Path("host"));
  for (const std::string& name : FilesBelow(workspace_.Path("prefix"), "/tools.cmake")) {
    std::filesystem::remove(workspace_.Path("prefix/" + name));
  }
  ASSERT_NO_FATAL_FAILURE(Build(
      "game", {"-DCMAKE_SYSTEM_NAME=Linux", "-DWARREN_HOST_TOOLS=" + workspace_.Path("host")}));
  EXPECT_THAT(workspace_.Read("game/build/.warren/game/settings.txt"),
              HasSubstr("--dependency-scripts=" +
                        workspace_.Path("prefix/share/warren/modules/parts/scripts")));
  EXPECT_TRUE(workspace_.Has("prefix/share/warren/modules/parts/scripts/roll.lua"));
  EXPECT_EQ(workspace_.Run({"game/build/app"}).out, "linked whole\nparts 8 1");
  EXPECT_THAT(workspace_.Run({WARREN_CMAKE, "game/build", "-DWARREN_HOST_TOOLS="}).err,
              HasSubstr("set WARREN_HOST_TOOLS"));
}

}  // namespace
}  // namespace warren::test
