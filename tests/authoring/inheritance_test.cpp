// Inheritance graphs that are too large or too many to write out as cases.
#include <gmock/gmock.h>

#include <map>
#include <random>
#include <set>

#include "authoring/probe.h"
#include "authoring/workshop.h"

namespace warren::test {
namespace {

std::string Numbered(int i) { return "T" + std::to_string(i); }

// The reference model: every ancestor once, depth first, applied to plain values.
struct Layer {
  std::vector<int> bases;
  std::optional<int> max;
  std::optional<int> child;
  bool replaces_list = false;
};

struct Expected {
  std::set<int> seen;
  int max = 100;
  std::string list;
  std::vector<int> children;
  std::map<int, int> ammo;

  void Inherit(const std::vector<Layer>& layers, int index) {
    if (!seen.insert(index).second) return;
    const Layer& layer = layers[index];
    for (const int base : layer.bases) Inherit(layers, base);
    max = layer.max.value_or(max);
    if (layer.replaces_list) list.clear();
    list += (list.empty() ? "" : ", ") + std::to_string(index);
    if (!layer.child) return;
    if (!ammo.contains(*layer.child)) children.push_back(*layer.child);
    ammo[*layer.child] = index;
  }
};

std::string LayerText(const Layer& layer, int index) {
  const std::string self = std::to_string(index);
  std::string text = "Inherits: [";
  for (const int base : layer.bases) text += Numbered(base) + ", ";
  text += "]\nHealth: {" + (layer.max ? "max: " + std::to_string(*layer.max) : "") + "}\n";
  text +=
      "Lists: {integers: " + (layer.replaces_list ? "[" + self + "]" : "{append: [" + self + "]}") +
      "}\n";
  if (layer.child) {
    text += "Children: [{Identifier: {name: " + Numbered(*layer.child) + "}, Gun: {ammo: " + self +
            "}}]\n";
  }
  return text;
}

void ExpectModel(const Template& compiled, const std::vector<Layer>& layers) {
  SCOPED_TRACE(compiled.name);
  Expected expected;
  expected.Inherit(layers, std::stoi(compiled.name.substr(1)));
  const auto probe = [&](const std::string& question) {
    return Probe(GarageSchema(), compiled, question);
  };
  EXPECT_EQ(probe(". Health.max"), std::to_string(expected.max));
  EXPECT_EQ(probe(". Lists.integers"), "[" + expected.list + "]");
  ASSERT_EQ(compiled.patch.nodes.size(), 1 + expected.children.size());
  for (std::size_t i = 0; i < expected.children.size(); ++i) {
    const int child = expected.children[i];
    EXPECT_EQ(compiled.patch.nodes[i + 1].name, Numbered(child));
    EXPECT_EQ(probe(Numbered(child) + " Gun.ammo"), std::to_string(expected.ammo[child]));
  }
}

TEST(Inheritance, RandomGraphsMatchANaiveWalk) {
  constexpr int kTemplates = 40;
  for (unsigned seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    Workshop shop;
    std::vector<Layer> layers(kTemplates);
    for (int i = 0; i < kTemplates; ++i) {
      Layer& layer = layers[i];
      for (int n = i == 0 ? 0 : below(4); n > 0; --n)
        layer.bases.push_back(i - 1 - below(std::min(i, 8)));
      if (below(3) == 0) layer.max = 1 + below(1000);
      if (below(2) == 0) layer.child = below(5);
      layer.replaces_list = below(12) == 0;
      shop.Write(Numbered(i) + ".yml", LayerText(layer, i));
    }
    const Compilation all = CompileTemplates(GarageSchema(), shop.options);
    ASSERT_EQ(all.templates.size(), kTemplates) << all.status.ToString();
    for (const Template& compiled : all.templates) ExpectModel(compiled, layers);
    ExpectModel(shop.Compile(Numbered(kTemplates - 1) + ".yml").templates.at(0), layers);
  }
}

TEST(Inheritance, ALongChainDoesNotGrowItsTemplates) {
  constexpr int kLength = 300;
  Workshop shop;
  shop.Write("T0.yml", "Health: {immortal: true}");
  for (int i = 1; i <= kLength; ++i) {
    shop.Write(Numbered(i) + ".yml",
               "Inherits: " + Numbered(i - 1) + "\nHealth: {max: " + std::to_string(i) + "}");
  }
  const Template last = shop.Compile(Numbered(kLength) + ".yml").templates.at(0);
  EXPECT_EQ(Probe(GarageSchema(), last, ". Health.max"), std::to_string(kLength));
  EXPECT_EQ(Probe(GarageSchema(), last, ". Health.immortal"), "true");
  EXPECT_LT(EncodeTemplate(last).size(), kLength);
}

// Each file nests the one before it under `levels` entities called "a".
void WriteTower(Workshop& shop, const std::string& prefix, int files, int levels) {
  shop.Write(prefix + "T0.yml", "Children: [Identifier: {name: bottom}]");
  for (int i = 1; i <= files; ++i) {
    std::string text = "{Identifier: {name: a}, Inherits: " + prefix + Numbered(i - 1) + "}";
    for (int level = 0; level < levels; ++level)
      text = "{Identifier: {name: a}, Children: " + text + "}";
    shop.Write(prefix + Numbered(i) + ".yml", text);
  }
}

TEST(Inheritance, EntityDepthHasNoLimit) {
  Workshop shop;
  WriteTower(shop, "", 200, 100);
  shop.Write("Main.yml", "Inherits: T200\nOverrides: [{EntityWithID: bottom, Flag: }]");
  const Compilation result = shop.Compile("Main.yml");
  ASSERT_TRUE(result.status) << result.status.ToString();
  ASSERT_EQ(result.templates[0].patch.nodes.size(), 20'002U);
  EXPECT_EQ(Probe(GarageSchema(), result.templates[0], "#20001 has"), "Flag Identifier");
}

TEST(Inheritance, MergingTwoVeryDeepTreesIsRefusedRatherThanOverflowing) {
  Workshop shop;
  WriteTower(shop, "left/", 5, 100);
  WriteTower(shop, "right/", 5, 100);
  shop.Write("Main.yml", "Inherits: [left/T5, right/T5]");
  EXPECT_THAT(shop.Compile("Main.yml").status.ToString(), testing::HasSubstr("too deeply"));
}

TEST(Inheritance, OverridesThatMultiplyEditsAreRefused) {
  Workshop shop;
  shop.options.limits.max_entities = 1000;
  std::string children = "Children: [&c {Identifier: {name: a}}";
  std::string overrides = "]\nOverrides: [&o {EntityWithID: a, Flag: }";
  for (int i = 0; i < 400; ++i) {
    children += ", *c";
    overrides += ", *o";
  }
  shop.Write("Main.yml", children + overrides + "]");
  EXPECT_THAT(shop.Compile("Main.yml").status.ToString(), testing::HasSubstr("too many times"));
}

}  // namespace
}  // namespace warren::test
