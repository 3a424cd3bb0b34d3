#include "warren/template_edit.h"

#include <algorithm>

#include "editing/plan.h"
#include "entities/keywords.h"
#include "warren/detail/awaited.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::authoring {
namespace {

/// The templates that are in those files or inherit from them, by name, as a world would have them.
Result<std::map<std::string, Template>> CompileHeirs(std::span<const ModuleTemplates> modules,
                                                     std::span<const FileChange> files,
                                                     bool changed) {
  std::map<std::string, Template> heirs;
  for (const ModuleTemplates& module : modules) {
    Compiler compiler(module.schema, module.options);
    std::set<std::string> affected;
    for (const FileChange& file : files) {
      if (changed) compiler.Templates().Substitute(file.path, file.after);
      affected.insert(file.path);
    }
    const std::vector<TemplateFile*> own = compiler.Templates().Own();
    Compilation all = compiler.Compile(own);
    std::multimap<std::string_view, const std::string*> users;
    for (const auto& [path, account] : compiler.Notes().AllAccounts()) {
      for (const std::string& base : account.bases) users.emplace(base, &path);
    }
    for (std::vector<std::string> pending(affected.begin(), affected.end()); !pending.empty();) {
      const auto [first, last] = users.equal_range(pending.back());
      pending.pop_back();
      for (auto user = first; user != last; ++user) {
        if (affected.insert(*user->second).second) pending.push_back(*user->second);
      }
    }
    std::map<std::string, Template*> compiled;
    for (Template& each : all.templates) compiled[each.name] = &each;
    for (const TemplateFile* file : own) {
      heirs.erase(file->name);
      if (!affected.contains(file->path)) continue;
      if (!compiled.contains(file->name)) {
        Status broken = Error(code::kEditMisses, "after this edit, ", Quote(file->name),
                              " would not compile; change that template first");
        broken.Add(all.status);
        return broken;
      }
      heirs[file->name] = std::move(*compiled[file->name]);
    }
  }
  return heirs;
}

/// An heir that lists a child by a name which has changed would quietly make a second child.
Status CheckNoneGrows(std::span<const ModuleTemplates> modules, std::span<const FileChange> files,
                      const std::map<std::string, Template>& after) {
  const auto before = CompileHeirs(modules, files, false);
  if (!before) return {};
  for (const auto& [name, compiled] : after) {
    const auto old = before->find(name);
    if (old == before->end() || compiled.patch.nodes.size() <= old->second.patch.nodes.size())
      continue;
    return Error(code::kEditMisses, Quote(name),
                 " lists a child by the name or in the place that it ",
                 "has now, and would make a second one; change that template first");
  }
  return {};
}

std::vector<std::string> Destinations(Workshop& shop, Plan& plan, const TemplateEdit& edit) {
  std::set<std::string> names = {shop.OwnFile().name};
  std::set<std::uint32_t> seen;
  for (const EntityEdit& each : edit.entities) {
    std::uint32_t id = each.node;
    for (; id != Planned::kNone && seen.insert(id).second; id = plan.Entities()[id].parent) {
      if (id >= shop.Nodes().size()) continue;
      for (const EntitySpec* layer : shop.Nodes()[id].layers) {
        if (shop.IsWritable(*shop.FileOf(*layer))) names.insert(shop.FileOf(*layer)->name);
      }
    }
  }
  return {names.begin(), names.end()};
}

Status CarryOut(Workshop& shop, Plan& plan, const TemplateEdit& edit) {
  // Each step takes one level of the tree at the least, so only a fault could take more.
  for (std::size_t steps = 4 * plan.Entities().size(); steps > 0 && Reshape(shop, plan); --steps) {
    if (Status stepped = shop.Step(); !stepped) return stepped;
    plan.Bind();
  }
  Revalue(shop, plan, edit);
  if (Status stepped = shop.Step(); !stepped) return stepped;
  plan.Bind();
  CheckOutcome(shop, plan);
  return shop.Faults();
}

/// No file can put a child before one that it inherits.
Status WarnOfOrder(Plan& plan, const TemplateEdit& edit) {
  Status warnings;
  for (const EntityEdit& each : edit.entities) {
    if (!each.before) continue;
    const Planned& entity = plan.Entities()[each.node];
    const Planned& sibling = plan.Entities()[*each.before];
    if (entity.node == Planned::kNone || entity.node < sibling.node) continue;
    warnings.Add(AsWarning(Error(code::kEditMisses, Quote(entity.name), " will come after ",
                                 Quote(sibling.name), " when the template is next spawned, ",
                                 "since inherited children keep their order and come first")));
  }
  return warnings;
}

bool IsPlainName(const std::string& name) {
  constexpr std::size_t kLongest = 200;
  const auto is_allowed = [](char c) {
    return IsWordCharacter(c) || c == '-' || c == '/' || c == ' ' || (c & 0x80) != 0;
  };
  const std::string padded = Cat("/", name, "/");
  return name.size() <= kLongest && IsValidUtf8(name) && std::ranges::all_of(name, is_allowed) &&
         padded.find("//") == padded.npos && padded.find("/ ") == padded.npos &&
         padded.find(" /") == padded.npos;
}

}  // namespace
}  // namespace warren::authoring

