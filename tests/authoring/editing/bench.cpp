#include "authoring/editing/bench.h"

#include <gtest/gtest.h>

#include "atelier.module.h"
#include "warren/platform/files.h"
#include "warren/world.h"

namespace atelier {

warren::Identifier Called(const std::string& name) {
  warren::Identifier identifier;
  name.copy(identifier.name, sizeof identifier.name - 1);
  return identifier;
}

std::vector<warren::Value> ValuesIn(const warren::NodePatch& node, const warren::TypeInfo& type) {
  std::vector<warren::Value> values;
  for (const warren::ComponentPatch& component : node.components) {
    if (component.type != type.id) continue;
    for (const warren::ValuePatch& patch : component.values)
      Apply(patch, values.emplace_back(type));
  }
  return values;
}

const warren::Schema& Bench::Types() {
  static const warren::Schema kSchema =
      warren::World({.modules = {warren::modules::atelier()}}).GetSchema();
  return kSchema;
}

std::string Bench::Read(std::string_view file) const {
  return *warren::platform::ReadFile(Path(file), 1 << 24);
}

warren::Template Bench::Compiled(const std::string& name) const {
  const warren::Compilation all = CompileTemplates(Types(), options);
  EXPECT_TRUE(all.status) << all.status.ToString();
  for (const warren::Template& each : all.templates) {
    if (each.name == name) return each;
  }
  return {name};
}

std::vector<warren::Value> Bench::ValuesOf(std::uint32_t node, const warren::TypeInfo& type) const {
  return ValuesIn(Compiled().patch.nodes.at(node), type);
}

warren::Result<warren::PlannedEdit> Bench::Plan(const warren::TemplateEdit& edit) const {
  const warren::ModuleTemplates module = {Types(), options};
  return PlanEdit({&module, 1}, Compiled(), edit);
}

std::string Bench::Save(std::vector<EntityEdit> entities, const std::string& into) const {
  const auto planned = Plan({std::move(entities), into});
  return (planned ? WriteEdit(*planned) : warren::Status(planned)).ToString();
}

}  // namespace atelier
