// How templates are saved, found and read, as opposed to what they say.
#include <gmock/gmock.h>

#include <clocale>
#include <cstdlib>
#include <locale>

#include "authoring/probe.h"
#include "authoring/workshop.h"
#include "platform/host.h"
#include "platform/pattern.h"
#include "warren/detail/show_template.h"
#include "warren/platform/path.h"
#include "warren/template_inputs.h"

namespace warren::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kClean = "Scalars:\n  text: é😀\n  f: 1.5\n";
constexpr std::u16string_view kWide = u"Scalars:\r\n  text: é😀\r\n  f: 1.5\r\n";

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit / 256 : unit % 256);
    bytes += static_cast<char>(big_endian ? unit % 256 : unit / 256);
  }
  return bytes;
}

std::string CompiledBytes(Workshop& shop, std::string_view text) {
  shop.Write("Main.yml", text);
  const Compilation result = shop.Compile("Main.yml");
  return result.status ? EncodeTemplate(result.templates.at(0)) : result.status.ToString();
}

TEST(TemplateFiles, EveryWayOfSavingGivesTheSameBytes) {
  Workshop shop;
  const std::string expected = CompiledBytes(shop, kClean);
  EXPECT_EQ(Probe(GarageSchema(), *DecodeTemplate(expected, "Main.vent"), ". Scalars.text"),
            "\"é😀\"");
  for (const std::string& saved : std::vector<std::string>{
           "\xEF\xBB\xBF" + std::string(kClean),
           "\xFF\xFE" + Utf16(kWide, false),
           "\xFE\xFF" + Utf16(kWide, true),
           "Scalars:\r\n  text: é😀\r\n  f: 1.5",
           "Scalars:\r  text: é😀\r  f: 1.5\r",
           "---  \n\nScalars:   \n  text: é😀  \n  f: 1.5 # half\n\n\n",
           "  Scalars:\n        text: 'é😀'\n        f: 1.5\n",
           "\n\t{\"Scalars\":{\"text\":\"é😀\",\"f\":1.5}}",
       }) {
    EXPECT_EQ(CompiledBytes(shop, saved), expected) << saved;
  }
}

TEST(TemplateFiles, TheOrderOfComponentsDoesNotShow) {
  Workshop shop;
  EXPECT_EQ(CompiledBytes(shop, "Flag:\nHealth:\nGun:"),
            CompiledBytes(shop, "Gun:\nHealth:\nFlag:"));
}

TEST(TemplateFiles, OtherEncodingsAndStrayCharactersAreLocatedErrors) {
  Workshop shop;
  EXPECT_THAT(CompiledBytes(shop, "Scalars:\n  text: caf\xE9\n"),
              warren::test::HasPattern(":2:12: error: .*not UTF-8.*W0201"));
  EXPECT_THAT(CompiledBytes(shop, "Flag:\n\x04Health:\n"),
              warren::test::HasPattern(":2:1: error: .*control character.*W0201"));
  EXPECT_THAT(CompiledBytes(shop, "Health:\n\xC2\xA0 max: 1\n"), HasSubstr("no-break space"));
  EXPECT_THAT(CompiledBytes(shop, "Health:\xC2\xA0\n  max: 1\n"), HasSubstr("no-break space"));
  EXPECT_THAT(CompiledBytes(shop, "```yaml\nFlag:\n```\n"), HasSubstr("Markdown"));
  EXPECT_THAT(CompiledBytes(shop, "\xFF\xFE" + Utf16(kWide, false) + "x"), HasSubstr("W0201"));
  for (const char16_t lone : {u'\xD83D', u'\xDE00'}) {
    EXPECT_THAT(CompiledBytes(shop, "\xFF\xFE" + Utf16(std::u16string(u"Flag:\n# ") + lone, false)),
                warren::test::HasPattern(":2:3: error: .*W0201"));
  }
  for (const bool big_endian : {false, true}) {
    EXPECT_THAT(CompiledBytes(shop, Utf16(kWide, big_endian)), HasSubstr("no byte order mark"));
  }
}

