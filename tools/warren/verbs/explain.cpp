#include <algorithm>

#include "tools/warren/console.h"
#include "tools/warren/manifest.h"
#include "tools/warren/module_flags.h"
#include "tools/warren/project_templates.h"
#include "warren/errors.h"

namespace warren::command {
namespace {

constexpr Flag kManifest = {
    .name = "--manifest",
    .value = "FILE",
    .help = "The build's MODULE.systems; by default the only one in the build folder",
};
constexpr Flag kRootTemplate = {
    .name = "--root",
    .value = "FILE",
    .help = "Give the world's root the components of this template's first entity",
};

constexpr Flag kSystem = {
    .name = "--system",
    .value = "NAME",
    .help = "List only this system, named with or without its namespaces",
    .repeatable = true,
};

std::string_view ShortName(std::string_view system) { return system.substr(system.rfind(':') + 1); }

bool IsCalled(std::string_view system, std::string_view name) {
  return system == name || system.ends_with(Cat("::", name));
}

Status CheckNames(const std::vector<std::string>& names,
                  const std::vector<detail::ManifestSystem>& systems) {
  std::vector<std::string_view> known;
  known.reserve(systems.size());
  for (const detail::ManifestSystem& system : systems) known.push_back(ShortName(system.name));
  Status faults;
  for (const std::string& name : names) {
    const auto has_name = [&](const auto& system) { return IsCalled(system.name, name); };
    if (std::any_of(systems.begin(), systems.end(), has_name)) continue;
    faults.Add(Error("W0903", "the manifest has no system '", name, "'",
                     DidYouMean(ShortName(name), known)));
  }
  return faults;
}

Result<Template> CompileOne(const Schema& schema, const TemplateOptions& options,
                            const std::string& file) {
  Compilation compilation = CompileTemplates(schema, options, {file});
  if (!compilation.status) return compilation.status;
  if (compilation.templates.size() == 1) {
    return {std::move(compilation.templates.front()), compilation.status};
  }
  return At({file}, Error("W0822", "this is not one template; name a file"));
}

/// Each node's path. An unnamed node, or a later one of a name, goes by its place among such.
std::vector<std::string> PathsOf(const Template& compiled) {
  std::vector<std::string> paths;
  for (const NodePatch& node : compiled.patch.nodes) {
    const bool top = node.parent == NodePatch::kTop;
    std::string step = top && node.name.empty() ? compiled.name : node.name;
    if (step.empty() || node.ordinal != 0) step += Cat("[", node.ordinal, "]");
    paths.push_back(top ? step : Cat(paths[node.parent], "/", step));
  }
  return paths;
}

std::string Describe(std::vector<SystemVerdict> verdicts, const std::vector<std::string>& only) {
  std::erase_if(verdicts, [&](const SystemVerdict& verdict) {
    const auto names_it = [&](const std::string& name) { return IsCalled(verdict.system, name); };
    return !only.empty() && std::none_of(only.begin(), only.end(), names_it);
  });
  std::size_t width = 0;
  for (const SystemVerdict& verdict : verdicts) width = std::max(width, verdict.system.size());
  std::stable_partition(verdicts.begin(), verdicts.end(),
                        [](const SystemVerdict& verdict) { return verdict.runs; });
  std::string text;
  for (SystemVerdict& verdict : verdicts) {
    verdict.system.resize(width, ' ');
    text += Cat("  ", verdict.system, "  ", verdict.runs ? "" : "no: ", verdict.reason, "\n");
  }
  return text;
}

Exit Explain(const Arguments& arguments, const Schema& schema, const TemplateOptions& options) {
  const Result<std::string> path =
      arguments.Has(kManifest)
          ? Result<std::string>(arguments.Get(kManifest))
          : FindManifest(arguments.Get(kBuildFlag, "build"), arguments.All(kTargetFlag));
  if (!path) return Report(path);
  const Result<std::vector<detail::ManifestSystem>> systems = ReadManifest(*path);
  if (!systems) return Report(systems);
  const std::vector<std::string> only = arguments.All(kSystem);
  if (Report(CheckNames(only, *systems)) != Exit::kFine) return Exit::kWrongUse;
  const std::string& file = arguments.operands.front();
  const Result<Template> spawned = CompileOne(schema, options, file);
  if (Report(spawned) != Exit::kFine) return Exit::kFaults;
  const Result<Template> root = arguments.Has(kRootTemplate)
                                    ? CompileOne(schema, options, arguments.Get(kRootTemplate))
                                    : Template();
  if (Report(root) != Exit::kFine) return Exit::kFaults;
  const std::vector<NodePatch>& nodes = spawned->patch.nodes;
  if (std::any_of(nodes.begin(), nodes.end(),
                  [](const NodePatch& node) { return node.target != NodeTarget::kNew; })) {
    return Report(At(
        {file},
        Error(
            "W0822",
            "what runs after a ~Merge depends on the entity that it changes; use World::Explain")));
  }

  const std::vector<std::string> paths = PathsOf(*spawned);
  std::string text;
  const Status explained = detail::ExplainOffline(
      *systems, spawned->patch, root->patch,
      [&](std::size_t node, const std::vector<SystemVerdict>& verdicts) {
        text += Cat(node == 0 ? "" : "\n", paths[node], "\n", Describe(verdicts, only));
      });
  return explained ? Print(text) : Report(explained);
}

const Registration kExplain({
    .name = "explain",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Say which systems run on each entity of a template, and why the others do not",
    .flags = WithTemplateFlags({kManifest, kRootTemplate, kSystem}),
    .examples = {"warren explain templates/Tank.yml",
                 "warren explain templates/Tank.yml --manifest build/gameplay.systems --root "
                 "templates/Match.yml"},
    .run = [](const Arguments& arguments) { return WithTemplates(arguments, Explain); },
});

}  // namespace
}  // namespace warren::command
