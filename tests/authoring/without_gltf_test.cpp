#include <gmock/gmock.h>

#include "authoring/workshop.h"

namespace warren::test {
namespace {

TEST(WithoutAJsonLibrary, OnlyAGltfModelIsAnErrorAndItSaysWhy) {
  Workshop shop;
  shop.options.model_folders = {AuthoringData("models")};
  shop.Write("Rigged.yml", "Model: {name: claw.gltf}");
  shop.Write("Plain.yml", "Model: {name: claw.obj}");
  EXPECT_THAT(
      shop.Compile("Rigged.yml").status.ToString(),
      testing::ContainsRegex("Rigged.yml:1:15: error: .*built without nlohmann_json.*W0224"));
  EXPECT_EQ(shop.Compile("Plain.yml").status.ToString(), "");
}

}  // namespace
}  // namespace warren::test