TEST(TemplateFiles, ADecimalCommaLocaleChangesNothing) {
  Workshop shop;
  const auto outputs = [&] {
    const std::string bytes =
        CompiledBytes(shop, "Scalars: {f: 1234.5, d: <%= 0.5 * 3 %>, i32: 12345}");
    return bytes + *detail::ShowTemplate(GarageSchema(), shop.options, shop.Path("Main.yml"));
  };
  const std::string expected = outputs();
  EXPECT_THAT(expected, HasSubstr("f: 1234.5\n  d: 1.5\n"));
  test::UseLocalesIn(WARREN_LOCALES);
  if (std::setlocale(LC_ALL, "comma") == nullptr)
    GTEST_SKIP() << "localedef could not make the locale";
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
  const std::string actual = outputs();
  std::locale::global(before);
  EXPECT_EQ(actual, expected);
}

TEST(TemplateFiles, EverythingThatWasReadIsListed) {
  Workshop shop;
  shop.Write("Unused.yml", "Flag:");
  std::vector<std::string> read = {shop.Write("@defaults.yml", "Health: {max: 2}"),
                                   shop.Write("Base.yml", "Health:"),
                                   shop.Write("Main.yml", "Inherits: Base\nModel: {name: m.gltf}"),
                                   shop.Write("@models/m.gltf", R"({"asset": {"version": "2.0"},
                                       "buffers": [{"uri": "m.bin", "byteLength": 1}]})")};
  shop.Write("@models/m.bin", "x");
  const Compilation result = shop.Compile("Main.yml");
  EXPECT_THAT(result.files_read, testing::UnorderedElementsAreArray(read));
  EXPECT_THAT(result.status.ToString(), WARREN_READS_GLTF ? testing::Matcher<std::string>("")
                                                          : HasSubstr("without nlohmann_json"));
}

TEST(TemplateFiles, GoodTemplatesCompileBesideABadOneInOrderOfName) {
  Workshop shop;
  shop.Write("c/D.JSON", R"({"name": "core:d", "parent": "A"})");
  shop.Write("B.yml", "Helth:");
  shop.Write("Heir.yml", "Inherits: B");
  shop.Write("A.yaml", "Health:");
  shop.Write("notes.txt", "not a template");
  std::vector<std::size_t> progress;
  shop.options.progress = [&](std::size_t done, std::size_t total) {
    progress.push_back(10 * done + total);
  };
  const Compilation result = CompileTemplates(GarageSchema(), shop.options);
  EXPECT_EQ(result.status.Diagnostics().size(), 1U);
  ASSERT_EQ(result.templates.size(), 2U);
  EXPECT_EQ(result.templates[0].name, "A");
  EXPECT_EQ(result.templates[1].name, "c/D");
  EXPECT_THAT(result.templates[1].aliases, testing::ElementsAre("core:d"));
  EXPECT_THAT(result.templates[1].type_names, testing::ElementsAre("garage.Components.Health"));
  EXPECT_THAT(progress, testing::ElementsAre(14, 24, 34, 44));
}

TEST(TemplateFiles, ADependencysDefaultsLieBeneathTheModulesOwn) {
  Workshop shop;
  shop.options.dependency_defaults = {
      shop.Write("@near.yml", "Scalars: {f: 2, d: 2}"),
      shop.Write("@dependency/far.yml", "Scalars: {i32: 1, f: 1, d: 1}")};
  shop.Write("@defaults.yml", "Scalars: {d: 3}");
  shop.Write("@dependency/Base.yml", "Scalars:");
  const Template heir = *DecodeTemplate(CompiledBytes(shop, "Inherits: Base"), "Main.vent");
  EXPECT_EQ(Probe(GarageSchema(), heir, ". Scalars.i32"), "1");
  EXPECT_EQ(Probe(GarageSchema(), heir, ". Scalars.f"), "2");
  EXPECT_EQ(Probe(GarageSchema(), heir, ". Scalars.d"), "3");
}

TEST(TemplateFiles, AFilePastTheSizeLimitIsRefused) {
  Workshop shop;
  shop.options.limits.max_file_bytes = 8;
  EXPECT_THAT(CompiledBytes(shop, "Flag:   "), HasSubstr("VENT"));
  EXPECT_THAT(CompiledBytes(shop, "Flag:    "), HasSubstr("max_file_bytes [W0226]"));
}

