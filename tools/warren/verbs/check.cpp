#include <algorithm>
#include <chrono>
#include <optional>
#include <set>

#include "tools/warren/console.h"
#include "tools/warren/project.h"
#include "tools/warren/project_schema.h"
#include "tools/warren/project_templates.h"
#include "tools/warren/scripts.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/folders.h"
#include "warren/platform/terminal.h"

namespace warren::command {
namespace {

/// A line on the terminal that appears only once a run has lasted a while.
class ProgressLine {
 public:
  void Show(std::size_t done, std::size_t total) {
    if (Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    const std::string line = "Checking " + std::to_string(done) + " of " + std::to_string(total);
    platform::WriteErrors("\r" + line);
    width_ = line.size();
  }

  void Erase() const {
    if (width_ > 0) platform::WriteErrors("\r" + std::string(width_, ' ') + "\r");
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
                     [&](std::string_view each) { return platform::HasExtension(path, each); });
}

/// The paths, without links, of the schemas' files.
std::set<platform::Path> SchemaFiles(const Arguments& arguments,
                                     const generator::LoadedSchema& loaded) {
  std::vector<std::string> files = loaded.model.sources.PathsRead();
  for (const auto& listing : platform::ListFolders(SchemaFolders(arguments), kSchemaExtensions)) {
    for (const auto& file : listing.files) files.push_back(file.path);
  }
  std::set<platform::Path> paths;
  for (const std::string& file : files) {
    const platform::Path real = platform::RealPath(file);
    if (!real.IsEmpty()) paths.insert(real);
  }
  return paths;
}

/// Checks one module after another. A fault in what several of them share is reported once.
class Checker {
 public:
  Exit Check(const Arguments& arguments) {
    const Result<TemplateOptions> options = ReadTemplateFlags(arguments);
    if (ReportNew(options) != Exit::kFine) return Exit::kWrongUse;
    if (arguments.operands.empty() && !arguments.Has(kBuildFlag) && !arguments.Has(kScriptsFlag) &&
        options->template_folders.empty() && SchemaFolders(arguments).empty()) {
      Report(Error("W0904", "there is no proto/ or templates/ here, so nothing to check; ",
                   "run CMake, give the project's build folder with --build, or name the folders ",
                   "with --proto and --templates"));
      return Exit::kWrongUse;
    }
    const Result<generator::LoadedSchema> loaded = LoadSchemas(arguments);
    if (ReportNew(loaded) != Exit::kFine) return Exit::kFaults;
    // Every schema has been checked by now, so one that is named need only be among them.
    const std::set<platform::Path> schema_files = SchemaFiles(arguments, *loaded);
    std::vector<std::string> templates;
    Status faults;
    for (const std::string& operand : arguments.operands) {
      if (platform::HasExtension(operand, ".lua")) {
        faults.Add(ReadScript(operand));
        ++scripts_;
      } else if (!IsSchemaFile(operand)) {
        templates.push_back(operand);
      } else if (!schema_files.contains(platform::RealPath(operand))) {
        Report(Error("W0904", operand, " is not among the project's schemas; check the ",
                     "name, list it under PROTOS, or give its import root with --proto DIR"));
        return Exit::kWrongUse;
      }
    }
    if (arguments.operands.empty()) {
      const auto scripts = ReadScripts(arguments.All(kScriptsFlag));
      faults.Add(scripts);
      if (scripts) scripts_ += scripts->size();
    }
    if (arguments.operands.empty() || !templates.empty()) {
      faults.Add(CheckTemplates(loaded->schema, *options, templates));
    }
    return ReportNew(faults);
  }

  std::string Summary() const {
    std::string text = "Checked the schemas";
    if (templates_) text += (scripts_ > 0 ? ", " : " and ") + Counted(*templates_, "template");
    if (scripts_ > 0) text += " and " + Counted(scripts_, "script");
    return text + ".\n";
  }

 private:
  Status CheckTemplates(const Schema& schema, TemplateOptions options,
                        const std::vector<std::string>& paths) {
    ProgressLine line;
    std::size_t checked = 0;
    options.progress = [&, visible = platform::ErrorsGoToTerminal()](std::size_t done,
                                                                     std::size_t total) {
      checked = total;
      if (visible) line.Show(done, total);
    };
    Status status = CompileTemplates(schema, options, paths).status;
    line.Erase();
    templates_ = templates_.value_or(0) + checked;
    return status;
  }

  Exit ReportNew(const Status& status) {
    for (const Diagnostic& diagnostic : status.Diagnostics()) {
      if (reported_.insert(diagnostic.ToString()).second) Report(diagnostic);
    }
    return status ? Exit::kFine : Exit::kFaults;
  }

  std::set<std::string> reported_;
  std::optional<std::size_t> templates_;
  std::size_t scripts_ = 0;
};

Exit CheckProject(const Arguments& given) {
  const Result<std::vector<Arguments>> lines = ForEachModule(given);
  if (Report(lines) != Exit::kFine) return Exit::kWrongUse;
  Checker checker;
  Exit worst = Exit::kFine;
  for (const Arguments& line : *lines) worst = std::max(worst, checker.Check(line));
  return worst == Exit::kFine ? Print(checker.Summary()) : worst;
}

const Registration kCheck({
    .name = "check",
    .operands = "[FILE|DIR...]",
    .max_operands = Verb::kAny,
    .summary =
        "Report every fault in the schemas and in these templates and scripts, or in all of them",
    .flags = WithTemplateFlags({}),
    .examples = {"warren check", "warren check templates/Tank.yml",
                 "warren check --proto schemas --templates entities --defaults Defaults.yml"},
    .run = CheckProject,
});

}  // namespace
}  // namespace warren::command
