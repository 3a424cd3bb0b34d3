#include "save/game_build.h"

#include "warren/authoring.h"
#include "warren/text.h"

namespace warren::test {

GameBuild::GameBuild(const std::string& messages, const std::string& level) {
  folder.Write(
      "proto/g.proto",
      "syntax = 'proto2'; package g.Components; import 'nanopb.proto'; import 'usagipb.proto'; "
      "import 'warren/options.proto'; import 'warren/entity.proto'; import 'warren/math.proto';\n" +
          messages);
  loaded_ = *generator::LoadSchemaFolders({folder.Path("proto")});
  // The world has the generated tables of Warren's own types.
  for (const TypeInfo* type : loaded_->schema.Types()) {
    if (!type->built_in) types_.push_back(type);
  }
  file_ = {"g.proto", types_};
  module_ = {.name = "g", .files = {&files_, 1}};
  world.emplace(WorldOptions{
      .modules = {Module(module_)},
      .on_diagnostic = [](const Diagnostic& fault) { ADD_FAILURE() << fault.ToString(); }});
  if (!level.empty()) world->AddTemplate(Compile(level));
}

const TypeInfo& GameBuild::Type(const std::string& name) const {
  return **world->GetSchema().Resolve(name, TypeKind::kComponent);
}

Template GameBuild::Compile(const std::string& level) const {
  folder.Write("templates/Level.yml", level);
  const Compilation compiled =
      CompileTemplates(world->GetSchema(), {.template_folders = {folder.Path("templates")}});
  EXPECT_EQ(compiled.status.ToString(), "");
  return compiled.templates.at(0);
}

std::string GameBuild::Get(Entity entity, const std::string& path, std::size_t instance) const {
  const std::size_t dot = path.find('.');
  const ConstView component = world->Get(entity, Type(path.substr(0, dot)), instance);
  const Result<Scalar> value = GetField(component, path.substr(dot + 1));
  if (!value) return "-";
  const auto spell = [&]<class T>(const T& held) -> std::string {
    if constexpr (std::is_same_v<T, Entity>) {
      return held ? Get(held, "Identifier.name") : "null";
    } else if constexpr (std::is_same_v<T, double>) {
      return FormatNumber(held);
    } else if constexpr (std::is_same_v<T, bool>) {
      return held ? "true" : "false";
    } else {
      return Cat(held);
    }
  };
  return std::visit(spell, *value);
}

void GameBuild::Set(Entity entity, const std::string& path, const Scalar& value) {
  const std::size_t dot = path.find('.');
  const Status set =
      SetField(world->Modify(entity, Type(path.substr(0, dot))), path.substr(dot + 1), value);
  EXPECT_EQ(set.ToString(), "");
}

std::string GameBuild::OfChildren(Entity parent, const std::string& path) const {
  std::string text;
  for (const Entity child : world->Children(parent))
    text += (text.empty() ? "" : " ") + Get(child, path);
  return text;
}

}  // namespace warren::test
