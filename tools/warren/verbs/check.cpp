#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>

#include "tools/warren/console.h"
#include "tools/warren/project_templates.h"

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

Exit Check(const Arguments& arguments, const Schema& schema, const TemplateOptions& given) {
  if (std::any_of(arguments.operands.begin(), arguments.operands.end(),
                  [](const std::string& operand) { return operand.ends_with(".proto"); })) {
    Report(Diagnostic{"W0904", "to check a schema, give its import root with --proto DIR"});
    return Exit::kWrongUse;
  }
  TemplateOptions options = given;
  ProgressLine line;
  std::size_t checked = 0;
  options.progress = [&, visible = ErrorsGoToTerminal()](std::size_t done, std::size_t total) {
    checked = total;
    if (visible) line.Show(done, total);
  };
  const Status status =
      (arguments.operands.empty() ? CompileAllTemplates(schema, options)
                                  : CompileTemplates(schema, options, arguments.operands))
          .status;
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
