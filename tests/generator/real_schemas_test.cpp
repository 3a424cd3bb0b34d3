// What schemas that were written for nanopb and protobuf have in them.

#include <gmock/gmock.h>

#include "generator/load/load_schema.h"
#include "generator/model/cpp_names.h"
#include "generator/model/strings.h"
#include "generator/protobuf/editions.h"
#include "generator/workspace.h"
#include "warren/codec.h"

namespace warren::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

TEST(OptionsFile, TakesWhatProtobufsTextFormatDoes) {
  const Workspace workspace;
  workspace.Write("radio.proto", R"(syntax = "proto3";
    message Radio { uint32 channel = 1; string name = 2; bytes key = 3; repeated int32 hops = 4; })");
  workspace.Write("radio.options", R"(*Radio.channel int_size:8
Radio.name max_size: 4 max_size : 010   // The later one, in octal.
Radio.key  max_size:0x10, fixed_length:t;
Radio.hops max_count:3 int_size:IS_16
radio.proto include:["a" ".h", 'b\x2eh'] decoder:"say \" # this"
)");
  const auto loaded = generator::LoadSchemaFolders({workspace.Path(".")});
  ASSERT_EQ(loaded.ToString(), "");
  const auto fields = loaded->schema.Find(TypeIdOf("Radio"))->fields;
  EXPECT_EQ(fields[0].bits, 8);
  EXPECT_EQ(fields[1].max_size, 8U);
  EXPECT_TRUE(fields[2].max_size == 16 && fields[2].fixed_length);
  EXPECT_TRUE(fields[3].max_count == 3 && fields[3].bits == 16);
  ASSERT_EQ(workspace.Protoc({"-I.", "radio.proto"}).status, 0);
  EXPECT_THAT(workspace.Read("out/radio.warren.h"),
              HasSubstr("#include \"a.h\"\n#include \"b.h\""));
}

TEST(OptionsFile, TakesEveryKindOfLineEnd) {
  const Workspace workspace;
  workspace.Write("a.proto", "syntax = 'proto3'; message A { int32 x = 1; int32 y = 2; }");
  workspace.Write("a.options", "# Widths\rA.x int_size:8\r\nA.y int_size:16\r");
  const auto loaded = generator::LoadSchemaFolders({workspace.Path(".")});
  ASSERT_EQ(loaded.ToString(), "");
  const auto fields = loaded->schema.Find(TypeIdOf("A"))->fields;
  EXPECT_TRUE(fields[0].bits == 8 && fields[1].bits == 16);
}

TEST(Editions, GenerateOrAreNamedByTheOnlyError) {
  const Workspace workspace;
  workspace.Write("a.proto", "syntax = 'proto3'; import 'hp.proto'; message A { Hp hp = 1; }");
  workspace.Write("hp.proto", R"(// Hit points.
edition = "2023";
enum Shut { option features.enum_type = CLOSED; SHUT = 1; }
message Hp {
  int32 max = 1;
  int32 now = 2 [features.field_presence = IMPLICIT];
  Shut shut = 3 [features.field_presence = LEGACY_REQUIRED];
})");
  const auto loaded = generator::LoadSchemaFolders({workspace.Path(".")});
  if (!generator::kHasEditions) {
    EXPECT_THAT(loaded.ToString(),
                ContainsRegex("hp.proto:2:1: error: .*no editions.*27 or later"));
    EXPECT_EQ(loaded.Diagnostics().size(), 1U);
    return;
  }
  ASSERT_EQ(loaded.ToString(), "");
  const auto fields = loaded->schema.Find(TypeIdOf("Hp"))->fields;
  EXPECT_EQ(fields[0].shape, FieldShape::kOptional);
  EXPECT_EQ(fields[1].shape, FieldShape::kSingle);
  EXPECT_TRUE(fields[2].shape == FieldShape::kSingle && !fields[2].enumeration->open);
  EXPECT_EQ(workspace.Protoc({"-I.", "hp.proto"}).err, "");
}