namespace warren {

namespace code = authoring::code;
using authoring::Quote;

Entity NamedReference(std::string_view lasting_name) { return detail::Awaiting(lasting_name); }

Result<PlannedEdit> PlanEdit(std::span<const ModuleTemplates> modules, const Template& edited,
                             const TemplateEdit& edit) {
  std::optional<authoring::Workshop> shop;
  for (std::size_t i = modules.size(); i-- > 0;) {
    const authoring::TemplateFile* file = shop.emplace(modules[i], edited.name).Named(edited.name);
    if (file != nullptr && file->tier == 0) {
      modules = modules.subspan(i);
      break;
    }
    shop.reset();
  }
  if (!shop) {
    return Error(code::kNotEditable, "no file in a module's template folders defines ",
                 Quote(edited.name), ", so it cannot be saved to");
  }
  if (Status compiled = shop->Step(); !compiled) return compiled;
  if (shop->Compiled().patch != edited.patch) {
    return At({shop->OwnFile().path},
              Error(code::kChangedOnDisk, "this template or one of its bases has changed on disk ",
                    "since the game read it; reload it first"));
  }
  authoring::Plan plan(*shop, edit);
  if (Status sound = plan.Read(); !sound) return sound;
  const std::size_t count = plan.Entities().size();
  PlannedEdit planned = {.destinations = authoring::Destinations(*shop, plan, edit)};
  if (!edit.into.empty() && std::ranges::count(planned.destinations, edit.into) == 0) {
    return Error(code::kNotEditable, Quote(edit.into),
                 " is no template of this module that the edited entities come from");
  }
  const bool reshapes = std::ranges::any_of(plan.Entities(), [](const authoring::Planned& each) {
    return each.moves || each.removed || each.name != each.present_name;
  });
  if (Status done = authoring::CarryOut(*shop, plan, edit); !done) return done;

  planned.files = shop->Changes();
  for (std::size_t id = 0; id < count; ++id) planned.nodes.push_back(plan.Entities()[id].node);
  const Status warnings = authoring::WarnOfOrder(plan, edit);
  if (planned.files.empty()) return {std::move(planned), warnings};
  auto heirs = authoring::CompileHeirs(modules, planned.files, true);
  if (!heirs) return Status(heirs);
  if (reshapes && count == edited.patch.nodes.size()) {
    if (Status same = authoring::CheckNoneGrows(modules, planned.files, *heirs); !same) return same;
  }
  for (auto& [name, compiled] : *heirs) planned.templates.push_back(std::move(compiled));
  return {std::move(planned), warnings};
}

Result<PlannedEdit> PlanNewTemplate(std::span<const ModuleTemplates> modules,
                                    const std::string& name, const std::string& base) {
  const auto owner = std::find_if(
      modules.rbegin(), modules.rend(),
      [](const ModuleTemplates& each) { return !each.options.template_folders.empty(); });
  if (owner == modules.rend())
    return Error(code::kNotEditable, "no module of the game has a template folder to write in");
  const platform::Path folder = owner->options.template_folders.front();
  const platform::Path path = folder / (name + ".yml");
  if (!authoring::IsPlainName(name) || name.starts_with("warren/") ||
      !platform::ResolvedPath(path).IsWithin(platform::ResolvedPath(folder))) {
    return Error(code::kNotEditable, Quote(name),
                 " is no name for a template; use letters, digits, ",
                 "'_' and '-', with '/' after a folder");
  }
  authoring::Compiler compiler(owner->schema, owner->options);
  if (compiler.Templates().Named(name) != nullptr || !platform::IsVacant(path))
    return Error(code::kNameClash, "there is a template ", Quote(name),
                 " already; choose another name");
  const std::string line = base.empty()
                               ? Cat(authoring::keyword::kChildren, ": []")
                               : Cat(authoring::keyword::kInherits, ": ", Json(base).ToYaml());
  authoring::TemplateFile& file = compiler.Templates().At(path.Text());
  compiler.Templates().Substitute(file.path, line + '\n');
  Compilation compilation = compiler.Compile({&file});
  if (!compilation.status) return compilation.status;
  compilation.templates.front().name = name;
  return PlannedEdit{
      {{path.Text(), {}, line + '\n', {{1, {}, {line}}}}}, compilation.templates, {0}};
}

Status WriteEdit(const PlannedEdit& planned) {
  for (const FileChange& file : planned.files) {
    const auto now = platform::ReadFile(file.path, file.before.value_or("").size());
    if (file.before ? now && *now == *file.before : platform::IsVacant(file.path)) continue;
    return At({file.path},
              Error(code::kChangedOnDisk, "this file has changed on disk since it was ",
                    "read, so nothing was saved; look at the change again"));
  }
  for (const FileChange& file : planned.files) {
    Status stored = platform::StoreFile(file.path, file.after, /*durable=*/true);
    if (stored) continue;
    for (const FileChange* done = planned.files.data(); done != &file; ++done) {
      if (done->before)
        stored.Add(platform::StoreFile(done->path, *done->before, /*durable=*/true));
    }
    return stored;
  }
  return {};
}

}  // namespace warren
