// The meshes that `MeshCollider`s take from glTF models.

#include <gmock/gmock.h>

#include <cstring>
#include <limits>

#include "authoring/workshop.h"
#include "warren/incremental_compiler.h"

namespace warren::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <class T>
std::string BytesOf(std::initializer_list<T> numbers) {
  std::string bytes(numbers.size() * sizeof(T), 0);
  std::memcpy(bytes.data(), numbers.begin(), bytes.size());
  return bytes;
}

/// A square, as two triangles, twice.
constexpr std::string_view kSquares =
    R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 2]}],
  "nodes": [{"name": "Base", "translation": [10, 0, 0], "children": [1]},
            {"name": "Top", "scale": [2, 2, 2], "mesh": 0}, {"mesh": 0}, {"name": "Hidden", "mesh": 0}],
  "meshes": [{"name": "Square", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}],
  "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
  "buffers": [{"uri": "my%20data.bin", "byteLength": 60}]})";

class MeshTest : public testing::Test, public Workshop {
 public:
  using Edits = std::vector<std::pair<std::string, std::string>>;

  void SetUp() override {
    if (!WARREN_READS_GLTF) GTEST_SKIP() << "built without nlohmann_json";
    options.model_folders = {Path("@models")};
    WriteData(1);
  }

  std::string WriteData(float side) {
    return Write("@models/my data.bin",
                 BytesOf<float>({0, 0, 0, side, 0, 0, side, 0, side, 0, 0, side}) +
                     BytesOf<std::uint16_t>({0, 1, 2, 0, 2, 3}));
  }

  Compilation With(const Edits& edits, const std::string& fields = "") {
    std::string model(kSquares);
    for (const auto& [from, to] : edits) model.replace(model.find(from), from.size(), to);
    Write("@models/m.gltf", model);
    Write("Main.yml", "MeshCollider:\n  szCollisionModel: m.gltf\n  " + fields);
    return Compile("Main.yml");
  }

  CollisionMesh MeshOf(const Edits& edits, const std::string& part) {
    const Compilation result = With(edits, "szMeshName: '" + part + "'");
    EXPECT_EQ(result.status.ToString(), "");
    return *result.templates.at(0).meshes.at(0).mesh;
  }
};

TEST_F(MeshTest, APartIsANodeAMeshOrTheWholeDefaultSceneInTheModelsSpace) {
  for (const char* part : {"Base", "Top"}) {
    const CollisionMesh mesh = MeshOf({}, part);
    EXPECT_EQ(mesh.name, std::string("m.gltf#") + part);
    EXPECT_THAT(mesh.vertices, ElementsAre(10, 0, 0, 12, 0, 0, 12, 0, 2, 10, 0, 2));
    EXPECT_THAT(mesh.indices, ElementsAre(0, 1, 2, 0, 2, 3));
  }
  EXPECT_EQ(MeshOf({}, "").indices.size(), 12);
  EXPECT_EQ(MeshOf({}, "Square").vertices, MeshOf({}, "").vertices);
  EXPECT_EQ(MeshOf({{R"("scenes")", R"("extras")"}}, "").indices.size(), 18);
}

TEST_F(MeshTest, EveryWayOfStoringTrianglesIsRead) {
  EXPECT_THAT(MeshOf({{R"("indices": 1)", R"("mode": 6)"}}, "Top").indices,
              ElementsAre(0, 1, 2, 0, 2, 3));
  EXPECT_THAT(MeshOf({{R"("indices": 1)", R"("mode": 5)"}}, "Top").indices,
              ElementsAre(0, 1, 2, 1, 2, 3));
  // Its second vertex is replaced by its third.
  const std::string sparse =
      R"("count": 4, "sparse": {"count": 1, "values": {"bufferView": 0, "byteOffset": 24},
      "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5123}},)";
  EXPECT_THAT(MeshOf({{R"("count": 4,)", sparse}}, "Top").vertices,
              ElementsAre(10, 0, 0, 12, 0, 2, 12, 0, 2, 10, 0, 2));
  // Signed bytes with a stride of 4: 0 0 0, 127 0 0, 0 0 -128.
  EXPECT_THAT(MeshOf({{"my%20data.bin", "data:;base64,AAAAAH8AAAAAAIAA"},
                      {R"("byteLength": 48})", R"("byteLength": 12, "byteStride": 4})"},
                      {R"(5126, "count": 4)", R"(5120, "normalized": true, "count": 3)"},
                      {R"(, "indices": 1)", ""}},
                     "Top")
                  .vertices,
              ElementsAre(10, 0, 0, 12, 0, 0, 10, 0, -2));
}

