#include "generator/emit/reference_pages.h"
#include "generator/model/strings.h"
#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

constexpr Flag kFolder = {
    .name = "--output",
    .value = "DIR",
    .help = "Where the pages go; by default reference/",
    .short_name = "-o",
};

Exit Docs(const Arguments& arguments) {
  using generator::Language;
  const auto loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  const std::string folder = arguments.Get(kFolder, "reference");
  const auto pages = generator::EmitReferencePages(
      loaded->model,
      arguments.Get(kLanguageFlag) == "ja" ? Language::kJapanese : Language::kEnglish);
  for (const auto& [name, text] : pages) {
    const Status written = platform::StoreFile(Cat(folder, "/", name), text);
    if (!written) return Report(written);
  }
  return Print(Cat("Wrote ", pages.size(), " pages; start at ", folder, "/README.md\n"));
}

const Registration kDocs({
    .name = "docs",
    .summary = "Write Markdown reference pages for the schemas",
    .flags = WithSchemaFlags({kFolder, kLanguageFlag}),
    .examples = {"warren docs", "warren docs --language ja -o reference/ja"},
    .run = [](const Arguments& arguments) { return InProject(arguments, Docs); },
});

}  // namespace
}  // namespace warren::command
