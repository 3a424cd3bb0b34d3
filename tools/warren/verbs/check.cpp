#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <set>

#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"
#include "tools/warren/project_templates.h"
#include "warren/detail/errors.h"
#include "warren/detail/folders.h"

namespace warren::command {
namespace {

/// A line on the terminal that appears only once a run has lasted a while.
class ProgressLine {
 public:
  void Show(std::size_t done, std::size_t total) {
    if (Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    const std::string line = "Checking " + std::to_string(done) + " of " + std::to_string(total);
    std::fputs(("\r" + line).c_str(), stderr);
    width_ = line.size();
  }

  void Erase() const {
    if (width_ > 0) std::fputs(("\r" + std::string(width_, ' ') + "\r").c_str(), stderr);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point next_ = Clock::now() + std::chrono::milliseconds(500);
  std::size_t width_ = 0;
};

std::string Counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

constexpr std::string_view kSchemaExtensions[] = {".proto", ".options"};

bool IsSchemaFile(const std::string& path) {
  return std::any_of(std::begin(kSchemaExtensions), std::end(kSchemaExtensions),
                     [&](std::string_view each) { return detail::HasExtension(path, each); });
}

/// The paths, without links, of the schemas' files.
std::set<std::filesystem::path> SchemaFiles(const Arguments& arguments) {
  std::set<std::filesystem::path> paths;
  for (const auto& listing : detail::ListFolders(SchemaFolders(arguments), kSchemaExtensions)) {
    for (const auto& file : listing.files) {
      std::error_code error;
      const std::filesystem::path real = std::filesystem::canonical(file.path, error);
      if (!error) paths.insert(real);
    }
  }
  return paths;
}

Exit Check(const Arguments& arguments, const Schema& schema, const TemplateOptions& given) {
  if (arguments.operands.empty() && given.template_folders.empty() &&
      SchemaFolders(arguments).empty()) {
    Report(detail::Error("W0904", "there is no proto/ or templates/ here, so nothing to check; ",
                         "name the folders with --proto and --templates"));
    return Exit::kWrongUse;
  }
  // Every schema has been checked by now, so one that is named need only be among them.
  const std::set<std::filesystem::path> schema_files = SchemaFiles(arguments);
  std::vector<std::string> paths;
  for (const std::string& operand : arguments.operands) {
    std::error_code error;
    if (!IsSchemaFile(operand)) {
      paths.push_back(operand);
    } else if (!schema_files.contains(std::filesystem::canonical(operand, error))) {
      Report(detail::Error("W0904", "no schema folder holds ", operand,
                           "; check the name, or give its import root with --proto DIR"));
      return Exit::kWrongUse;
    }
  }
  if (paths.empty() && !arguments.operands.empty()) return Print("Checked the schemas.\n");
  TemplateOptions options = given;
  ProgressLine line;
  std::size_t checked = 0;
  options.progress = [&, visible = ErrorsGoToTerminal()](std::size_t done, std::size_t total) {
    checked = total;
    if (visible) line.Show(done, total);
  };
  const Status status = CompileTemplates(schema, options, paths).status;
  line.Erase();
  if (Report(status) != Exit::kFine) return Exit::kFaults;
  return Print("Checked the schemas and " + Counted(checked, "template") + ".\n");
}

const Registration kCheck({
    .name = "check",
    .operands = "[FILE|DIR...]",
    .max_operands = Verb::kAny,
    .summary = "Report every fault in the schemas and in these templates, or in all of them",
    .flags = WithTemplateFlags({}),
    .examples = {"warren check", "warren check templates/Tank.yml",
                 "warren check --proto schemas --templates entities --defaults Defaults.yml"},
    .run = [](const Arguments& arguments) { return WithTemplates(arguments, Check); },
});

}  // namespace
}  // namespace warren::command
