// Fields whose types change between a save and a load.

#include "save/game_build.h"

namespace warren::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

std::string WithField(const std::string& type, const std::string& others = {}) {
  const std::size_t options = std::min(type.find('['), type.size());
  const bool labelled =
      type.starts_with("repeated") || type.starts_with("map") || type.starts_with("optional");
  return "message A { " + std::string(labelled ? "" : "required ") + type.substr(0, options) +
         " x = 1 " + type.substr(options) + "; }" + others;
}

std::string Saved(const std::string& schema, const std::string& value,
                  const SaveOptions& options = {.snapshot = true}) {
  GameBuild game(schema, "{Identifier: {name: a}, A: " + value + "}");
  game.Spawn();
  return game.Save(options);
}

/// What is at the paths after loading, or the load's diagnostics.
std::string Loaded(const std::string& schema, const std::string& bytes,
                   const std::vector<std::string>& paths = {"x"}, const LoadOptions& options = {}) {
  GameBuild game(schema);
  std::string text = game.Load(bytes, options);
  if (!game.Find("a")) return text;
  text.clear();
  for (const std::string& path : paths)
    text += (text.empty() ? "" : " ") + game.Get(game.Find("a"), "A." + path);
  return text;
}

std::string Retype(const std::string& from, const std::string& value, const std::string& to,
                   const std::vector<std::string>& paths = {"x"}) {
  const std::string others =
      "enum E { P = 0; Q = 1; } message V { option (warren.message).kind = STRUCT; required int32 "
      "n = 1; }";
  const std::string snapshot =
      Loaded(WithField(to, others), Saved(WithField(from, others), "{x: " + value + "}"), paths);
  if (snapshot.find("error") == std::string::npos) {
    EXPECT_EQ(Loaded(WithField(to, others),
                     Saved(WithField(from, others), "{x: " + value + "}", {}), paths),
              snapshot)
        << "as a delta";
  }
  return snapshot;
}

TEST(Retyping, AValueIsConvertedWhenItCanBeExactly) {
  EXPECT_EQ(Retype("repeated float", "[1, 2, 3, 4]", "repeated double", {"x[0]", "x[3]", "x[4]"}),
            "1 4 -");
  EXPECT_EQ(Retype("int32", "7", "sint32"), "7");
  EXPECT_EQ(Retype("int32", "-7", "float"), "-7");
  EXPECT_EQ(Retype("float", "2", "fixed32"), "2");
  EXPECT_EQ(Retype("double", "0.5", "float"), "0.5");
  EXPECT_EQ(Retype("bool", "true", "sfixed64"), "1");
  EXPECT_EQ(Retype("uint64", "1", "bool"), "true");
  EXPECT_EQ(Retype("E", "Q", "double"), "1");
  EXPECT_EQ(Retype("string", "word", "bytes"), "word");
  EXPECT_EQ(Retype("int32", "7", "repeated int64", {"x[0]", "x[1]"}), "7 -");
  EXPECT_EQ(Retype("repeated V", "[{n: 7}]", "V", {"x.n"}), "7");
  EXPECT_EQ(Retype("map<int32, int32>", "{-1: 5}", "map<sint64, float>", {"x[-1]"}), "5");
  EXPECT_EQ(Retype("int32 [(nanopb).int_size = IS_64]", "4000000000",
                   "int32 [(nanopb).int_size = IS_64]"),
            "4000000000");
}

TEST(Retyping, AnyOtherIsRefusedByName) {
  EXPECT_THAT(Retype("float", "2.5", "fixed32"),
              ContainsRegex("entity 2: g.Components.A.x .*cannot hold 2.5"));
  for (const auto& [from, value, to] : std::vector<std::array<std::string, 3>>{
           {"int32", "16777217", "float"},
           {"double", "0.1", "float"},
           {"uint64", "18446744073709551615", "double"},
           {"int32", "2", "bool"},
           {"int32", "-1", "uint64"},
           {"int32", "5", "E"},
           {"float", ".nan", "int32"},
           {"int32 [(nanopb).int_size = IS_64]", "4000000000", "int32"},
           {"string", "'12'", "int32"},
           {"repeated int32", "[1, 2]", "int32"},
           {"repeated int32", "[1, 2]", "bytes"},
           {"V", "{n: 1}", "bytes"},
           {"V", "{n: 1}", "warren.EntityRef"},
           {"V", "{n: 1}", "warren.Vector3f"}}) {
    EXPECT_THAT(Retype(from, value, to), ContainsRegex("error: entity 2: g.Components.A.x"))
        << from << " to " << to;
  }
}

TEST(Retyping, ANumberThatHasGoneToSomethingElseIsRefused) {
  const std::string bytes = Saved(
      "enum E { P = 0; Q = 1; } message A { optional int32 x = 1; optional int32 y = 2; optional E "
      "e = 3; }",
      "{x: 1, y: 2, e: Q}");
  EXPECT_EQ(Loaded("enum E { P = 0; R = 1; } message A { optional int32 z = 1; optional E e = 3; }",
                   bytes, {"z", "e"}),
            "1 1");
  EXPECT_THAT(Loaded("message A { optional int32 y = 1; optional int32 x = 2; }", bytes),
              ContainsRegex("A.x had the number 1.*W0508"));
  EXPECT_THAT(Loaded("message A { optional float speed = 1; }", bytes),
              ContainsRegex("A.x had the number 1.*W0508"));
  EXPECT_THAT(Loaded("enum E { P = 0; N = 1; Q = 2; } message A { optional E e = 3; }", bytes),
              ContainsRegex("A.e was saved as Q.*W0508"));
  EXPECT_THAT(Loaded("message A { oneof o { int32 x = 1; int32 y = 2; } }", bytes),
              ContainsRegex("A.y .* share a oneof.*W0508"));
}