TEST_F(MeshTest, ABrokenModelIsAnErrorAtItsName) {
  const std::pair<Edits::value_type, const char*> cases[] = {
      {{R"("count": 4)", R"("count": 3)"}, "vertex that does not exist"},
      {{R"("count": 4)", R"("count": 5)"}, "past the end"},
      {{R"("count": 4)", R"("count": 2000000000)"}, "more than a collider can have"},
      {{R"("count": 4)", R"("count": -4)"}, "malformed count"},
      {{R"("count": 6)", R"("count": 5)"}, "part of a triangle"},
      {{R"("byteLength": 12)", R"("byteLength": 13)"}, "past the end"},
      {{R"("bufferView": 0, )", ""}, "compressed"},
      {{R"("POSITION": 0)", R"("POSITION": 7)"}, "accessors that does not exist"},
      {{R"("VEC3")", R"("VEC2")"}, "wrong type"},
      {{"5126", "5124"}, "unknown componentType"},
      {{R"("indices": 1)", R"("mode": 1)"}, "no triangles"},
      {{"[10, 0, 0]", "[1e30, 0, 0]"}, "past 1e9"},
      {{"[10, 0, 0]", "[10, 0]"}, "malformed transform"},
      {{R"("children": [1])", R"("children": [0])"}, "own ancestor"},
      {{R"("children": [1])", R"("children": 1)"}, "not valid glTF"},
      {{"my%20data.bin", "other.bin"}, "is missing"},
      {{"my%20data.bin", "../Main.yml"}, "outside the model's folder"},
      {{"my%20data.bin", "data:;base64,!"}, "not base64"}};
  for (const auto& [edit, why] : cases) {
    const Compilation result = With({edit});
    EXPECT_THAT(result.status.ToString(),
                testing::AllOf(HasSubstr("Main.yml:2:3: error: cannot use the model 'm.gltf'"),
                               HasSubstr(why), HasSubstr("W0224")));
    EXPECT_TRUE(result.templates.empty());
  }
  WriteData(std::numeric_limits<float>::quiet_NaN());
  EXPECT_THAT(With({}).status.ToString(), HasSubstr("not a number"));
}

TEST_F(MeshTest, AWrongNameOrAFlatHullIsAnErrorAtThatField) {
  EXPECT_THAT(With({}, "szMeshName: Hidden").status.ToString(),
              testing::ContainsRegex("Main.yml:3:3: error: .*name 'Base', 'Square' or 'Top'"));
  EXPECT_THAT(With({}, "bConvex: true").status.ToString(),
              testing::ContainsRegex("Main.yml:3:3: error: .*flat"));
  Write("Other.yml", "MeshCollider: {szCollisionModel: m.obj}");
  EXPECT_THAT(Compile("Other.yml").status.ToString(), HasSubstr("it is not glTF"));
  Write("Own.yml", "MeshCollider: {szCollisionModel: made_by_the_game}");
  EXPECT_EQ(Compile("Own.yml").status.ToString(), "");
}

TEST_F(MeshTest, HeirsShareAMeshAndAnEditOfItsBufferCompilesThemAgain) {
  EXPECT_THAT(With({}).files_read, testing::Contains(Path("@models/my data.bin")));
  Write("Heir.yml", "Inherits: Main");
  IncrementalCompiler compiler(GarageSchema(), options);
  const Recompilation first = compiler.Update({});
  ASSERT_EQ(first.templates.size(), 2);
  EXPECT_EQ(first.templates[0].meshes.at(0).mesh, first.templates[1].meshes.at(0).mesh);
  const Recompilation second = compiler.Update({WriteData(3)});
  ASSERT_EQ(second.templates.size(), 2);
  EXPECT_EQ(second.templates[0].meshes.at(0).mesh->vertices.at(3), 16);
}

}  // namespace
}  // namespace warren::test
