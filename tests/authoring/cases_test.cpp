#include <gmock/gmock.h>

#include <fstream>
#include <iterator>
#include <set>
#include <sstream>

#include "authoring/probe.h"
#include "authoring/workshop.h"
#include "warren/detail/show_template.h"

namespace warren::test {
namespace {

struct Case {
  std::string name;
  std::set<std::string> flags;
  std::vector<std::pair<std::string, std::string>> files;
  std::vector<std::string> diagnostics;
  std::vector<std::string> facts;
};

void PrintTo(const Case& each, std::ostream* out) { *out << each.name; }

std::vector<Case> ReadCases(const std::string& name) {
  std::vector<Case> cases;
  bool expecting = false;
  std::ifstream file(AuthoringData("cases/" + name));
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("== ")) {
      std::istringstream words(line.substr(3));
      Case& added = cases.emplace_back();
      words >> added.name;
      added.flags = {std::istream_iterator<std::string>(words), {}};
      added.files = {{"Main.yml", ""}};
      expecting = false;
    } else if (line == "-- expect") {
      expecting = true;
    } else if (line.starts_with("-- ")) {
      cases.back().files.emplace_back(line.substr(3), "");
    } else if (!expecting) {
      cases.back().files.back().second += line + "\n";
    } else if (line.starts_with("error ") || line.starts_with("warning ")) {
      cases.back().diagnostics.push_back(line);
    } else if (!line.empty()) {
      cases.back().facts.push_back(line);
    }
  }
  return cases;
}

void ExpectDiagnostics(const Status& status, const std::vector<std::string>& expected) {
  ASSERT_EQ(status.Diagnostics().size(), expected.size()) << status.ToString();
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Diagnostic& actual = status.Diagnostics()[i];
    const SourceLocation& at = actual.location;
    const std::string head = (actual.severity == Severity::kError ? "error " : "warning ") +
                             std::filesystem::path(at.file).filename().string() + ":" +
                             std::to_string(at.line) + ":" + std::to_string(at.column) + " " +
                             actual.code + " ";
    const std::size_t text = expected[i].find(" W0") + std::string_view(" W0203 ").size();
    EXPECT_EQ(head, expected[i].substr(0, text)) << actual.ToString();
    EXPECT_THAT(actual.message, testing::HasSubstr(expected[i].substr(text)));
  }
}

void ExpectFact(const Template& compiled, const std::string& fact) {
  std::size_t end = fact.find(' ');
  if (!fact.starts_with("tree ")) end = fact.find(' ', end + 1);
  const std::string answer = fact.substr(end + (fact.compare(end, 3, " = ") == 0 ? 3 : 1));
  EXPECT_EQ(Probe(GarageSchema(), compiled, fact.substr(0, end)), answer) << fact;
}

// What `show` prints is itself a template, of the same entities.
void ExpectShowToRoundTrip(Workshop& shop) {
  const auto show = [&](const std::string& path, const detail::ShowOptions& options) {
    const Result<std::string> text =
        detail::ShowTemplate(GarageSchema(), shop.options, path, options);
    EXPECT_TRUE(text) << text.ToString();
    return text ? *text : "";
  };
  const std::string main = shop.Path("Main.yml");
  for (const bool origins : {false, true}) {
    const std::string shown = shop.Write("@Shown.yml", show(main, {.origins = origins}));
    EXPECT_EQ(show(shown, {.json = true}), show(main, {.json = true}));
  }
}

class TemplateCase : public testing::TestWithParam<Case> {};

TEST_P(TemplateCase, Holds) {
  const Case& given = GetParam();
  if (given.flags.contains("gltf") && !WARREN_READS_GLTF) GTEST_SKIP() << "nlohmann_json is absent";
  Workshop shop;
  for (const auto& [name, text] : given.files) shop.Write(name, text);
  shop.options.allow_unknown = given.flags.contains("allow-unknown");
  if (given.flags.contains("small-limits")) {
    shop.options.limits = {.max_nesting = 10, .max_entities = 20, .max_compiled_bytes = 1000};
  }
  const Compilation result = given.flags.contains("all")
                                 ? CompileTemplates(GarageSchema(), shop.options)
                                 : shop.Compile("Main.yml");
  ExpectDiagnostics(result.status, given.diagnostics);
  const auto main = std::find_if(result.templates.begin(), result.templates.end(),
                                 [](const Template& each) { return each.name == "Main"; });
  ASSERT_EQ(main != result.templates.end(), !given.facts.empty());
  if (given.facts.empty()) return;
  for (const std::string& fact : given.facts) ExpectFact(*main, fact);
  EXPECT_TRUE(*DecodeTemplate(EncodeTemplate(*main), "Main.vent") == *main);
  if (!given.flags.contains("one-way")) ExpectShowToRoundTrip(shop);
}

std::string CaseName(const testing::TestParamInfo<Case>& info) { return info.param.name; }

INSTANTIATE_TEST_SUITE_P(Syntax, TemplateCase, testing::ValuesIn(ReadCases("syntax.txt")),
                         CaseName);
INSTANTIATE_TEST_SUITE_P(Names, TemplateCase, testing::ValuesIn(ReadCases("names.txt")), CaseName);
INSTANTIATE_TEST_SUITE_P(Values, TemplateCase, testing::ValuesIn(ReadCases("values.txt")),
                         CaseName);
INSTANTIATE_TEST_SUITE_P(Inheritance, TemplateCase, testing::ValuesIn(ReadCases("inheritance.txt")),
                         CaseName);
INSTANTIATE_TEST_SUITE_P(Prefabs, TemplateCase, testing::ValuesIn(ReadCases("prefabs.txt")),
                         CaseName);
INSTANTIATE_TEST_SUITE_P(Math, TemplateCase, testing::ValuesIn(ReadCases("math.txt")), CaseName);
INSTANTIATE_TEST_SUITE_P(Bones, TemplateCase, testing::ValuesIn(ReadCases("bones.txt")), CaseName);

}  // namespace
}  // namespace warren::test
