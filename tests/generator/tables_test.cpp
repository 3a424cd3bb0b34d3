#include <gmock/gmock.h>

#include "generator/load/load_schema.h"
#include "generator/same_tables.h"
#include "generator/wire_judge.h"
#include "generator/workspace.h"
#include "generator_samples.module.h"
#include "sample/components.warren.h"
#include "sample/defaults.warren.h"
#include "sample/events.warren.h"
#include "sample/modern.warren.h"
#include "sample/names.warren.h"
#include "warren/detail/component_ops.h"

namespace warren::test {
namespace {

using testing::ElementsAre;
namespace components = sample::components;
namespace events = sample::Events;

const std::string kSchemas = SourcePath("tests/generator/schemas").string();

TEST(GeneratedTable, KindComesFromThePackageUnlessAnOptionStatesIt) {
  EXPECT_EQ(TypeOf<components::Light>().kind, TypeKind::kComponent);
  EXPECT_EQ(TypeOf<events::Damage>().kind, TypeKind::kEvent);
  EXPECT_EQ(TypeOf<sample::Point>().kind, TypeKind::kStruct);
  EXPECT_EQ(TypeOf<components::Settings>().kind, TypeKind::kStruct);
  EXPECT_EQ(TypeOf<events::Marker>().kind, TypeKind::kComponent);
}

TEST(GeneratedTable, HoldsTheMessagesOptions) {
  const TypeInfo& model = TypeOf<components::ModelComponent>();
  EXPECT_EQ(model.id, TypeIdOf("sample.components.ModelComponent"));
  EXPECT_EQ(detail::Reflect<components::ModelComponent>::kId, model.id);
  EXPECT_THAT(model.needs,
              ElementsAre(&TypeOf<TransformComponent>(), &TypeOf<components::Visible>()));
  EXPECT_THAT(model.renamed_from, ElementsAre("sample.components.Mesh", "old.Mesh"));
  EXPECT_TRUE(model.replicate && !model.built_in && !model.lua_generate);
  EXPECT_TRUE(TypeOf<TransformComponent>().built_in);
  const TypeInfo& visible = TypeOf<components::Visible>();
  EXPECT_TRUE(visible.sparse && visible.transient && visible.layout.empty && !visible.multi);
  EXPECT_TRUE(TypeOf<components::Light>().multi);
  EXPECT_TRUE(detail::HasTrait<components::Light>(detail::kMultiTrait));
  const TypeInfo& scale = TypeOf<events::ScaleModel>();
  EXPECT_TRUE(scale.from_client && scale.lua_send && scale.lua_generate && !scale.lua_receive);
}

TEST(GeneratedTable, HoldsTheFieldsOptions) {
  const auto fields = TypeOf<components::ModelComponent>().fields;
  EXPECT_TRUE(fields[0].model);
  EXPECT_TRUE(fields[1].has_min && fields[1].has_max && fields[1].state && fields[1].transient);
  EXPECT_EQ(fields[1].max, 1);
  EXPECT_THAT(fields[1].renamed_from, ElementsAre("fOpacity"));
}

TEST(GeneratedTable, DocumentationComesFromOptionsOrElseComments) {
  const TypeInfo& model = TypeOf<components::ModelComponent>();
  EXPECT_EQ(model.doc.english, "Draws the entity.\n\nA comment may end in a backslash \\");
  EXPECT_EQ(model.doc.japanese, "モデル");
  EXPECT_EQ(model.fields[0].doc.english, "The file.");
  EXPECT_EQ(model.fields[1].doc.english, "Opacity.");
  const EnumInfo& layer = *TypeOf<sample::Extremes>().fields.back().enumeration;
  EXPECT_TRUE(layer.flags);
  EXPECT_EQ(layer.values[1].doc.japanese, "空");
}

TEST(GeneratedTable, ADerivedEventsFirstFieldIsItsBase) {
  const TypeInfo& burn = TypeOf<events::Burn>();
  EXPECT_EQ(burn.base, &TypeOf<events::Damage>());
  EXPECT_EQ(burn.fields[0].number, kBaseFieldNumber);
  EXPECT_EQ(burn.fields[0].message, burn.base);
  EXPECT_EQ(burn.base->base, &TypeOf<events::Happening>());
}

TEST(GeneratedTable, ReachesTheHooksAndRuntimeData) {
  using Model = components::ModelComponent;
  const auto hooks_of = [](const TypeInfo& type) {
    return static_cast<const detail::ComponentHooks*>(type.layout.component);
  };
  const detail::ComponentHooks& ops = *hooks_of(TypeOf<Model>());
  EXPECT_GE(ops.stored_size, sizeof(Model) + sizeof(RuntimeData<Model>));
  Model model;
  ops.on_activate({&model, {}, nullptr, nullptr, nullptr});
  EXPECT_EQ(model.fAlpha, 0.25F);
  EXPECT_EQ(hooks_of(TypeOf<components::Light>())->on_activate, nullptr);
  EXPECT_EQ(TypeOf<events::Marker>().layout.component, nullptr);
}

TEST(GeneratedTable, LeavesOutSkippedMessages) {
  EXPECT_THAT(
      sample::template_::warren_file_sample_names.types,
      ElementsAre(&TypeOf<sample::template_::Layout>(), &TypeOf<sample::template_::class_>()));
}

TEST(GeneratedTable, MatchesTheOneThatTheCommandLoads) {
  const auto loaded = generator::LoadSchemaFolders({kSchemas});
  ASSERT_TRUE(loaded) << loaded.ToString();
  EXPECT_EQ(loaded.ToString(), "");
  const auto files = detail::InfoOf(modules::generator_samples()).files;
  ASSERT_EQ(files.size(), FilesBelow(kSchemas, ".proto").size());
  ExpectSameTables(files, loaded->schema);
  const FileInfo* const built_in[] = {&warren_file_warren_math, &warren_file_warren_components};
  ExpectSameTables(built_in, loaded->schema);
}

TEST(GeneratedTable, EveryKindAndShapeCrossesTheWireToLibprotobufAndBack) {
  const Workspace workspace;
  const Outcome run =
      workspace.Protoc({"-I", kSchemas, "--include_imports", "--descriptor_set_out=set",
                        "sample/all_types.proto", "sample/modern.proto"});
  ASSERT_EQ(run.status, 0) << run.err;
  for (const FileInfo* file :
       {&sample::warren_file_sample_all_types, &sample::warren_file_sample_modern}) {
    ASSERT_FALSE(file->types.empty());
    ExpectWireRoundTrips(workspace.Read("set"), file->types, 100);
  }
}

}  // namespace
}  // namespace warren::test