TEST(TemplateFiles, AFloodOfFaultsIsCutShort) {
  Workshop shop;
  std::string text = "Lists: {numbers: [x";
  for (int i = 0; i < 1500; ++i) text += ", x";
  shop.Write("Main.yml", text + "]}");
  const Status status = shop.Compile("Main.yml").status;
  ASSERT_EQ(status.Diagnostics().size(), 1001U);
  EXPECT_EQ(status.Diagnostics().back().code, "W0226");
  EXPECT_EQ(status.Diagnostics().back().location.column, 19U + 3 * 1000);
}

TEST(TemplateModels, AnImporterConvertsOtherFormats) {
  if (!WARREN_READS_GLTF) GTEST_SKIP() << "nlohmann_json is absent";
  Workshop shop;
  std::filesystem::copy_file(AuthoringData("models/claw.gltf"),
                             shop.Write("@models/it's $a.RIG", ""),
                             std::filesystem::copy_options::overwrite_existing);
  shop.options.importers = {{"rig", platform::kOnWindows ? "copy" : "cp"}};
  const std::string text = "Model: {name: it's $a.RIG}";
  EXPECT_EQ(Probe(GarageSchema(), *DecodeTemplate(CompiledBytes(shop, text), "Main.vent"), "tree"),
            "_(shoulder(hand))");
  shop.options.importers = {{"rig", platform::kOnWindows ? "echo no licence&& exit 3"
                                                         : "sh -c 'echo no licence; exit 3'"}};
  EXPECT_THAT(CompiledBytes(shop, text), HasSubstr("said 'no licence' [W0224]"));
}

TEST(TemplateModels, AnImporterDependsOnTheFilesThatItNamesAndTheScriptsBesideThem) {
  Workshop shop;
  const std::vector<std::string> read = {shop.Write("@my tools/rig.py", ""),
                                         shop.Write("@my tools/helper.py", ""),
                                         shop.Write("@my tools/rig.ini", "")};
  shop.Write("@my tools/rig.log", "");
  shop.Write("@my tools/other.ini", "");
  const std::string cd = "cd \"" + shop.Path("@my tools") + "\" && ";
  const bool windows = platform::kOnWindows;
  for (const char* line :
       {"./rig.py --settings=rig.ini", "./rig.py <rig.ini 2> rig.log",
        windows ? "no-such-shell /c \"rig.py rig.ini\"" : "no-such-shell -c \"./rig.py 'rig.ini'\"",
        windows ? ".\\r^ig.py \"rig\".ini" : "./r\\ig.py \"rig\".ini"}) {
    EXPECT_THAT(FilesOfImporter(cd + line), testing::IsSupersetOf(read)) << line;
    EXPECT_THAT(FilesOfImporter(cd + line),
                Not(Contains(warren::test::HasPattern("rig.log|other.ini"))))
        << line;
  }
  EXPECT_THAT(FilesOfImporter(windows ? "cmd" : "cp"),
              testing::ElementsAre(testing::EndsWith(windows ? "/cmd.exe" : "/cp")));
}

TEST(TemplateModels, TheFoxHasItsJoints) {
  const std::string folder = CorpusPath("gltf");
  if (folder.empty() || !WARREN_READS_GLTF)
    GTEST_SKIP() << "needs the shared corpus and nlohmann_json";
  Workshop shop;
  shop.options.model_folders = {folder};
  const Template fox = *DecodeTemplate(CompiledBytes(shop, "Model: {name: Fox.glb}"), "Main.vent");
  const std::vector<NodePatch>& nodes = fox.patch.nodes;
  ASSERT_EQ(nodes.size(), 1U + 24);
  const auto head =
      std::find_if(nodes.begin(), nodes.end(), [](auto& node) { return node.name == "b_Head_05"; });
  ASSERT_NE(head, nodes.end());
  EXPECT_EQ(nodes[head->parent].name, "b_Neck_04");
  const std::string position = "#" + std::to_string(head - nodes.begin()) + " Transform.position.";
  EXPECT_NEAR(std::stod(Probe(GarageSchema(), fox, position + "x")), 13.377, 1e-3);
  EXPECT_EQ(Probe(GarageSchema(), fox, position + "y"), "0");
  EXPECT_EQ(Probe(GarageSchema(), fox, position + "z"), "0");
}

}  // namespace
}  // namespace warren::test
