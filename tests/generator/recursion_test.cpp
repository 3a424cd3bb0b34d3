// Messages that contain themselves.

#include <gmock/gmock.h>

#include "generator/load/load_schema.h"
#include "generator/wire_judge.h"
#include "generator/workspace.h"
#include "sample/tree_defaults.warren.h"
#include "warren/codec.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"
#include "warren/template.h"
#include "warren/text.h"
#include "warren/value_patch.h"

namespace warren::test {
namespace {

using sample::trees::Dialogue;
using testing::ElementsAre;
using testing::HasSubstr;

/// A chain of that many `otherwise` fields.
Dialogue ChainOf(std::uint32_t depth) {
  Dialogue top;
  for (Dialogue* last = &top; depth > 0; --depth) last = &last->otherwise.Mutable();
  return top;
}

/// Bytes that nest one field, made without a value, so they can be of any depth.
std::string NestedBytes(char tag, std::size_t depth) {
  std::string backwards;
  for (; depth > 0; --depth) {
    std::string header(1, tag);
    std::size_t size = backwards.size();
    for (; size >= 128; size /= 128) header += static_cast<char>(size % 128 + 128);
    header += static_cast<char>(size);
    backwards.append(header.rbegin(), header.rend());
  }
  return {backwards.rbegin(), backwards.rend()};
}

TEST(RecursiveMessage, IsAValueWithDeepCopies) {
  Dialogue original = {.text = "a", .replies = {{.text = "b"}}, .otherwise = Dialogue{.text = "c"}};
  const Dialogue copy = original;
  EXPECT_TRUE(Equal(original, copy));
  original.otherwise.Mutable().text = "changed";
  EXPECT_EQ(copy.otherwise->text, "c");
  EXPECT_FALSE(Equal(original, copy));

  EXPECT_EQ(original.otherwise->otherwise->otherwise->text, "...");
  EXPECT_FALSE(original.otherwise->otherwise);
  EXPECT_FALSE(Equal(ChainOf(1), ChainOf(2)));
  EXPECT_NE(detail::HashValue(ChainOf(1), 0, {}), detail::HashValue(ChainOf(2), 0, {}));
}

TEST(RecursiveMessage, TakesThePlaceOfAMessageThatItIsPartOf) {
  Dialogue tree = {.replies = {{.text = "reply", .otherwise = ChainOf(2)}}};
  Assign(tree, tree.replies[0]);
  EXPECT_EQ(tree.text, "reply");
  tree.otherwise = tree.otherwise->otherwise;
  EXPECT_TRUE(Equal(*tree.otherwise, ChainOf(1)));
}

TEST(RecursiveMessage, CanBeTheDefaultOfAnothersField) {
  const sample::trees::Greeter greeter;
  EXPECT_EQ(greeter.opening.otherwise->text, "Bye");
  EXPECT_TRUE(greeter.opening.replies.at(0).otherwise);
  EXPECT_EQ(greeter.item.kind.object->items.at("a").which_kind, sample::trees::Item_list_tag);
}

TEST(RecursiveMessage, RandomOnesCrossTheWireToLibprotobufAndBack) {
  const Workspace workspace;
  const std::string schemas = SourcePath("tests/generator/schemas").string();
  const Outcome run = workspace.Protoc(
      {"-I", schemas, "--include_imports", "--descriptor_set_out=set", "sample/trees.proto"});
  ASSERT_EQ(run.status, 0) << run.err;
  const auto generated = sample::trees::warren_file_sample_trees.types;
  ExpectWireRoundTrips(workspace.Read("set"), generated, 20);

  const auto loaded = generator::LoadSchemaFolders({schemas});
  std::vector<const TypeInfo*> dynamic;
  for (const TypeInfo* type : generated) dynamic.push_back(loaded->schema.Find(type->id));
  ExpectWireRoundTrips(workspace.Read("set"), dynamic, 10);
}

TEST(RecursiveMessage, OccurrencesOfAFieldAreJoinedAsProtobufJoinsThem) {
  const Dialogue first = {.otherwise = Dialogue{.text = "kept", .marks = {1}}};
  const Dialogue second = {.otherwise = Dialogue{.marks = {2}}};
  Dialogue joined;
  ASSERT_TRUE(Decode(Encode(first) + Encode(second), joined));
  EXPECT_EQ(joined.otherwise->text, "kept");
  EXPECT_THAT(joined.otherwise->marks, ElementsAre(1, 2));
}

TEST(RecursiveMessage, APatchLeadsFromAnyToAnyOther) {
  const Dialogue trees[] = {{},
                            ChainOf(1),
                            ChainOf(3),
                            {.otherwise = Dialogue{.text = "x", .marks = {1}}},
                            {.replies = {ChainOf(2), {}}, .otherwise = ChainOf(1)}};
  for (const Dialogue& from : trees) {
    for (const Dialogue& to : trees) {
      Dialogue patched = from;
      ASSERT_TRUE(Apply(Diff(from, to), patched));
      EXPECT_EQ(Encode(patched), Encode(to));
    }
  }
}

TEST(RecursiveMessage, AChoiceWithAnEmptyBoxIsStillTheChoice) {
  const sample::trees::Item chosen = {.which_kind = sample::trees::Item_list_tag};
  sample::trees::Item read;
  ASSERT_TRUE(Decode(Encode(chosen), read));
  EXPECT_EQ(read.which_kind, sample::trees::Item_list_tag);
  EXPECT_TRUE(Equal(read, chosen));
}

TEST(RecursiveMessage, FollowsAnEditWherePlayHasNotChangedIt) {
  const Dialogue before = {.otherwise = Dialogue{.text = "old"}};
  const Dialogue after = {.otherwise = Dialogue{.text = "new", .otherwise = Dialogue()}};
  Dialogue live = before;
  live.otherwise.Mutable().marks = {7};
  EXPECT_TRUE(detail::FollowEdit(live, before, after, true));
  EXPECT_EQ(live.otherwise->text, "new");
  EXPECT_TRUE(live.otherwise->otherwise);
  EXPECT_THAT(live.otherwise->marks, ElementsAre(7));
}

TEST(RecursiveMessage, ItsReferencesAreFoundAtAnyDepth) {
  EXPECT_TRUE(HasReferences(TypeOf<Dialogue>()));
  EXPECT_FALSE(HasReferences(TypeOf<sample::trees::Behaviour>()));
  Dialogue tree = {.otherwise = Dialogue{.replies = {{.speaker = Entity::FromBits(1)}}}};
  RemapReferences(tree, [](Entity) { return Entity::FromBits(2); });
  EXPECT_EQ(tree.otherwise->replies[0].speaker.Bits(), 2U);
}

TEST(RecursiveMessage, AListKeepsItsMaxCount) {
  sample::trees::Choice choice;
  choice.options.resize(3);
  EXPECT_THAT(Decode(Encode(choice), choice).ToString(), HasSubstr("[W0303]"));
}

TEST(RecursiveMessage, NestsToTheLimitAndNoFurther) {
  Dialogue read;
  EXPECT_TRUE(Decode(NestedBytes('\x1A', kMaxNesting), read));
  EXPECT_TRUE(Equal(read, ChainOf(kMaxNesting)));
  EXPECT_FALSE(NestsTooDeep(read));
  EXPECT_TRUE(NestsTooDeep(ChainOf(kMaxNesting + 1)));
  for (const std::size_t depth : {kMaxNesting + 1, 100'000U}) {
    EXPECT_THAT(Decode(NestedBytes('\x1A', depth), read).ToString(),
                HasSubstr("Dialogue.otherwise nests more than 100 deep"));
    EXPECT_THAT(Apply({NestedBytes('\x12', depth)}, read).ToString(), HasSubstr("[W0309]"));
  }
  EXPECT_TRUE(Equal(read, ChainOf(kMaxNesting)));

  std::string path = "text";
  for (std::uint32_t i = 0; i < kMaxNesting; ++i) path.insert(0, "otherwise.");
  Dialogue written;
  EXPECT_TRUE(SetField(written, path, std::string("last")));
  EXPECT_THAT(SetField(written, "otherwise." + path, std::string("x")).ToString(),
              HasSubstr("[W0309]"));
}

TEST(RecursiveMessage, IsHashedDownToTheLimit) {
  const auto hash = [](const Dialogue& value) { return detail::HashValue(value, 0, {}); };
  Dialogue chain = ChainOf(kMaxNesting);
  const std::uint64_t plain = hash(chain);
  Dialogue* last = &chain;
  while (last->otherwise) last = &last->otherwise.Mutable();
  last->text = "deepest";
  EXPECT_NE(hash(chain), plain);

  Dialogue endless = ChainOf(100'000);
  EXPECT_EQ(hash(endless), hash(ChainOf(kMaxNesting + 1)));
  EXPECT_NE(hash(endless), plain);
  // A destructor would recurse as deep as the chain.
  while (endless.otherwise) endless.otherwise = std::move(endless.otherwise.Mutable().otherwise);
}

TEST(RecursiveMessage, ATemplateReachesTheLimitThroughAnyKindOfField) {
  const Workspace project;
  project.Write("proto/g.proto", R"(syntax = "proto3"; package g.Components;
    message D { D one = 1; repeated D list = 2; map<string, D> map = 3; })");
  for (const auto& [open, close] :
       {std::pair("{one: ", "}"), {"{list: [", "]}"}, {"{map: {k: ", "}}"}}) {
    std::string value = "{}";
    for (std::uint32_t i = 0; i < kMaxNesting; ++i) value = Cat(open, value, close);
    project.Write("templates/A.yml", "D: " + value);
    EXPECT_EQ(project.Warren({"check"}).err, "") << open;
    const std::string text = Cat("D: ", open, value, close);
    project.Write("templates/A.yml", text);
    EXPECT_EQ(project.Warren({"check"}).err,
              Cat("templates/A.yml:1:", text.find("{}") + 1, ": error: this D nests more than 100 ",
                  "deep; keep a long chain in one list [W0309]\n"));
  }
}

TEST(RecursiveMessage, ADamagedDescriptionOfItsTypesIsRefusedOrHarmless) {
  using sample::trees::Behaviour;
  const FileInfo* const files[] = {&sample::trees::warren_file_sample_trees};
  const Schema schema = *Schema::Create(files);
  const Behaviour tree = {.choice = {.options = {Behaviour()}}, .guards = {}};
  Template compiled;
  compiled.patch.nodes = {{.events = {{TypeOf<Behaviour>().id, Diff({}, tree)}}}};
  RecordTypes(compiled, schema);
  EXPECT_EQ(detail::CheckRecordedTypes(compiled, schema).ToString(), "");
  int refused = 0;
  for (char& byte : compiled.recorded_types) {
    const char intact = byte;
    // Shapes and the indices of types are small numbers.
    for (byte = 0; byte < 6; ++byte)
      refused += detail::CheckRecordedTypes(compiled, schema) ? 0 : 1;
    byte = intact;
  }
  EXPECT_GT(refused, 0);
}

TEST(RecursiveMessage, TheCommandTakesItInTemplatesAndDescribesIt) {
  const Workspace project;
  project.Write("proto/g.proto", R"(syntax = "proto3"; package g.Components;
    message Dialogue { string text = 1; repeated Dialogue replies = 2; Dialogue otherwise = 3; })");
  project.Write("templates/A.yml", R"(Dialogue:
  text: Hello
  replies:
    - {text: Go away, otherwise: {text: Farewell}}
)");
  EXPECT_THAT(project.Warren({"show", "templates/A.yml"}).out, HasSubstr("text: Farewell"));
  EXPECT_THAT(project.Warren({"json-schema"}).out, HasSubstr("/g.Components.Dialogue\""));
  EXPECT_EQ(project.Warren({"lock", "-o", "g.lock"}).status, 0);
  EXPECT_EQ(project.Warren({"compat", "g.lock"}).status, 0);

  std::string deep = "Dialogue: ";
  for (std::uint32_t i = 0; i <= kMaxNesting; ++i) deep += "{otherwise: ";
  project.Write("templates/A.yml", deep + "{}" + std::string(kMaxNesting + 1, '}'));
  EXPECT_THAT(project.Warren({"check"}).err,
              testing::ContainsRegex("A.yml:1:.*nests more than 100 deep"));
}

}  // namespace
}  // namespace warren::test
