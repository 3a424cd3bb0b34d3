#include "warren/schema.h"

#include "sample_types.h"

namespace warren::test {
namespace {

class SchemaTest : public testing::Test {
 protected:
  TypeInfo& Add(std::string_view full_name, std::vector<std::string_view> old_names = {}) {
    TypeInfo& type =
        **types_.AddType({.full_name = full_name,
                          .id = TypeIdOf(full_name),
                          .kind = TypeKind::kComponent,
                          .renamed_from = types_.Keep(std::move(old_names))},
                         {{.name = "name", .number = 1, .kind = FieldKind::kString}}, {});
    files_.push_back(&types_.AddFile(full_name, {&type}, {}));
    return type;
  }

  Result<Schema> Index() const { return Schema::Create(files_); }

  // The full name that `name` resolves to, or the error.
  std::string Resolve(std::string_view name, TypeKind kind = TypeKind::kComponent) const {
    const Result<const TypeInfo*> type = Index()->Resolve(name, kind);
    return type ? std::string((*type)->full_name) : type.Diagnostics()[0].ToString();
  }

  detail::DynamicTypes types_;
  std::vector<const FileInfo*> files_;
};

TEST(TypeIds, AreFnv1a) { EXPECT_EQ(TypeIdOf("foobar"), 0x85944171f73967e8U); }

TEST_F(SchemaTest, TypesAreSortedAndARepeatedFileCountsOnce) {
  const TypeInfo& b = Add("game.B");
  const TypeInfo& a = Add("game.A");
  files_.push_back(files_.front());
  const Schema schema = *Index();
  EXPECT_EQ(std::vector(schema.Types().begin(), schema.Types().end()), (std::vector{&a, &b}));
}

TEST_F(SchemaTest, NeedsAreListedBreadthFirstEachOnceAndWithoutTheTypeItself) {
  TypeInfo& tank = Add("game.Tank");
  TypeInfo& gun = Add("game.Gun");
  TypeInfo& hull = Add("game.Hull");
  TypeInfo& ammo = Add("game.Ammo");
  using Types = std::vector<const TypeInfo*>;
  tank.needs = types_.Keep(Types{&gun, &hull});
  gun.needs = types_.Keep(Types{&ammo, &tank, &hull});
  const Schema schema = *Index();
  const auto needs = [&](const TypeInfo& type) {
    return Types(schema.NeedsOf(type).begin(), schema.NeedsOf(type).end());
  };
  EXPECT_EQ(needs(tank), (Types{&gun, &hull, &ammo}));
  EXPECT_EQ(needs(gun), (Types{&ammo, &tank, &hull}));
  EXPECT_EQ(needs(ammo), Types());
  EXPECT_TRUE(Schema().NeedsOf(tank).empty());
}

TEST_F(SchemaTest, TheFirstRuleThatMatchesDecides) {
  Add("game.GunComponent", {"old.CannonComponent", "old.Shield"});
  Add("game.ShieldComponent");
  Add("game.Health");
  Add("game.HealthComponent");
  EXPECT_EQ(Resolve("game.GunComponent"), "game.GunComponent");
  EXPECT_EQ(Resolve("Gun"), "game.GunComponent");
  EXPECT_EQ(Resolve("Cannon"), "game.GunComponent");
  EXPECT_EQ(Resolve("Health"), "game.Health");
  EXPECT_EQ(Resolve("Shield"), "game.ShieldComponent");
  EXPECT_EQ(Index()->Find(TypeIdOf("old.CannonComponent"))->full_name, "game.GunComponent");
  EXPECT_EQ(Index()->Find(TypeIdOf("game.Nothing")), nullptr);
}

TEST_F(SchemaTest, AnUnknownOrAmbiguousNameSaysWhatToWrite) {
  Add("b.Health");
  Add("a.Health");
  EXPECT_EQ(Resolve("Health"),
            "error: 'Health' is ambiguous; write one of a.Health, b.Health [W0322]");
  EXPECT_EQ(Resolve("Helth"),
            "error: there is no component called 'Helth'; did you mean 'Health'? [W0321]");
  EXPECT_EQ(Resolve("Health", TypeKind::kEvent),
            "error: there is no event called 'Health' [W0321]");
}

TEST_F(SchemaTest, AProjectsIdentifierHidesTheBuiltInOne) {
  EXPECT_EQ(Index()->Identifier(), nullptr);
  Add("warren.Identifier").built_in = true;
  EXPECT_EQ(Index()->Identifier()->full_name, "warren.Identifier");
  Add("game.Identifier");
  EXPECT_EQ(Index()->Identifier()->full_name, "game.Identifier");
  EXPECT_EQ(Resolve("warren.Identifier"), "warren.Identifier");
}

TEST_F(SchemaTest, AProjectsTypeHidesABuiltInOneUnderEverySpelling) {
  Add("warren.Lifetime").built_in = true;
  Add("warren.ModelComponent").built_in = true;
  Add("game.LifetimeComponent");
  Add("game.Mesh", {"game.ModelComponent"});
  EXPECT_EQ(Resolve("Lifetime"), "game.LifetimeComponent");
  EXPECT_EQ(Resolve("Model"), "game.Mesh");
  EXPECT_EQ(Resolve("ModelComponent"), "game.Mesh");
  EXPECT_EQ(Resolve("warren.Lifetime"), "warren.Lifetime");
}

TEST_F(SchemaTest, SharedNamesIdsAndOldNamesAreAllReported) {
  Add("game.A");
  Add("game.A");
  Add("game.B").id = 1;
  Add("game.C").id = 1;
  Add("game.D", {"game.Old"});
  Add("game.E", {"game.Old"});
  EXPECT_EQ(Codes(Index()), "W0320 W0320 W0320");
}

TEST(DynamicTypes, ADefaultThatDoesNotFitIsRefused) {
  const FieldInfo field = {.name = "name", .number = 1, .kind = FieldKind::kString, .max_size = 2};
  ValuePatch too_long;
  too_long.Set(field, Text("ab"));
  EXPECT_EQ(Codes(detail::DynamicTypes().AddType({.full_name = "T"}, {field}, {&too_long, 1})),
            "W0304");
}

TEST(DynamicTypes, AnEnormousTypeIsRefusedBeforeItIsAllocated) {
  const FieldInfo field = {.name = "cells",
                           .number = 1,
                           .kind = FieldKind::kDouble,
                           .shape = FieldShape::kArray,
                           .max_count = UINT32_MAX};
  EXPECT_EQ(Codes(detail::DynamicTypes().AddType({.full_name = "T"}, {field}, {})), "W0323");
}

}  // namespace
}  // namespace warren::test