TEST(OpenEnum, KeepsAnUnknownValueThatAClosedOneRefuses) {
  const Workspace project;
  project.Write("proto/open.proto", R"(syntax = "proto3"; package g.Components;
    enum Tone { LOW = 0; } message Open { Tone tone = 1; })");
  project.Write("proto/closed.proto", R"(syntax = "proto2"; package g.Components;
    enum Key { MINOR = 0; } message Closed { required Key key = 1; })");
  const auto loaded = generator::LoadSchemaFolders({project.Path("proto")});
  Value open(*loaded->schema.Find(TypeIdOf("g.Components.Open")));
  Value closed(*loaded->schema.Find(TypeIdOf("g.Components.Closed")));
  EXPECT_EQ(Decode("\x08\x07", open).ToString(), "");
  EXPECT_EQ(Encode(open), "\x08\x07");
  EXPECT_THAT(Decode("\x08\x07", closed).ToString(), HasSubstr("[W0306]"));
  project.Write("templates/A.yml", "Open: {tone: 7}");
  EXPECT_THAT(project.Warren({"show", "templates/A.yml"}).out, HasSubstr("tone: 7"));
}

constexpr std::string_view kStandardHeaders =
    "algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv "
    "chrono cinttypes climits clocale cmath compare complex concepts condition_variable "
    "coroutine csetjmp csignal cstdarg cstddef cstdint cstdio cstdlib cstring ctime cuchar "
    "cwchar cwctype deque exception filesystem forward_list fstream functional future iomanip "
    "ios iostream istream iterator latch limits list locale map memory memory_resource mutex "
    "new numbers numeric optional ostream queue random ranges ratio regex semaphore set "
    "shared_mutex span sstream stack stdexcept stop_token string string_view system_error "
    "thread tuple type_traits typeinfo unordered_map unordered_set utility valarray variant "
    "vector version sys/stat.h ";

TEST(MacroNames, EveryOneOfTheStandardHeadersAndWarrensIsEscaped) {
  const Workspace workspace;
  std::string source = "#include <warren/system.h>\n";
  for (const std::string_view header : generator::Split(kStandardHeaders, " ")) {
    if (!header.empty()) source += Cat("#include <", header, ">\n");
  }
  workspace.Write("all.cpp", source);
  const Outcome listed = workspace.Compile(
      {"-dM", "-E", "-I" WARREN_BUILD_DIR "/runtime/core/core.warren", "all.cpp"});
  ASSERT_THAT(listed.out, HasSubstr("#define EXIT_SUCCESS ")) << listed.err;
  std::string missing;
  for (const std::string_view line : generator::Split(listed.out, "\n")) {
    const std::vector<std::string_view> words = generator::Split(line, " ");
    if (words.size() < 2) continue;
    const std::string_view name = words[1];
    const bool harmless = name.find('(') != name.npos || (words.size() == 3 && words[2] == name);
    if (!harmless && name[0] != '_' && generator::EscapeName(name) == name) {
      missing += Cat(name, " ");
    }
  }
  EXPECT_EQ(missing, "") << "add these to generator/model/macro_names.inc";
}

TEST(OptionsFile, ARuleForAOneofMatchesItAndIsToldThatItDoesNothing) {
  const Workspace workspace;
  workspace.Write("proto/a.proto",
                  "syntax = 'proto3'; package p; message M { oneof o { int32 z = 1; } }");
  workspace.Write("proto/a.options", "*.o anonymous_oneof:true\np.M.o max_size:8\n");
  const std::string said = workspace.Warren({"check"}).err;
  EXPECT_THAT(said, HasSubstr("'anonymous_oneof' has no effect in Warren"));
  EXPECT_THAT(said, HasSubstr("'max_size' has no effect here"));
  EXPECT_THAT(said, testing::Not(HasSubstr("matches nothing")));
}

TEST(MacroNames, CompileAfterTheHeadersThatDefineThem) {
  const Workspace workspace;
  workspace.Write("g.proto", R"(syntax = "proto2"; package g; import "nanopb.proto";
    option (nanopb_fileopt).long_names = false;
    enum Clock { CLOCK_GAME = 0; CLOCK_REALTIME = 1; }
    message SIGHUP { optional int32 si_pid = 1; required Clock clock = 2 [default = CLOCK_REALTIME]; })");
  workspace.Write("main.cpp", R"(#include <csignal>
    #include <ctime>
    #include "g.warren.h"
    static_assert(g::SIGHUP_{}.clock == g::CLOCK_REALTIME_ && g::SIGHUP_{}.si_pid_ == 0);)");
  ASSERT_EQ(workspace.Protoc({"-I.", "g.proto"}).status, 0);
  const Outcome built = workspace.Compile({"-fsyntax-only", "main.cpp"});
  EXPECT_EQ(built.status, 0) << built.err;
}

}  // namespace
}  // namespace warren::test