TEST(Retyping, AConvertedDeltaStillFollowsItsTemplate) {
  GameBuild first("message A { required int32 x = 1; required int32 y = 2; }",
                  "{Identifier: {name: a}, A: {x: 1, y: 2}}");
  first.Set(first.Spawn()[0], "A.y", std::int64_t{20});
  GameBuild second("message A { required float x = 1; required sint64 y = 2; }",
                   "{Identifier: {name: a}, A: {x: 1.5, y: 3}}");
  EXPECT_EQ(second.Load(first.Save()), "");
  EXPECT_EQ(second.OfChildren(second.Root(), "A.x") + " " + second.OfChildren(second.Root(), "A.y"),
            "1.5 20");
}

TEST(Retyping, AMigrationSeesTheSavedVersionAndValuesAndAnswersForWhatItTakes) {
  const std::string bytes = Saved(
      "message A { required float x = 1; optional int32 old = 2 [default = 9]; repeated float all "
      "= 3; }",
      "{x: 2.5, all: [0.5]}", {.snapshot = true, .game_version = 3});
  const std::string schema =
      "message A { required int32 x = 1; reserved 2; repeated int32 all = 3; optional int32 fresh "
      "= 4; }";
  bool takes_all = false;
  const auto migrate = [&](Migration& migration) {
    EXPECT_EQ(migration.Version(), 3U);
    if (migration.Value().type->name != "A") return;
    SetField(migration.Value(), "x", std::get<double>(*migration.Take("x")) * 10);
    SetField(migration.Value(), "fresh", *migration.Take("old"));
    EXPECT_FALSE(migration.Take("nothing"));
    if (takes_all)
      SetField(migration.Value(), "all[0]", std::get<double>(*migration.Take("all[0]")) * 10);
  };
  EXPECT_THAT(Loaded(schema, bytes, {}, {.migrate = migrate}), HasSubstr("g.Components.A.all"));
  takes_all = true;
  EXPECT_EQ(Loaded(schema, bytes, {"x", "fresh", "all[0]"}, {.migrate = migrate}), "25 9 5");
}

TEST(Retyping, AMigrationCanMendAValueThatHasOutgrownItsField) {
  const std::string bytes = Saved(WithField("repeated int32"), "{x: [1, 2]}");
  EXPECT_THAT(Loaded(WithField("repeated int32 [(nanopb).max_count = 1]"), bytes),
              HasSubstr("W0303"));
  const auto first_only = [](Migration& migration) {
    if (migration.Value().type->name == "A")
      SetField(migration.Value(), "x[0]", *migration.Take("x[1]"));
  };
  EXPECT_EQ(Loaded(WithField("repeated int32 [(nanopb).max_count = 1]"), bytes, {"x[0]"},
                   {.migrate = first_only}),
            "2");
}

TEST(Retyping, CompatPassesExactlyWhatAlwaysLoads) {
  // Each type has a field for every type that it may become, with its most awkward values.
  const std::vector<std::pair<std::string, std::vector<std::string>>> types = {
      {"bool", {"true"}},
      {"int32", {"-2147483648", "2147483647"}},
      {"uint32", {"4294967295"}},
      {"sint32", {"-2147483648", "2147483647"}},
      {"fixed32", {"4294967295"}},
      {"sfixed32", {"-2147483648", "2147483647"}},
      {"int64", {"-9223372036854775807"}},
      {"uint64", {"18446744073709551615"}},
      {"sfixed64", {"-9223372036854775807"}},
      {"float", {"0.1"}},
      {"double", {"0.1"}},
      {"string", {"word"}}};
  for (const auto& [from, values] : types) {
    std::string before = "message A {";
    std::string after = before;
    for (std::size_t i = 0; i < types.size(); ++i) {
      const std::string rest = " f" + std::to_string(i) + "_ = " + std::to_string(i + 1) + ";";
      before += "repeated " + from + rest;
      after += "repeated " + types[i].first + rest;
    }
    GameBuild first(before + "}");
    GameBuild second(after + "}");
    ASSERT_EQ(first.folder.Warren({"lock", "-o", second.folder.Path("schema.lock")}).status, 0);
    const std::string faults = second.folder.Warren({"compat", "schema.lock"}).err;
    for (std::size_t i = 0; i < types.size(); ++i) {
      const std::string field = "f" + std::to_string(i) + "_";
      first.world->AddTemplate(
          first.Compile("A: {" + field + ": [" + values.front() + ", " + values.back() + "]}"));
      const Entity entity = first.Spawn()[0];
      EXPECT_EQ(second.Load(first.Save({.snapshot = true})).empty(),
                faults.find("A." + field) == std::string::npos)
          << from << " to " << types[i].first;
      first.world->Destroy(entity);
    }
  }
}

TEST(Retyping, ACompiledTemplateIsRefusedIfItSetsARetypedField) {
  GameBuild first("message A { required int32 x = 1; required int32 y = 2; }");
  GameBuild second("message A { required sint32 x = 1; required int64 y = 2; }");
  const auto load = [&](const std::string& level) {
    first.folder.Write("Mod.yml", level);
    first.folder.Warren({"compile", "Mod.yml", "-o", "Mod.vent"});
    return second.world->LoadTemplate(first.folder.Path("Mod.vent")).ToString();
  };
  EXPECT_EQ(load("A: {y: 7}"), "");
  EXPECT_THAT(load("A: {x: 7}"), ContainsRegex("g.Components.A.x .* int32.*W0335"));
}

}  // namespace
}  // namespace warren::test
