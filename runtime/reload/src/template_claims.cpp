#include "template_claims.h"

#include <algorithm>
#include <utility>

#include "codes.h"

namespace warren::reload {
namespace {

using detail::ModuleInfo;

std::vector<std::string> NamesOf(const Template& compiled) {
  std::vector<std::string> names = compiled.aliases;
  names.push_back(compiled.name);
  return names;
}

}  // namespace

bool DependsOn(const ModuleInfo& module, const ModuleInfo& other) {
  return std::count(module.dependencies.begin(), module.dependencies.end(), &other) != 0;
}

std::size_t TemplateClaims::AddModule(const ModuleInfo& module) {
  Claimant& claimant = claimants_.emplace_back(Claimant{&module});
  for (const std::string_view bytes : module.templates) {
    Result<Template> decoded = DecodeTemplate(bytes, module.name);
    if (!decoded) continue;
    const Shared built = std::make_shared<const Template>(std::move(*decoded));
    for (const std::string& name : NamesOf(*built)) {
      claimant.templates.emplace(name, built);
      // The world has neither of two that clash.
      if (!ClashesOver(name)) backlog_[name] = nullptr;
    }
  }
  return claimants_.size() - 1;
}

TemplateClaims::Shared TemplateClaims::Resolve(const std::string& name) const {
  // Last to first, so that a module is met before those that it shadows.
  for (auto each = claimants_.rbegin(); each != claimants_.rend(); ++each) {
    const auto found = each->templates.find(name);
    if (found != each->templates.end()) return found->second;
  }
  return nullptr;
}

void TemplateClaims::Remove(std::size_t module, const std::string& name) {
  std::map<std::string, Shared>& templates = claimants_[module].templates;
  const auto found = templates.find(name);
  if (found == templates.end() || found->second->name != name) return;
  const Shared old = found->second;
  for (const std::string& each : NamesOf(*old)) {
    // Another template may have just taken its alias.
    const auto held = templates.find(each);
    if (held == templates.end() || held->second != old) continue;
    backlog_.try_emplace(each, Resolve(each));
    templates.erase(held);
  }
}

void TemplateClaims::Put(std::size_t module, Template compiled) {
  std::map<std::string, Shared>& templates = claimants_[module].templates;
  const auto old = templates.find(compiled.name);
  if (old != templates.end() && *old->second == compiled) return;
  Remove(module, compiled.name);
  const Shared shared = std::make_shared<const Template>(std::move(compiled));
  for (const std::string& name : NamesOf(*shared)) {
    backlog_.try_emplace(name, Resolve(name));
    templates[name] = shared;
  }
}

Status TemplateClaims::ClashesOver(const std::string& name) const {
  Status faults;
  const ModuleInfo* holder = nullptr;
  for (auto each = claimants_.rbegin(); each != claimants_.rend(); ++each) {
    if (!each->templates.contains(name)) continue;
    if (holder == nullptr) {
      holder = each->module;
    } else if (!DependsOn(*holder, *each->module)) {
      faults.Add(Error(Code::kTemplateClash, "the modules ", each->module->name, " and ",
                       holder->name, " both have a template '", name,
                       "'; rename one, or let one module depend on the other"));
    }
  }
  return faults;
}

Status TemplateClaims::Clashes() const {
  Status faults;
  for (const auto& [name, old] : backlog_) faults.Add(ClashesOver(name));
  return faults;
}

TemplateClaims::Difference TemplateClaims::Compare() const {
  Difference difference;
  std::map<std::string_view, Shared> differing;
  for (const auto& [name, old] : backlog_) {
    const Shared now = Resolve(name);
    if (now == nullptr) {
      if (old != nullptr) difference.gone.push_back(name);
    } else if ((old == nullptr || *old != *now) && Resolve(now->name) == now) {
      differing[now->name] = now;
    }
  }
  for (const auto& each : differing) {
    std::erase_if(difference.changed.emplace_back(*each.second).aliases,
                  [&](const std::string& alias) { return Resolve(alias) != each.second; });
  }
  return difference;
}

TemplateClaims::Backlog TemplateClaims::Close() { return std::exchange(backlog_, {}); }

}  // namespace warren::reload
